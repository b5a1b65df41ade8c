"""install, uninstall, rollback and prune leave every table working, and giving right answers."""

import re
import shutil
import subprocess

import pytest
from harness import BINARY, last_line, output
from server import Server
from sites import Site

FLAGGED = """
    from chudf import udf

    @udf(deterministic=True)
    def {name}(n: int) -> bool:
        return n < {limit}
"""
MERGE_TREE = "ENGINE = MergeTree ORDER BY n"
# Each function is called in one place. Its old results are stored in the part that is named.
STORED = {
    "in_partition": ("partition key", f"(n Int64) {MERGE_TREE} PARTITION BY F(n)"),
    "in_order": ("sorting key", "(n Int64) ENGINE = MergeTree ORDER BY (n, NOT F(n))"),
    "in_primary": ("sorting key", "(n Int64) ENGINE = MergeTree PRIMARY KEY F(n)"),
    "in_index": ("skip index", f"(n Int64, INDEX i F(n) TYPE set(2)) {MERGE_TREE}"),
    "in_alias": (
        "skip index",
        f"(n Int64, a ALIAS F(n), `b b` ALIAS NOT a, INDEX i `b b` TYPE minmax) {MERGE_TREE}",
    ),
    "in_projection": (
        "projection",
        f"(n Int64, PROJECTION p (SELECT F(n), count() GROUP BY F(n))) {MERGE_TREE}",
    ),
    "after_keyword": ("sorting key", "(n Int64, TTL Int64) ENGINE = MergeTree ORDER BY TTL + F(n)"),
    "wrapped": ("sorting key", "(n Int64) ENGINE = MergeTree ORDER BY outer_wrapper(n)"),
    "o'd `é`\\ (x)": ("sorting key", "(n Int64) ENGINE = MergeTree ORDER BY F(n)"),
    "in_detached": ("sorting key", "(n Int64) ENGINE = MergeTree ORDER BY F(n)"),
}
# These take a new function as it comes.
CALLED = {
    "in_default": f"TABLE T (n Int64, d Bool DEFAULT F(n)) {MERGE_TREE}",
    "in_column": f"TABLE T (n Int64, m Bool MATERIALIZED F(n)) {MERGE_TREE} PARTITION BY m",
    "in_check": f"TABLE T (n Int64, CONSTRAINT c CHECK F(n)) {MERGE_TREE}",
    "in_ttl": f"TABLE T (n Int64, d Date) {MERGE_TREE} TTL d WHERE F(n)",
    "in_view": "VIEW T AS SELECT number FROM numbers(1) ORDER BY F(number)",
    "in_select": f"MATERIALIZED VIEW T {MERGE_TREE} AS SELECT n FROM `a b`.plain ORDER BY F(n)",
    "applied": "VIEW T AS SELECT * APPLY F FROM numbers(1)",
    "mapped": "VIEW T AS SELECT arrayMap(F, [1])",
    "in_source": "DICTIONARY T (n UInt64, v Bool) PRIMARY KEY n LAYOUT(FLAT()) LIFETIME(0) "
    "SOURCE(CLICKHOUSE(QUERY 'SELECT 1 AS n, F(1) AS v'))",
}
OTHER_KINDS = """
from collections.abc import Iterator
@udf(mode="aggregate")
def gathered(x: list[int]) -> int: return len(x)
@udf(mode="table")
def streamed() -> Iterator[int]: yield 1
@udf
def unused(n: int) -> int: return n
"""


def quoted(name):
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    running = Server(folder, path=f"{folder}/")
    running.http("CREATE DATABASE `a b`")
    yield running
    running.close()


@pytest.fixture
def site(tmp_path, server, monkeypatch):
    monkeypatch.setenv("CC", "absent")
    return Site(tmp_path, server.scripts, server.config)


def refusal(site, *words, **options):
    """A dry run refuses alike, and neither changes anything."""
    before = site.snapshot()
    results = [site.run(*words, *more, **options) for more in ([], ["--dry-run"])]
    assert [result.returncode for result in results] == [2, 2], results[0].stderr
    assert last_line(results[0]) == last_line(results[1]) and site.snapshot() == before
    return last_line(results[0])


