"""Detectors and methods of continuous collision detection that are written in Python."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from weft import _core
from weft._arguments import Floats, Integers, PathLike, path_bytes
from weft.errors import InputError


class Detector(ABC):
    """A broad phase. Each rank has its own, which is made anew after each partition."""

    @abstractmethod
    def find(self, boxes: Floats, others: Floats | None) -> ArrayLike:
        """Returns each pair (i, j) for which `boxes[i]` overlaps `others[j]`, once.

        A box is its lowest corner and its highest, so both have the shape (n, 2, 3). Without
        `others`, the pairs are of two different `boxes`, in either order. Pairs that do not
        overlap only cost time.
        """


@dataclass(frozen=True)
class CcdQueries:
    """Pairs of primitives whose four vertices go straight from `x` to `x + move`."""

    #: 0 for a point and a triangle, 1 for two edges, and 2 for a point and an edge, whose
    #: last vertex is repeated.
    kinds: Integers
    #: Both have the shape (n, 4, 3).
    x: Floats
    move: Floats
    #: The pairs must stay this far apart. Once one is within `enough`, its search may stop.
    least: Floats
    enough: Floats


class Ccd(ABC):
    """Continuous collision detection."""

    #: Whether it honours `CcdQueries.least`, which the responses that check every move need.
    keeps_distance = True

    @abstractmethod
    def safe_times(self, queries: CcdQueries) -> ArrayLike:
        """Returns for each pair a share of its move that is safe, which is 1 if all of it is."""


def _finder(detector: Detector) -> Callable[..., Integers]:
    def find(boxes: ArrayLike, others: ArrayLike | None) -> Integers:
        own, rest = np.asarray(boxes), None if others is None else np.asarray(others)
        pairs = np.asarray(detector.find(own, rest))
        if pairs.size == 0:
            return np.empty((0, 2), np.int64)
        counts = len(own), len(own if rest is None else rest)
        if (pairs.ndim != 2 or pairs.shape[1] != 2 or pairs.dtype.kind not in "iu"
                or pairs.min() < 0 or (pairs.max(axis=0) >= counts).any()):
            raise ValueError("find must return pairs of indices into its two lists of boxes")
        return np.ascontiguousarray(pairs, np.int64)
    return find


def _timer(ccd: Ccd) -> Callable[..., Floats]:
    def safe_times(*arrays: ArrayLike) -> Floats:
        kinds, x, move, distances = map(np.asarray, arrays)
        queries = CcdQueries(kinds, x, move, *distances.T)
        times = np.ascontiguousarray(ccd.safe_times(queries), float)
        if times.shape != kinds.shape or not ((times >= 0) & (times <= 1)).all():
            raise ValueError("safe_times must return a number from 0 to 1 for each pair")
        return times
    return safe_times


def register(name: str, method: type[Detector] | type[Ccd]) -> None:
    """Lets the scenes of this program name a class, as `collision.detector` or `collision.ccd`.

    The class is called with no arguments. Under mpirun, every rank must register it.
    """
    if not re.fullmatch(r"[a-z0-9_-]+", name):
        raise InputError(f"name: '{name}' is no plugin's name; use lower-case letters and digits")
    summary = (method.__doc__ or "").strip().partition("\n")[0]
    if isinstance(method, type) and issubclass(method, Detector):
        detector = method
        _core.add_detector(name, summary, lambda: _finder(detector()))
    elif isinstance(method, type) and issubclass(method, Ccd):
        ccd = method
        _core.add_ccd(name, summary, lambda: _timer(ccd()), ccd.keeps_distance)
    else:
        raise InputError("method: give a class that derives from weft.Detector or weft.Ccd")


def check_plugin(kind: str, name: str, output: PathLike = "runs/plugin-test") -> dict[str, str]:
    """Does what `weft plugin test` does. Returns what is wrong, by the promise that is broken.

    The smallest input that fails a check is saved in `output`.
    """
    results = _core.check_plugin(kind, name, path_bytes(output))
    return {promise: failure for promise, failure in results if failure}
