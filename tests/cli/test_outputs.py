"""Every command keeps to one rule: it replaces only its own files, and only when it is told to."""

import json
import re
import shutil

import pytest

from runs import BAG_SCENE, ROOT, TINY_SCENE, python, record, start, tree, wait_until

PICTURE = ROOT / "docs/pictures/validation/slope.png"
LOOK = 'look.texture = "weave.png"\n'
BALL = "[[obstacle]]\nsphere = { center = [0, 0, -0.06], radius = 0.05 }\n"
PYTHON = """import sys, weft
overwrite, out = "--overwrite" in sys.argv, sys.argv[sys.argv.index("-o") + 1]
try:
    %s
except weft.InputError as error:
    sys.exit(print(error, file=sys.stderr) or 2)
"""
# Run in the folder that `inputs` makes.
COMMANDS = {
    "run": ["run", "scene.toml", "--record", "5"],
    "sew": ["sew", "bag.toml"],
    "branch": ["branch", "run", "--set", "time.duration=0.12"],
    "dress": ["dress", "run", "mannequin", "--set", "time.duration=0.04", "--set",
              "obstacle.0.translate=[2,0,0]", "--set", "obstacle.0.yields=false"],
    "wrinkle": ["wrinkle", "run", "--method", "curves", "--set", "maps=16", "--set", "edge=0.05"],
    "compare": ["compare", "run", "--reference", "run", "--reruns", "1"],
    "converge": ["converge", "scene.toml", "--levels", "1", "--reruns", "0"],
    "export": ["export", "run", "--format", "obj"],
    "scaling": ["scaling", "run"],
    "study": ["study", "study.toml"],
    "validate": ["validate", "momentum", "--quick"],
    "bench": ["bench", "scenes", "scene.toml", "--repeat", "1", "--states", "0", "--no-blender"],
    "record": ["-c", PYTHON % "weft.Simulation('scene.toml', out, overwrite=overwrite).step()"],
    "save": ["-c", PYTHON % "weft.Simulation('scene.toml').save(out, overwrite=overwrite)"],
    "augment": ["-c", PYTHON % "weft.wrinkle('run', 'subdivide', out, overwrite=overwrite)"],
}


