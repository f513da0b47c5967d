"""Detectors and CCD methods that are written in Python."""

import json

import pytest
from runs import ROOT, python, record

FAULTY = """
import sys, weft
sys.path.append({examples!r})
from own_collision_methods import AllPairs

class Forgetful(AllPairs):
    def find(self, boxes, others):
        return [] if others is not None else super().find(boxes, others)

class Reckless(weft.Ccd):
    def safe_times(self, queries):
        return [1] * len(queries.kinds)

class Broken(weft.Detector):
    def find(self, boxes, others):
        return [[0, len(boxes) + 5]]

for kind, method in (("detector", Forgetful), ("ccd", Reckless), ("detector", Broken)):
    weft.register(method.__name__.lower(), method)
    print(weft.check_plugin(kind, method.__name__.lower(), "failures"))
"""


@pytest.mark.slow
@pytest.mark.parametrize("ranks", [1, 2])
def test_the_example_passes_its_checks_and_runs(weft, tmp_path, ranks):
    result = python(ROOT / "examples/python/own_collision_methods.py", "run", ranks=ranks,
                    folder=tmp_path)
    assert result.stdout.count("passes") == 2 * ranks
    assert record(tmp_path / "run")["status"] == "done"
    weft("audit", tmp_path / "run")


def test_faults_are_found_with_the_smallest_input(tmp_path):
    script = FAULTY.format(examples=str(ROOT / "examples/python"))
    forgetful, reckless, broken = python("-c", script, folder=tmp_path).stdout.splitlines()
    assert "misses own element 0" in forgetful and "meets at" in reckless
    assert "pairs of indices" in broken
    boxes = json.loads((tmp_path / "failures/detector-forgetful-overlaps.json").read_text())
    assert sum(map(len, boxes.values())) == 2
    assert len(json.loads((tmp_path / "failures/ccd-reckless-crossing.json").read_text())["x"]) == 4
