"""The `doorcard-sim` command."""

from controller.cli.common import group, launch
from hw_sim.cli import device

app = group("Run Doorcard against simulated hardware.")
app.command()(device.device)


@app.callback()
def _root() -> None:
    pass


def main() -> None:
    launch(app)
