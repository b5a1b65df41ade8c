"""The index of pandas arguments. It shows when a result holds their rows in another order."""

from __future__ import annotations

from typing import Any

import numpy as np
import pandas as pd

from chudf._values.libraries import ShapeError


class RangeIndex(pd.RangeIndex):  # type: ignore[misc]
    """It notes that rows were picked from it, which a look-up in another table never does.

    A name would mark it too, but would change the columns that reset_index makes.
    """

    was_picked_from = False

    def take(self, *arguments: Any, **keywords: Any) -> Any:
        RangeIndex.was_picked_from = True
        return super().take(*arguments, **keywords)

    def reindex(self, *arguments: Any, **keywords: Any) -> Any:
        RangeIndex.was_picked_from = True
        return super().reindex(*arguments, **keywords)

    def __getitem__(self, rows: Any) -> Any:
        RangeIndex.was_picked_from |= not np.isscalar(rows)
        return super().__getitem__(rows)

    def _getitem_slice(self, rows: slice) -> Any:
        RangeIndex.was_picked_from = True
        return super()._getitem_slice(rows)

    def __reduce__(self) -> Any:
        return pd.RangeIndex, (self.start, self.stop, self.step, None, False, self.name)


def _is_reordered(labels: Any) -> bool:
    if labels.name is not None or labels.dtype.kind not in "iu" or labels.is_monotonic_increasing:
        return False
    return bool(np.array_equal(np.sort(labels.to_numpy()), np.arange(len(labels))))


def check_order(result: Any) -> None:
    """Aligning would be a guess: a sorted frame and `d.b.loc[d.parent]` have the same index."""
    index = result.index
    # groupby puts its keys before the rows' own labels.
    levels = map(index.get_level_values, range(index.nlevels))
    if (RangeIndex.was_picked_from or index.nlevels > 1) and any(map(_is_reordered, levels)):
        restore = ".sort_index()" if index.nlevels == 1 else ".droplevel(KEYS).sort_index()"
        raise ShapeError(
            "the result has the arguments' index in another order, but its rows count by "
            f"position; end it with {restore} to restore the order, or with .to_numpy() to keep it"
        )
