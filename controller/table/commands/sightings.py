"""What the seat readers have seen. `proof` judges the seats' spots, and the muck is judged here."""

from collections.abc import Iterator
from functools import partial

from controller.rules.dealing import place_of
from controller.rules.words import Words, say
from controller.table import facts, proof
from controller.table.advance import advance
from controller.table.commands import cards_only
from controller.table.commands.base import Command, Key, mistake_key
from controller.table.commands.betting import act_keys
from controller.table.commands.conduct import ActOutOfTurn
from controller.table.commands.showdown import may_muck, muck_key
from controller.table.facts import Fact
from controller.table.phase import Phase
from controller.table.state import Deal, Table
from controller.table.waiting import Wait, waits_for
from firmware_bridge.signals import MUCK


class Sight(Command):
    """Act on where this hand's cards were last seen. A sighting that changes nothing has no fact.

    The runtime gives this command after every other, since a sighting may count only later.
    """

    spots: proof.Sightings

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.playing
        if table.shift.frozen or table.query or deal.floor_call or deal.felt.counting:
            return
        yield from proof.sight(table, self.spots)
        yield from advance(table)
        # The seat whose turn it is comes first, since its fold may bring the next one's turn.
        for seat in sorted(self._in_the_muck(deal), key=lambda seat: seat != deal.betting.turn):
            if key := _giving_up(deal, seat):
                yield facts.UndoPoint(key.label.template)
                yield facts.MuckSighted(seat)
                yield from key.command().decide(table)
                return
            if deal.phase is Phase.BETTING and seat not in deal.in_muck and seat not in deal.bound:
                yield facts.MuckSighted(seat)

    def _in_the_muck(self, deal: Deal) -> list[int]:
        """The hands that may be given up, and have a proved upcard that rests in the muck alone."""
        seats = {
            place.seat
            for place, face in deal.public().items()
            if place.facing == "up" and place in deal.felt.proved
            if self.spots.get(face) == frozenset([MUCK])
        }
        hands = deal.hand.face_down if len(deal.hand.live) > 1 else []
        return [seat for seat in hands if seat in seats and not deal.betting.all_in(seat)]


def _giving_up(deal: Deal, seat: int) -> Key | None:
    """The key that the dealer would press now for a hand that is in the muck, if there is one."""
    wait = waits_for(deal)
    if deal.phase is Phase.SHOWDOWN and wait.kind in ("show", "down_card") and may_muck(deal):
        return muck_key(seat)
    if deal.terms.cards_only:
        # A hand that has this street's card may have been folded after it, so it waits.
        has_its_card = deal.dealing and place_of(seat, deal.street - 1) in deal.felt.lies
        return (
            cards_only.fold_key(seat)
            if cards_only.may_fold(deal, seat) and not has_its_card
            else None
        )
    if wait == Wait("act", seat) and not deal.short_bet and seat not in deal.in_muck:
        return next((k for k in act_keys(deal) if k.name == "fold" and not k.refusal), None)
    return None


def in_the_muck(deal: Deal) -> Iterator[Words]:
    """Hands that reached the muck when it was not their turn, by the keys."""
    for seat in sorted(deal.in_muck):
        yield say("Seat {seat}'s cards are in the muck", seat=seat)


def out_of_turn_keys(deal: Deal) -> Iterator[Key]:
    if seats := [seat for seat in deal.betting.waiting[1:] if seat in deal.in_muck]:
        fold = partial(ActOutOfTurn, seats[0], "fold")
        yield mistake_key(
            "folded_early", say("Folded out of turn"), fold, urgent=True, undo="chips"
        )
