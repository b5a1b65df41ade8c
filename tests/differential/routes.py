"""Sends a group of columns from the engine, through the worker, and back into the engine."""

import pickle
from dataclasses import dataclass
from functools import cache
from json import JSONDecodeError
from pathlib import Path

from agreement import TEXT_SETTINGS, is_echo, parse
from engine import EngineError
from harness import BINARY_FORMATS, VENV, chudf, last_line, write_function
from random_types import Type, listed, quote

ROWS = 6
TEXT_FORMATS = (
    *("TabSeparated", "JSONEachRow", "JSONCompactEachRow", "TabSeparatedRaw", "CSV"),
    *(
        "CSVWithNames",
        "CSVWithNamesAndTypes",
        "TabSeparatedWithNames",
        "TabSeparatedWithNamesAndTypes",
    ),
)
FORMATS = (*BINARY_FORMATS, *TEXT_FORMATS)
BATCH = {"mode": "batch", "venv": VENV}
# The function in witness.py, the hint of its arguments, and the <python> element.
MODES = {
    "row": ("row", None, {}),
    "hinted": ("hinted", None, {}),
    "cache": ("row", None, {"cache": 100}),
    "threads": ("row", None, {"concurrency": 3}),
    "async": ("task", None, {}),
    "table": ("table", None, {"mode": "table"}),
    "list": ("lists", None, BATCH),
    "numpy": ("numpy", "numpy.ma.MaskedArray", BATCH),
    "arrow": ("arrow", "pyarrow.Array", BATCH),
    "pandas": ("pandas", "pandas.Series", BATCH),
}
SETTINGS = (
    "flatten_nested = 0, cast_string_to_variant_use_inference = 0, max_query_size = 100000000, "
    "cast_string_to_dynamic_use_inference = 0, max_threads = 1, max_ast_elements = 10000000, "
    "max_expanded_ast_elements = 10000000, input_format_null_as_default = 0, "
    "enable_named_columns_in_function_tuple = 0, input_format_tsv_detect_header = 0, "
    "input_format_parallel_parsing = 0, output_format_parallel_formatting = 0, "
    "precise_float_parsing = 1, engine_file_skip_empty_files = 0, "
    "input_format_csv_detect_header = 0"
)


class Failure(Exception):
    pass


@dataclass(eq=False)
class Column:
    name: str
    type: Type
    native: bytes  # Its part of a Native block.
    nodes: list = None


def random_column(engine, name, type, seed):
    source = f"generateRandom({quote(f'x Tuple({type.source})')}, {seed}, 8, 3)"
    block = engine.query(f"SELECT {type.sql('x.1')} AS {name} FROM {source} LIMIT {ROWS}", "Native")
    assert block[:2] == bytes([1, ROWS])
    return Column(name, type, block[2:])


def exact_hint(type):
    """The hint that avoids both exceptions to the echo."""
    inner = [exact_hint(child) for child in type.children]
    if type.kind in ("variant", "dynamic"):
        return "chudf.Tagged"
    if type.kind in ("nullable", "wrapper"):
        return inner[0]
    return {
        "string": "bytes",
        "json": "dict[str, chudf.Tagged]",
        "array": f"tuple[{listed(inner)}, ...]",
        "tuple": f"tuple[{listed(inner)}]",
        "map": f"list[tuple[{listed(inner)}]]",
    }.get(type.kind, "object")


def has_unhinted_map(type):
    """No hint reaches inside a Tagged value, so a Map there is always a dict."""
    return any(part.kind in ("variant", "dynamic") and part.has("map") for part in type.walk())


