"""@udf leaves a function as it is, so these need no ClickHouse."""

import pytest
from shop.prices import gross_cents
from shop.text import product_slug


def test_a_slug_is_plain_ascii() -> None:
    assert product_slug("Crème Brûlée, 100 g") == "creme-brulee-100-g"


def test_half_a_cent_rounds_up() -> None:
    assert gross_cents(50, "DE") == 60


def test_an_unknown_country_is_an_error() -> None:
    with pytest.raises(KeyError):
        gross_cents(100, "XX")
