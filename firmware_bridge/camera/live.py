"""The camera as a shoe's reader. In play, a frame is gone when its look returns."""

from collections.abc import Callable, Sequence
from pathlib import Path

import cv2

from firmware_bridge.camera.aiming import Picture, picture_of
from firmware_bridge.camera.design import Design, save_design
from firmware_bridge.camera.images import Array
from firmware_bridge.camera.indices import shows_index
from firmware_bridge.camera.live_enrolment import LiveEnrolment
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.camera.source import FrameSource
from firmware_bridge.camera.terms import Refusal
from firmware_bridge.clock import Clock
from firmware_bridge.errors import BadInput, DeviceFault
from firmware_bridge.readers import CLASH

PATIENCE = 1.0  # seconds of dark or of one frame, before it is a fault
_IN_FOCUS = 30  # after so many frames that read, the lens is where it should stay
_DARK = 20  # a frame with nothing lighter, of 255


class Camera:
    """With no design it can be aimed and enrolled, but it never names a card.

    One thread looks, while another may aim, enrol or measure. Those need the looks to go on.
    """

    def __init__(self, source: FrameSource, clock: Clock, design: Design | None) -> None:
        if design and design.missing:
            raise BadInput(
                f"The card design lacks {' '.join(design.missing)}. Enrol the whole deck."
            )
        self.source = source
        self._clock = clock
        self._recogniser = Recogniser(design) if design and shows_index(design) else None
        self._lesson: LiveEnrolment | None = None
        self._draws_told = self._frames_read = 0
        self._aiming: list[Array] | None = None  # holds the latest frame
        self._measuring: Callable[[Array], None] | None = None
        # This outlasts a reopening, which mends neither a dark camera nor a frozen one.
        self._bad_since: float | None = None

    @property
    def design(self) -> Design | None:
        """None until the deck is enrolled, and a table must not deal before."""
        return self._recogniser.design if self._recogniser else None

    def open(self) -> None:
        self.source.open()

    def close(self) -> None:
        self.source.close()

    def look(self) -> Sequence[str]:
        frame = self.source.read()
        if (aiming := self._aiming) is not None:
            aiming[:] = [frame]
        if not self._fresh(frame):
            return ()
        if measuring := self._measuring:
            measuring(frame)
        elif unfit := self.source.unfit:
            raise unfit
        if lesson := self._lesson:
            lesson.see(self._clock.now(), frame)
            # No card has a name yet. One made-up identity a draw keeps the shoe from calling its
            # camera blind, and one frame is too few for the shoe to take it for a card.
            told, self._draws_told = self._draws_told, lesson.draws
            return (f"lesson-{lesson.draws}",) if lesson.draws > told else ()
        if self._recogniser is None:
            return ()
        reading = self._recogniser.read(frame)
        if reading.refusal is Refusal.SEVERAL:
            return (CLASH,)
        if reading.face is None:
            return ()
        self._frames_read += 1
        if self._frames_read == _IN_FOCUS:
            self.source.hold_focus()
        return (reading.face,)

    def _fresh(self, frame: Array) -> bool:
        """Whether a frame is evidence. One that is repeated must not agree with itself."""
        now = self._clock.now()
        dark = cv2.blur(frame[::8, ::8], (3, 3)).max() < _DARK
        if not dark and not self.source.repeated:
            self._bad_since = None
            return True
        if self._bad_since is None:
            self._bad_since = now
        if now - self._bad_since < PATIENCE:
            return False
        if dark:
            raise self.source.needs.dark_fault()
        raise DeviceFault("camera", "frozen", "The camera repeats one frame. Plug it in again.")

    # Aiming, enrolling and measuring show or keep frames, so they are for between hands only.

    def begin_aiming(self) -> None:
        self._aiming = []

    def picture(self) -> Picture | None:
        """None unless aiming has begun, and a frame has come since."""
        aiming = self._aiming
        return picture_of(aiming[0]) if aiming else None

    def begin_enrolment(self) -> LiveEnrolment:
        """Until it ends, no card is read. Tell the lesson of each draw."""
        self._lesson = LiveEnrolment()
        return self._lesson

    def finish_enrolment(self, path: Path) -> tuple[str, ...]:
        """Save the design and read by it, or else give the faces to deal, and go on enrolling."""
        if (lesson := self._lesson) is None:
            raise BadInput("No enrolment is under way.")
        design = lesson.review().design
        if design is None or lesson.missing:
            return lesson.missing
        save_design(design, path)
        self._recogniser, self._lesson = Recogniser(design), None
        return ()

    def begin_measuring(self, see: Callable[[Array], None]) -> None:
        """`see` gets each new frame. An unfit camera goes on reading, to show how it fares."""
        self._measuring = see

    def end_errands(self) -> None:
        """Drop every frame that is held. Call it before a hand starts."""
        self._aiming = self._lesson = self._measuring = None
