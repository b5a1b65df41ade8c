"""Embedded ClickHouse with Python functions, for `chudf sql`, chudf.query and chudf.connect.

chDB allows one engine in a process, so the engine always runs inside a `chudf sql`. The modules
`connection`, `query`, `host`, `frames` and `by_value` run in the caller's own Python, which lacks
_chudf; `server` answers them.
"""
