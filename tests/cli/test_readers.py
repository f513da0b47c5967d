"""Files of other programs through the command, and what `weft check` says of a body."""

import io
import json
import re
import zipfile

import numpy as np
import pytest
from runs import record

TRIANGLES = np.array([[0, 1, 2]])
BODY = """
time = { duration = 0.4, step = 0.04 }
[[cloth]]
grid = { size = [0.1, 0.1], vertices = [3, 3] }
translate = [3, 0, 0]
[[obstacle]]
rig = "mannequin"
"""
LEG = """HIERARCHY
ROOT Hips { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition
JOINT LeftHip { OFFSET 9 0 0 CHANNELS 1 Xrotation
JOINT LeftKnee { OFFSET 0 -40 0 CHANNELS 0 } } }
MOTION
Frames: 2
Frame Time: 1
0 90 0 0
0 90 10 -20
"""


def test_a_flipped_bit_anywhere_in_an_npz_array_is_refused(weft, tmp_path):
    frames = np.random.default_rng(1).random((500, 3, 3))
    np.savez(tmp_path / "a.npz", points=frames, triangles=TRIANGLES)
    data = bytearray((tmp_path / "a.npz").read_bytes())
    data[data.index(frames[250].tobytes())] ^= 1
    (tmp_path / "a.npz").write_bytes(data)
    said = weft("audit", tmp_path / "a.npz", status=2).stderr
    assert "a.npz: 'points'" in said and "checksum" in said


def test_a_header_of_python_2_is_refused(weft, tmp_path):
    array = io.BytesIO()
    np.save(array, np.eye(3))
    with zipfile.ZipFile(tmp_path / "a.npz", "w") as archive:
        archive.writestr("points.npy", array.getvalue().replace(b"(3, 3), }  ", b"(3L, 3L), }"))
    assert "Python 3" in weft("audit", tmp_path / "a.npz", status=2).stderr


def test_gltf_times_count_from_the_first_frame_if_they_are_late(weft, tmp_path):
    np.savez(tmp_path / "a.npz", points=[np.eye(3)] * 3, triangles=TRIANGLES,
             times=1.7e9 + np.arange(3) / 25)
    weft("export", tmp_path / "a.npz", "--format", "gltf", "-o", tmp_path / "a.gltf")
    gltf = json.loads((tmp_path / "a.gltf").read_text())
    times = gltf["accessors"][gltf["animations"][0]["samplers"][0]["input"]]
    assert times["min"] == [0] and times["max"] == [pytest.approx(0.08, abs=1e-6)]


def require_estimates_within_a_factor_of_two(weft, scene, run, ranks=1):
    said = weft("check", scene, ranks=ranks).stdout
    weft("run", scene, "-o", run, ranks=ranks, timeout=900)
    free, contact, disk = (1e6 * float(each) for each in re.findall(r"([\d.]+) MB", said))
    assert 0.5 < disk / sum(file.stat().st_size for file in run.iterdir()) < 2
    memory = sum(rank["peak_memory_bytes"] for rank in record(run)["per_rank"])
    assert memory / 2 < free < contact < 2 * memory
    return said


def test_check_counts_a_body_and_prints_how_its_clip_is_matched(weft, tmp_path):
    (tmp_path / "leg.bvh").write_text(LEG)
    (tmp_path / "scene.toml").write_text(BODY + "clip = 'leg.bvh'")
    said = require_estimates_within_a_factor_of_two(weft, tmp_path / "scene.toml", tmp_path / "run")
    assert "with y up" in said and "LeftLeg follows LeftKnee" in said
    assert re.search("without a match.*RightUpLeg", said)


@pytest.mark.slow
def test_check_estimates_a_dressed_body(weft, root, tmp_path):
    (tmp_path / "scene.toml").write_text(f"""
        time = {{ duration = 1, step = 0.02 }}
        sew.fit = 0.3
        cloth = {{ pattern = '{root}/configs/clothes/skirt.toml', edge_length = 0.03 }}
        obstacle = {{ rig = "mannequin", lead_in = 0.5 }}""")
    require_estimates_within_a_factor_of_two(weft, tmp_path / "scene.toml", tmp_path / "run", 2)
