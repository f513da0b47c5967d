"""Writes bodies and clips as other programs do."""

import numpy as np

TO_Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])


def write_obj(path, vertices, faces, uv=None):
    lines = [f"v {x} {y} {z}" for x, y, z in vertices]
    lines += [f"vt {u} {v}" for u, v in ([] if uv is None else uv)]
    lines += ["f " + " ".join(str(k + 1) if uv is None else f"{k + 1}/{k + 1}" for k in face)
              for face in faces]
    path.write_text("\n".join(lines))


def bvh(turns):
    """A skeleton in a T-pose, with y up, and one frame for each table of turns about z."""
    def limb(side, names, offsets):
        sign = 1 if side == "Left" else -1
        joints = [f"JOINT {side}{name} {{ OFFSET {sign * x} {y} 0 CHANNELS 1 Zrotation\n"
                  for name, (x, y) in zip(names, offsets)]
        return "".join(joints) + "End Site { OFFSET 0 0 1 } } } }\n"
    arms = "".join(limb(side, ["Arm", "ForeArm", "Hand"], [(18, 30), (28, 0), (25, 0)])
                   for side in ["Left", "Right"])
    legs = "".join(limb(side, ["UpLeg", "Leg", "Foot"], [(9, -5), (0, -42), (0, -42)])
                   for side in ["Left", "Right"])
    rows = [" ".join(["0 95 0 0", *(str(frame.get(k, 0)) for k in range(13))]) for frame in turns]
    return ("HIERARCHY\nROOT Hips { OFFSET 0 0 0\n"
            "CHANNELS 4 Xposition Yposition Zposition Zrotation\n"
            f"JOINT Spine {{ OFFSET 0 15 0 CHANNELS 1 Zrotation\n{arms}}}\n{legs}}}\n"
            f"MOTION\nFrames: {len(rows)}\nFrame Time: 0.04\n" + "\n".join(rows))
