"""The `doorcard-sim` command."""

from controller.cli.common import group, launch

app = group("Run Doorcard against simulated hardware.")


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    launch(app)
