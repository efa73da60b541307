"""A table's name, from its settings to all that tells of it. And one table is named at a time."""

import json
import tomllib

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from controller.cli import app
from controller.settings.table import load_settings
from firmware_bridge.errors import BadInput
from hw_sim.cli import app as simulator
from hw_sim.rig import Rig
from hw_sim.shift.soak import Soak
from tests.controller.journal.commands import doorcard

STAKES = "[stakes]\nchip = 1\nante = 1\nsmall_bet = 4\nbig_bet = 8\n"


def named(folder, written):
    (folder / "table.toml").write_text(f"Name = {written}\n{STAKES}", encoding="utf-8")
    return load_settings(folder / "table.toml").name


def test_a_name_is_tidied_or_refused_with_a_remedy(tmp_path):
    assert [named(tmp_path, each) for each in ('" Стад  1 "', 12, '""')] == ["Стад 1", "12", ""]
    for written in "true", '"a\\u0000"', f'"{"x" * 41}"':
        with pytest.raises(BadInput, match=r'table\.toml: name .*such as "Stud 1"'):
            named(tmp_path, written)


def test_it_is_in_the_view_the_report_the_recall_and_the_export(tmp_path):
    name = '<b>"Stud" 1'
    with Rig(data=tmp_path, name=name) as rig:
        Soak(rig, 0, "none").run(1)

    def told(*command):
        return doorcard("journal", *command, "--data", tmp_path).out

    for command in ["status"], ["report"], ["hands"], ["recall", 1]:
        assert json.loads(told(*command, "--json").splitlines()[0])["table"] == name
    assert all(name in told(*command) for command in (["status"], ["report"], ["recall", 1]))
    told("report", "--html", tmp_path / "out.html")
    assert "<h1>Report: &lt;b&gt;&#34;Stud&#34; 1</h1>" in (tmp_path / "out.html").read_text()
    told("export", "--out", tmp_path / "out.phhs")
    assert tomllib.loads((tmp_path / "out.phhs").read_text())["1"]["table"] == name
    assert doorcard("check", tmp_path / "out.phhs").status == 0


def taking_data(command, path=()):
    if any("--data" in option.opts for option in command.params):
        yield path
    for name, each in getattr(command, "commands", {}).items():
        yield from taking_data(each, (*path, name))


@pytest.mark.parametrize("program", [app, simulator], ids=["doorcard", "doorcard-sim"])
def test_no_command_takes_data_twice(program, tmp_path):
    paths = list(taking_data(get_command(program)))
    assert paths
    for path in paths:
        ran = CliRunner().invoke(
            program, [*path, "--data", f"{tmp_path}/a", f"--data={tmp_path}/b"]
        )
        assert (ran.exit_code, "more than once" in ran.output) == (2, True), path
