"""The [[jackpots]] of table.toml."""

import re
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, StrictInt

from controller.rules.cards import RANKS, SUITS
from controller.rules.house import MAX_SEATS, USUAL_SHARES, Jackpot, JackpotKind, Shares
from controller.rules.jackpots import LEAST_HANDS
from controller.settings.games_form import Hundredths, Minutes, Name, as_code, list_of
from controller.settings.stakes import units
from controller.settings.tomlfile import faults_in
from controller.settings.validation import validated
from firmware_bridge.errors import BadInput
from firmware_bridge.settings import Section

MOST_JACKPOTS = 4  # as many as the screens have room for

Jackpots = Annotated[
    list[dict[str, Any]], list_of(MOST_JACKPOTS, "begin each jackpot with a line [[jackpots]]")
]

_OTHER_NAMES = {"pair": "one pair", "trips": "three of a kind", "quads": "four of a kind"}
_NEEDED = {
    "name": "the name that the screens are to show",
    "kind": '"bad_beat" or "high_hand"',
    "hand": 'the least hand that qualifies, such as "AAAKK" or "four of a kind"',
}


def _hand(written: object) -> str:
    words = " ".join(re.split(r"[\s,_-]+", str(written).strip().lower()))
    if (kind := _OTHER_NAMES.get(words, words)) in LEAST_HANDS:
        return kind
    ranks = words.replace(" ", "").replace("10", "t").upper()
    if len(ranks) != 5 or not set(ranks) <= set(RANKS):
        raise ValueError(f'write five ranks, such as "AAAKK", or one of: {", ".join(LEAST_HANDS)}')
    if max(map(ranks.count, ranks)) > len(SUITS):
        raise ValueError("a deck has only four of a rank, so write another as the fifth card")
    return ranks


def _shares(written: object) -> object:
    if not isinstance(written, dict):
        raise ValueError("write percentages, as in { loser = 50, winner = 25, table = 25 }")
    return written


class SharesForm(Section):
    loser: Hundredths = 0
    winner: Hundredths = 0
    table: Hundredths = 0


class JackpotForm(Section):
    name: Name = ""
    kind: Annotated[JackpotKind, BeforeValidator(as_code)] = "bad_beat"
    hand: Annotated[str, BeforeValidator(_hand)] = ""
    players: StrictInt = Field(default=2, ge=2, le=MAX_SEATS)
    minimum: Hundredths = 0
    shares: Annotated[SharesForm, BeforeValidator(_shares)] = SharesForm()
    minutes: Minutes = 0


def jackpots_of(written: list[dict[str, Any]]) -> tuple[Jackpot, ...]:
    jackpots: list[Jackpot] = []
    for number, each in enumerate(written, 1):
        with faults_in(f"jackpots[{number}]."):
            jackpot = _jackpot(validated(JackpotForm, each))
            if any(jackpot.name.casefold() == other.name.casefold() for other in jackpots):
                raise BadInput("name is another jackpot's too; give each its own")
            jackpots.append(jackpot)
    return tuple(jackpots)


def _jackpot(form: JackpotForm) -> Jackpot:
    given = form.model_fields_set
    for key, what in _NEEDED.items():
        if key not in given:
            raise BadInput(f"{key} is missing; add {what}")
    if form.kind == "high_hand":
        if "shares" in given:
            raise BadInput("shares is for a bad beat; take it out")
        if not form.minutes:
            raise BadInput("minutes is missing; add how long each period lasts")
    elif form.minutes:
        raise BadInput("minutes is for a high hand; take it out")
    elif form.hand == "royal flush":
        raise BadInput('hand cannot be "royal flush", which never loses; write a lower one')
    shares = Shares(**dict(form.shares)) if "shares" in given else USUAL_SHARES
    if sum(shares) != 100_00:
        raise BadInput(f"shares add up to {units(sum(shares))}; change them so that they make 100")
    return Jackpot(
        form.name, form.kind, form.hand, form.players, form.minimum, shares, form.minutes
    )
