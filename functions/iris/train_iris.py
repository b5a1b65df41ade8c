"""Trains the model that iris.py loads, and saves it beside this file."""

from pathlib import Path

import joblib
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression

if __name__ == "__main__":
    flowers = load_iris()
    species = flowers.target_names[flowers.target]
    model = LogisticRegression(max_iter=1000).fit(flowers.data, species)
    joblib.dump(model, Path(__file__).with_name("iris.joblib"))
