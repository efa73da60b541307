"""`doorcard camera`: learn a card design from images, and read images by it."""

import json
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from controller.cli.common import Json, group
from firmware_bridge.camera.terms import AIM_AGAIN, Framing
from firmware_bridge.errors import BadInput

T = TypeVar("T")

app = group("Learn and read ordinary cards with a camera.")


@app.command()
def enrol(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="Images named like As_1.jpg or Th_2.png.")
    ],
    out: Annotated[Path, typer.Option(metavar="FILE", help="Where to save the design.")],
    view: Annotated[
        Framing | None,
        typer.Option(
            case_sensitive=False,
            help="Try this first: a fixed camera (corner), or whole cards anywhere (face).",
        ),
    ] = None,
) -> None:
    """Learn a card design from one or a few images of each card."""
    _quieten_opencv()
    from firmware_bridge.camera.design import save_design
    from firmware_bridge.camera.enrol import enrol_folder

    enrolment = enrol_folder(view, folder, lambda paths: _tracked(paths, "Enrolling"))
    if enrolment.lacks_index:
        few = " It is found by comparing cards, so give a dozen or more."
        advice = few if len(enrolment.flaws) < 12 else ""
        raise BadInput(f"No index was found in {folder}, so nothing was saved.{advice} {AIM_AGAIN}")
    for name, flaw in enrolment.flaws.items():
        print(f"{_printable(name)}: {flaw.kind}: {flaw.text}", file=sys.stderr)
    if (design := enrolment.design) is None:
        raise BadInput(f"No image in {folder} could be used. Nothing was saved.")
    if enrolment.mislabelled:
        print("Nothing was saved. Rename or remove those images, and try again.", file=sys.stderr)
        raise typer.Exit(1)
    _check_replaceable(out)
    save_design(design, out)
    print(f"Enrolled {len(design.faces)} of 52 cards in {_printable(str(out))}.")
    if any(flaw.kind == "in doubt" for flaw in enrolment.flaws.values()):
        print("The images in doubt were left out. Check their names, or take them again.")
    if design.missing:
        print(f"Missing: {' '.join(design.missing)}\nA table will not open on this design.")
    if enrolment.flaws:
        raise typer.Exit(1)


@app.command()
def read(
    images: Annotated[list[str], typer.Argument(metavar="IMAGE...", help="JPEG or PNG files.")],
    design: Annotated[Path, typer.Option(metavar="FILE", help="A design from `camera enrol`.")],
    as_json: Json = False,
) -> None:
    """Say which card each image shows, or why it is refused."""
    _quieten_opencv()
    from firmware_bridge.camera.design import load_design
    from firmware_bridge.camera.images import load_image
    from firmware_bridge.camera.recogniser import Recogniser

    recogniser = Recogniser(load_design(design))
    for name in images if sys.stdout.isatty() else _tracked(images, "Reading"):
        try:
            reading = recogniser.read(load_image(Path(name)))
            card, reason = reading.face, str(reading.refusal)
        except BadInput as error:
            card, reason = None, str(error)
        if as_json:
            line = {"file": name, "card": card}
            if not card:
                line["reason"] = reason
            print(json.dumps(line))
        elif card:
            print(f"{_printable(name)}: {card}")
        else:
            print(f"{_printable(name)}: refused: {reason}")


def _check_replaceable(out: Path) -> None:
    """A slip must not write over the journal, the settings or a photograph."""
    from firmware_bridge.camera.design import FORMAT

    if out.is_file() and out.name != "design.json":
        with out.open("rb") as file:
            start = file.read(100)
        if start and FORMAT.encode() not in start:
            raise BadInput(f"{out} is not a card design, so it was kept. Name another --out.")


def _quieten_opencv() -> None:
    """Otherwise OpenCV prints a warning of its own for each damaged file."""
    import cv2

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def _tracked(items: list[T], what: str) -> Iterable[T]:
    with typer.progressbar(
        items, label=what, file=sys.stderr, hidden=not sys.stderr.isatty()
    ) as bar:
        yield from bar


def _printable(name: str) -> str:
    return name if name.isprintable() else ascii(name)
