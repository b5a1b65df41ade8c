"""chudf.connect: a session on embedded ClickHouse."""

from __future__ import annotations

import os
import pickle
import re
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

_KEYWORD_TABLE = "Made by a keyword of Session.sql"  # The comment of each such table.


def listed(sources: Iterable[Source] | Source) -> list[Source]:
    if isinstance(sources, (str, os.PathLike)) or callable(sources):
        return [sources]
    return list(sources)


def _quoted(text: str, quote: str) -> str:
    return quote + text.replace("\\", "\\\\").replace(quote, f"\\{quote}") + quote


class QueryResult:
    """The rows of a query. They outlast the session."""

    __module__ = "chudf"

    def __init__(
        self, host: Host, data: bytes, totals: bytes, columns: list[tuple[str, str]]
    ) -> None:
        self._host = host
        self._data = data
        self._totals = totals
        self.columns = columns  # The name and the ClickHouse type of each.

    def _convert(self, form: str, data: bytes) -> Any:
        """Only the binary has the converters, so after the session another one is started."""
        host = self._host if self._host.is_usable else Host()
        try:
            with host.lock:
                return host.ask("convert", form, None if host.latest is data else data)
        finally:
            if host is not self._host:
                host.stop()

    def rows(self) -> list[tuple[Any, ...]]:
        """The values are those that a function would get."""
        return list(self._convert("rows", self._data))

    @property
    def totals(self) -> tuple[Any, ...] | None:
        """The row of WITH TOTALS, if the query has one."""
        return tuple(self._convert("rows", self._totals)[0]) if self._totals else None

    def arrow(self) -> pyarrow.Table:
        import pyarrow

        return pyarrow.ipc.open_stream(self._convert("arrow", self._data)).read_all()

    def df(self) -> pandas.DataFrame:
        from chudf._sql import frames

        nullable = ["Nullable(" in type for _, type in self.columns]
        return frames.to_pandas(self.arrow(), nullable)

    def polars(self) -> polars.DataFrame:
        import polars

        from chudf._sql import frames

        table = frames.in_polars_zones(self.arrow())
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


def _pickled(name: str, value: object) -> bytes:
    try:
        return pickle.dumps(value)
    except (TypeError, AttributeError, pickle.PicklingError) as error:
        raise TypeError(f"{name}: {error}; pass a plain value") from None


def _close(host: Host) -> None:
    sys.stderr.write(host.stop())


class Session:
    """Tables, settings and warm workers last until it is closed, or the caller's process ends."""

    __module__ = "chudf"

    def __init__(self) -> None:
        self._host = Host()
        self._table_engine = "Memory"
        weakref.finalize(self, _close, self._host)

    def register(
        self,
        source: S,
        /,
        *,
        arguments: str | None = None,
        returns: str | None = None,
        **options: Unpack[Keywords],
    ) -> S:
        """Adds a function, or those of a .py file or a descriptor, in place of any of that name.

        A function goes as it is now, with the values that it refers to. `options` are those of
        @udf. `arguments`, as in "a UInt64, b String", and `returns` give the types that hints lack.
        It returns `source`, so it can be a decorator.
        """
        given = zip(by_value.TYPE_OPTIONS, (arguments, returns))
        types = {option: text for option, text in given if text is not None}
        if not all(isinstance(text, str) for text in types.values()):
            raise TypeError(
                'types are text, as in arguments="a UInt64, b String", returns="String"'
            )
        if (options or types) and not callable(source):
            raise TypeError("a file takes no options; set them in its @udf or its descriptor")
        udf(**options)
        add(self._host, source, {**options, **types}, replace=True)
        return source

    def sql(self, query: str, /, **keywords: Any) -> QueryResult:
        """Runs statements, and returns the result of the last.

        A keyword with a pandas, Polars or Arrow table makes a table, or replaces the one it made.
        Any other is the value of a {name:Type} in the query.
        """
        values = {
            name: _pickled(name, value)
            for name, value in keywords.items()
            if re.search(rf"\{{\s*{re.escape(name)}\s*:", query) and not hasattr(value, "columns")
        }
        with self._host.lock:
            for name, table in keywords.items():
                if name not in values:
                    self._load(name, table)
            self._host.latest = None
            data, totals, columns = self._host.ask("fetch", query, values)
            self._host.latest = data
        return QueryResult(self._host, data, totals, columns)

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
        file, text, mark = (_quoted(part, "'") for part in (str(path), name, _KEYWORD_TABLE))
        is_ours = self._host.ask(
            "run",
            "SELECT 1 FROM system.tables "
            f"WHERE database = currentDatabase() AND name = {text} AND comment = {mark}",
        )
        create = "CREATE OR REPLACE" if is_ours else "CREATE"
        self._host.ask(
            "run",
            f"{create} TABLE {_quoted(name, '`')} ENGINE = {self._table_engine} AS "
            f"(SELECT * FROM file({file}, Arrow) SETTINGS max_threads = 1, "
            f"schema_inference_make_columns_nullable = 'auto') COMMENT {mark}",
        )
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
    except by_value.SharedGenerator as variable:
        raise QueryError(
            f"{options['name']} uses the random generator in {variable}, and each worker would "
            "repeat its numbers; call the functions of random or numpy.random, create it inside "
            "the function, or set deterministic=True if that is meant"
        ) from None
    except (TypeError, pickle.PicklingError) as error:
        raise QueryError(
            f"{options['name']} refers to something that cannot be sent to a worker ({error}); "
            "create that inside the function, or move both into a .py file"
        ) from None
    host.ask("add", str(path), options["name"], replace)


def _data_folder(path: str | os.PathLike[str]) -> str:
    folder = os.path.abspath(os.path.expanduser(path))
    if "?" in folder:  # It would start the options of chDB's address.
        raise ValueError(f"the path of a session cannot hold a question mark, as {folder} does")
    os.makedirs(folder, exist_ok=True)
    return folder


def connect(
    functions: Iterable[Source] | Source = (), *, path: str | os.PathLike[str] | None = None
) -> Session:
    """Starts a session. Each of `functions` is what Session.register takes.

    With `path`, the tables are kept in that folder between sessions.
    """
    data = None if path is None else _data_folder(path)
    session = Session()
    if data:  # A Memory table would come back empty.
        session._table_engine = "MergeTree ORDER BY ()"
    try:
        session._host.ask("start", data)
        for source in listed(functions):
            add(session._host, source, {})
    except BaseException:
        session.close()
        raise
    return session
