"""The results as Markdown tables and as JSON."""

from __future__ import annotations

import json
from dataclasses import asdict

from bench.race import Group
from bench.targets import FASTER, Target, targets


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


def group_table(title: str, group: Group) -> str:
    reference = group.figures.get(group.reference)
    rows = [["Contender", group.unit] + ([f"Speed against {group.reference}"] if reference else [])]
    for name, value in group.figures.items():
        rows.append([name, figure(value)] + ([figure(reference / value)] if reference else []))
    notes = [f"- {name} cannot run it: {why}\n" for name, why in group.unsupported.items()]
    notes += [f"- {name} FAILED: {why[-300:]}\n" for name, why in group.failures.items()]
    return f"## {title}\n\n{table(rows, {1, 2})}" + ("\n" + "".join(notes) if notes else "")


def verdicts(groups: dict[str, Group]) -> list[tuple[Target, float | None, str]]:
    """Leaves out the targets whose contenders were not selected, or cannot run."""
    found: list[tuple[Target, float | None, str]] = []
    for target in targets():
        measured, group = target.measure(groups), groups.get(target.workload)
        if measured is not None:
            found.append((target, measured, "met" if target.is_met(measured) else "missed"))
        elif group and group.failures.keys() & {target.contender, target.other}:
            found.append((target, None, "failed"))
    return found


def target_table(groups: dict[str, Group]) -> str:
    rows = [["Workload", "Comparison", "Target", "Measured", "Result"]]
    for target, measured, verdict in verdicts(groups):
        comparison = f"{target.contender}, {target.comparison} {target.other}"
        goal = f"{'≥' if target.comparison == FASTER else '≤'} {target.goal:g}"
        shown = "" if measured is None else figure(measured)
        rows.append([target.workload, comparison, goal, shown, verdict])
    return f"## Targets\n\n{table(rows, {2, 3})}"


def as_markdown(setting: dict[str, str], groups: dict[str, Group]) -> str:
    head = "# Benchmark\n\n" + "".join(f"- {key}: {value}\n" for key, value in setting.items())
    return "\n".join([head, *(group_table(*item) for item in groups.items()), target_table(groups)])


def as_json(setting: dict[str, str], groups: dict[str, Group]) -> str:
    document = {
        "setting": setting,
        "workloads": {title: asdict(group) for title, group in groups.items()},
        "targets": [
            {**asdict(target), "measured": measured, "result": verdict}
            for target, measured, verdict in verdicts(groups)
        ],
    }
    return json.dumps(document, indent=2) + "\n"
