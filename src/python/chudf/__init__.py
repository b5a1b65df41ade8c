"""Python functions for ClickHouse.

Only `udf` loads with the package. Every other name loads on first use, which keeps a worker's
start-up short.
"""

from __future__ import annotations

from chudf._udf import udf as udf

TYPE_CHECKING = False
if TYPE_CHECKING:
    from chudf._aliases import *  # noqa: F403
    from chudf._nanoseconds import NanoDatetime as NanoDatetime
    from chudf._nanoseconds import NanoTimedelta as NanoTimedelta
    from chudf._query import QueryError as QueryError
    from chudf._query import query as query
    from chudf._tagged import Tagged as Tagged
else:
    _HOMES = {
        "NanoDatetime": "_nanoseconds",
        "NanoTimedelta": "_nanoseconds",
        "QueryError": "_query",
        "query": "_query",
        "Tagged": "_tagged",
    }

    def __getattr__(name):
        if name == "__all__":
            from chudf import _aliases

            return ["udf", *_HOMES, *_aliases.__all__]
        if name in _HOMES or name[:1].isupper():
            home = __import__(f"chudf.{_HOMES.get(name, '_aliases')}", fromlist=[name])
            if hasattr(home, name):
                return getattr(home, name)
        raise AttributeError(f"module 'chudf' has no attribute {name!r}")
