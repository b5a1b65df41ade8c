"""Functions over JSON text: tracking events and shop orders."""

import json

from chudf import udf

SENSITIVE = {"email", "phone", "token", "password"}


@udf
def event_country(event: str) -> str | None:
    """The visitor's country, from the geo lookup or else from the locale."""
    try:
        data = json.loads(event)
    except json.JSONDecodeError:
        return None
    context = data.get("context", {})
    country = (context.get("geo") or {}).get("country")
    if not country and "-" in context.get("locale", ""):
        country = context["locale"].split("-")[1]
    return country.upper() if country else None


@udf
def event_tags(event: str) -> list[str]:
    """The event's tags. Old clients send one comma-separated string, new ones a list."""
    try:
        tags = json.loads(event).get("properties", {}).get("tags")
    except json.JSONDecodeError:
        return []
    if isinstance(tags, str):
        tags = tags.split(",")
    elif not isinstance(tags, list):
        return []
    return sorted({str(tag).strip().lower() for tag in tags if tag is not None})


def _flatten(value, prefix=""):
    flat = {}
    for key, item in value.items():
        name = f"{prefix}.{key}" if prefix else key
        if isinstance(item, dict):
            flat.update(_flatten(item, name))
        else:
            flat[name] = item
    return flat


@udf
def flatten_event(event: str) -> list[tuple[str, str]]:
    """Dotted keys with their values as text, for a key-value table."""
    try:
        flat = _flatten(json.loads(event))
    except ValueError:
        return []
    return [
        (key, value if isinstance(value, str) else json.dumps(value))
        for key, value in flat.items()
        if value is not None
    ]


def _redact(node):
    if isinstance(node, dict):
        return {k: "[redacted]" if k.lower() in SENSITIVE else _redact(v) for k, v in node.items()}
    if isinstance(node, list):
        return [_redact(item) for item in node]
    return node


@udf
def redact_event(event: str) -> str | None:
    """The event in canonical form, without personal data."""
    try:
        data = json.loads(event)
    except json.JSONDecodeError:
        return None
    return json.dumps(_redact(data), sort_keys=True, separators=(",", ":"))


@udf
def order_total(order_doc: str) -> float:
    """What the customer pays. A price is a number or, from the old checkout, text."""
    order = json.loads(order_doc)
    total = 0.0
    for item in order.get("items", []):
        price = item["price"]
        if isinstance(price, str):
            price = float(price.replace(",", "."))
        total += price * item.get("qty", 1)
    coupon = order.get("coupon")
    if coupon:
        total *= 1 - coupon.get("percent", 0) / 100
    return round(total + order.get("shipping", 0), 2)


@udf
def upgrade_order(order_doc: str, user_id: int) -> str:
    """An order of schema 1 rewritten as schema 2."""
    order = json.loads(order_doc)
    items = order.pop("items", [])
    order["schema"] = 2
    order["customer"] = {
        "id": user_id,
        "name": order.pop("buyer", None),
        "guest": user_id % 10 == 0,
    }
    order["lines"] = [
        {"position": i, "sku": item["sku"], "quantity": item.get("qty", 1)}
        for i, item in enumerate(items, start=1)
    ]
    order.setdefault("shipping", 0)
    if order.get("coupon") is None:
        order.pop("coupon", None)
    return json.dumps(order, ensure_ascii=False)
