from datetime import date, timedelta

import holidays

from chudf import udf

CLOSED = holidays.country_holidays("US")


@udf
def delivery_day(ordered: date, working_days: int) -> date:
    """The day that lies some working days after an order."""
    day = ordered
    while working_days > 0:
        day += timedelta(days=1)
        if day.weekday() < 5 and day not in CLOSED:
            working_days -= 1
    return day
