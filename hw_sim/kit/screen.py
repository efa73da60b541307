"""What the dealer sees, made from the JSON that the page gets."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from firmware_bridge.faces import parse_face

Json = dict[str, Any]
Amount = int | Decimal

_SPELLED = re.compile(r'(?:10|[2-9JQKA])[♣♦♥♠]|(?<=")[2-9TJQKA][cdhs](?=")')


def units(cents: int) -> Amount:
    return Decimal(cents) / 100 if cents % 100 else cents // 100


def _if_kept(cents: int | None) -> Amount | None:
    return None if cents is None else units(cents)


def timeless(view: Json) -> Json:
    """A view without a called clock or a high hand's time left, which change by themselves."""
    return view | {"countdown": None, "jackpots": [each["needs"] for each in view["jackpots"]]}


class Screen:
    """The dealer's screen at one moment. It never changes: ask the table again for a newer one."""

    def __init__(self, view: Json) -> None:
        self.view = view
        step = view["step"]
        self.kind: str = step["kind"]
        self.says: str = step["text"]
        self.details: list[str] = step["details"]
        self.seat: int | None = step["seat"]
        self.proof: bool = step["proof"]
        self.alarms: list[str] = view["alarms"]
        self.faults: dict[str, str] = {f["device"]: f["trouble"] for f in view["faults"]}
        self.street: str | None = view["street"]
        self.stub: int | None = view["stub"]
        self.held: int = view["held"]
        self.hand: int = view["hand"]
        self.deck: str | None = view["deck"]
        self.dealer: str | None = view["dealer"]
        self.countdown: int | None = view["countdown"]
        self.common: str | None = view["common"] and _card(view["common"])
        self.rake, self.drop = _if_kept(view["rake"]), _if_kept(view["drop"])
        self.game: str = view["game"]
        self.hands_left: int | None = view["hands_left"]
        self.limits = tuple(map(units, view["limits"]))
        self.level: Json | None = view["level"]
        self._seats = {s["number"]: s for s in view["seats"] if s["state"] != "empty"}

    def _offers(self) -> Iterator[Json]:
        view = self.view
        for group in view["keys"].values(), view["choices"], *view["menus"].values():
            yield from group

    def offer(self, key: str) -> Json | None:
        """The offer with this key, allowed or not; "next" is whatever the Next key does."""
        if key == "next":
            return dict(self.view["keys"]).get("next")
        return next((offer for offer in self._offers() if offer["key"] == key), None)

    @property
    def keys(self) -> dict[str, str]:
        """The label of every key that can be pressed, menus included."""
        labels: dict[str, str] = {}
        for offer in self._offers():
            if not offer["refusal"]:
                labels.setdefault(offer["key"], offer["label"])
        return labels

    @property
    def choices(self) -> list[str]:
        return [offer["key"] for offer in self.view["choices"]]

    @property
    def buttons(self) -> dict[str, str]:
        """The key behind each of the five buttons that does something."""
        return {name: o["key"] for name, o in self.view["keys"].items() if not o["refusal"]}

    @property
    def states(self) -> dict[int, str]:
        return {number: seat["state"] for number, seat in self._seats.items()}

    @property
    def stacks(self) -> dict[int, Amount | None]:
        return {number: _if_kept(seat["stack"]) for number, seat in self._seats.items()}

    @property
    def bets(self) -> dict[int, Amount]:
        return {number: units(seat["bet"]) for number, seat in self._seats.items() if seat["bet"]}

    @property
    def wins(self) -> dict[int, Amount]:
        return {number: units(seat["wins"]) for number, seat in self._seats.items() if seat["wins"]}

    @property
    def places(self) -> dict[int, int]:
        return {number: seat["place"] for number, seat in self._seats.items() if seat["place"]}

    @property
    def pots(self) -> list[Amount | None]:
        return [_if_kept(pot["amount"]) for pot in self.view["pots"]]

    @property
    def payout(self) -> list[tuple[str, int, str, Amount | None]]:
        """Pot, seat, half and amount, in the order of paying."""
        return [
            (pot["name"], share["seat"], share["half"], _if_kept(share["amount"]))
            for pot in self.view["pots"]
            for share in pot["shares"]
        ]

    @property
    def jackpot_shares(self) -> dict[int, Amount]:
        """What each seat has from the bad beats that the floor has confirmed."""
        shares: dict[int, Amount] = {}
        for share in (share for beat in self.view["bad_beats"] for share in beat["shares"]):
            if share["amount"] is not None:
                shares[share["seat"]] = shares.get(share["seat"], 0) + units(share["amount"])
        return shares

    @property
    def cards(self) -> dict[int, str]:
        """Each hand, as "-- -- Ks ??": two cards down, a king, and an upcard not yet certain."""
        hands = {number: " ".join(map(_card, s["cards"])) for number, s in self._seats.items()}
        return {number: hand for number, hand in hands.items() if hand}

    @property
    def faces(self) -> set[str]:
        """Every card that the view names anywhere, in a hand or in a text."""
        named = _SPELLED.findall(json.dumps(self.view, ensure_ascii=False))
        return {face for face in map(parse_face, named) if face}

    @property
    def text(self) -> str:
        """The step, its details, the alarms and the faults, a line each."""
        faults = [fault["text"] for fault in self.view["faults"]]
        return "\n".join([self.says, *self.details, *self.alarms, *faults])

    def __repr__(self) -> str:
        return f"<Screen {self.kind}: {' / '.join(self.text.splitlines())}>"

    def __str__(self) -> str:
        cards = self.cards
        seats = [
            f"seat {number}  {seat['state']:<7} {seat['stack_text']:>8}  {cards.get(number, '')}"
            for number, seat in self._seats.items()
        ]
        return "\n".join([self.text, *map(str.rstrip, seats), "keys: " + " ".join(self.keys)])


def _card(card: Json) -> str:
    return str(card["face"] or ("??" if card["up"] else "--"))
