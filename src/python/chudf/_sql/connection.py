"""chudf.connect: a session on embedded ClickHouse."""

from __future__ import annotations

import os
import pickle
import sys
import weakref
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, TypeVar, Union

from chudf._function.decorator import options_of, udf
from chudf._sql import by_value
from chudf._sql.host import Host, QueryError

if TYPE_CHECKING:
    import pandas
    import polars
    import pyarrow
    from typing_extensions import Unpack

    from chudf._function.options import Keywords

Source = Union[str, "os.PathLike[str]", Callable[..., Any]]
S = TypeVar("S", bound=Source)


def listed(sources: Iterable[Source] | Source) -> list[Source]:
    if isinstance(sources, (str, os.PathLike)) or callable(sources):
        return [sources]
    return list(sources)


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace("\\", "\\\\").replace(quote, f"\\{quote}") + quote


class QueryResult:
    """The rows of a query. They outlast the session."""

    __module__ = "chudf"

    def __init__(self, host: Host, data: bytes, columns: list[tuple[str, str]]) -> None:
        self._host = host
        self._data = data
        self.columns = columns  # The name and the ClickHouse type of each.

    def _convert(self, form: str) -> Any:
        """Only the binary has the converters, so after the session another one is started."""
        host = self._host if self._host.is_usable else Host()
        try:
            with host.lock:
                return host.ask("convert", form, None if host.latest is self._data else self._data)
        finally:
            if host is not self._host:
                host.stop()

    def rows(self) -> list[tuple[Any, ...]]:
        """The values are those that a function would get."""
        return list(self._convert("rows"))

    def arrow(self) -> pyarrow.Table:
        import pyarrow

        return pyarrow.ipc.open_stream(self._convert("arrow")).read_all()

    def df(self) -> pandas.DataFrame:
        from chudf._sql import frames

        nullable = ["Nullable(" in type for _, type in self.columns]
        return frames.to_pandas(self.arrow(), nullable)

    def polars(self) -> polars.DataFrame:
        import polars

        table = self.arrow()
        for field in table.schema:
            if "decimal256" in str(field.type):  # Polars would panic.
                raise TypeError(f"Polars has no Decimal256; CAST the column {field.name}")
        return polars.DataFrame(table)

    def __repr__(self) -> str:
        if not self.columns:
            return "Ok."
        try:
            return repr(self.df())
        except QueryError:
            return f"<QueryResult: {', '.join(' '.join(column) for column in self.columns)}>"


def _close(host: Host) -> None:
    sys.stderr.write(host.stop())


class Session:
    """Tables, settings and warm workers last until it is closed, or the caller's process ends."""

    __module__ = "chudf"

    def __init__(self) -> None:
        self._host = Host()
        self._frames: set[str] = set()
        weakref.finalize(self, _close, self._host)

    def register(self, source: S, /, **options: Unpack[Keywords]) -> S:
        """Adds a function, or those of a .py file or a descriptor, in place of any of that name.

        A function goes as it is now, with the values that it refers to. `options` are those of
        @udf. It returns `source`, so it can be a decorator.
        """
        if options and not callable(source):
            raise TypeError("a file takes no options; set them in its @udf or its descriptor")
        udf(**options)
        add(self._host, source, dict(options), replace=True)
        return source

    def sql(self, query: str, /, **tables: Any) -> QueryResult:
        """Runs statements, and returns the result of the last.

        Each keyword makes a table of a pandas, Polars or Arrow table, or replaces the one it made.
        """
        with self._host.lock:
            for name, table in tables.items():
                self._load(name, table)
            self._host.latest = None
            data, columns = self._host.ask("fetch", query)
            self._host.latest = data
        return QueryResult(self._host, data, columns)

    def _load(self, name: str, table: Any) -> None:
        from chudf._sql import frames

        path = self._host.new_path(".arrow")
        try:
            frames.write(table, path)
        except (TypeError, ValueError) as error:
            raise (TypeError if isinstance(error, TypeError) else ValueError)(
                f"{name}: {error}"
            ) from None
        # A table that SQL made is not ours to replace.
        create = "CREATE OR REPLACE" if name in self._frames else "CREATE"
        file = _quoted(str(path), "'")
        self._host.ask(
            "run",
            f"{create} TABLE {_quoted(name, '`')} ENGINE = Memory AS "
            f"SELECT * FROM file({file}, Arrow) SETTINGS max_threads = 1, "
            "schema_inference_make_columns_nullable = 'auto'",
        )
        self._frames.add(name)
        path.unlink()

    def close(self) -> None:
        _close(self._host)

    def __enter__(self) -> Session:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __reduce__(self) -> Any:
        raise TypeError("a session cannot go to another process")


def add(host: Host, source: Source, options: dict[str, Any], replace: bool = False) -> None:
    if not callable(source):
        host.ask("add", os.fspath(source), None, replace)
        return
    options = {"name": getattr(source, "__name__", ""), **(options_of(source) or {}), **options}
    if options["name"] in ("", "<lambda>"):
        raise TypeError(f"{source!r} has no name; give it one, as in udf(name='f')(function)")
    path = host.new_path(".py")
    try:
        by_value.pack(source, options, path)
    except ModuleNotFoundError as error:
        raise QueryError(f"{error}; install chudf[sql] with pip") from None
    except (TypeError, pickle.PicklingError) as error:
        raise QueryError(
            f"{options['name']} refers to something that cannot be sent to a worker ({error}); "
            "create that inside the function, or move both into a .py file"
        ) from None
    host.ask("add", str(path), options["name"], replace)


def connect(functions: Iterable[Source] | Source = ()) -> Session:
    """Starts a session. Each of `functions` is what Session.register takes."""
    session = Session()
    try:
        session._host.ask("start")
        for source in listed(functions):
            add(session._host, source, {})
    except BaseException:
        session.close()
        raise
    return session