@pytest.fixture(scope="module")
def inputs(weft, tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    shutil.copy(PICTURE, folder / "weave.png")
    (folder / "scene.toml").write_text(TINY_SCENE + LOOK + BALL)
    (folder / "bag.toml").write_text(BAG_SCENE + LOOK)
    (folder / "study.toml").write_text('scene = "scene.toml"\nreference.time.step = 0.02\n'
                                       "compare.every = 9")
    weft("run", folder / "scene.toml", "-o", folder / "run")
    return folder


@pytest.fixture
def command(weft, inputs, monkeypatch):
    monkeypatch.chdir(inputs)

    def run(name, out, *options, status=None):
        words = [*COMMANDS[name], "-o", out, *options]
        if words[0] == "-c":
            return python(*words, folder=inputs, status=status)
        return weft(*words, status=status, WEFT_PYTHON=plotter(inputs))
    return run


def plotter(folder):
    """Matplotlib takes seconds, so this only writes where each script would."""
    path = folder / "plotter"
    path.write_text("""#!/bin/sh
        case $1 in
          *study.py) echo plot > "$2/study.png" ;;
          *scaling.py) echo plot > "$2/scaling.png" ;;
          *comparison.py) echo plot >> "$2" ;;
          *) echo plot > "$3" ;;
        esac""")
    path.chmod(0o755)
    return str(path)


def put_users_files(folder, names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"my own {name}\n")
    return tree(folder)


def assert_kept(command, name, out, names):
    mine = put_users_files(out, names)
    for options in [[], ["--overwrite"]]:
        result = command(name, out, *options)
        assert result.returncode in (0, 2), result.stderr
        after = tree(out)
        assert {file: after.get(file) for file in mine} == mine, options
        assert result.returncode == 0 or result.stderr


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_replaces_only_its_own_files_and_only_on_request(command, tmp_path, name):
    out = tmp_path / "out"
    command(name, out, status=0)
    written = tree(out)
    if name != "study":  # which goes on from its earlier runs
        assert "--overwrite" in command(name, out, status=2).stderr
        assert tree(out) == written

    beside = {f"{folder}/mine.txt" for folder in ["maps", "recorded", "seaming", "textures"]}
    beside |= {str((out / file).with_name("mine.txt").relative_to(out)) for file in written}
    mine = {file: text for file, text in put_users_files(out, beside).items() if file in beside}
    command(name, out, "--overwrite", status=0)
    after = tree(out)
    assert set(after) == set(written) | beside and all(after[file] == mine[file] for file in mine)

    assert_kept(command, name, tmp_path / "theirs", [f for f in written if ".weft" not in f])


@pytest.mark.slow
@pytest.mark.parametrize("name", COMMANDS)
def test_a_users_file_is_kept_under_each_name_alone(command, tmp_path, name):
    command(name, tmp_path / "out", status=0)
    files = [*tree(tmp_path / "out"), ".weft-lock", "intersections.obj", "checkpoint.h5.part"]
    folders = {file.rpartition("/")[0] for file in files} - {""}
    # One of each kind is enough, such as one frame, or one of the runs of a validation.
    kinds = {re.sub(r"[^/]*/|\d", "/", file): file for file in files}
    for k, file in enumerate([*kinds.values(), *sorted(folders)[:6]]):
        assert_kept(command, name, tmp_path / str(k), [file])


@pytest.mark.parametrize("name", ["wrinkle", "record"])
def test_a_users_file_among_the_views_is_kept(command, tmp_path, name):
    assert_kept(command, name, tmp_path, ["views/cloth_000001.h5"])


def test_a_file_in_the_place_of_a_runs_folder_is_the_users(command, tmp_path):
    assert_kept(command, "validate", tmp_path / "first", ["momentum/bdf2"])
    command("validate", tmp_path / "later", status=0)
    shutil.rmtree(tmp_path / "later/momentum/bdf2")
    assert_kept(command, "validate", tmp_path / "later", ["momentum/bdf2"])


def test_a_file_that_the_user_has_changed_is_theirs(command, tmp_path):
    command("export", tmp_path, status=0)
    with open(tmp_path / "frame_0001.obj", "a") as file:
        file.write("# sculpted\n")
    before = tree(tmp_path)
    assert "frame_0001.obj" in command("export", tmp_path, "--overwrite", status=2).stderr
    assert tree(tmp_path) == before


@pytest.mark.parametrize("first, second, left", [
    ("wrinkle", "save", ["checkpoint.h5", "looks.json", "textures"]),
    ("sew", "save", ["checkpoint.h5", "looks.json", "textures"]),
    ("run", "augment", ["cloth.vtkhdf", "cloth.xdmf", "looks.json", "obstacles.vtkhdf",
                        "obstacles.xdmf", "run.json", "steps.csv", "textures", "views"]),
])
def test_overwriting_a_run_leaves_nothing_of_it(command, tmp_path, first, second, left):
    command(first, tmp_path, status=0)
    (tmp_path / "cloth.vtkhdf.0123456789abcdef.part").write_text("left by a kill")
    command(second, tmp_path, "--overwrite", status=0)
    assert sorted(path.name for path in tmp_path.iterdir()) == left


@pytest.mark.parametrize("first", ["run", "augment"])
def test_plain_wrinkles_leave_no_looks_of_an_earlier_run(weft, command, tmp_path, first):
    command(first, tmp_path / "out", status=0)
    (tmp_path / "plain.obj").write_text("v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
    weft("wrinkle", tmp_path / "plain.obj", "--method=subdivide", "-o", tmp_path / "out",
         "--overwrite")
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == [
        "cloth.vtkhdf", "cloth.xdmf", "run.json", "steps.csv"]


def test_overwriting_other_outputs_leaves_nothing_stale(weft, command, tmp_path):
    command("compare", tmp_path / "a", status=0)
    weft("compare", "run", "--reference", "run", "-o", tmp_path / "a", "--overwrite")
    assert not list((tmp_path / "a").glob("rerun*")) + list((tmp_path / "a").glob("errors_2*"))

    command("export", tmp_path / "b", status=0)
    weft("export", "run", "--format", "ply", "--part", "rest", "-o", tmp_path / "b", "--overwrite")
    assert [path.name for path in (tmp_path / "b").glob("frame*")] == ["frame_0000.ply"]

    cache = ["export", "run", "--format", "pc2", "-o", tmp_path / "c.pc2", "--overwrite"]
    weft(*cache)
    weft(*cache, "--part", "obstacles")
    assert (tmp_path / "c.obj").read_text().count("\nv ") > 25
    weft("audit", tmp_path / "c.pc2")


@pytest.mark.parametrize("words", [
    ["render", "-o", "mine.png"], ["render", "-o", "mine.gif"], ["layers", "-o", "mine.csv"],
    ["export", "--format", "npz", "-o", "mine.npz"],
    ["export", "--format", "pc2", "-o", "mine.pc2"],
], ids=lambda words: words[-1])
def test_a_named_file_is_replaced_only_on_request(weft, inputs, tmp_path, words):
    file = tmp_path / words[-1]
    file.write_text("mine")
    assert "--overwrite" in weft(*words[:-1], file, inputs / "run", status=2).stderr
    assert tree(tmp_path) == {file.name: b"mine"}


def test_no_command_writes_over_its_input(weft, inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path / "copy"))
    (tmp_path / "link").symlink_to(tmp_path / "copy/run")
    weft("compare", "run", "--reference", "run", "--reruns", "1", "-o", "scores")
    weft("export", "run", "--format", "obj", "-o", "frames")
    [texture] = (tmp_path / "copy/run/textures").iterdir()
    before = tree(tmp_path / "copy")
    for words in [
        ["run", "scene.toml", "-o", "run", "--set=cloth.0.refine=1", "--set=track.series=run"],
        ["run", "scene.toml", "-o", "../link", "--set=cloth.0={garment='run'}"],
        ["run", "scene.toml", "-o", "run", f"--set=cloth.0.look.texture='{texture}'"],
        ["run", "scene.toml", "-o", "run", "--set=obstacle.0={sequence='run'}"],
        ["wrinkle", "frames", "--method=subdivide", "--body=run/cloth.vtkhdf", "-o", "run"],
        ["compare", "run", "--reference=run", "--noise=scores/rerun_1", "-o", "scores"],
        ["export", "run", "--format=obj", "--rest=frames/frame_0000.obj", "-o", "frames"],
        ["export", "frames", "--format=npz", "-o", "frames/frame_0002.obj"],
        ["layers", "run", "-o", "run/steps.csv"],
        ["render", "run", "-o", texture],
    ]:
        assert "change the input" in weft(*words, "--overwrite", status=2).stderr, words
    said = python("-c", "import weft; weft.Simulation.load('run', 'run', overwrite=True)", status=1,
                  folder=tmp_path / "copy").stderr
    assert "would change the input" in said and tree(tmp_path / "copy") == before


def test_bad_input_is_refused_before_the_earlier_output_goes(weft, inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path / "copy"))
    weft("export", "run", "--format", "obj", "-o", "frames")
    weft("export", "run", "--format", "vtp", "-o", "out")
    weft("compare", "frames", "--reference", "run", "-o", "out")
    weft("run", "scene.toml", "-o", "out")
    (tmp_path / "copy/weave.png").write_text("no picture")
    (tmp_path / "copy/frames/frame_0002.obj").write_text("v 0 0 zero")
    before = tree(tmp_path / "copy/out")
    for words in [["run", "scene.toml"], ["sew", "bag.toml"],
                  ["wrinkle", "frames", "--method=subdivide"], ["export", "frames", "--format=vtp"],
                  ["compare", "frames", "--reference=run"]]:
        weft(*words, "-o", "out", "--overwrite", status=2)
        weft(*words, "-o", "new/out", status=2)
    assert tree(tmp_path / "copy/out") == before and not (tmp_path / "copy/new").exists()


