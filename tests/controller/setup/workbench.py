"""A table's data folder, with simulated devices where the commands look for real ones."""

import typer
from typer.testing import CliRunner

from controller.cli import app
from controller.setup import conflicts, devices
from firmware_bridge.gpio.panel import Panel
from hw_sim.hardware import SimHardware


class Workbench:
    def __init__(self, kind, folder, monkeypatch, lamps="74hct595", realtime=False, spots=()):
        self.sim = sim = SimHardware(
            kind, lambda signal: None, lamps=lamps, realtime=realtime, spots=spots
        )
        sim.stop()
        sim.lamps.history.clear()
        self.data, self.root = folder / "data", folder / "root"
        self.root.mkdir()
        monkeypatch.setattr(conflicts, "ROOT", self.root)
        monkeypatch.setattr(devices, "CLOCK", sim.clock)
        monkeypatch.setattr(devices, "open_panel", lambda pins, clock: Panel(sim.pins, pins, clock))
        monkeypatch.setattr(devices, "new_reader", lambda settings, data: sim.new_reader())
        monkeypatch.setattr(devices, "new_lamps", lambda settings, panel: sim.new_lamps(panel))
        self.run("init")
        settings = self.data / "table.toml"
        text = settings.read_text().replace('kind = "pn532"', f'kind = "{kind}"')
        settings.write_text(text.replace('kind = "74hct595"', f'kind = "{lamps}"'))

    def run(self, *words, typed=None):
        words = [*words, "--data", str(self.data)]
        return CliRunner().invoke(app, words, input=typed, catch_exceptions=False)

    def press(self, button):
        for after, down in (0.2, True), (0.3, False):
            self.sim.clock.call_later(after, lambda down=down: self.sim.pins.hold(button, down))

    def on_output(self, monkeypatch, react):
        """Let a person at the table act on each line as it is printed."""
        echo = typer.echo
        monkeypatch.setattr(typer, "echo", lambda line: (echo(line), react(line.strip())))
