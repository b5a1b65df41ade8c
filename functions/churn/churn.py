#!/usr/bin/env chudf
import os
from pathlib import Path
from typing import Annotated, NamedTuple, Optional

# ClickHouse runs several workers, so each needs only one thread.
os.environ.setdefault("OMP_NUM_THREADS", "1")

import joblib
import numpy as np
import pandas as pd

from chudf import udf

# Loaded once in each worker. train_churn.py makes the file.
MODEL = joblib.load(Path(__file__).with_name("churn.joblib"))


class Customer(NamedTuple):
    """The SQL arguments, and the frame's columns, in the order that the model was trained on."""

    plan: str
    country: Optional[str]
    months: int
    spend: Optional[float]


@udf(mode="batch", deterministic=True)
def churn_risk(customers: Annotated[pd.DataFrame, Customer]) -> Annotated[np.ndarray, "Float64"]:
    """The chance that a customer leaves. One call scores a whole block of rows."""
    # Each block has its own set of categories. scikit-learn matches them by label, not by code,
    # and takes one that it has never seen for a missing value.
    features = customers.astype({"plan": "category", "country": "category"})
    chances: np.ndarray = MODEL.predict_proba(features)
    return chances[:, 1]
