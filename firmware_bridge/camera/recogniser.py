"""One frame in, one face or a refusal out."""

from firmware_bridge.camera.corner import CornerReader
from firmware_bridge.camera.design import Design
from firmware_bridge.camera.face import FaceReader
from firmware_bridge.camera.images import Array, unusable
from firmware_bridge.camera.terms import Framing, Reading, Refusal


class Recogniser:
    def __init__(self, design: Design) -> None:
        self.design = design
        self._view = CornerReader(design) if design.view is Framing.CORNER else FaceReader(design)

    def read(self, frame: Array) -> Reading:
        """`frame` is 8-bit BGR, of any size."""
        return Reading(refusal=Refusal.SHAPE) if unusable(frame) else self._view.read(frame)
