"""A module for each command but run and stream. Each has `main(args: list[str]) -> int`."""
