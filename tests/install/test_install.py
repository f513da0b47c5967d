"""Each installation is used where the checkout cannot be seen."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from runs import BUILD, ROOT, SANITIZER

pytestmark = pytest.mark.skipif(bool(SANITIZER), reason="a build with sanitizers is not installed")

USE_PACKAGE = """
import weft
with weft.Simulation(weft.resource("configs/demo.toml"), "live") as simulation:
    simulation.set_fabric("denim")
    simulation.advance(0.04)
live, run = weft.open_run("live"), weft.open_run("run")
assert (live.points[0] == run.points[0]).all() and (live.points[1] < run.points[0])[:, 2].all()
"""
USE_STUDIO = """
import re, subprocess, urllib.request
server = subprocess.Popen(["weft", "studio", "--port", "0", "--no-browser"], stdout=subprocess.PIPE)
try:
    site, token = re.search(r"(http\\S+)(\\?\\S+)", server.stdout.readline().decode()).groups()
    fetch = urllib.request.build_opener(urllib.request.ProxyHandler({})).open
    assert len(fetch(site + "studio.js" + token).read()) > 100_000
    assert b'"done"' in fetch(site + "api/ask" + token, b'{"type":"summary","path":"run"}').read()
finally:
    server.terminate()
"""


def shell(script, folder, **variables):
    """In a mount namespace that hides the checkout, if the system allows one."""
    hide = ["unshare", "--map-root-user", "--mount", "sh", "-c",
            'mount -t tmpfs none "$0" && exec "$@"', ROOT]
    if subprocess.run([*hide, "true"], capture_output=True).returncode != 0:
        hide = []
    result = subprocess.run([*hide, "bash", "-ec", script], cwd=folder, text=True,
                            capture_output=True, env={**os.environ, "DISPLAY": "", **variables})
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def does_the_main_job(folder, programs, python, **variables):
    folder.mkdir()
    (folder / "use.py").write_text(USE_PACKAGE)
    (folder / "studio.py").write_text(USE_STUDIO)
    shell("""
        demo=$("$PYTHON" -c 'import weft; print(weft.resource("configs/demo.toml"))')
        mpirun -n 2 weft run "$demo" -o run --set time.duration=0.04
        weft render run -o run.png
        weft validate momentum -o validation
        mpirun -n 2 "$PYTHON" use.py
        "$PYTHON" studio.py
        """, folder, PATH=f"{programs}:{os.environ['PATH']}", PYTHON=str(python), **variables)
    assert (folder / "run.png").stat().st_size > 10_000
    assert list(folder.glob("validation/**/*.png"))


def never_names(prefix, *places):
    """So that it does not lean on them, even where they cannot be hidden."""
    for file in filter(Path.is_file, prefix.rglob("*")):
        assert not file.is_symlink()
        content = file.read_bytes()
        if content.startswith(b"\x7fELF"):
            content = subprocess.check_output(["readelf", "--dynamic", file])
        assert not any(os.fsencode(f"{place}/") in content for place in places), file


@pytest.fixture(scope="module")
def moved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("install")
    subprocess.run(["cmake", "--install", BUILD, "--prefix", folder / "first"], check=True,
                   capture_output=True)
    prefix = (folder / "first").rename(folder / "déjà vu")
    never_names(prefix, ROOT, folder / "first")
    return prefix


def test_an_installation_works_after_it_is_moved(moved, tmp_path):
    package = next(moved.glob("lib/python*/*-packages"))
    does_the_main_job(tmp_path / "work", moved / "bin", sys.executable, PYTHONPATH=str(package))
    assert "_weft" in (moved / "share/bash-completion/completions/weft").read_text()


def builds_the_example_plugin(prefix, folder):
    assert "spheres" in shell("""
        cp -r "$PREFIX/share/weft/examples/plugin" mine
        cmake -S mine -B mine/build -G Ninja -DCMAKE_PREFIX_PATH="$PREFIX" >&2
        cmake --build mine/build >&2
        mpirun -n 2 "$PREFIX/bin/weft" plugin test spheres --plugin mine/build/libspheres.so
        """, folder, PREFIX=str(prefix))


def test_the_example_plugin_builds_against_the_installation(moved, tmp_path):
    builds_the_example_plugin(moved, tmp_path)


@pytest.mark.slow
def test_the_debian_package_works(tmp_path):
    if os.geteuid() != 0 or not shutil.which("dpkg") or Path("/usr/bin/weft").exists():
        pytest.skip("this takes root on Debian, with no weft installed")
    subprocess.run(["cpack", "--config", BUILD / "CPackConfig.cmake", "-B", tmp_path], check=True)
    try:
        subprocess.run(["dpkg", "--install", *tmp_path.glob("weft_*.deb")], check=True)
        does_the_main_job(tmp_path / "work", "/usr/bin", "/usr/bin/python3",
                          PYTHONDONTWRITEBYTECODE="1")
        builds_the_example_plugin("/usr", tmp_path)
    finally:
        subprocess.run(["dpkg", "--purge", "weft"], check=True)


@pytest.mark.slow
def test_pip_installs_from_a_git_url(tmp_path):
    clone, venv = tmp_path / "clone", tmp_path / "venv"
    subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
    subprocess.run([sys.executable, "-m", "venv", "--system-site-packages", venv], check=True)
    # With CI's own flags, the compiler's cache serves.
    subprocess.run([venv / "bin/pip", "install", "--no-index", f"git+{clone.as_uri()}"], check=True,
                   env={**os.environ, "CMAKE_ARGS": "-DWEFT_WERROR=ON"})
    shutil.rmtree(clone)
    never_names(next(venv.glob("lib/*/site-packages/weft")), ROOT, clone)
    does_the_main_job(tmp_path / "work", venv / "bin", venv / "bin/python")


def test_the_versions_agree(weft):
    version = weft("--version").stdout.split()[1]
    assert f"version: {version}\n" in (ROOT / "CITATION.cff").read_text()
    printed = subprocess.check_output(
        [sys.executable, "-Bc", "import wheel_backend; print(wheel_backend.VERSION)"],
        cwd=ROOT / "cmake", text=True)
    assert printed.strip() == version
