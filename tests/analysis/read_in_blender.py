"""Run by Blender: imports the exports in a folder, and writes the positions of frame 2."""

import json
import sys
from pathlib import Path

import bpy
import numpy

# Blender 3.4's importer of glTF uses a name that later NumPy lacks.
numpy.bool = bool
folder = Path(sys.argv[-1])
seen = {}
for name in ("frames/frame_0002.obj", "cache.obj", "one.gltf", "many.glb"):
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.render.fps = 25
    if name.endswith(".obj"):
        bpy.ops.wm.obj_import(filepath=str(folder / name), forward_axis="Y", up_axis="Z")
    else:
        bpy.ops.import_scene.gltf(filepath=str(folder / name))
    if name == "cache.obj":
        cache = scene.objects[0].modifiers.new("cache", "MESH_CACHE")
        cache.cache_format, cache.filepath = "PC2", str(folder / "cache.pc2")
    scene.frame_set(2)
    [shown] = [each.evaluated_get(bpy.context.evaluated_depsgraph_get())
               for each in scene.objects if each.scale.x > 0]
    seen[name] = [list(shown.matrix_world @ vertex.co) for vertex in shown.data.vertices]
(folder / "seen.json").write_text(json.dumps(seen))
