"""Measures chudf inside real ClickHouse, against hand-written scripts and in-process rivals."""
