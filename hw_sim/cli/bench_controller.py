"""`doorcard-sim controller`."""

import sys

from controller.cli.common import start_logging
from firmware_bridge.errors import BadInput

_LONGEST_SETUP = 1_000_000


def controller() -> None:
    """Run a test bench's controller on a scratch data folder. `pytest --bench` starts this."""
    from pydantic import ValidationError

    from hw_sim.kit.bench_controller import Setup, run

    line = b"" if sys.stdin.isatty() else sys.stdin.buffer.readline(_LONGEST_SETUP)
    try:
        setup = Setup.model_validate_json(line)
    except ValidationError:
        raise BadInput(
            "This command takes its set-up from `pytest --bench FILE`. "
            "Run that, with the same version of Doorcard on both computers."
        ) from None
    start_logging()
    run(setup)
