import itertools
import json
import shutil

import numpy as np
import pytest
from runs import EXACT, PROGRAM, TINY_SCENE, frames, points, same_run

LIBRARIES = PROGRAM.parent.parent / "lib"
EXAMPLE, BAD = LIBRARIES / "libspheres.so", LIBRARIES / "libweft_bad_plugins.so"
BEADS = ("--plugin", LIBRARIES / "libbeads.so")


@pytest.mark.parametrize("ranks", [1, pytest.param(3, marks=pytest.mark.longer)])
def test_every_plugin_conforms(weft, ranks):
    said = weft("plugin", "test", "--plugin", EXAMPLE, *BEADS,
                "--plugin", LIBRARIES / "liblog_barrier.so", ranks=ranks).stdout
    assert "response log-barrier" in said
    assert "detector spheres" in said and "integrator newton" in said and " 0 fail" in said


@pytest.mark.parametrize("name, words", [
    ("selfish", ["misses own element", "and it finds"]),
    ("discrete", ["meets at", "within the least distance"]),
    ("tether", ["its gradient says", "from that on one rank", "its energy goes from"]),
])
def test_the_suite_catches_faulty_plugins(weft, name, words):
    said = weft("plugin", "test", name, "--plugin", BAD, ranks=2, status=1).stdout
    assert [each for each in words if each not in said] == []


def test_every_detector_gives_the_same_run(weft, scene, tmp_path):
    shutil.copy(EXAMPLE, tmp_path)
    scene.write_text('plugins = ["libspheres.so"]\n' + scene.read_text())
    for k, name in enumerate(["brute", "bvh", "grid", "octree", "sweep", "curvature", "spheres"]):
        weft("run", scene, "-o", tmp_path / name, *EXACT, "--set", f"collision.detector={name}",
             ranks=1 + k % 3, WEFT_PLUGIN_PATH=tmp_path)
        assert same_run(tmp_path / name, tmp_path / "brute")
    weft("resume", tmp_path / "spheres", "--set", "time.duration=0.16", WEFT_PLUGIN_PATH=tmp_path)
    moved = (tmp_path / "libspheres.so").rename(tmp_path / "moved.so")
    assert "no such library" in weft("resume", tmp_path / "spheres", status=2).stderr
    weft("resume", tmp_path / "spheres", "--set", f"plugins={moved}", "--set", "time.duration=0.2")
    assert len(frames(tmp_path / "spheres")) == 6


def test_a_kind_of_object_from_a_library_runs_on_ranks_and_resumes(weft, root, tmp_path):
    scene = root / "examples/beads/hammock.toml"
    whole, parts = tmp_path / "whole", tmp_path / "parts"
    assert "unknown key" in weft("check", scene, status=2).stderr
    settings = (*BEADS, *EXACT, "--set", "cloth.0.grid.vertices=[6,6]",
                "--set", "cloth.0.pin.0.vertices=[0,5,30,35]")
    weft("run", scene, "-o", whole, *settings, "--set", "time.duration=0.24")
    weft("run", scene, "-o", parts, *settings, "--set", "time.duration=0.12", ranks=3)
    weft("resume", parts, *BEADS, "--set", "time.duration=0.24", ranks=2)
    beads, sheet = points(parts, 6, "beads"), points(parts, 6)
    assert same_run(parts, whole) and (beads == points(whole, 6, "beads")).all()
    # In free fall they would be 0.28 m lower. They lie in the sheet, and do not overlap.
    assert sheet[:, 2].min() < beads[:, 2].min() < 0.02
    assert min(np.linalg.norm(a - b) for a, b in itertools.combinations(beads[:5], 2)) > 0.016
    (tmp_path / "plain.toml").write_text(TINY_SCENE)
    weft("run", tmp_path / "plain.toml", "-o", parts, "--overwrite")
    assert list(parts.glob("beads*")) == []


def test_the_barrier_works_with_inclusion(weft, scene, tmp_path):
    weft("run", scene, "-o", tmp_path, "--set", "collision.ccd=inclusion",
         "--set", "cloth.0.velocity=[0,0,-3]", ranks=3)
    assert json.loads(weft("audit", tmp_path, "--json").stdout)["intersections"] == 0


def test_plugins_that_cannot_work_together_are_refused(weft, scene):
    said = weft("check", scene, "--set", "collision.ccd=cubic", status=2).stderr
    assert "'barrier' needs a CCD" in said and "collision.ccd to additive or inclusion" in said
    assert "or set collision.response to none or penalty" in said


def test_a_library_that_will_not_do_is_named(weft, tmp_path):
    (tmp_path / "text.so").write_text("no")
    shutil.copy(EXAMPLE, tmp_path / "twin.so")
    for library, words in [(tmp_path / "gone.so", "no such library"),
                           (tmp_path / "text.so", "cannot be loaded"),
                           (LIBRARIES / "libweft_faults.so", "adds no plugin"),
                           (tmp_path / "twin.so", "two detector plugins are named 'spheres'")]:
        said = weft("list", "--plugin", EXAMPLE, "--plugin", library, ranks=2, status=2).stderr
        assert said.count("weft: ") == 1 and str(library) in said and words in said


def test_an_effect_has_keys_of_its_own(weft, tmp_path):
    scene = tmp_path / "scene.toml"
    scene.write_text("""
        time.duration = 0.2
        cloth = { grid = { size = [0.1, 0.1], vertices = [4, 4] } }
        effects.lift.acceleration = 9.81""")
    weft("run", scene, "--plugin", BAD, "-o", tmp_path / "run", ranks=2)
    assert abs(points(tmp_path / "run", 5)[:, 2]).max() < 1e-9
    said = weft("check", scene, "--plugin", BAD, "--set", "effects.lift.aceleration=1", status=2)
    assert "acceleration" in said.stderr
