"""The `doorcard` command. Commands import what they need when run, so that each starts quickly."""

from controller.cli import camera, deck, init, journal, room, seat_readers, selftest, staff
from controller.cli.check import check
from controller.cli.common import group, launch, root
from controller.cli.measure import measure
from controller.cli.plugins import plugins
from controller.cli.run import run

app = group("Run a live table of Seven Card Stud Hi-Lo.")
app.command()(run)
app.command()(check)
app.command()(init.init)
app.command()(init.deploy_files)
app.command()(plugins)
app.command()(selftest.selftest)
app.command()(measure)
app.command(hidden=True)(selftest.lamps_off)
app.add_typer(deck.app, name="deck")
app.add_typer(seat_readers.app, name="seat-readers")
app.add_typer(camera.app, name="camera")
app.add_typer(journal.app, name="journal")
app.add_typer(room.app, name="room")
app.add_typer(staff.app, name="staff")
app.callback()(root)


def main() -> None:
    launch(app)
