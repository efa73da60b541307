import subprocess
import sys

import pytest


@pytest.fixture
def run_suite(tmp_path):
    """Run pytest as a user would: in a folder of its own, with only the installed plugin."""

    def run(*arguments, **files):
        for name, text in files.items():
            (tmp_path / f"{name}.py").write_text(text, encoding="utf-8")
        command = [sys.executable, "-m", "pytest", "-q", *map(str, arguments)]
        ended = subprocess.run(
            command, cwd=tmp_path, stdin=subprocess.DEVNULL, capture_output=True, text=True
        )
        return ended.stdout + ended.stderr

    return run
