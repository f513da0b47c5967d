"""A detector and a CCD in Python, checked and then run: own_collision_methods.py OUTPUT."""

import sys

import numpy as np
from numpy.typing import NDArray

import weft

Floats = NDArray[np.float64]


class AllPairs(weft.Detector):
    """Tests all boxes against each other at once."""

    def find(self, boxes: Floats, others: Floats | None) -> NDArray[np.intp]:
        rest = boxes if others is None else others
        meet = ((boxes[:, None, 0] <= rest[None, :, 1])
                & (rest[None, :, 0] <= boxes[:, None, 1])).all(axis=2)
        return np.argwhere(np.triu(meet, 1) if others is None else meet)


def to_segment(point: Floats, start: Floats, end: Floats) -> Floats:
    side = end - start
    share = np.sum((point - start) * side, 1) / np.maximum(np.sum(side * side, 1), 1e-300)
    return np.asarray(np.linalg.norm(point - start - share.clip(0, 1)[:, None] * side, axis=1))


def distances(are_edges: NDArray[np.bool_], x: Floats) -> Floats:
    """Between two edges, or a point and a triangle. The nearest points are on a rim or inside."""
    a, b, c, d = x.transpose(1, 0, 2)
    edges = are_edges[:, None]
    rims = np.min([to_segment(a, c, d),
                   to_segment(np.where(edges, b, a), np.where(edges, c, b), d),
                   to_segment(np.where(edges, c, a), np.where(edges, a, c), b),
                   np.where(are_edges, to_segment(d, a, b), np.inf)], axis=0)
    u, v = np.where(edges, a - b, c - b), np.where(edges, d - c, d - b)
    offset, normal = a - np.where(edges, c, b), np.cross(u, v)
    with np.errstate(invalid="ignore", divide="ignore"):
        size = np.sum(normal * normal, 1)
        s, t = (np.sum(np.cross(p, q) * normal, 1) / size for p, q in ((offset, v), (u, offset)))
        inside = (s >= 0) & (t >= 0) & (np.where(are_edges, np.maximum(s, t), s + t) <= 1)
        return np.where(inside, np.abs(np.sum(offset * normal, 1)) / np.sqrt(size), rims)


class Advancement(weft.Ccd):
    """Conservative advancement: each pair goes on for as long as its gap cannot close."""

    def safe_times(self, queries: weft.CcdQueries) -> Floats:
        move = queries.move - queries.move.mean(axis=1, keepdims=True)
        speed = 2 * np.linalg.norm(move, axis=2).max(axis=1) + 1e-300
        times, going = np.zeros(len(move)), np.arange(len(move))
        for _ in range(200):
            x = queries.x[going] + times[going, None, None] * move[going]
            gap = distances(queries.kinds[going] == 1, x)
            times[going] += 0.9 * np.maximum(0, gap - queries.least[going]) / speed[going]
            going = going[(times[going] < 1) & (gap > queries.enough[going])]
            if len(going) == 0:
                break
        return np.minimum(times, 1)


def main(output: str) -> None:
    weft.register("all-pairs", AllPairs)
    weft.register("advancement", Advancement)
    for kind, name in (("detector", "all-pairs"), ("ccd", "advancement")):
        print(name, weft.check_plugin(kind, name) or "passes")
    scene = {
        "time": {"duration": 0.12},
        "collision": {"detector": "all-pairs", "ccd": "advancement"},
        "cloth": [{"grid": {"size": [0.2, 0.2], "vertices": [7, 7]}, "translate": [0, 0, 0.06]}],
        "obstacle": [{"sphere": {"center": [0, 0, 0], "radius": 0.05}}],
    }
    with weft.Simulation(scene, output) as simulation:
        simulation.run()


if __name__ == "__main__":
    main(sys.argv[1])
