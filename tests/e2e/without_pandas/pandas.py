"""Hides pandas from pyarrow, whose import of it takes longer than all the rest of a test."""

raise ImportError("pandas is hidden")
