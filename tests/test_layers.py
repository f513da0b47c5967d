import re
from collections import defaultdict
from graphlib import TopologicalSorter

# Each may include only those before it.
FRAMEWORK = ["core", "geometry", "parallel", "algebra", "mesh", "model", "contact", "garments",
             "interfaces", "driver"]
LAYERS = ["framework", "io", "objects", "solvers", "collision", "session", "analysis",
          "studio", "cli", "python"]


def includes(root):
    """For each folder, the other folders whose headers it includes."""
    found = defaultdict(set)
    for layer in LAYERS:
        for source in (root / layer).rglob("*.[ch]pp"):
            folder = str(source.parent.relative_to(root))
            found[folder] |= set(re.findall(r'#include "(.+)/', source.read_text())) - {folder}
    return found


def level(folder):
    layer, _, inner = folder.partition("/")
    return LAYERS.index(layer), FRAMEWORK.index(inner) if layer == "framework" else 0


def test_folders_include_only_those_below(root):
    assert [(folder, other) for folder, others in includes(root).items() for other in others
            if level(other) > level(folder)
            or (folder.startswith(("solvers", "collision")) and other.startswith("io"))
            or (folder.startswith("collision") and other.startswith(("solvers", "objects")))] == []


def test_no_folders_include_each_other(root):
    graph = includes(root)
    assert set(TopologicalSorter(graph).static_order()) == set(graph)


def test_no_two_files_define_a_type_of_one_name(root):
    """The linker would take one's inline functions for both, without a word."""
    places = defaultdict(list)
    for source in (file for layer in LAYERS for file in (root / layer).rglob("*.[ch]pp")):
        text = re.sub(r"(?s)\nnamespace \{.*?\n\}  // namespace\n", "\n", source.read_text())
        for name in re.findall(r"(?m)^(?:class|struct) (\w+)(?: final)?(?: :[^;{]*)? \{", text):
            places[name].append(source)
    assert len(places) > 100
    assert {name: files for name, files in places.items() if len(files) > 1} == {}


def test_the_framework_names_no_kind_of_object_and_no_plugin(root, weft):
    # These two are also a field of the output, and a word in messages.
    plugins = set(re.findall(r"(?m)^  ([a-z-]+) ", weft("list").stdout.split("\nfabric\n")[0]))
    names = "|".join(plugins - {"pressure", "obstacle"})
    pattern = rf'(?i)(?<![a-z])(hair|rod|seam|flesh|muscle|mannequin)s?(?![a-z])|"({names})"'
    # The geometry of patterns has seams, and plugins of the kind "rod" include their header there.
    assert [(source.name, found[0]) for source in (root / "framework").rglob("*.[ch]pp")
            if source.parent.name != "garments" and source.name != "rod.hpp"
            and (found := re.search(pattern, source.read_text()))] == []


def test_the_architecture_page_names_every_folder(root):
    tree = (root / "docs/architecture.md").read_text().split("```")[1]
    listed = {part.split("/")[0]: set(re.findall(r"(\w+)/", part)[1:])
              for part in re.split(r"\n(?=\w)", tree.strip())}
    for layer in LAYERS:
        folders = {path.name for path in (root / layer).iterdir() if path.is_dir()}
        nested = {path.parent.name for path in (root / layer).glob("*/*/*")}
        assert folders - {"__pycache__"} <= listed[layer] <= folders | nested
