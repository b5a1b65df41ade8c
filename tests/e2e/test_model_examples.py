"""functions/churn and functions/trend, installed on a server."""

import re
import runpy

import joblib
import pandas as pd
import pytest
from examples import EXAMPLES, copy_examples
from harness import VENV
from sites import Site
from threadpoolctl import threadpool_limits

# The plan 'trial' and the country 'FR' are new to the model.
CUSTOMERS = """(
    SELECT number, toLowCardinality(['team', 'pro', 'trial', 'free'][number % 4 + 1]) AS plan,
        [NULL, 'JP', 'FR', 'DE', 'BR'][number % 5 + 1] AS country,
        toUInt16(number % 59) AS months, if(number % 3 = 0, NULL, number % 97 + 0.5) AS spend
    FROM numbers(600)
)"""


@pytest.fixture
def site(server, tmp_path):
    return Site(tmp_path, server.scripts, server.config)


@pytest.mark.long
def test_churn_gives_the_models_own_predictions(site, server):
    copy_examples(site.project, "churn")
    with threadpool_limits(1):
        runpy.run_path(site.project / "train_churn.py", run_name="__main__")
    model = joblib.load(site.project / "churn.joblib")
    assert model.is_categorical_.tolist() == [True, True, False, False]
    site.install("churn.py", "--include", "churn.joblib", "--venv", VENV)
    server.reload()

    columns = "plan, country, months, spend"
    # All but the first make blocks that lack some categories, or have only NULLs in a column.
    for condition in ("true", "plan = 'team'", "country IS NULL AND spend IS NULL", "number = 1"):
        rows = server.rows(
            f"SELECT {columns}, churn_risk({columns}) FROM {CUSTOMERS} WHERE {condition}"
        )
        scored = pd.DataFrame(rows, columns=[*model.feature_names_in_, "risk"])
        features = scored.drop(columns="risk").astype(
            {
                "plan": pd.CategoricalDtype(["free", "pro", "team", "trial"]),
                "country": pd.CategoricalDtype(["BR", "DE", "JP", "FR"]),
                "spend": float,
            }
        )
        assert scored["risk"].tolist() == model.predict_proba(features)[:, 1].tolist(), condition

    ranked = server.rows((EXAMPLES / "churn/churn.sql").read_text())
    assert [customer for customer, _ in ranked] == [2, 3, 1]


def test_trend_agrees_with_simple_linear_regression(site, server):
    copy_examples(site.project, "trend")
    printed = site.install("trend.py", "--venv", VENV).stdout.decode()
    server.reload()
    server.http(re.search("CREATE OR REPLACE .*", printed)[0])

    groups = server.rows(
        """
        SELECT trend(x, y), simpleLinearRegression(x, y), count(x + y)
        FROM (
            SELECT number % 20 AS shop, nullIf(number % 101, 7) AS x,
                if(number % 13 = 0, NULL, (shop - 9.5) * x + cityHash64(number) % 50) AS y
            FROM numbers(5000)
        )
        GROUP BY shop""",
        max_block_size=700,
    )
    assert len(groups) == 20
    for line, builtin, points in groups:
        expected = {"slope": builtin["k"], "intercept": builtin["b"], "points": points}
        assert line == pytest.approx(expected, rel=1e-9)

    for x, points in [("[]::Array(Float64)", 0), ("[3, 3]", 2), ("[1, nan]", 2), ("[1, inf]", 2)]:
        assert server.rows(f"SELECT trend(arrayJoin({x}), 1)") == [
            [{"slope": None, "intercept": None, "points": points}]
        ]
    assert server.rows((EXAMPLES / "trend/trend.sql").read_text()) == [
        ["north", 2, 10, 3],
        ["south", -3, 33, 2],
        ["west", None, None, 1],
    ]
