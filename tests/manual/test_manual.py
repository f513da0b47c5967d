"""Runs each page's commands as they are written, in order, among scenes that have been shrunk."""

import json
import os
import re
import shutil
import subprocess
import sys

import numpy as np
import pytest
from people import TO_Y_UP, bvh, write_obj
from runs import BUILD, ROOT

PAGES = ["README.md", "docs/first-run.md", "docs/python.md", "docs/clothes.md",
         *sorted(f"docs/guides/{page.name}" for page in (ROOT / "docs/guides").iterdir())]
# Slurm's own tests are in tests/jobs.
STAND_INS = {
    "python3": f'exec "{sys.executable}" "$@"',
    "sbatch": """while [[ $1 == -* ]]; do
                   case $1 in --wrap=*) exec sh -c "${1#*=}" ;; --wrap) exec sh -c "$2" ;; esac
                   shift
                 done
                 bash "$@" >&2 && echo 1""",
    "srun": 'exec mpirun -n 2 "$@"',
    "paraview": """exec xvfb-run -a -s '-noreset -screen 0 1280x1024x24' \\
                     "${WEFT_PVPYTHON:-true}" "${1#--script=}" """,
    # CI runs these itself, as they stand.
    "bootstrap": f'grep -qx "./bootstrap $*" "{ROOT}/.ci/run"',
}
# The studio serves until it is stopped, and has its own tests in a browser. This is a function,
# since a page may put the real program first on the PATH.
BRIEF_STUDIO = """weft() {
  if [[ $1 == studio ]]; then timeout --preserve-status 2 weft "$@"; else command weft "$@"; fi
}"""


def shrunk(scene):
    scene = re.sub(r"duration = [\d.]+", "duration = 0.08", scene)
    scene = re.sub(r"vertices = \[\d+, \d+\]", "vertices = [7, 5]", scene)
    scene = re.sub(r"count = \d+", "count = 2", scene)
    scene = re.sub(r"edge_length = [\d.]+", "edge_length = 0.07", scene)
    return scene + "\n[sew]\nfit = 0.08\n" if "pattern = " in scene else scene


def script_of(page):
    """A block of TOML is saved under the name before it. Blocks of Python in a row are one."""
    script, python = ["set -euxo pipefail", "PYTHONPATH=$PWD/build/python", BRIEF_STUDIO], ""
    for before, kind, block in re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", page + "```sh\n```"):
        if kind == "python":
            python += block
            continue
        if python:
            script.append(f"python3 - <<'END'\n{python}END")
            python = ""
        if kind == "toml":
            name = re.findall(r"`(\w+\.toml)`", before)[-1]
            block = f"cat > {name} <<'END'\n{shrunk(block)}END"
        script.append(block)
    return "\n".join(script)


def make_character(weft, folder):
    """The files that a user would bring: a body, a picture, and a tube of two panels."""
    (folder / "body.toml").write_text("""time.duration = 0.08
        cloth = [{ grid = { size = [1, 1], vertices = [2, 2] }, translate = [0, 0, 9] }]
        obstacle = [{ sphere = { center = [0, 0, 0.1], radius = 0.1 } }]""")
    weft("run", folder / "body.toml", "-o", folder / "body")
    weft("export", folder / "body", "--part", "obstacles", "--format", "gltf", "-o",
         folder / "hero.glb")
    shutil.copy(ROOT / "docs/pictures/demo.png", folder / "print.png")
    panels = {name: {"vertices": [[-18, 0], [18, 0], [18, 20], [-18, 20]], "rotation": [0, 0, 0],
                     "translation": [0, 0, z],
                     "edges": [{"endpoints": [k, (k + 1) % 4]} for k in range(4)]}
              for name, z in [("front", 11), ("back", -11)]}
    stitches = [[*({"panel": name, "edge": k} for name in panels), "right_wrong"] for k in (1, 3)]
    pattern = {"pattern": {"panels": panels, "stitches": stitches}}
    (folder / "dress.json").write_text(json.dumps(pattern))


def make_exports(weft, folder):
    """A band above the mannequin's head as each program would save it, and a body in its units."""
    (folder / "still.toml").write_text("""time.duration = 0
        cloth = [{ grid = { size = [1, 1], vertices = [2, 2] }, translate = [0, 0, 9] }]
        obstacle = [{ rig = "mannequin", clip = "none" }]""")
    weft("run", folder / "still.toml", "-o", folder / "still")
    weft("export", folder / "still", "--format", "npz", "-o", folder / "still.npz")
    data = np.load(folder / "still.npz")
    body, faces = data["body_points"][0] @ TO_Y_UP.T, data["body_triangles"]
    write_obj(folder / "avatar.obj", 1000 * body, faces)
    write_obj(folder / "body.obj", body + [2, 0, 0], faces)
    flat = np.array([[0, 0], [0.1, 0], [0.1, 0.1], [0, 0.1]])
    worn = np.c_[flat, np.full(4, 5)]
    write_obj(folder / "garment.obj", 1000 * worn @ TO_Y_UP.T, [range(4)], 10 * flat)
    write_obj(folder / "arcsim.obj", worn, [range(4)], flat)
    (folder / "walk.bvh").write_text(bvh([{}, {2: 5}]))
    make_character(weft, folder)
    (folder / "dress.json").rename(folder / "shirt_specification.json")


@pytest.mark.manual
@pytest.mark.parametrize("page", PAGES)
def test_the_commands_of(page, weft, tmp_path):
    shutil.copytree(ROOT / "configs", tmp_path / "configs")
    for scene in (tmp_path / "configs").rglob("*.toml"):
        scene.write_text(shrunk(scene.read_text()))
    for name in ["analysis", "examples", "jobs"]:
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").symlink_to(BUILD)
    for name, script in STAND_INS.items():
        (tmp_path / name).write_text(f"#!/usr/bin/env bash\n{script}\n")
        (tmp_path / name).chmod(0o755)
    text = (ROOT / page).read_text()
    if "avatar.obj" in text:
        make_exports(weft, tmp_path)
        text = text.replace("-o runs/", "--set time.duration=0.04 --set sew.fit=0.04 -o runs/")
    if "hero.glb" in text:
        make_character(weft, tmp_path)
    (tmp_path / "page.sh").write_text(script_of(text))
    result = subprocess.run(
        ["bash", "page.sh"], cwd=tmp_path, capture_output=True, text=True, stdin=subprocess.DEVNULL,
        env={**os.environ, "PATH": f"{tmp_path}:{BUILD}/bin:{os.environ['PATH']}", "DISPLAY": "",
             "PYTHONPATH": ""}, timeout=600)
    assert result.returncode == 0, result.stdout[-2000:] + result.stderr[-4000:]
    assert list((tmp_path / "runs").iterdir())


def test_every_link_leads_somewhere():
    broken = []
    for page in [*ROOT.glob("*.md"), *(ROOT / "docs").rglob("*.md")]:
        for link in re.findall(r'(?:\]\(|src=")([^)"]+)', page.read_text()):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor else [""]
            anchors = [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]
            if not target.exists() or anchor not in anchors:
                broken.append((page.name, link))
    assert broken == []
