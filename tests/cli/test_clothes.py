import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
from matplotlib import image
from runs import EXACT, frames, points, record, run_in_blender, table
from scipy.sparse import coo_matrix, csgraph
from scipy.spatial import cKDTree

CUFF = """
units = "cm"
[[panel]]
name = "outer"
outline = [[-8, 112], [8, 112], [8, 118], [-8, 118]]
wrap = 5.5
look = { texture = "dôts 1.png", normals = "dôts 1.png", size = 0.05 }
[[panel]]
name = "inner"
like = "outer"
rotate = { axis = [0, 0, 1], degrees = 180 }
fabric = "wool"
look = { color = "#00ff00" }
[[seam]]
join = ["outer.1", "inner.3"]
[[seam]]
join = ["outer.3", "inner.1"]
"""
POST = """
[[obstacle]]
name = "post"
rig = "post.obj"
joint = [{ name = "foot", at = [0, 0, 1], tip = [0, 0, 1.3] }]
pose = [{ time = 0.2, translate = [0.03, 0, 0] }]
"""
PIN = 'pin = { box = { min = [-1, -1, 1.17], max = [1, -0.01, 2] }, follow = "post" }\n'


def openings(run):
    with h5py.File(run / "cloth.vtkhdf") as file:
        triangles = file["Frames/0/Polygons/Connectivity"][:].reshape(-1, 3)
    sides = {(a, b) for t in triangles.tolist() for a, b in zip(t, t[1:] + t[:1])}
    assert len(sides) == triangles.size
    border = np.array([side for side in sides if side[::-1] not in sides])
    graph = coo_matrix((np.ones(len(border)), border.T), shape=(triangles.max() + 1,) * 2)
    return len(set(csgraph.connected_components(graph, directed=False)[1][border[:, 0]]))


@pytest.fixture(scope="module")
def sewn(weft, tmp_path_factory):
    folder = tmp_path_factory.mktemp("clothes")
    (folder / "cuff.toml").write_bytes(CUFF.replace("\n", "\r\n").encode("utf-8-sig"))
    image.imsave(folder / "dôts 1.png", np.tile([1.0, 0, 0], (4, 4, 1)))
    (folder / "post.obj").write_text("v 0 0 1.3\nv .03 0 1\nv 0 .03 1\nv -.03 0 1\nv 0 -.03 1\n"
                                     "f 1 2 3\nf 1 3 4\nf 1 4 5\nf 1 5 2\n")
    (folder / "sew.toml").write_text('sew.fit = 0.2\n[[cloth]]\npattern = "cuff.toml"\n'
                                     + PIN + POST)
    weft("sew", folder / "sew.toml", "-o", folder / "sewn", ranks=2)
    return folder / "sewn"


def test_a_sewn_garment_is_worn_and_resumed_without_its_files(weft, sewn, tmp_path):
    assert openings(sewn) == 2
    inputs = shutil.copytree(sewn.parent, tmp_path / "inputs")
    scene = inputs / "wear.toml"
    scene.write_text('time.duration = 0.08\n[[cloth]]\ngarment = "sewn"\nrefine = 1\n' + PIN + POST)
    assert "change the input" in weft("run", scene, "-o", inputs / "sewn", "--overwrite",
                                      status=2).stderr
    weft("run", scene, "-o", tmp_path / "whole", *EXACT)
    weft("run", scene, "-o", tmp_path / "half", *EXACT, "--set", "time.duration=0.04")
    shutil.rmtree(inputs)
    weft("resume", tmp_path / "half", "--set", "time.duration=0.08", ranks=2)
    assert frames(tmp_path / "half") == frames(tmp_path / "whole")
    last = points(sewn, 5)
    assert np.allclose(points(tmp_path / "whole", 0)[:len(last)], last, rtol=0, atol=1e-12)
    assert record(tmp_path / "whole")["scene"]["cloth"][0]["panels"][1]["fabric"]["young"] < 2e5
    weft("wrinkle", tmp_path / "whole", "--method", "subdivide", "--set", "refine=1",
         "-o", tmp_path / "smooth")
    weft("compare", tmp_path / "smooth", "--reference", tmp_path / "whole", "--reruns", "1",
         "-o", tmp_path / "scores")
    assert all(float(row["vertex_rms"]) < 0.005 for row in table(tmp_path / "scores/metrics.csv"))


def test_setting_one_key_keeps_the_rest_of_a_garments_fabrics(weft, sewn, tmp_path):
    (tmp_path / "wear.toml").write_text(f"time.duration = 0\n[[cloth]]\ngarment = '{sewn}'")
    weft("run", tmp_path / "wear.toml", "-o", tmp_path / "run",
         "--set", "cloth.0.fabric.damping=1", "--set", "cloth.0.panels.1.fabric.damping=2")
    before, after = (record(run)["scene"]["cloth"][0] for run in (sewn, tmp_path / "run"))
    assert after["fabric"] == {**before["fabric"], "damping": 1}
    assert after["panels"][1]["fabric"] == {**before["panels"][1]["fabric"], "damping": 2}


def test_overwriting_a_run_keeps_the_users_textures(weft, scene, tmp_path):
    (tmp_path / "textures").mkdir()
    (tmp_path / "textures/mine.png").write_text("kept")
    for _ in range(2):
        weft("run", scene, "-o", tmp_path, "--overwrite", "--set", "time.duration=0")
    assert (tmp_path / "textures/mine.png").read_text() == "kept"


