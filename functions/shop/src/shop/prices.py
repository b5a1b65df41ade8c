from chudf import udf

from .rates import VAT_PERCENT


@udf(deterministic=True)
def gross_cents(net_cents: int, country: str) -> int:
    """Half a cent rounds up."""
    return (net_cents * (100 + VAT_PERCENT[country]) + 50) // 100
