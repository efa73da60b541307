"""Encodes a view as the JSON that the page and test scripts read. Equal views give equal bytes."""

import json
from functools import cache
from string import Formatter
from typing import Any

from controller.display import texts
from controller.display.language import Language
from controller.rules.games import GAMES
from controller.rules.words import Words, say, say_n
from controller.table.terms import name_limits
from controller.table.view import Ask, LevelView, Offer, PotView, SeatView, Share, Step, View

VERSION = 1

Json = dict[str, Any]


@cache
def language(code: str, currency: str) -> Language:
    return Language(code, currency)


def encode(message: Json) -> bytes:
    text = json.dumps(message, ensure_ascii=False, sort_keys=True, separators=(",", ":"))
    return text.encode(errors="replace")


def view_bytes(view: View) -> bytes:
    return encode(_Writer(language(view.language, view.currency)).view(view))


def refusal(words: Words, view: View) -> Json:
    """A refusal in the dealer's language. Its template is the same in every language."""
    text = language(view.language, view.currency).spell(words)
    return {"text": text, "template": words.template, "about": words.about, "prompt": view.prompt}


@cache
def texts_bytes(code: str, currency: str) -> bytes:
    """The page's fixed words, and how an amount looks while it is being typed."""
    speller = language(code, currency)
    groups: dict[str, dict[Any, Words]] = {
        "page": texts.PAGE,
        "keys": texts.KEYS,
        "menus": texts.MENUS,
        "states": texts.STATES,
    }
    before, _, after = speller.money(100).partition("1")
    return encode(
        {name: {k: speller.spell(w) for k, w in group.items()} for name, group in groups.items()}
        | {
            "type": "texts",
            "reasons": [speller.spell(reason) for reason in texts.REASONS],
            "money": {"before": before, "after": after, "point": speller.decimal_sign},
        }
    )


def _amounts(words: Words) -> list[int]:
    """The sums of money that a text names, in its English order."""
    found = []
    for _, name, mark, _ in Formatter().parse(words.template):
        value = words.values.get(name or "")
        if isinstance(value, Words):
            found += _amounts(value)
        elif mark == "money" and isinstance(value, int):
            found.append(value)
    return found


def _rotation(view: View) -> Words | None:
    if view.hands_left is None or view.next_game is None:
        return None
    left = say_n("{n} hand left", "{n} hands left", view.hands_left)
    return say("{left}, then {game}", left=left, game=GAMES[view.next_game].name)


def _level(level: LevelView) -> Words:
    if level.on_break:
        return say("Break, then level {n}", n=level.number)
    if level.waits:
        return say("Level {n} from the next hand", n=level.number)
    return say("Level {n}", n=level.number)


class _Writer:
    def __init__(self, speller: Language) -> None:
        self.speller = speller

    def text(self, words: Words | None) -> str | None:
        return words and self.speller.spell(words)

    def money(self, **amounts: int) -> Json:
        return amounts | {f"{name}_text": self.speller.money(n) for name, n in amounts.items()}

    def view(self, view: View) -> Json:
        return {
            "type": "view",
            "version": VERSION,
            "prompt": view.prompt,
            "step": self.step(view.step),
            "seats": [self.seat(seat) for seat in view.seats],
            "keys": {button: self.offer(offer) for button, offer in view.keys.items()},
            "choices": [self.offer(offer) for offer in view.choices],
            "menus": {name: [self.offer(o) for o in offers] for name, offers in view.menus.items()},
            "alarms": [self.text(alarm) for alarm in view.alarms],
            "faults": [
                {"device": device, "trouble": why, "text": self.text(texts.fault(device, why))}
                for device, why in view.faults
            ],
            "pots": [self.pot(pot) for pot in view.pots],
            **self.money(rake=view.rake, drop=view.drop, pot=sum(pot.amount for pot in view.pots)),
            "common": view.common and view.common._asdict(),
            "hand": view.hand,
            "hand_text": self.text(say("Hand {number}", number=view.hand)),
            "street": self.text(view.street),
            "stub": view.stub,
            "held": view.held,
            "deck": view.deck,
            "deck_text": view.deck and self.text(say("Deck {deck}", deck=view.deck)),
            "dealer": view.dealer,
            "limits": view.limits,
            "limits_text": self.text(name_limits(*view.limits, view.spread_limit)),
            "spread_limit": view.spread_limit,
            "game": view.game,
            "game_text": self.text(GAMES[view.game].name),
            "table": view.table,
            "spread": view.spread,
            "hands_left": view.hands_left,
            "next_game": view.next_game,
            "rotation_text": self.text(_rotation(view)),
            "level": view.level and self.level(view.level),
            "currency": view.currency,
            "language": view.language,
            "staff": [{"name": name, "role": role} for name, role in view.staff],
            "banner": self.text(view.banner),
            "countdown": view.countdown,
            "progress": view.progress,
            "picture": view.picture,
            "simulated": view.simulated,
            "backup": view.backup,
            "clock_set_by": view.clock_set_by,
        }

    def level(self, level: LevelView) -> Json:
        minutes, seconds = divmod(level.seconds, 60)
        return level._asdict() | {
            "text": self.text(_level(level)),
            "time": f"{minutes}:{seconds:02}",
        }

    def step(self, step: Step) -> Json:
        return {
            "kind": step.kind,
            "text": self.text(step.words),
            "amounts": _amounts(step.words),
            "details": [self.text(detail) for detail in step.details],
            "seat": step.seat,
            "facing": step.facing,
            "slot": step.slot,
            "proof": step.proof,
            "warns": step.warns,
        }

    def seat(self, seat: SeatView) -> Json:
        return {
            "number": seat.number,
            "state": seat.state,
            "name": seat.name,
            **self.money(stack=seat.stack, bet=seat.bet, wins=seat.wins),
            "cards": [card._asdict() for card in seat.cards],
            "note": self.text(seat.note),
            "high": seat.high,
            "low": seat.low,
            "place": seat.place,
        }

    def offer(self, offer: Offer) -> Json:
        return {
            "key": offer.key,
            "label": self.text(offer.label),
            "amounts": _amounts(offer.label),
            "asks": [self.ask(ask) for ask in offer.asks],
            "needs": offer.needs,
            "refusal": self.text(offer.refusal),
            "seat": offer.seat,
            "folds": offer.folds,
            "detail": self.text(offer.detail),
            "small": offer.small,
        }

    def ask(self, ask: Ask) -> Json:
        return {
            "name": ask.name,
            "kind": ask.kind,
            "label": self.text(ask.label),
            "options": [
                {"value": value, "label": self.text(label), "refusal": self.text(refusal)}
                for value, label, refusal in ask.options
            ],
            "always": ask.always,
            "default": ask.default,
        }

    def pot(self, pot: PotView) -> Json:
        return {
            "name": self.text(pot.name),
            **self.money(amount=pot.amount),
            "shares": [self.share(share) for share in pot.shares],
        }

    def share(self, share: Share) -> Json:
        return {
            "seat": share.seat,
            "seat_text": self.text(say("Seat {seat}", seat=share.seat)),
            "half": share.half.template,
            "half_text": self.text(share.half),
            **self.money(amount=share.amount),
            "cards": share.cards,
            "hand": self.text(share.hand),
            "odd_chip": self.text(share.odd_chip),
        }
