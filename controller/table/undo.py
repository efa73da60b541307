"""Undo takes back key presses, and never a draw."""

from collections.abc import Iterator
from dataclasses import replace

from controller.rules.words import say
from controller.table.events import Pressed
from controller.table.records import Cash, Reopened
from controller.table.state import Key, Table, Undo


def remember(before: Table, after: Table, key: Key) -> None:
    if key.undo == "final":
        after.undo = ()
    elif key.undo != "none":
        cash = tuple(record for record in after.records if isinstance(record, Cash))
        draws = after.playing.felt.draws if key.undo == "cards" else None
        floor = key.undo == "floor" or key.needs == "floor"
        after.undo += (Undo(key.label, before.shift, before.deal, cash, draws, floor),)


def undo_keys(table: Table) -> Iterator[Key]:
    if not table.undo:
        yield Key("undo", "undo", say("Undo"), _undo, refusal=say("There is nothing to undo"))
        return
    last, deal = table.undo[-1], table.deal
    drawn = deal and last.draws not in (None, deal.felt.draws)
    yield Key(
        "undo",
        "undo",
        say("Undo: {what}", what=last.label),
        _undo,
        needs="floor" if last.floor and not drawn else None,
        refusal=say("A card has been drawn since, and no draw is undone") if drawn else None,
        undo="none",
    )


def _undo(table: Table, press: Pressed) -> None:
    last, now = table.undo[-1], table.deal
    table.undo = table.undo[:-1]
    table.incident("undo", "undo", "Undo", press.by, press.reason)
    was = last.shift
    table.change(players=was.players, books=was.books, hands=was.hands, last=was.last)
    table.records += tuple(replace(cash, amount=-cash.amount) for cash in last.cash)
    if any(cash.kind == "time_charge" for cash in last.cash):
        table.change(time_due=True)
    deal = table.deal = last.deal and last.deal.copy()
    if deal and not now:
        table.records += (Reopened(deal.number),)
        table.verifying = ()
    if deal and now:
        deal.deck, deal.counting = now.deck, now.counting
        if last.draws is None:
            deal.felt = now.felt
        # A hand that was given up may be in the muck, so the shoe no longer speaks for it.
        revived = set(deal.hand.live) - set(now.hand.live)
        down = (p for p in deal.felt.cards if p.seat in revived and p.facing == "down")
        deal.felt.change(down, withheld=True)
