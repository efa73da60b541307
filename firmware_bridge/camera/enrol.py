"""Make a card design from labelled images."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from firmware_bridge.camera import corner_enrol, face_enrol
from firmware_bridge.camera.design import Design
from firmware_bridge.camera.images import Array, load_image, rescale, unusable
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


def enrol(view: Framing, images: Mapping[str, tuple[str, Array]]) -> Enrolment:
    """`images` gives the face and the pixels of each, by a name of the caller's choice."""
    flaws = {name: Flaw(Refusal.SHAPE) for name, (_, image) in images.items() if unusable(image)}
    names = [name for name in images if name not in flaws]
    if not names:
        return Enrolment(None, flaws)
    learn = corner_enrol.learn if view is Framing.CORNER else face_enrol.learn
    design, found = learn([images[n][0] for n in names], [images[n][1] for n in names])
    return Enrolment(design, flaws | {names[at]: flaw for at, flaw in found.items()})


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
    view: Framing, folder: Path, track: Callable[[list[Path]], Iterable[Path]] = iter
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
