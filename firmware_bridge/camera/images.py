"""Images from files, and the few operations on them that both views share."""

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


def bare_paper(grey: Array, reach: int) -> Array:
    """The image as it would be without any mark narrower than `reach`."""
    height, width = grey.shape
    small = cv2.resize(grey, (max(1, width // 2), max(1, height // 2)))
    return cv2.resize(
        cv2.morphologyEx(small, cv2.MORPH_CLOSE, square(reach // 2 | 1)), (width, height)
    )


def ink_on(paper: Array, grey: Array) -> Array:
    """The share of the light that is taken away, which neither exposure nor a cast changes."""
    ink: Array = 1 - (grey.astype(np.float32) + 2) / (paper.astype(np.float32) + 2)
    return ink


def redness(patch: Array, ink: Array) -> float:
    """Near 0 for black ink and near 1 for red: the density in red against that in green.

    Each is measured against the paper beside it, so the light's colour cancels.
    """
    deepest = ink.max()
    inked, bare = patch[ink > 0.6 * deepest], patch[ink < 0.15 * deepest]
    if not len(inked) or not len(bare):
        return 0.0
    paper = np.sort(bare[:: len(bare) // 100 + 1], axis=0)
    _, green, red = np.log((paper[len(paper) // 2] + 2.0) / (inked.mean(axis=0) + 2))
    return float(np.clip(1 - red / max(green, 0.02), 0, 1))
