"""Replays a hand history by the rules alone, and finds its result or first illegal action."""

from typing import Any, NamedTuple

from controller.phh.history import Action, Cards, History
from controller.phh.unknown import may_open
from controller.rules.betting import Act, Betting
from controller.rules.dealing import DECK, DOOR, LAST, needs_common_card, needs_reshuffle
from controller.rules.hand import Hand
from controller.rules.opening import clockwise, open_pairs, opener
from controller.rules.pots import Award
from controller.rules.words import English, Refusal
from firmware_bridge.errors import DoorcardError

_NTH = {3: "third", 4: "fourth", 5: "fifth", 6: "sixth", 7: "seventh"}


class Illegal(DoorcardError):
    """The rules forbid the action at this position, counted from 1."""

    def __init__(self, text: str, position: int) -> None:
        super().__init__(text)
        self.position = position


class Outcome(NamedTuple):
    """The result of a hand: lists in seat order, in the history's units."""

    stacks: list[int]
    winnings: list[int]  # what each takes from the pots
    finished: bool = True  # False if the record stops early; the stacks are then those so far


class Referee:
    def __init__(self, history: History) -> None:
        self.history = history
        stakes, antes = history.stakes, history.antes
        stacks = {seat: stakes.in_play(n, antes[seat]) for seat, n in history.stacks.items()}
        self.small_change = {seat: n - stacks[seat] for seat, n in history.stacks.items()}
        betting = Betting(history.game, stakes, history.house, stacks, antes)
        self.hand = Hand(betting, history.dead_antes)
        self.cards: dict[int, list[str | None]] = {seat: [] for seat in history.stacks}
        self.common: list[str | None] = []
        self.seen: set[str] = set()
        self.due: list[int] = []  # seats still to be dealt this street; 0 is the common card
        self.stub, self.burns = DECK, 0
        self.position = 0
        self.shown_at: dict[int, int] = {}
        # These two record what the action implies about unknown upcards, for a caller that fills
        # them in.
        self.openers: dict[int, tuple[int, list[int]]] = {}  # by street: opener, live seats
        self.pair_among: list[int] = []  # the live seats when an open pair allowed a big bet

    def play(self) -> Outcome:
        """Play the whole history. Raises Illegal."""
        actions = self.history.actions
        try:
            for index, action in enumerate(actions):
                self.position = action.position
                match action.verb:
                    case "call" | "bet" | "fold" | "bring_in" as act:
                        self._act(action, act)
                    case "deal" | "common":
                        self._deal(action)
                        if not self.due:
                            self._open(actions[index + 1].seat if index + 1 < len(actions) else 0)
                    case "show":
                        self._show(action)
                    case "muck":
                        self._between_streets()
                        self.hand.muck(action.seat)
        except Refusal as refusal:
            english = English(self.history.symbol, self.history.unit)
            raise self._illegal(english.spell(refusal.words)) from None
        self.position += 1
        return self._settle()

    def _illegal(self, text: str) -> Illegal:
        return Illegal(text, self.position)

    def _act(self, action: Action, act: Act) -> None:
        betting = self.hand.betting
        if not betting.waiting:
            raise self._illegal(f"Seat {action.seat} cannot act: {self._next_step()}")
        was_big = betting.big
        betting.make(betting.judge(action.seat, act, action.total))
        if betting.big and not was_big and not betting.stakes.spread_limit:
            self.pair_among = self.hand.live

    def _next_step(self) -> str:
        if turn := self.hand.betting.turn:
            return f"seat {turn} is to act"
        if street := self.hand.street_due:
            return f"{_NTH[street]} street is to be dealt"
        return "the hand is over" if self.hand.decided else "the betting is over"

    def _between_streets(self) -> None:
        if self.due:
            raise self._illegal(f"Too early: {self._next_step()}")

    def _deal(self, action: Action) -> None:
        street = self.hand.betting.street + 1
        if not self.due:
            if not self.hand.street_due:
                raise self._illegal(f"No card is due: {self._next_step()}")
            self._begin(street)
        seat = self.due.pop(0)
        if action.seat != seat:
            raise self._illegal(_misdirected(seat, action.seat))
        count = 3 if street == 3 else 1
        if len(action.cards) != count:
            wanted = "three cards" if count == 3 else "one card"
            raise self._illegal(f"A hand gets {wanted} on {_NTH[street]} street")
        self._see(action.cards)
        (self.cards[seat] if seat else self.common).extend(action.cards)
        self.stub -= count

    def _begin(self, street: int) -> None:
        self.due = self.hand.dealt_to
        if street == 7 and needs_common_card(len(self.due), self.stub, self.burns):
            self.due = [0]
        if street > 3:
            if needs_reshuffle(len(self.due) + 1, self.stub):
                self.stub, self.burns = self.stub + self.burns, 0
            self.stub, self.burns = self.stub - 1, self.burns + 1

    def _see(self, cards: Cards) -> None:
        for card in cards:
            if card in self.seen:
                raise self._illegal(f"{card} is already out")
            if card:
                self.seen.add(card)

    def _open(self, recorded: int) -> None:
        """Open the street that was just dealt. `recorded` is the seat of the next action."""
        betting = self.hand.betting
        boards: dict[int, list[Any]] = {s: self.cards[s][DOOR:LAST] for s in self.hand.live}
        if all(map(all, boards.values())):
            fourth_street = betting.street == 3
            pairs = open_pairs(boards) if fourth_street else frozenset()
            betting.open(opener(boards, betting.game, betting.house), pairs)
        else:
            self._open_on_unknown_cards(boards, recorded)

    def _open_on_unknown_cards(self, boards: dict[int, list[str | None]], recorded: int) -> None:
        """Trust the recorded opener if the upcards allow that seat, or an all-in before it."""
        betting, game, house = self.hand.betting, self.history.game, self.history.house
        players = betting.with_chips

        def first_to_act(seat: int) -> bool:
            return clockwise(players, seat)[:1] == [recorded]

        preferred = sorted(boards, key=lambda seat: (not first_to_act(seat), seat == recorded))
        possible = (seat for seat in preferred if may_open(seat, boards, self.seen, game, house))
        known = {seat: list(filter(None, board)) for seat, board in boards.items()}
        may_pair = {seat for seat in boards if len(boards[seat]) == 2 and None in boards[seat]}
        betting.open(next(possible, preferred[0]), open_pairs(known) | may_pair)
        if betting.waiting:
            self.openers[betting.street] = betting.opener, list(boards)

    def _show(self, action: Action) -> None:
        self._between_streets()
        seat = action.seat
        self.hand.show(seat)
        self.shown_at[seat] = action.position
        held = self.cards[seat]
        if not action.cards or (None not in held and list(action.cards) == held):
            return  # the show reveals nothing new
        shown = list(action.cards)
        if len(shown) > len(held):
            shown = [card for card in shown if card is None or card not in self.common]
        if len(shown) != len(held):
            raise self._illegal(f"Seat {seat} holds {len(held)} cards, not {len(action.cards)}")
        if twice := [card for card in shown if card and shown.count(card) > 1]:
            raise self._illegal(f"Seat {seat} shows {twice[0]} twice")
        for card in shown:
            if card and card not in held:
                if None not in held:
                    raise self._illegal(f"Seat {seat} was not dealt {card}")
                self._see((card,))
                # Cards may be shown in any order, but prefer the slot that the show gives.
                slot = shown.index(card)
                held[slot if held[slot] is None else held.index(None)] = card

    def _settle(self) -> Outcome:
        hand = self.hand
        if self.due or hand.street_due or not hand.betting.over:
            return self._outcome([], finished=False)
        for seat in hand.live:
            if seat not in hand.tabled and len(hand.live) > 1:
                hand.muck(seat)
        taken = (self.history.rake or 0) + self.history.drop
        if taken > sum(hand.betting.paid.values()):
            what = "_rake and _drop are" if self.history.drop else "_rake is"
            raise self._illegal(f"{what} more than the pot")
        live = hand.live
        hands = {seat: self._tabled(seat) for seat in live} if len(live) > 1 else {}
        return self._outcome(hand.settle(hands, [card for card in self.common if card], taken))

    def _outcome(self, awards: list[Award], finished: bool = True) -> Outcome:
        stacks = self.hand.closing_stacks(awards)
        return Outcome(
            [chips + self.small_change[seat] for seat, chips in stacks.items()],
            [sum(award.amount for award in awards if award.seat == seat) for seat in stacks],
            finished,
        )

    def _tabled(self, seat: int) -> list[str]:
        if None in self.cards[seat] + self.common:
            self.position = self.shown_at[seat]
            raise self._illegal(f"Seat {seat} shows unknown cards, so the pot cannot be paid")
        return [card for card in self.cards[seat] if card]


def _misdirected(due: int, recorded: int) -> str:
    """Why a card cannot go where the record has it. Seat 0 is the common card."""
    if not due:
        return "The stub is short, so seventh street is one common card"
    if not recorded:
        return f"The next card goes to seat {due}; there is no common card"
    return f"The next card goes to seat {due}, not seat {recorded}"
