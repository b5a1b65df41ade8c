#!/usr/bin/env chudf
from typing import Annotated, Optional

import numpy as np

from chudf import udf

Embedding = Annotated[np.ndarray, "Array(Float32)"]


@udf(deterministic=True)
def cosine_similarity(a: Embedding, b: Embedding) -> Optional[float]:
    """From -1 for opposite vectors to 1 for parallel ones. NULL if either has no direction."""
    lengths = np.linalg.norm(a) * np.linalg.norm(b)
    return float(a @ b / lengths) if lengths else None