def forcing(names):
    return [word for name in names for word in ("--force", name)]


@pytest.fixture(scope="module")
def used(server, tmp_path_factory):
    """A site with a function for each kind of use, whose file has changed since its install."""
    site = Site(tmp_path_factory.mktemp("used"), server.scripts, server.config)
    source = "from chudf import udf\n" + "".join(
        f"@udf(name={name!r}, deterministic=True)\ndef f{number}(n: int) -> bool: return n < 10\n"
        for number, name in enumerate([*STORED, *CALLED])
    )
    site.write("kinds.py", source + OTHER_KINDS)
    site.install("kinds.py", env={"CC": "absent"})
    site.write("kinds.py", source.replace("10", "20") + OTHER_KINDS)
    server.reload()
    server.http("CREATE FUNCTION inner_wrapper AS x -> wrapped(x)")
    server.http("CREATE FUNCTION outer_wrapper AS x -> inner_wrapper(x)")
    server.http("CREATE FUNCTION gathered AS x -> gathered__group(groupArray(tuple(x)))")
    server.http(
        "CREATE TABLE `a b`.plain (n Int64 COMMENT 'it''s unused(n)', unused Int64, "
        "INDEX unused (n, unused) TYPE minmax) ENGINE = MergeTree ORDER BY (unused, n)"
    )
    statements = {**CALLED, **{name: f"TABLE T {sql}" for name, (_, sql) in STORED.items()}}
    statements["gathered"] = "VIEW T AS SELECT gathered(number) FROM numbers(2)"
    statements["streamed"] = "TABLE T (result Int64) ENGINE = Executable('kinds.py streamed', TSV)"
    for name, sql in statements.items():
        sql = sql.replace(" T ", f" `a b`.{quoted(name)} ")
        server.http("CREATE " + re.sub(r"\bF\b", lambda _, name=name: quoted(name), sql))
    server.http("DETACH TABLE `a b`.in_detached PERMANENTLY")
    return site


def test_every_kind_of_use_is_found(used):
    line = refusal(used, "install", "kinds.py", env={"CC": "absent"})
    assert line.count("would change") == len(STORED)
    for name, (part, _) in STORED.items():
        table = quoted(name) if "`" in name else name
        assert (
            f"of {name} would change, but its old results are stored in the {part} of `a b`.{table}"
            in line
        )

    line = refusal(used, "uninstall", "kinds.py")
    names = [*STORED, *CALLED, "gathered", "streamed"]
    assert line.count("would be removed") == len(names)
    for name in names:
        assert f"{name} would be removed, but is used by " in line
    line = refusal(used, "uninstall", "kinds.py", *forcing(names[1:]))
    assert line.endswith("Nothing was changed; to go ahead, add --force in_partition")
    assert used.run("uninstall", "kinds.py", "--dry-run", *forcing(names)).returncode == 0


def test_a_sql_function_is_neither_replaced_nor_left_in_the_way(used):
    for mode, hint in (("row", "int"), ("aggregate", "list[int]")):
        function = f"@udf(mode='{mode}')\ndef inner_wrapper(x: {hint}) -> int: return 1"
        used.write("clash.py", f"from chudf import udf\n{function}")
        assert "has a SQL function inner_wrapper" in refusal(used, "install", "clash.py")


def test_another_file_of_the_same_name_takes_no_function_away(tmp_path):
    site = Site(tmp_path)
    site.write("a/udfs.py", FLAGGED.format(name="one", limit=1))
    site.write("b/udfs.py", FLAGGED.format(name="two", limit=1))
    assert output(site.run("install", "a/udfs.py", "--dry-run")) == b"would add one\n"
    assert not site.config.exists() and not site.scripts.exists()
    assert site.install("a/udfs.py").stderr == ""
    assert "one would be removed, as the new udfs.py" in refusal(site, "install", "b/udfs.py")
    result = site.install("b/udfs.py", "--force", "one", "--dry-run")
    assert result.stdout == b"would add two\nwould remove one\n"
    assert "tables were not checked" in result.stderr and list(site.listed()) == ["one"]
    site.install("b/udfs.py", "--force", "one")
    assert list(site.listed()) == ["two"]


