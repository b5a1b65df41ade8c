"""Python functions for ClickHouse.

Only `udf` loads with the package. Every other name loads on first use, which keeps a worker's
start-up short.
"""

from __future__ import annotations

from chudf._function.decorator import udf as udf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chudf._hints.aliases import *  # noqa: F403
    from chudf._sql.connection import QueryResult as QueryResult
    from chudf._sql.connection import Session as Session
    from chudf._sql.connection import connect as connect
    from chudf._sql.host import QueryError as QueryError
    from chudf._sql.query import query as query
    from chudf._values.nanoseconds import NanoDatetime as NanoDatetime
    from chudf._values.nanoseconds import NanoTimedelta as NanoTimedelta
    from chudf._values.tagged import Tagged as Tagged
else:
    _HOMES = {
        "NanoDatetime": "_values.nanoseconds",
        "NanoTimedelta": "_values.nanoseconds",
        "QueryError": "_sql.host",
        "QueryResult": "_sql.connection",
        "Session": "_sql.connection",
        "connect": "_sql.connection",
        "query": "_sql.query",
        "Tagged": "_values.tagged",
    }

    def __getattr__(name):
        if name == "__all__":
            from chudf._hints import aliases

            return ["udf", *_HOMES, *aliases.__all__]
        if name in _HOMES or name[:1].isupper():
            home = __import__(f"chudf.{_HOMES.get(name, '_hints.aliases')}", fromlist=[name])
            if hasattr(home, name):
                return getattr(home, name)
        raise AttributeError(f"module 'chudf' has no attribute {name!r}")
