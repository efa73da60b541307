"""A measurement as one page with plots, which loads nothing and runs nothing."""

from collections.abc import Iterator
from datetime import datetime
from importlib.metadata import version
from itertools import accumulate, dropwhile

from jinja2 import Environment, PackageLoader, StrictUndefined

from controller.setup.measure.causes import MOST_BLUR, time_needed
from controller.setup.measure.check import percent
from controller.setup.measure.checks import BOUNCE
from controller.setup.measure.confidence import CONFIDENCE, TARGET, least_rate
from controller.setup.measure.plots import Plot, curve, histogram
from controller.setup.measure.result import Result
from controller.setup.measure.session import DECK

_POINTS = 130  # the most points on the curve of the read rate


def page(result: Result, when: datetime, *, simulated: bool) -> str:
    templates = Environment(
        loader=PackageLoader("controller.setup.measure", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    draws, unread = len(result.figures.pulls), len(result.figures.unread)
    return templates.get_template("page.html").render(
        result=result,
        when=when,
        simulated=simulated,
        version=version("doorcard"),
        deck_size=DECK,
        draws=draws,
        unread=unread,
        least=percent(least_rate(draws, unread)),
        target=f"{TARGET:.0%}",
        confidence=f"{CONFIDENCE:.0%}",
        plots=list(_plots(result)) if draws else [],
    )


def _plots(result: Result) -> Iterator[Plot]:
    build, figures = result.build, result.figures
    pulls, needed = figures.pulls, time_needed(build, figures)
    later = [pull for deck in figures.decks for pull in deck[1:]]
    yield _proof([pull.doubt is not None for pull in pulls])
    yield histogram(
        "Pull length",
        "How long each card broke the beam.",
        {
            "read": [pull.length for pull in pulls if not pull.doubt],
            "unread": [pull.length for pull in figures.unread],
        },
        ("ms", "draws"),
    )
    yield histogram(
        "Pace",
        "The wait from one pull to the next.",
        {
            "read": [pull.wait for pull in later if not pull.doubt],
            "unread": [pull.wait for pull in later if pull.doubt],
        },
        ("ms", "draws"),
    )
    yield histogram(
        "Time in view",
        "From the first look that showed a card to the last.",
        {"cards": [sighting.length for sighting in figures.sightings]},
        ("ms", "cards"),
        (needed, "safe from here"),
    )
    # Most polls find nothing, and all of them together would dwarf the rest.
    cards, empty = figures.card_polls, figures.empty_polls
    yield histogram(
        "Poll time",
        "From one frame to the next, as read." if build.needs else "One question to the reader.",
        {"with a card": cards, "with none": empty[:: len(empty) // max(len(cards), 500) + 1]},
        ("ms", "polls; of the empty, a sample"),
    )
    yield histogram(
        "Beam chatter",
        "Each time that the beam cleared in the middle of a card.",
        {"clears": [gap for pull in pulls for gap in pull.gaps]},
        ("ms", "clears"),
        (BOUNCE, "counts twice"),
    )
    if needs := build.needs:
        rates = [(draw, shot.rate) for draw, shot in enumerate(figures.shots, 1) if shot.rate]
        yield curve(
            "Frame rate",
            "New frames from the camera, by the kernel's clock.",
            rates,
            ("draws", "frames/s"),
            (0, 1.1 * max([needs.rate, *(rate for _, rate in rates)])),
            (needs.rate, "needed"),
        )
        yield histogram(
            "Blur",
            "The width of each card's edges, in their worse direction.",
            {"draws": [shot.blur for shot in figures.shots if shot.blur]},
            ("% of the picture's width", "draws"),
            (MOST_BLUR, "blurred"),
        )


def _proof(unread: list[bool]) -> Plot:
    so_far = list(accumulate(unread))
    counts = range(len(unread), 0, -(len(unread) // _POINTS + 1))
    points = [(draws, 100 * least_rate(draws, so_far[draws - 1])) for draws in reversed(counts)]
    floor = 90 if points[-1][1] > 92 else 0
    return curve(
        "Read rate",
        f"The least that it can be, with {CONFIDENCE:.0%} confidence.",
        list(dropwhile(lambda point: point[1] < floor, points)),
        ("draws", "%"),
        (floor, 100),
        (100 * TARGET, "a pass"),
    )