def test_a_partition_key_keeps_its_answers_and_its_release(site, server):
    def write(limit):
        site.write("flags.py", FLAGGED.format(name="flagged", limit=limit))

    write(10)
    site.install("flags.py")
    server.reload()
    server.http(f"CREATE TABLE `a b`.flags (n Int64) {MERGE_TREE} PARTITION BY flagged(n)")
    site.install("flags.py", env={"CC": "cc"})  # A kernel makes another release, but no change.
    write(200_000)
    assert "partition key of `a b`.flags" in refusal(site, "install", "flags.py")
    for limit in (11, 12):
        write(limit)
        result = site.install("flags.py", "--force", "flagged")
        assert "goes on calling the old flagged" in result.stderr
        server.reload()
    assert "--force flagged" in refusal(site, "rollback", "flags.py")
    assert b"keeping all releases" in output(site.run("prune", "flags.py", "--keep", 1))
    server.http("INSERT INTO `a b`.flags SELECT * FROM numbers(100)")
    assert server.rows("SELECT count() FROM `a b`.flags GROUP BY _partition_id ORDER BY 1") == [
        [10],
        [90],
    ]

    site.write("flags.py", FLAGGED.format(name="other_flag", limit=1))
    site.write("moved.py", FLAGGED.format(name="flagged", limit=12))
    site.install("flags.py", "moved.py", "--force", "flagged")
    assert "flagged would be removed" in refusal(site, "uninstall", "flags.py")
    server.http("DROP TABLE `a b`.flags SYNC")
    assert output(site.run("prune", "flags.py", "--keep", 1)).count(b"deleted") == 4


def test_packages_count_unless_they_are_there_for_chudf(site, server, tmp_path):
    venv = tmp_path / "venv"
    python = subprocess.check_output([BINARY, "--version"], text=True).split()[-1].rstrip(")")
    subprocess.run([python, "-m", "venv", "--without-pip", venv], check=True)
    [packages] = venv.glob("lib/*/site-packages")

    def put(name, version, *requirements):
        for old in packages.glob(f"{name}-*"):
            shutil.rmtree(old)
        folder = packages / f"{name}-{version}.dist-info"
        folder.mkdir()
        (folder / "METADATA").write_text("".join(f"Requires-Dist: {r}\n" for r in requirements))
        (folder / "RECORD").write_text(f"{name}/__init__.py,,\n")

    def upgrade_chudf(version):
        put("chudf", version, "engine; extra == 'sql'")
        put("engine", version, "Frames>=1")
        put("pip", version)

    upgrade_chudf(1)
    put("frames", 1)
    put("model_kit", 1, "chudf")
    source = FLAGGED.format(name="packaged", limit=1) + "    def _late(): import frames.io\n"
    site.write("packaged.py", source)
    words = ["install", "packaged.py", "--venv", venv]
    assert site.run(*words).returncode == 0
    server.reload()
    server.http("CREATE TABLE `a b`.packaged (n Int64) ENGINE = MergeTree ORDER BY packaged(n)")
    upgrade_chudf(2)
    assert site.run(*words).returncode == 0
    put("frames", 2)
    put("model_kit", 2)
    assert "the packages (frames, model-kit) of packaged would change" in refusal(site, *words)


def test_a_data_folder_that_was_moved_is_read_or_refused(tmp_path, used, server):
    home = server.scripts.parent
    for name in ("metadata", "store"):
        shutil.copytree(home / name, tmp_path / name, symlinks=True)
    link = tmp_path / "metadata/a%20b"
    link.unlink()
    link.symlink_to(tmp_path / "elsewhere")
    site = Site(tmp_path)
    site.write("copy.py", FLAGGED.format(name="in_order", limit=1))
    site.install("copy.py")
    assert "sorting key of `a b`.in_order" in refusal(site, "uninstall", "copy.py")
    shutil.rmtree(tmp_path / "store")
    assert "cannot check the tables of a b" in refusal(site, "uninstall", "copy.py")
