"""What a shoe needs of its camera, and the remedy for one that cannot give it."""

from dataclasses import dataclass
from typing import Self

from firmware_bridge.errors import DeviceFault
from firmware_bridge.shoe.verdict import Layout

# Frames a second. Three frames must agree, and one more is to spare, in the 80 ms of a brisk pull
# or the 200 ms for which the next card then waits.
_LEAST_RATE: dict[Layout, float] = {"pull": 50, "mouth": 20}
# Milliseconds. A waiting card is still, so there the camera may choose.
_SHUTTER: dict[Layout, float] = {"pull": 3, "mouth": 0}
ASKED_RATE = 60  # a camera gives the nearest rate that it has
WIDTH, HEIGHT = 640, 480
_LEEWAY = 0.95  # a camera that is sold as 50 frames/s may give 49

_OR_MOUTH = 'let the camera see the waiting card, and set shoe.layout = "mouth"'


@dataclass(frozen=True, slots=True)
class Needs:
    layout: Layout
    rate: float  # the fewest frames a second
    shutter_ms: float  # 0 leaves it to the camera's auto-exposure
    focus: float | None = None  # where to hold a lens that has a motor, in the camera's own units

    @classmethod
    def of(
        cls,
        layout: Layout,
        rate: float | None = None,
        shutter_ms: float | None = None,
        focus: float | None = None,
    ) -> Self:
        """The layout's own needs, except for any that the settings overrule."""
        shutter_ms = _SHUTTER[layout] if shutter_ms is None else shutter_ms
        return cls(layout, rate or _LEAST_RATE[layout], shutter_ms, focus)

    def rate_fault(self, rate: float | None, nominal: float) -> DeviceFault | None:
        """`rate` was measured, and `nominal` is what the camera says that it gives."""
        if rate is None or rate >= _LEEWAY * self.rate:
            return None
        if nominal < _LEEWAY * self.rate:
            remedy = self._either("Fit a faster camera")
        else:
            remedy = (
                f"It is made for {nominal:.0f}. A camera slows down in dim light, so light the "
                "shoe's mouth; and give a USB camera a port of its own."
            )
        text = f"The camera gives {rate:.0f} frames/s, and this shoe needs {self.rate:g}. {remedy}"
        return DeviceFault("camera", "slow", text)

    def shutter_fault(self, finding: str) -> DeviceFault:
        text = (
            f"The camera {finding}, and a moving card blurs at more than {self.shutter_ms:g} ms. "
            + self._either("Fit a camera with manual exposure")
        )
        return DeviceFault("camera", "slow", text)

    def focus_remedy(self, position: float | None) -> str | None:
        """What to do if the lens is not where the settings say. None is a lens with no motor."""
        if self.focus is None:
            return None
        if position is None:
            return "This camera's lens has no motor. Remove shoe.focus, and turn the lens by hand."
        if abs(position - self.focus) > 0.05:
            return f"The lens went to {position:g}. Set shoe.focus to a position that it has."
        return None

    def dark_fault(self) -> DeviceFault:
        text = "The camera sees only dark. Check its light and lens."
        if self.shutter_ms:
            text += f" A shutter of {self.shutter_ms:g} ms needs far more than a room's light. "
            text += self._either("Fit a lamp that lights the card and the ground behind it")
        return DeviceFault("camera", "dark", text)

    def _either(self, remedy: str) -> str:
        return f"{remedy}; or {_OR_MOUTH}." if self.layout == "pull" else f"{remedy}."
