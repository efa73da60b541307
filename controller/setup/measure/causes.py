"""Finds the cause of lost reads: timing, blur, light or flicker. None of these fails by itself."""

from collections.abc import Sequence

from controller.setup.flicker import MOST_FLICKER, STEADY_LAMP
from controller.setup.measure.check import UNSEEN, Build, Check, Values, usual
from controller.setup.measure.figures import Figures
from controller.setup.measure.session import DECK
from firmware_bridge.camera.needs import Needs
from firmware_bridge.shoe.verdict import Layout

BRISK: dict[Layout, float] = {"pull": 80, "mouth": 200}  # ms in view, with a brisk dealer
MOST_BLUR = 5.0  # percent of the picture's width
DIM, BURNT = 25, 97  # light, of 100

_OR_MOUTH = 'or let it read the waiting card, and set shoe.layout = "mouth".'


def time_needed(build: Build, figures: Figures) -> float:
    """The milliseconds in view that give a card enough polls, however they happen to fall."""
    if figures.card_polls:
        return (build.agree + 1) * (_quantile(figures.card_polls, 0.75) or 0)
    # Only empty polls were timed, and a poll that finds a card may take several times as long.
    return max((build.agree + 1) * (usual(figures.empty_polls) or 0), BRISK[build.layout] / 2)


class Causes:
    """Checks of the likely causes. With `blame`, the first that explains the lost reads fails."""

    def __init__(self, build: Build, figures: Figures, *, blame: bool) -> None:
        self._build, self._figures, self._blame = build, figures, blame
        self._needed = time_needed(build, figures)

    def checks(self) -> list[Check]:
        checks = [self._poll_time(), self._pull_length()]
        if needs := self._build.needs:
            checks += [self._blur(needs), self._light(needs), self._flicker()]
        checks.append(self._time_in_view())
        blamed = next((check for check in checks if check.remedy and self._blame), None)
        return [
            check._replace(judged=False, remedy=check.remedy if check is blamed else None)
            for check in checks
        ]

    def _poll_time(self) -> Check:
        figures = self._figures
        empty, card = usual(figures.empty_polls), usual(figures.card_polls)
        slow = _quantile(figures.empty_polls + figures.card_polls, 0.99)
        kinds = {"with a card": card, "with none": empty}
        text = ", ".join(f"{time:.1f} ms {kind}" for kind, time in kinds.items() if time)
        text = f"{text}; 99% within {slow:.1f} ms" if slow else UNSEEN
        remedy = None
        if self._needed > 1.1 * BRISK[self._build.layout]:
            remedy = (
                "The polls are too slow for a brisk dealer. Stop other programs, check that the Pi "
                "is not throttled, and connect the reader with no hub or adapter."
            )
        values: Values = {"with_card_ms": card, "empty_ms": empty, "p99_ms": slow}
        return Check("poll time", text, values, remedy)

    def _pull_length(self) -> Check:
        figures, needed = self._figures, self._needed
        if self._build.layout == "pull":
            hurried = [pull for pull in figures.unread if pull.length < needed]
            remedy = (
                f"The unread cards were pulled too fast: this reader is safe from {needed:.0f} ms. "
                f"Draw more slowly; {_OR_MOUTH}"
            )
        else:
            hurried = [pull for pull in figures.unread if pull.wait < needed]
            remedy = f"The cards came too close together. Let each wait for {needed:.0f} ms."
        text, values = _spread([pull.length for pull in figures.pulls])
        mostly = 2 * len(hurried) > len(figures.unread)
        return Check("pull length", text, values, remedy if mostly else None)

    def _blur(self, needs: Needs) -> Check:
        blur = usual([shot.blur for shot in self._figures.shots if shot.blur])
        card = "a moving" if needs.layout == "pull" else "the waiting"
        text = f"{blur:.1f}% of the picture's width, on {card} card" if blur else UNSEEN
        remedy = None
        if blur and blur > MOST_BLUR:
            remedy = "The cards are blurred. Focus the lens, with Aim the camera on the screen, "
            remedy += "or with shoe.focus if it has a motor."
        if remedy and needs.layout == "pull":
            remedy += (
                " If a still card is sharp, the shutter is too slow: lower shoe.shutter_ms and add "
                f"light; {_OR_MOUTH}"
            )
        return Check("blur", text, {"median_percent": blur}, remedy)

    def _light(self, needs: Needs) -> Check:
        light = usual([shot.light for shot in self._figures.shots if shot.light])
        remedy = None
        if light and light < DIM:
            remedy = "The cards are too dark. Put a lamp, or a brighter one, at the shoe's mouth."
        elif light and light > BURNT:
            remedy = "The cards are burnt out. Dim or diffuse the lamp"
            remedy += ", or lower shoe.shutter_ms." if needs.shutter_ms else "."
        text = f"{light:.0f} of 100 on a card" if light else UNSEEN
        return Check("light", text, {"median": light}, remedy)

    def _flicker(self) -> Check:
        swing = usual([shot.flicker for shot in self._figures.shots if shot.flicker is not None])
        text = UNSEEN if swing is None else f"{swing:.0f}% from frame to frame"
        remedy = STEADY_LAMP if swing and swing > MOST_FLICKER else None
        return Check("flicker", text, {"median_percent": swing}, remedy)

    def _time_in_view(self) -> Check:
        figures = self._figures
        sightings = figures.sightings
        text, values = _spread([sighting.length for sighting in sightings])
        missed = sum(sighting.missed for sighting in sightings)
        lost = missed / (missed + sum(sighting.looks for sighting in sightings)) if sightings else 0
        unseen = max(0, len(figures.pulls) - len(sightings))
        if sightings:
            text += f"; missed by {lost:.0%} of its looks; {unseen} never seen"
        values |= {"missed_share": lost, "unseen": unseen}
        return Check(
            "time in view", text, values, self._fallback_remedy() if figures.losing else None
        )

    def _fallback_remedy(self) -> str:
        """The remedy for lost reads that no other check explains."""
        figures = self._figures
        if 2 * sum(pull.doubt == "several" for pull in figures.unread) > len(figures.unread):
            return "Several cards are read at once. Keep the rest of the deck out of reach."
        if 0 < figures.never_seen <= 4:
            return (
                f"Of the {DECK} cards, {figures.never_seen} never showed in any deck. The buzzer "
                "sounds as such a card is drawn: replace it."
            )
        where = "just beyond the beam" if self._build.layout == "pull" else "at the waiting card"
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


def _spread(times: Sequence[float]) -> tuple[str, Values]:
    median, short, long = usual(times), _quantile(times, 0.05), _quantile(times, 0.95)
    text = f"{median:.0f} ms, and nine in ten from {short:.0f} to {long:.0f}" if times else UNSEEN
    return text, {"median_ms": median, "p5_ms": short, "p95_ms": long}


def _quantile(times: Sequence[float], share: float) -> float | None:
    return sorted(times)[int(share * len(times))] if times else None
