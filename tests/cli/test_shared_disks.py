"""Runs on a disk that acts as NFS does between machines. See tests/faults/nfs.cpp."""

import signal
import subprocess
import sys
from collections import defaultdict
from xml.etree import ElementTree

import pytest

from runs import (BUILD, EXACT, PROGRAM, SANITIZER, frames, python, record, same_run, start,
                  step_count, wait_until)

NFS = {"LD_PRELOAD": f"{SANITIZER} {BUILD}/lib/libweft_nfs.so"}
# Large enough for each array to span several pages.
WIDE = ["--set=cloth.0.grid.vertices=[90,90]", "--set=world.gravity=[0,0,0]",
        "--set=collision.response=none", "--set=time.step=0.04", "--set=checkpoint.every=0", *EXACT]


def finish(process):
    said = process.communicate(timeout=600)[1]
    return process.returncode, said


def log_of(path):
    return [line.split() for line in path.read_text().splitlines()]


def test_ranks_share_no_page_and_no_draft_name(weft, tiny, tmp_path):
    out, log = tmp_path / "out", tmp_path / "log"
    assert finish(start("run", tiny, "-o", out, *WIDE, ranks=3, **NFS, WEFT_NFS_LOG=log))[0] == 0
    assert finish(start("resume", out, "--set=time.duration=0.12", ranks=2, **NFS))[0] == 0
    weft("run", tiny, "-o", tmp_path / "plain", *WIDE, "--set=time.duration=0.12")
    assert same_run(out, tmp_path / "plain")

    writers, drafts = defaultdict(set), set()
    for rank in range(3):
        for action, name, _, offset, count in log_of(tmp_path / f"log{rank}"):
            if name.startswith("checkpoint.h5."):
                drafts.add(name)
            file = "cloth" if name.startswith("cloth.vtkhdf") else name
            for page in range(int(offset) >> 16, (int(offset) + int(count) + 65535) >> 16):
                writers[file, page].add(rank)
    assert len(drafts) == 3 and {tuple(ranks) for ranks in writers.values()} == {(0,), (1,), (2,)}


def test_a_checkpoint_that_does_not_read_back_leaves_the_last_one(weft, tiny, tmp_path):
    weft("run", tiny, "-o", tmp_path / "out", *WIDE)
    before = (tmp_path / "out/checkpoint.h5").read_bytes()
    status, said = finish(start("resume", tmp_path / "out", "--set=time.duration=0.12", ranks=2,
                                **NFS, WEFT_NFS_LOSE="checkpoint"))
    assert status == 1 and "did not read back" in said
    assert (tmp_path / "out/checkpoint.h5").read_bytes() == before


def test_every_series_is_synced_before_a_checkpoint(scene, tmp_path):
    scene.write_text(scene.read_text() + "[[hair]]\nstyle = { segments = 2, curves = "
                     "[[[0, 0, 1], [0.1, 0, 1]]] }")
    process = start("run", scene, "-o", tmp_path / "out", "--set=time.duration=0.04", **NFS,
                    WEFT_NFS_LOG=tmp_path / "log")
    assert finish(process)[0] == 0
    unsynced, seen = set(), set()
    for action, name, inode, *_ in log_of(tmp_path / "log"):
        if name.startswith("checkpoint.h5."):
            assert not unsynced
        elif ".vtkhdf" in name:
            (unsynced.add if action == "write" else unsynced.discard)(inode)
            seen.add(name.partition(".")[0])
    assert seen == {"cloth", "obstacles", "hair"}


@pytest.mark.parametrize("reader", ["h5py.File(sys.argv[1] + '/cloth.vtkhdf')",
                                    "weft.open_run(sys.argv[1])"], ids=["h5py", "weft"])
def test_a_reader_does_not_hold_up_the_run(tiny, tmp_path, reader):
    run = start("run", tiny, "-o", tmp_path / "out", "--set=time.duration=1e5",
                "--set=time.frame_rate=10", **NFS)
    wait_until(lambda: step_count(tmp_path / "out") > 0)
    holder = subprocess.Popen(
        ["env", f"LD_PRELOAD={NFS['LD_PRELOAD']}", f"PYTHONPATH={BUILD}/python", sys.executable,
         "-c", f"import sys, h5py, weft; held = {reader}; print(flush=True); input()",
         tmp_path / "out"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    try:
        assert holder.stdout.readline()
        seen = step_count(tmp_path / "out")
        wait_until(lambda: step_count(tmp_path / "out") > seen + 50, seconds=30)
        run.send_signal(signal.SIGUSR1)
        assert run.wait(60) == 75 and record(tmp_path / "out")["status"] == "stopped"
    finally:
        run.kill()
        holder.communicate(b"\n")


def bytes_written(*words):
    script = '"$@" && grep wchar /proc/$$/io'
    return int(subprocess.check_output(["sh", "-c", script, "sh", *map(str, words)]).split()[-1])


def test_a_run_writes_in_proportion_to_its_frames(tiny, tmp_path):
    few, many = (bytes_written(PROGRAM, "run", tiny, "-q", "-o", tmp_path / str(seconds),
                               "--set=time.step=0.04", f"--set=time.duration={seconds}")
                 for seconds in (4, 16))
    assert many < 5 * few and len(frames(tmp_path / "16", arrays=[])) == 401
    assert "<?room" not in (tmp_path / "16/cloth.xdmf").read_text()


@pytest.mark.slow
def test_so_does_a_program_that_records(tiny, tmp_path):
    program = """import sys, weft
with weft.Simulation(sys.argv[1], sys.argv[2], changes={"time.step": 0.04}) as cloth:
    cloth.advance(float(sys.argv[3]))
print([line.split()[1] for line in open("/proc/self/io") if "wchar" in line][0])"""
    few, many = (int(python("-c", program, tiny, tmp_path / str(seconds), seconds).stdout)
                 for seconds in (40, 160))
    assert many < 5 * few


def test_the_index_of_a_killed_run_has_its_frames(tiny, tmp_path):
    run = start("run", tiny, "-o", tmp_path / "out", "--set=time.duration=1e5",
                "--set=time.step=0.04")
    wait_until(lambda: step_count(tmp_path / "out") > 60)
    run.kill()
    run.wait()
    times = ElementTree.parse(tmp_path / "out/cloth.xdmf").findall(".//Time")
    stored = [frame[0] for frame in frames(tmp_path / "out", arrays=[])]
    assert [float(time.get("Value")) for time in times] in (stored, stored[:-1])
