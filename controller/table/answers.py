"""Turns what a person entered into the answers of a press, or refuses it with the reason."""

import re
from collections.abc import Mapping, Sequence
from fractions import Fraction

from controller.rules.words import Refusal, say
from controller.table.dealer_view import Ask
from controller.table.terms import MAX_AMOUNT
from firmware_bridge.faces import parse_face

MAX_TEXT = 200


def read_answers(
    asks: Sequence[Ask], given: Mapping[str, int | str], chip: int
) -> dict[str, int | str]:
    answers = {}
    for ask in asks:
        try:
            answers[ask.name] = _answer(ask, str(given.get(ask.name, "")).strip(), chip)
        except Refusal as refusal:
            raise Refusal(refusal.words, about=ask.name) from None
    return answers


def _answer(ask: Ask, text: str, chip: int) -> int | str:
    match ask.kind:
        case "amount":
            return _amount(text, chip)
        case "text":
            return read_text(text, ask.name)
        case "pin":
            return text
        case "number" if re.fullmatch("[0-9]{1,18}", text):
            return int(text)
        case "time" if time := re.fullmatch("([01]?[0-9]|2[0-3])[:.]?([0-5][0-9])", text):
            return f"{time[1]:0>2}:{time[2]}"
        case "card" if face := parse_face(text):
            return face
    for option in ask.options:
        if str(option.value) == text:
            return option.value
    raise Refusal(say("That is no answer to “{question}”", question=ask.label))


def read_text(text: str, about: str) -> str:
    if len(text) > MAX_TEXT:
        raise Refusal(say("That is too long: {most} letters at most", most=MAX_TEXT), about)
    # Encoding replaces any lone surrogate, which the journal could not store.
    return " ".join(text.encode(errors="replace").decode().split())


def _amount(text: str, chip: int) -> int:
    if text.startswith(("-", "−")):
        raise Refusal(say("An amount cannot be negative"))
    if not re.fullmatch(r"[0-9]{1,500}(\.[0-9]{0,500})?|\.[0-9]{1,500}", text):
        raise Refusal(say("Enter the amount in digits"))
    cents = Fraction(text) * 100
    if cents > MAX_AMOUNT:
        raise Refusal(say("That is too much: {amount:money} at most", amount=MAX_AMOUNT))
    if cents % chip:
        raise Refusal(say("The smallest chip is {amount:money}", amount=chip))
    return int(cents)
