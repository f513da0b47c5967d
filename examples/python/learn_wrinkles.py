"""Learns wrinkles from pairs of coarse and dense runs, and scores them on a motion it has not seen.

The model is linear: from the strains of the coarse edges to how far each dense vertex is from the
coarse surface. Under mpirun, each rank fits the part for its own vertices.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import weft
from numpy.typing import NDArray

Floats = NDArray[np.float64]
REFINE = 2
TRAINING_SPEEDS, TEST_SPEED = (0.08, 0.12), 0.1


def sheared_sheet(speed: float, **cloth: Any) -> dict[str, Any]:
    """A panel between two bars, one of which slides along."""
    return {
        "time": {"duration": 0.32},
        "world": {"gravity": [0, 0, 0]},
        "cloth": [{
            "grid": {"size": [0.2, 0.1], "vertices": [9, 5]},
            "fabric": {"preset": "cotton", "strain_limit": 0},
            "pin": [
                {"box": {"min": [-1, -1, -1], "max": [1, -0.0499, 1]}},
                {"box": {"min": [-1, 0.0499, -1], "max": [1, 1, 1]},
                 "motion": {"velocity": [speed / 2, -0.005, 0]}},
            ],
            **cloth,
        }],
    }


def simulate_pair(speed: float, folder: Path) -> tuple[weft.Run, weft.Run]:
    """A coarse run that stays smooth, and a dense one that tracks it."""
    coarse, dense = folder / f"coarse-{speed}", folder / f"dense-{speed}"
    scenes = {
        coarse: sheared_sheet(speed, membrane={"type": "variable-modulus", "ratio": 0.01}),
        dense: {**sheared_sheet(speed, refine=REFINE), "track": {"series": coarse},
                "perturb": {"size": 1e-4}},
    }
    for output, scene in scenes.items():
        with weft.Simulation(scene, output, overwrite=True) as simulation:
            simulation.run()
    return weft.open_run(coarse), weft.open_run(dense)


class RidgeWrinkles(weft.Augmenter):
    def __init__(self, examples: Sequence[tuple[weft.Run, weft.Run]], ridge: float = 1e-3):
        self.examples, self.ridge = examples, ridge

    def features(self, coarse: Floats) -> Floats:
        """A buckled strip rises with the square root of its compression."""
        lengths = np.linalg.norm(coarse[self.edges[:, 0]] - coarse[self.edges[:, 1]], axis=1)
        roots: Floats = np.sqrt(np.maximum(1 - lengths / self.rest_lengths, 0))
        return roots

    def attach(self, coarse: weft.Mesh, dense: weft.DenseVertices) -> None:
        sides = coarse.triangles[:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2)
        self.edges = np.unique(np.sort(sides), axis=0)
        self.rest_lengths = np.linalg.norm(np.diff(coarse.points[self.edges], axis=1)[:, 0], axis=1)
        self.dense = dense

        inputs, offsets = [], []
        for guide, reference in self.examples:
            for points, wanted in zip(guide.points, reference.points):
                inputs.append(self.features(points))
                offsets.append((wanted[dense.ids] - dense.interpolate(points)).ravel())
        x = np.array(inputs)
        self.weights = x.T @ np.linalg.solve(x @ x.T + self.ridge * np.eye(len(x)), offsets)

    def augment(self, frame: weft.WrinkleFrame) -> Floats:
        offsets: Floats = (self.features(frame.coarse) @ self.weights).reshape(-1, 3)
        return self.dense.interpolate(frame.coarse) + offsets


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the runs are written")
    folder = parser.parse_args().folder

    model = RidgeWrinkles([simulate_pair(speed, folder) for speed in TRAINING_SPEEDS])
    coarse, reference = simulate_pair(TEST_SPEED, folder)
    methods: dict[str, str | weft.Augmenter] = {"subdivide": "subdivide", "learned": model}
    for name, method in methods.items():
        result = weft.wrinkle(coarse, method, folder / name, settings={"refine": REFINE},
                              overwrite=True)
        if weft.rank() == 0:
            scores = weft.compare(result, reference)
            print(f"{name}: vertex error {1e3 * scores['vertex_rms'].mean():.3f} mm, "
                  f"normal error {scores['normal_degrees'].mean():.2f} degrees")


if __name__ == "__main__":
    main()
