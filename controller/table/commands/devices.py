"""Commands from the devices, the timers and the controller's start. None is ever refused."""

from collections.abc import Iterator
from typing import Literal

from controller.rules.words import Words, say
from controller.table import facts, proof, schedule
from controller.table.commands import games, time_charge
from controller.table.commands.base import Command, incident
from controller.table.commands.shift import in_order, verifying
from controller.table.commands.shoe import DOUBTS, STRAYED
from controller.table.dealing import due, reshuffling
from controller.table.facts import Doubt, Fact
from controller.table.phase import Phase
from controller.table.state import Table
from controller.table.terms import Spread, Terms
from firmware_bridge.errors import Device, Trouble, spot_device

Timer = Literal["clock", "time_charge", "level"]

DEVICES: dict[Device, Words] = {
    "reader": say("Card reader"),
    "camera": say("Camera"),
    "sensor": say("Draw sensor"),
    "buttons": say("Table buttons"),
    "lamps": say("Seat lamps"),
    "muck": say("Muck reader"),
    **{spot_device(seat): say("Seat {seat}'s reader", seat=seat) for seat in range(1, 9)},
}


class Start(Command):
    version: str
    terms: Terms
    decks: tuple[str, ...]
    language: str = "en"
    devices: str = ""
    table: str = ""
    menu: tuple[Spread, ...] = ()  # if there is a menu, the game last chosen from it continues
    spots: tuple[int, ...] = ()  # where there are seat readers

    def misfit(self, table: Table) -> Words | None:
        """Why the chips on the table do not fit these settings."""
        spread, goes_on = games.restart(table, self.menu or (Spread(self.terms),))
        return None if goes_on and spread.levels else games.misfit(table, spread.terms)

    def decide(self, table: Table) -> Iterator[Fact]:
        shift, deal = table.shift, table.deal
        spread, goes_on = games.restart(table, self.menu or (Spread(self.terms),))
        if not (goes_on and spread.levels):
            yield from games.clear_for(table, spread.terms, by="")
        terms = schedule.terms_due(spread, shift) if goes_on else spread.terms
        yield facts.TableStarted(
            self.version, self.table, terms, self.devices, self.menu, self.spots
        )
        for device in map(spot_device, sorted({*shift.spots} - {*self.spots})):
            if device in shift.faults:  # no reader is left there to say that it works again
                yield facts.DeviceChanged(device, None)
        opened = games.open_game(spread)
        if not goes_on:
            yield opened
        elif opened.clock and not shift.begun and spread.levels != shift.spread.levels:
            yield facts.ClockSet(opened.clock)  # the levels were changed before the first hand
        was = shift.terms
        changed = (terms.name, terms.game, terms.stakes) != (was.name, was.game, was.stakes)
        if changed and (was.name or terms.name) and table.shift.players:
            yield schedule.change_to(terms, shift)
        if (decks := in_order(shift, self.decks)) != shift.decks:
            yield facts.DecksOrdered(decks)
        if not shift.dealer and shift.language != self.language:
            yield facts.LanguageChosen(self.language)
        yield from time_charge.change_of_terms(shift, terms)
        if deal is None:
            yield facts.UndoLimited()  # the next start will read only what follows the last hand
            return
        if deal.betting.street < 7 and len(deal.hand.live) > 1:
            yield facts.CountCalled()


class Draw(Command):
    """Something passed the beam. With no face it is an unknown card, and `doubt` says why."""

    face: str | None
    deck: str | None = None  # None from a camera, which cannot tell decks apart
    doubt: Doubt | None = None
    again: bool = False  # the reader saw a card from one of the last few draws
    after_a_pause: bool = False

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.deal
        if deal is None:
            yield from self._verify(table)
            return
        felt, places = deal.felt, due(deal)
        if reshuffling(deal, places) and not felt.counting:
            return
        if self.deck and self._is_the_deck_in_the_shoe(table, self.deck):
            yield facts.DeckRecognised(self.deck)
        doubt = self._doubt(table)
        if doubt and doubt != "blind":  # a dead reader is on record once, and not for each card
            yield incident(table, "shoe", DOUBTS[doubt])
        ends_round = deal.terms.cards_only and deal.phase is Phase.BETTING and deal.street < 7
        if not places and not felt.held and not ends_round:
            yield incident(table, "shoe", say("A card was drawn when none was due"))
        mid_street = places and deal.street > 3 and deal.street in felt.begun
        if self.after_a_pause and mid_street and deal.terms.cards_only:
            # After missed folds, the next street's cards could fill this one, and its last match.
            yield from proof.notice(deal, "paused")
        if deal.showing and deal.dealing:
            yield facts.ShowCalled(())  # the dealer has gone on dealing
        if deal.ruling:
            yield facts.RulingFollowed()
        yield facts.CardDrawn(len(deal.evidence.cards) + 1, None if doubt else self.face, doubt)

    def _verify(self, table: Table) -> Iterator[Fact]:
        """Between hands a draw counts only while a deck is being verified, not being loaded."""
        if deck := verifying(table.shift):
            if self.doubt == "foreign" or self.deck not in (None, deck):
                yield facts.DeckCardPassed()
            elif self.again:  # the card was pushed back, or its duplicate followed it
                yield facts.DeckCardPassed(again=True)
            elif self.face:
                yield facts.DeckCardPassed(self.face)

    def _is_the_deck_in_the_shoe(self, table: Table, deck: str) -> bool:
        deal = table.playing
        any_read = any(card.street and not card.doubt for card in deal.evidence.cards.values())
        return deck != deal.evidence.deck and not any_read and table.shift.may_deal(deck)

    def _doubt(self, table: Table) -> Doubt | None:
        deal, faults = table.playing, table.shift.faults
        if self.face is None:
            down = "reader" in faults or "camera" in faults
            return "blind" if down and self.doubt == "unread" else self.doubt or "unread"
        if self.deck not in (None, deal.evidence.deck):
            return "foreign"
        return proof.doubt_of(table, self.face, tagged=self.deck is not None)


class Stray(Command):
    """A card was read with no draw."""

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.deal
        if deal is None or reshuffling(deal, due(deal)):
            return
        if "sensor" in table.shift.faults:  # with the beam down every card is a stray: no alarm
            yield from proof.notice(deal, "sensor")
        else:
            yield incident(table, "shoe", STRAYED)
            yield from proof.notice(deal, "stray")


class ChangeDevice(Command):
    device: Device
    trouble: Trouble | None

    def decide(self, table: Table) -> Iterator[Fact]:
        yield facts.DeviceChanged(self.device, self.trouble)


class Elapse(Command):
    timer: Timer

    def decide(self, table: Table) -> Iterator[Fact]:
        deal = table.deal
        if self.timer == "time_charge":
            yield from time_charge.timer_ran_out(table.shift)
        elif self.timer == "level" and (clock := schedule.running_clock(table.shift)):
            yield facts.ClockRan(schedule.after(clock, schedule.MARK, table.shift.spread.levels))
        elif deal and self.timer == "clock" and deal.clock:
            yield facts.TimeRanOut()
