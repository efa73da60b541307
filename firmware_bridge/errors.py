"""The errors that reach a person. None of their texts may name a card that was read, or its tag."""

from typing import Literal, get_args

SpotDevice = Literal[
    "muck", "seat_1", "seat_2", "seat_3", "seat_4", "seat_5", "seat_6", "seat_7", "seat_8"
]
Device = Literal["reader", "camera", "sensor", "buttons", "lamps", SpotDevice]
Trouble = Literal[
    "missing",  # unplugged, or never there
    "denied",  # no permission to open it
    "busy",  # another program holds it
    "mute",
    "garbled",
    "frozen",  # a camera that repeats one frame
    "dark",
    "slow",  # a camera with too few frames a second, or too long a shutter
    "stuck",  # a beam that stays broken, or a button that stays down
    "blind",  # cards pass and it notices none
    "layout",  # the cards do not pass it as the `layout` setting says
    "driver",  # its plug-in raised, hung, returned nonsense, or cannot work on this system
]


def spot_device(spot: int) -> SpotDevice:
    """The seat reader at a spot, which is a seat's number, or 0 for the muck."""
    device: SpotDevice = get_args(SpotDevice)[spot]
    return device


class DoorcardError(Exception):
    """A command prints this as one message, with no traceback."""


class BadInput(DoorcardError):
    """A file, flag or setting that cannot be used. The text names the cause and the remedy."""


class DeviceFault(DoorcardError):
    """A device that does not work now. The text gives the remedy, for a terminal."""

    def __init__(self, device: Device, trouble: Trouble, text: str) -> None:
        super().__init__(text)
        self.device = device
        self.trouble = trouble
