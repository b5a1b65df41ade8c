"""scripts/freeze.py makes this module."""

RUNTIME: str  # A digest of the compiler and of what kernels call. A kernel suits only its own.
