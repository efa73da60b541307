"""Images from files, and the few operations on them that both views share."""

import base64
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from firmware_bridge.errors import BadInput

Array = NDArray[Any]

cv2.setNumThreads(1)  # the frames are small, and the table needs the other cores

MOST_BYTES = 50_000_000
MOST_PIXELS = 50_000_000
_PNG, _JPEG = b"\x89PNG\r\n\x1a\n", b"\xff\xd8"


def load_image(path: Path) -> Array:
    """A JPEG or PNG as 8-bit BGR. The error's text is the reason alone, without the path."""
    try:
        if path.exists() and not path.is_file():
            raise BadInput("not a file")
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot be opened: {error.strerror}") from None
    if not data:
        raise BadInput("the file is empty")
    if len(data) > MOST_BYTES:
        raise BadInput(f"too large: the limit is {MOST_BYTES // 10**6} MB")
    return decode(data, cv2.IMREAD_COLOR)


def decode(data: bytes, flags: int) -> Array:
    width, height = _stated_size(data)
    if width * height > MOST_PIXELS:
        raise BadInput(f"too large: the limit is {MOST_PIXELS // 10**6} megapixels")
    image = cv2.imdecode(np.frombuffer(data, np.uint8), flags) if width * height else None
    if image is None:
        raise BadInput("not a readable JPEG or PNG image")
    return image


def _stated_size(data: bytes) -> tuple[int, int]:
    """The size in the header. OpenCV tells it only after decoding, which may take gigabytes."""
    if data.startswith(_PNG):
        return int.from_bytes(data[16:20]), int.from_bytes(data[20:24])
    at = 2 if data.startswith(_JPEG) else len(data)
    for _ in range(10_000):
        at = data.find(b"\xff", at)
        if not 0 <= at < len(data) - 9:
            break
        marker = data[at + 1]
        if 0xC0 <= marker <= 0xCF and marker not in (0xC4, 0xC8, 0xCC):  # a start of frame
            return int.from_bytes(data[at + 7 : at + 9]), int.from_bytes(data[at + 5 : at + 7])
        at += 1 if marker == 0xFF else 2 + int.from_bytes(data[at + 2 : at + 4])
    return 0, 0


def stored_image(ink: Array) -> str:
    """Values from 0 to 1, as a PNG in base 64."""
    _, png = cv2.imencode(".png", np.rint(np.clip(ink, 0, 1) * 255).astype(np.uint8))
    return base64.b64encode(png.tobytes()).decode()


def opened_image(text: str, shape: tuple[int, ...] | None = None) -> Array:
    image = decode(base64.b64decode(text, validate=True), cv2.IMREAD_GRAYSCALE)
    require(shape in (None, image.shape))
    return image.astype(np.float32) / 255


def require(sound: object) -> None:
    """Check a value from a design's file. The caller reports the file as damaged."""
    if not sound:
        raise ValueError


def unusable(frame: Array) -> bool:
    short, long = sorted(frame.shape[:2])
    return bool(short < 32 or long > 8 * short)


def rescale(image: Array, factor: float) -> Array:
    """Halve while that is enough, then interpolate: as clean as INTER_AREA, and much quicker."""
    size = max(1, round(image.shape[1] * factor)), max(1, round(image.shape[0] * factor))
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return image if image.shape[1::-1] == size else cv2.resize(image, size)


def soften(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (0, 0), sigma, borderType=cv2.BORDER_REPLICATE)


def square(side: int) -> Array:
    return np.ones((side, side), np.uint8)


def grown(mask: Array, side: int) -> Array:
    """A mask of 0 and 1, with a square of that side around each of its pixels."""
    return cv2.dilate(mask.astype(np.uint8), square(side))


def contours(mask: Array, mode: int = cv2.RETR_EXTERNAL) -> list[Array]:
    return list(cv2.findContours(mask, mode, cv2.CHAIN_APPROX_NONE)[0])


def bare_paper(grey: Array, reach: int) -> Array:
    """The image as it would be without any mark narrower than `reach`."""
    height, width = grey.shape
    small = cv2.resize(grey, (max(1, width // 2), max(1, height // 2)))
    rim = reach // 4 + 1  # so that dark ground along the image's edge is no mark
    small = cv2.copyMakeBorder(small, rim, rim, rim, rim, cv2.BORDER_REPLICATE)
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, square(reach // 2 | 1))
    return cv2.resize(closed[rim:-rim, rim:-rim], (width, height))


def ink_on(paper: Array, grey: Array) -> Array:
    """The share of the light that is taken away, which neither exposure nor a cast changes."""
    lit = paper.astype(np.float32)
    # In the dark, noise would pass for ink.
    ink: Array = (lit - grey) / np.maximum(lit + 2, 0.35 * float(paper.max()))
    return ink
