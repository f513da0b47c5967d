"""Times each reader on an input, and on one ten times as large. Run it with weft on the PATH.

Each figure is the least of three runs of a whole command, less that of a tiny input.
"""

import json
import math
import struct
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

# Writes an input of that size into the folder, and returns the command that reads it.
Writer = Callable[[Path, int], list[str]]
SCENE = "time.duration = 1\ncollision.response = 'none'\n[[cloth]]\n"
PATCH = SCENE + "grid = { size = [1, 1], vertices = [2, 2] }\n"


def sheet(count: int) -> tuple[NDArray[np.float32], NDArray[np.int32]]:
    side = round(math.sqrt(count))
    j, i = np.divmod(np.arange(side * side), side)
    v = np.flatnonzero((i < side - 1) & (j < side - 1))
    corners = np.stack([v, v + 1, v + side + 1, v, v + side + 1, v + side], 1).reshape(-1, 3)
    return (np.stack([i, j, i], 1) / side).astype(np.float32), corners.astype(np.int32)


def rows(form: str, items: NDArray[Any]) -> str:
    return "".join(form.format(*item) + "\n" for item in items.tolist())


def check(folder: Path, scene: str) -> list[str]:
    (folder / "scene.toml").write_text(scene)
    return ["check", "scene.toml"]


def obj(folder: Path, count: int) -> list[str]:
    points, triangles = sheet(count)
    (folder / "a.obj").write_text(rows("v {} {} {}", points) + rows("f {} {} {}", triangles + 1))
    return check(folder, SCENE + "mesh = 'a.obj'")


def ply(folder: Path, count: int) -> list[str]:
    points, triangles = sheet(count)
    header = (f"ply\nformat binary_little_endian 1.0\nelement vertex {len(points)}\n"
              "property float x\nproperty float y\nproperty float z\n"
              f"element face {len(triangles)}\nproperty list int int vertex_indices\nend_header\n")
    faces = np.insert(triangles, 0, 3, axis=1)
    (folder / "a.ply").write_bytes(header.encode() + points.tobytes() + faces.tobytes())
    return check(folder, SCENE + "mesh = 'a.ply'")


def stl(folder: Path, count: int) -> list[str]:
    points, triangles = sheet(count)
    facets = b"".join(bytes(12) + corners.tobytes() + bytes(2) for corners in points[triangles])
    (folder / "a.stl").write_bytes(struct.pack("<80xI", len(triangles)) + facets)
    return check(folder, SCENE + "mesh = 'a.stl'")


def scene(folder: Path, count: int) -> list[str]:
    keys = "".join(f"{{ time = {k + 1}, translate = [0, {k}, 0] }},\n" for k in range(count))
    return check(folder, PATCH + f"[[cloth.pin]]\nvertices = [0]\nmotion.keys = [{keys}]")


def study(folder: Path, count: int) -> list[str]:
    """The last case is wrong, so that nothing is run."""
    check(folder, PATCH)
    cases = "".join(f"[[case]]\nname = 'n{k}'\nset.world.drag = {count - 2 - k}\n"
                    for k in range(count))
    (folder / "a.toml").write_text("scenes = ['scene.toml']\n" + cases)
    return ["study", "a.toml", "-o", "study"]


def pattern(folder: Path, count: int) -> list[str]:
    (folder / "a.toml").write_text("".join(
        f"[[panel]]\nname = 'p{k}'\noutline = [[0, 0], [0.2, 0], [0, 0.2]]\n"
        f"translate = [0, {k / 50}, 0]\n" for k in range(count)))
    return check(folder, SCENE + "pattern = 'a.toml'")


def garment_code(folder: Path, count: int) -> list[str]:
    panels = {f"p{k}": {"vertices": [[0, 0], [20, 0], [0, 20]], "rotation": [0, 0, 0],
                        "translation": [0, 0, 2 * k],
                        "edges": [{"endpoints": [e, (e + 1) % 3]} for e in range(3)]}
              for k in range(count)}
    (folder / "a.json").write_text(json.dumps({"pattern": {"panels": panels, "stitches": []}}))
    return check(folder, SCENE + "pattern = 'a.json'")


def gltf(folder: Path, count: int) -> list[str]:
    obj(folder, count)
    subprocess.run(["weft", "export", "a.obj", "--format", "gltf", "-o", "a.gltf"], cwd=folder,
                   check=True, capture_output=True)
    return check(folder, PATCH + "[[obstacle]]\nrig = 'a.gltf'")


