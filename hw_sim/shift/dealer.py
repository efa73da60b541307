"""A dealer who sees only the screen and the felt, and knows the game by the judge's rules."""

from controller.table.dealer_view import Offer
from hw_sim.kit.lamps import GLANCE, GLANCES, decode
from hw_sim.rig import Refused, Rig
from hw_sim.shift.betting import Act, Turn
from hw_sim.shift.cards_only import WithCardsOnly
from hw_sim.shift.floor import Floor
from hw_sim.shift.judge import DEALT_IN, shares_of
from hw_sim.shift.payout import payout
from hw_sim.shift.players import Choice, cheapest_act, choose
from hw_sim.shift.screen import Stuck
from hw_sim.shift.shoe import SHUFFLING

THINKING = 2.0  # seconds that a player takes, on average
LONGEST_THOUGHT = 15.0  # too short to run out a called clock
FLOOR_STEPS = (
    *("sign_in", "closed", "verify_deck", "time_charge", "seat_players"),
    *("race", "break", "won", "count_stack"),
)
MOST_AMOUNTS = 8  # the most that a dealer will step through with the Bet key
ABSENCES = 0.15  # the odds that a tournament's hand is dealt with someone away
ROUND_ENDERS = ("rest_fold", "checked_round")


class Dealer(WithCardsOnly):
    def __init__(self, rig: Rig, seed: int = 0) -> None:
        super().__init__(rig, seed)
        self.floor = Floor(rig, self.schedule_judge, self.chance)
        self.seating = self.floor.seating
        self.floor_answers: dict[str, int] = {}
        # At spread limit, the least and most that the last player could bet.
        self._lawful_totals = 0, 0

    def step(self) -> None:
        """Do the one thing that the screen asks. Raises Refused or Stuck if that cannot be done."""
        if self.view.stub is None:
            self.floor.director.wait_out_level_change()
        self.let_the_readers_look()
        self.follow_screen()
        self.answer()

    def let_the_readers_look(self) -> None:
        """Clear away the hands that are given up, and wait for the readers unless in mid-deal."""
        self.landings.follow(mucking=True)
        if self.rig.spots and self.view.step.kind not in ("deal", "key_card"):
            self.landings.settle()

    def answer(self) -> None:
        match self.view.step.kind:
            case kind if kind in FLOOR_STEPS:
                self.floor.step()
            case "new_game":
                self.schedule_judge.announcing(self.view)
                self.key("announce")
            case "load":
                self.start_hand()
            case "deal" | "held" | "relay":
                self._deal_as_asked()
            case "key_card" if self.felt.due and self.asked_place().street >= self.felt.street:
                self._deal_as_asked()
            case "reshuffle":
                self.reshuffle()
            case "key_card":
                self.key_card()
            case "count":
                self._count()
            case "act" | "show" if self.view.held:
                self.key("no_card")
            case "act" | "show" if self.felt.terms.cards_only:
                self._play_on_with_cards_only()
            case "act":
                if not self.skips_ahead():
                    self.act(self.choice())
            case "all_in_or_more":
                self._declare_ante(self.view.step.seat or 0)
            case "exposed_seventh":
                self._after_exposed_seventh(self.view.step.seat or 0)
            case "show":
                self.show_or_muck()
            case "show_all":
                self.table_all()
            case "payout":
                self.pay()
            case "ruling":
                self.key("done")
            case "floor" if self.at_a_bad_beat:
                self.rule_on_a_bad_beat()
            case "floor":
                self._floor_rules()
            case kind:
                raise Stuck(f"the dealer has no answer to the step {kind}")

    def _play_on_with_cards_only(self) -> None:
        felt = self.felt
        if (self.screen_street or 0) < felt.street:  # the beam missed the burn
            self.key("end_round")
        elif self.betting_on_the_felt:
            self.let_a_player_act()
        elif felt.street == 7 or len(felt.in_hand) < 2:
            self.show_or_muck_any()
        else:
            felt.begin_street(len(self.rig.shoe.cards))
            if felt.needs_reshuffle(len(self.rig.shoe.cards)):
                self.end_round()
            else:
                self.deal()

    # Beginning and ending a hand

    def start_hand(self) -> None:
        rig, felt = self.rig, self.felt
        self.judge.stacks(self.view)
        cards = rig.cards()
        self.shuffle(cards)
        self.pause(SHUFFLING)
        rig.load(cards)
        self.floor.director.wait_out_level_change()
        self.seating.wait_out_period_change()
        if not self.offered("start"):
            return  # the time charge fell due meanwhile, or the level ended
        if felt.terms.cards_only and felt.terms.level:
            self.floor.director.race_on_the_felt()
        self.schedule_judge.dealing(self.view)
        self.jackpot_judge.dealing(self.view)
        felt.clear([seat.number for seat in self.view.seats if seat.state == "waiting"])
        # With a tightness of 0 nobody folds, so that the stub runs short.
        self.tightness = self.chance.choice([0, 0.3, 0.6, 1, 1, 1.5, 1.5, 2])
        self.clean, self.late_reports = not self.view.faults, []
        self.presses.clear()
        for seat in felt.live:
            felt.ante(seat)
        self.key("start")
        self.schedule_judge.dealt()
        if not felt.terms.cards_only:  # there the table knows no stack
            self.judge.dealt_in(self.view)
        if [seat.number for seat in self.view.seats if seat.state in DEALT_IN] != felt.live:
            raise Stuck("other players were dealt in than were waiting")
        if felt.terms.cards_only:
            return
        while self.view.step.kind == "all_in_or_more":
            self._declare_ante(self.view.step.seat or 0)
        for seat in felt.live:
            if not felt.to_bet(seat) and self.view.seats[seat - 1].state != "all_in":
                self._declare_ante(seat)
        if felt.terms.level and self.record_is_true and self.chance.random() < ABSENCES:
            self._report_absences()

    @property
    def record_is_true(self) -> bool:
        """No wrong stack or door card is waiting to be reported.

        An absent player's bring-in is settled by the recorded stacks and doors, and the judge has
        only the real ones.
        """
        return not self.felt.miscounted and not self.late_reports

    def _report_absences(self) -> None:
        """Usually one player is away, but now and then every one."""
        self.clean, live = False, self.felt.live
        for seat in self.chance.sample(live, self.chance.choice([1, 1, 1, 2, len(live)])):
            self.felt.leave(seat)
            self.key("absent", seat=seat)

    def _declare_ante(self, seat: int) -> None:
        if behind := self.felt.to_bet(seat):
            self.clean = False
            self.key("more_behind", amount=behind)
        else:
            self.key("ante_all_in", seat=seat, amount=self.felt.paid[seat])

    def pay(self) -> None:
        if self.late_reports:
            self.late_reports.pop()()
            return
        felt = self.felt
        if self.clean:
            self.judge.lamps(self._watch_the_lamps())
        view = self.view
        self.judge.paying(view)
        self.jackpot_judge.paying(view)
        self.schedule_judge.game(view)
        self.key("pay")
        for pot in payout(felt).pots if felt.terms.cards_only else map(shares_of, view.pots):
            for seat, chips in pot.items():
                felt.stacks[seat] += chips
        self.schedule_judge.paid()
        if felt.terms.cards_only and felt.terms.level:
            self.floor.director.say_who_is_out()
        if self.clean:
            actions: tuple[str, ...] = (
                "fold",
                "call",
                "bet",
                "bet_big",
                "all_in",
                "all_in_for",
                "ante_all_in",
            )
            actions += "bet_to", "next_amount"
            ahead = [key for key in self.presses if key[-1].isdigit() or key in ROUND_ENDERS]
            earned = (
                *actions,
                *ahead,
                "show",
                "show_seat",
                "show_all",
                "muck",
                "reshuffled",
                "end_round",
            )
            extra = self.presses.total() - sum(self.presses[key] for key in earned)
            self.judge.clean_hand(extra - self.felt.proofs)

    def rule_on_a_bad_beat(self) -> None:
        """The amount may be a round one, or may leave cents that cannot be shared."""
        self.clean = False
        if self.late_reports:
            self.late_reports.pop()()
            return
        amount = self.chance.choice(
            [0, 10_000_00, *(self.chance.randint(1, n) for n in (999, 10**7))]
        )
        self.jackpot_judge.ruling(self.view, amount)
        self.key("confirm_jackpot", amount=amount) if amount else self.key("deny_jackpot")

    def _watch_the_lamps(self) -> dict[int, set[str]]:
        glances = []
        for _ in range(GLANCES):
            self.rig.wait(GLANCE)
            glances.append(self.rig.sim.lamps.lit)
        return decode(glances)

    def _floor_rules(self) -> None:
        self.key("uphold", **self.floor_answers)
        if self.view.stub is None:
            self.give_back()

    def give_back(self) -> None:
        self.judge.voided(self.view)
        for seat, chips in self.felt.paid.items():
            self.felt.stacks[seat] += chips
        self.schedule_judge.voided()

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
        """The keys on offer that enter several players' acts in one press."""
        ending = [each for each in self.view.choices if each.key in ROUND_ENDERS]
        return [*self.view.menus.get("ahead", ()), *ending]

    def skips_ahead(self) -> bool:
        """Now and then some players check or fold in a row, and one press keys them all."""
        felt = self.felt
        keys = [
            each
            for each in self.keys_ahead
            if not each.seat or felt.to_bet(each.seat) > each.label.values["amount"]
        ]
        if not keys or felt.miscounted or self.chance.random() > 0.1 * self.tightness:
            return False
        chosen, skipped = self.chance.choice(keys), []
        while (turn := felt.turn) and turn.seat != chosen.seat:
            skipped.append(idle := cheapest_act(turn))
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
        return choose(turn, self.felt.to_bet(turn.seat), self.chance, self.tightness)

    def act(self, choice: Choice) -> None:
        self.move_chips(choice)
        if choice.key != "fold" or not self.left_to_the_muck(choice.seat):
            self.key_choice(choice)

    def move_chips(self, choice: Choice) -> None:
        if (turn := self.felt.turn) and turn.bets:
            mine = self.felt.bets.get(turn.seat, 0)
            self._lawful_totals = mine + turn.bets[0], mine + turn.bets[-1]
        self.felt.play(choice.seat, choice.key, choice.chips)

    def key_choice(self, choice: Choice) -> None:
        if not choice.all_in:
            if choice.key == "bet" and self.offered("bet_to"):
                self.key_amount(self.felt.bets[choice.seat])
            else:
                self.key(choice.key)
            if self.view.step.kind == "all_in_or_more":
                self.clean = False
                self.key("more_behind", amount=self.felt.to_bet(choice.seat))
        elif self.offered("all_in") and self.recorded(choice.seat) == choice.chips:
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

    def key_amount(self, total: int) -> None:
        """Key a spread-limit bet: by its own key, by stepping the Bet key, or by its digits."""
        way = self.chance.random()
        if way < 0.1:
            self._try_wrong_amounts()
        if way > 0.5 and self.offered(f"bet_to_{total}"):
            self.key(f"bet_to_{total}")
        elif way > 0.3 and self.offered("next_amount"):
            for _ in range(MOST_AMOUNTS):
                if self.view.keys["bet"].label.values["amount"] == total:
                    self.key("bet")
                    return
                self.key("next_amount")
            self.key("bet_to", amount=total)
        else:
            self.key("bet_to", amount=total)

    def _try_wrong_amounts(self) -> None:
        """Check that the table refuses a chip below the least bet and a chip above the most."""
        chip, (least, most) = self.felt.terms.stakes.chip, self._lawful_totals
        for total in least - chip, most + chip:
            try:
                self.rig.key("bet_to", amount=total)
            except Refused:
                continue
            raise Stuck(f"a bet to {total} was offered, and the rules do not allow it")

    def table_all(self) -> None:
        if not self.felt.tabled.issuperset(self.felt.in_hand):  # or else the screen is catching up
            self.judge.tabling(self.view)
            self.schedule_judge.situations["all_tabled"] += 1
        for seat in self.felt.in_hand:
            self.felt.table(seat)
        self.key("show_all")

    @property
    def tabled_on_screen(self) -> set[int]:
        return {seat.number for seat in self.view.seats if seat.cards and seat.cards[0].up}

    def show_or_muck(self) -> None:
        if self.felt.must_table:  # the hands are being tabled one by one, as when a card is held
            self.judge.tabling(self.view)
        seat = self.view.step.seat or 0
        # The order of showing is not checked if a wrong card on the screen may have changed the
        # best board, or if this hand is face up already and only has to be keyed.
        if not self.misled and seat not in self.felt.tabled - self.tabled_on_screen:
            self.judge.showing(self.view)
        if self.chance.random() < 0.2 and self.offered("muck") and seat not in self.felt.tabled:
            self.felt.mucked.append(seat)
            if not self.left_to_the_muck(seat):
                self.key("muck")
            return
        self.felt.table(seat)
        if self.offered("show"):
            self.key("show") if self.chance.random() < 0.5 else self.key_card()
