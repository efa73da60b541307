"""How any command ends when its output has nowhere to go."""

import os
import subprocess
import sys

import pytest

from firmware_bridge.files import replacing


@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", ["deploy-files", "--help"])
def test_a_closed_pipe_is_no_failed_check(command, unbuffered):
    reading, writing = os.pipe()
    os.close(reading)
    ran = subprocess.run(
        [sys.executable, "-c", "from controller.cli import main; main()", command],
        stdout=writing,
        stderr=subprocess.PIPE,
        env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
    )
    os.close(writing)
    assert (ran.returncode, ran.stderr) == (141, b"")


def test_a_file_that_cannot_be_written_is_named_and_not_its_draft(tmp_path):
    out = tmp_path / "gone/march.csv"
    with pytest.raises(OSError) as raised, replacing(out):
        pass
    assert raised.value.filename == str(out)
