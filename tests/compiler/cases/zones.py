"""Times with offsets, and in the zones of zoneinfo."""

from datetime import datetime, timedelta, timezone
from typing import Annotated
from zoneinfo import ZoneInfo

from case import case

BERLIN, INDIA = ZoneInfo("Europe/Berlin"), timezone(timedelta(hours=5, minutes=30))
OFFICES = {"ber": BERLIN, "nyc": ZoneInfo("America/New_York")}
LAUNCH = datetime(2024, 10, 27, 2, 30, tzinfo=BERLIN)
STAMPS = ["2024-02-29T12:30:15+05:30", "2024-10-27 00:30:00.250-01:00", "1890-01-01T00:00+00:00"]
# Around a gap and a fold in Berlin, and the day that Samoa skipped.
STARTS = [datetime(2024, 3, 29), datetime(2024, 10, 25), datetime(2011, 12, 28)]
ZONES = ["Europe/Berlin", "Pacific/Apia", "Australia/Lord_Howe", "UTC"]
InBerlin = Annotated[datetime, "DateTime64(6, 'Europe/Berlin')"]


@case(
    *[(stamp, zone) for stamp in [*STAMPS, "", "soon"] for zone in ZONES],
    others=[
        *((stamp, "UTC") for stamp in ("2024-01-01T00:00Z", "2024-01-01T00:00+0100")),
        *((stamp, "UTC") for stamp in ("2024-01-01-05:00", "0001-01-01T00:00+01:00")),
        (STAMPS[0], "Mars/Olympus"),
    ],
)
def converted(stamp: str, name: str) -> list[str]:
    try:
        moment = datetime.fromisoformat(stamp)
    except ValueError:
        return []
    local = moment.astimezone(ZoneInfo(name))
    return [
        f"{moment} {local:%a %d %H:%M %Z %z %%z} {local.fold} {local.date()} {local.tzinfo}",
        f"{local.utcoffset()} {local.dst()} {local.timestamp()} {moment.tzname()}",
        local.astimezone(INDIA).isoformat(timespec="milliseconds"),
        local.astimezone(timezone.utc).isoformat(" ", "minutes"),
    ]


@case(*[(start, zone) for start in STARTS for zone in ZONES])
def around_a_change(start: datetime, name: str) -> list[str]:
    zone, found = ZoneInfo(name), []
    for step in range(220):
        instant = start + timedelta(minutes=30 * step)
        local, clock = instant.astimezone(zone), instant.replace(tzinfo=zone)
        later = clock.replace(fold=1)
        found.append(f"{local} {local.fold} {clock} {later} {local + timedelta(1)}")
        found.append(f"{local == instant} {clock == later} {local - clock} {local - instant}")
    return found


@case((STAMPS, "ber"), (STAMPS, "nyc"))
def in_order(stamps: list[str], office: str) -> tuple[list[str], int, list[bool]]:
    moments = [datetime.fromisoformat(stamp) for stamp in stamps]
    moments += [moment.astimezone(OFFICES[office]) for moment in moments[:1]]
    before = [moment < LAUNCH for moment in moments]
    return [str(moment) for moment in sorted(moments)], len(dict.fromkeys(moments)), before


@case("10/Oct/2000:13:55:36 -0700", "10/Oct/2000:13:55:36 +00:00", others=["10/Oct/2000:13:55:36"])
def from_a_log(text: str) -> datetime:
    return datetime.strptime(text, "%d/%b/%Y:%H:%M:%S %z")


@case((0, -3), (1_700_000_000, 0), (0, 24))
def with_an_offset(seconds: int, hours: int) -> str:
    try:
        zone = timezone(timedelta(hours=hours))
    except ValueError:
        return ""
    moment = datetime.fromtimestamp(seconds, zone)
    first = datetime(2024, 1, 1, tzinfo=zone)
    return f"{moment.replace(hour=0)} {zone} {zone == timezone.utc} {first}"


@case(*STARTS, datetime(2024, 3, 30, 2, 30))
def on_the_wire(
    moment: InBerlin,
) -> list[Annotated[datetime, "DateTime64(3, 'Asia/Tokyo')"]]:
    return [moment, moment + timedelta(1), moment.replace(tzinfo=None)]
