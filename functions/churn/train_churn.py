"""Trains the model that churn.py loads, on made-up customers, and saves it beside this file."""

from pathlib import Path

import joblib
import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier

ROWS = 2000

if __name__ == "__main__":
    random = np.random.default_rng(0)
    customers = pd.DataFrame(
        {
            "plan": pd.Categorical(random.choice(["free", "pro", "team"], ROWS)),
            "country": pd.Categorical(random.choice(["BR", "DE", "JP"], ROWS)),
            "months": random.integers(1, 60, ROWS),
            "spend": random.uniform(0, 100, ROWS),
        }
    )
    for column in ("country", "spend"):
        customers[column] = customers[column].mask(random.random(ROWS) < 0.2)
    log_odds = (
        2 * (customers["plan"] == "free")
        - (customers["country"] == "JP")
        + customers["country"].isna()
        - customers["months"] / 30
        - customers["spend"].fillna(-50) / 50
    )
    has_left = random.logistic(size=ROWS) < log_odds

    # It needs no encoder for the categories, and no imputer for the missing values.
    model = HistGradientBoostingClassifier(
        categorical_features="from_dtype", max_iter=30, max_depth=4
    )
    joblib.dump(model.fit(customers, has_left), Path(__file__).with_name("churn.joblib"))
