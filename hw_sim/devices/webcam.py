"""What sets one simulated camera apart from another. This module does not import OpenCV."""

from dataclasses import dataclass
from enum import StrEnum


class Manual(StrEnum):
    """What a camera does when it is told a shutter time."""

    obeys = "obeys"
    refuses = "refuses"  # it has no such control
    ignores = "ignores"  # the control reads back, and auto-exposure goes on


@dataclass(frozen=True, slots=True)
class Webcam:
    """A model of camera. The defaults are an ideal camera under a lamp."""

    rate: float = 60  # frames a second, at the most
    light: float = 1  # 1 exposes a card well in 3 ms, and a room's 0.1 in 30 ms
    manual: Manual = Manual.obeys
    shortest: float = 0.0003  # its shortest shutter, in seconds
    holds_rate: bool = True  # it can be told to keep its rate in dim light
    doubles: bool = False  # when it slows down, it makes up its rate by repeating frames
    lag: int = 0  # frames from the end of an exposure to its arrival
    settling: float = 0  # seconds that auto-exposure takes to follow a change of scene
    motor: bool = False  # the lens has a motor, and focuses by itself unless told otherwise
    flicker: float = 0  # the share by which its lamp swings about the mean
    mains: float = 50  # Hz. A lamp flickers at twice that
    rolling: bool = True  # its rows are exposed one after another, over most of a frame's time


GOOD = Webcam(lag=1, settling=0.3)
GLOBAL_SHUTTER = Webcam(shortest=0.00003, lag=1, settling=0.3, rolling=False)  # a Camera Module
# A webcam with only auto-exposure, in a room's light, so its shutter is open for the whole frame.
ORDINARY = Webcam(30, 0.08, Manual.refuses, holds_rate=False, lag=1, settling=0.3)
