"""A measurement as one page with plots, which loads nothing and runs nothing."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from importlib.metadata import version
from itertools import accumulate, dropwhile
from typing import NamedTuple

from controller.charts import Limit, Shape, curve, histogram
from controller.setup.measure.causes import MOST_BLUR, time_needed
from controller.setup.measure.check import percent
from controller.setup.measure.checks import BOUNCE
from controller.setup.measure.confidence import CONFIDENCE, TARGET, least_rate
from controller.setup.measure.result import Result
from controller.setup.measure.session import DECK
from controller.templates import template

_POINTS = 130  # the most points on the curve of the read rate


class Plot(NamedTuple):
    title: str
    note: str
    chart: Shape
    legend: Sequence[str] = ()


def page(result: Result, when: datetime, *, simulated: bool) -> str:
    draws, unread = len(result.figures.pulls), len(result.figures.unread)
    return template("controller.setup.measure", "page.html").render(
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
    yield _read_rate([pull.doubt is not None for pull in pulls])
    yield _histogram(
        "Pull length",
        "How long each card broke the beam.",
        {
            "read": [pull.length for pull in pulls if not pull.doubt],
            "unread": [pull.length for pull in figures.unread],
        },
        ("ms", "draws"),
    )
    yield _histogram(
        "Pace",
        "The wait from one pull to the next.",
        {
            "read": [pull.wait for pull in later if not pull.doubt],
            "unread": [pull.wait for pull in later if pull.doubt],
        },
        ("ms", "draws"),
    )
    yield _histogram(
        "Time in view",
        "From the first look that showed a card to the last.",
        {"cards": [sighting.length for sighting in figures.sightings]},
        ("ms", "cards"),
        (needed, "safe from here"),
    )
    # Most polls find nothing, and all of them together would dwarf the rest.
    cards, empty = figures.card_polls, figures.empty_polls
    yield _histogram(
        "Poll time",
        "From one frame to the next, as read." if build.needs else "One question to the reader.",
        {"with a card": cards, "with none": empty[:: len(empty) // max(len(cards), 500) + 1]},
        ("ms", "polls; of the empty, a sample"),
    )
    yield _histogram(
        "Beam chatter",
        "Each time that the beam cleared in the middle of a card.",
        {"clears": [gap for pull in pulls for gap in pull.gaps]},
        ("ms", "clears"),
        (BOUNCE, "counts twice"),
    )
    if needs := build.needs:
        rates = [(draw, shot.rate) for draw, shot in enumerate(figures.shots, 1) if shot.rate]
        span = 0, 1.1 * max([needs.rate, *(rate for _, rate in rates)])
        chart = curve(rates, ("draws", "frames/s"), span, (needs.rate, "needed"))
        yield Plot("Frame rate", "New frames from the camera, by the kernel's clock.", chart)
        yield _histogram(
            "Blur",
            "The width of each card's edges, in their worse direction.",
            {"draws": [shot.blur for shot in figures.shots if shot.blur]},
            ("% of the picture's width", "draws"),
            (MOST_BLUR, "blurred"),
        )


def _histogram(
    title: str,
    note: str,
    series: Mapping[str, Sequence[float]],
    units: tuple[str, str],
    limit: Limit | None = None,
) -> Plot:
    legend = list(series) if len(series) > 1 else []
    return Plot(title, note, histogram(list(series.values()), units, limit), legend)


def _read_rate(unread: list[bool]) -> Plot:
    so_far = list(accumulate(unread))
    counts = range(len(unread), 0, -(len(unread) // _POINTS + 1))
    points = [(draws, 100 * least_rate(draws, so_far[draws - 1])) for draws in reversed(counts)]
    floor = 90 if points[-1][1] > 92 else 0
    in_sight = list(dropwhile(lambda point: point[1] < floor, points))
    chart = curve(in_sight, ("draws", "%"), (floor, 100), (100 * TARGET, "a pass"))
    return Plot("Read rate", f"The least that it can be, with {CONFIDENCE:.0%} confidence.", chart)
