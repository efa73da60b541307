"""Deals and keys hand histories through the simulated hardware."""

from collections.abc import Iterator
from itertools import groupby, zip_longest

from controller.phh.history import Action, History
from controller.phh.referee import Illegal, Outcome, Referee
from controller.rules.dealing import DOOR, needs_reshuffle
from controller.rules.games import GAMES
from controller.rules.house import Drop, Rake
from controller.rules.words import English
from controller.table.terms import Terms
from firmware_bridge.faces import FACES
from firmware_bridge.signals import MUCK
from hw_sim.filling import filled
from hw_sim.rig import Refused, Rig, offer
from hw_sim.seat_readers import SIGHTING

BURN = ""


class Replay:
    """Plays hand histories at a rig. The record's smallest chip is one cent at the table.

    With seat readers, each street's last card lands on its seat's spot, and folds go to the muck.
    """

    cards_only = False

    def __init__(self, rig: Rig) -> None:
        self.rig = rig
        self.dealt = self.keyed = 0
        self._cards: dict[int, list[str]] = {}  # by seat, and 0 for the common card
        self._loads: Iterator[list[str]] = iter(())

    def play(self, history: History) -> list[int]:
        """Play a hand, and return the finishing stacks on the screen. Raises Illegal."""
        finished = _as_at_a_table(history).finished
        history = filled(history)
        position = 1
        try:
            self._begin(history)
            for dealing, group in groupby(history.actions, key=_is_card):
                actions = list(group)
                for street in _streets(actions) if dealing else ([action] for action in actions):
                    position = street[0].position
                    self._deal(street) if dealing else self._act(street[0])
                    self._follow()
            if finished:
                self._finish(position)
        except Refused as refused:
            english = English(history.symbol, history.unit)
            raise Illegal(english.spell(refused.words), position) from None
        return [self.rig.view.seats[seat - 1].stack or 0 for seat in history.stacks]

    def _finish(self, position: int) -> None:
        """Muck each hand that the record never shows, and pay."""
        for seat in self.rig.view.seats:
            if seat.state in ("live", "all_in"):
                self._act(Action(position, "muck", seat.number))
                self._follow()
        self.rig.key("pay")

    def _begin(self, history: History) -> None:
        rig = self.rig
        if offer(rig.view, "void"):  # the last hand was refused half-way
            rig.key("void")
        if rig.view.dealer is None:
            rig.key("sign_in", language="en")
        for seat in rig.view.seats:
            if seat.state != "empty":
                rig.key("cash_out", seat=seat.number, amount=seat.stack or 0)
        terms = Terms(
            history.stakes,
            house=history.house,
            rake=Rake(10_000, 1, history.rake or 0, chip=1),
            verify_decks=False,
            game=next(code for code, game in GAMES.items() if game is history.game),
            drop=Drop(history.drop),
            cards_only=self.cards_only,
        )
        if terms != rig.terms:
            rig.terms = terms
            rig.power_on()
        for number, stack in history.stacks.items():
            rig.key("sit", seat=number, amount=stack)
        self._cards = {seat: [] for seat in (0, *history.stacks)}
        self._loads = _loads(_streets([action for action in history.actions if _is_card(action)]))
        rig.sim.spots.clear()
        self._load()
        rig.key("start")
        while rig.view.step.kind == "all_in_or_more":
            rig.key("all_in")

    def _load(self) -> None:
        by_face = {card.face: card for card in self.rig.cards()}
        self.rig.load(by_face[face] for face in next(self._loads))

    def _deal(self, street: list[Action]) -> None:
        rig = self.rig
        if rig.view.step.kind == "reshuffle":
            self._load()
            rig.key("reshuffled")
        for action in street:
            self._cards[action.seat] += filter(None, action.cards)
        for _ in _in_order(street):
            rig.pull()
            self.dealt += 1
        if rig.spots:
            for action in street:
                if action.seat:
                    self._place(self._cards[action.seat][-1], action.seat)
            rig.wait(SIGHTING)

    def _place(self, face: str, spot: int) -> None:
        self.rig.place(next(card for card in self.rig.cards() if card.face == face), spot)

    def _mucked(self, action: Action) -> bool:
        """Put a hand that is given up in the muck. Returns whether the muck's reader saw to it."""
        rig = self.rig
        if action.verb not in ("fold", "muck") or MUCK not in rig.spots:
            return False
        self._place(self._cards[action.seat][DOOR], MUCK)
        rig.wait(SIGHTING)
        return rig.view.seats[action.seat - 1].state in ("folded", "mucked")

    def _follow(self) -> None:
        """Do what the screen asks, until it wants the record's next action."""
        rig = self.rig
        while (step := rig.view.step).kind == "key_card":
            rig.key("key_card", card=self._cards[step.seat or 0][step.slot or 0])
            self.keyed += not step.proof and step.facing != "down"

    def _act(self, action: Action) -> None:
        rig, seat = self.rig, action.seat
        if self._mucked(action):
            return
        view = rig.view
        if action.verb in ("show", "muck"):
            other = offer(view, f"{action.verb}_seat")
            asked = view.step.kind == "show" and view.step.seat == seat
            if asked and action.verb == "show":
                rig.key("key_card", card=self._cards[seat][0])  # keying a card shows the hand
            elif asked:
                rig.key("muck")
            elif other and seat in (option.value for option in other.asks[0].options):
                rig.key(other.key, seat=seat)
            return
        if (view.step.kind, view.step.seat) != ("act", seat):
            raise Refused(action.verb, view.step.words)
        player = view.seats[seat - 1]
        stack = player.stack or 0
        in_play = stack - rig.terms.stakes.small_change(stack)
        if action.verb != "bet":
            rig.key("fold" if action.verb == "fold" else "call")
        elif action.total == player.bet + in_play:
            rig.key("all_in")
        elif offer(view, "bet_to"):
            one_tap = offer(view, f"bet_to_{action.total}")
            rig.key(one_tap.key) if one_tap else rig.key("bet_to", amount=action.total)
        else:
            small = view.keys["bet"].label.values.get("amount", action.total)
            rig.key("bet" if action.total == small else "bet_big")
        if rig.view.step.kind == "all_in_or_more":
            rig.key("all_in")


