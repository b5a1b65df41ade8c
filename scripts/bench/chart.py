"""Draws the compiled workloads. `python -m bench.chart RESULTS.json OUT` redraws a past run."""

from __future__ import annotations

import json
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from bench.loop_data import EIGHT
from bench.race import Group

OURS, THEIRS = "#d9730d", "#a3adb8"
BARS = {
    "DuckDB, in-process": "duckdb",
    "chDB, in-process": "chdb",
    "Numba": "numba",
    "Cython": "cython",
    "chudf, interpreted": "interpreted-native",
    "chudf": "compiled-native",
    "A worker written in C": "c-native",
}
COLUMNS = 4


def draw(groups: dict[str, Group], path: Path) -> None:
    figure = Figure(figsize=(10, 4.8), layout="constrained")
    figure.suptitle("Nanoseconds per row for a Python function (shorter is faster)", weight="bold")
    colors = [OURS if label == "chudf" else THEIRS for label in BARS]
    for place, work in enumerate(EIGHT):
        axes = figure.add_subplot(len(EIGHT) // COLUMNS, COLUMNS, place + 1)
        times = [groups[work.function].figures.get(name, 0) for name in BARS.values()]
        bars = axes.barh(list(BARS), times, color=colors, height=0.7)
        axes.bar_label(bars, [f"{t:,.0f}" if t else "cannot run it" for t in times], padding=3)
        axes.set(title=work.function, xticks=[], xlim=(0, max(times) * 1.35))
        axes.invert_yaxis()
        axes.tick_params(left=False, labelleft=place % COLUMNS == 0)
        for side in ("top", "right", "bottom"):
            axes.spines[side].set_visible(False)
    # The same figures then give the same file.
    with matplotlib.rc_context({"svg.hashsalt": "chudf"}):
        figure.savefig(path, metadata={"Date": None})


if __name__ == "__main__":
    saved = json.loads(Path(sys.argv[1]).read_text())["workloads"]
    draw({title: Group(**fields) for title, fields in saved.items()}, Path(sys.argv[2]))
