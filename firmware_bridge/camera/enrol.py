"""Make a card design from labelled images."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from firmware_bridge.camera.design import Design
from firmware_bridge.camera.images import Array, load_image, rescale, unusable
from firmware_bridge.camera.labels import against_each_other, against_the_deck
from firmware_bridge.camera.prints import design_of, merge
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.camera.samples import Shot
from firmware_bridge.camera.survey import Survey, by_outline, by_place
from firmware_bridge.camera.terms import Flaw, Framing, Refusal
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import parse_face

MOST_IMAGES = 1100
_KEPT_PIXELS = 800 * 600  # of each image: more adds nothing, and a phone's would fill the memory


@dataclass(frozen=True, slots=True)
class Enrolment:
    design: Design | None  # None if no image was usable
    flaws: Mapping[str, Flaw]  # by the image's name

    @property
    def mislabelled(self) -> bool:
        return any(flaw.mislabelled for flaw in self.flaws.values())


def modest(frame: Array) -> Array:
    return rescale(frame, min(1, (_KEPT_PIXELS / frame.shape[0] / frame.shape[1]) ** 0.5))


def enrol(view: Framing | None, images: Mapping[str, tuple[str, Array]]) -> Enrolment:
    """`images` gives the face and the pixels of each, by a name of the caller's choice.

    Each way to read them is tried until one reads them back. `view` only says which comes first.
    """
    shots = [Shot(name, *each) for name, each in images.items() if not unusable(each[1])]
    misshapen = {name: Flaw(Refusal.SHAPE) for name in images.keys() - {s.name for s in shots}}
    ways = (by_place, by_outline) if view is Framing.CORNER else (by_outline, by_place)
    best, most = Enrolment(None, {shot.name: Flaw(Refusal.NO_CARD) for shot in shots}), 0
    for survey in chain.from_iterable(way(shots) for way in ways if shots):
        enrolment, read_back = _tried(survey, shots)
        if read_back > most:
            best, most = enrolment, read_back
        # An index is the surest way, and a few frames that lack one should not lose it.
        if most >= (0.8 if survey.aspect.shows == "index" else 0.97) * len(shots):
            break
        if best.design and survey.aspect.usual is None and not survey.samples.telling_known:
            break  # too few to show that the camera is fixed, so any heap would read itself back
    return Enrolment(best.design, {**misshapen, **best.flaws})


def _tried(survey: Survey, shots: Sequence[Shot]) -> tuple[Enrolment, int]:
    """The design that a survey gives, and how many of the frames it accounts for."""
    flaws = {s.name: Flaw("no whole card was found") for s in set(shots) - {*survey.samples.shots}}
    by_index = survey.aspect.shows == "index"
    # Where more is read than the index, a card may well have its index out of the usual place.
    strangers = survey.index and against_the_deck(survey.index, 0.25 if by_index else 0.6)
    if by_index and strangers is None:
        return Enrolment(None, flaws), 0
    flaws |= strangers or {}
    merged = merge(survey, flaws)
    twins, closest = against_each_other(survey, merged) if merged else ({}, 1)
    flaws |= twins
    merged = [each for each in merged if each.names[0] not in flaws]
    if not merged:
        return Enrolment(None, flaws), 0
    design = design_of(survey.aspect, merged, closest)
    recogniser = Recogniser(design, trusting=True)
    readings = {s: recogniser.read(s.frame) for s in shots if s.name not in flaws}
    read = [shot.face for shot, reading in readings.items() if reading.face == shot.face]
    # What lies about a card is no fault of its print.
    beset = [shot.face for shot, reading in readings.items() if reading.refusal is Refusal.SEVERAL]
    kept = {*read, *beset}
    unread = {shot: reading for shot, reading in readings.items() if shot.face not in kept}
    for shot, reading in unread.items():
        unclear = Flaw(f"does not read as {shot.face}: {reading.refusal}")
        flaws[shot.name] = Flaw.looks_like(reading.face) if reading.face else unclear
    # A print that is hard to tell from another stays, or its card would be read as that other.
    kept |= {shot.face for shot, reading in unread.items() if reading.refusal is Refusal.UNSURE}
    prints = tuple(each for each in design.prints if each.face in kept)
    # Twins may be the fault of a window that misses what tells them apart, but not of an outline.
    accused = flaws if survey.aspect.usual is None else strangers or {}
    mislabelled = sum(flaw.mislabelled for flaw in accused.values())
    enrolment = Enrolment(replace(design, prints=prints) if prints else None, flaws)
    return enrolment, len(read) + mislabelled


def images_in(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Name one that holds images such as As_1.jpg.")
    paths = sorted(
        path
        for path in folder.iterdir()
        if path.suffix.lower() in (".jpg", ".jpeg", ".png") and not path.name.startswith(".")
    )
    if not paths:
        raise BadInput(f"{folder} holds no .jpg or .png images. Name them like As_1.jpg.")
    if len(paths) > MOST_IMAGES:
        raise BadInput(f"{folder} holds over {MOST_IMAGES} images. Three a card are plenty.")
    return paths


def label(path: Path) -> str | None:
    """The face in a name such as As_1.jpg, `10H-2.JPG` or `kd (3).png`."""
    return parse_face(re.split(r"[-_ (.]", path.name)[0])


def enrol_folder(
    view: Framing | None, folder: Path, track: Callable[[list[Path]], Iterable[Path]] = iter
) -> Enrolment:
    images, flaws = {}, {}
    for path in track(images_in(folder)):
        if face := label(path):
            try:
                images[path.name] = face, modest(load_image(path))
            except BadInput as error:
                flaws[path.name] = Flaw(str(error))
        elif not path.name.lower().startswith("none"):  # the empty shoe, which teaches nothing
            flaws[path.name] = Flaw("its name is no card's; name it like As_1.jpg or Th_2.png")
    enrolment = enrol(view, images)
    return Enrolment(enrolment.design, dict(sorted({**flaws, **enrolment.flaws}.items())))
