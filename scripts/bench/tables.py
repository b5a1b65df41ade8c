"""The sections on executable()."""

from __future__ import annotations

from functools import partial

from bench.lab import BASELINES, PER_ROW, PYTHON, Lab
from bench.race import Entry, Run
from bench.workloads import HOST, POSTS

STREAM_CAT = ("stream", "--format", "Native", "--", "cat")


def executable(script: str, format: str, columns: str, source: str) -> str:
    settings = "SETTINGS check_exit_code = 1, stderr_reaction = 'log_last'"
    return f"executable('{script}', {format}, '{columns}', ({source}), {settings})"


def generator(lab: Lab, name: str, format: str, arguments: str, returns: str) -> str:
    types = ("--arguments", arguments, "--returns", returns)
    return lab.script(
        lab.binary, "run", lab.subjects / "generators.py", name, "--format", format, *types
    )


def words(lab: Lab) -> None:
    columns, checksum = "word String, position UInt32", "sum(length(word) * (position + 1))"
    lab.load(POSTS)
    count, expected = lab.engine.rows(
        f"SELECT count(), {checksum} FROM posts ARRAY JOIN splitByChar(' ', body) AS word, "
        "range(length(splitByChar(' ', body))) AS position"
    )[0]

    def timed(script: str, format: str) -> Run:
        source = executable(script, format, columns, "SELECT body FROM posts")
        return lab.timed(f"SELECT {checksum} FROM {source}", count, expected)

    def ours(format: str) -> Run:
        return timed(generator(lab, "words", format, "body String", columns), format)

    tuned = lab.script(PYTHON, BASELINES / "tuned_text.py", "words")
    entries: dict[str, Entry] = {"tuned-tsv": partial(timed, tuned, "TabSeparated")}
    for format in ("RowBinary", "Native"):
        entries[f"chudf-{format.lower()}"] = partial(ours, format)
    lab.race_with_earlier("word splitter", "ns per word", "tuned-tsv", entries)


def stream(lab: Lab) -> None:
    def entry(format: str, *program: object) -> Entry:
        def prepare() -> Run:
            lab.load(HOST)
            expected = int(lab.engine.text(HOST.checksum("url")))
            urls = "SELECT url AS Data FROM urls"
            source = executable(lab.script(*program), format, "Data String", urls)
            return lab.timed(HOST.checksum("Data", source), lab.scaled(HOST.rows), expected)

        return prepare

    entries = {
        "cat-native": entry("Native", "cat"),
        "cat-tsv": entry("TabSeparated", "cat"),
        "chudf-stream": lambda: entry("Native", lab.binary, *STREAM_CAT)(),
    }
    lab.race_with_earlier("stream through cat", PER_ROW, "cat-native", entries)
