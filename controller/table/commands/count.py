"""After a restart in mid-hand, the dealer counts the cards. Any dealt meanwhile are unknown."""

from collections.abc import Iterator

from controller.rules.dealing import Place, place_of
from controller.rules.words import Refusal, Words, say
from controller.table import facts
from controller.table.commands.base import Command, Key, ask_number, ask_whether
from controller.table.commands.dealing import lay_unknown, reshuffle
from controller.table.dealing import due, places_of, plan_for, short_stub
from controller.table.facts import Fact
from controller.table.state import Deal, Table
from controller.table.view import Step

COUNT_STEP = Step(
    "count", say("Count each seat's cards"), (say("The table was off, and may have missed some"),)
)
_LABEL = say("Count the cards")
_COMMON = Place(7, "common")
_OUT_OF_ORDER = say("Cards go out in order, so that cannot be. Count again")


def _running_out(deal: Deal) -> bool:
    """Whether later streets are dealt with no bet keyed, as when at most one player has chips."""
    betting = deal.betting
    if deal.terms.cards_only:
        return True
    owed = {seat: betting.to_match - betting.bets.get(seat, 0) for seat in betting.waiting}
    return sum(betting.stacks[seat] > owed.get(seat, 0) for seat in betting.live) < 2


def _furthest(deal: Deal) -> int:
    """The last street that can be out, since each is dealt only after the previous one is bet."""
    laid = max((place.street for place in deal.felt.lies), default=3)
    return 7 if _running_out(deal) else min(7, max(laid, deal.street + 1))


def count_key(deal: Deal) -> Key:
    fewest = deal.betting.street if deal.betting.street >= 3 else 0
    counts = range(fewest, _furthest(deal) + 1)
    asks = [
        ask_number(f"seat{seat}", say("How many cards does seat {seat} hold?", seat=seat), counts)
        for seat in deal.hand.dealt_to
    ]
    run_out_runs_short = _running_out(deal) and len(deal.hand.dealt_to) == 8
    if run_out_runs_short or (deal.betting.street == 6 and plan_for(deal, 7).common):
        asks.append(ask_whether("common", say("Is the common card out?")))
    asks.append(ask_whether("burned", say("Is a card burned for a street not yet begun?")))
    return Key("count", "choice", _LABEL, _from_answers, tuple(asks), undo=None)


def count_again_keys(deal: Deal) -> Iterator[Key]:
    if deal.evidence.counted_at == deal.evidence.draws and deal.betting.street < 7:
        yield Key("count_again", "wrong", say("Count the cards again"), CountAgain, undo=None)


def query(counted: facts.CardsCounted) -> Words:
    seats = [seat for seat, cards in counted.counted.items() if cards != counted.recorded[seat]]
    if seats:
        return say("The count differs from the record at seat {seats:list}. Undo, if it is wrong",
                   seats=seats)  # fmt: skip
    return say("The count differs from the record. Undo, if it is wrong")


def _from_answers(burned: int, common: int = 0, **seats: int) -> "Count":
    hands = {int(name.removeprefix("seat")): cards for name, cards in seats.items()}
    return Count(hands, bool(common), bool(burned))


class CountAgain(Command):
    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.CountCalled()


class Count(Command):
    hands: dict[int, int]
    common: bool
    burned: bool  # a card is burned for a street that has no other card out

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        felt = deal.felt
        wanted = self._places(deal)
        differing = [street for street in wanted if not self._agrees(deal, street, wanted[street])]
        # Cards held after a complete street are asked about separately.
        unexplained = bool(felt.held and due(deal))
        agrees = not differing and not unexplained
        if not agrees:
            yield facts.UndoPoint(_LABEL.template, scope="cards")
        recorded = {seat: sum(place.seat == seat for place in felt.lies) for seat in self.hands}
        yield facts.CardsCounted(self.hands, recorded, agrees)
        if not agrees:
            yield from _drop_held(deal)
        for street in differing:
            yield from _make_up(deal, street, wanted[street])

    def _agrees(self, deal: Deal, street: int, wanted: list[Place]) -> bool:
        counted = (0, *self.hands)  # a dead hand's cards are not counted
        return set(wanted) == {p for p in deal.felt.street(street) if p.seat in counted}

    def _places(self, deal: Deal) -> dict[int, list[Place]]:
        """By street, the places that the count fills since the last betting. Raises Refusal."""
        if self.common and (7 in self.hands.values() or max(self.hands.values()) < 6):
            raise Refusal(say("With a common card, each hand has six of its own. Count again"))
        streets = range(deal.betting.street + 1, 8)
        dealt = {street: self._dealt(deal, street) for street in streets}
        last = max([deal.betting.street, *(street for street in streets if dealt[street])])
        if self.burned and last in (2, 7):
            raise Refusal(_OUT_OF_ORDER)
        for street in streets:
            self._check(deal, street, dealt[street], followed=street < last + self.burned)
            if dealt[street] or street == last + self.burned:
                burns = [place for place in places_of(deal, street) if place.facing == "burn"]
                dealt[street][:0] = [burn for burn in burns if burn not in deal.felt.shuffled_in]
        return dealt

    def _dealt(self, deal: Deal, street: int) -> list[Place]:
        if street == 7 and self.common:
            return [_COMMON]
        if street > 3:
            return [place_of(s, street - 1) for s, cards in self.hands.items() if cards >= street]
        hands = {seat: [p for p in places_of(deal, 3) if p.seat == seat] for seat in self.hands}
        held = {place for seat, cards in self.hands.items() for place in hands[seat][:cards]}
        return [place for place in places_of(deal, 3) if place in held]

    def _check(self, deal: Deal, street: int, dealt: list[Place], followed: bool) -> None:
        """Refuse a count that cannot be right. `followed` means that a later street has begun."""
        if dealt == [_COMMON]:
            return
        if deal.terms.cards_only and street > 3:
            possible = bool(dealt) or not followed  # any hand may have folded unkeyed
        elif deal.betting.over or (deal.dealing and street == deal.street):
            # No hand can have folded meanwhile, so the cards went to each seat in turn.
            if street == 3:
                order = [place for place in places_of(deal, 3) if place.seat in self.hands]
            else:
                order = [place_of(seat, street - 1) for seat in self.hands]
            # The card that replaces an exposed seventh comes after those that are already out.
            order.sort(key=lambda place: place not in deal.felt.lies)
            possible = set(dealt) == set(order if followed else order[: len(dealt)])
        else:
            possible = len(dealt) > 1 or not followed
        if not possible:
            raise Refusal(_OUT_OF_ORDER)


def _drop_held(deal: Deal) -> Iterator[Fact]:
    for card in deal.felt.held:
        yield facts.CardRemoved(card, "miscounted")


def _make_up(deal: Deal, street: int, wanted: list[Place]) -> Iterator[Fact]:
    """Make a street match the count, by laying an unknown card on each counted place."""
    felt = deal.felt
    missing = [place for place in wanted if place not in felt.lies and place.facing != "burn"]
    surplus = [place for place in felt.street(street) if place not in wanted]
    short = short_stub(deal, [p for p in places_of(deal, street) if p not in felt.lies])
    if missing and (short or felt.to_shuffle):
        yield from reshuffle(deal, street, short)  # the dealer dealt on, so must have reshuffled
    yield facts.CardsTakenUp(street)
    if street == 7 and missing and (common := _COMMON in wanted) != plan_for(deal, 7).common:
        yield facts.StreetPlanned(7, tuple(deal.hand.dealt_to), plan_for(deal, 7).burns, common)
    if surplus:
        yield facts.CardsMoved(street)
    yield from lay_unknown(deal, wanted)
