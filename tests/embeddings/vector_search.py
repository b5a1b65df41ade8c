"""functions/embed on its real model. See `make test-embeddings`."""

import pytest
from engine import Engine
from examples import EXAMPLES
from harness import VENV, chudf, output

FOLDER = EXAMPLES / "embed"


@pytest.fixture(scope="module")
def engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("embed")
    place = ["--config-dir", folder, "--scripts-dir", folder, "--venv", VENV]
    installed = chudf("install", FOLDER / "embed.py", "--include", FOLDER / "model", *place)
    assert installed.returncode == 0, installed.stderr
    running = Engine(folder)
    yield running
    running.close()


def test_similarities_are_those_that_sentence_transformers_publishes(engine):
    texts = (
        "['The weather is lovely today.', 'It''s so sunny outside!', 'He drove to the stadium.']"
    )
    [similarities] = engine.rows(
        "SELECT dotProduct(v[1], v[2]), dotProduct(v[1], v[3]), dotProduct(v[2], v[3]) "
        f"FROM (SELECT groupArray(embed(arrayJoin({texts}))) AS v)"
    )
    assert similarities == pytest.approx([0.6660, 0.1046, 0.1411], abs=1e-4)


def test_a_vector_does_not_depend_on_the_rest_of_its_batch(engine):
    [[alone]] = engine.rows("SELECT embed('a cat')")
    rows = engine.rows("SELECT embed(arrayJoin(['a cat', '', repeat('long text ', 2000)]))")
    assert [len(vector) for [vector] in rows] == [384] * 3
    assert rows[0][0] == pytest.approx(alone, abs=1e-5)


def test_the_search_finds_by_meaning_and_uses_the_index(engine):
    *preparations, query = (FOLDER / "search.sql").read_text().split(";\n")
    for statement in preparations:
        engine.query(statement)
    assert [id for id, _ in engine.rows(query)] == [1, 5]
    assert "Name: by_meaning" in engine.text(f"EXPLAIN indexes = 1 {query}")


def test_in_chudf_sql():
    script = (FOLDER / "search.sql").read_text()
    result = chudf("sql", "-f", FOLDER / "embed.py", script, env={"CHUDF_VENV": str(VENV)})
    assert output(result).startswith(b"1\tRefunds reach")
