"""The `doorcard` command. Commands import what they need when run, so that each starts quickly."""

from controller.cli.common import group, launch

app = group("Run a live table of Seven Card Stud Hi-Lo.")


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    launch(app)
