"""Make a card design from labelled images."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from firmware_bridge.camera.aiming import shows_print
from firmware_bridge.camera.design import Design
from firmware_bridge.camera.images import Array, load_image, rescale, unusable
from firmware_bridge.camera.labels import against_each_other, suspects_in, verdicts
from firmware_bridge.camera.prints import ALIKE, design_of, merge
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.camera.samples import Shot
from firmware_bridge.camera.survey import Survey, by_outline, by_place
from firmware_bridge.camera.terms import Flaw, Framing, Refusal
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import parse_face

MOST_IMAGES = 1100
_FEW = 8  # fewer frames cannot show that a camera is fixed, since they would read back anyhow
_KEPT_PIXELS = 800 * 600  # of each image: more adds nothing, and a phone's would fill the memory


@dataclass(frozen=True, slots=True)
class Enrolment:
    design: Design | None  # None if no image was usable
    flaws: Mapping[str, Flaw]  # by the image's name

    @property
    def mislabelled(self) -> bool:
        return any(flaw.mislabelled for flaw in self.flaws.values())

    @property
    def lacks_index(self) -> bool:
        """Whether it failed because the camera sees cards, but none of their indices."""
        blind = sum(flaw.text == Refusal.NO_INDEX for flaw in self.flaws.values())
        return self.design is None and 2 * blind > len(self.flaws)


def modest(frame: Array) -> Array:
    return rescale(frame, min(1, (_KEPT_PIXELS / frame.shape[0] / frame.shape[1]) ** 0.5))


def enrol(view: Framing | None, images: Mapping[str, tuple[str, Array]]) -> Enrolment:
    """`images` gives the face and the pixels of each, by a name of the caller's choice.

    Each way to read them is tried until one reads them back. `view` only says which comes first.
    """
    shots = [Shot(name, *each) for name, each in images.items() if not unusable(each[1])]
    misshapen = {name: Flaw(Refusal.SHAPE) for name in images.keys() - {s.name for s in shots}}
    ways = (by_place, by_outline) if view is Framing.CORNER else (by_outline, by_place)
    best, most = Enrolment(None, {}), 0
    for survey in chain.from_iterable(way(shots) for way in ways if shots):
        enrolment, explained = _tried(survey, shots)
        fixed = survey.aspect.usual is not None
        # If a fixed camera fails with many frames, then what was taken for an index is none.
        # If it does nearly as well as the outlines, then those were of cards that the frame cuts.
        if explained > (max(0.95 * most, 0.6 * len(shots)) if fixed else most):
            best, most = enrolment, explained
        # If prints found by outline scatter widely, the frame may have cut those cards too.
        sound = fixed or not best.design or best.design.scatter < ALIKE
        # An index is the surest way, and a few frames that lack one should not lose it.
        if sound and most >= (0.97 if survey.aspect.either_way else 0.8) * len(shots):
            break
        if best.design and not fixed and len(shots) < _FEW:
            break
    if not most:
        refusals = (Refusal.NO_INDEX if shows_print(x.frame) else Refusal.NO_CARD for x in shots)
        best = Enrolment(None, {x.name: Flaw(why) for x, why in zip(shots, refusals, strict=True)})
    return Enrolment(best.design, {**misshapen, **best.flaws})


def _tried(survey: Survey, shots: Sequence[Shot]) -> tuple[Enrolment, int]:
    """The design that a survey gives, and how many of the frames it explains."""
    flaws = {s.name: Flaw("no whole card was found") for s in set(shots) - {*survey.samples.shots}}
    suspects = suspects_in(survey)
    merged = merge(survey, {shot.name for shot in suspects})
    twins, closest = against_each_other(survey, merged) if merged else ({}, 1)
    if survey.aspect.usual is not None and len(twins) > max(3, len(shots) / 4):
        return Enrolment(None, flaws), 0  # the camera misses what tells the cards apart
    flaws |= twins
    merged = [each for each in merged if each.names[0] not in flaws]
    design = design_of(survey.aspect, merged, closest) if merged else None
    flaws |= verdicts(suspects, design)
    explained = sum(flaw.kind != "unusable" for flaw in flaws.values())
    if design is None:
        return Enrolment(None, flaws), explained

    recogniser = Recogniser(design, trusting=True)
    readings = {s: recogniser.read(s.frame) for s in shots if s.name not in flaws}
    explained += sum(reading.face == shot.face for shot, reading in readings.items())
    # What lies about a card is no fault of its print.
    kept = {s.face for s, x in readings.items() if x.face == s.face or x.refusal is Refusal.SEVERAL}
    unread = {shot: reading for shot, reading in readings.items() if shot.face not in kept}
    for shot, reading in unread.items():
        why = reading.refusal or f"it looks like {reading.face}"
        flaws[shot.name] = Flaw(f"does not read as {shot.face}: {why}")
    # A print that is hard to tell from another stays, or its card would be read as that other.
    kept |= {shot.face for shot, reading in unread.items() if reading.refusal is Refusal.UNSURE}
    prints = tuple(each for each in design.prints if each.face in kept)
    return Enrolment(replace(design, prints=prints) if prints else None, flaws), explained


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
