import os
import shutil
import subprocess
import sys
import tomllib
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

from tests.controller.journal.commands import doorcard

ROOT = Path(__file__).parents[1]
PACKAGES = {
    "controller": "controller",
    "firmware_bridge": "firmware_bridge",
    "hw_sim": "hw_sim",
    "config": "doorcard_config",
}


def copy_of_the_source(folder):
    for package in PACKAGES:
        ignored = shutil.ignore_patterns("__pycache__", "*.d.ts")  # both are generated
        shutil.copytree(ROOT / package, folder / package, ignore=ignored)
    for name in "pyproject.toml", "README.md", "LICENSE", ".gitignore":
        shutil.copy(ROOT / name, folder)
    return folder


@pytest.fixture(scope="module")
def backend(tmp_path_factory):
    """Calls a hook of the build back end, whose packages are installed once for all the tests."""
    site = tmp_path_factory.mktemp("backend")
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["build-system"]["requires"]
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--target", site]
    subprocess.run([*pip, *needs], check=True)

    def call(hook, source, into):
        code = f"from setuptools import build_meta; print(build_meta.{hook}({str(into)!r}))"
        environment = os.environ | {"PYTHONPATH": str(site)}
        printed = subprocess.check_output(
            [sys.executable, "-Sc", code], cwd=source, env=environment
        )
        return into / printed.decode().splitlines()[-1]

    return call


def test_a_copy_without_git_builds_a_wheel_with_every_file_of_every_package(backend, tmp_path):
    source = copy_of_the_source(tmp_path / "source")
    wanted = {
        f"{package}/{path.relative_to(source / folder)}"
        for folder, package in PACKAGES.items()
        for path in (source / folder).rglob("*")
        if path.is_file()
    }
    with zipfile.ZipFile(backend("build_wheel", source, tmp_path)) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == wanted


def test_a_commit_gives_its_own_version(backend, program, tmp_path):
    source = copy_of_the_source(tmp_path / "source")
    git = [
        program("git"),
        "-C",
        source,
        "-c",
        "user.name=Test",
        "-c",
        "user.email=test@example.org",
    ]
    for words in ["init"], ["add", "."], ["commit", "-m", "The first"]:
        subprocess.run([*git, *words], check=True, capture_output=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True)
    assert (
        f".dev1+g{commit[:7]}" in backend("prepare_metadata_for_build_wheel", source, tmp_path).name
    )


def test_the_command_prints_its_version():
    assert doorcard("--version").out == f"Doorcard {version('doorcard')}\n"
