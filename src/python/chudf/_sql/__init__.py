"""Embedded ClickHouse with Python functions, for `chudf sql` and chudf.query."""
