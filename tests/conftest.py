import os
import subprocess

import pytest
from runs import PATIENCE, PROGRAM, ROOT, TINY_SCENE

os.environ.update({
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "OMPI_MCA_odls_base_sigkill_timeout": "0",  # or mpirun lingers after each failure
    "OMPI_MCA_mpi_yield_when_idle": "1",  # since two tests share the cores
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "PRTE_MCA_hwloc_default_binding_policy": "none",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
})
SMALL_SCENE = """
[time]
duration = 0.12

[[cloth]]
name = "sheet <&>"
grid = { size = [0.2, 0.2], vertices = [7, 6] }
translate = [0, 0, 0.105]
repeat = { count = 2, translate = [0, 0, 0.004], rotate = { axis = [0, 0, 1], degrees = 25 } }

[[obstacle]]
sphere = { center = [0, 0, 0.05], radius = 0.05 }
motion = { velocity = [0.1, 0, 0] }

[[obstacle]]
plane = { point = [0, 0, 0], normal = [0, 0, 1] }
"""


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def weft():
    """Runs the program, and checks its exit status unless that is None."""

    def run(*words, ranks=1, status=0, timeout=120, **variables):
        launcher = ["mpirun", "-n", str(ranks)] if ranks > 1 else []
        result = subprocess.run(
            [*launcher, PROGRAM, *map(str, words)],
            capture_output=True, text=True, timeout=timeout * PATIENCE,
            env={**os.environ, "DISPLAY": "", **variables},
        )
        assert status is None or result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def shared():
    """Reference scenes, data and checkers that are kept beside the checkout."""
    if not (ROOT.parent / "shared/scenes").is_dir():
        pytest.skip("the reference scenes are not beside the checkout")
    return ROOT.parent / "shared"


@pytest.fixture
def scene(tmp_path):
    path = tmp_path / "scène 1.toml"
    path.write_text(SMALL_SCENE)
    return path


@pytest.fixture
def tiny(tmp_path):
    path = tmp_path / "tiny.toml"
    path.write_text(TINY_SCENE)
    return path


@pytest.fixture(scope="session")
def small_run(weft, tmp_path_factory):
    """Made on three ranks, and then moved."""
    folder = tmp_path_factory.mktemp("small")
    (folder / "scene.toml").write_text(SMALL_SCENE)
    weft("run", folder / "scene.toml", "-o", folder / "first", ranks=3)
    return (folder / "first").rename(folder / "moved résumé")
