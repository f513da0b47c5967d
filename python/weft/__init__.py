"""Distributed, intersection-free cloth simulation. Units are SI, and z is up."""

from weft._core import version as __version__
from weft.comparison import Animation, compare
from weft.errors import InputError, InputWarning, RunError
from weft.installation import load_plugins, resource
from weft.mesh import Mesh, read_mesh
from weft.observer import Observer, StepReport
from weft.parallel import rank, ranks
from weft.plugins import Ccd, CcdQueries, Detector, check_plugin, register
from weft.series import FrameArray, Run, Series, open_run, open_series
from weft.simulation import Part, Simulation
from weft.wrinkles import Augmenter, DenseVertices, WrinkleFrame, wrinkle

__all__ = [
    "Animation", "Augmenter", "Ccd", "CcdQueries", "DenseVertices", "Detector", "FrameArray",
    "InputError", "InputWarning", "Mesh", "Observer", "Part", "Run", "RunError", "Series",
    "Simulation", "StepReport", "WrinkleFrame", "__version__", "check_plugin", "compare",
    "load_plugins", "open_run", "open_series", "rank", "ranks", "read_mesh", "register",
    "resource", "wrinkle",
]
