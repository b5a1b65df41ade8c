"""The operators, builtins and methods of each family of values."""
