"""The Python side of the converters in src/values."""
