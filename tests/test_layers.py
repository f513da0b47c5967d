import re

MAY_INCLUDE = {
    "framework": set(),
    "solvers": {"framework"},
    "collision": {"framework"},
    "io": {"framework"},
    "analysis": {"framework", "solvers", "collision", "io"},
    "cli": {"framework", "solvers", "collision", "io", "analysis"},
}


def test_layers_include_only_those_below(root):
    crossings = [
        (source.name, included)
        for layer, below in MAY_INCLUDE.items()
        for source in (root / layer).rglob("*.[ch]pp")
        for included in re.findall(r'#include "([^/"]+)', source.read_text())
        if included not in below | {layer}
    ]
    assert crossings == []


def test_the_architecture_page_names_every_folder(root):
    tree = (root / "docs/architecture.md").read_text().split("```")[1]
    listed = {part.split("/")[0]: set(re.findall(r"(\w+)/", part)[1:])
              for part in re.split(r"\n(?=\w)", tree.strip())}
    for layer in MAY_INCLUDE:
        folders = {path.name for path in (root / layer).iterdir() if path.is_dir()}
        nested = {path.parent.name for path in (root / layer).glob("*/*/*")}
        assert folders - {"__pycache__"} <= listed[layer] <= folders | nested
