"""Starts weft in the background, and reads what it leaves."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from xml.etree import ElementTree

import h5py
import pytest

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("WEFT_BUILD", "build")
PROGRAM = BUILD / "bin/weft"
# The runtime of a build with sanitizers, which must be loaded before any other library.
SANITIZER = os.environ.get("WEFT_SANITIZER", "")
PATIENCE = 10 if SANITIZER else 1
EXACT = ["--set", "parallel.reproducible=true"]
ARRAYS = ["Points", "PointData/velocity", "PointData/contact_force", "PointData/pressure",
          "CellData/stretch"]
TINY_SCENE = """time.duration = 0.08
[[cloth]]
grid = { size = [0.2, 0.2], vertices = [5, 5] }
pin = [{ vertices = [0, 4] }]
"""
BAG_SCENE = """time.duration = 0.04
sew = { fit = 0.04, speed = 1 }
[[cloth]]
edge_length = 0.1
pattern.panel = [
  { name = "a", outline = [[0, 0], [0.2, 0], [0.2, 0.2], [0, 0.2]], translate = [0, -0.02, 0] },
  { name = "b", like = "a", translate = [0, 0.02, 0] },
]
pattern.seam = [{ join = ["a.1", "b.1"] }]
"""


def start(*words, ranks=1, **variables):
    launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
    settings = [f"{name}={value}" for name, value in variables.items()]
    return subprocess.Popen([*launcher, "env", *settings, PROGRAM, *map(str, words)], text=True,
                            stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)


def faults(folder, kind, at):
    """Variables that make the `at`th write of a process into a folder kill it, or fail for good."""
    return {"LD_PRELOAD": f"{SANITIZER} {BUILD}/lib/libweft_faults.so",
            "WEFT_FAULT_FOLDER": folder, "WEFT_FAULT": kind, "WEFT_FAULT_AT": at}


def ranks_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [int(child) for child in children] or [process.pid]


def kill_ranks(process):
    for rank in ranks_of(process):
        with suppress(ProcessLookupError):  # the launcher may have been quicker
            os.kill(rank, signal.SIGKILL)


def wait_until(condition, seconds=120, pause=0.005):
    deadline = time.monotonic() + seconds * PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(pause)


def record(run):
    return json.loads((run / "run.json").read_text())


def tree(folder):
    """The bytes of every file under a folder."""
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


def step_count(run):
    return (run / "steps.csv").read_text().count("\n") - 1 if (run / "steps.csv").exists() else 0


def steps(run):
    """Without the columns that depend on the machine or the partition."""
    if not (run / "steps.csv").exists():
        return []
    with open(run / "steps.csv") as file:
        return [{**row, "seconds": 0, "imbalance": 0} for row in csv.DictReader(file)]


def frames(run, name="cloth", arrays=ARRAYS):
    """The bytes of each complete frame, which the XDMF file must not be ahead of."""
    index, data = run / f"{name}.xdmf", run / f"{name}.vtkhdf"
    listed = len(ElementTree.parse(index).findall(".//Time")) if index.exists() else 0
    if not data.exists():
        return []
    with h5py.File(data) as file:
        count = file["VTKHDF/Steps"].attrs["NSteps"]
        assert listed <= count
        return [[file["VTKHDF/Steps/Values"][k], *(file[f"Frames/{k}/{array}"][:].tobytes()
                                                   for array in arrays)] for k in range(count)]


def same_run(a, b):
    return frames(a) == frames(b) != [] and steps(a) == steps(b)


def points(run, frame, name="cloth"):
    with h5py.File(run / f"{name}.vtkhdf") as file:
        return file[f"Frames/{frame}/Points"][:]


def table(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def python(*words, ranks=1, status=0, folder=ROOT, **variables):
    """Runs a Python that has the package, and checks its exit status."""
    launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
    variables = {"PYTHONPATH": BUILD / "python", "OPENBLAS_NUM_THREADS": 1, **variables}
    if SANITIZER:
        variables["LD_PRELOAD"] = SANITIZER
    settings = [f"{name}={value}" for name, value in variables.items()]
    result = subprocess.run([*launcher, "env", *settings, sys.executable, *map(str, words)],
                            cwd=folder, capture_output=True, text=True, timeout=120 * PATIENCE)
    assert status is None or result.returncode == status, result.stdout + result.stderr
    return result


def run_in_blender(script, *words):
    program = shutil.which("blender")
    if not program:
        pytest.skip("Blender is not installed")
    # Debian's Blender takes its modules from the first Python on the PATH, which may lack NumPy.
    path = os.pathsep.join([str(Path(program).parent), os.environ["PATH"]])
    subprocess.run([program, "--background", "--factory-startup", "--python-exit-code", "1",
                    "--python", script, "--", *words], check=True, timeout=300,
                   env={**os.environ, "PATH": path})
