"""The benchmark of wrinkles on garments, at a size that takes seconds."""

import signal
import sys

import numpy as np
import pytest
from runs import record, start, step_count, table, tree, wait_until

FLAT = """import weft
class Flat(weft.Augmenter):
    def augment(self, frame):
        return frame.smooth
"""


@pytest.mark.longer
def test_it_is_made_once_and_scores_every_kind_of_entry(weft, tmp_path):
    bench = tmp_path / "bench"
    words = ["bench", "garments", "-o", bench, "--garment", "skirt", "--fabric", "wool",
             "--levels", "1", "--set", "time.duration=0.24", "--set", "cloth.0.edge_length=0.07"]
    weft(*words)
    assert "converge" not in weft(*words).stdout

    pairs = {name: np.load(bench / f"skirt-wool/pairs/{name}/frames.npz")
             for name in ("train-coarse", "train-dense", "test-coarse", "test-dense")}
    assert [len(each["times"]) for each in pairs.values()] == [4, 4, 3, 3]
    earlier = {name: each["points"] for name, each in pairs.items()}
    dense = pairs["test-dense"]
    corners = pairs["test-coarse"]["points"][:, dense["coarse_vertices"]]
    on_coarse = (corners * dense["coarse_weights"][..., None]).sum(axis=2)
    assert np.linalg.norm(dense["points"] - on_coarse, axis=2).mean() < 0.015

    (tmp_path / "mine").mkdir()
    (tmp_path / "mine/skirt-wool.npz").write_bytes(
        (bench / "skirt-wool/pairs/test-dense/frames.npz").read_bytes())
    (tmp_path / "flat.py").write_text(FLAT)
    copy = f"{sys.executable} -c 'import shutil as s, sys; " \
        "s.copy(sys.argv[1], sys.argv[2] + \"/frames.npz\")'"
    weft("bench", "wrinkles", bench, "-o", tmp_path / "scores", "--frames", tmp_path / "mine",
         "--class", f"{tmp_path}/flat.py:Flat", "--command", copy, "--method", "tension-field")
    rows = table(tmp_path / "scores/scores.csv")
    errors = {row["method"]: float(row["spectrum"]) for row in rows}
    assert list(errors) == ["subdivide", "tension-field", "mine", "Flat", "command 1",
                            "noise floor"]
    assert (errors["subdivide"], errors["Flat"], errors["mine"]) == (1, 1, 0)
    assert [row["method"] for row in rows if not row["cost"]] == ["mine", "noise floor"]
    assert all(float(row["cost"]) > 0 for row in rows if row["cost"])

    weft(*words, "--set", "world.gravity=[0, 0, -5]", "--no-rerun")
    for name, before in earlier.items():
        assert not np.array_equal(np.load(bench / f"skirt-wool/pairs/{name}/frames.npz")["points"],
                                  before), name
    weft("bench", "wrinkles", bench, "-o", tmp_path / "alone", "--method", "subdivide")
    assert [row["method"] for row in table(tmp_path / "alone/scores.csv")] == ["subdivide"]

    made = tree(bench)
    for slip in (["--set", "time.duraton=1"], ["--clip", tmp_path / "none.bvh"]):
        weft(*words, *slip, status=2)
        assert tree(bench) == made
    for command in ("run", "resume"):
        result = weft(*words, "--set", "checkpoint.wall_limit=1e-6", status=75)
        assert f"{command} coarse" in result.stdout and "same command" in result.stderr
    assert "no benchmark" in weft("bench", "wrinkles", bench, "-o", tmp_path / "x", status=2).stderr


def test_a_coarse_run_that_a_signal_has_stopped_goes_on(tmp_path):
    words = ["bench", "garments", "-o", tmp_path, "--garment", "skirt", "--fabric", "wool",
             "--set", "time.duration=60", "--set", "cloth.0.edge_length=0.07"]
    coarse = tmp_path / "skirt-wool/coarse"
    for _ in range(2):
        done = step_count(coarse)
        process = start(*words)
        wait_until(lambda: step_count(coarse) > done + 2)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 75
    assert len(record(coarse)["starts"]) == 2


def test_a_setting_that_suits_only_the_first_garment_is_refused_before_any_run(weft, tmp_path):
    result = weft("bench", "garments", "-o", tmp_path / "bench", "--garment", "shirt", "--garment",
                  "skirt", "--fabric", "wool", "--set", 'cloth.0.pin=[{group="left-front"}]',
                  status=2)
    assert "no panel or group 'left-front'" in result.stderr
    assert not (tmp_path / "bench/shirt-wool").exists()


def test_a_folder_without_a_benchmark_is_refused(weft, tmp_path):
    result = weft("bench", "wrinkles", tmp_path, "-o", tmp_path / "scores", status=2)
    assert "weft bench garments" in result.stderr
