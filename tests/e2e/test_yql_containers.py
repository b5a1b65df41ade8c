"""yql.TList, TDict, TSet and structs, on values from the engine."""

import textwrap

import pytest

PRELUDE = """
import yql

def raises(kind, action):
    try:
        action()
    except kind:
        return True
    return False
"""


@pytest.fixture
def check(engine, define):
    """Runs assertions about `x` inside the worker."""

    def run(yql, clickhouse, value, assertions):
        body = textwrap.indent(textwrap.dedent(assertions), "    ")
        name = define(
            f"{PRELUDE}\ndef f(x):\n{body}\n    return 'checked'",
            [clickhouse],
            "String",
            python={"signature": f"Callable<({yql})->Utf8>"},
        )
        assert engine.text(f"SELECT {name}({value})") == "checked"

    return run


@pytest.mark.parametrize(
    ("yql", "clickhouse", "value", "expected"),
    [
        ("Int64", "Int64", "[1, 2, 3, 4, 5]", "[1, 2, 3, 4, 5]"),
        ("Utf8?", "Nullable(String)", "['a', NULL, '', 'bcd']", "['a', None, '', 'bcd']"),
        ("Utf8", "String", "[]", "[]"),
    ],
)
def test_a_list_behaves_as_a_list(check, yql, clickhouse, value, expected):
    assertions = f"""
        from itertools import product
        e = {expected}
        assert type(x) is yql.TList and x.has_fast_len()
        assert (len(x), bool(x), x.has_items(), list(x)) == (len(e), bool(e), bool(e), e)
        assert [x[i] for i in range(-len(e), len(e))] == e + e
        for i in (len(e), -len(e) - 1, 2**70):
            assert raises(IndexError, lambda: x[i])
        ends = (None, -9, -2, 0, 1, 3, 9)
        for part in map(slice, *zip(*product(ends, ends, (None, -2, -1, 2, 2**70)))):
            assert list(x[part]) == e[part] and list(x[part][::-2]) == e[part][::-2]
        assert list(reversed(x)) == list(x.reversed()) == e[::-1]
        for n in (0, 2, 2**70):
            assert (list(x.skip(n)), list(x.take(n))) == (e[n:], e[:n])
        assert raises(IndexError, lambda: x.take(-1)) and raises(TypeError, lambda: x["a"])
        by_index = x[::-1].to_index_dict()
        assert type(by_index) is yql.TDict and dict(by_index) == dict(enumerate(e[::-1]))
        assert list(by_index.values()) == e[::-1] and -1 not in by_index
        assert not hasattr(x, "__setitem__") and raises(TypeError, yql.TList)
    """
    check(f"List<{yql}>", f"Array({clickhouse})", value, assertions)


def test_a_dict(check):
    assertions = """
        assert type(x) is yql.TDict and x and len(x) == 2
        assert list(x) == list(x.keys()) == [b"a", b"b"]
        assert list(x.values()) == [1, 3]
        assert list(x.items()) == list(x.iteritems()) == [(b"a", 1), (b"b", 3)]
        assert (x[b"a"], x["b"], x.get("c"), x.get("c", 0)) == (1, 3, None, 0)
        assert "a" in x and b"c" not in x and 1 not in x
        assert raises(KeyError, lambda: x["c"]) and not hasattr(x, "__setitem__")
    """
    check("Dict<String,Int8>", "Map(String, Int8)", "map('a', 1, 'b', 3)", assertions)


def test_a_dict_refuses_equal_keys(check):
    assertions = """
        uses = (x.__len__, x.keys, x.values, x.items, lambda: x["a"], lambda: "a" in x)
        assert all(raises(ValueError, use) for use in uses)
    """
    check("Dict<String,Int8>", "Map(String, Int8)", "map('a', 1, 'a', 2)", assertions)


def test_a_set_drops_repeats(check):
    assertions = """
        full, empty = x
        assert type(full) is yql.TSet and full and len(full) == 2
        assert list(full) == [(1, "a"), (2, "b")]
        assert (2, "b") in full and (2, "a") not in full
        assert not empty and len(empty) == 0 and list(empty) == [] and (1, "a") not in empty
    """
    value = "[[(1, 'a'), (1, 'a'), (2, 'b')], []]"
    check("List<Set<Tuple<Int8,Utf8>>>", "Array(Array(Tuple(Int8, String)))", value, assertions)


def test_a_struct_has_attributes_and_indices(check):
    assertions = """
        assert x.__class__.__match_args__ == ("_id", "class", "count")
        assert (x._id, getattr(x, "class"), x.count) == (x[0], x[1], x[2]) == tuple(x) == (1, 2, 3)
        assert raises(AttributeError, lambda: setattr(x, "count", 0))
    """
    declared = "Tuple(_id Int8, class Int8, count Int8)"
    check("Struct<count:Int8,class:Int8,_id:Int8>", declared, "(1, 2, 3)", assertions)


def test_only_the_items_in_use_are_decoded(check):
    assertions = """
        import sys
        before = sys.getallocatedblocks()
        assert (len(x), len(x[1]), x[1][-1]) == (2, 100000, "99999")
        assert sys.getallocatedblocks() - before < 100
        assert x[1] is x[1]
        assert sum(int(x[1][i]) for i in range(100000)) == sum(map(int, x[1])) == 4999950000
    """
    value = "[[], arrayMap(i -> toString(i), range(100000))]"
    check("List<List<Utf8>>", "Array(Array(String))", value, assertions)


def test_a_kept_container_outlives_its_call(engine, define):
    source = """
        kept = []
        def f(xs):
            kept.append(xs)
            return kept[0], kept[-1][::-1], kept[-1][1:]
    """
    name = define(
        source,
        ["Array(String)"],
        "Array(Array(String))",
        pool=False,
        python={"signature": "Callable<(List<Utf8>)->List<List<Utf8>>>"},
    )
    query = f"SELECT {name}([toString(number), repeat('x', 50)]) FROM numbers(20000)"
    assert engine.rows(query)[-1] == [[["0", "x" * 50], ["x" * 50, "19999"], ["x" * 50]]]


def test_a_container_returned_as_another_type_is_converted(engine, define):
    signature = "Callable<(Set<Int8>,Dict<Int8,Int8>)->Tuple<List<Int8>,Dict<Int64,Double>>>"
    name = define(
        "def f(s, d): return s, d",
        ["Array(Int8)", "Map(Int8, Int8)"],
        "Tuple(Array(Int8), Map(Int64, Float64))",
        python={"signature": signature},
    )
    assert engine.text(f"SELECT {name}([1, 1, 2], map(3, 4))") == "([1,2],{3:4})"
