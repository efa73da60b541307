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

CAMERA_RATE = 60
FRAMES = 104  # that are timed
MILD = 0.25  # of the worst degree of spoiling

Case = tuple[str, str | None, Array]  # the set, the face if it may be read, and the frame
Tallies = Mapping[str, Counter[str]]
Artwork = Callable[[str], Array]
Seed = Annotated[int, typer.Option(help="The same seed gives the same frames.")]

app = group("Measure the camera shoe.")


def speed_ratios(frames: int = FRAMES) -> dict[str, float]:
    """For each view, the 640x480 frames that one core reads while a 60 Hz camera takes one."""
    ratios = {}
    for view in Framing:
        chance = np.random.default_rng(0)
        recogniser = enrol_artwork(view, draw_card, chance)
        shots = [shoot(view, draw_card(FACES[i % 52]), chance, (640, 480)) for i in range(frames)]
        for shot in shots:  # each print is prepared on first use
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


def trained(view: Framing | None, images: Mapping[str, tuple[str, Array]]) -> Recogniser:
    design = enrol(view, images).design
    if design is None:
        raise BadInput("No image could be enrolled.")
    return Recogniser(design)


def shoot(
    view: Framing, card: Array, chance: Generator, size: tuple[int, int] | None = None
) -> Array:
    """On any ground, and in the face view from a twentieth of the frame to as much as fits."""
    on = str(chance.choice(list(GROUNDS)))
    if view is Framing.CORNER:
        side = int(chance.choice((160, 240, 320)))
        return corner_scene(card, on, chance, size or (side * 4 // 3, side))
    return face_scene([card], on, 0.05 * 16 ** chance.random(), chance, size or (640, 480))


def enrol_artwork(
    view: Framing, art: Artwork, chance: Generator, faces: Iterable[str] = FACES
) -> Recogniser:
    """From one photograph a card, all on one ground."""
    on = str(chance.choice(list(GROUNDS)))
    if view is Framing.CORNER:
        return trained(None, {f: (f, corner_scene(art(f), on, chance)) for f in faces})
    return trained(None, {f: (f, face_scene([art(f)], on, 0.25, chance)) for f in faces})


def artwork_cases(view: Framing, art: Artwork, chance: Generator, rounds: int) -> Iterator[Case]:
    for _ in range(rounds):
        for face in FACES:
            yield "cards", face, shoot(view, art(face), chance)
        for name in ("back", "joker") * 4:
            yield "backs and jokers", None, shoot(view, art(name), chance)
        for on in list(GROUNDS) * 2 if view is Framing.FACE else ():
            pair = [art(name) for name in chance.choice(FACES, 2, replace=False)]
            yield "overlapping", None, face_scene(pair, on, chance.uniform(0.05, 0.2), chance)


def variations(photos: list[tuple[str | None, Array]], count: int, seed: int) -> Iterator[Case]:
    """A third are mild, a third are severe, and a third are spoilt in two ways at once."""
    chance = np.random.default_rng(seed)
    for i in range(count):
        face, frame = photos[chance.integers(len(photos))]
        kinds = chance.choice(list(SPOILERS), 2 if i % 3 == 2 else 1, replace=False)
        least, most = ((0, MILD), (MILD, 1), (0, 1))[i % 3]
        for kind in kinds:
            frame = SPOILERS[kind](frame, chance.uniform(least, most), chance)
        name = (f"mild, {kinds[0]}", f"severe, {kinds[0]}", "two at once")[i % 3]
        yield name if face else "no card", face, frame


def deal(layout: Layout, decks: int, seed: int) -> Counter[str]:
    """Shuffled decks, through the simulated camera, the real recogniser and the real shoe."""
    signals: list[Signal] = []
    sim, chance = (
        SimHardware("camera", signals.append, layout=layout, seed=seed),
        random.Random(seed),
    )
    counts: Counter[str] = Counter()
    for _ in range(decks):
        sim.shoe.load(chance.sample(sim.cards("blue"), 52))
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


def _face_in(path: Path) -> str | None:
    """Also reads names such as Queen_club_3.jpg."""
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
    """Enrol on labelled photographs and read others, with the whole design and with parts of it."""
    paths = images_in(enrol_from)
    taught = [path for path in paths if read_from or path.stem.endswith("_1")]
    asked = images_in(read_from) if read_from else [path for path in paths if path not in taught]
    images = {p.name: (face, load_image(p)) for p in taught if (face := _face_in(p))}
    shots = [(_face_in(path), load_image(path)) for path in asked]
    recogniser = trained(view, images)
    tallies = dict(tally(recogniser, (("cards" if f else "no card", f, x) for f, x in shots)))
    tallies |= tally(recogniser, variations(shots, varied, seed))
    for letters in ("cd", "hs", "3579JK", "2468TQA"):
        part = {name: each for name, each in images.items() if set(each[0]) & set(letters)}
        known = {face for face, _ in part.values()}
        cases = (
            (f"only {letters}, {'enrolled' if f in known else 'others'}", f, x) for f, x in shots
        )
        tallies |= tally(trained(view, part), cases)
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
    recogniser = trained(None, images)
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
    """Enrol and read through rendered fixed cameras, each of another build."""
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    whole = 0
    for n in range(count):
        chance, sight = np.random.default_rng([seed, n]), SIGHTS[n % len(SIGHTS)]
        art = partial(draw_card, style=STYLES[chance.choice(list(STYLES))])
        camera = FixedCamera(sight, chance)
        images = {f"{f}_{i}": (f, camera.shoot([art(f)])) for f in FACES for i in range(1 + n % 3)}
        recogniser = trained(None, images)
        whole += not recogniser.design.missing
        cases: list[Case] = [(f"sees: {sight}", f, camera.shoot([art(f)])) for f in FACES]
        for others in ([art("joker")], [art("back")], []) * 2:
            cases.append(("jokers, backs and no card", None, camera.shoot(others)))
        for name, counts in tally(recogniser, cases).items():
            tallies[name] += counts
    print(f"{whole} of {count} cameras enrolled all 52 cards.")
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
            others = (("", None, frame) for _, face, frame in cases if face and face not in half)
            tallies[f"{view}, not enrolled"] += tally(
                enrol_artwork(view, art, chance, half), others
            )[""]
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
    """Frames read a second on one core, against a 60 frames/s camera."""
    for view, ratio in speed_ratios().items():
        print(f"{view}: {ratio:.1f} times the camera's rate")


if __name__ == "__main__":
    launch(app)
