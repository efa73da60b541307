"""The simulated dealer, when a person shares the table and may press any key."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from random import Random
from typing import Any, get_args

from firmware_bridge.deck import Deck
from hw_sim.devices.shoe import SimCard
from hw_sim.rig import Rig, offer
from hw_sim.shift.betting import Act, Turn
from hw_sim.shift.dealer import Dealer, Stuck
from hw_sim.shift.judge import names_burns
from hw_sim.shift.rules import Place, place_of

REBUY = 100_00
CIRCLES = 6  # times that the same moment may come round


class _Told(Random):
    """Where a mistake's script leaves it to chance who has acted, the person has said."""

    def __init__(self, acted: int) -> None:
        super().__init__()
        self._acted = acted

    def randrange(self, *_: Any, **__: Any) -> int:
        return self._acted

    def choice(self, options: Sequence[Any]) -> Any:  # type: ignore[override]
        return options[self._acted % len(options)]


class Follower(Dealer):
    """Chips move as the person keys them, and the shoe is loaded whenever the screen wants it."""

    def __init__(self, rig: Rig, seed: int) -> None:
        super().__init__(rig, seed)
        self.loose: list[SimCard] = []  # drawn when none was due
        self._hand = 0  # whose cards are on the felt
        self._loaded: object = None
        self._silent = False
        self._met = Counter[object]()

    def key(self, key: str, /, **answers: int | str) -> None:
        if not self._silent:
            super().key(key, **answers)

    def look(self) -> None:
        """Also get the shoe ready, so that the person has only to press Next."""
        view = self.view
        if view.stub is not None and view.hand != self._hand:
            self._load_deck(view.hand)
            self._hand, self.loose, self.late_reports = view.hand, [], []
            self.felt.clear([s.number for s in view.seats if s.state in ("live", "all_in")])
            self.catch_up()
        super().look()
        if view.step.kind == "load":
            self._load_deck(view.hand + 1)
        elif view.step.kind == "verify_deck" and view.deck and not view.progress:
            self._load(view.prompt, self.rig.cards())
        elif view.step.kind == "reshuffle" and self._loaded != view.prompt:
            cards = self.rig.shoe.cards + self.loose + self.felt.for_reshuffle(names_burns(view))
            self.loose = []
            self._load(view.prompt, cards)

    def follow_betting(self) -> None:
        """The person may have keyed any of it, so here the screen says whose turn it is."""

    @property
    def turn(self) -> Turn:
        seat = self.view.step.seat or 0
        costs = {}
        for act in get_args(Act):
            if found := offer(self.view, act):
                costs[act] = found.label.values.get("amount", 0)
                if act.startswith("bet"):
                    costs[act] -= self.felt.bets.get(seat, 0)
        return Turn(seat, costs)

    @property
    def closes_round(self) -> bool:
        view, bets = self.view, self.felt.bets
        others = [seat for seat in self.felt.with_chips if seat != view.step.seat]
        most = max(bets.values(), default=0)
        return bool(others) and all(view.seats[s - 1].note and bets.get(s) == most for s in others)

    def _load_deck(self, hand: int) -> None:
        whole = len(self.rig.shoe.cards) == 52 or self.view.stub is not None
        self._loaded = self._loaded if whole else None
        self._load((hand, self.view.deck), self.rig.cards())

    def _load(self, occasion: object, cards: list[SimCard]) -> None:
        if self._loaded != occasion:
            self._loaded = occasion
            self.shuffle(cards)
            self.rig.load(cards)

    def catch_up(self) -> None:
        """Make the felt's chips and hands what the person has keyed."""
        felt, seats = self.felt, self.view.seats
        felt.stacks = {seat.number: seat.stack for seat in seats if seat.state != "empty"}
        felt.miscounted.clear()
        self._met.clear()
        if self.view.stub is None:
            return
        felt.bets = {seat.number: seat.bet for seat in seats if seat.bet}
        felt.live = [s.number for s in seats if s.state in ("live", "all_in", "mucked")]
        felt.mucked = [seat.number for seat in seats if seat.state == "mucked"]
        felt.tabled = {seat.number for seat in seats if seat.cards and seat.cards[0].up}
        felt.paid = dict.fromkeys(felt.live, 0) | felt.paid
        if felt.plan and all(place.facing == "burn" for place in felt.out):
            felt.street, felt.plan = felt.street - 1, []  # an undo may have changed who is dealt to
        if self.loose and self.offered("done") and not self.view.held:
            felt.put_away(self.loose.pop(0))

    def follow_ruling(self, script: Iterator[None], acted: int) -> None:
        """The person has reported a mistake: move the cards as its script would, with no keys."""
        chance, self.chance, self._silent = self.chance, _Told(acted), True
        try:
            with suppress(AssertionError, LookupError, Stuck):  # it looks for a key that is gone
                next(script, None)
        finally:
            self.chance, self._silent = chance, False

    def step(self) -> None:
        self.look()
        view = self.view
        moment = (
            view.step.kind,
            view.step.seat,
            view.step.slot,
            view.stub,
            *self.felt.stacks.values(),
        )
        self._met[moment] += view.step.kind != "still"
        if self._met[moment] > CIRCLES:
            raise Stuck("the screen and the felt disagree")
        match self.view.step.kind:
            case "load" | "seat_players" if broke := [
                s for s, n in self.felt.stacks.items() if not n
            ]:
                self.key("top_up", seat=broke[0], amount=REBUY)
                self.catch_up()
            case "load":
                self.tightness = self.chance.choice([0.1, 0.3, 0.6])
                stacks = {seat: self.felt.stacks[seat] for seat in self.felt.miscounted}
                self.key("start")
                self.look()
                ante = self.rig.terms.stakes.ante
                self.felt.stacks |= {
                    seat: max(ante, chips - ante) for seat, chips in stacks.items()
                }
            case "all_in_or_more":
                self.key("all_in")
                self.catch_up()
            case "reshuffle":
                self.key("reshuffled")
            case "payout" | "floor":
                super().step()
                if self.view.stub is None:
                    self.catch_up()
            case _:
                super().step()

    def draw(self) -> None:
        """One card, due or not."""
        self.look()
        step, felt = self.view.step, self.felt
        if step.kind == "errand" and "card" in step.words.values:
            self.rig.load([self._new_card(step.words.values["card"])])
        if not self.rig.shoe.cards:
            self.rig.load(self.rig.cards())
        card = self.rig.shoe.pull()
        if self.view.stub is not None:
            if place := next((p for p in (*self._asked(), *felt.due) if p not in felt.cards), None):
                felt.lay(place, card)
            else:
                self.loose.append(card)
        self.rig.settle()

    def _asked(self) -> list[Place]:
        step = self.view.step
        return [place_of(step.seat, step.slot or 0)] if step.kind == "deal" and step.seat else []

    def _new_card(self, face: str) -> SimCard:
        """For enrolment: a card with a tag that no deck has yet."""
        sim, name = self.rig.sim, self.view.deck or ""
        if sim.kind == "camera":
            return next(card for card in self.rig.cards() if card.face == face)
        tags = (sim.decks.get(name) or sim.decks["blue"]).faces
        old = next(tag for tag in tags if tags[tag] == face)
        new = old[:-8] + self.chance.randbytes(4).hex()
        sim.decks[name] = Deck(name, {new if tag == old else tag: tags[tag] for tag in tags})
        return SimCard(face, new, name)
