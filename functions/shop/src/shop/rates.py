import csv
from pathlib import Path

with Path(__file__).with_name("vat.csv").open(encoding="utf-8-sig", newline="") as file:
    VAT_PERCENT = {row["country"]: int(row["percent"]) for row in csv.DictReader(file)}
