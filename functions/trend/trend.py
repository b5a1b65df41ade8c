#!/usr/bin/env chudf
from typing import Annotated, NamedTuple, Optional

import numpy as np

from chudf import udf

Numbers = Annotated[np.ndarray, "Float64"]


class Line(NamedTuple):
    slope: Optional[float]
    intercept: Optional[float]
    points: int


@udf(mode="aggregate", on_null="null", deterministic=True)
def trend(x: Numbers, y: Numbers) -> Line:
    """The least-squares line through a group's rows, but for those that hold a NULL."""
    # polyfit needs two distinct x, all finite. One bad group would otherwise fail the query.
    if len(x) == 0 or not 0 < np.ptp(x) < np.inf:
        return Line(None, None, len(x))
    slope, intercept = np.polyfit(x, y, 1)
    return Line(slope, intercept, len(x))
