import re
import shlex

import pytest
from typer.testing import CliRunner

from controller.cli import app
from controller.settings.shipped import SHIPPED_SETTINGS
from controller.settings.table import load_settings, table_settings
from firmware_bridge.errors import BadInput


def init(data):
    return CliRunner().invoke(app, ["init", "--data", str(data)], catch_exceptions=False).output


def test_a_new_table_is_private_and_has_no_staff(tmp_path):
    data = tmp_path / "room/table 1"
    init(data)
    assert table_settings(None, data) == load_settings(SHIPPED_SETTINGS)
    assert data.stat().st_mode & 0o777 == 0o700
    assert [(f.name, f.stat().st_mode & 0o777) for f in data.iterdir()] == [("table.toml", 0o600)]


def test_the_next_steps_can_be_pasted(tmp_path):
    data = tmp_path / "table 1"
    steps = [shlex.split(step) for step in re.findall(r"(?m)^  doorcard (.*)", init(data))]
    assert [step[0] for step in steps] == ["selftest", "staff", "deck", "run"]
    assert all(step[-2:] == ["--data", str(data)] for step in steps)
    assert CliRunner().invoke(app, steps[1], input="739154\n739154\n").exit_code == 0


def test_nothing_is_overwritten(tmp_path):
    init(tmp_path)
    (tmp_path / "table.toml").write_text("# ours")
    assert init(tmp_path).startswith("Kept")
    assert (tmp_path / "table.toml").read_text() == "# ours"


def test_an_open_folder_is_closed_only_if_it_is_empty(tmp_path):
    tmp_path.chmod(0o755)
    init(tmp_path)
    assert tmp_path.stat().st_mode & 0o777 == 0o700
    tmp_path.chmod(0o755)
    with pytest.raises(BadInput, match="chmod 700"):
        init(tmp_path)
    with pytest.raises(BadInput, match="is a file"):
        init(tmp_path / "table.toml")
