import json
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import h5py
import numpy as np
import pytest


def test_check_accepts_every_shipped_scene(weft, root):
    scenes = [*(root / "configs").glob("*.toml"), *(root / "configs/validate").glob("*.toml")]
    with ThreadPoolExecutor(2) as pool:
        assert all(pool.map(lambda scene: "memory" in weft("check", scene).stdout, scenes))


@pytest.mark.parametrize("page", ["plugins", "commands"])
def test_the_reference_pages_are_as_the_declarations_give_them(weft, root, page):
    assert weft("reference", page).stdout == (root / f"docs/{page}.md").read_text()


@pytest.mark.parametrize("typed, offered", [
    ("re", "reference render resume"), ("bench c", "ccd"), ("run a", ""),
    ("run a.toml --o", "--output --overwrite"),
])
def test_bash_completes_commands_and_options(weft, typed, offered):
    script = weft("completion", "bash").stdout + f"""
        COMP_WORDS=(weft {typed}) COMP_CWORD={len(typed.split())}
        _weft; echo "${{COMPREPLY[*]}}" """
    assert subprocess.check_output(["bash", "-c", script], text=True).strip() == offered


def test_list_takes_a_kind(weft):
    assert "tolerance = 0.01 m/s" in weft("list", "Integrators").stdout
    assert "drag = 0 1/s" in weft("list", "world").stdout
    assert "young, in Pa" in weft("list", "fabric").stdout
    assert "did you mean 'detector'" in weft("list", "detecter", status=2).stderr


def test_audit_is_the_same_on_any_rank_count(weft, small_run):
    one, three = (json.loads(weft("audit", small_run, "--json", ranks=n).stdout) for n in (1, 3))
    assert one == three and one["intersections"] == 0 and len(one["frames"]) == 4


def test_audit_reads_a_folder_in_natural_order(weft, tmp_path):
    for name, width in [("f10.obj", 3), ("f2.OBJ", 2), ("f1.obj", 1)]:
        (tmp_path / name).write_text(f"v 0 0 0\nv {width} 0 0\nv 0 1 0\nf 1 2 3\n")
    frames = json.loads(weft("audit", tmp_path, "--json").stdout)["frames"]
    assert [(f["time"], f["stretch"]) for f in frames] == [(0, 1), (0.04, 2), (0.08, 3)]


def test_newer_and_damaged_runs_are_refused(weft, small_run, tmp_path):
    copy = shutil.copy(small_run / "cloth.vtkhdf", tmp_path)
    with h5py.File(copy, "r+") as file:
        file.attrs["weft_format"] = 99
    assert "format 99" in weft("audit", tmp_path, status=2).stderr
    (tmp_path / "cloth.vtkhdf").write_bytes((small_run / "cloth.vtkhdf").read_bytes()[:3000])
    assert "damaged" in weft("audit", tmp_path, status=2).stderr


def decode(path):
    command = ["ffmpeg", "-v", "error", "-i", path, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"]
    raw = subprocess.run(command, capture_output=True, check=True).stdout
    return np.frombuffer(raw, np.uint8).reshape(-1, 120, 160, 3).astype(int)


def test_render_draws_pictures_and_films_without_a_display(weft, small_run, tmp_path):
    for name, count in [("a $b.png", 1), ("a $b.mp4", 4)]:
        weft("render", small_run, "-o", tmp_path / name, "--width", 160, "--height", 120)
        frames = decode(tmp_path / name)
        orange = frames[-1, ..., 0] > frames[-1, ..., 2] + 60
        assert len(frames) == count and 0.05 < orange.mean() < 0.8
    assert "no frame 9" in weft("render", small_run, "-o", "x.png", "--frame", 9, status=2).stderr
