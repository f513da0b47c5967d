import json
import shutil

import pytest


@pytest.mark.parametrize("ranks", [1, 3])
def test_scenes_are_timed_beside_their_accuracy(weft, scene, tmp_path, ranks):
    said = weft("bench", "scenes", scene, "-o", tmp_path / "b", "--repeat", 2, "--states", 3,
                "--json", ranks=ranks).stdout
    assert json.loads(said) == json.loads((tmp_path / "b/bench.json").read_text())
    result = json.loads(said)["scène 1"]
    assert (result["vertices"], result["steps"], result["frames"]) == (84, 12, 4)
    assert result["frames_with_intersections"] == 0 and 1 < result["stretch"] < 1.1
    assert result["solver_iterations"] > result["iterations"] >= 12
    assert 0 < sum(result["seconds"].values()) <= result["wall_seconds"]
    assert len(result["step_errors"]) == 3 and 0 < max(result["step_errors"]) < 3e-4
    assert "blender" not in result  # its obstacle moves


@pytest.mark.skipif(shutil.which("blender") is None, reason="Blender is not installed")
def test_blender_falls_at_the_scenes_pace(weft, tmp_path):
    (tmp_path / "fall.toml").write_text(
        "[time]\nduration = 0.12\n[[cloth]]\ngrid = { size = [1, 1], vertices = [3, 3] }")
    said = weft("bench", "scenes", tmp_path / "fall.toml", "-o", tmp_path, "--repeat", 1).stdout
    assert "Blender" in said
    height = float((tmp_path / "fall/blender/frames/3.obj").read_text().split()[3])
    assert height == pytest.approx(-9.81 * 0.12**2 / 2, rel=0.05)


def test_bad_input_is_refused_before_any_run(weft, scene, tmp_path):
    def refusal(*words):
        return weft("bench", *words, status=2).stderr

    assert "bench scenes, bench steps" in refusal()
    assert "'bench scenes'?" in refusal("scene")
    assert "--repeat" in refusal("scenes", "--repeat", 0)
    assert "same name" in refusal("scenes", scene, scene, "-o", tmp_path / "b")
    assert "missing.toml" in refusal("scenes", scene, "missing.toml", "-o", tmp_path / "b")
    assert not (tmp_path / "b").exists()
    weft("run", scene, "-o", tmp_path / scene.stem)
    assert "--overwrite" in refusal("scenes", scene, "-o", tmp_path)
    assert "--side" in refusal("kernels", "--side", 1)
    assert "Google Benchmark" in refusal("kernels", "--", "--nonsense")


@pytest.mark.parametrize("ranks", [1, 2])
def test_steps_from_a_saved_state_are_counted_and_leave_it_alone(weft, scene, tmp_path, ranks):
    run = tmp_path / "run"
    weft("run", scene, "-o", run)
    before = {file.name: file.read_bytes() for file in run.iterdir()}

    def counts(*words):
        said = weft("bench", "steps", run, "--steps", 3, "--json", *words, ranks=ranks).stdout
        return json.loads(said)[str(run)]

    usual, tight = counts(), counts("--set", "integrator.tolerance=1e-5", "--repeat", 1)
    assert tight["iterations"] > usual["iterations"] >= 3 and usual["wall_seconds"] > 0
    assert (usual["reductions"] > 0) == (ranks > 1)
    assert before == {file.name: file.read_bytes() for file in run.iterdir()}
    assert "no such checkpoint" in weft("bench", "steps", run, tmp_path, status=2).stderr


def test_kernels_report_rates(weft):
    said = weft("bench", "kernels", "--side", 20, "--", "--benchmark_min_time=0.001",
                "--benchmark_format=json").stdout
    results = {entry["name"]: entry for entry in json.loads(said)["benchmarks"]}
    assert results["solver/product"]["bytes"] > 0 and results["memory/read"]["bytes"] > 0
    assert results["detection/search"]["triangles"] > 0


@pytest.mark.slow
def test_the_benchmark_scenes_converge_and_stay_clean(weft, tmp_path):
    said = weft("bench", "scenes", "-o", tmp_path, "--repeat", 1, "--no-blender", "--json",
                timeout=1200).stdout
    for name, result in json.loads(said).items():
        assert result["frames_with_intersections"] == 0, name
        assert len(result["step_errors"]) == 5 and max(result["step_errors"]) < 3e-4, name
