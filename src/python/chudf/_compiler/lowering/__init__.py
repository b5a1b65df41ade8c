"""From Python's syntax to the IR. Every call is lowered in place, unless it is recursive."""
