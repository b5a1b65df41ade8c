"""Decimals and records reach a function whole, whether or not the engine casts its arguments."""

import os

import pytest
from engine import EngineError
from harness import BINARY, VENV, chudf, last_line, output
from sites import Site

SOURCE = """\
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, NamedTuple, Optional

from chudf import udf

Money = Annotated[Decimal, "Decimal(18, 2)"]

class Place(NamedTuple):
    lat: float
    lon: float

class Sale(NamedTuple):
    price: Money
    place: Place
    day: date
    moment: datetime
    paid: bool
    note: Optional[str]

@udf(compile="off")
def money(x: Money) -> str: return str(x)

@udf(compile="off", on_null="null", format="Native")
def maybe(x: Money) -> str: return str(x)

@udf(compile="off", format="TSVWithNamesAndTypes")
def as_text(x: Money, xs: list[Money]) -> str: return " ".join(map(str, [x, *xs]))

@udf(compile="off")
def inside(xs: list[Money], by: dict[str, tuple[int, Money]]) -> str:
    return " ".join(map(str, [*xs, by["a"][1]]))

@udf(mode="batch")
def batch(xs: list[Money], places: list[Place]) -> list[str]:
    return [f"{x} {place.lon}" for x, place in zip(xs, places)]

@udf(mode="aggregate", compile="off")
def total(xs: list[Money], places: list[Place]) -> str:
    return f"{sum(xs)} {sum(place.lon for place in places)}"

@udf(compile="off")
def fee(x: int, *, rate: Money) -> str: return str(x * rate)

@udf(compile="require")
def lon(place: Place) -> float: return place.lon

@udf(compile="off", format="Native")
def route(places: list[Place]) -> float: return sum(place.lon for place in places)

@udf(compile="off")
def sale(s: Sale) -> str: return " ".join(map(str, s))

@udf(signature="Callable<(Decimal(18,2), Struct<lat:Double,lon:Double>)->Utf8>")
def signed(x, place): return f"{x} {place.lon}"
"""
LNG = "(1, 2)::Tuple(lat Float64, lng Float64)"
LONG_NAMES = "(1, 2)::Tuple(longitude Float64, latitude Float64)"
DAY = "toDate('2020-01-02'), toDateTime(1, 'Asia/Tokyo')"

ANSWERS = {
    "money(19.99)": "19.99",
    "money(-0.29)": "-0.29",
    "money(toFloat32(19.99))": "19.99",
    "money(1234567890123456.8)": "1234567890123456.80",
    "money(toDecimal64('1.0100', 4))": "1.01",
    "money(round(toDecimal64('19.99', 2) * 1.07, 2))": "21.39",
    "money(toUInt256(7))": "7.00",
    "money('1e2')": "100.00",
    "money(true)": "1.00",
    "maybe(0.29)": "0.29",
    "maybe(materialize(NULL::Nullable(Float64)))": None,
    "as_text(19.99, [0.29])": "19.99 0.29",
    "inside([19.99, 0.29], map('a', (1, 4.35)))": "19.99 0.29 4.35",
    "batch(19.99, (1, 2))": "19.99 2.0",
    "total(19.99, (1, 2))": "19.99 2.0",
    "fee(19.99)(1)": "19.99",
    "fee(toDecimal64('0.2900', 4))(1)": "0.29",
    "lon((1, 2.5))": 2.5,
    "lon((toUInt64(1), toInt64(-2)))": -2,
    "lon((1, 2, 3)::Tuple(lon Float32, alt UInt8, lat Float64))": 1,
    "route([(1, 2), (3, 4.5)])": 6.5,
    "route([])": 0,
    f"sale((19.99, (1, 2), {DAY}, 1, 'a'::Enum8('a' = 1)))": (
        "19.99 Place(lat=1.0, lon=2.0) 2020-01-02 1970-01-01 00:00:01+00:00 True a"
    ),
    "signed(19.99, (1, 2))": "19.99 2.0",
}
ROUND = "round it in the query, as in round(value, 2)"
REFUSALS = {
    "money(toDecimal64('1.0099', 4))": ROUND,
    "money(toDecimal64('19.99', 2) * 1.07)": ROUND,
    "money(1e16)": "at most 16 digits before the point",
    "money(nan)": "pass a number",
    "inside([0.001], map('a', (1, 1)))": ROUND,
    "total(0.001, (1, 2))": ROUND,
    f"sale((0.001, (1, 2), {DAY}, 1, NULL))": "field price: 0.001 (Float64) does not convert",
    f"sale((1, {LNG}, {DAY}, 1, NULL))": "field place: Tuple(lat Float64, lng Float64) lacks",
    "fee(toDecimal64('1.0099', 4))(1)": "too many digits",
    "lon(NULL)": "set on_null",
    "lon((1, NULL))": "field lon: NULL does not fit Float64; declare it",
    f"lon({LNG})": "lacks the field lon",
    f"lon({LONG_NAMES})": "lacks the field lat",
    "lon((1, 9007199254740993))": "does not convert exactly",
    f"route([{LONG_NAMES}])": "lacks the field lat",
    f"batch(1, {LNG})": "lacks the field lon",
}


@pytest.fixture
def installed(engine, tmp_path):
    site = Site(tmp_path, engine.folder, engine.folder)
    yield site.install(site.write("lossless.py", SOURCE)).stdout.decode()
    site.run("uninstall", "lossless.py")
    engine.reload()
    engine.query("DROP FUNCTION IF EXISTS total")


@pytest.mark.each_engine
def test_installed_functions(engine, installed):
    assert "money(x Decimal(18, 2))" in installed
    engine.reload()
    engine.query(next(line for line in installed.splitlines() if line.startswith("CREATE")))
    assert {call: engine.rows(f"SELECT {call}")[0][0] for call in ANSWERS} == ANSWERS
    mixed = "arrayJoin([tuple(1, 2)::Dynamic, (1, 2)::Tuple(lon Int8, lat Int8)::Dynamic])"
    assert engine.rows(f"SELECT lon({mixed})") == [[2], [1]]
    for call, message in REFUSALS.items():
        with pytest.raises(EngineError) as error:
            engine.query(f"SELECT {call}")
        assert message in str(error.value) and "pass CAST" not in str(error.value), call


def test_a_described_function_is_checked_and_runs_in_sql(tmp_path):
    code, path = tmp_path / "cents.py", tmp_path / "cents_function.xml"
    code.write_text(
        "#!/usr/bin/env chudf\n" + SOURCE[: SOURCE.index('@udf(compile="off", on_null')]
    )
    code.chmod(0o755)
    path.write_bytes(output(chudf("describe", code)))
    variables = {"PATH": f"{BINARY.parent}:{os.environ['PATH']}", "CHUDF_VENV": str(VENV)}
    for target in code, path:
        assert (
            output(chudf("sql", "-f", target, "SELECT money(19.99)", env=variables)) == b"19.99\n"
        )
    checked = chudf("check", path, env=variables)
    assert checked.returncode == 0, checked.stdout
    path.write_text(path.read_text().replace("RowBinaryWithNamesAndTypes", "RowBinary"))
    assert "needs a format that names its types" in last_line(chudf("run", path))