def bvh(folder: Path, count: int) -> list[str]:
    (folder / "a.bvh").write_text(
        "HIERARCHY\nROOT Hips {\nOFFSET 0 0 0\nCHANNELS 3 Xposition Yposition Zposition\n"
        "JOINT LeftArm {\nOFFSET 1 5 0\nCHANNELS 2 Yrotation Zrotation\nEnd Site {\nOFFSET 3 0 0\n"
        f"}}\n}}\n}}\nMOTION\nFrames: {count}\nFrame Time: 0.01\n" + "7 0 6 -90.5 10.5\n" * count)
    return check(folder, PATCH + "[[obstacle]]\nrig = 'mannequin'\nclip = 'a.bvh'")


def makehuman(folder: Path, count: int) -> list[str]:
    obj(folder, count)
    bone = {"parent": None, "head": {"vertex_index": 0}, "tail": {"vertex_index": 1}}
    (folder / "b.json").write_text(json.dumps({"bones": {"arm": bone}}))
    weights = [[v, 1] for v in range(len(sheet(count)[0]))]
    (folder / "w.json").write_text(json.dumps({"weights": {"arm": weights}}))
    return check(folder, PATCH + "[[obstacle]]\nrig = 'a.obj'\nskeleton = 'b.json'\n"
                 "landmarks = 'a.obj'\nweights = 'w.json'")


def npz(folder: Path, count: int) -> list[str]:
    points, triangles = sheet(count)
    np.savez_compressed(folder / "a.npz", points=[points] * 10, triangles=triangles)
    return ["export", "a.npz", "--format", "pc2", "-o", "b.pc2", "--overwrite"]


def pc2(folder: Path, count: int) -> list[str]:
    subprocess.run(["weft", *npz(folder, count)], cwd=folder, check=True, capture_output=True)
    return ["export", "b.pc2", "--format", "pc2", "-o", "c.pc2", "--overwrite"]


def queries(folder: Path, count: int) -> list[str]:
    (folder / "vertex-face").mkdir()
    corners = "0,1,0,1,9,1,0\n0,1,0,1,0,1,0\n1,1,0,1,0,1,0\n0,1,1,1,0,1,0\n"
    (folder / "vertex-face/a.csv").write_text(corners * 2 * count)
    return ["bench", "ccd", "vertex-face"]


def record(folder: Path, count: int) -> list[str]:
    check(folder, PATCH)
    subprocess.run(["weft", "run", "scene.toml", "-o", "run"], cwd=folder, check=True,
                   capture_output=True)
    head, row, *_ = (folder / "run/steps.csv").read_text().splitlines(keepends=True)
    (folder / "run/steps.csv").write_text(head + row * count)
    return ["status", "run"]


READERS: list[tuple[Writer, int, str]] = [
    *((writer, 50_000, "vertices") for writer in [obj, ply, stl, gltf, makehuman, npz, pc2]),
    (scene, 20_000, "keys of a motion"), (study, 1000, "cases"), (pattern, 100, "panels"),
    (garment_code, 100, "panels"), (bvh, 20_000, "frames"), (queries, 10_000, "queries"),
    (record, 50_000, "steps")]


def cost(writer: Writer, count: int) -> NDArray[np.float64]:
    """In seconds of CPU time, and MB."""
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        words = writer(Path(folder), count)
        for _ in range(3):
            done = subprocess.run(["time", "--format=%U %S %M", "weft", *words], cwd=folder,
                                  capture_output=True, text=True)
            if done.returncode != 0 and not (writer is study and "drag" in done.stderr):
                sys.exit(done.stderr)
            user, system, kilobytes = map(float, done.stderr.split()[-3:])
            costs.append([user + system, kilobytes / 1000])
    return np.asarray(np.min(costs, axis=0))


def main() -> None:
    print("| Reader | Input | Seconds | Ten times that | MB | Ten times that |")
    print("|---" * 6 + "|")
    for writer, count, unit in READERS:
        tiny, usual, large = (cost(writer, size) for size in [4, count, 10 * count])
        (seconds, memory), (more_seconds, more_memory) = usual - tiny, large - tiny
        print(f"| {writer.__name__} | {count:,} {unit} | {seconds:.2f} | {more_seconds:.2f} "
              f"| {memory:.0f} | {more_memory:.0f} |", flush=True)


if __name__ == "__main__":
    main()
