import pytest

# A tube around an arm, which is twisted. It is so soft in compression that it stays smooth.
SLEEVE = """
time.duration = 0.12
[[cloth]]
revolve = { from = [0.04, 0], to = [0.04, 0.1], vertices = [10, 4] }
fabric = { preset = "cotton", strain_limit = 0, thickness = 6e-4 }
[[cloth.pin]]
box = { min = [-1, -1, 0.099], max = [1, 1, 1] }
[[cloth.pin]]
box = { min = [-1, -1, -1], max = [1, 1, 0.001] }
motion = { velocity = [0, 0, 0.02], spin = { axis = [0, 0, 1], degrees_per_second = 200 } }
[[obstacle]]
capsule = { from = [0, 0, 0], to = [0, 0, 0.1], radius = 0.034 }
"""


@pytest.fixture(scope="session")
def coarse(weft, tmp_path_factory):
    """A run, beside its scene file."""
    folder = tmp_path_factory.mktemp("sleeve")
    (folder / "scene.toml").write_text(SLEEVE)
    weft("run", folder / "scene.toml", "-o", folder / "grossière", "--set",
         "cloth.0.membrane={type='variable-modulus',ratio=0.01}")
    return folder / "grossière"


@pytest.fixture(scope="session")
def folded(weft, coarse):
    """With a new mesh in each frame."""
    weft("wrinkle", coarse, "--method", "curves", "-o", coarse.parent / "folded", "--set",
         "maps=32", "--set", "min_radius=0.006", ranks=3)
    return coarse.parent / "folded"
