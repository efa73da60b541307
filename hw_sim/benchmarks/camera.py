"""How often the camera shoe is right, refuses or is wrong, and how fast it is.

Run `python -m hw_sim.benchmarks.camera --help`. Each command exits with 1 if a read was wrong.
"""

import random
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from numpy.random import Generator

from controller.cli.common import group, launch
from firmware_bridge.camera.enrol import enrol, images_in, label
from firmware_bridge.camera.images import Array, load_image
from firmware_bridge.camera.recogniser import Recogniser
from firmware_bridge.camera.terms import Framing
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES, parse_face
from firmware_bridge.shoe.verdict import Layout
from firmware_bridge.signals import Draw, Signal
from hw_sim.devices.camera_art import STYLES, draw_card
from hw_sim.devices.camera_rigs import SIGHTS, FixedCamera
from hw_sim.devices.camera_scenes import GROUNDS, SPOILERS, corner_scene, face_scene
from hw_sim.hardware import SimHardware

CAMERA_RATE = 60  # frames a second
FRAMES = 104  # how many frames `speed` times
MILD = 0.25  # a mild variation has at most this share of the worst degree
PARTS = ("cd", "hs", "3579JK", "2468TQA")  # the suits or ranks of each partial design

Case = tuple[str, str | None, Array]  # a row of the report, the right face or None, and the frame
Tallies = Mapping[str, Counter[str]]  # for each row, how many were right, refused and wrong
Artwork = Callable[[str], Array]
Seed = Annotated[int, typer.Option(help="The same seed gives the same frames.")]

app = group("Measure the camera shoe.")


def speed_ratios(frames: int = FRAMES) -> dict[str, float]:
    """For each view, how many 640x480 frames one core reads while the camera takes one."""
    ratios = {}
    for view in Framing:
        chance = np.random.default_rng(0)
        recogniser = enrol_artwork(view, draw_card, chance)
        shots = [scene(view, draw_card(FACES[i % 52]), chance, (640, 480)) for i in range(frames)]
        for shot in shots:  # not timed, since each print is prepared on its first use
            recogniser.read(shot)
        start = time.process_time()
        for shot in shots:
            recogniser.read(shot)
        ratios[view.value] = frames / (time.process_time() - start) / CAMERA_RATE
    return ratios


def outcome(read: str | None, face: str | None) -> str:
    return "refused" if read is None else "right" if read == face else "wrong"


def tally(recogniser: Recogniser, cases: Iterable[Case]) -> Tallies:
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for name, face, frame in cases:
        tallies[name][outcome(recogniser.read(frame).face, face)] += 1
    return tallies


def enrolled(view: Framing | None, images: Mapping[str, tuple[str, Array]]) -> Recogniser:
    design = enrol(view, images).design
    if design is None:
        raise BadInput("No image could be enrolled.")
    return Recogniser(design)


