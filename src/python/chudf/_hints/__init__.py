"""From type hints to ClickHouse types and Python forms."""
