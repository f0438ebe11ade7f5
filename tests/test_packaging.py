import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PACKAGE_DIRECTORIES = {
    "resource_db": "resource_db",
    "cli": "resource_db/cli",
    "migrations": "resource_db/migrations",
}


def run_command(*command, **options):
    process = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert process.returncode == 0, process.stderr
    return process.stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installed_package_is_complete_and_runs_outside_the_checkout(origin, tmp_path, release):
    source, site_directory = tmp_path / "source", tmp_path / "site"
    for directory in PACKAGE_DIRECTORIES:
        shutil.copytree(
            ROOT / directory, source / directory, ignore=shutil.ignore_patterns("__pycache__")
        )
    for name in "pyproject.toml", "README.md":
        shutil.copy(ROOT / name, source)
    expected = {
        Path(installed, path.relative_to(source / directory))
        for directory, installed in PACKAGE_DIRECTORIES.items()
        for path in (source / directory).rglob("*.*")
    }
    if origin == "wheel":
        run_command(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, source)
        (package,) = tmp_path.glob("*.whl")
    else:
        git = "git", "-C", source, "-c", "user.name=test", "-c", "user.email=test@example.org"
        for step in ["init"], ["add", "."], ["commit", "-m", "Test"]:
            run_command(*git, *step)
        package = f"git+{source.as_uri()}"
    run_command(
        sys.executable,
        "-m",
        "pip",
        "install",
        "--no-deps",
        "--no-compile",
        "-t",
        site_directory,
        package,
    )
    assert {
        path.relative_to(site_directory) for path in (site_directory / "resource_db").rglob("*.*")
    } == expected

    run_options = {
        "cwd": tmp_path,
        "env": {**os.environ, "PYTHONPATH": str(site_directory), "FRAMELEX_DB": ""},
    }
    module_path = run_command(
        sys.executable, "-c", "import resource_db.cli as c; print(c.__file__)", **run_options
    )
    assert module_path.startswith(str(site_directory))
    framelex = sys.executable, site_directory / "bin" / "framelex"
    run_command(*framelex, "init", **run_options)
    run_command(*framelex, "import", "framenet", release, **run_options)
    units = json.loads(run_command(*framelex, "lu", "gift.n", "--format", "json", **run_options))
    assert [unit["frame"] for unit in units] == ["Giving"]