def test_a_scene_may_keep_its_texture_in_the_run_directory(weft, tmp_path):
    (tmp_path / "maps").mkdir()
    shutil.copy(PICTURE, tmp_path / "maps/weave.png")
    (tmp_path / "scene.toml").write_text(TINY_SCENE + 'look.texture = "maps/weave.png"')
    for options in [[], ["--overwrite"]]:
        weft("run", tmp_path / "scene.toml", "-o", tmp_path, *options)
    assert (tmp_path / "maps/weave.png").read_bytes() == PICTURE.read_bytes()


def test_the_evidence_of_a_bad_start_takes_no_users_file(weft, scene, tmp_path):
    (tmp_path / "intersections.obj").write_text("mine")
    for _ in range(2):
        said = weft("run", scene, "-o", tmp_path, "--set=cloth.0.translate=[0,0,0.09]", status=2)
        assert "intersections-2.obj" in said.stderr
    weft("run", scene, "-o", tmp_path, "--set=time.duration=0")
    assert [path.read_text() for path in tmp_path.glob("inter*")] == ["mine"]


def test_a_list_of_files_cannot_reach_out_of_its_folder(command, tmp_path):
    out = tmp_path / "out"
    command("export", out, status=0)
    (tmp_path / "thesis").write_text("mine")
    (out / "up").symlink_to(tmp_path)
    with open(out / ".weft-files", "a") as ledger:
        for name in ["../thesis", tmp_path / "thesis", "up/thesis"]:
            ledger.write(f'{json.dumps(str(name))} "mesh frames" "" 0\n')
    command("export", out, "--overwrite", status=0)
    assert (tmp_path / "thesis").exists()


def test_of_two_runs_into_a_folder_the_one_that_is_still_sewing_keeps_it(weft, tiny, tmp_path):
    (tmp_path / "bag.toml").write_text(BAG_SCENE.replace("0.1\n", "0.01\n"))
    first = start("run", tmp_path / "bag.toml", "-o", tmp_path / "out")
    wait_until((tmp_path / "out/.weft-lock").exists)
    weft("run", tiny, "-o", tmp_path / "out", status=2)
    assert first.wait(600) == 0 and record(tmp_path / "out")["scene_file"].endswith("bag.toml")
