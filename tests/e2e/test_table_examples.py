"""The functions of functions/ that make rows, called by their own SQL files."""

import pytest
from engine import TESTED, Engine, EngineError
from examples import copy_examples


@pytest.fixture(scope="module", params=TESTED)
def engine(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    copy_examples(folder, "words", "sessionize", "http_statuses")
    running = Engine(folder, request.param)
    yield running
    running.close()


def run_file(engine, name):
    *preparations, query = (engine.folder / name).read_text().split(";\n")
    for statement in preparations:
        engine.query(statement)
    return engine.rows(query)


def test_array_join(engine):
    rows = [[1, "don't", 1], [1, "panic", 2], [3, "grüße", 1], [3, "welt", 2]]
    assert run_file(engine, "words.sql") == rows


def test_table_engine(engine):
    assert run_file(engine, "sessionize_table.sql") == [["ada", 2]]
    engine.query("INSERT INTO clicks VALUES ('bob', '2024-05-01 09:05:00')")
    assert engine.text("SELECT clicks FROM sessions WHERE user = 'bob'") == "1"


def test_called_once_with_all_rows(engine):
    assert run_file(engine, "sessionize.sql") == [
        ["ada", "2024-05-01 09:00:00", "2024-05-01 09:30:00", 2],
        ["ada", "2024-05-01 10:00:01", "2024-05-01 10:00:01", 1],
        ["bob", "2024-05-01 09:05:00", "2024-05-01 09:05:00", 1],
    ]


def test_unsorted_clicks_fail(engine):
    sql = (engine.folder / "sessionize.sql").read_text()
    with pytest.raises(EngineError, match="the clicks are out of order"):
        engine.query(sql.replace("ORDER BY user, time", "ORDER BY time"))


def test_called_with_no_input(engine):
    assert run_file(engine, "http_statuses.sql") == [[200, "OK"], [404, "Not Found"]]


def test_dictionary_source(engine):
    rows = run_file(engine, "http_statuses_dictionary.sql")
    assert rows == [[404, "Not Found"], [502, "Bad Gateway"], [999, ""]]
