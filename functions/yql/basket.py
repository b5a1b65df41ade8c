#!/usr/bin/env chudf
"""A function as YQL runs it. Its signature is in the descriptor."""

from typing import Any


def basket(items: Any, discounts: Any) -> dict[str, Any]:
    """The total in cents after each item's discount in percent, and the dearest item."""
    costs = [
        (item.cents * item.quantity * (100 - discounts.get(item.sku, 0)) // 100, item.sku)
        for item in items
    ]
    if not costs:
        return {"total": 0}
    return {"total": sum(cost for cost, _ in costs), "dearest": max(costs)[1]}
