"""What can go wrong between a scheduler and weft. Slurm's commands are stand-ins here."""

import os
import platform
import shutil
import subprocess

import pytest

from runs import BUILD, PROGRAM, ROOT, SANITIZER, python, record


def test_tasks_that_mpi_has_not_joined_are_refused(weft, tiny, tmp_path):
    step = {"SLURM_NTASKS": "4", "SLURM_STEP_NUM_TASKS": "4", "SLURM_PROCID": "1"}
    said = weft("run", tiny, "-o", tmp_path / "out", status=2, **step).stderr
    assert "4 tasks" in said and "--mpi=pmix" in said and not (tmp_path / "out").exists()
    assert "4 tasks" in python("-c", "import weft; weft.rank()", status=1, **step).stderr
    weft("check", tiny, SLURM_NTASKS="4")  # as in a batch script
    weft("check", tiny, ranks=2, **step)  # whose daemons srun has started


@pytest.fixture
def job(tmp_path, tiny):
    """Runs a script with an srun that ends with a given status, and says if it was requeued."""
    for name, text in [("srun", '"$@"\nexit ${MASK:-$?}'), ("scontrol", 'echo "$@" > requeued')]:
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    variables = {**os.environ, "PATH": f"{tmp_path}:{os.environ['PATH']}", "WEFT": PROGRAM,
                 "SLURM_JOB_ID": "7", "SLURM_ARRAY_JOB_ID": "7", "SLURM_ARRAY_TASK_ID": "1"}

    def run(script, *words, mask=""):
        (tmp_path / "requeued").unlink(missing_ok=True)
        status = subprocess.run(["bash", ROOT / "jobs" / script, tiny, *words], cwd=tmp_path,
                                env={**variables, "MASK": str(mask)}).returncode
        return status, (tmp_path / "requeued").exists()
    return run


@pytest.mark.parametrize("script", ["requeue.sbatch", "study.sbatch"])
def test_a_job_is_requeued_by_its_record(job, tmp_path, script):
    settings = ["checkpoint.wall_limit=1e-6", "time.step=0.04"]
    (tmp_path / "settings").write_text(" ".join(settings))
    words = (["settings", "out"] if script == "study.sbatch" else
             ["out/1", *(f"--set={each}" for each in settings)])
    assert job(script, *words, mask=138) == (75, True)

    # The record still says "stopped", but this job has not written it.
    checkpoint = (tmp_path / "out/1/checkpoint.h5").read_bytes()
    (tmp_path / "out/1/checkpoint.h5").write_text("damaged")
    assert job(script, *words) == (2, False)

    (tmp_path / "out/1/checkpoint.h5").write_bytes(checkpoint)
    assert job(script, *words, mask=75) == (0, False)
    assert record(tmp_path / "out/1")["status"] == "done"


def test_a_requeued_job_keeps_its_libraries(job):
    words = ["out", "--plugin", BUILD / "lib/libspheres.so", "--set=collision.detector=spheres",
             "--set=checkpoint.wall_limit=1e-6", "--set=time.step=0.04"]
    assert [job("requeue.sbatch", *words) for _ in range(2)] == [(75, True), (0, False)]


def test_a_build_for_a_newer_processor_says_so():
    if SANITIZER or platform.machine() != "x86_64" or not shutil.which("qemu-x86_64"):
        pytest.skip("this needs qemu-user on x86-64, and a build without sanitizers")
    if "WEFT_NATIVE:BOOL=ON" not in (BUILD / "CMakeCache.txt").read_text():
        pytest.skip("this build is portable")
    result = subprocess.run(["qemu-x86_64", "-cpu", "Nehalem", PROGRAM, "--version"],
                            capture_output=True, text=True)
    assert result.returncode == 2 and "instructions avx," in result.stderr
    assert "--portable" in result.stderr


def test_a_programs_own_message_is_left_alone():
    pytest.importorskip("mpi4py")
    said = python("-c", """from mpi4py import MPI
import weft
comm = MPI.COMM_WORLD
if comm.rank == 0:
    assert weft.ranks() == 2
cloth = weft.Simulation({"cloth": [{"grid": {"size": [0.2, 0.2], "vertices": [5, 5]}}]})
sent = [comm.isend(tag, dest=0, tag=tag) for tag in range(4) if comm.rank == 1]
cloth.step()
cloth.positions()
if comm.rank == 0:
    print([comm.recv(source=1, tag=tag) for tag in range(4)])
MPI.Request.waitall(sent)""", ranks=2).stdout
    assert said == "[0, 1, 2, 3]\n"
