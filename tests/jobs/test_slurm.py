"""The scripts in jobs/, on a private single-node Slurm that has only a loopback interface."""

import csv
import os
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest
from runs import EXACT, PROGRAM, ROOT, record, same_run, step_count, wait_until

pytestmark = pytest.mark.slow

CONFIGURATION = """
ClusterName=weft
SlurmctldHost={host}(127.0.0.1)
SlurmUser=root
AuthInfo=socket={folder}/munge.socket,cred_expire=5
StateSaveLocation={folder}
SlurmdSpoolDir={folder}
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=pmix
SelectType=select/cons_tres
SchedulerParameters=sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=ALL Default=YES State=UP
"""


@pytest.fixture(scope="module")
def slurm():
    """Runs a command on the cluster, in a folder, and returns what it prints."""
    if os.geteuid() != 0 or not shutil.which("slurmctld"):
        pytest.skip("this needs root, and Debian's slurmctld, slurmd, slurm-client and munge")
    # Short, since it holds sockets.
    folder, host = Path(tempfile.mkdtemp(prefix="slurm")), socket.gethostname().split(".")[0]
    (folder / "slurm.conf").write_text(CONFIGURATION.format(host=host, folder=folder))
    (folder / "munge.key").write_bytes(os.urandom(128))
    (folder / "munge.key").chmod(0o600)
    variables = {**os.environ, "SLURM_CONF": folder / "slurm.conf", "WEFT": PROGRAM,
                 "OMPI_MCA_mpi_yield_when_idle": "1"}
    # Slurm's resolver wants some address beside 127.0.0.1.
    keeper = subprocess.Popen(
        ["unshare", "--net", "sh", "-c",
         "ip link set lo up && ip address add 192.0.2.1/32 dev lo && echo up && cat"],
        stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert keeper.stdout.readline() == b"up\n"
    inside = ["nsenter", f"--net=/proc/{keeper.pid}/ns/net"]

    def command(*words, cwd=folder, check=True):
        return subprocess.run([*inside, *map(str, words)], env=variables, cwd=cwd, check=check,
                              stdout=subprocess.PIPE, text=True, timeout=300).stdout.strip()

    def daemon(*words):
        return subprocess.Popen([*inside, *words], env=variables, stderr=subprocess.DEVNULL)

    daemons = [daemon("munged", "--foreground", "--force", *(
        f"--{option}={folder}/munge.{name}" for option, name in
        [("socket", "socket"), ("key-file", "key"), ("pid-file", "pid"), ("seed-file", "seed")]))]
    try:
        wait_until((folder / "munge.socket").exists)
        daemons += [daemon("slurmctld", "-D"), daemon("slurmd", "-D")]
        wait_until(lambda: command("sinfo", "-h", "-o", "%t", check=False) == "idle", 60)
        yield command
        command("scancel", "--partition=all")
    finally:
        for process in [*reversed(daemons), keeper]:
            process.terminate()
            process.wait()
        shutil.rmtree(folder)


def wait_for_queue(slurm):
    wait_until(lambda: slurm("squeue", "-h") == "", 300, pause=0.5)


def test_one_run(slurm, weft, scene, tmp_path):
    slurm("sbatch", "--wait", "--ntasks=3", ROOT / "jobs/run.sbatch", scene, "a $run", *EXACT,
          cwd=tmp_path)
    weft("run", scene, "-o", tmp_path / "plain", *EXACT)
    assert record(tmp_path / "a $run")["ranks"] == 3
    assert same_run(tmp_path / "a $run", tmp_path / "plain")


def test_tasks_without_slurms_mpi_plugin_are_refused(slurm, scene, tmp_path):
    said = slurm("sh", "-c", 'srun --mpi=none -n 2 "$WEFT" run "$0" -o out 2>&1; echo "status $?"',
                 scene, cwd=tmp_path)
    assert "MPI has not joined them" in said and said.endswith("status 2")
    assert not (tmp_path / "out").exists()


def test_a_run_requeues_itself_when_its_time_is_nearly_up(slurm, weft, scene, tmp_path):
    settings = [*EXACT, "--set", "time.duration=4", "--set", "obstacle.0.motion.stop=0.2"]
    job = slurm("sbatch", "--parsable", "--ntasks=2", ROOT / "jobs/requeue.sbatch", scene, "out",
                *settings, cwd=tmp_path)
    wait_until(lambda: step_count(tmp_path / "out") > 5)
    slurm("scancel", "--signal=USR1", job)  # as --signal does
    wait_for_queue(slurm)
    weft("run", scene, "-o", tmp_path / "plain", *settings)
    assert len(record(tmp_path / "out")["starts"]) == 2
    assert same_run(tmp_path / "out", tmp_path / "plain")


def test_the_time_limit_itself_sends_that_signal(slurm, scene, tmp_path):
    job = slurm("sbatch", "--parsable", "--time=2", "--signal=USR1@80",
                ROOT / "jobs/requeue.sbatch", scene, "out", "--set", "time.duration=1e4",
                "--set", "time.frame_rate=0.1", "--set", "obstacle.0.motion.stop=0.2", cwd=tmp_path)
    wait_until(lambda: step_count(tmp_path / "out") > 0)
    wait_until(lambda: len(record(tmp_path / "out")["starts"]) == 2, pause=0.5)
    slurm("scancel", job)
    wait_for_queue(slurm)
    last = record(tmp_path / "out")
    assert last["starts"][1]["from"] == last["starts"][0]["to"] > 0
    assert len(last["starts"]) == 2


def test_a_study_is_a_job_array(slurm, scene, tmp_path):
    lines = (ROOT / "jobs/study.txt").read_text() + "\ncheckpoint.wall_limit=1e-6 time.step=0.04"
    (tmp_path / "study.txt").write_text(lines, encoding="utf-8-sig", newline="\r\n")
    slurm("sbatch", "--array=1-5", ROOT / "jobs/study.sbatch", scene, "study.txt", "out",
          cwd=tmp_path)
    wait_for_queue(slurm)
    records = [record(tmp_path / f"out/{task}") for task in range(1, 6)]
    assert [each["status"] for each in records] == ["done"] * 5
    assert [each["scene"]["collision"]["friction"] for each in records] == [0.1, 0.5, 0.1, 0.5, 0.3]
    assert len(records[4]["starts"]) == 3


@pytest.mark.parametrize("kind, vertices", [("strong", [84] * 3), ("weak", [4096, 8100, 15876])])
def test_scaling_studies_end_in_a_report(slurm, scene, tmp_path, kind, vertices):
    slurm(ROOT / f"jobs/{kind}-scaling.sh", *[scene] * (kind == "strong"), "out", 1, 2, 4,
          cwd=tmp_path)
    wait_for_queue(slurm)
    with open(tmp_path / "out/scaling.csv") as file:
        rows = [(int(row["ranks"]), int(row["vertices"])) for row in csv.DictReader(file)]
    assert rows == list(zip([1, 2, 4], vertices))
