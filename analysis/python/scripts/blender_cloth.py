"""Times Blender's cloth, with its cotton preset, on a job from `weft bench scenes` or a study.

blender --background --python blender_cloth.py -- FOLDER
"""

import json
import math
import sys
import time
from pathlib import Path
from typing import Any

import bpy

Point = tuple[float, ...]
Face = tuple[int, ...]
STANDARD_GRAVITY = 9.81


def read_obj(path: Path) -> tuple[list[Point], list[Face]]:
    lines = [line.split() for line in path.read_text().splitlines()]
    points = [tuple(map(float, words[1:])) for words in lines if words[0] == "v"]
    return points, [tuple(int(n) - 1 for n in words[1:]) for words in lines if words[0] == "f"]


def write_obj(path: Path, points: list[Point], faces: list[Face]) -> None:
    lines = [f"v {x!r} {y!r} {z!r}" for x, y, z in points]
    path.write_text("\n".join(lines + [f"f {a + 1} {b + 1} {c + 1}" for a, b, c in faces]) + "\n")


def begin_scene(steps: int, gravity: Point) -> None:
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.frame_end = steps + 1
    bpy.context.scene.gravity = gravity


def add_object(points: list[Point], faces: list[Face], modifier: str) -> Any:
    mesh = bpy.data.meshes.new(modifier)
    mesh.from_pydata(points, [], faces)
    thing = bpy.data.objects.new(modifier, mesh)
    bpy.context.scene.collection.objects.link(thing)
    thing.modifiers.new(modifier, modifier)
    return thing


def add_cloth(points: list[Point], faces: list[Face], time_scale: float) -> Any:
    """Blender's default settings are those of its cotton preset."""
    cloth = add_object(points, faces, "CLOTH")
    cloth.modifiers[0].settings.time_scale = time_scale
    cloth.modifiers[0].point_cache.frame_end = bpy.context.scene.frame_end
    return cloth


def positions(cloth: Any) -> list[Point]:
    evaluated = cloth.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [tuple(vertex.co) for vertex in evaluated.data.vertices]


def seconds_per_frame(time_scale: float) -> float:
    """From a free fall, since the cloth ignores the scene's frame rate."""
    steps = 20
    begin_scene(2 * steps, (0, 0, -STANDARD_GRAVITY))
    cloth = add_cloth([(0, 0, 0), (1, 0, 0), (0, 1, 0)], [(0, 1, 2)], time_scale)
    cloth.modifiers[0].settings.air_damping = 0
    heights = []
    for frame in range(2 * steps + 1):
        bpy.context.scene.frame_set(frame + 1)
        heights.append(positions(cloth)[0][2])
    return math.sqrt((2 * heights[steps] - heights[0] - heights[-1]) / STANDARD_GRAVITY) / steps


def simulate(folder: Path, job: dict[str, Any], time_scale: float) -> tuple[float, float]:
    """Writes the frames, and returns the CPU and wall seconds of the steps alone."""
    begin_scene(job["steps"], job["gravity"])
    points, faces = read_obj(folder / "cloth.obj")
    cloth = add_cloth(points, faces, time_scale)
    collision = cloth.modifiers[0].collision_settings
    collision.use_self_collision = True
    collision.distance_min = collision.self_distance_min = job["distance"]
    obstacles = add_object(*read_obj(folder / "obstacles.obj"), "COLLISION")
    obstacles.collision.thickness_outer = job["distance"]
    cpu = wall = 0.0
    for step in range(job["steps"] + 1):
        began = time.process_time(), time.perf_counter()
        bpy.context.scene.frame_set(step + 1)
        cpu += time.process_time() - began[0]
        wall += time.perf_counter() - began[1]
        if step % job["steps_per_frame"] == 0:
            write_obj(folder / "frames" / f"{step // job['steps_per_frame']}.obj",
                      positions(cloth), faces)
    return cpu, wall


def main(folder: Path) -> None:
    job = json.loads((folder / "job.json").read_text())
    if not job["is_plain_drop"]:
        raise RuntimeError("this script only drops cloth on still obstacles")
    time_scale = job["step"] / seconds_per_frame(1)
    if not math.isclose(seconds_per_frame(time_scale), job["step"], rel_tol=0.01):
        raise RuntimeError("no time scale makes a frame of Blender's last one step")
    cpu, wall = min(simulate(folder, job, time_scale) for _ in range(job["repeats"]))
    (folder / "seconds.json").write_text(json.dumps({"cpu": cpu, "wall": wall}))


if __name__ == "__main__":
    main(Path(sys.argv[-1]))
