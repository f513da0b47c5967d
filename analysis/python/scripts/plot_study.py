"""Plots the table of `weft study`: plot_study.py FOLDER."""

import csv
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

Row = dict[str, str]

MOST_RUNS = 200
PANELS = {
    "leaf_tests": "leaf tests",
    "candidates": "candidates",
    "iterations": "iterations",
    "intersections": "intersections",
    "stretch": "largest stretch",
    "distance": "from the reference (m)",
}


def column(rows: list[Row], key: str) -> list[float]:
    return [float(row[key] or 0) for row in rows]


def labels_of(rows: list[Row]) -> list[str]:
    keys = list(rows[0])
    axes = [key for key in keys[:keys.index("status")] if len({row[key] for row in rows}) > 1]
    return [", ".join(dict.fromkeys(row[key][:40] for key in axes)) +
            ("" if row["status"] == "done" else f" ({row['status']})") for row in rows]


def main() -> None:
    matplotlib.rcParams["text.parse_math"] = False
    folder = Path(sys.argv[1])
    with open(folder / "study.csv", encoding="utf-8", errors="replace", newline="") as file:
        rows = list(csv.DictReader(file))[:MOST_RUNS]
    figure = Figure(figsize=(17, 1.5 + 0.28 * len(rows)), layout="constrained")
    time, *others = figure.subplots(1, 1 + len(PANELS), sharey=True,
                                    width_ratios=[2.5] + [1] * len(PANELS))
    places, left = range(len(rows)), [0.0] * len(rows)
    phases = [key for key in rows[0] if key.endswith("_seconds") and key != "wall_seconds"]
    for key in phases:
        time.barh(places, column(rows, key), left=left, label=key.removesuffix("_seconds"))
        left = [a + b for a, b in zip(left, column(rows, key))]
    time.set_yticks(places, labels_of(rows))
    time.set(xlabel="seconds", ylim=(len(rows) - 0.5, -0.5))
    figure.legend(ncols=len(phases), loc="upper center", frameon=False)
    time.set_title(" ")
    for axes, (key, label) in zip(others, PANELS.items()):
        axes.barh(places, column(rows, key), color="grey")
        axes.set_xlabel(label, fontsize="small")
        axes.ticklabel_format(axis="x", scilimits=(-2, 3))
        axes.set_xlim(left=1 if key == "stretch" else 0)
    figure.savefig(folder / "study.png", dpi=80)


if __name__ == "__main__":
    main()