def scene(
    view: Framing, card: Array, chance: Generator, size: tuple[int, int] | None = None
) -> Array:
    """Render a card on a random ground. A whole card covers from a twentieth of the frame up."""
    on = str(chance.choice(list(GROUNDS)))
    if view is Framing.CORNER:
        side = int(chance.choice((160, 240, 320)))
        return corner_scene(card, on, chance, size or (side * 4 // 3, side))
    return face_scene([card], on, 0.05 * 16 ** chance.random(), chance, size or (640, 480))


def enrol_artwork(
    view: Framing, art: Artwork, chance: Generator, faces: Iterable[str] = FACES
) -> Recogniser:
    """Enrol on one rendered picture of each card, all on the same ground."""
    on = str(chance.choice(list(GROUNDS)))
    if view is Framing.CORNER:
        return enrolled(None, {f: (f, corner_scene(art(f), on, chance)) for f in faces})
    return enrolled(None, {f: (f, face_scene([art(f)], on, 0.25, chance)) for f in faces})


def artwork_cases(view: Framing, art: Artwork, chance: Generator, rounds: int) -> Iterator[Case]:
    for _ in range(rounds):
        for face in FACES:
            yield "cards", face, scene(view, art(face), chance)
        for name in ("back", "joker") * 4:
            yield "backs and jokers", None, scene(view, art(name), chance)
        for on in list(GROUNDS) * 2 if view is Framing.FACE else ():
            pair = [art(name) for name in chance.choice(FACES, 2, replace=False)]
            yield "overlapping", None, face_scene(pair, on, chance.uniform(0.05, 0.2), chance)


def variations(photos: list[tuple[str | None, Array]], count: int, seed: int) -> Iterator[Case]:
    """Spoilt copies of photographs: a third mild, a third severe, and a third spoilt twice."""
    chance = np.random.default_rng(seed)
    for i in range(count):
        face, frame = photos[chance.integers(len(photos))]
        kinds = chance.choice(list(SPOILERS), 2 if i % 3 == 2 else 1, replace=False)
        least, most = ((0, MILD), (MILD, 1), (0, 1))[i % 3]
        for kind in kinds:
            frame = SPOILERS[kind](frame, chance.uniform(least, most), chance)
        name = (f"mild, {kinds[0]}", f"severe, {kinds[0]}", "two at once")[i % 3]
        yield name if face else "no card, spoilt", face, frame


def deal(layout: Layout, decks: int, seed: int, cards: int = 52) -> Counter[str]:
    """Deal so many cards of each shuffled deck past the simulated camera, to the real driver."""
    signals: list[Signal] = []
    sim = SimHardware("camera", signals.append, layout=layout, seed=seed)
    chance = random.Random(seed)
    counts: Counter[str] = Counter()
    for _ in range(decks):
        sim.shoe.load(chance.sample(sim.cards("blue"), cards))
        sim.run(1)
        sim.hardware.reload()
        while sim.shoe.cards:
            signals.clear()
            card = sim.shoe.pull()
            sim.settle()
            (draw,) = (signal for signal in signals if isinstance(signal, Draw))
            counts[outcome(draw.identity, card.face)] += 1
            sim.run(chance.uniform(0.2, 1))
    sim.close()
    return counts


def _report(tallies: Tallies) -> None:
    print(f"{'':44}{'right':>8}{'refused':>8}{'wrong':>8}")
    for name, counts in sorted(tallies.items()):
        print(f"{name:44}{counts['right']:8}{counts['refused']:8}{counts['wrong']:8}")
    raise typer.Exit(any(counts["wrong"] for counts in tallies.values()))


def _face_of(path: Path) -> str | None:
    """The face in a file's name, which may be written as As_1.jpg or as Queen_club_3.jpg."""
    rank, suit, *_ = (*path.stem.split("_"), "")
    return label(path) or parse_face((rank if rank == "10" else rank[:1]) + suit[:1])


@app.command()
def photos(
    view: Framing,
    enrol_from: Path,
    read_from: Annotated[
        Path | None,
        typer.Argument(help="Without it, each card's image 1 enrols and the rest are read."),
    ] = None,
    varied: Annotated[int, typer.Option(help="How many spoilt copies to read as well.")] = 0,
    seed: Seed = 0,
) -> None:
    """Enrol on labelled photographs and read others, by the whole design and by partial ones."""
    paths = images_in(enrol_from)
    to_enrol = [path for path in paths if read_from or path.stem.endswith("_1")]
    to_read = (
        images_in(read_from) if read_from else [path for path in paths if path not in to_enrol]
    )
    images = {p.name: (face, load_image(p)) for p in to_enrol if (face := _face_of(p))}
    shots = [(_face_of(path), load_image(path)) for path in to_read]
    recogniser = enrolled(view, images)
    tallies = dict(tally(recogniser, (("cards" if f else "no card", f, x) for f, x in shots)))
    tallies |= tally(recogniser, variations(shots, varied, seed))
    for letters in PARTS:
        part = {name: each for name, each in images.items() if set(each[0]) & set(letters)}
        known = {face for face, _ in part.values()}
        cases = (
            (f"only {letters}, {'enrolled' if f in known else 'others'}", f, x) for f, x in shots
        )
        tallies |= tally(enrolled(view, part), cases)
    _report(tallies)


@app.command()
def folders(enrol_from: Path, read_from: Path, frames: int = 3, seed: Seed = 0) -> None:
    """Enrol on a few frames of each card and read others. Each card has a folder, such as CT or SA.

    A folder of any other name holds what must be refused.
    """
    chance = random.Random(seed)
    images = {
        str(path): (face, load_image(path))
        for folder in sorted(enrol_from.glob("*/"))
        if (face := parse_face(folder.name[::-1]))
        for path in chance.sample(images_in(folder), frames)
    }
    recogniser = enrolled(None, images)
    print(f"Enrolled {len(recogniser.design.faces)} cards.")
    cases = (
        ("cards" if face else folder.name, face, load_image(path))
        for folder in sorted(read_from.glob("*/"))
        for face in [parse_face(folder.name[::-1])]
        for path in images_in(folder)
    )
    start, tallies = time.process_time(), tally(recogniser, cases)
    rate = sum(counts.total() for counts in tallies.values()) / (time.process_time() - start)
    print(f"Files were opened and read at {rate / CAMERA_RATE:.1f} times the camera's rate.")
    _report(tallies)


@app.command()
def cameras(count: int = 25, seed: Seed = 0) -> None:
    """Enrol and read through rendered fixed cameras, each with its own framing, lens and light."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    complete = 0
    for n in range(count):
        chance, sight = np.random.default_rng([seed, n]), SIGHTS[n % len(SIGHTS)]
        art = partial(draw_card, style=STYLES[chance.choice(list(STYLES))])
        camera = FixedCamera(sight, chance)
        images = {f"{f}_{i}": (f, camera.shoot([art(f)])) for f in FACES for i in range(1 + n % 3)}
        recogniser = enrolled(None, images)
        complete += not recogniser.design.missing
        cases: list[Case] = [(f"sees: {sight}", f, camera.shoot([art(f)])) for f in FACES]
        for others in ([art("joker")], [art("back")], []) * 2:
            cases.append(("jokers, backs and no card", None, camera.shoot(others)))
        for name, counts in tally(recogniser, cases).items():
            tallies[name] += counts
    print(f"{complete} of {count} cameras enrolled all 52 cards.")
    _report(tallies)


@app.command()
def decks(rounds: int = 4, seed: Seed = 0) -> None:
    """Enrol and read each of our own deck styles, in both views."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    chance = np.random.default_rng(seed)
    for view in Framing:
        for style in STYLES.values():
            art = partial(draw_card, style=style)
            cases = list(artwork_cases(view, art, chance, rounds))
            for name, counts in tally(enrol_artwork(view, art, chance), cases).items():
                tallies[f"{view}, {name}"] += counts
            half = chance.choice(FACES, 26, replace=False).tolist()
            row = f"{view}, not enrolled"
            others = ((row, None, frame) for _, face, frame in cases if face and face not in half)
            tallies[row] += tally(enrol_artwork(view, art, chance, half), others)[row]
    _report(tallies)


@app.command()
def draws(decks: int = 40, seed: Seed = 0) -> None:
    """Deal through the simulated shoe, in both layouts."""
    start = time.process_time()
    tallies = {"pull": deal("pull", decks, seed), "mouth": deal("mouth", decks, seed)}
    print(f"{(time.process_time() - start) / decks / 104 * 1000:.0f} ms of CPU a draw")
    _report(tallies)


@app.command()
def speed() -> None:
    """Compare the rate at which one core reads frames with that of a 60 frames/s camera."""
    for view, ratio in speed_ratios().items():
        print(f"{view}: {ratio:.1f} times the camera's rate")


if __name__ == "__main__":
    launch(app)
