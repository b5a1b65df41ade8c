from typing import Optional

import isodate

from chudf import udf


@udf
def video_seconds(duration: str) -> Optional[int]:
    """An ISO 8601 duration, such as PT4M13S, in seconds."""
    try:
        return int(isodate.parse_duration(duration).total_seconds())
    except isodate.ISO8601Error:
        return None
