from datetime import date, datetime
from typing import Optional

from dateutil import parser

from chudf import udf

DEFAULT = datetime(2000, 1, 1)


@udf
def loose_date(typed_date: str) -> Optional[date]:
    """A date in whatever form a person typed it."""
    try:
        return parser.parse(typed_date, default=DEFAULT, ignoretz=True).date()
    except (ValueError, OverflowError):
        return None
