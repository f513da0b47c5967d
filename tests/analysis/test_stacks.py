import csv
import json

import h5py
import pytest


def rows_of(path):
    with open(path) as file:
        return list(csv.DictReader(file))


def test_each_layer_at_rest_bears_those_above(weft, root, tmp_path):
    settings = ["cloth.0.grid={size=[0.1,0.1],vertices=[6,6]}", "world.gravity=[0,0,-9.81]",
                "cloth.0.repeat.translate=[1e-4,2e-4,0.0011]", "time.duration=0.2",
                "integrator.tolerance=1e-5"]
    weft("run", root / "configs/weak-scaling.toml", "-o", tmp_path,
         *(f"--set={setting}" for setting in settings), ranks=2)
    said = weft("layers", tmp_path, "-o", tmp_path / "layers.csv", ranks=3).stdout
    assert "The order of the 4 layers is the same in all 6 frames" in said
    last = rows_of(tmp_path / "layers.csv")[-4:]
    weight = 472.6 * 0.318e-3 * 9.81
    assert [float(row["mean_pressure"]) for row in last] == pytest.approx(
        [3.5 * weight, 2.5 * weight, 1.5 * weight, 0.5 * weight], rel=0.01)
    assert [int(row["order"]) for row in last] == [0, 1, 2, 3]
    assert 0.31e-3 < float(last[0]["thickness"]) < float(last[3]["thickness"]) < 0.318e-3


def test_fields_and_precision_can_be_chosen(weft, scene, small_run, tmp_path):
    weft("run", scene, "-o", tmp_path, "--set", "output.fields=['Velocity']",
         "--set", "output.precision=single", ranks=3)
    name = "cloth.vtkhdf"
    with h5py.File(tmp_path / name) as lean, h5py.File(small_run / name) as full:
        assert list(lean["VTKHDF/PointData"]) == ["velocity"] and not list(lean["VTKHDF/CellData"])
        assert lean["VTKHDF/Points"].dtype == "f4"
        assert (lean["VTKHDF/Points"][:] == full["VTKHDF/Points"][:].astype("f4")).all()
    weft("resume", tmp_path, "--set", "time.duration=0.16")
    assert "5 frames, 0 intersections" in weft("audit", tmp_path).stdout
    assert "'object'" in weft("layers", tmp_path, status=2).stderr
    said = weft("check", scene, "--set", "output.fields=['strech']", status=2).stderr
    assert "did you mean 'stretch'" in said


def test_scaling_tabulates_and_plots_the_records(weft, scene, small_run, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    weft("run", scene, "-o", '=one, "1"')
    assert "detection" in weft("scaling", small_run, '=one, "1"', "-o", "report").stdout
    one, three = rows_of(tmp_path / "report/scaling.csv")
    record = json.loads((small_run / "run.json").read_text())
    assert (one["run"], one["efficiency"], one["ghosts"]) == ("'=one, \"1\"", "1", "0")
    assert float(three["ghosts"]) == max(rank["ghost_vertices"] for rank in record["per_rank"])
    assert float(three["bytes_per_solver_iteration"]) > 0 and float(three["imbalance"]) >= 1
    assert len(rows_of(tmp_path / "report/phases.csv")) == 2 * len(record["seconds"])
    assert (tmp_path / "report/scaling.png").stat().st_size > 10000


@pytest.mark.parametrize("command", ["status", "scaling"])
@pytest.mark.parametrize("text, words", [
    (None, "no such file"), ("{", "damaged"), ('{"format": 1}', "damaged"), ("[" * 9999, "nested"),
    ('{"format": 99}', "newer weft"),
], ids=["missing", "cut", "bare", "deep", "newer"])
def test_a_bad_record_is_named(weft, tmp_path, command, text, words):
    if text:
        (tmp_path / "run.json").write_text(text)
    said = weft(command, tmp_path, status=2).stderr
    assert "run.json" in said and words in said