class Group:
    """Columns that travel together. Each row is sent twice, so that a cache has hits."""

    def __init__(self, engine, columns):
        self.engine, self.columns = engine, columns
        self.names = listed(column.name for column in columns)
        self.structure = listed(f"{column.name} {column.type.name}" for column in columns)
        self.export = cache(self.export)
        self.read = cache(self.read)

    def file(self, data, format, structure):
        path = self.engine.folder / "data"
        path.write_bytes(data)
        return f"file({quote(str(path))}, {format}, {quote(structure)})"

    def source(self):
        count = len(self.columns) + 1
        head = bytes([count & 127 | 128, count >> 7, ROWS])
        block = head + b"\3row\5UInt8" + bytes(range(ROWS))
        block += b"".join(column.native for column in self.columns)
        return self.file(block * 2, "Native", f"row UInt8, {self.structure}")

    def export(self, format):
        return self.engine.query(f"SELECT * FROM {self.source()}", format)

    def nodes(self, source, select="*"):
        """For each column, a node for each row."""
        sql = f"SELECT {select} FROM {source} SETTINGS {TEXT_SETTINGS}"
        text = self.engine.query(sql, "JSONCompactEachRow").decode(errors="surrogateescape")
        try:
            return [parse(line) for line in text.split("\n")[:-1]]
        except JSONDecodeError as error:
            near = error.doc[max(error.pos - 80, 0) : error.pos + 20]
            raise EngineError(f"the engine wrote invalid JSON: {near!r}") from None

    def read(self, data, format, structure):
        return self.nodes(self.file(data, format, structure))

    def learn_values(self):
        rows = self.nodes(self.source(), self.names)
        for column, nodes in zip(self.columns, zip(*rows)):
            column.nodes = list(nodes)

    def carried_by(self, format):
        """The columns that the engine itself gets back from its text, in both positions."""
        format = format.partition("With")[0]  # It cannot read its own CSV header of a Tuple.
        wrapped = self.engine.query(f"SELECT ({self.names}, 0) AS t FROM {self.source()}", format)
        types = listed(column.type.name for column in self.columns)
        alone = self.read(self.export(format), format, f"row UInt8, {self.structure}")
        inside = self.read(wrapped, format, f"t Tuple({types}, UInt8)")
        return [
            column
            for i, column in enumerate(self.columns)
            if column.nodes == [row[i + 1] for row in alone] == [row[0][i] for row in inside]
        ]

    def write_function(self, format, mode, returns):
        entry, container, python = MODES[mode]
        folder = self.engine.folder / "worker"
        folder.mkdir(exist_ok=True)
        # Text does not say which member of a Variant or Dynamic held a value.
        vague = ("variant", "dynamic") if format in TEXT_FORMATS else ()
        expected = [(c.name, c.type, c.nodes, not c.type.has(*vague)) for c in self.columns]
        (folder / "expected.pickle").write_bytes(pickle.dumps(expected))
        hints = [exact_hint(c.type) if mode == "hinted" else container for c in self.columns]
        parameters = [c.name + (f": {h}" if h else "") for c, h in zip(self.columns, hints)]
        call = f"witness.{entry}(row, {self.names})"
        body = {"async": f"return await {call}", "table": f"yield from {call}"}
        source = (
            f"import sys\nsys.path.append({str(Path(__file__).parent)!r})\n"
            f"import witness, {container.partition('.')[0] if container else 'chudf'}\n"
            f"{'async ' * (mode == 'async')}def f(row, {listed(parameters)}):\n"
            f"    {body.get(mode, f'return {call}')}\n"
        )
        arguments = {"row": "UInt8", **{c.name: c.type.name for c in self.columns}}
        options = {"format": format, "pool": False, "python": python, "deterministic": 1}
        return write_function(folder, source, arguments, returns, **options)

    def travel(self, format, mode):
        """Raises Failure unless each value reaches Python and comes back."""
        is_bare = len(self.columns) == 1 and mode != "table"
        returns = self.columns[0].type.name if is_bare else f"Tuple({self.structure})"
        path = self.write_function(format, mode, returns)
        result = chudf("run", path, input=self.export(format), cwd=path.parent, env={"TZ": "UTC"})
        if result.returncode != 0:
            lines = [line for line in result.stderr.split("\n") if line.startswith("chudf:")]
            raise Failure(f"status {result.returncode}: {lines[-1] if lines else result.stderr}")
        calls = int(last_line(result).removeprefix("rows "))
        # The paths of one JSON value may be written in any order, so its bytes can miss the cache.
        may_miss = mode == "cache" and any(c.type.has("json") for c in self.columns)
        if calls != (ROWS if mode == "cache" else 2 * ROWS) and not may_miss:
            raise Failure(f"the function saw {calls} rows")
        if returns.startswith("LowCardinality("):  # A function's answer must not name it.
            returns = returns.removeprefix("LowCardinality(").removesuffix(")")
        structure = self.structure if mode == "table" else f"result {returns}"
        try:
            rows = self.read(result.stdout, format, structure)
        except EngineError as error:
            raise Failure(f"the engine cannot read the answer: {error}") from None
        if not is_bare and mode != "table":
            rows = [list(row[0].values()) for row in rows]
        if len(rows) != 2 * ROWS:
            raise Failure(f"{len(rows)} rows came back")
        for column, nodes in zip(self.columns, zip(*rows)):
            exact = mode == "hinted" and not has_unhinted_map(column.type)
            for before, after in zip(column.nodes * 2, nodes):
                if before != after and (exact or not is_echo(column.type, before, after)):
                    raise Failure(f"{column.name} was {before!r}, and came back as {after!r}")
