"""Where the cards and chips really lie. The controller's belief never gets in here."""

from collections.abc import Sequence

from controller.rules.dealing import LAST, Place, needs_common_card, place_of, places
from controller.rules.house import House
from hw_sim.devices.shoe import SimCard


class Felt:
    def __init__(self, house: House) -> None:
        self.house = house
        self.stacks: dict[int, int] = {}
        self.miscounted: set[int] = set()  # the table has not been told of these stacks' drift
        self.clear([])

    def clear(self, seats: Sequence[int]) -> None:
        """A new hand."""
        self.live = list(seats)
        self.paid = dict.fromkeys(seats, 0)
        self.bets: dict[int, int] = {}
        self.open_folds: list[int] = []
        self.tabled: set[int] = set()
        self.mucked: list[int] = []
        self.street = 2  # the last one begun
        self.plan: list[Place] = []
        self.cards: dict[Place, SimCard] = {}
        self.burns: list[SimCard] = []  # those not shuffled back in
        self.taken_back: list[SimCard] = []
        self.to_replace: list[Place] = []
        self.seen: set[str | None] = set()  # faces that have been up for all to see
        self.keyed: set[str] = set()  # faces that the dealer has keyed rightly
        self.void_due: str | None = None  # why the rules now require the hand to be void

    # Chips

    @property
    def in_hand(self) -> list[int]:
        return [seat for seat in self.live if seat not in self.mucked]

    @property
    def with_chips(self) -> list[int]:
        return [seat for seat in self.live if self.stacks[seat]]

    def put_in(self, seat: int, chips: int, *, bet: bool = True) -> None:
        self.stacks[seat] -= chips
        self.paid[seat] += chips
        if bet:
            self.bets[seat] = self.bets.get(seat, 0) + chips

    def fold(self, seat: int) -> None:
        self.live.remove(seat)
        if self.house.deal_to_open_folds and self.street > 3 and not any(self.bets.values()):
            self.open_folds.append(seat)

    def gather(self) -> None:
        """The round is over: an uncalled bet goes back, and the rest is in the pot."""
        called, most = sorted([0, 0, *self.bets.values()])[-2:]
        if most > called:
            self.put_in(max(self.bets, key=self.bets.__getitem__), called - most)
        self.bets = {}

    # Cards

    @property
    def dealt_to(self) -> list[int]:
        return sorted(self.in_hand + self.open_folds)

    def begin_street(self, stub: int) -> None:
        self.gather()
        self.street += 1
        common = self.street == 7 and needs_common_card(len(self.dealt_to), stub, len(self.burns))
        self.plan = places(self.street, self.dealt_to, common=common)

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
            self.seen.add(card.face)

    def lift(self, place: Place) -> SimCard:
        card = self.cards.pop(place)
        if card in self.burns:
            self.burns.remove(card)
        return card

    def rearrange(self, plan: list[Place]) -> list[SimCard]:
        """Move this street's cards, in their order, onto another plan. Returns any left over."""
        cards = [self.lift(place) for place in self.out]
        self.plan = plan
        for place, card in zip(plan, cards, strict=False):
            self.lay(place, card)
        return cards[len(plan) :]

    def put_away(self, card: SimCard) -> None:
        """A card too many is the next burn. After seventh street it is set aside."""
        if self.street < 7:
            self.lay(Place(self.street + 1, "burn"), card)

    def hand(self, seat: int) -> list[str | None]:
        slots = (place_of(seat, slot) for slot in range(LAST + 1))
        return [self.cards[place].face for place in slots if place in self.cards]

    @property
    def common(self) -> list[str | None]:
        card = self.cards.get(Place(7, "common"))
        return [card.face] if card else []

    def table(self, seat: int) -> None:
        self.tabled.add(seat)
        self.seen.update(self.hand(seat))

    def for_reshuffle(self, burns: bool) -> list[SimCard]:
        cards = self.taken_back + [self.lift(place) for place in self.to_replace]
        self.seen -= {card.face for card in cards}  # once shuffled in, they are hidden again
        if burns:
            cards += self.burns
            self.burns = []
            if all(place.facing == "burn" for place in self.out):
                self.cards.pop(Place(self.street, "burn"), None)
        self.taken_back, self.to_replace = [], []
        return cards
