"""What pip builds with. It needs no Python package; only the studio's page needs the network.

The wheel is CMake's installation, inside the Python package. It uses this machine's MPI, PETSc and
VTK, and so is for this machine alone. CMAKE_ARGS may hold more options.
"""

import base64
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
VERSION = re.findall(r"project\(weft VERSION (\S+)", (ROOT / "CMakeLists.txt").read_text())[0]
INFO = f"weft-{VERSION}.dist-info"
PYTHON = f"cp{sys.version_info.major}{sys.version_info.minor}"
TAG = f"{PYTHON}-{PYTHON}-{re.sub('[-.]', '_', sysconfig.get_platform())}"
REMEDY = ("weft needs CMake, a C++ compiler, MPI, PETSc, HDF5, VTK, npm and smaller libraries. "
          "On Debian, ./bootstrap build in a checkout installs them. Without root, make the conda "
          "environment of environment.yml, activate it, and run its pip.")


def install_into(package: Path) -> None:
    build = ROOT / "build-wheel"
    options = ["-GNinja", f"-DWEFT_PYTHON={sys.executable}", "-DWEFT_PYTHON_FOLDER=..",
               "-DWEFT_STUDIO_PAGE=ON",
               *shlex.split(os.environ.get("CMAKE_ARGS", ""))]
    if not shutil.which("cmake") or subprocess.call(
            ["cmake", "--fresh", "-S", ROOT, "-B", build, *options]) != 0:
        sys.exit(REMEDY)
    jobs = os.environ.get("CMAKE_BUILD_PARALLEL_LEVEL", str(len(os.sched_getaffinity(0))))
    subprocess.check_call(["cmake", "--build", build, "--parallel", jobs])
    subprocess.check_call(["cmake", "--install", build, "--strip", "--prefix", package / "prefix"])


def prepare_metadata_for_build_wheel(metadata_directory: str,
                                     config_settings: object = None) -> str:
    info = Path(metadata_directory) / INFO
    info.mkdir()
    shutil.copy(ROOT / "LICENSE", info)
    files = {
        "METADATA": ["Metadata-Version: 2.1", "Name: weft", f"Version: {VERSION}",
                     f"Summary: {PROJECT['description']}",
                     f"Requires-Python: {PROJECT['requires-python']}",
                     *(f"Requires-Dist: {name}" for name in PROJECT["dependencies"])],
        "WHEEL": ["Wheel-Version: 1.0", "Generator: weft", "Root-Is-Purelib: false", f"Tag: {TAG}"],
        "entry_points.txt": ["[console_scripts]", *map(" = ".join, PROJECT["scripts"].items())],
    }
    for name, lines in files.items():
        (info / name).write_text("\n".join(lines) + "\n")
    return INFO


def build_wheel(wheel_directory: str, config_settings: object = None,
                metadata_directory: str | None = None) -> str:
    name = f"weft-{VERSION}-{TAG}.whl"
    with tempfile.TemporaryDirectory() as stage:
        install_into(Path(stage) / "weft")
        prepare_metadata_for_build_wheel(stage)
        with zipfile.ZipFile(Path(wheel_directory) / name, "w", zipfile.ZIP_DEFLATED,
                             strict_timestamps=False) as wheel:
            rows = []
            for file in sorted(filter(Path.is_file, Path(stage).rglob("*"))):
                inner = file.relative_to(stage)
                wheel.write(file, inner)
                digest = base64.urlsafe_b64encode(hashlib.sha256(file.read_bytes()).digest())
                rows.append(f"{inner},sha256={digest.decode().rstrip('=')},{file.stat().st_size}\n")
            wheel.writestr(f"{INFO}/RECORD", "".join(rows) + f"{INFO}/RECORD,,\n")
    return name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Of the last commit."""
    name = f"weft-{VERSION}.tar.gz"
    with tempfile.TemporaryDirectory() as stage:
        summary = Path(stage, prepare_metadata_for_build_wheel(stage), "METADATA")
        subprocess.check_call(["git", "archive", f"--prefix=weft-{VERSION}/", "--add-file",
                               summary.rename(Path(stage, "PKG-INFO")), "--output",
                               Path(sdist_directory, name).absolute(), "HEAD"], cwd=ROOT)
    return name
