import csv
import json

import h5py
import numpy as np
import pytest


def test_the_record_describes_the_run(small_run):
    record = json.loads((small_run / "run.json").read_text())
    assert (record["format"], record["status"], record["ranks"]) == (1, "done", 3)
    assert record["scene"]["collision"]["detector"] == {"type": "bvh"}
    assert sum(rank["owned_vertices"] for rank in record["per_rank"]) == 84
    assert all(rank["bytes_sent"] > 0 and rank["ghost_vertices"] > 0 for rank in record["per_rank"])
    assert all(s["min"] <= s["max"] for s in record["seconds"].values())


def test_steps_are_tabulated(small_run):
    rows = list(csv.DictReader((small_run / "steps.csv").open()))
    assert [float(row["time"]) for row in rows] == pytest.approx(0.01 * np.arange(1, 13))
    assert int(rows[-1]["contacts"]) > 0 and 0 < float(rows[-1]["smallest_gap"]) < 1e-3


def test_edge_unknowns_stay_out_of_the_output(weft, scene, tmp_path):
    weft("run", scene, "-o", tmp_path, "--set", "cloth.0.bending=midedge", ranks=2)
    record = json.loads((tmp_path / "run.json").read_text())
    assert sum(rank["owned_vertices"] for rank in record["per_rank"]) == 84
    assert "4 frames, 0 intersections" in weft("audit", tmp_path).stdout


def test_frames_are_in_id_order_on_any_rank_count(weft, scene, small_run, tmp_path):
    weft("run", scene, "-o", tmp_path / "one")
    with h5py.File(tmp_path / "one/cloth.vtkhdf") as a, h5py.File(small_run / "cloth.vtkhdf") as b:
        assert list(b["VTKHDF/Steps/Values"]) == [k / 25 for k in range(4)]
        for name in ["Points", "Polygons/Connectivity", "PointData/rest", "PointData/object"]:
            assert np.array_equal(a["Frames/0/" + name], b["Frames/0/" + name])
        assert np.abs(a["Frames/1/Points"][:] - b["Frames/1/Points"][:]).max() < 5e-4
        assert set(b["Frames/3/PointData/rank"]) == {0, 1, 2}


def test_a_run_is_replaced_only_on_request_and_only_by_a_good_one(weft, scene, tmp_path):
    out = tmp_path / "out"
    log = weft("run", scene, "-o", out, ranks=2).stdout
    assert "frame 3/3" in log and "\r" not in log
    (out / "notes.txt").write_text("mine")
    before = (out / "cloth.vtkhdf").read_bytes()
    assert "--overwrite" in weft("run", scene, "-o", out, status=2).stderr
    weft("run", scene, "-o", out, "--overwrite", "--set", "cloth.0.translate=[0,0,-1]", status=2)
    assert (out / "cloth.vtkhdf").read_bytes() == before
    weft("run", scene, "-o", out, "--overwrite", "--set", "obstacle=[]")
    assert sorted(f.name for f in out.iterdir()) == [
        "checkpoint.h5", "cloth.vtkhdf", "cloth.xdmf", "notes.txt", "run.json", "steps.csv"
    ]


@pytest.mark.parametrize("setting, words", [
    ("time.stpe=1", "did you mean 'step'?"),
    ("cloth.0={mesh='gone.obj'}", "gone.obj: there is no such file"),
    ("cloth.0.pin=[{box={min=[5,5,5],max=[6,6,6]}}]", "selects no vertex"),
    ("cloth.0.pin=[{vertices=[42]}]", "there is no vertex 42"),
    ("cloth.0.load=[{vertices=[3],pressure=1}]", "selects no triangle"),
    ("cloth.0.refine=16", "have memory for"),
    ("cloth.0.translate=[0,0,0.09]", "'sphere' and vertices"),
    ("collision.offset=0.0045", "within collision.offset"),
])
def test_bad_input_gives_one_message_from_two_ranks(weft, scene, tmp_path, setting, words):
    said = weft("run", scene, "-o", tmp_path / "out", "--set", setting, ranks=2, status=2).stderr
    assert said.count("weft: ") == 1 and words in said


def test_a_start_that_intersects_leaves_a_file_that_shows_it(weft, scene, tmp_path):
    tilt = "cloth.0.repeat.rotate={axis=[1,0.1,0],degrees=30}"
    said = weft("run", scene, "-o", tmp_path, "--set", tilt, status=2).stderr
    assert "of 'sheet <&>[0]' and triangle" in said and "intersections.obj" in said
    weft("audit", tmp_path / "intersections.obj", status=1)


def test_a_blocked_pin_stops_the_run_and_keeps_its_frames(weft, scene, tmp_path):
    pin = "cloth.0.pin=[{vertices=[17],motion={velocity=[0,0,-0.1],start=0.04}}]"
    said = weft("run", scene, "-o", tmp_path, "--set", pin, "--set", "time.duration=1", status=1)
    assert "'sphere'" in said.stderr and "of 'sheet <&>[0]' (pinned)" in said.stderr
    assert json.loads((tmp_path / "run.json").read_text())["status"] == "failed"
    assert len(json.loads(weft("audit", tmp_path, "--json").stdout)["frames"]) >= 2


def test_petsc_takes_options(weft, scene, tmp_path):
    said = weft("run", scene, "-o", tmp_path / "a", "--", "-pc_type", "gamg", "-ksp_view", "-typo")
    assert "type: gamg" in said.stdout and "-typo" in said.stderr
    assert "nonsense" in weft("run", scene, "-o", tmp_path / "b", "--", "-pc_type", "nonsense",
                              status=2).stderr


def test_vertices_of_no_triangle_keep_their_numbers(weft, tmp_path):
    (tmp_path / "m.obj").write_text("v 0 0 0\nv 9 9 9\nv 10 0 0\nv 0 0 10\nf 1 3 4\n")
    scene = "[time]\r\nDuration = 0.04\r\n[[cloth]]\r\nmesh = 'm.obj'\r\nunits = 'CM'\r\nup = 'y'"
    scene += "\r\n[integrator]\r\nscheme = 'euler'"
    (tmp_path / "s.toml").write_text(scene, encoding="utf-8-sig")
    weft("run", tmp_path / "s.toml", "-o", tmp_path, ranks=2)
    with h5py.File(tmp_path / "cloth.vtkhdf") as file:
        assert file["Frames/1/Points"][1] == pytest.approx([0.09, -0.09, 0.09])
        assert file["Frames/1/Points"][3] == pytest.approx([0, -0.1, -0.00981], abs=1e-5)
