"""Plots the tables of `weft scaling`: plot_scaling.py FOLDER."""

import csv
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

Row = dict[str, str]


def read(path: Path) -> list[Row]:
    with open(path, encoding="utf-8", errors="replace", newline="") as file:
        return list(csv.DictReader(file))


def column(rows: list[Row], key: str) -> list[float]:
    return [float(row[key]) for row in rows]


def stack_phases(axes: Any, phases: list[Row], key: str, label: str) -> None:
    bottom: list[float] = []
    for name in dict.fromkeys(row["phase"] for row in phases):
        heights = column([row for row in phases if row["phase"] == name], key)
        bottom = bottom or [0.0] * len(heights)
        axes.bar(range(len(heights)), heights, bottom=bottom, label=name)
        bottom = [a + b for a, b in zip(bottom, heights)]
    axes.set_ylabel(label)


def draw_line(axes: Any, runs: list[Row], key: str, label: str) -> None:
    axes.plot(column(runs, key), "o-", label=label)
    axes.set_ylim(0, max(1.15 * max(column(runs, key)), axes.get_ylim()[1]))


def main() -> None:
    folder = Path(sys.argv[1])
    runs, phases = read(folder / "scaling.csv"), read(folder / "phases.csv")
    figure = Figure(figsize=(12, 6.5), layout="constrained")
    (seconds, messages, sent), (ratios, ghosts, solver) = figure.subplots(2, 3)
    stack_phases(seconds, phases, "mean_seconds", "seconds, mean over ranks")
    stack_phases(messages, phases, "messages", "messages, busiest rank")
    stack_phases(sent, phases, "bytes", "bytes, busiest rank")
    sent.legend(fontsize="small", loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
    draw_line(ratios, runs, "efficiency", "efficiency")
    draw_line(ratios, runs, "imbalance", "imbalance")
    ratios.legend(fontsize="small")
    draw_line(ghosts, runs, "ghosts", "")
    ghosts.set_ylabel("ghosts, busiest rank")
    draw_line(solver, runs, "bytes_per_solver_iteration", "")
    solver.set_ylabel("bytes a solver iteration, busiest rank")
    for axes in figure.axes:
        axes.set_xticks(range(len(runs)), [row["ranks"] for row in runs])
        axes.set_xlabel("ranks")
    figure.savefig(folder / "scaling.png", dpi=80)


if __name__ == "__main__":
    main()
