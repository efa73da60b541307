"""A dealer who deals by the felt and keys truthfully, but agrees to anything else."""

from contextlib import suppress

from controller.table.dealer_view import Offer
from hw_sim.devices.shoe import SimCard
from hw_sim.rig import Refused, Rig, pace_before
from hw_sim.shift.dealer import ROUND_ENDERS, Dealer
from hw_sim.shift.players import Choice
from hw_sim.shift.rules import Place
from hw_sim.shift.screen import Stuck
from hw_sim.slips import SLIPS, make_slip

# These keys state a bet, a card, a count or a Show, so the dealer never presses them at random.
TRUTHFUL = (
    "bet_big",
    "bet_to",
    "all_in",
    "all_in_for",
    "more_behind",
    "key_card",
    "count",
    "show_seat",
    "show_all",
)


class CarelessDealer(Dealer):
    def __init__(self, rig: Rig, seed: int = 0) -> None:
        super().__init__(rig, seed)
        self.judge.dealt_rightly = True
        self.steady = False  # in this hand the dealer neither hurries nor meddles
        self.haste = 0.0  # the odds of dealing on with no look at the screen
        self.meddling = 0.0  # the odds of pressing an optional key at random
        self.stub_known = True  # false after a random answer or a card too many
        self._unkeyed: Choice | None = None  # a round's last act, made but not yet keyed

    def start_hand(self) -> None:
        super().start_hand()
        self.haste = 0 if self.steady else self.chance.choice([0, 0, 0.3, 0.9])
        self.meddling = 0 if self.steady else self.chance.choice([0, 0.1, 0.5])
        self.forgetfulness = 0 if self.steady else self.chance.choice([0, 0.2, 0.6, 1])
        self.stub_known, self._unkeyed, self.misled = True, None, False

    # The felt

    @property
    def _round_is_over(self) -> bool:
        felt = self.felt
        return felt.round.street == felt.street and not felt.turn

    @property
    def can_deal(self) -> bool:
        felt = self.felt
        return bool(felt.due) or (self._round_is_over and felt.street < 7 and len(felt.in_hand) > 1)

    @property
    def just_dealt(self) -> bool:
        return self.felt.round.street < self.felt.street

    @property
    def at_a_show(self) -> bool:
        asked = self.view.step.kind == "show" and self.view.step.seat in self.felt.in_hand
        return asked and not self.can_deal and not self.view.held

    def get_ready(self) -> None:
        """Begin the next street if none is being dealt, and reshuffle if the stub is short."""
        felt, shoe = self.felt, self.rig.shoe
        if not felt.due:
            felt.begin_street(len(shoe.cards))
        if felt.needs_reshuffle(len(shoe.cards)):
            if self.rig.on and self.offered("end_round") and self.chance.random() >= self.haste:
                self.end_round()
            self.clean &= not self.offered("end_round")
            if self.clean and self.rig.on:
                self.judge.reshuffle(self.view, len(shoe.cards))
            self.reload()
            if self.rig.on and self.offered("reshuffled"):
                self.key("reshuffled")

    def put_down(self, *cards: SimCard) -> None:
        """Lay each card where it is due. An extra card becomes the next burn, unreported."""
        felt = self.felt
        for card in cards:
            if felt.due:
                felt.lay(felt.due[0], card)
            else:
                felt.put_away(card)
                self.stub_known = False
        if not felt.due and self.just_dealt and len(felt.with_chips) < 2:
            felt.open_betting(self._boards())  # nobody can bet, so the round is over at once
        self.rig.settle()
        self.landings.follow()

    def deal(self) -> None:
        self.get_ready()
        self.put_down(self.rig.shoe.pull())

    @property
    def _next_burn(self) -> Place:
        return Place(self.felt.street + 1, "burn")

    def possible_slips(self) -> list[str]:
        """The slips that can be made now. One card too many is allowed: it is the next burn."""
        felt, due = self.felt, len(self.felt.due)
        one_is_out = self._next_burn in felt.cards or felt.aside
        spare = felt.street > 2 and not one_is_out and len(self.rig.shoe.cards) > due + 1
        possible = [name for name, slip in SLIPS.items() if slip.cards_out <= due + spare]
        return [name for name in possible if name != "one-too-many" or not due]

    def slip(self, name: str) -> None:
        """Slip at the shoe. Each card still ends where it is due."""
        rig = self.rig
        if name == "push-back":
            in_hand = self._card_to_push_back()
        else:
            in_hand = self.chance.choice(rig.cards(self.chance.choice(list(rig.sim.decks))))
        self.put_down(*make_slip(rig.shoe, SLIPS[name], in_hand))

    def _card_to_push_back(self) -> SimCard:
        """The last card dealt if it is not yet in play, or else a freshly drawn one."""
        felt = self.felt
        last_places = felt.out if felt.due else [self._next_burn]
        card = felt.cards.get(last_places[-1]) if last_places else None
        sighted = card and self.rig.spots and card.face in felt.seen
        if card and card.face not in felt.keyed and not sighted and self.chance.random() < 0.7:
            return felt.lift(last_places[-1])
        return self.rig.pull()

    # The screen

    def follow_screen(self) -> None:
        view, felt = self.view, self.felt
        if view.stub is None or felt.due or self._unkeyed:
            return
        if self._round_is_over:
            felt.gather()

    def step(self) -> None:
        self.let_the_readers_look()
        self.follow_screen()
        if self.view.stub is None:
            super().step()
            return
        if self.felt.terms.cards_only and self._carry_on_unbidden():
            return
        if self.can_deal and self.chance.random() < self.haste:
            ends_round = self.felt.terms.cards_only and self.view.step.kind == "act"
            self.clean &= ends_round or self.view.step.kind in ("deal", "reshuffle")
            self.deal()
            return
        # The screen may move on while the dealer waits, so the dealer waits first and looks
        # afterwards.
        self.rig.wait(pace_before("muck" if self.view.step.kind == "show" else "any"))
        if self.view.step.kind == "act" and not self.felt.terms.cards_only:
            super().think()
        self.follow_screen()
        if self._choices and self.chance.random() < self.meddling:
            self._choose_any()
        else:
            self._do_as_asked()

    def _carry_on_unbidden(self) -> bool:
        """With cards only, key a missed fold at any moment, or let the betting go on unwatched."""
        missed = self.missed_folds
        if missed and self.chance.random() < 0.1 and self.key_fold(self.chance.choice(missed)):
            return True
        if self.betting_on_the_felt and self.chance.random() < self.haste:
            self.let_a_player_act()
            return True
        return False

    def _do_as_asked_with_cards_only(self) -> bool:
        """Answer the steps that differ with cards only. Returns False for any other."""
        felt, step, street = self.felt, self.view.step, self.screen_street or 0
        over = len(felt.in_hand) < 2 and not self.betting_on_the_felt
        no_such_card = step.kind == "key_card" and self.asked_place() not in felt.cards
        behind = step.kind == "deal" and street < felt.street + (not felt.due)
        tabling = step.kind in ("show", "key_card") and step.facing in ("down", None)
        if (over or tabling) and any(map(self.key_fold, self.missed_folds)):
            return True
        if (no_such_card or behind) and self.key_folds_before(street):
            return True
        if felt.common and street == 7 and self.offered("common_card"):
            self.key("common_card")
        elif step.kind == "act" and street < felt.street:
            self.key("end_round")
        elif step.kind not in ("act", "show", "deal", "reshuffle") and not no_such_card:
            return False
        elif self.betting_on_the_felt and not behind:
            self.let_a_player_act()
        elif step.kind in ("act", "show") and not self.can_deal:
            self.show_or_muck_any()
        else:
            return False
        return True

    def think(self) -> None:
        """Do nothing, because `step` has already waited for the player."""

    def _do_as_asked(self) -> None:
        felt, step = self.felt, self.view.step
        behind = (self.screen_street or 0) < felt.street + (not felt.due)
        if felt.terms.cards_only and self._do_as_asked_with_cards_only():
            return
        match step.kind:
            case "count" | "ruling" | "all_in_or_more":
                self.answer()
            case "floor" if self.at_a_bad_beat:
                self._check_round_is_over()
                self.rule_on_a_bad_beat()
            case "show_all":
                if not felt.due:
                    self._check_round_is_over()
                self.table_all()
            case "floor":
                self.key("overrule")  # the floor looks at the felt, where all is well
            case "reshuffle":
                self._say_loaded()
            case "key_card" if self.asked_place() in felt.cards:
                self.key_card()
            case "key_card" if step.facing == "common" and not self.can_deal:
                self.key("no_common_card")
            case "held" | "relay":
                self._choose_any()
            case "deal" if behind:
                self._say_street_is_out()
            case "act" if self._unkeyed:
                choice, self._unkeyed = self._unkeyed, None
                self.key_choice(choice)
            case _ if self.can_deal:
                self.deal()
            case "act":
                self._bet()
            case "show":
                self._check_round_is_over()
                self.show_or_muck()
            case "payout":
                self._check_round_is_over()
                self.pay()
            case _:
                self._check_round_is_over()
                raise Stuck(f"the felt has no answer to “{step.words.template}”")

    @property
    def _choices(self) -> list[Offer]:
        others = [each for each in self.view.choices if each.key not in (*TRUTHFUL, *ROUND_ENDERS)]
        return [each for each in others if not (each.needs or each.refusal or each.small)]

    def _choose_any(self) -> None:
        if not self._choices:
            raise Stuck("the screen asks a question, and offers no answer")
        chosen = self.chance.choice(self._choices)
        answers = {ask.name: self.chance.choice(ask.options).value for ask in chosen.asks}
        self.clean = self.stub_known = False
        with suppress(Refused):  # the table may refuse what cannot be
            self.key(chosen.key, **answers)

    def _say_loaded(self) -> None:
        """Confirm the reshuffle, whether or not the stub on the felt is really short."""
        if self.can_deal:
            self.get_ready()
        if self.offered("reshuffled"):
            if self.clean:
                self.judge.reshuffle(self.view, len(self.rig.shoe.cards))
            self.key("reshuffled")

    def _say_street_is_out(self) -> None:
        if self.clean:
            self.judge.violation("the screen lost count with nothing wrong")
        self.street_is_out()

    def _bet(self) -> None:
        felt, judge = self.felt, self.judge
        if self.just_dealt or not felt.round.last_to_act:
            felt.open_betting(self._boards())
            if self.stub_known and not self.view.held:
                judge.stub(self.view, len(self.rig.shoe.cards))
        judge.cards(self.view)
        self.check_turn()
        if self.skips_ahead():
            return
        choice = self.choice()
        if choice.key == "call" and self.closes_round and self.chance.random() < self.haste / 3:
            self.move_chips(choice)
            self._unkeyed = choice
        else:
            self.act(choice)

    def _check_round_is_over(self) -> None:
        if self.felt.terms.cards_only:
            return  # the table does not follow the betting
        if self.just_dealt:
            self.felt.open_betting(self._boards())
        self.check_turn()
