"""Run by Blender: writes where a glTF file's skinned vertices are at each of its key times."""

import sys

import bpy
import numpy

# Blender 3.4's importer of glTF uses a name that later NumPy lacks.
numpy.bool = bool
source, target = sys.argv[-2:]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = 24
bpy.ops.import_scene.gltf(filepath=source)
[body] = [each for each in scene.objects if each.type == "MESH"]
frames = []
for frame in range(1, 49):
    scene.frame_set(frame)
    shown = body.evaluated_get(bpy.context.evaluated_depsgraph_get())
    frames.append([list(shown.matrix_world @ vertex.co) for vertex in shown.data.vertices])
numpy.save(target, numpy.array(frames))
