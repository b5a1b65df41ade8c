"""What a tzinfo in Python inherits."""

from __future__ import annotations

from typing import Any

from . import implements, require


@implements("datetime.tzinfo.fromutc", "instance custom_zoned")
def _from_utc(zone: Any, moment: Any) -> Any:
    offset, saving = moment.utcoffset(), moment.dst()
    require(moment.tzinfo is zone and offset is not None and saving is not None)
    standard = moment + (offset - saving)
    saving = standard.dst()
    require(saving is not None)
    return standard + saving
