"""Garments from other programs, and free bodies, through resumes, branches and exports."""

import json
import shutil

import numpy as np
import pytest
from runs import EXACT, ROOT, frames, points, record, same_run, table, tree

# Two panels that are worn at an angle. The second is sewn to the first, and has a vertex more.
GARMENT = """g Left Panel
v 0 0 0\nv .1 0 0\nv .1 .1 0\nv 0 .1 0
vt 0 0\nvt .1 0\nvt .1 .1\nvt 0 .1
f 1/1 2/2 3/3 4/4
g flap
v .1 0 0\nv .18 0 .06\nv .18 .1 .06\nv .1 .1 0\nv .1 .04 0
vt .2 0\nvt .3 0\nvt .3 .1\nvt .2 .1\nvt .2 .04
f 5/5 6/6 9/9\nf 9/9 6/6 7/7\nf 9/9 7/7 8/8
"""
SCENE = """time.duration = 0.16
[[cloth]]
mesh = "garment.obj"
rest = "texture"
stitches = "stitches.csv"
refine = 1
fabric = { gsm = 150, bending_length = 0.03, bending_friction = 1e-4, tension = "curves.csv" }
look = { texture = "print.png", size = 0.5 }
region = [{ group = "Flap", friction = 0.1, shrink = { warp = 0.9, stop = 0.1 } }]
pin = [{ group = "left panel", until = 0.1 }, { vertices = [5], from = 0.05, stiffness = 50 },
       { vertices = [0], from = 0.06, motion.velocity = [0, 0, 0.1] }]
[[obstacle]]
sphere = { center = [0.04, 0.05, 0.025], radius = 0.02 }
mass = 0.005
"""


@pytest.fixture(scope="module")
def folder(weft, tmp_path_factory):
    folder = tmp_path_factory.mktemp("garment")
    (folder / "garment.obj").write_text(GARMENT)
    (folder / "stitches.csv").write_text("vertex,a,b,share\n4,1\n7,2\n8,1,2,0.4\n")
    (folder / "curves.csv").write_text("strain,warp,weft,bias\n0.01,5,4,0.5\n0.05,60,40,4\n")
    shutil.copy(ROOT / "docs/pictures/validation/slope.png", folder / "print.png")
    (folder / "scene.toml").write_text(SCENE)
    weft("run", folder / "scene.toml", "-o", folder / "whole", *EXACT)
    weft("run", folder / "scene.toml", "-o", folder / "half", *EXACT, "--set", "time.duration=0.08",
         ranks=2)
    for name in ["garment.obj", "stitches.csv", "curves.csv"]:
        (folder / name).unlink()
    return folder


def intersections(weft, run):
    return json.loads(weft("audit", run, "--json", timeout=900).stdout)["intersections"]


def test_a_resume_needs_none_of_the_files_and_changes_no_bit(weft, folder, tmp_path):
    run = shutil.copytree(folder / "half", tmp_path / "run")
    weft("resume", run, "--set", "time.duration=0.16", ranks=3)
    assert same_run(run, folder / "whole")
    assert intersections(weft, run) == 0
    last = table(run / "steps.csv")[-1]
    assert np.allclose([float(last[f"obstacle0_{axis}"]) for axis in "xyz"],
                       points(run, 4, "obstacles").mean(0), atol=1e-3)


def test_a_branch_goes_on_from_the_checkpoint_and_leaves_it_alone(weft, folder, tmp_path):
    before, longer = tree(folder / "half"), ["--set", "time.duration=0.16"]
    weft("branch", folder / "half", "-o", tmp_path / "same", *longer, ranks=2)
    assert frames(tmp_path / "same") == frames(folder / "whole")[3:]
    for change in ["cloth.0.fabric.gsm=600", "collision.friction=0", "world.wind=[0,0,3]"]:
        weft("branch", folder / "half", "-o", tmp_path / "new", "--overwrite", *longer, "--set",
             change)
        assert 1e-5 < abs(points(tmp_path / "new", 1) - points(folder / "whole", 4)).max() < 0.1
    weft("resume", tmp_path / "new", "--set", "time.duration=0.2")
    assert [frame[0] for frame in frames(tmp_path / "new")] == pytest.approx([0.12, 0.16, 0.2])
    assert tree(folder / "half") == before


@pytest.mark.parametrize("change, words", [("cloth.0.refine=2", "needs a new run"),
                                           ("world.drag=1", "has reached its end")])
def test_a_branch_that_cannot_be_is_refused(weft, folder, tmp_path, change, words):
    result = weft("branch", folder / "half", "-o", tmp_path, "--set", change, status=2)
    assert words in result.stderr


