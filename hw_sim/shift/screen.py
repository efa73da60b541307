"""A dealer at the screen: pressing its keys, and seeing that it keeps up with the felt."""

from collections import Counter
from collections.abc import Callable, Mapping
from random import Random

from controller.table.dealer_view import DealerView
from controller.table.terms import Spread
from firmware_bridge.signals import MUCK
from hw_sim.devices.shoe import SimCard
from hw_sim.rig import Refused, Rig, offer
from hw_sim.shift import rulings
from hw_sim.shift.felt import Felt
from hw_sim.shift.jackpot_judge import JackpotJudge
from hw_sim.shift.judge import DEALT_IN, Judge
from hw_sim.shift.landings import Landings
from hw_sim.shift.rules import UPCARDS, Boards
from hw_sim.shift.schedule_judge import ScheduleJudge

CALLED_CLOCK = 30  # seconds that a player has to act once the clock is called
AFTER_THE_DEAL = ("act", "show", "show_all", "payout")  # the steps that follow a street's deal
STREETS = {
    "Third street": 3,
    "Fourth street": 4,
    "Fifth street": 5,
    "Sixth street": 6,
    "Seventh street": 7,
}


class Stuck(Exception):
    """No key on the screen fits the cards and chips that are really on the felt."""


def spread_in_play(rig: Rig) -> Spread:
    named = (spread for spread in rig.menu if spread.terms.name == rig.view.spread)
    return next(named, Spread(rig.terms))


