"""What each key of version 1 did to the table, and how undo took it back."""

from dataclasses import replace

from controller.journal.v1 import card_keys, play_keys
from controller.journal.v1.betting import Betting, Json, Round
from controller.journal.v1.count import count_cards
from controller.journal.v1.state import Player, Shift
from controller.journal.v1.table import Deal, Table, not_none

ENDINGS = ("pay", "void", "misdeal", "amend", "close")
NEVER_UNDONE = (
    "sign_in", "sign_out", "language", "verified", "by_hand", "verify_again", "verify",
    "other_deck", "freeze", "unfreeze", "done", "count",
)  # fmt: skip
SEATING = ("sit", "top_up", "recount", "cash_out", "move", "sit_out", "deal_in")


def press(table: Table, key: str, answers: Json, by: str | None) -> None:
    deal = table.deal
    upheld = not_none(not_none(deal).summons).cause if key == "uphold" else None
    if key == "undo":
        _undo(table)
    elif key in NEVER_UNDONE:
        _never_undone(table, key, answers, by)
    elif key in ENDINGS or upheld in ("misdeal", "fouled_deck"):
        # What was paid is not worked out here: the checkpoint that follows has it.
        table.undo = [undo for undo in table.undo if undo.deal and undo.deal.betting.over]
        table.remember()
        table.ending = True
    elif upheld == "down_card":
        table.remember(moved_cards=True)
        felt = not_none(deal).felt
        felt.change(felt.down_cards({answers["seat"], answers["other"]}), read=None, keyed=None)
        not_none(deal).summons = None
    else:
        table.remember(moved_cards=key in card_keys.DEALING + card_keys.MISTAKES)
        _undoable(table, key, answers)


def _undoable(table: Table, key: str, answers: Json) -> None:
    shift, deal = table.shift, table.deal
    recount_in_hand = key == "recount" and deal and answers["seat"] in deal.opening
    if key in SEATING and not recount_in_hand:
        _seating(shift, key, answers)
    elif deal is None and key == "time_taken":
        for seat, player in shift.players.items():
            charge = min(player.stack, shift.terms["time_charge"])
            shift.players[seat] = replace(player, stack=player.stack - charge)
            shift.books.time_charges += charge
        shift.time_due = False
    elif deal is None and key == "start":
        shift.hands += 1
        table.deal = _new_deal(shift)
    else:
        _in_hand(not_none(deal), shift, key, answers)


def _in_hand(deal: Deal, shift: Shift, key: str, answers: Json) -> None:
    if key in card_keys.MISTAKES:
        deal.ruling = None
        card_keys.mistake(deal, key, answers)
    elif key in play_keys.MISTAKES:
        deal.ruling = None
        play_keys.mistake(deal, key, answers)
    elif key in card_keys.DEALING:
        card_keys.dealing(deal, key, answers)
    else:
        play_keys.play(deal, shift.books, key, answers)


def _never_undone(table: Table, key: str, answers: Json, by: str | None) -> None:
    shift = table.shift
    match key:
        case "sign_in":
            shift.dealer, shift.language, shift.closed = by, answers["language"], None
        case "sign_out":
            shift.dealer = None
        case "language":
            shift.language = answers["language"]
        case "verified" | "by_hand":
            shift.verified, table.verifying = (*shift.verified, shift.decks[0]), ()
        case "verify_again":
            table.verifying = ()
        case "verify":
            shift.verified = ()
        case "other_deck":
            shift.decks, table.verifying = (*shift.decks[1:], shift.decks[0]), ()
        case "freeze" | "unfreeze":
            table.frozen = key == "freeze"
        case "done":
            not_none(table.deal).ruling = None
        case "count":
            count_cards(not_none(table.deal), answers)


def _seating(shift: Shift, key: str, answers: Json) -> None:
    players, books = shift.players, shift.books
    seat, amount = answers["seat"], answers.get("amount", 0)
    player = Player(answers["name"], 0) if key == "sit" else players.pop(seat)
    match key:
        case "sit" | "top_up":
            players[seat] = replace(player, stack=player.stack + amount)
            books.buy_ins += amount
        case "recount":
            players[seat] = replace(player, stack=amount)
            books.corrections += amount - player.stack
        case "cash_out":
            books.corrections += amount - player.stack
            books.cash_outs += amount
        case "move":
            players[answers["other"]] = player
        case "sit_out" | "deal_in":
            players[seat] = replace(player, sitting_out=key == "sit_out")
    shift.players = dict(sorted(players.items()))


def _new_deal(shift: Shift) -> Deal:
    terms, ante = shift.terms, shift.terms["stakes"]["ante"]
    opening = {seat: p.stack for seat, p in shift.players.items() if p.stack and not p.sitting_out}
    paid = {seat: min(stack, ante) for seat, stack in opening.items()}
    stacks = {seat: stack - paid[seat] for seat, stack in opening.items()}
    seats = list(opening)
    betting = Betting(terms["stakes"], terms["house"], paid, stacks, seats, Round(2, seats[0]))
    short_antes = tuple(seat for seat in seats if not stacks[seat])
    return Deal(shift.hands, terms, shift.decks[0], opening, betting, short_antes)


def _undo(table: Table) -> None:
    shift, now = table.shift, table.deal
    was, deal, moved_cards = table.undo.pop()
    if was.books.time_charges != shift.books.time_charges:
        shift.time_due = True
    shift.players, shift.books = was.players, was.books
    shift.hands, shift.last = was.hands, was.last
    table.deal = deal
    if deal and not now:
        table.verifying = ()
    if deal and now:
        deal.deck, deal.counting = now.deck, now.counting
        if not moved_cards:
            deal.felt = now.felt
        # A revived hand may have been in the muck, so its reads are no longer trusted.
        revived = set(deal.betting.in_hand) - set(now.betting.in_hand)
        deal.felt.change(deal.felt.down_cards(revived), withheld=True)
