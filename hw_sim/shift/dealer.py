"""A dealer who sees only the screen and the felt, and knows the game by the judge's rules."""

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from random import Random

from controller.table.view import Offer, View
from hw_sim.devices.shoe import SimCard
from hw_sim.rig import Refused, Rig, offer
from hw_sim.shift import rulings
from hw_sim.shift.betting import Act, Turn
from hw_sim.shift.felt import Felt
from hw_sim.shift.judge import Judge
from hw_sim.shift.players import Choice, choose, stand_by
from hw_sim.shift.rules import COMMON, UPCARDS, Boards, Place, place_of
from hw_sim.shift.seating import Seating

THINKING = 2.0  # seconds that a player takes, on average
LONGEST_THOUGHT = 15.0  # too short to run out a called clock
SHUFFLING = 20.0
ROUND_ENDERS = ("rest_fold", "checked_round")
STREETS = {
    "Third street": 3,
    "Fourth street": 4,
    "Fifth street": 5,
    "Sixth street": 6,
    "Seventh street": 7,
}


class Stuck(Exception):
    """The screen offers no way on that fits the felt."""


class Dealer:
    def __init__(self, rig: Rig, seed: int = 0) -> None:
        self.rig = rig
        self.chance = Random(seed)
        self.felt = Felt(rig.terms)
        self.judge = Judge(self.felt)
        self.seating = Seating(rig, self.felt, self.chance)
        self.shuffle: Callable[[list[SimCard]], None] = Random(seed).shuffle
        self.tightness = 0.0
        self.clean = True  # nothing has gone wrong in this hand
        self.presses = Counter[str]()  # in this hand
        self.keyed = 0
        self.late_reports: list[Callable[[], None]] = []  # made when the felt is next compared
        self.misled = False  # the last round opened with a slip of the dealer's still unreported
        self.floor_answers: dict[str, int] = {}
        rig.watch(self.judge.shown)

    @property
    def view(self) -> View:
        return self.rig.view

    def offered(self, key: str) -> bool:
        return offer(self.view, key) is not None

    def key(self, key: str, /, **answers: int | str) -> None:
        """By touch, or now and then with the button on the table."""
        self.presses[key] += 1
        plain = (b for b, o in self.view.keys.items() if o.key == key and not (o.asks or o.needs))
        if self.chance.random() < 0.05 and (button := next(plain, None)):
            prompt = self.view.prompt
            self.rig.push(button, bouncing=True)
            self.rig.settle()
            if self.view.prompt != prompt:
                return
        self.rig.key(key, None, **answers)
        if self.view.step.kind == "query":  # every amount is as it was counted on the felt
            self.rig.key("amount_is_right")

    def report(self, key: str, /, **answers: int | str) -> None:
        """Tell the table of a mistake, and do as it rules."""
        before = self.view
        self.key(key, **answers)
        self.follow_ruling(before, key, answers)
        if key == "clock":
            seconds = self.chance.choice([5, 40])
            self.pause(seconds)
            self.felt.round.time_is_up = seconds > 30
        elif key == "wrong_count":
            self.felt.mucked.append(int(answers["seat"]))  # as the floor is about to rule

    def follow_ruling(self, before: View, key: str, answers: Mapping[str, int | str]) -> None:
        numbers = {name: int(value) for name, value in answers.items() if str(value).isdecimal()}
        if "draw" in numbers and (asked := offer(before, key)):
            numbers["draw"] = [each.value for each in asked.asks[0].options].index(numbers["draw"])
        if before.street:
            street = STREETS[before.street.template]
            rulings.follow(self.felt, self.rig.shoe.cards, street, key, numbers)

    def pause(self, seconds: float) -> None:
        """Time in which nobody touches the table. A live demo has no need of it."""
        self.rig.wait(min(seconds, 0.6) if self.rig.realtime else seconds)

    @property
    def screen_street(self) -> int | None:
        return STREETS[self.view.street.template] if self.view.street else None

    def look(self) -> None:
        """Open a round of betting or gather its bets, once the screen and the rules agree."""
        kind, felt = self.view.step.kind, self.felt
        next_street = self.screen_street == felt.street + 1 and kind != "count"
        if not next_street and kind not in ("act", "show", "payout"):
            return
        self.follow_betting()
        if next_street:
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
        """While a wrong card is on the screen by the dealer's fault, the players go by it too."""
        boards = {seat: self.felt.board(seat) for seat in self.felt.live}
        if self.misled:
            for seat, board in boards.items():
                shown = self.view.seats[seat - 1].cards[UPCARDS]
                for i, card in enumerate(shown[: len(board)]):
                    board[i] = card.face or board[i]
        return boards

    def step(self) -> None:
        """Do the one thing that the screen asks. Raises Refused or Stuck if that cannot be done."""
        self.look()
        self.answer()

    def answer(self) -> None:
        match self.view.step.kind:
            case "sign_in" | "closed" | "verify_deck" | "time_charge" | "seat_players":
                self.seating.step()
            case "load":
                self.start_hand()
            case "deal" | "held" | "relay":
                self._deal_as_asked()
            case "key_card" | "still" if self.felt.due:
                self._deal_as_asked()
            case "reshuffle":
                self.reshuffle()
            case "still":
                self.rig.wait(0.5)
            case "key_card":
                self.key_card()
            case "count":
                self._count()
            case "act" | "show" if self.view.held:
                self.key("no_card")
            case "act":
                if not self.skips_ahead():
                    self.act(self.choice())
            case "all_in_or_more":
                self._declare_ante(self.view.step.seat or 0)
            case "exposed_seventh":
                self._after_exposed_seventh(self.view.step.seat or 0)
            case "show":
                self.show_or_muck()
            case "payout":
                self.pay()
            case "ruling":
                self.key("done")
            case "floor":
                self._floor_rules()
            case kind:
                raise Stuck(f"the dealer has no answer to the step {kind}")

    # Beginning and ending a hand

    def start_hand(self) -> None:
        rig, felt = self.rig, self.felt
        self.judge.stacks(self.view)
        cards = rig.cards()
        self.shuffle(cards)
        self.pause(SHUFFLING)
        rig.load(cards)
        if not self.offered("start"):
            return  # the time charge fell due meanwhile
        felt.clear([seat.number for seat in self.view.seats if seat.state == "waiting"])
        # In some hands nobody folds, so that the stub runs short.
        self.tightness = self.chance.choice([0, 0.3, 0.6, 1, 1, 1.5, 1.5, 2])
        self.clean, self.late_reports = not self.view.faults, []
        self.presses.clear()
        for seat in felt.live:
            felt.put_in(seat, min(rig.terms.stakes.ante, felt.stacks[seat]), bet=False)
        self.key("start")
        while self.view.step.kind == "all_in_or_more":
            self._declare_ante(self.view.step.seat or 0)
        for seat in felt.live:
            if not felt.stacks[seat] and self.view.seats[seat - 1].state != "all_in":
                self._declare_ante(seat)

    def _declare_ante(self, seat: int) -> None:
        if behind := self.felt.stacks[seat]:
            self.clean = False
            self.key("more_behind", amount=behind)
        else:
            self.key("ante_all_in", seat=seat, amount=self.felt.paid[seat])

    def pay(self) -> None:
        if self.late_reports:
            self.late_reports.pop()()
            return
        view = self.view
        self.judge.paying(view)
        self.key("pay")
        for pot in view.pots:
            for share in pot.shares:
                self.felt.stacks[share.seat] += share.amount
        if self.clean:
            actions = ("fold", "call", "bet", "bet_big", "all_in", "all_in_for", "ante_all_in")
            ahead = [key for key in self.presses if key[-1].isdigit() or key in ROUND_ENDERS]
            earned = (*actions, *ahead, "show", "show_seat", "muck", "reshuffled")
            extra = self.presses.total() - sum(self.presses[key] for key in earned)
            self.judge.clean_hand(extra - self.felt.run_out_proofs)

    def _floor_rules(self) -> None:
        self.key("uphold", **self.floor_answers)
        if self.view.stub is None:
            self.give_back()

    def give_back(self) -> None:
        self.judge.voided(self.view)
        for seat, chips in self.felt.paid.items():
            self.felt.stacks[seat] += chips

    # Cards

    def lay(self, card: SimCard) -> None:
        """Put a card that has just been drawn where it is due, and let the screen catch up."""
        self.felt.lay(self.felt.due[0], card)
        self.rig.settle()

    def deal(self) -> None:
        if len(self.rig.shoe.cards) < 2:
            raise Stuck("the screen asked for the deck's last card")
        self.lay(self.rig.shoe.pull())

    def deal_rest(self) -> None:
        """From habit, without a look at the screen."""
        while self.felt.due:
            self.deal()

    @property
    def in_step(self) -> bool:
        """Whether the screen asks for the card that the felt is due."""
        step, due = self.view.step, self.felt.due
        if step.kind != "deal" or not due:
            return False
        return (step.facing, step.seat or 0, step.slot) == (due[0].facing, due[0].seat, due[0].slot)

    def _deal_as_asked(self) -> None:
        if self.in_step and self.offered("count_stub") and self.chance.random() < 0.2:
            self.judge.stub(self.view, len(self.rig.shoe.cards))
            self.key("count_stub", cards=len(self.rig.shoe.cards))
        elif self.in_step:
            self.judge.reshuffle(self.view, len(self.rig.shoe.cards))
            self.deal()
            self.clean &= not self.view.alarms
        elif self.screen_street != self.felt.street or self.felt.bets:
            raise Stuck("the screen is on another street than the felt")
        elif self.view.step.kind == "held" and not self.offered("street_is_out"):
            self.key("no_card")
        else:
            if self.clean:
                self.judge.violation("the screen lost count with nothing wrong")
            self.deal_rest()
            self.street_is_out()

    def street_is_out(self) -> None:
        """The dealer may key the first bet, and only then see that the screen is behind."""
        bet = self.view.keys.get("call")
        if bet and bet.refusal and len(self.felt.with_chips) > 1 and self.chance.random() < 0.5:
            with suppress(Refused):
                self.rig.key(bet.key)
            if self.view.step.kind != "deal":
                return  # the shoe has caught up meanwhile
            if not any(choice.key == "street_is_out" for choice in self.view.choices):
                self.judge.violation("a bet was refused, and no way on was offered beside the step")
        self.key("street_is_out")

    def reshuffle(self) -> None:
        self.judge.reshuffle(self.view, len(self.rig.shoe.cards))
        self.reload()
        self.key("reshuffled")

    def reload(self) -> None:
        burns = self.felt.needs_burns(len(self.rig.shoe.cards))
        cards = self.rig.shoe.cards + self.felt.for_reshuffle(burns)
        self.shuffle(cards)
        self.pause(SHUFFLING / 4)
        self.rig.load(cards)

    def asked_place(self) -> Place:
        step = self.view.step
        return place_of(step.seat, step.slot or 0) if step.seat else COMMON

    def asked_card(self) -> str:
        card = self.felt.cards.get(self.asked_place())
        if card is None:
            raise Stuck("the screen asks for a card that is not on the felt")
        return card.face or ""

    def key_card(self) -> None:
        proof = self.view.step.proof
        self.clean &= proof
        try:
            self.key("key_card", card=(face := self.asked_card()))
            self.keyed += not proof
            self.felt.keyed.add(face)
        except Refused:
            if not self.late_reports:
                raise
            self.late_reports.pop()()  # "shown at another seat" makes the dealer look

    def _count(self) -> None:
        felt = self.felt
        begun = {place.street for place in felt.cards if place.facing != "burn"}
        burned = any(p.facing == "burn" and p.street not in begun for p in felt.cards)
        counts = {f"seat{seat}": len(felt.hand(seat)) for seat in felt.paid}
        self.key("count", **counts, common=len(felt.common), burned=int(burned))

    # Betting

    def _after_exposed_seventh(self, seat: int) -> None:
        key = self.chance.choice(["play_on", "as_all_in"])
        if key == "as_all_in":
            self.felt.as_all_in.add(seat)
        self.key(key)

    @property
    def turn(self) -> Turn:
        turn = self.felt.turn
        if turn is None:
            raise Stuck("nobody is left to act")
        return turn

    @property
    def closes_round(self) -> bool:
        """Whether a check, call or fold ends this street's betting."""
        felt = self.felt
        return len(felt.round.waiting(felt.behind)) == 1 and len(felt.with_chips) > 1

    @property
    def keys_ahead(self) -> list[Offer]:
        """Those that key several players at once."""
        ending = [each for each in self.view.choices if each.key in ROUND_ENDERS]
        return [*self.view.menus.get("ahead", ()), *ending]

    def skips_ahead(self) -> bool:
        """Now and then some players check or fold in a row, and one press keys them all."""
        felt = self.felt
        keys = [
            each
            for each in self.keys_ahead
            if not each.seat or felt.stacks[each.seat] > each.label.values["amount"]
        ]
        if not keys or felt.miscounted or self.chance.random() > 0.1 * self.tightness:
            return False
        chosen, skipped = self.chance.choice(keys), []
        while (turn := felt.turn) and turn.seat != chosen.seat:
            skipped.append(idle := stand_by(turn))
            self.move_chips(idle)
        self.judge.skipping(chosen, skipped, turn)
        if turn:
            act: Act = "call" if chosen.key.startswith("call") else "bet"
            felt.play(turn.seat, act, turn.costs.get(act, 0))
        self.key(chosen.key)
        return True

    def think(self) -> None:
        self.pause(min(self.chance.expovariate(1 / THINKING), LONGEST_THOUGHT))

    def choice(self) -> Choice:
        self.think()
        if self.view.step.kind != "act":
            raise Stuck("the screen changed by itself during the betting")
        turn = self.turn
        return choose(turn, self.felt.stacks[turn.seat], self.chance, self.tightness)

    def act(self, choice: Choice) -> None:
        self.move_chips(choice)
        self.key_choice(choice)

    def move_chips(self, choice: Choice) -> None:
        self.felt.play(choice.seat, choice.key, choice.chips)

    def key_choice(self, choice: Choice) -> None:
        if not choice.all_in:
            self.key(choice.key)
            if self.view.step.kind == "all_in_or_more":
                self.clean = False
                self.key("more_behind", amount=self.felt.stacks[choice.seat])
        elif self.offered("all_in") and self.view.seats[choice.seat - 1].stack == choice.chips:
            self.key("all_in")
        else:
            self.key("all_in_for", amount=choice.chips)
        if (
            self.offered("show_seat")
            and self.view.step.kind == "deal"
            and self.chance.random() < 0.3
        ):
            seat = self.chance.choice(self.felt.in_hand)
            self.felt.table(seat)
            self.key("show_seat", seat=seat)

    def show_or_muck(self) -> None:
        if not self.misled:  # else the best board may have changed since the betting ended
            self.judge.showing(self.view)
        seat = self.view.step.seat or 0
        if self.chance.random() < 0.2:
            self.felt.mucked.append(seat)
            self.key("muck")
        else:
            self.felt.table(seat)
            self.key("show")