def test_an_npz_file_has_the_flat_rest_shape_and_the_body(weft, folder, tmp_path):
    weft("export", folder / "whole", "--format", "npz", "-o", tmp_path / "all.npz")
    data = np.load(tmp_path / "all.npz")
    assert np.allclose(data["rest_corners"][..., :2], data["uv"]) and data["uv"].max() == 0.3
    assert (data["body_points"][4] == points(folder / "whole", 4, "obstacles")).all()


def test_an_npz_file_reads_back_whole(weft, folder, tmp_path):
    run, file = folder / "whole", tmp_path / "all.npz"
    weft("export", run, "--format", "npz", "-o", file)
    weft("export", file, "--format", "npz", "-o", tmp_path / "again.npz")
    first, again = np.load(file), np.load(tmp_path / "again.npz")
    assert sorted(first) == sorted(again) and all((first[k] == again[k]).all() for k in first)

    stored, read = (json.loads(weft("audit", path, "--json").stdout) for path in (run, file))
    for theirs, ours in zip(stored["frames"], read["frames"], strict=True):
        assert (ours["intersections"], ours["smallest_gap"]) == (0, theirs["smallest_gap"])
    assert read["frames"][0]["stretch"] == pytest.approx(stored["frames"][0]["stretch"])


def test_an_npz_file_gets_the_wrinkles_of_its_run(weft, folder, tmp_path):
    weft("export", folder / "whole", "--format", "npz", "-o", tmp_path / "all.npz")
    for series, name in [(folder / "whole", "run"), (tmp_path / "all.npz", "file")]:
        weft("wrinkle", series, "--method=tension-field", "--set=refine=2", "--set=fabric=silk",
             "--set=held=[]", "-o", tmp_path / name)
    for part in ["cloth", "obstacles"]:
        assert np.array_equal(points(tmp_path / "file", 4, part), points(tmp_path / "run", 4, part))


def test_obj_and_gltf_keep_the_texture_and_the_body(weft, folder, tmp_path):
    for kind in ["obj", "gltf"]:
        weft("export", folder / "whole", "--format", kind, "--part", "all", "-o",
             tmp_path / f"my dress.{kind}")
    lines = [line.split() for line in (tmp_path / "my dress.obj").read_text().splitlines()]
    library = (tmp_path / lines[0][1]).read_text()
    picture = library.split("map_Kd ")[1].split()[0]
    assert (tmp_path / picture).read_bytes() == (folder / "print.png").read_bytes()
    assert library.count("newmtl") == sum(line[0] == "usemtl" for line in lines) == 2
    assert max(float(line[1]) for line in lines if line[0] == "vt") == 0.3 / 0.5
    assert sum(line[0] == "v" for line in lines) == sum(
        len(points(folder / "whole", 0, name)) for name in ["cloth", "obstacles"])
    primitives = json.loads((tmp_path / "my dress.gltf").read_text())["meshes"][0]["primitives"]
    assert len(primitives) == 2 and "TEXCOORD_0" in primitives[0]["attributes"]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["needles", "ball-on-stack", "pocket-shirt"])
def test_whole_scenes_end_clean(weft, tmp_path, name):
    weft("run", ROOT / f"configs/{name}.toml", "-o", tmp_path, ranks=2, timeout=1800)
    assert intersections(weft, tmp_path) == 0


@pytest.mark.slow
@pytest.mark.parametrize("is_fast", [True, False])
def test_dishes_stay_under_a_fast_pull_and_go_with_a_slow_one(weft, tmp_path, is_fast):
    slow = ["--set", "cloth.0.pin.0.motion={velocity=[0.2,0,0],start=0.1}"]
    weft("run", ROOT / "configs/tablecloth.toml", "-o", tmp_path, *([] if is_fast else slow),
         ranks=2, timeout=1800)
    assert intersections(weft, tmp_path) == 0
    rows = table(tmp_path / "steps.csv")
    for dish in range(3):
        x, z = (float(rows[-1][f"obstacle{dish}_{axis}"]) - float(rows[0][f"obstacle{dish}_{axis}"])
                for axis in "xz")
        assert abs(z) < 1e-3 and (0 < x < 0.04 if is_fast else 0.12 < x < 0.14)


@pytest.mark.slow
def test_a_pleated_dress_goes_through_its_dance(weft, shared, tmp_path):
    weft("run", shared / "scenes/dress.toml", "-o", tmp_path, "--set", "time.duration=0.4", ranks=2,
         timeout=1800)
    weft("resume", tmp_path, "--set", "time.duration=4.8", ranks=3, timeout=3600)
    assert record(tmp_path)["status"] == "done" and intersections(weft, tmp_path) == 0
    *ends, share = np.loadtxt(shared / "data/dress/stitches.csv", delimiter=",", skiprows=1).T
    for frame in range(121):
        vertex, a, b = points(tmp_path, frame)[np.array(ends, int)]
        assert np.linalg.norm(vertex - a - share[:, None] * (b - a), axis=1).max() < 1e-3
