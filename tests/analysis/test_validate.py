import csv
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from runs import PROGRAM

CHEAP = ["capstan", "end-shear", "measured", "momentum", "pull-out", "strip", "time-order"]
# Where ranks outnumber cores, each of the slope's many short steps waits for a turn.
DEAR = ["cantilever", "cusick", "hemisphere", "layers", "sheared-membrane", "slit-plate", "slope",
        "stretched-sheet"]


def verdicts(folder):
    return {row["verdict"] for row in csv.DictReader((folder / "results.csv").open())}


def test_these_are_all_the_cases(root):
    assert sorted(CHEAP + DEAR) == sorted(f.stem for f in (root / "configs/validate").iterdir())


@pytest.mark.parametrize("cases, ranks", [
    (CHEAP, 1),
    *(pytest.param([case], 3, marks=pytest.mark.longer) for case in CHEAP),
    pytest.param(DEAR, 1, marks=pytest.mark.longer),
], ids=str)
def test_quick_sizes_pass(weft, tmp_path, cases, ranks):
    def check(case):
        weft("validate", case, "--quick", "-o", tmp_path / case, ranks=ranks, timeout=300)
        assert "pass" in verdicts(tmp_path / case / case)
        assert (tmp_path / case / case / "plot.png").stat().st_size > 5000

    with ThreadPoolExecutor(2) as pool:
        list(pool.map(check, cases))


@pytest.mark.slow
def test_full_sizes_pass(weft, tmp_path):
    assert "15 of 15" in weft("validate", "-o", tmp_path, timeout=7200).stdout


@pytest.mark.slow
def test_the_dear_cases_pass_on_three_ranks_too(weft, tmp_path):
    said = weft("validate", *DEAR, "--quick", "-o", tmp_path, ranks=3, timeout=3600).stdout
    assert "8 of 8" in said


def test_the_commands_that_it_leaves_repeat_its_runs(weft, tmp_path):
    weft("validate", "Momentum", "-o", tmp_path)
    path = f"{PROGRAM.parent}:{os.environ['PATH']}"
    subprocess.run(["sh", "-e", "momentum/commands.sh"], cwd=tmp_path, check=True,
                   env={**os.environ, "PATH": path}, capture_output=True)
    first, again = (tmp_path / name / "bdf2/cloth.vtkhdf" for name in ("momentum", "again"))
    assert first.read_bytes() == again.read_bytes()


def test_an_unknown_case_is_refused(weft, tmp_path):
    assert "'capstan'?" in weft("validate", "capstain", "-o", tmp_path, status=2).stderr
