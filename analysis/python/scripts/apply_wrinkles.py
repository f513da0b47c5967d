"""Adds wrinkles by a Python class, for `weft bench wrinkles`.

apply_wrinkles.py FILE:CLASS COARSE_RUN LEVEL OUTPUT PACKAGE_FOLDER
"""

import runpy
import sys
from pathlib import Path


def main(given: str, coarse: str, level: str, output: str, packages: str) -> None:
    file, _, name = given.rpartition(":")
    # The class may import its neighbours, and a build that is not installed has its own package.
    sys.path[:0] = [packages, str(Path(file).parent)]
    import weft

    names = runpy.run_path(file)
    if name not in names:
        sys.exit(f"{file} defines no {name}")
    weft.wrinkle(coarse, names[name](), output, settings={"refine": int(level)}, overwrite=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
