"""The `doorcard-sim` command."""

from controller.cli.common import group, launch, root
from hw_sim.cli import bench, bench_controller, demo, device, measure, replay, room, soak

app = group("Run Doorcard against simulated hardware.")
app.command()(demo.demo)
app.command()(room.room)
app.command()(replay.replay)
app.command()(soak.soak)
app.command()(measure.measure)
app.command()(bench.bench)
app.command()(device.device)
app.command()(device.record)
app.command()(device.playback)
app.command()(bench_controller.controller)
app.callback()(root)


def main() -> None:
    launch(app)
