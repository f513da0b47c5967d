import csv
import shutil
import signal

import pytest
from runs import BUILD, points, record, start, step_count, wait_until


def study_file(scene, text):
    path = scene.parent / "étude.toml"
    path.write_text(f'scene = "{scene.name}"\n{text}', encoding="utf-8-sig", newline="\r\n")
    return path


def rows_of(folder):
    with open(folder / "study.csv") as file:
        return list(csv.DictReader(file))


def test_a_grid_is_run_once_and_tabulated(weft, scene, tmp_path):
    text = """ranks = [1, 2]
        set.parallel.reproducible = true
        reference.integrator.tolerance = 1e-4
        [grid]
        "integrator.tolerance" = [1e-4, 0.1]"""
    out = tmp_path / "out"
    weft("study", study_file(scene, text), "-o", out)
    reference, *rows = rows_of(out)
    assert [(row["integrator.tolerance"], row["ranks"]) for row in rows] == [
        ("0.0001", "1"), ("0.0001", "2"), ("0.1", "1"), ("0.1", "2")]
    assert [float(row["distance"]) > 0 for row in rows] == [False, False, True, True]
    assert float(rows[0]["iterations"]) > float(rows[2]["iterations"]) >= 12
    assert all(row["intersections"] == "0" and float(row["leaf_tests"]) > 0 for row in rows)
    assert record(out / rows[1]["folder"])["ranks"] == 2 and reference["status"] == "done"
    assert (out / "study.png").stat().st_size > 10000

    weft("study", study_file(scene, text.replace("[1e-4,", "[0.01, 1e-4,")), "-o", out)
    assert rows_of(out)[3:] == rows and len(list((out / "runs").iterdir())) == 6


def test_runs_that_go_wrong_stay_in_the_table(weft, scene, tmp_path):
    text = """plugins = ['libweft_bad_plugins.so']
        timeout = 3
        case = [
          { name = '=50% | $a_b$ <&>', set.collision.ccd = "cubic" },
          { name = "crash", set.collision.detector = "crashing" },
          { name = "buried", set.cloth.0.translate = [0, 0, -1] },
          { name = "stuck", set.integrator = { max_iterations = 1, tolerance = 1e-9 } },
          { name = "long", set.time = { duration = 1e4, frame_rate = 1 } },
        ]"""
    weft("study", study_file(scene, text), "-o", tmp_path / "out", WEFT_PLUGIN_PATH=BUILD / "lib")
    rows = rows_of(tmp_path / "out")
    assert [row["status"] for row in rows] == [
        "refused", "failed", "refused", "failed", "timed out"]
    assert "needs a CCD" in rows[0]["message"] and "stopped at" in rows[3]["message"]
    assert rows[0]["case"] == "'=50% | $a_b$ <&>"
    assert r"=50% \| \$a\_b\$ &lt;&amp;&gt;" in (tmp_path / "out/study.md").read_text()
    assert r"=50\% \textbar{} \$a\_b\$" in (tmp_path / "out/study.tex").read_text()


def test_a_study_reruns_what_a_changed_mesh_or_library_affects(weft, tmp_path):
    library = shutil.copy(BUILD / "lib/libspheres.so", tmp_path)
    (tmp_path / "scene.toml").write_text('time.duration = 0.04\n[[cloth]]\nmesh = "sheet.obj"')
    study = study_file(tmp_path / "scene.toml", "grid.collision.detector = ['bvh', 'spheres']")

    def runs_with(width, *options):
        (tmp_path / "sheet.obj").write_text(f"v 0 0 0\nv {width} 0 0\nv 0 0.2 0\nf 1 2 3\n")
        weft("study", study, "-o", tmp_path / "out", "--plugin", library, *options,
             WEFT_PYTHON="true")
        return [tmp_path / "out" / row["folder"] for row in rows_of(tmp_path / "out")]

    first, second = runs_with(0.2), runs_with(2.0)
    assert [points(run, 0)[1, 0] for run in first + second] == [0.2, 0.2, 2, 2]
    with open(library, "ab") as file:
        file.write(b"rebuilt")
    third = runs_with(2.0)
    assert third[0] == second[0] and third[1] != second[1]
    assert runs_with(2.0, "--overwrite") == third
    assert sorted((tmp_path / "out/runs").iterdir()) == sorted(third)


def test_a_study_that_is_stopped_goes_on(weft, scene, tmp_path):
    text = "set = { time.duration = 3, obstacle.0.motion.stop = 0.2 }"
    words = ["study", study_file(scene, text), "-o", tmp_path / "out"]
    process = start(*words)
    wait_until(lambda: any(step_count(run) > 2 for run in tmp_path.glob("out/runs/*")))
    process.send_signal(signal.SIGTERM)
    assert process.wait(60) == 75
    weft(*words)
    [row] = rows_of(tmp_path / "out")
    assert (row["status"], row["simulated_time"]) == ("done", "3")
    assert len(record(tmp_path / "out" / row["folder"])["starts"]) == 2


@pytest.mark.parametrize("text, words", [
    ("grid.collision.detecter = ['bvh']", "did you mean 'detector'"),
    ("grid.collision.detector = []", "this list is empty"),
    ("timout = 3", "did you mean 'timeout'"),
    ("[grid]\n" + "".join(f"k{k} = [1, 2, 3]\n" for k in range(40)), "over the limit"),
], ids=range(4))
def test_a_bad_study_is_refused_before_any_run(weft, scene, tmp_path, text, words):
    said = weft("study", study_file(scene, text), "-o", tmp_path / "out", status=2).stderr
    assert "étude.toml" in said and words in said and not (tmp_path / "out").exists()
