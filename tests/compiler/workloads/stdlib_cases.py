"""Functions that lean on the standard library."""

import calendar
import difflib
import html
import ipaddress
import re
import struct
import textwrap
import uuid
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal, InvalidOperation
from fnmatch import fnmatch
from pathlib import PurePosixPath
from urllib.parse import parse_qsl, urlencode, urlsplit, urlunsplit
from zoneinfo import ZoneInfo

from chudf import udf

CLICK_IDS = {"gclid", "fbclid"}
CENT = Decimal("0.01")
VAT = {"DE": Decimal("0.19"), "FR": Decimal("0.20"), "JP": Decimal("0.10"), "BR": Decimal("0.17")}
CUSTOMERS = uuid.uuid5(uuid.NAMESPACE_DNS, "customers.example.com")
TAG = re.compile(r"<[^>]+>")
FILE_KINDS = [
    ("*/scratch/*", "scratch"),
    ("*.log*", "log"),
    ("*/part-[0-9]*.parquet", "table"),
    ("*.[ct]sv*", "export"),
]


@udf
def canonical_url(url: str) -> str | None:
    """The URL without tracking parameters, fragment or default port."""
    try:
        parts = urlsplit(url.strip())
        port = parts.port
    except ValueError:
        return None
    if not parts.hostname:
        return None
    host = parts.hostname.removeprefix("www.")
    if port and port not in (80, 443):
        host = f"{host}:{port}"
    query = [
        (k, v) for k, v in parse_qsl(parts.query) if not k.startswith("utm_") and k not in CLICK_IDS
    ]
    return urlunsplit(
        (parts.scheme, host, parts.path.rstrip("/") or "/", urlencode(sorted(query)), "")
    )


@udf
def anonymize_ip(ip: str) -> str | None:
    """The /24 or /48 that holds a public address."""
    try:
        address = ipaddress.ip_address(ip)
    except ValueError:
        return None
    if address.is_private or address.is_loopback:
        return "internal"
    prefix = 24 if address.version == 4 else 48
    return str(ipaddress.ip_network(f"{address}/{prefix}", strict=False))


@udf
def gross_price(amount: str, country: str) -> str | None:
    """A net amount with the country's VAT, rounded as on an invoice."""
    try:
        net = Decimal(amount.replace(",", ""))
    except InvalidOperation:
        return None
    tax = (net * VAT.get(country, Decimal(0))).quantize(CENT, rounding=ROUND_HALF_UP)
    return str((net + tax).quantize(CENT, rounding=ROUND_HALF_UP))


@udf
def local_shift(stamp: str, zone: str) -> str | None:
    """The local day and shift of an ISO timestamp with an offset."""
    try:
        moment = datetime.fromisoformat(stamp)
    except ValueError:
        return None
    local = moment.astimezone(ZoneInfo(zone))
    if local.weekday() >= 5:  # noqa: SIM108
        shift = "weekend"
    else:
        shift = "office" if 9 <= local.hour < 18 else "on-call"
    return f"{local.date().isoformat()} {shift}"


@udf
def customer_key(email: str, country: str) -> str:
    """A stable surrogate key."""
    return str(uuid.uuid5(CUSTOMERS, f"{country}|{email.strip().lower()}"))


@udf
def title_similarity(title: str, other_title: str) -> float:
    """How alike two product titles are, from 0 to 1."""
    matcher = difflib.SequenceMatcher(None, title.lower(), other_title.lower())
    return round(matcher.ratio(), 3)


@udf
def review_teaser(review: str) -> str:
    """The start of an HTML review as plain text."""
    text = html.unescape(TAG.sub(" ", review))
    return textwrap.shorten(text, width=60, placeholder="…")


@udf
def describe_file(path: str) -> tuple[str, str, str]:
    """A file's kind, top folder and extensions."""
    file = PurePosixPath(path)
    kind = next((kind for pattern, kind in FILE_KINDS if fnmatch(path, pattern)), "other")
    top = file.parts[1] if file.is_absolute() else file.parts[0]
    return kind, top, "".join(file.suffixes).lower()


@udf
def renewal_date(signup: date, months: int) -> date:
    """The same day some months on, or that month's last; a weekend moves back to Friday."""
    years, month = divmod(signup.month - 1 + months, 12)
    year, month = signup.year + years, month + 1
    day = min(signup.day, calendar.monthrange(year, month)[1])
    while day > 1 and calendar.weekday(year, month, day) in (calendar.SATURDAY, calendar.SUNDAY):
        day -= 1
    return date(year, month, day)


@udf
def decode_reading(packet: bytes) -> tuple[int, float, float, bool]:
    """A sensor's id, temperature, humidity and low-battery flag; zeros for a short packet."""
    try:
        sensor, centidegrees, humidity, flags = struct.unpack("<IhHB", packet)
    except struct.error:
        return 0, 0.0, 0.0, False
    return sensor, centidegrees / 100, humidity / 10, bool(flags & 0x04)
