"""Opens a weft run in ParaView, with a colour for each cloth and grey obstacles.

    WEFT_RUN=runs/demo paraview --script=analysis/paraview/open_run.py
    pvpython analysis/paraview/open_run.py runs/demo picture.png
"""

import os
import sys
from pathlib import Path
from typing import Any

from paraview import simple

PALETTE = [
    (0.20, 0.47, 0.75),
    (0.93, 0.60, 0.16),
    (0.25, 0.66, 0.52),
    (0.84, 0.33, 0.30),
    (0.58, 0.45, 0.76),
    (0.90, 0.80, 0.35),
]


def read(folder: Path, name: str) -> Any:
    """The reader that this version of ParaView has for the run's time series."""
    version = simple.GetParaViewVersion()
    stem = folder.resolve() / name
    if (version.major, version.minor) >= (5, 12):
        return simple.VTKHDFReader(registrationName=name, FileName=[f"{stem}.vtkhdf"])
    return simple.Xdmf3ReaderT(registrationName=name, FileName=[f"{stem}.xdmf"])


def colour_by_object(display: Any, count: int) -> None:
    simple.ColorBy(display, ("POINTS", "object"))
    colours = simple.GetColorTransferFunction("object")
    colours.AutomaticRescaleRangeMode = "Never"
    colours.RGBPoints = [x for k in range(max(2, count)) for x in (k, *PALETTE[k % len(PALETTE)])]


def open_run(folder: Path) -> Any:
    """Shows the last frame, and returns the view."""
    if not (folder / "cloth.vtkhdf").exists():
        raise SystemExit(f"{folder}: there is no run here; name a run directory")
    view = simple.GetActiveViewOrCreate("RenderView")
    view.UseColorPaletteForBackground = 0
    view.Background = [1, 1, 1]
    cloth = read(folder, "cloth")
    display = simple.Show(cloth, view)
    if cloth.GetDataInformation().GetNumberOfPoints() > 0:
        colour_by_object(display, int(cloth.PointData["object"].GetRange()[1]) + 1)
    animation = simple.GetAnimationScene()
    animation.UpdateAnimationUsingDataTimeSteps()
    animation.GoToLast()
    view.CameraFocalPoint, view.CameraPosition = [0, 0, 0], [1, -1.7, 0.7]
    view.CameraViewUp = [0, 0, 1]
    simple.Render(view)
    simple.ResetCamera(view)
    if (folder / "obstacles.vtkhdf").exists():
        grey = simple.Show(read(folder, "obstacles"), view)
        grey.ColorArrayName = ["POINTS", ""]
        grey.DiffuseColor = [0.82, 0.82, 0.82]
    for name in ["hair", "threads"]:
        if (folder / f"{name}.vtkhdf").exists():
            lines = simple.Show(read(folder, name), view)
            lines.ColorArrayName = ["POINTS", ""]
            lines.AmbientColor = lines.DiffuseColor = [0.42, 0.25, 0.13]
    simple.SetActiveSource(cloth)
    simple.Render(view)
    return view


def main() -> None:
    words = [os.environ["WEFT_RUN"]] if "WEFT_RUN" in os.environ else sys.argv[1:]
    view = open_run(Path(words[0] if words else "."))
    if len(words) > 1:
        simple.SaveScreenshot(words[1], view, ImageResolution=[1200, 900])


# ParaView's own shell runs scripts under the second name.
if __name__ in ("__main__", "__vtkconsole__"):
    main()
