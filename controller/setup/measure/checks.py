"""Judges the figures, and says what to change.

The reads, the count, the layout and the beam must be right. Lengths, times, blur and light have no
limits of their own, since a shoe that reads is good enough: they fail only to explain lost reads.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import ceil, floor
from statistics import median
from typing import NamedTuple

from controller.setup.measure.confidence import CONFIDENCE, TARGET, draws_needed, least_rate
from controller.setup.measure.figures import Figures
from controller.setup.measure.session import DECK, Run
from firmware_bridge.camera.needs import Needs
from firmware_bridge.shoe.beam import CHATTER, GLITCH
from firmware_bridge.shoe.verdict import Layout

BOUNCE = 1000 * CHATTER  # ms; a beam that clears for so long counts a card twice
SHORTEST = 1000 * GLITCH  # ms; a shorter break is not counted
BRISK: dict[Layout, float] = {"pull": 80, "mouth": 200}  # ms in view, with a brisk dealer
MOST_BLUR = 4.0  # percent of the picture's width
LIGHT = (35, 97)
RARE = 0.01  # of the draws

Value = float | str | None


class Check(NamedTuple):
    name: str
    text: str
    figures: dict[str, Value]
    remedy: str | None = None  # None unless it fails
    limited: bool = True  # it has a limit of its own, and so can be called good

    @property
    def mark(self) -> str:
        return "FAIL" if self.remedy else "ok" if self.limited else ""


@dataclass(frozen=True, slots=True)
class Build:
    """The shoe, as its settings have it."""

    kind: str
    layout: Layout
    agree: int  # how many looks must show a card
    needs: Needs | None = None  # of its camera


def checks_of(build: Build, run: Run, figures: Figures, unfit: str | None) -> list[Check]:
    """`unfit` is why a table would refuse the camera, if it would."""
    firm = [_count(figures), _layout(build, figures), _chatter(figures), _devices(run, figures)]
    if build.needs:
        firm.append(_frame_rate(build.needs, figures, unfit))
    # A shoe that is plainly mis-set loses reads for that reason, and other remedies would mislead.
    losing = len(figures.unread) + figures.strays > max(1, RARE * len(figures.pulls))
    explained = unfit or run.faults or not figures.pulls or _misses_cards(figures)
    explained = explained or _seen_layout(figures) not in (None, build.layout)
    explained = explained or any(gap >= BOUNCE for pull in figures.pulls for gap in pull.gaps)
    causes = _Causes(build, figures, blame=losing and not explained)
    checks = [_read_rate(figures, losing), *firm]
    checks += [check._replace(limited=False) for check in causes.checks()]
    if run.stopped:
        text = f"{sum(log.finished for log in run.decks)} decks finished"
        remedy = f"{run.stopped} Only a run that is finished can pass."
        checks.insert(0, Check("run", text, {}, remedy))
    return checks


def _read_rate(figures: Figures, losing: bool) -> Check:
    draws, unread = len(figures.pulls), len(figures.unread)
    least, needed = least_rate(draws, unread), draws_needed(unread)
    rate = 1 - unread / draws if draws else None
    text = f"{draws - unread} of {draws} draws"
    if rate is not None:
        text += f", {percent(rate)}; at least {percent(least)} with {CONFIDENCE:.0%} confidence"
    remedy = None
    if figures.doubles:
        remedy = (
            f"{figures.doubles} of the reads named a card that was already out. If the deck has no "
            "card twice, one was read as another: do not play on this shoe. Enrol the cards again."
        )
    elif least < TARGET and (losing or not draws):
        remedy = f"A pass needs at least {TARGET:.0%}. Mend what else fails, and measure again."
    elif least < TARGET:
        remedy = (
            f"Too few draws to prove {TARGET:.0%}. With {unread} unread it takes {needed}: "
            f"measure again with --decks {ceil(draws_needed(unread + 1) / DECK)}."
        )
    values: dict[str, Value] = {
        "draws": draws,
        "unread": unread,
        "rate": rate,
        "at_least": least,
        "draws_needed": needed,
        "read_twice": figures.doubles,
    }
    return Check("read rate", text, values, remedy)


def _misses_cards(figures: Figures) -> bool:
    """Whether cards pass the beam without breaking it at all."""
    return figures.too_few > len(figures.flickers) and figures.strays > 0


def _count(figures: Figures) -> Check:
    few, many, strays = figures.too_few, figures.too_many, figures.strays
    remedy = None
    if _misses_cards(figures):
        remedy = (
            "Cards left the shoe without breaking the beam. Put it right across the mouth, and "
            "check the receiver's wire. Thin plastic cards let infrared through: dim the emitter."
        )
    elif few and figures.flickers:
        remedy = (
            f"A break of less than {SHORTEST:.0f} ms is not counted. Draw more slowly, or move the "
            "beam to where the card's whole length crosses it."
        )
    elif few:
        remedy = (
            f"Count the deck. If it has {DECK} cards and all were drawn, some came out together or "
            "missed the beam: narrow the shoe's gap, and put the beam right across it."
        )
    elif many > len(figures.decks):  # a finger now and then is only an unread draw
        remedy = "Take out any jokers, and move the beam to where a finger does not break it."
    elif strays > RARE * len(figures.pulls):
        remedy = "Cards came and went with no draw, and each would sound the alarm in play."
    text = f"{few} draws too few, {many} too many; {strays} cards came and went with no draw"
    return Check("count", text, {"too_few": few, "too_many": many, "strays": strays}, remedy)


def _seen_layout(figures: Figures) -> Layout | None:
    """Weak tags hide many a waiting card, but in a true `pull` shoe hardly one is seen to wait."""
    seen = len(figures.sightings)
    if seen < 3 or len(figures.pulls) < seen / 2:
        return None
    waited = sum(sighting.layout == "mouth" for sighting in figures.sightings)
    return "mouth" if waited > max(1, seen / 10) else "pull"


def _layout(build: Build, figures: Figures) -> Check:
    seen, cards = _seen_layout(figures), len(figures.sightings)
    waited = sum(sighting.layout == "mouth" for sighting in figures.sightings)
    text = f"{seen}: {waited} of {cards} cards were seen as they waited" if seen else "not seen"
    remedy = None
    if seen == "mouth" != build.layout and waited < cards / 2:
        remedy = (
            "Some cards are read as they wait, and some are not. Move the reader further beyond "
            'the beam; or under the waiting card, and set shoe.layout = "mouth".'
        )
    elif seen and seen != build.layout:
        remedy = f'The settings say "{build.layout}". Set shoe.layout = "{seen}".'
    values: dict[str, Value] = {"seen": seen, "set": build.layout, "waited": waited, "cards": cards}
    return Check("layout", text, values, remedy)


def _chatter(figures: Figures) -> Check:
    pulls, flickers = figures.pulls, figures.flickers
    gaps = [max(pull.gaps) for pull in pulls if pull.gaps]
    longest = max(gaps, default=0)
    text = f"in {len(gaps)} of {len(pulls)} draws"
    text += f", clear for up to {longest:.0f} ms" if gaps else ""
    text += f"; {len(flickers)} breaks too short to count"
    # Half of what the driver bears, since dust and daylight will make it worse.
    near = sum(gap >= BOUNCE / 2 for gap in gaps)
    if not figures.too_few:
        near += sum(length >= SHORTEST / 2 for length in flickers)
    remedy = None
    if longest >= BOUNCE or near > RARE * len(pulls):
        remedy = (
            f"The beam chatters, and a clear of {BOUNCE:.0f} ms counts one card as two. Fix its "
            "emitter and receiver firmly and in line, shade the receiver, and dim the emitter if "
            "it shines through the cards."
        )
    values: dict[str, Value] = {
        "draws": len(gaps),
        "longest_ms": longest,
        "flickers": len(flickers),
    }
    return Check("beam chatter", text, values, remedy)


def _devices(run: Run, figures: Figures) -> Check:
    faults = ", ".join(f"{device} {trouble}" for device, trouble in run.faults)
    text = f"{faults or 'no fault'}; {figures.failed_polls} polls failed"
    values: dict[str, Value] = {"faults": faults or None, "failed_polls": figures.failed_polls}
    return Check("devices", text, values, " ".join(dict.fromkeys(run.faults.values())) or None)


def _frame_rate(needs: Needs, figures: Figures, unfit: str | None) -> Check:
    rates = [shot.rate for shot in figures.shots if shot.rate]
    usual, lowest = (median(rates), min(rates)) if rates else (None, None)
    text = f"{usual:.1f} frames/s, and {lowest:.1f} at the lowest" if rates else "not seen"
    text += (
        f"; asked for a {needs.shutter_ms:g} ms shutter" if needs.shutter_ms else "; auto-exposure"
    )
    if unfit and lowest and least_rate(len(figures.pulls), len(figures.unread)) >= TARGET:
        slow = needs.rate_fault(lowest, lowest)
        setting = f"shoe.least_rate = {floor(lowest)}" if slow else "shoe.shutter_ms = 0"
        unfit += f" Yet it read well: if no dealer draws faster than this, set {setting}."
    values: dict[str, Value] = {
        "median": usual,
        "lowest": lowest,
        "needed": needs.rate,
        "shutter_ms": needs.shutter_ms or None,
    }
    return Check("frame rate", text, values, unfit)


class _Causes:
    """With `blame`, the first that explains the lost reads fails. The last explains any."""

    def __init__(self, build: Build, figures: Figures, *, blame: bool) -> None:
        self._build, self._figures, self._blame = build, figures, blame
        self._needed = time_needed(build, figures)

    def checks(self) -> Iterator[Check]:
        if self._build.needs:
            yield self._light(self._build.needs)
            yield self._blur(self._build.needs)
        yield self._poll_time()
        yield self._pull_length()
        yield self._time_in_view()

    def _blamed(self, explains: object, remedy: str) -> str | None:
        if not (self._blame and explains):
            return None
        self._blame = False
        return remedy

    def _light(self, needs: Needs) -> Check:
        lights = [shot.light for shot in self._figures.shots if shot.light is not None]
        usual = median(lights) if lights else None
        dim = "The cards are too dark. Put a lamp, or a brighter one, at the shoe's mouth."
        if needs.shutter_ms:
            dim += f" A shutter of {needs.shutter_ms:g} ms needs far more than a room's light."
        burnt = "The cards are burnt out. Dim or diffuse the lamp, or lower shoe.shutter_ms."
        showed = any(shot.blur for shot in self._figures.shots) or needs.layout == "pull"
        remedy = self._blamed(showed and usual is not None and usual < LIGHT[0], dim)
        remedy = remedy or self._blamed(usual and usual > LIGHT[1], burnt)
        text = f"{usual:.0f} of 100 on a card" if lights else "not seen"
        return Check("light", text, {"median": usual}, remedy)

    def _blur(self, needs: Needs) -> Check:
        blurs = [shot.blur for shot in self._figures.shots if shot.blur]
        usual = median(blurs) if blurs else None
        remedy = "The cards are blurred. Focus the lens with Aim the camera."
        if needs.layout == "pull":
            remedy += (
                " If a still card is sharp, the shutter is too slow: lower shoe.shutter_ms and add "
                'light; or let the camera see the waiting card, and set shoe.layout = "mouth".'
            )
        card = "a moving" if needs.layout == "pull" else "the waiting"
        text = f"{usual:.1f}% of the picture's width, on {card} card" if blurs else "not seen"
        remedy_if_so = self._blamed(usual and usual > MOST_BLUR, remedy)
        return Check("blur", text, {"median_percent": usual}, remedy_if_so)

    def _poll_time(self) -> Check:
        figures = self._figures
        empty, card = _usual(figures.empty_polls), _usual(figures.card_polls)
        slow = _quantile(figures.empty_polls + figures.card_polls, 0.99)
        text = f"{_ms(card)} with a card, {_ms(empty)} without; 99% within {_ms(slow)}"
        remedy = (
            "The polls are too slow for a brisk dealer. Stop other programs, check that the Pi is "
            "not throttled, and connect the reader with no hub or adapter."
        )
        values: dict[str, Value] = {"with_card_ms": card, "empty_ms": empty, "p99_ms": slow}
        too_slow = self._needed > 1.1 * BRISK[self._build.layout]
        return Check("poll time", text, values, self._blamed(too_slow, remedy))

    def _pull_length(self) -> Check:
        figures, needed = self._figures, self._needed
        if self._build.layout == "pull":
            hurried = [pull for pull in figures.unread if pull.length < needed]
            remedy = (
                f"The unread cards were pulled too fast: this reader needs {needed:.0f} ms. Draw "
                'more slowly; or let it read the waiting card, and set shoe.layout = "mouth".'
            )
        else:
            hurried = [pull for pull in figures.unread if pull.wait < needed]
            remedy = f"The cards came too close together. Let each wait for {needed:.0f} ms."
        text, values = _spread([pull.length for pull in figures.pulls])
        mostly = 2 * len(hurried) > len(figures.unread)
        return Check("pull length", text, values, self._blamed(mostly, remedy))

    def _time_in_view(self) -> Check:
        figures = self._figures
        sightings = figures.sightings
        text, values = _spread([sighting.length for sighting in sightings])
        missed = sum(sighting.missed for sighting in sightings)
        lost = missed / (missed + sum(sighting.looks for sighting in sightings)) if sightings else 0
        unseen = max(0, len(figures.pulls) - len(sightings))
        if sightings:
            text += f"; lost in {lost:.0%} of those looks; {unseen} not seen at all"
        values |= {"lost_share": lost, "unseen": unseen}
        return Check("time in view", text, values, self._blamed(True, self._poor_sight()))

    def _poor_sight(self) -> str:
        figures, pull = self._figures, self._build.layout == "pull"
        if 2 * sum(each.doubt == "several" for each in figures.unread) > len(figures.unread):
            return "Several cards are read at once. Keep the rest of the deck out of reach."
        if 0 < figures.never_seen <= 4:
            return (
                f"{figures.never_seen} of the {DECK} cards never showed, in any deck. The buzzer "
                "sounds as such a card is drawn: replace it."
            )
        where = "just beyond the beam" if pull else "at the waiting card"
        if self._build.needs:
            return (
                f"The cards are not recognised. Aim the camera {where}, as shoe.layout says, clear "
                "of the dealer's thumb and of glare. Then enrol this deck through it."
            )
        if not figures.sightings:
            return "No tag was heard. Check that this reader reads the deck's family of tags."
        return (
            f"The tags answer weakly. Put the antenna {where}, nearer to the cards and further "
            "from metal; or try another deck."
        )


def time_needed(build: Build, figures: Figures) -> float:
    """The milliseconds that give a card the looks that it needs, wherever it falls among them."""
    return (build.agree + 1) * (_usual(figures.card_polls or figures.empty_polls) or 0)


def percent(share: float) -> str:
    """Rounded down, so that a rate that falls short never reads as the target."""
    return f"{floor(1000 * share + 1e-9) / 10:.1f}%"


def _spread(times: Sequence[float]) -> tuple[str, dict[str, Value]]:
    usual, short, long = _usual(times), _quantile(times, 0.05), _quantile(times, 0.95)
    text = f"{_ms(usual)}; nine in ten from {short:.0f} to {_ms(long)}" if times else "not seen"
    return text, {"median_ms": usual, "p5_ms": short, "p95_ms": long}


def _usual(times: Sequence[float]) -> float | None:
    return median(times) if times else None


def _quantile(times: Sequence[float], share: float) -> float | None:
    return sorted(times)[int(share * len(times))] if times else None


def _ms(time: float | None) -> str:
    if time is None:
        return "none"
    return f"{time:.1f} ms" if time < 30 else f"{time:.0f} ms"