class AtTheScreen:
    def __init__(self, rig: Rig, seed: int = 0) -> None:
        self.rig = rig
        self.chance = Random(seed)
        self.felt = Felt(rig.terms)
        self.landings = Landings(rig, self.felt, Random(seed))
        self.judge = Judge(self.felt)
        self.schedule_judge = ScheduleJudge(self.judge, spread_in_play(rig), rig.clock.now)
        situations = self.schedule_judge.situations
        self.jackpot_judge = JackpotJudge(self.judge, situations, rig.wall.now)
        self.shuffle: Callable[[list[SimCard]], None] = Random(seed).shuffle
        self.clean = True  # nothing has gone wrong in this hand
        self.presses = Counter[str]()  # in this hand
        self.cards_keyed = 0
        # Reports that the dealer puts off until the payout.
        self.late_reports: list[Callable[[], None]] = []
        self.misled = False  # the last round opened while a mistake was still unreported
        rig.watch(self.judge.shown)
        rig.watch(self.jackpot_judge.shown)

    @property
    def view(self) -> DealerView:
        return self.rig.view

    def offered(self, key: str) -> bool:
        return offer(self.view, key) is not None

    def recorded(self, seat: int) -> int:
        """The chips that this player can bet, according to the screen."""
        return self.felt.in_chips(self.view.seats[seat - 1].stack or 0)

    def key(self, key: str, /, **answers: int | str) -> None:
        """Press a key on the screen. Now and then, push its physical button instead."""
        self.presses[key] += 1
        if "card" in answers:
            self.felt.unconfirmed.clear()
        plain = (b for b, o in self.view.keys.items() if o.key == key and not (o.asks or o.needs))
        wired = "buttons" not in dict(self.view.faults)
        if self.chance.random() < 0.05 and wired and (button := next(plain, None)):
            prompt = self.view.prompt
            self.rig.push(button, bouncing=True)
            self.rig.settle()
            if self.view.prompt != prompt:
                return
        try:
            self.rig.key(key, None, **answers)
        except Refused as refusal:
            if "take back a bad beat" not in refusal.words.template:
                raise
            self.rig.key(key, "Floor", **answers)  # the floor is at the table, and keys a PIN
        if self.view.step.kind == "query":  # the amount was counted on the felt, so it is right
            self.rig.key("amount_is_right")

    def left_to_the_muck(self, seat: int) -> bool:
        """Most times, leave a fold to the muck's reader. Returns whether that folded the hand."""
        if MUCK not in self.rig.spots or self.chance.random() < 0.3:
            return False
        self.landings.follow(mucking=True)
        self.landings.settle()
        if self.view.seats[seat - 1].state in DEALT_IN:
            self.rig.wait(1)  # before keying the fold, in case a slow reader is yet to report it
        folded = self.view.seats[seat - 1].state not in DEALT_IN
        self.schedule_judge.situations["folds_by_the_muck"] += folded
        return folded

    def report(self, key: str, /, **answers: int | str) -> None:
        """Tell the table of a mistake, and do as it rules."""
        before = self.view
        self.key(key, **answers)
        self.follow_ruling(before, key, answers)
        if key == "clock":
            seconds = self.chance.choice([5, CALLED_CLOCK + 10])
            self.pause(seconds)
            self.felt.round.time_is_up = seconds > CALLED_CLOCK
        elif key == "wrong_count":
            self.felt.mucked.append(int(answers["seat"]))  # as the floor is about to rule

    def follow_ruling(self, before: DealerView, key: str, answers: Mapping[str, int | str]) -> None:
        numbers = {name: int(value) for name, value in answers.items() if str(value).isdecimal()}
        if "draw" in numbers and (asked := offer(before, key)):
            numbers["draw"] = [each.value for each in asked.asks[0].options].index(numbers["draw"])
        if before.street:
            street = STREETS[before.street.template]
            rulings.follow(self.felt, self.rig.shoe.cards, street, key, numbers)

    def pause(self, seconds: float) -> None:
        """Let time pass with nobody touching the table. A live demo cuts the pause short."""
        self.rig.wait(min(seconds, 0.6) if self.rig.realtime else seconds)

    @property
    def screen_street(self) -> int | None:
        return STREETS[self.view.street.template] if self.view.street else None

    @property
    def at_a_bad_beat(self) -> bool:
        return "bad_beat" in self.view.floor_for

    def follow_screen(self) -> None:
        """Open a round of betting or gather its bets, once the screen and the rules agree."""
        kind, felt = self.view.step.kind, self.felt
        next_street = self.screen_street == felt.street + 1 and kind not in ("count", "show_all")
        if felt.terms.cards_only:
            if next_street and not felt.due:
                felt.begin_street(len(self.rig.shoe.cards) + len(felt.taken_back))
            return
        if not next_street and kind not in AFTER_THE_DEAL and not self.at_a_bad_beat:
            return
        self.follow_betting()
        if next_street:
            self.judge.running_out()
            felt.begin_street(len(self.rig.shoe.cards) + len(felt.taken_back))
        elif kind != "act":
            felt.gather()

    def follow_betting(self) -> None:
        view, felt = self.view, self.felt
        if felt.round.street < felt.street:
            if felt.due:
                raise Stuck("the screen went on with cards still to deal")
            self.misled = bool(self.late_reports)
            felt.open_betting(self._boards())
            if view.step.kind == "act" and not self.misled:
                self.judge.cards(view)
        if view.step.kind == "act" and not view.held:  # a held draw is yet to be explained
            self.judge.stub(view, len(self.rig.shoe.cards))
        self.check_turn()

    def check_turn(self) -> None:
        """Raises Stuck unless the screen waits for the same player as the rules, or for none."""
        view, turn = self.view, self.felt.turn
        self.judge.turn(view, turn)
        if (turn and turn.seat) != (view.step.seat if view.step.kind == "act" else None):
            raise Stuck("the screen and the rules differ on whose turn it is")

    def _boards(self) -> Boards:
        """The boards that decide the opener. Until a mistake is reported, they are the screen's."""
        boards = {seat: self.felt.board(seat) for seat in self.felt.live}
        if self.misled:
            for seat, board in boards.items():
                shown = self.view.seats[seat - 1].cards[UPCARDS]
                for i, card in enumerate(shown[: len(board)]):
                    board[i] = card.face or board[i]
        return boards
