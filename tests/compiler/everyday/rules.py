"""Rule tables, prices and calendars."""

from bisect import bisect_right
from datetime import date, datetime, timedelta

from chudf import udf

BRACKETS = [(11_000, 0.10), (44_725, 0.12), (95_375, 0.22), (182_100, 0.24), (float("inf"), 0.32)]
SCORE_LIMITS = [580, 670, 740, 800]
SCORE_BANDS = ["poor", "fair", "good", "very good", "excellent"]
RATES = {
    "domestic": {"base": 4.5, "per_kg": 0.8},
    "europe": {"base": 9.0, "per_kg": 2.1},
    "world": {"base": 17.5, "per_kg": 5.4},
}
BROWSERS = [("Edg/", "Edge"), ("Chrome/", "Chrome"), ("Firefox/", "Firefox"), ("Safari/", "Safari")]
HOLIDAYS = {(1, 1), (5, 1), (12, 25), (12, 26)}


@udf
def income_tax(income: float) -> float:
    tax = 0
    lower = 0
    for upper, rate in BRACKETS:
        if income <= lower:
            break
        tax += (min(income, upper) - lower) * rate
        lower = upper
    return round(tax, 2)


@udf
def credit_band(score: int) -> str:
    return SCORE_BANDS[bisect_right(SCORE_LIMITS, score)]


@udf
def shipping_cost(zone: str, kilograms: float, express: bool) -> float:
    rate = RATES.get(zone, RATES["world"])
    cost = rate["base"] + rate["per_kg"] * max(kilograms - 1, 0)
    if express:
        cost *= 1.5
    return round(cost, 2)


@udf
def browser_of(agent: str) -> str:
    if any(word in agent.lower() for word in ("bot", "spider", "crawl")):
        return "Bot"
    for marker, name in BROWSERS:
        if marker in agent:
            version = agent.split(marker)[1].split(".")[0]
            return f"{name} {version}"
    return "Other"


@udf
def business_days(start: date, end: date) -> int:
    days = 0
    day = start
    while day < end:
        if day.weekday() < 5 and (day.month, day.day) not in HOLIDAYS:
            days += 1
        day += timedelta(days=1)
    return days


@udf
def reply_deadline(opened: datetime, priority: str) -> datetime:
    hours = {"urgent": 1, "high": 4}.get(priority, 24)
    due = opened + timedelta(hours=hours)
    if due.hour >= 18:
        due = (due + timedelta(days=1)).replace(hour=9, minute=0, second=0, microsecond=0)
    while due.weekday() >= 5:
        due += timedelta(days=1)
    return due


@udf
def age_group(born: date, today: date) -> str:
    age = today.year - born.year - ((today.month, today.day) < (born.month, born.day))
    if age < 18:
        return "under 18"
    if age >= 65:
        return "65+"
    decade = age // 10 * 10
    return f"{max(decade, 18)}-{min(decade + 9, 64)}"


DAY = "toDate32('2024-01-01') + toInt32(number % 700)"
# The SQL of each function's arguments, made from `number`.
ARGUMENTS = {
    "income_tax": ["cityHash64(number) % 25000000 / 100"],
    "credit_band": ["toInt64(300 + cityHash64(number) % 551)"],
    "shipping_cost": [
        "['domestic', 'domestic', 'europe', 'world', 'moon'][1 + number % 5]",
        "cityHash64(number) % 3000 / 100",
        "toBool(number % 7 = 0)",
    ],
    "browser_of": [
        "concat('Mozilla/5.0 (X11; Linux x86_64) ', ['AppleWebKit/537.36 Chrome/', "
        "'Gecko/20100101 Firefox/', 'Version/17.1 Safari/', 'Chrome/120.0 Edg/', 'ExampleBot/', "
        "'curl/'][1 + number % 6], toString(100 + number % 31), '.0')"
    ],
    "business_days": [DAY, f"{DAY} + toInt32(cityHash64(number) % 30)"],
    "reply_deadline": [
        "toDateTime64(1700000000 + cityHash64(number) % 30000000, 6, 'UTC')",
        "['urgent', 'high', 'normal', 'low'][1 + number % 4]",
    ],
    "age_group": ["toDate32('1940-01-01') + toInt32(cityHash64(number) % 28000)", DAY],
}
