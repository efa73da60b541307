"""Gives a history's unknown cards faces that fit the record, so that it can be dealt."""

import random
from dataclasses import replace

from controller.phh.history import History
from controller.phh.referee import Illegal, Referee
from controller.rules.dealing import DOOR
from controller.rules.opening import claim_to_open, open_pairs
from firmware_bridge.faces import FACES

TRIES = 50_000
COMMON, STUB = 0, -1  # hold cards as a seat does


def filled(history: History) -> History:
    """Raises Illegal if the record breaks the rules, or no cards fit it."""
    referee = Referee(history)
    referee.finishing_stacks()
    chance = random.Random(0)
    unused = [face for face in FACES if face not in referee.seen]
    chance.shuffle(unused)
    known = {**referee.cards, COMMON: referee.common}
    cards = {seat: [card or unused.pop() for card in hand] for seat, hand in known.items()}
    cards[STUB] = unused

    dealt: dict[int, list[str | None]] = {seat: [] for seat in known}
    for action in history.actions:
        if action.verb in ("deal", "common"):
            dealt[action.seat] += action.cards
    # A card that was shown later may lie in any of its hand's unknown places.
    free = [(s, slot) for s, hand in dealt.items() for slot, card in enumerate(hand) if not card]
    free += [(STUB, slot) for slot in range(len(unused))]

    misfits = _misfits(referee, cards)
    for _ in range(TRIES):
        if not misfits:
            return _dealing(history, cards)
        (one, i), (other, j) = chance.choice(free), chance.choice(free)
        if one == other or referee.seen.isdisjoint((cards[one][i], cards[other][j])):
            cards[one][i], cards[other][j] = cards[other][j], cards[one][i]
            now = _misfits(referee, cards)
            if now <= misfits or chance.random() < 0.02:
                misfits = now
            else:
                cards[one][i], cards[other][j] = cards[other][j], cards[one][i]
    raise Illegal("No unused cards give the openers that the record has", 1)


def _misfits(referee: Referee, cards: dict[int, list[str]]) -> int:
    """How many boards would have opened before the recorded one, and a missing open pair."""
    house, misfits = referee.history.house, 0
    for street, (opener, seats) in referee.openers.items():
        claims = {s: claim_to_open(cards[s][DOOR : min(street, 6)], s, house) for s in seats}
        misfits += sum(claim > claims[opener] for claim in claims.values())
    if seats := referee.pair_among:
        misfits += not open_pairs({seat: cards[seat][DOOR:4] for seat in seats})
    return misfits


def _dealing(history: History, cards: dict[int, list[str]]) -> History:
    left = {seat: iter(hand) for seat, hand in cards.items()}
    return replace(
        history,
        actions=[
            action._replace(cards=tuple(next(left[action.seat]) for _ in action.cards))
            if action.verb in ("deal", "common")
            else action._replace(cards=())
            for action in history.actions
        ],
    )
