"""The files check_*.py are run by test_package.py, each on every rank."""

import os
from pathlib import Path

import pytest


@pytest.fixture
def folder(request):
    """The same on all ranks."""
    return Path(os.environ["WEFT_TEST_FOLDER"]) / "é è" / request.node.name


@pytest.fixture
def sheet():
    """Gives the scene of a grid of 7 by 7, with vertex (i, j) numbered i + 7 j."""

    def scene(world=None, time=None, **cloth):
        grid = {"size": [0.3, 0.3], "vertices": [7, 7]}
        return {"cloth": [{"name": "sheet", "grid": grid, **cloth}], "world": world, "time": time}

    return scene
