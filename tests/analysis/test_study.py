import csv
import signal

import pytest
from runs import PROGRAM, record, start, step_count, wait_until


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
    text = f"""plugins = ['{PROGRAM.parent.parent}/lib/libweft_bad_plugins.so']
        timeout = 3
        case = [
          {{ name = '=50% | $a_b$ <&>', set.collision.ccd = "cubic" }},
          {{ name = "crash", set.collision.detector = "crashing" }},
          {{ name = "buried", set.cloth.0.translate = [0, 0, -1] }},
          {{ name = "stuck", set.integrator = {{ max_iterations = 1, tolerance = 1e-9 }} }},
          {{ name = "long", set.time = {{ duration = 1e4, frame_rate = 1 }} }},
        ]"""
    weft("study", study_file(scene, text), "-o", tmp_path / "out")
    rows = rows_of(tmp_path / "out")
    assert [row["status"] for row in rows] == [
        "refused", "failed", "refused", "failed", "timed out"]
    assert "needs a CCD" in rows[0]["message"] and "stopped at" in rows[3]["message"]
    assert rows[0]["case"] == "'=50% | $a_b$ <&>"
    assert r"=50% \| \$a\_b\$ &lt;&amp;&gt;" in (tmp_path / "out/study.md").read_text()
    assert r"=50\% \textbar{} \$a\_b\$" in (tmp_path / "out/study.tex").read_text()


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
