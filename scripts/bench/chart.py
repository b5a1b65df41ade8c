"""Draws the three row workloads. `python -m bench.chart RESULTS.json OUT` redraws a past run."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from bench.race import Group
from bench.targets import ROW_WORKLOADS

OURS, THEIRS = "#d9730d", "#a3adb8"
# Each bar shows the fastest of its contenders.
BARS = {
    "Script as in ClickHouse's docs": ["docs-style"],
    "Tuned script, TabSeparated": ["tuned-tsv"],
    "Tuned script, RowBinary": ["tuned-rowbinary"],
    "DuckDB, in-process": ["duckdb-native", "duckdb-loop"],
    "chDB, in-process": ["chdb-native", "chdb-loop"],
    "chudf, RowBinary": ["chudf-rowbinary"],
    "chudf, Native": ["chudf-native"],
}


def draw(groups: dict[str, Group], path: Path) -> None:
    figure = Figure(figsize=(10, 3.4), layout="constrained")
    figure.suptitle("Nanoseconds per row for a Python function (shorter is faster)", weight="bold")
    colors = [OURS if label.startswith("chudf") else THEIRS for label in BARS]
    for column, title in enumerate(ROW_WORKLOADS):
        axes = figure.add_subplot(1, len(ROW_WORKLOADS), column + 1)
        figures = groups[title].figures
        times = [min((figures[n] for n in ns if n in figures), default=0) for ns in BARS.values()]
        bars = axes.barh(list(BARS), times, color=colors, height=0.7)
        axes.bar_label(bars, [f"{t:,.0f}" if t else "cannot run it" for t in times], padding=3)
        axes.set(title=title, xticks=[], xlim=(0, max(times) * 1.25))
        axes.invert_yaxis()
        axes.tick_params(left=False, labelleft=column == 0)
        for side in ("top", "right", "bottom"):
            axes.spines[side].set_visible(False)
    # The same figures then give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "chudf"}):
        figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    saved = json.loads(Path(sys.argv[1]).read_text())["workloads"]
    draw({title: Group(**fields) for title, fields in saved.items()}, Path(sys.argv[2]))
