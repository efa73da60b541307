"""The hand in play: its chips, which undo takes back, and its cards, which undo leaves lying."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from controller.rules.betting import Act, Betting
from controller.rules.dealing import Place, needs_common_card, needs_reshuffle, places
from controller.rules.hand import Hand
from controller.rules.moves import Move
from controller.rules.opening import open_pairs, opener
from controller.rules.words import Words, say
from controller.table.felt import FACE_UP, Felt, Plan
from controller.table.terms import Terms
from controller.table.view import Step

WAGERS = ("bet", "complete", "raise")
ACTIONS = ("bring_in", "check", "call", "fold", *WAGERS)
FLAWED = say("Two cards exposed, boxed or extra")


class Bound(NamedTuple):
    """An act out of turn, and how many wagers the street had seen."""

    act: Act
    wagers: int


class Summons(NamedTuple):
    """Play waits for the floor."""

    cause: str
    words: Words
    seat: int = 0


@dataclass(slots=True)
class Deal:
    number: int
    terms: Terms
    opening: dict[int, int]
    deck: str | None
    hand: Hand
    felt: Felt = field(default_factory=Felt)
    before_street: Hand | None = None  # as it stood before the last street was opened
    short_antes: tuple[int, ...] = ()  # seats whose recorded stack ran out at the ante
    short_bet: tuple[Act, int | None] | None = None  # the act on which it has run out now
    exposed_seventh: tuple[int, ...] = ()  # seats that may yet choose to be treated as all-in
    withdrawn: dict[int, int] = field(default_factory=dict)  # the chips of those who chose so
    bound: dict[int, Bound] = field(default_factory=dict)
    absent: frozenset[int] = frozenset()
    clock: int | None = None  # the seat on which it has been called
    time_up: bool = False
    ruling: Step | None = None
    summons: Summons | None = None
    counting: bool = False  # after a restart, until the dealer has counted the cards
    by_the_book: bool = True

    def copy(self) -> "Deal":
        return replace(self, hand=self.hand.copy(), felt=self.felt.copy())

    @property
    def betting(self) -> Betting:
        return self.hand.betting

    def street_moves(self) -> list[Move]:
        """What has been done since the last street opened."""
        moves = self.betting.moves
        start = len(moves)
        while start and moves[start - 1].kind != "street":
            start -= 1
        return moves[start:]

    def count(self, kinds: tuple[str, ...]) -> int:
        return sum(move.kind in kinds for move in self.street_moves())

    @property
    def acted(self) -> bool:
        return self.count((*ACTIONS, "show", "muck")) > 0

    @property
    def misdeal_in_time(self) -> bool:
        """Until two players have acted after the bring-in."""
        return self.betting.street <= 3 and self.count(ACTIONS) < 3

    # Dealing

    def plan(self, street: int) -> Plan:
        felt = self.felt
        if street in felt.plans:
            return felt.plans[street]
        seats = tuple(self.hand.dealt_to)
        stub = felt.stub + len(felt.held) + felt.to_shuffle
        stub += sum(place.facing != "burn" for place in felt.street(street))
        common = street == 7 and needs_common_card(len(seats), stub, len(felt.burns))
        return Plan(seats, common=common)

    def places(self, street: int) -> list[Place]:
        seats, burns, common = self.plan(street)
        return places(street, seats, burns=burns, common=common, early_doors=self.felt.early_doors)

    def due(self) -> list[Place]:
        """The cards still to come on this street."""
        street, felt = self.hand.street_due, self.felt
        if street is None:
            return []
        places = self.places(street)
        missing = [place for place in places if place not in felt.cards]
        return missing or [place for place in places if place in felt.to_replace]

    @property
    def seats_changed(self) -> bool:
        """This street was begun for other hands than are live now, as after an undo."""
        plan = self.felt.plans.get(self.hand.street_due or 0)
        return plan is not None and not plan.common and list(plan.seats) != self.hand.dealt_to

    def short_stub(self, due: list[Place]) -> bool:
        felt = self.felt
        stub = felt.stub + len(felt.held) + felt.to_shuffle + len(felt.to_replace)
        return bool(due and needs_reshuffle(len(due), stub) and felt.burns)

    def shoe_open(self, due: list[Place]) -> bool:
        """Cards are being shuffled into the stub, and no draw counts."""
        felt = self.felt
        return bool(due and (felt.to_shuffle or due[0] in felt.cards)) or self.short_stub(due)

    def lay_held(self) -> None:
        """Give held cards the places that are due, in the order in which they were drawn."""
        felt = self.felt
        if self.counting or self.seats_changed:
            return
        while felt.held and (due := self.due()) and not self.shoe_open(due):
            place, card = due[0], felt.held[0]
            if place.facing != "burn":
                felt.plans[place.street] = self.plan(place.street)
            felt.held = felt.held[1:]
            felt.lay(place, card)
            felt.draws += 1
            # Keying an unread upcard vouches for it. Any other doubt may hide a shift.
            keyed = card.doubt in ("unread", "blind") and place.facing in FACE_UP
            felt.troubled |= card.doubt is not None and not keyed

    # What may be seen

    def face_up(self, place: Place) -> bool:
        return place.facing in FACE_UP or place.seat in self.hand.tabled

    def public(self) -> dict[Place, str]:
        """The one way from the felt to a face that may be shown."""
        return {
            place: face
            for place, card in self.felt.cards.items()
            if (card.settled or card.keyed) and self.face_up(place) and (face := card.face)
        }

    def to_key(self) -> Place | None:
        """The first card that is face up in a contested hand, and unknown."""
        live = self.hand.live
        street = self.hand.street_due or self.betting.street
        for place, card in self.felt.cards.items() if len(live) > 1 else ():
            unknown = card.face is None and self.face_up(place) and place.street <= street
            if unknown and (place.seat in live or place.facing == "common"):
                return place
        return None

    def boards(self) -> dict[int, list[str]]:
        street = self.hand.street_due or self.betting.street
        boards: dict[int, list[str]] = {seat: [] for seat in self.hand.live}
        for place, face in self.public().items():
            if place.facing == "up" and place.seat in boards and place.street <= street:
                boards[place.seat].append(face)
        return boards

    def query_doubles(self) -> None:
        """Of two cards that now show one face, the keyed or else the later is asked for again."""
        public, cards = self.public(), self.felt.cards
        trusted: dict[str, Place] = {}
        for place in sorted(public, key=lambda place: cards[place].keyed is not None):
            if trusted.setdefault(public[place], place) != place:
                self.felt.change([place], keyed=None, withheld=True)

    # Streets

    def settle_street(self) -> None:
        """The street is out and certain: show its upcards and name its opener."""
        street, felt = self.betting.street + 1, self.felt
        felt.change(felt.street(street), settled=True)
        felt.troubled, felt.ahead, felt.strayed = bool(felt.held), False, False
        self.query_doubles()
        if not self.to_key():
            self.open_street()

    def open_street(self, first: int | None = None) -> None:
        boards = self.boards()
        self.before_street = self.hand.copy()
        self.betting.open(first or opener(boards, self.terms.house), open_pairs(boards))
        self.bound = {}

    def rewind_street(self) -> None:
        """Go back to before the street opened. Mended stacks and dead hands stay so."""
        assert self.before_street
        since, self.hand = self.street_moves(), self.before_street.copy()
        self.before_street = self.short_bet = self.clock = None
        self.time_up = False
        for move in since:
            if move.kind == "recount":
                self.betting.recount(move.seat, move.chips)
            elif move.kind == "killed":
                self.hand.kill(move.seat)

    @property
    def loose_street(self) -> int | None:
        """The street whose cards a ruling may still move: nobody has acted on them."""
        due = self.hand.street_due
        if due and (self.felt.street(due) or self.acted or not self.before_street):
            return due
        return self.betting.street if self.before_street and not self.acted else None

    def loosen(self) -> int | None:
        """Make the loose street the one being dealt again."""
        street = self.loose_street
        if street == self.betting.street:
            self.rewind_street()
        self.felt.troubled = True
        return street

    def flaw(self, cards: int = 1) -> None:
        """A second card exposed, boxed or extra on the first deal is a misdeal."""
        self.felt.flaws += cards
        if self.felt.flaws > 1:
            self.summons = Summons("misdeal", FLAWED)

    def rule(self, words: Words, *steps: Words) -> None:
        self.ruling = Step("ruling", words, steps)
