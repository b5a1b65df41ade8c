"""From source to the untyped graph of a function."""
