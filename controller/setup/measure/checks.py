"""What must be right in a shoe that passes, and the remedy for each."""

from math import ceil, floor

from controller.setup.measure.causes import Causes
from controller.setup.measure.check import (
    RARE,
    UNSEEN,
    Build,
    Check,
    Values,
    counted,
    percent,
    usual,
)
from controller.setup.measure.confidence import CONFIDENCE, TARGET, draws_needed, least_rate
from controller.setup.measure.figures import Figures
from controller.setup.measure.session import DECK, Run
from firmware_bridge.camera.needs import Needs
from firmware_bridge.shoe.beam import CHATTER, GLITCH
from firmware_bridge.shoe.verdict import Layout

BOUNCE = 1000 * CHATTER  # ms; a beam that clears for so long counts a card twice
SHORTEST = 1000 * GLITCH  # ms; a shorter break is not counted


def checks_of(build: Build, run: Run, figures: Figures, unfit: str | None) -> list[Check]:
    """Every check of a run. `unfit` is why a table would refuse the camera, if it would."""
    checks = [_run(run)] if run.stopped else []
    checks += [
        _read_rate(figures),
        _count(run, figures),
        _layout(build, figures),
        _chatter(figures),
        _devices(run, figures),
    ]
    if build.needs:
        checks.append(_camera(build.needs, figures, unfit))
    # Each of these loses reads by itself, so blaming another cause as well would mislead.
    explained = (
        unfit
        or run.faults
        or figures.too_few > RARE * len(figures.pulls)
        or _seen_layout(figures) not in (None, build.layout)
        or any(gap >= BOUNCE for pull in figures.pulls for gap in pull.gaps)
    )
    blame = not explained and (figures.losing or (bool(figures.unread) and not _proved(figures)))
    return [*checks, *Causes(build, figures, blame=blame).checks()]


def _proved(figures: Figures) -> bool:
    return least_rate(len(figures.pulls), len(figures.unread)) >= TARGET


def _run(run: Run) -> Check:
    finished = sum(log.finished for log in run.decks)
    remedy = f"{run.stopped} Only a run that is finished can pass."
    return Check("run", f"{counted(finished, 'deck')} finished", {"decks": finished}, remedy)


def _read_rate(figures: Figures) -> Check:
    draws, unread = len(figures.pulls), len(figures.unread)
    least, needed = least_rate(draws, unread), draws_needed(unread)
    rate = 1 - unread / draws if draws else None
    text = f"{draws - unread} of {counted(draws, 'draw')}"
    if rate is not None:
        text += f", {percent(rate)}; at least {percent(least)} with {CONFIDENCE:.0%} confidence"
    remedy = None
    if figures.doubles:
        remedy = (
            f"{counted(figures.doubles, 'read')} gave a card that was already out. If the deck has "
            "no card twice, one was read as another: do not play on this shoe. Enrol it again."
        )
    elif least < TARGET and (figures.losing or not draws):
        remedy = f"A pass needs at least {TARGET:.0%}. Mend what else fails, and measure again."
    elif least < TARGET:
        remedy = (
            f"Too few draws to prove {TARGET:.0%}: with {unread} unread it takes {needed}. To "
            f"leave room for one more, use --decks {ceil(draws_needed(unread + 1) / DECK)}."
        )
    values: Values = {
        "draws": draws,
        "unread": unread,
        "rate": rate,
        "at_least": least,
        "draws_needed": needed,
        "read_twice": figures.doubles,
    }
    return Check("read rate", text, values, remedy)


def _count(run: Run, figures: Figures) -> Check:
    few, many, strays = figures.too_few, figures.too_many, figures.strays
    remedy = None
    if few and ("sensor", "stuck") in run.faults:
        remedy = "A beam that stays broken counts nothing."
    elif few and 2 * len(figures.flickers) >= few:
        remedy = (
            f"A break of less than {SHORTEST:.0f} ms is not counted. Draw more slowly, or move the "
            "beam to where the card's whole length crosses it."
        )
    elif few and strays:
        remedy = (
            "Cards left the shoe without breaking the beam. Put it right across the mouth, and "
            "check the receiver's wire. Thin plastic cards let infrared through: dim the emitter."
        )
    elif few:
        remedy = (
            f"Count the deck. If it has {DECK} cards and all were drawn, some came out together or "
            "missed the beam: narrow the shoe's gap, and put the beam right across it."
        )
    elif many > len(figures.decks):  # a finger now and then is only an unread draw
        remedy = "Take out any jokers, and move the beam to where a finger does not break it."
    elif strays > RARE * len(figures.pulls):
        remedy = (
            "Cards came and went with no draw, which sounds the alarm in play. Keep the drawn "
            "cards out of the reader's reach."
        )
    text = f"{counted(few, 'draw')} too few, {many} too many; {counted(strays, 'stray read')}"
    values: Values = {"too_few": few, "too_many": many, "strays": strays}
    return Check("count", text, values, remedy, any(log.finished for log in run.decks))


