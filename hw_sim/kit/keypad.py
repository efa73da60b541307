"""Sends a test's presses at a person's pace, with a name and a PIN where they are needed."""

import re
from collections.abc import Mapping
from decimal import Decimal

from controller.display.live_table import Press
from controller.runtime.presses import AFTER_THE_MUCK
from firmware_bridge.errors import BadInput
from firmware_bridge.signals import Button
from hw_sim.kit.logbook import Logbook
from hw_sim.kit.screen import Screen
from hw_sim.kit.station import Station
from hw_sim.rig import PACE, STAFF, pace_before

Answer = int | float | Decimal | str

# What a player does: the key for it, and how its label begins.
VERBS = {
    "brings in": ("call", "Bring in"),
    "checks": ("call", "Check"),
    "calls": ("call", "Call"),
    "completes": ("bet", "Complete"),
    "bets": ("bet", "Bet"),
    "raises": ("bet", "Raise"),
    "folds": ("fold", "Fold"),
    "shows": ("show", "Show"),
    "mucks": ("muck", "Muck"),
}


class Keypad:
    def __init__(self, station: Station, log: Logbook) -> None:
        self.sent_at = station.began, station.began  # when the last two presses were sent
        self._station, self._log = station, log
        self._pressed_at, self._last_key = float("-inf"), ""
        self._placed_at = self._mucked_at = float("-inf")

    def card_placed(self, mucked: bool) -> None:
        self._placed_at = self._station.clock.now()
        self._mucked_at = self._placed_at if mucked else self._mucked_at

    def wait_for_the_readers(self) -> None:
        self._wait_until(self._placed_at + self._station.sighting)

    def _wait_until(self, moment: float) -> None:
        if moment > self._station.clock.now():
            self._station.wait(moment - self._station.clock.now())

    def pace(self, key: str, after: float | None) -> float:
        """Wait until `after` seconds since the last press, or else for as long as the key needs."""
        if after is None:
            key = (self._log.look().offer(key) or {"key": key})["key"]
            after = PACE if key == "start" else pace_before(key, self._last_key)
            if key in ("fold", "muck"):
                self._wait_until(self._mucked_at + self._station.sighting + AFTER_THE_MUCK)
        self._station.wait(max(0, self._pressed_at + after - self._station.clock.now()))
        self._log.begin_action()
        return after

    def send(self, key: str, screen: Screen, given: Mapping[str, Answer]) -> str | None:
        """Press a key on this screen. Returns the text of the refusal, if there is one."""
        offer = screen.offer(key) or {"key": key, "needs": None}
        answers = {name: str(int(v) if isinstance(v, bool) else v) for name, v in given.items()}
        line = " ".join([f"press {key}", *(f"{k}={v}" for k, v in answers.items() if k != "pin")])
        staff = {"floor": "Floor", "dealer": "Dealer 1", None: ""}[offer["needs"]]
        who = answers.pop("who", staff)
        pin = answers.pop("pin", STAFF[who][1] if who in STAFF else "")
        reason = answers.pop("reason", "A test")
        prompt = int(answers.pop("prompt", screen.view["prompt"]))
        self.sent_at = self.sent_at[1], self._station.clock.now()
        refusal = self._station.press(Press(prompt, offer["key"], answers, who, pin, reason))
        self._pressed_at, self._last_key = self._station.clock.now(), offer["key"]
        self._log.note(line + (f" (refused: {refusal})" if refusal else ""))
        return refusal

    def push(self, button: Button, bouncing: bool, after: float | None) -> None:
        key = self._log.look().buttons.get(button, "")
        self.pace(key, after)
        self._station.push(button, bouncing)
        self._pressed_at, self._last_key = self._station.clock.now(), key
        self._log.note(f"push {button}")


def key_for(phrase: str, screen: Screen) -> tuple[str, dict[str, str]]:
    """The key and answers for "3 raises to 8". The test fails if the screen has no such key."""
    __tracebackhide__ = True
    parts = re.fullmatch(r"(?:seat +)?([1-8]) +(.+?)(?: +(?:to +)?(\d+(?:\.\d+)?))?", phrase)
    if not parts or parts[2] not in VERBS:
        raise BadInput(f"In {phrase!r}, write a seat and one of: {', '.join(VERBS)}.")
    seat, verb, amount = parts.groups()
    key, label = VERBS[verb]
    if screen.view["cards_only"] and not amount and screen.offer(f"{key}_{seat}"):
        return f"{key}_{seat}", {}
    offer = screen.offer(key)
    assert offer and screen.seat == int(seat), f"Not {phrase!r}: {screen.says}"
    misread = f"Not {phrase!r}: the key reads {offer['label']}"
    assert offer["refusal"] or offer["label"].startswith(label), misread
    if amount and key != "bet":
        raise BadInput(f"In {phrase!r}, only a bet or a raise takes an amount.")
    if amount and screen.offer("bet_to"):
        return "bet_to", {"amount": amount}
    assert offer["refusal"] or not amount or offer["amounts"] == [Decimal(amount) * 100], misread
    return key, {}
