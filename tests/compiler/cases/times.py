"""Dates and times, as people write them."""

import datetime as dt
from datetime import date, datetime, timedelta, timezone
from typing import Annotated, Optional

from case import case

from chudf import Date, DateTime, Time

UTC = timezone.utc
HOLIDAYS = {date(2024, 1, 1), date(2024, 12, 25)}
WINDOWS = {"hour": timedelta(hours=1), "week": timedelta(weeks=1)}
NOON = datetime(2024, 2, 29, 12, 30, 15, tzinfo=UTC)
MOMENTS = [NOON, datetime(1969, 12, 31, 23, 59, 59, 999999, UTC), datetime(2021, 1, 3, tzinfo=UTC)]
SPANS = [timedelta(0), timedelta(microseconds=-1), timedelta(1, 3661, 5), timedelta(-1)]


@case(date(2024, 12, 24), date(1969, 12, 28), others=[date.max])
def next_working_day(day: date) -> date:
    day += timedelta(1)
    while day.weekday() >= 5 or day in HOLIDAYS:
        day += dt.timedelta(days=1)
    return day


@case(*[(moment, "week") for moment in MOMENTS], others=[(NOON, "year")])
def start_of_window(moment: datetime, name: str) -> datetime:
    return moment - (moment - datetime(1970, 1, 5, tzinfo=UTC)) % WINDOWS[name]


@case(MOMENTS)
def in_containers(moments: list[datetime]) -> tuple[list[datetime], dict[date, int], timedelta]:
    per_day = {}
    for moment in moments:
        per_day[moment.date()] = per_day.get(moment.date(), 0) + 1
    ordered = sorted(moments)
    return ordered, per_day, sum((b - a for a, b in zip(ordered, ordered[1:])), timedelta()) / 999


@case(date(2020, 12, 31), date(2021, 1, 3), date(2024, 12, 30), date.min, date.max)
def iso_weeks(day: date) -> tuple[int, int, int, int]:
    year, week, weekday = day.isocalendar()
    return year, week, weekday, day.isocalendar().week + day.timetuple().tm_yday


@case(*MOMENTS)
def as_text(moment: datetime) -> tuple[str, str, str, str]:
    every = moment.strftime("%Y %y %m %d %F %T %I%p %f %j %G %V %u %w %a %A %b %B %z %Z %% 年")
    return every, moment.isoformat(), f"{moment} {moment.date():%d/%m %H}", str(moment.date())


@case(*SPANS)
def parts_of_a_span(span: timedelta) -> tuple[str, int, int, int, float]:
    return str(span), span.days, span.seconds, span.microseconds, span.total_seconds()


@case(0.5, 1.5, 2.5, -0.5, 0.1, 1e-7, 123456.789, others=[1e300])
def halves_go_to_even(x: float) -> tuple[str, str, str, datetime]:
    tiny = timedelta(microseconds=1)
    mixed = timedelta(microseconds=x, milliseconds=x, days=x / 1000, seconds=1)
    return str(mixed), str(tiny * x), str(tiny / x), datetime.fromtimestamp(x / 1e6, UTC)


@case(
    "2024-02-29",
    "2024-02-29T01:02",
    "2024-02-29 01:02:03.456",
    "2024-02-29T01:02:03.456789+00:00",
    others=["2023-02-29", "2024-02-29T01:02Z", "2024-02-29T01:02:03+01:00", "2024-02-29+00:00"],
)
def from_iso(s: str) -> tuple[str, datetime]:
    moment = datetime.fromisoformat(s)
    return str(moment), moment


@case(
    *("29/Feb/2024:01:02:03.5", "9/feb/2024:1:2:3.5", "30/Feb/2024:01:02:03.5"),
    *("01/Jan/2024:01:02:61.5", ""),
)
def from_a_log(s: str) -> Optional[datetime]:
    try:
        return datetime.strptime(s, "%d/%b/%Y:%H:%M:%S.%f").replace(tzinfo=timezone.utc)
    except ValueError:
        return None


@case((2024, 2, 29), (2023, 2, 29), (0, 1, 1), others=[(2**31, 1, 1)])
def a_date_that_may_not_exist(year: int, month: int, day: int) -> Optional[date]:
    try:
        return date(year, month, day)
    except ValueError:
        return None


@case((NOON.date(), NOON, timedelta(seconds=-5)), others=[(date(1970, 1, 1), NOON, timedelta(0))])
def narrow_types(day: Date, moment: DateTime, span: Time) -> tuple[Date, DateTime, Time]:
    return day - timedelta(1), moment + span, span * 2


@case(NOON, others=MOMENTS)
def a_fraction_is_never_cut(moment: datetime) -> Annotated[datetime, "DateTime64(3)"]:
    return moment


@case(NOON)
def a_date_is_no_datetime(moment: datetime) -> tuple[bool, bool, bool, bool]:
    naive = moment.replace(tzinfo=None)
    return moment == moment.date(), moment == naive, isinstance(moment, date), naive.tzinfo is None


@case(NOON)
def midnight_and_limits(moment: datetime) -> tuple[datetime, bool]:
    return datetime.combine(moment.date(), datetime.min.time(), UTC), moment.date() < date.max


@case((datetime(2024, 1, 31, 5), 2, 29), others=[(datetime(2024, 1, 31), 2, 0)])
def fields_from_a_dict(moment: datetime, month: int, day: int) -> tuple[datetime, date]:
    fields = {name: value for name, value in [("month", month), ("day", day)] if value}
    return moment.replace(**fields), moment.date().replace(**fields)


@case([2024, 2, 29], [2024, 2, 29, 1, 2, 3, 4], others=[[2024], [2023, 2, 29], [1] * 8])
def fields_from_a_list(fields: list[int]) -> str:
    return datetime(*fields).isoformat()


@case((NOON, "%e %b %y, %-H"), (NOON, ""), others=[(NOON, "%"), (NOON, "\0%Y")])
def formats_of_a_row(moment: datetime, format: str) -> list[str]:
    return [moment.strftime(format), f"{moment.date():{format}}", moment.strftime("%c|%U")]
