"""Makes up a hand history's unknown cards, to fit its record, so that the hand can be dealt."""

import random
from dataclasses import replace

from controller.phh.history import History
from controller.phh.referee import Illegal, Referee
from controller.rules.dealing import DOOR
from controller.rules.opening import claim_to_open, open_pairs
from firmware_bridge.faces import FACES

TRIES = 50_000
WANDER = 0.02  # the chance of keeping a swap for the worse, which gets the search out of dead ends
COMMON, STUB = 0, -1  # mock seat numbers for the common card and the stub

Spot = tuple[int, int]  # a seat, and a slot in its hand


def filled(history: History) -> History:
    """The history with every card known. Raises Illegal if it is unlawful or no cards fit."""
    referee = Referee(history)
    referee.play()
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

    def swap(one: Spot, other: Spot) -> None:
        (a, i), (b, j) = one, other
        cards[a][i], cards[b][j] = cards[b][j], cards[a][i]

    misfits = _misfits(referee, cards)
    for _ in range(TRIES):
        if not misfits:
            return _dealing(history, cards)
        one, other = chance.choice(free), chance.choice(free)
        shown = any(cards[seat][slot] in referee.seen for seat, slot in (one, other))
        if shown and one[0] != other[0]:
            continue  # a card that was shown stays in its own hand
        swap(one, other)
        now = _misfits(referee, cards)
        if now <= misfits or chance.random() < WANDER:
            misfits = now
        else:
            swap(one, other)
    raise Illegal("No unused cards give the openers that the record has", 1)


def _misfits(referee: Referee, cards: dict[int, list[str]]) -> int:
    """Count the boards that beat the recorded opener's, plus one if an open pair is missing."""
    game, house, misfits = referee.history.game, referee.history.house, 0
    for street, (opener, seats) in referee.openers.items():
        claims = {s: claim_to_open(cards[s][DOOR : min(street, 6)], s, game, house) for s in seats}
        misfits += sum(claim > claims[opener] for claim in claims.values())
    fourth_street = {seat: cards[seat][DOOR:4] for seat in referee.pair_among}
    if fourth_street and not open_pairs(fourth_street):
        misfits += 1
    return misfits


def _dealing(history: History, cards: dict[int, list[str]]) -> History:
    left = {seat: iter(hand) for seat, hand in cards.items()}
    actions = []
    for action in history.actions:
        faces: list[str] = []
        if action.verb in ("deal", "common"):
            faces = [next(left[action.seat]) for _ in action.cards]
        actions.append(replace(action, cards=tuple(faces)))
    return history._replace(actions=actions)
