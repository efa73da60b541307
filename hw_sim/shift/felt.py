"""Where the cards and chips really lie. Nothing here comes from what the controller believes."""

from collections.abc import Sequence
from copy import copy

from controller.table.terms import Terms
from hw_sim.devices.shoe import SimCard
from hw_sim.shift import rules
from hw_sim.shift.betting import Act, Round, Turn
from hw_sim.shift.rules import COMMON, SLOTS, UPCARDS, Boards, Place, place_of


class Felt:
    def __init__(self, terms: Terms) -> None:
        self.terms = terms
        self.stacks: dict[int, int] = {}  # small change included
        # Seats whose stack has changed without the table being told.
        self.miscounted: set[int] = set()
        self.clear([])

    def clear(self, seats: Sequence[int]) -> None:
        """Start a new hand with these seats."""
        self.live = list(seats)
        self.paid = dict.fromkeys(seats, 0)
        self.bets: dict[int, int] = {}
        self.open_folds: list[int] = []
        self.absent: set[int] = set()
        self.dead: list[int] = []  # tournament hands killed for absence on third street
        # Seats that chose to play as all-in after an exposed seventh card.
        self.as_all_in: set[int] = set()
        self.tabled: set[int] = set()
        self.mucked: list[int] = []
        self.street = 2  # the last street whose deal has begun
        self.round = self._round(0, {})  # the last betting round that was opened
        self.round.acted.update(seats)  # nobody acts before the first deal
        self.plan: list[Place] = []
        self.cards: dict[Place, SimCard] = {}
        self.burns: list[SimCard] = []  # those not shuffled back in
        self.unplaced: list[SimCard] = []  # drawn when none was due, and not yet ruled on
        self.boxed: list[SimCard] = []  # boxed cards and jokers that are not yet ruled on
        self.aside: list[SimCard] = []
        self.exposed: dict[int, int] = {}  # by seat, which hole card landed face up
        self.face_up: set[Place] = set()  # seventh cards that were dealt face up
        self.taken_back: list[SimCard] = []
        self.to_replace: list[Place] = []
        self.seen: set[str | None] = set()  # faces that have been up for all to see
        # Upcards that have been neither sighted, nor followed by any keyed card.
        self.unconfirmed: set[str | None] = set()
        self.keyed: set[str] = set()  # faces that the dealer has keyed rightly
        # Faces keyed in error, which the screen may show for a while.
        self.mistapped: set[str] = set()
        # The proofs and tabled seats that have had a mis-tap.
        self.mistapped_at: set[Place | int] = set()
        self.void_due: str | None = None  # why the rules now require the hand to be void

    def snapshot(self) -> "Felt":
        twin = copy(self)
        twin.restore(self)
        return twin

    def restore(self, then: "Felt") -> None:
        vars(self).update({name: copy(value) for name, value in vars(then).items()})

    # Chips

    @property
    def in_hand(self) -> list[int]:
        return [seat for seat in self.live if seat not in self.mucked]

    def in_chips(self, amount: int) -> int:
        """The amount without its small change, which is never bet."""
        chip = self.terms.stakes.chip
        return amount // chip * chip

    def to_bet(self, seat: int) -> int:
        return self.in_chips(self.stacks[seat])

    @property
    def behind(self) -> dict[int, int]:
        return {seat: 0 if seat in self.as_all_in else self.to_bet(seat) for seat in self.live}

    @property
    def with_chips(self) -> list[int]:
        return [seat for seat, chips in self.behind.items() if chips]

    def _round(self, opener: int, boards: Boards) -> Round:
        terms = self.terms
        pairs, entrants = rules.open_pairs(boards, terms), len(self.paid) if terms.level else 0
        return Round(self.street, opener, terms.stakes, terms.house, pairs, entrants)

    def open_betting(self, boards: Boards) -> None:
        opens = rules.brings_in if self.street == 3 else rules.best_board
        if self.street == 3:  # a hand that is dead for absence may still have the low card
            boards = {seat: self.board(seat) for seat in self.dead} | dict(boards)
        self.round = self._round(opens(boards, self.terms), boards)
        self.kill_the_absent()

    def leave(self, seat: int) -> None:
        self.absent.add(seat)
        self.kill_the_absent()

    def kill_the_absent(self) -> None:
        """Kill the hands of players who are absent on a tournament's third street.

        The opener's hand is killed last, and only after its bring-in. One hand always stays live.
        """
        betting = self.round
        if not self.terms.level or betting.street != 3:
            return
        away = self.absent.intersection(self.live) - {seat for seat, _ in betting.free_acts}
        for seat in [*sorted(away - {betting.opener}), *(away & {betting.opener})]:
            to_post = betting.bring_in_due and seat in betting.waiting(self.behind)
            if len(self.live) > 1 and not (to_post and seat == betting.opener):
                self.live.remove(seat)
                self.dead.append(seat)

    def ante(self, seat: int) -> None:
        """A short stack antes what it has, in whichever chips the ante is posted in."""
        stakes = self.terms.stakes
        chip = stakes.ante_chip or stakes.chip
        self.put_in(seat, min(stakes.ante, self.stacks[seat] // chip * chip), bet=False)

    @property
    def turn(self) -> Turn | None:
        return self.round.turn(self.behind, self.absent)

    def play(self, seat: int, act: Act, chips: int) -> None:
        self.round.play(seat, act, chips, self.behind)
        if act == "fold":
            self._fold(seat)
        else:
            self.put_in(seat, chips)
        if act.startswith("bet"):
            self.open_folds.clear()
        self.kill_the_absent()

    def put_in(self, seat: int, chips: int, *, bet: bool = True) -> None:
        self.stacks[seat] -= chips
        self.paid[seat] += chips
        if bet:
            self.bets[seat] = self.bets.get(seat, 0) + chips

    def _fold(self, seat: int) -> None:
        self.live.remove(seat)
        unbet = self.street > 3 and not any(self.bets.values())
        if unbet and self.terms.house.deal_to_open_folds:
            self.open_folds.append(seat)

    def gather(self) -> None:
        """The round is over: an uncalled bet goes back, and the rest is in the pot."""
        called, most = sorted([0, 0, *self.bets.values()])[-2:]
        if self.round.opener in self.dead and not self.round.last_to_bet:
            # An absent player's bring-in is lost as far as any live player could have called it.
            called = max(called, *(self.bets.get(s, 0) + self.to_bet(s) for s in self.live))
        if most > called:
            self.put_in(max(self.bets, key=self.bets.__getitem__), called - most)
            self.round.to_match = called
        self.bets = {}

    # Cards

    @property
    def dealt_to(self) -> list[int]:
        return sorted(self.in_hand + self.open_folds)

    def begin_street(self, stub: int) -> None:
        self.gather()
        self.street += 1
        if self.street == 3:
            self.plan = rules.first_deal(self.dealt_to)
        else:
            self.plan = rules.later_street(self.street, self.dealt_to, stub, len(self.burns))

    @property
    def due(self) -> list[Place]:
        return [place for place in self.plan if place not in self.cards]

    @property
    def out(self) -> list[Place]:
        """This street's cards so far."""
        return [place for place in self.plan if place in self.cards]

    def lay(self, place: Place, card: SimCard) -> None:
        self.cards[place] = card
        if place.facing == "burn":
            self.burns.append(card)
        elif place.facing != "down" or place.seat in self.tabled:
            if card.face not in self.seen and place.facing != "down":
                self.unconfirmed.add(card.face)
            self.seen.add(card.face)

    def lift(self, place: Place) -> SimCard:
        card = self.cards.pop(place)
        if card in self.burns:
            self.burns.remove(card)
        return card

    def lay_unplaced_cards(self) -> None:
        while self.unplaced and self.due:
            self.lay(self.due[0], self.unplaced.pop(0))

    def put_away(self, card: SimCard) -> None:
        """Make an extra card the next burn, or set it aside if no burn is to come."""
        burn = Place(self.street if self.due else self.street + 1, "burn")
        if 3 < burn.street < 8 and burn not in self.cards:
            self.lay(burn, card)
        else:
            self.aside.append(card)

    def is_down(self, place: Place) -> bool:
        return (
            place.facing == "down" and place.seat not in self.tabled and place not in self.face_up
        )

    def hand(self, seat: int) -> list[str | None]:
        slots = (place_of(seat, slot) for slot in SLOTS)
        return [self.cards[place].face for place in slots if place in self.cards]

    def down_cards(self, seat: int) -> list[str]:
        down = (card for p, card in self.cards.items() if (p.seat, p.facing) == (seat, "down"))
        return [card.face or "" for card in down]

    @property
    def proofs(self) -> int:
        """How many cards a clean hand has keyed.

        That is one for each street with an upcard, and all but one of a tabled hand's down cards.
        """
        streets = {place.street for place in self.cards if place.facing in ("up", "common")}
        return len(streets) + sum(len(self.down_cards(seat)) - 1 for seat in self.tabled)

    def board(self, seat: int) -> list[str]:
        return [face for face in self.hand(seat)[UPCARDS] if face]

    @property
    def common(self) -> list[str | None]:
        card = self.cards.get(COMMON)
        return [card.face] if card else []

    def table(self, seat: int) -> None:
        self.tabled.add(seat)
        self.seen.update(self.hand(seat))

    @property
    def must_table(self) -> bool:
        """Whether all hands must be turned up: a tournament all-in with no more betting."""
        hands = self.in_hand
        over = self.round.street == 7 or (self.round.street >= 3 and len(self.with_chips) < 2)
        all_in = len(hands) > 1 and not all(map(self.to_bet, hands))
        face_down = not self.tabled.issuperset(hands)
        told = self.terms.level and not self.terms.cards_only  # only then can the table know
        return bool(told) and all_in and over and face_down and not self.turn

    @property
    def first_to_show(self) -> int:
        """The last bettor, or else the best board that was live when the betting ended."""
        boards = {seat: self.board(seat) for seat in self.live}
        return self.round.last_to_bet or rules.best_board(boards, self.terms)

    @property
    def to_show(self) -> int | None:
        """Who is asked next to show or muck."""
        if len(self.in_hand) < 2:
            return None
        order = rules.showing_order(
            {seat: self.paid[seat] for seat in self.live}, self.first_to_show
        )
        return next((s for s in order if s not in self.tabled and s not in self.mucked), None)

    def needs_burns(self, in_shoe: int) -> bool:
        """Whether the burns must be shuffled in, because the stub is too short for the deal."""
        stub = in_shoe + len(self.taken_back) + len(self.to_replace)
        due = len(self.due) + len(self.to_replace)
        return bool(due and self.burns) and rules.too_few(stub, due)

    def needs_reshuffle(self, in_shoe: int) -> bool:
        replacing = self.to_replace and not self.due
        return bool(self.taken_back or replacing) or self.needs_burns(in_shoe)

    def for_reshuffle(self, burns: bool) -> list[SimCard]:
        cards = self.unplaced + self.taken_back + [self.lift(place) for place in self.to_replace]
        self.seen -= {card.face for card in cards}  # once shuffled in, they are hidden again
        if burns:
            cards += self.burns
            self.burns = []
            if all(place.facing == "burn" for place in self.out):
                self.cards.pop(Place(self.street, "burn"), None)
        self.face_up -= set(self.to_replace)
        self.unplaced, self.taken_back, self.to_replace = [], [], []
        return cards