def _seen_layout(figures: Figures) -> Layout | None:
    """The layout that the cards fit. A few waiting cards mean `mouth`, as weak tags hide many."""
    seen = sum(sighting.layout is not None for sighting in figures.sightings)
    if seen < 3:
        return None
    return "mouth" if figures.waited > max(1, seen / 10) else "pull"


def _layout(build: Build, figures: Figures) -> Check:
    seen, cards, waited = _seen_layout(figures), len(figures.sightings), figures.waited
    text = f"{seen}: {waited} of {cards} cards were seen as they waited" if seen else UNSEEN
    remedy = None
    if (seen, build.layout) == ("pull", "mouth"):
        remedy = 'No card is read as it waits. Set shoe.layout = "pull", or move the reader to it.'
    elif (seen, build.layout) == ("mouth", "pull") and waited > cards / 2:
        remedy = 'The cards are read as they wait. Set shoe.layout = "mouth".'
    elif (seen, build.layout) == ("mouth", "pull"):
        remedy = (
            "Some cards are read at rest, and some are not. Move the reader further beyond the "
            'beam; or to the waiting card, and set shoe.layout = "mouth".'
        )
    values: Values = {"seen": seen, "set": build.layout, "waited": waited, "cards": cards}
    return Check("layout", text, values, remedy, seen is not None)


def _chatter(figures: Figures) -> Check:
    pulls, flickers = figures.pulls, figures.flickers
    gaps = [max(pull.gaps) for pull in pulls if pull.gaps]
    longest = max(gaps, default=0)
    text = f"in {len(gaps)} of {counted(len(pulls), 'draw')}"
    text += f", clear for up to {longest:.0f} ms" if gaps else ""
    text += f"; {counted(len(flickers), 'break')} too short to count"
    # The limit is half of what the driver tolerates, since dust and daylight make chatter worse.
    near = sum(gap >= BOUNCE / 2 for gap in gaps)
    if not figures.too_few:  # with draws missing, the short breaks were probably cards
        near += sum(length >= SHORTEST / 2 for length in flickers)
    remedy = None
    if longest >= BOUNCE or near > RARE * len(pulls):
        remedy = (
            f"A clear of {BOUNCE:.0f} ms counts one card as two, and half of that is too near. Fix "
            "the emitter and receiver firmly and in line, shade the receiver, and dim the emitter "
            "if it shines through the cards."
        )
    values: Values = {"draws": len(gaps), "longest_ms": longest, "flickers": len(flickers)}
    return Check("beam chatter", text, values, remedy, bool(pulls))


def _devices(run: Run, figures: Figures) -> Check:
    faults = ", ".join(f"{device} {trouble}" for device, trouble in run.faults)
    text = f"{faults or 'no fault'}; {counted(figures.failed_polls, 'poll')} failed"
    values: Values = {"faults": faults or None, "failed_polls": figures.failed_polls}
    return Check("devices", text, values, " ".join(dict.fromkeys(run.faults.values())) or None)


def _camera(needs: Needs, figures: Figures, unfit: str | None) -> Check:
    rates = [shot.rate for shot in figures.shots if shot.rate]
    rate, lowest = usual(rates), min(rates, default=None)
    text = f"{rate:.1f} frames/s, and {lowest:.1f} at the lowest" if rates else UNSEEN
    text += (
        f"; told a shutter of {needs.shutter_ms:g} ms" if needs.shutter_ms else "; auto-exposure"
    )
    if unfit and lowest and _proved(figures):
        slow = needs.rate_fault(lowest, lowest)
        setting = f"shoe.least_rate = {floor(lowest + 0.1)}" if slow else "shoe.shutter_ms = 0"
        unfit += f" Yet it read well: if no dealer draws faster than this, set {setting}."
    values: Values = {
        "rate": rate,
        "lowest_rate": lowest,
        "needed_rate": needs.rate,
        "shutter_ms": needs.shutter_ms or None,
    }
    return Check("camera", text, values, unfit, bool(rates))
