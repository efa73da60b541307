"""A version 1 table while its entries are replayed: how it dealt, and what it showed."""

from copy import copy
from dataclasses import dataclass, field, is_dataclass
from typing import Any, NamedTuple, TypeVar

from controller.journal.v1.betting import ACTIONS, Betting
from controller.journal.v1.felt import FACE_UP, Felt, place_of
from controller.journal.v1.opening import Boards, open_pairs, opener
from controller.journal.v1.state import Hand, Place, Plan, Ruling, Shift

T = TypeVar("T")


def snapshot(state: T) -> T:
    """A deep copy, but quick: nothing inside a list, set or dict here is ever changed."""
    twin = copy(state)
    if is_dataclass(state):
        vars(twin).update({name: snapshot(part) for name, part in vars(state).items()})
    return twin


@dataclass
class Deal(Hand):
    """The hand in play, with its cards."""

    felt: Felt = field(default_factory=Felt)
    before_street: Betting | None = None  # as it stood before the last street was opened

    @property
    def acted(self) -> bool:
        return self.betting.count(*ACTIONS, "show", "muck") > 0

    @property
    def correctable_street(self) -> int | None:
        """The street whose cards a ruling may still move: nobody has acted on them."""
        due = self.betting.street_due
        if due and (self.felt.street(due) or self.acted or not self.before_street):
            return due
        return self.betting.street if self.before_street and not self.acted else None

    def plan(self, street: int) -> Plan:
        felt, seats = self.felt, self.betting.dealt_to
        if street in felt.plans:
            return felt.plans[street]
        stub = felt.undealt + sum(place.facing != "burn" for place in felt.street(street))
        return Plan(seats, common=street == 7 and stub + len(felt.burns) < len(seats) + 2)

    def places(self, street: int | None) -> list[Place]:
        """A street's cards in the order of dealing."""
        if street is None:
            return []
        seats, burns, common = self.plan(street)
        if street == 3:
            slots = {seat: [0, 1] for seat in seats}
            for seat in seats:
                slots[seat].insert(self.felt.early_doors.get(seat, 2), 2)
            return [place_of(seat, slots[seat][turn]) for turn in range(3) for seat in seats]
        dealt = [Place(7, "common")] if common else [place_of(seat, street - 1) for seat in seats]
        return [Place(street, "burn", slot=nth) for nth in range(burns)] + dealt

    def due(self) -> list[Place]:
        places = self.places(self.betting.street_due)
        missing = [place for place in places if place not in self.felt.cards]
        return missing or [place for place in places if place in self.felt.to_replace]

    def lay_held(self) -> None:
        """Give held cards the places that are due, unless the dealer must first be asked."""
        felt = self.felt
        plan = felt.plans.get(self.betting.street_due or 0)
        if self.counting or (plan and not plan.common and plan.seats != self.betting.dealt_to):
            return
        while felt.held and (due := self.due()) and not felt.reshuffling(due):
            place = due[0]
            if place.facing != "burn":
                felt.plans[place.street] = self.plan(place.street)
            felt.lay(place, felt.held[0])
            felt.held = felt.held[1:]

    def face_up(self, place: Place) -> bool:
        return place.facing in FACE_UP or place.seat in self.betting.tabled

    def public(self) -> dict[Place, str]:
        return {
            place: card.face
            for place, card in self.felt.cards.items()
            if (card.settled or card.keyed) and self.face_up(place) and card.face
        }

    def to_key(self) -> list[Place]:
        """The cards that are face up in a contested hand, and unknown."""
        seats, street = self.betting.in_hand, self.betting.street_due or self.betting.street
        unknown = [p for p, card in self.felt.cards.items() if not card.face and self.face_up(p)]
        playing = [p for p in unknown if p.seat in seats or p.facing == "common"]
        return [place for place in playing if place.street <= street and len(seats) > 1]

    def boards(self) -> Boards:
        street = self.betting.street_due or self.betting.street
        public = self.public()
        up = [place for place in public if place.facing == "up" and place.street <= street]
        return {seat: [public[p] for p in up if p.seat == seat] for seat in self.betting.in_hand}

    def best_board(self) -> int:
        return opener(self.boards(), self.terms["house"]["tied_boards"])

    def query_doubles(self) -> None:
        """Of two cards that now show one face, the keyed or else the later is asked for again."""
        public, cards = self.public(), self.felt.cards
        trusted: dict[str, Place] = {}
        for place in sorted(public, key=lambda place: cards[place].keyed is not None):
            if trusted.setdefault(public[place], place) != place:
                self.felt.change([place], keyed=None, withheld=True)

    def settle_street(self) -> None:
        self.felt.change(self.felt.street(self.betting.street + 1), settled=True)
        self.query_doubles()
        if not self.to_key():
            self.open_street(self.best_board())

    def open_street(self, first: int) -> None:
        self.before_street, self.bound = snapshot(self.betting), {}
        self.betting.open(first, open_pairs(self.boards()))

    def rewind_street(self) -> None:
        """Go back to before the street opened. Recounts and killed hands stand."""
        since = self.betting.street_moves()
        self.betting, self.before_street = not_none(self.before_street), None
        self.end_turn()
        for move in since:
            if move.kind == "recount":
                self.betting.recount(move.seat, move.chips)
            elif move.kind == "killed":
                self.betting.kill(move.seat)

    def reopen_street(self) -> int | None:
        """Take back the betting's opening if the street can still be corrected, and return it."""
        street = self.correctable_street
        if street == self.betting.street:
            self.rewind_street()
        return street

    def upcard_changed(self, place: Place) -> None:
        """A changed upcard changes who opens, unless someone has already acted."""
        if place.facing == "up" and place.street <= self.betting.street:
            if self.correctable_street == self.betting.street:
                self.rewind_street()
            if place.street <= self.betting.street:
                self.by_the_book = False

    def end_turn(self) -> None:
        self.short_bet, self.clock, self.time_up = None, None, False

    def rule(self, name: str, **values: Any) -> None:
        self.ruling = Ruling(name, values)


class Undo(NamedTuple):
    """How things stood before a press."""

    shift: Shift
    deal: Deal | None
    moved_cards: bool  # if the press moved none, undo leaves the cards as they lie


@dataclass
class Table:
    shift: Shift = field(default_factory=Shift)
    deal: Deal | None = None
    frozen: bool = False
    verifying: tuple[str | None, ...] = ()
    undo: list[Undo] = field(default_factory=list)  # never emptied: no stored undo went too far
    ending: bool = False  # a press has ended the hand or the shift, and its checkpoint is due

    def remember(self, moved_cards: bool = False) -> None:
        self.undo.append(Undo(snapshot(self.shift), snapshot(self.deal), moved_cards))


def not_none(value: T | None) -> T:
    """The value, which cannot be None if version 1 really wrote the entry."""
    if value is None:
        raise ValueError("the entry does not fit the table")
    return value