def test_looks_reach_pictures_and_gltf(weft, sewn, tmp_path):
    weft("render", sewn, "-o", tmp_path / "a.png", "--width", 100, "--height", 100, "--azimuth", 90)
    pixels = image.imread(tmp_path / "a.png")[..., :3].reshape(-1, 3)
    for channel in (0, 1):
        assert np.sum(2 * pixels[:, channel] > 1.5 * pixels.sum(1)) > 300
    weft("export", sewn, "--format", "gltf", "-o", tmp_path / "a.gltf")
    gltf = json.loads((tmp_path / "a.gltf").read_text())
    plain, printed = sorted(gltf["materials"], key=lambda each: "normalTexture" in each)
    assert plain["pbrMetallicRoughness"]["baseColorFactor"] == [0, 1, 0, 1]
    assert printed["pbrMetallicRoughness"]["baseColorTexture"]["index"] == 0
    assert gltf["images"][0]["mimeType"] == "image/png"


def test_a_cut_is_sewn_from_the_drape(weft, sewn, tmp_path):
    cut = 'cloth.0.pattern="cut.toml"'
    (sewn.parent / "cut.toml").write_text(CUFF + """[[cut]]
        panel = "outer"
        points = [[-1.5, 110], [1.5, 110], [0, 116]]""")
    weft("sew", sewn.parent / "sew.toml", "-o", tmp_path, "--set", cut,
         "--set", "cloth.0.drape=sewn")
    assert openings(tmp_path) == 2
    assert cKDTree(points(sewn, 5)).query(points(tmp_path / "seaming", 0))[0].max() < 0.02


@pytest.mark.slow
@pytest.mark.parametrize("ranks", [1, 2])
@pytest.mark.parametrize("edge", [0.03, 0.02, 0.01])
@pytest.mark.parametrize("name,count", [("shirt_mean", 4), ("dress_pencil", 4)])
def test_garment_code_patterns_sew(weft, shared, tmp_path, name, count, edge, ranks):
    data = shared / "data/patterns"
    (tmp_path / "sew.toml").write_text(f"""
        sew.fit = 0.6
        cloth = {{ pattern = '{data}/{name}_specification.json', edge_length = {edge} }}
        obstacle = {{ mesh = '{data}/mean_all.obj', up = "y" }}""")
    weft("sew", tmp_path / "sew.toml", "-o", tmp_path / "run", ranks=ranks, timeout=900)
    assert openings(tmp_path / "run") == count
    weft("audit", tmp_path / "run", ranks=2)


@pytest.mark.slow
def test_tights_are_untangled(weft, shared, tmp_path):
    scene = shared / "scenes/tights.toml"
    assert "collision.untangle" in weft("check", scene, status=2).stderr
    weft("run", scene, "-o", tmp_path, "--set", "collision.untangle=true", ranks=2, timeout=600)
    assert record(tmp_path)["untangled"]["furthest"] <= 0.015
    weft("audit", tmp_path)


@pytest.mark.slow
def test_three_garments_go_through_the_walk(weft, root, tmp_path):
    weft("run", root / "configs/walk.toml", "-o", tmp_path, ranks=2, timeout=3000)
    weft("audit", tmp_path, ranks=2)
    # The hem rises and falls by 4 cm with each stride, and must still come back to where it began.
    hem = [points(tmp_path, frame)[:, 2].min() for frame in range(101)]
    assert max(hem[75:]) > hem[0] - 0.01 > 0.4


@pytest.mark.slow
def test_a_skirt_goes_through_a_captured_clip(weft, shared, tmp_path):
    data = shared / "data/makehuman"
    (tmp_path / "jump.toml").write_text(f"""
        time = {{ duration = 4.52, step = 0.02 }}
        collision.untangle = true
        [[cloth]]
        mesh = '{data}/skirt.obj'
        units = "dm"
        up = "y"
        [[obstacle]]
        rig = '{data}/body.obj'
        skeleton = '{data}/rig.cmu_mb.json'
        weights = '{data}/weights.cmu_mb.json'
        landmarks = '{data}/base.obj'
        clip = '{shared}/data/rigs/01_01.bvh'
        units = "dm"
        up = "y"
        lead_in = 0.5""")
    weft("run", tmp_path / "jump.toml", "-o", tmp_path / "run", ranks=2, timeout=3000)
    weft("audit", tmp_path / "run", ranks=2)


@pytest.mark.slow
def test_linear_skin_matches_blender(weft, shared, tmp_path):
    rig = shared / "data/rigs/CesiumMan.glb"
    run_in_blender(Path(__file__).with_name("pose_in_blender.py"), rig, tmp_path / "seen.npy")
    (tmp_path / "scene.toml").write_text(f"""
        time = {{ duration = 2, step = 1, frame_rate = 24 }}
        collision.response = "none"
        cloth.grid = {{ size = [1, 1], vertices = [2, 2] }}
        obstacle.rig = '{rig}'""")
    weft("run", tmp_path / "scene.toml", "-o", tmp_path / "run")
    ours = np.hstack([points(tmp_path / "run", k, "obstacles") for k in range(1, 49)])
    theirs = np.hstack(np.load(tmp_path / "seen.npy"))
    # Blender keeps the copies of a vertex, so vertices are paired by their whole paths.
    for a, b in ((ours, theirs), (theirs, ours)):
        gaps = a - b[cKDTree(b).query(a)[1]]
        assert np.linalg.norm(gaps.reshape(-1, 3), axis=1).max() < 1e-4
