"""The results as Markdown tables and as JSON."""

from __future__ import annotations

import json
from dataclasses import asdict

from bench.race import Group
from bench.targets import Target


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:.2f}"


def table(rows: list[list[str]], numeric: set[int]) -> str:
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    rule = ["-" * (width - 1) + (":" if i in numeric else "-") for i, width in enumerate(widths)]

    def line(row: list[str]) -> str:
        cells = (
            (str.rjust if i in numeric else str.ljust)(c, widths[i]) for i, c in enumerate(row)
        )
        return f"| {' | '.join(cells)} |\n"

    return "".join(map(line, [rows[0], rule, *rows[1:]]))


def rows_by_contender(group: Group) -> list[list[str]]:
    reference = group.figures.get(group.reference)
    rows = [["Contender", group.unit] + ([f"Speed against {group.reference}"] if reference else [])]
    for name, value in group.figures.items():
        rows.append([name, figure(value)] + ([figure(reference / value)] if reference else []))
    return rows


def rows_by_function(group: Group) -> list[list[str]]:
    columns = list(dict.fromkeys(key for figures in group.by_function.values() for key in figures))
    return [[f"Function, in {group.unit}", *columns]] + [
        [name, *(figure(figures[key]) if key in figures else "" for key in columns)]
        for name, figures in group.by_function.items()
    ]


def group_table(title: str, group: Group) -> str:
    rows = rows_by_function(group) if group.by_function else rows_by_contender(group)
    numeric = set(range(1, len(rows[0])))
    notes = [f"- {name} cannot run it: {why}\n" for name, why in group.unsupported.items()]
    notes += [f"- {name} FAILED: {why[-300:]}\n" for name, why in group.failures.items()]
    return f"## {title}\n\n{table(rows, numeric)}" + ("\n" + "".join(notes) if notes else "")


def target_table(targets: list[Target]) -> str:
    rows = [["Workload", "Comparison", "Target", "Measured", "Result"]]
    for t in targets:
        goal = "" if t.goal is None else f"{'≥' if t.more_is_better else '≤'} {t.goal:g}"
        shown = "" if t.measured is None else figure(t.measured)
        rows.append([t.workload, t.comparison, goal, shown, t.result])
    return f"## Comparisons\n\n{table(rows, {2, 3})}"


def as_markdown(setting: dict[str, str], groups: dict[str, Group], targets: list[Target]) -> str:
    head = "# Benchmark\n\n" + "".join(f"- {key}: {value}\n" for key, value in setting.items())
    return "\n".join([head, target_table(targets), *(group_table(*g) for g in groups.items())])


def as_json(setting: dict[str, str], groups: dict[str, Group], targets: list[Target]) -> str:
    document = {
        "setting": setting,
        "workloads": {title: asdict(group) for title, group in groups.items()},
        "targets": [{**asdict(target), "result": target.result} for target in targets],
    }
    return json.dumps(document, indent=2) + "\n"
