import json
import shutil

import pytest
from runs import EXACT, PROGRAM, frames, same_run

LIBRARIES = PROGRAM.parent.parent / "lib"
EXAMPLE, BAD = LIBRARIES / "libspheres.so", LIBRARIES / "libweft_bad_plugins.so"


@pytest.mark.parametrize("ranks", [1, 3])
def test_every_plugin_conforms(weft, ranks):
    said = weft("plugin", "test", "--plugin", EXAMPLE, ranks=ranks).stdout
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
