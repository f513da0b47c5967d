"""Runs every linter. clang-tidy skips each file whose content and includes have passed before."""

import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "weft" / "lint"
TIDY = "clang-tidy-19"


def output_of(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, capture_output=True, text=True).stdout


def files(*patterns: str) -> list[str]:
    listed = output_of("git", "ls-files", "--cached", "--others", "--exclude-standard", *patterns)
    return [name for name in listed.splitlines() if (ROOT / name).exists()]


def passes(*command: str) -> bool:
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, flush=True)
    return result.returncode == 0


@cache
def digest(source: Path) -> str:
    """Of a file and all that it includes from the project."""
    text = source.read_text()
    included = re.findall(r'^#include "(.+)"', text, re.MULTILINE)
    return hashlib.sha256((text + "".join(digest(ROOT / n) for n in included)).encode()).hexdigest()


def tidy(entry: dict[str, str], settings: str) -> bool:
    key = settings + entry["command"].replace(str(ROOT), "") + digest(Path(entry["file"]))
    stamp = CACHE / hashlib.sha256(key.encode()).hexdigest()
    # The flags are GCC's, and GCC 12's own headers use functions that they mark as deprecated.
    command = (TIDY, "-p", "build", "--quiet", "--extra-arg=-Wno-unknown-warning-option",
               "--extra-arg=-Wno-deprecated-declarations")
    if not stamp.exists() and passes(*command, entry["file"]):
        stamp.touch()
    return stamp.exists()


def tidy_all() -> bool:
    settings = (ROOT / ".clang-tidy").read_text() + output_of(TIDY, "--version").splitlines()[0]
    entries = json.loads((ROOT / "build" / "compile_commands.json").read_text())
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return all(list(pool.map(lambda entry: tidy(entry, settings), entries)))


def main() -> int:
    CACHE.mkdir(parents=True, exist_ok=True)
    python = files("*.py", "*.pyi")
    typed = [name for name in python if not name.startswith("tests/")]
    scripts = files("*.ts", "*.tsx", "*.js")
    results = {
        "clang-format": passes("clang-format-19", "-n", "-Werror", *files("*.cpp", "*.hpp")),
        "flake8": passes(sys.executable, "-m", "flake8", *python),
        "mypy": passes(sys.executable, "-m", "mypy", f"--cache-dir={CACHE / 'mypy'}", *typed),
        "shellcheck": passes("shellcheck", "-x", "bootstrap", ".ci/run", ".ci/full",
                             ".ci/fuzz", ".ci/sanitize", *files("*.sh", "*.sbatch")),
        "prettier": passes("npx", "--no", "--", "prettier", "--check", *scripts, *files("*.css")),
        "eslint": passes("npx", "--no", "--", "eslint", "--max-warnings=0", *scripts),
        "tsc": passes("npx", "--no", "--", "tsc"),
        "clang-tidy": tidy_all(),
    }
    for name, passed in results.items():
        print(f"{name}: {'clean' if passed else 'FAILED'}")
    return 0 if all(results.values()) else 1


if __name__ == "__main__":
    sys.exit(main())
