"""Times whose tzinfo is written in Python, or is a timezone with a name."""

from datetime import datetime, timedelta, timezone, tzinfo
from zoneinfo import ZoneInfo

from case import case

HOUR, ZERO = timedelta(hours=1), timedelta(0)
SPRING, AUTUMN = datetime(2024, 3, 31, 2), datetime(2024, 10, 27, 2)
AROUND = [
    (day + timedelta(minutes=minutes)).replace(tzinfo=timezone.utc)
    for day in (SPRING, AUTUMN)
    for minutes in (-150, -90, -30, 30, 90)
]


class Seasonal(tzinfo):
    """It inherits fromutc, which sets no fold."""

    def utcoffset(self, moment):
        return HOUR + self.dst(moment)

    def dst(self, moment):
        return HOUR if SPRING + HOUR <= moment.replace(tzinfo=None) < AUTUMN else ZERO

    def tzname(self, moment):
        return "summer %d" if self.dst(moment) else "winter"


class Folding(tzinfo):
    def utcoffset(self, moment):
        clock = moment.replace(fold=0, tzinfo=None)
        return HOUR * (2 if SPRING + HOUR <= clock < AUTUMN + HOUR * (1 - moment.fold) else 1)

    def dst(self, moment):
        return None

    def tzname(self, moment):
        return None

    def fromutc(self, moment):
        clock = moment.replace(tzinfo=None)
        shifted = moment + HOUR * (2 if SPRING - HOUR <= clock < AUTUMN - HOUR else 1)
        return shifted.replace(fold=int(AUTUMN - HOUR <= clock < AUTUMN))


class Fixed(tzinfo):
    def __init__(self, offset):
        self.offset = offset

    def utcoffset(self, moment):
        return self.offset


class Counting(tzinfo):
    def __init__(self):
        self.calls = []

    def utcoffset(self, moment):
        self.calls.append(1)
        return ZERO


SEASONAL, FOLDING, BERLIN = Seasonal(), Folding(), ZoneInfo("Europe/Berlin")


@case(*AROUND)
def converted(moment: datetime) -> list[str]:
    local = moment.astimezone(SEASONAL)
    later = (local + 3 * HOUR).replace(minute=7)
    fields = local.hour, local.weekday(), local.timestamp(), local.tzinfo is SEASONAL
    others = local.astimezone(BERLIN), later.astimezone(FOLDING), local.astimezone(SEASONAL)
    texts = local.isoformat(), f"{later:%F %T %Z %z}", str(local.dst()), repr(fields)
    return [*texts, *(str(other) for other in others)]


@case(*AROUND)
def as_a_result(moment: datetime) -> tuple[datetime, int, str]:
    local = datetime.fromtimestamp(moment.timestamp(), FOLDING)
    return local, local.fold, str(local.tzname())


@case(*((x, y) for x in AROUND[5:] for y in AROUND[5:]))
def compared(x: datetime, y: datetime) -> list[str]:
    ours = x.astimezone(FOLDING)
    return [
        f"{ours == other} {other != ours} {ours < other} {other <= ours} {ours - other}"
        for other in (y, y.astimezone(FOLDING), y.astimezone(Folding()), y.astimezone(BERLIN))
    ]


@case(AROUND[0], others=AROUND)
def as_keys(moment: datetime) -> int:
    return len({moment, moment.astimezone(FOLDING), AROUND[0].astimezone(FOLDING), AROUND[0]})


@case(0, 90, -1439, others=[1440, -1440, 7])
def offsets_that_cpython_refuses(minutes: int) -> str:
    zone = Fixed(None if minutes == 7 else timedelta(minutes=minutes % 2000 * (minutes > 0)))
    moment = datetime(2024, 1, 1, tzinfo=zone)
    if minutes == -1440:
        return moment.strftime("%Y")  # It asks for dst(), which is not there.
    try:
        return f"{moment == datetime(2024, 1, 1)} {moment < datetime(2024, 1, 1)}"
    except TypeError:
        return moment.isoformat()


@case(0, others=[1])
def a_zone_with_an_effect(n: int) -> int:
    zone = Counting()
    moment = datetime(2024, 1, 1, tzinfo=zone)
    return (moment == AROUND[0]) + len(zone.calls) if n else moment.year


@case((AROUND[0], 120, "CEST"), (AROUND[1], 0, "UTC"), (AROUND[2], -90, ""))
def named_offsets(moment: datetime, minutes: int, name: str) -> list[str]:
    zone = timezone(timedelta(minutes=minutes), name)
    local, relabelled = moment.astimezone(zone), moment.replace(tzinfo=zone)
    facts = local == moment, local.tzname(), str(zone), local.dst(), str(relabelled - local)
    return [local.isoformat(), relabelled.strftime("%H %Z"), repr(facts)]


@case(-1, others=[0, 1])
def a_time_keeps_its_first_hash(hours: int) -> bool:
    if hours < 0:
        return False
    zone = Fixed(timedelta(hours=1))
    moment = datetime(2024, 1, 1, tzinfo=zone)
    seen = {moment}
    zone.offset = timedelta(hours=hours % 5)
    return moment in seen
