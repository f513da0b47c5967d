"""Plots error against cost for a study of problems: plot_errors.py FOLDER."""

import csv
import math
import sys
from pathlib import Path

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

Row = dict[str, str]

LEAST_ERROR = 1e-6
COLUMNS = 4


def label_seconds(axes: Axes) -> None:
    """Most plots span less than a decade, in which the usual ticks have no label."""
    low, high = axes.get_xlim()
    steps = (1.0,) if high > 100 * low else (1.0, 2.0, 5.0)
    axes.xaxis.set_major_locator(LogLocator(subs=steps) if high > 5 * low else MaxNLocator(4))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter("")


def draw(axes: Axes, rows: list[Row], cases: list[str]) -> None:
    for number, case in enumerate(cases):
        runs = sorted((float(row["wall_seconds"]), max(LEAST_ERROR, float(row["error"])),
                       float(row["intersections"])) for row in rows if row["case"] == case)
        axes.loglog([run[0] for run in runs], [run[1] for run in runs], ".-", label=case,
                    color=f"C{number}")
        for seconds, error, intersections in runs:
            if intersections > 0:
                axes.plot(seconds, error, "x", color=f"C{number}", markersize=10)
    if rows:
        axes.axhspan(LEAST_ERROR / 2, max(LEAST_ERROR, float(rows[0]["uncertainty"])), color="0.9")
    label_seconds(axes)


def main() -> None:
    folder = Path(sys.argv[1])
    with open(folder / "study.csv", encoding="utf-8", errors="replace", newline="") as file:
        rows = [row for row in csv.DictReader(file) if not row["case"].endswith("reference")]
    scenes, cases = (list(dict.fromkeys(row[key] for row in rows)) for key in ("scene", "case"))
    lines = math.ceil(len(scenes) / COLUMNS)
    figure = Figure(figsize=(14, 1 + 2.8 * lines), layout="constrained")
    for number, scene in enumerate(scenes, start=1):
        axes = figure.add_subplot(lines, min(COLUMNS, len(scenes)), number)
        draw(axes, [row for row in rows if row["scene"] == scene and row["error"]], cases)
        axes.set_title(scene, parse_math=False)
    matplotlib.rcParams["text.parse_math"] = False
    figure.legend(*axes.get_legend_handles_labels(), ncols=len(cases), loc="upper center",
                  frameon=False)
    figure.suptitle(" ")
    figure.supxlabel("seconds. A cross marks intersections, and grey the answer's uncertainty.")
    figure.supylabel("error")
    matplotlib.rcParams["text.parse_math"] = True
    figure.savefig(folder / "errors.png", dpi=80)


if __name__ == "__main__":
    main()
