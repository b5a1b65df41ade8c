#!/usr/bin/env chudf
from pathlib import Path
from typing import Annotated

import joblib
import numpy as np

from chudf import udf

Centimetres = Annotated[np.ndarray, "Float64"]

# Loaded once in each worker. train_iris.py makes the file.
MODEL = joblib.load(Path(__file__).with_name("iris.joblib"))


@udf(mode="batch", deterministic=True)
def iris_species(
    sepal_length: Centimetres,
    sepal_width: Centimetres,
    petal_length: Centimetres,
    petal_width: Centimetres,
) -> list[str]:
    """The likeliest species of an iris. One call scores a whole block of rows."""
    features = np.column_stack([sepal_length, sepal_width, petal_length, petal_width])
    species: list[str] = MODEL.predict(features).tolist()
    return species
