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
