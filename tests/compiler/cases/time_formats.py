"""strptime, struct_time and the host's local time."""

import calendar
import os
import random
import time
from datetime import date, datetime, timedelta, timezone
from typing import Optional
from zoneinfo import ZoneInfo

from case import case

os.environ["TZ"] = "Europe/Berlin"
time.tzset()

UTC = timezone.utc
NOON = datetime(2024, 2, 29, 12, 30, 15, 5, tzinfo=UTC)
SUMMER = datetime(2023, 7, 1, tzinfo=UTC)
TWICE = 1698543000  # The second 02:30 of that night in Berlin.
FORMATS = (
    *("%Y-%m-%d", "%d/%m/%y %I:%M %p", "%B %d, %Y", "%a, %d %b %Y %H:%M:%S %Z"),
    *("%Y%j", "%Y-%m-%dT%H:%M:%S%z", "%H:%M", "%Y年%m月%d日"),
)


def _attempts(count):
    """Formats whose fields touch, and texts that nearly fit them."""
    chance = random.Random(0)
    between = ["", "", "", "-", " ", "  ", "T", ":", "%%", "日", "s"]
    slips = ["", "", "0", "1", " ", "\t", "t", "-", "Z", "٣", "\xa0", "\u017f"]
    for _ in range(count):
        letters = chance.sample("YYYymmbBddjaAHIpMSfzZ", chance.randint(1, 5))
        format = "".join(f"%{letter}{chance.choice(between)}" for letter in letters)
        zone = timezone(timedelta(minutes=chance.choice([0, 0, -90, 600])))
        text = datetime.fromtimestamp(chance.uniform(-2e9, 4e9), zone).strftime(format)
        for _ in range(chance.randint(0, 2)):
            at = chance.randint(0, len(text))
            text = text[:at] + chance.choice(slips) + text[at + chance.randint(0, 1) :]
        yield chance.choice([text, text, text.swapcase()]), format


@case(
    *[(text, "%Y%m%d") for text in ("2024111", "202413", "2024131", "20240230", "00000101")],
    *[(text, "%I%p") for text in ("12am", "12PM", "1pm", "0am", "13pm")],
    *[(text, "%y %S") for text in ("68 59", "69\t\x1c 1", "69 60", "691")],
    *[(text, "%Y%z") for text in ("2024Z", "2024-00:00", "2024+2359", "2024+2400")],
    *(("2024- 1", "%Y-%d"), ("5% x", "%f%% X"), ("", ""), ("2024 366", "%Y %j")),
    others=[
        *(("2023 366", "%Y %j"), ("2020-0102", "%Y%z-%m%d"), ("2024", "%Y%z"), ("1", "%")),
        *(("Feb 29", "%b %d"), ("Feb 28", "%b %d"), ("2024+01:00:30", "%Y%z"), (": 1", ":%H")),
        *(("2024 CET", "%Y %Z"), ("\u017fep", "%b"), ("1 1", "%m %m")),
        *_attempts(3000),
    ],
)
def any_format(text: str, format: str) -> Optional[str]:
    try:
        moment = datetime.strptime(text, format)
    except ValueError:
        return None
    return f"{moment.isoformat()} {moment.tzname()}"


@case(
    *("2024-2-9", "9/2/24 12:05 am", "march 3, 1999", "Thu, 29 Feb 2024 01:02:03 GMT", "2024060"),
    *("2024-02-29T01:02:03+05:30", "7:5", "tomorrow", ""),
    others=["2024年2月29日"],
)
def first_format_that_fits(text: str) -> Optional[date]:
    for format in FORMATS:
        try:
            return datetime.strptime(text, format).date()
        except ValueError:
            continue
    return None


@case("2024年2月9日", "2024年12月32日")
def a_format_beyond_ascii(text: str) -> bool:
    try:
        return datetime.strptime(text, "%Y年%m月%d日").day == 9
    except ValueError:
        return False


@case(0.0, -0.5, 1709209815.9, others=[1e18, float("nan")])
def fields_in_utc(seconds: float) -> tuple[list[int], int, str, int]:
    fields = time.gmtime(seconds)
    text = time.strftime("%a %F %T %j", fields)
    return list(fields), calendar.timegm(fields), text, fields.tm_mon + fields[-1]


@case(NOON, SUMMER)
def fields_in_a_zone(moment: datetime) -> tuple[list[int], list[int], list[int], list[int], str]:
    local = moment.astimezone(ZoneInfo("America/New_York"))
    return (
        list(local.timetuple()),
        list(local.utctimetuple()),
        list(moment.timetuple()),
        list(moment.date().timetuple()),
        str(datetime(*local.timetuple()[:6])),
    )


@case(0, 1688169600, TWICE - 3600, others=[TWICE, 2**62])
def from_a_timestamp(seconds: int) -> tuple[str, date, float]:
    local = datetime.fromtimestamp(seconds)
    return (
        str(datetime.fromtimestamp(seconds + 0.5)),
        date.fromtimestamp(seconds),
        local.timestamp(),
    )


@case("2023-03-26 02:30", "2023-10-29 02:30", "2023-07-01 00:00", others=["0001-01-01 00:00"])
def from_local_time(text: str) -> tuple[float, datetime, str]:
    local = datetime.fromisoformat(text)
    return local.timestamp(), local.astimezone(UTC), str(local.astimezone(ZoneInfo("Asia/Tokyo")))