def _as_at_a_table(history: History) -> Outcome:
    """The record's outcome. Raises Illegal if a table would take or award the antes otherwise."""
    ante, outcome = history.stakes.ante, Referee(history).play()
    if any(min(ante, n) != min(history.antes[seat], n) for seat, n in history.stacks.items()):
        raise Illegal("A table takes the same ante from everyone", 1)
    if history.dead_antes and Referee(history._replace(dead_antes=False)).play() != outcome:
        raise Illegal("At a table a short ante wins only its share, and here it wins them all", 1)
    return outcome


def _is_card(action: Action) -> bool:
    return action.verb in ("deal", "common")


def _streets(deals: list[Action]) -> list[list[Action]]:
    """Split the deals into streets. A new one begins where the seat number stops rising."""
    streets: list[list[Action]] = []
    for action in deals:
        if not streets or action.seat <= streets[-1][-1].seat:
            streets.append([])
        streets[-1].append(action)
    return streets


def _in_order(street: list[Action]) -> list[str]:
    passes = zip_longest(*(action.cards for action in street))
    cards = [card for cards in passes for card in cards if card]
    return cards if len(street[0].cards) > 1 else [BURN, *cards]


def _loads(streets: list[list[Action]]) -> Iterator[list[str]]:
    """What to put in the shoe: the deck, and then the stub if it is reshuffled."""
    stub: list[str] = list(FACES)
    order: list[str] = []
    for cards in [*map(_in_order, streets), None]:
        if cards is None or needs_reshuffle(len(cards), len(stub) - len(order)):
            stub = [face for face in stub if face not in order]
            spare = iter(stub)
            yield [card or next(spare) for card in order] + list(spare)
            order = []
        order += cards or []
