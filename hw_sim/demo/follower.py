"""The demo's simulated dealer, who follows along while a person may press any key."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple, get_args

from controller.rules.words import Words
from controller.table.dealer_view import DealerView
from firmware_bridge.deck import Deck
from firmware_bridge.signals import MUCK
from hw_sim.demo.hints import next_report
from hw_sim.devices.shoe import SimCard
from hw_sim.rig import Rig, offer
from hw_sim.shift import rulings
from hw_sim.shift.betting import Act, Turn
from hw_sim.shift.dealer import Dealer
from hw_sim.shift.felt import Felt
from hw_sim.shift.judge import names_burns
from hw_sim.shift.mishap import Incident
from hw_sim.shift.screen import STREETS, Stuck, spread_in_play
from hw_sim.shift.standings import race

# Each seat's player, and stack in big bets. Two stacks are short, so that side pots come soon.
PLAYERS = {
    1: ("Heron", 20),
    2: ("Lynx", 2.75),
    4: ("Otter", 25),
    5: ("Fox", 15),
    6: ("Wren", 5.625),
    8: ("Ibis", 22.5),
}
REBUY = 12.5
JACKPOT = 10_000_00
BUSTING = 0.2  # with cards only, the odds that a tournament's hand puts a player out
ONE_KEY = {  # the steps that one press answers
    "all_in_or_more": "all_in",
    "query": "amount_is_right",
    "reshuffle": "reshuffled",
    "payout": "pay",
    "time_charge": "time_taken",
    "break": "end_break",
}
MOST_REPEATS = 6  # how often a state may repeat before the dealer is stuck


class _Before(NamedTuple):
    """How things stood when a mistake was reported, in case that is undone."""

    label: str
    felt: Felt
    shoe: list[SimCard]
    draws: int
    incident: Incident | None


class Follower(Dealer):
    """A dealer who keeps the felt in line with the screen, whoever presses the keys.

    Chips move as they are keyed, cards move as the table rules, and the shoe is loaded when due.
    """

    def __init__(self, rig: Rig, seed: int) -> None:
        super().__init__(rig, seed)
        self.incident: Incident | None = None  # the last mistake, with the reports still to be made
        self._hand = 0  # the hand whose cards are on the felt
        self._loaded: object = None
        self._draws = 0
        self._reported: list[_Before] = []
        self._times_seen = Counter[object]()
        self._raced: dict[int, int] = {}  # the new stacks that are yet to be keyed
        self._round: object = None  # with cards only, the round whose folds have been decided
        self._to_fold: list[int] = []

    # Following the screen

    def follow_screen(self) -> None:
        """Follow the screen, and load the shoe so that the person only has to press Next."""
        view, felt = self.view, self.felt
        self._follow_the_game()
        if view.stub is not None and view.hand != self._hand:
            self._load_deck(view.hand)
            self._hand, self.incident, self._reported, self.floor_answers = view.hand, None, [], {}
            felt.clear([s.number for s in view.seats if s.state in ("live", "all_in")])
            self.catch_up()
        super().follow_screen()
        if view.step.kind == "load":
            self._load_deck(view.hand + 1)
        elif view.step.kind == "verify_deck" and view.deck and not view.progress:
            self._load(view.prompt, self.rig.cards())
        elif view.step.kind == "reshuffle" and self._loaded != view.prompt:
            self._load(view.prompt, self.rig.shoe.cards + felt.for_reshuffle(names_burns(view)))
        elif self.screen_street == felt.street:
            felt.lay_unplaced_cards()
        self.landings.follow(mucking=True)

    def _follow_the_game(self) -> None:
        view, spread = self.view, spread_in_play(self.rig)
        if view.level and view.level.waits:
            return  # the hand in play keeps its own stakes
        terms = replace(spread.terms, game=view.game)
        if view.level and spread.levels:
            terms = replace(terms, stakes=spread.levels[view.level.number - 1].stakes)
        self.felt.terms = terms

    def follow_betting(self) -> None:
        """Check nothing: the person may have keyed the betting, so the screen decides the turn."""

    def skips_ahead(self) -> bool:
        """Never skip players, so that a newcomer can follow the play."""
        return False

    @property
    def turn(self) -> Turn:
        seat = self.view.step.seat or 0
        costs = {}
        for act in get_args(Act):
            if found := offer(self.view, act):
                costs[act] = found.label.values.get("amount", 0)
                if act.startswith("bet"):
                    costs[act] -= self.felt.bets.get(seat, 0)
        if not (typed := offer(self.view, "bet_to")):
            return Turn(seat, costs)
        mine, lawful = self.felt.bets.get(seat, 0), typed.asks[0].label.values
        least, most = lawful["least"] - mine, lawful["most"] - mine
        return Turn(seat, costs, range(least, most + 1, self.felt.terms.stakes.chip))

    def key_amount(self, total: int) -> None:
        """Always type the amount, so that a newcomer can follow the play."""
        self.key("bet_to", amount=total)

    @property
    def closes_round(self) -> bool:
        view, bets = self.view, self.felt.bets
        others = [seat for seat in self.felt.with_chips if seat != view.step.seat]
        most = max(bets.values(), default=0)
        return bool(others) and all(view.seats[s - 1].note and bets.get(s) == most for s in others)

    def _load_deck(self, hand: int) -> None:
        whole = len(self.rig.shoe.cards) == 52 or self.view.stub is not None
        self._loaded = self._loaded if whole else None
        self._load((hand, self.view.deck), self.rig.cards())

    def _load(self, occasion: object, cards: list[SimCard]) -> None:
        if self._loaded != occasion:
            self._loaded = occasion
            self.shuffle(cards)
            self.rig.load(cards)

    def catch_up(self) -> None:
        """Copy the chips and the live hands from the screen to the felt."""
        felt, seats = self.felt, self.view.seats
        self._follow_the_game()
        uncounted = self._chips_for(REBUY)
        felt.stacks = {
            s.number: uncounted if s.stack is None else s.stack
            for s in seats
            if s.state not in ("empty", "finished")
        }
        felt.miscounted.clear()
        self._times_seen.clear()
        if self.view.stub is None:
            return
        felt.bets = {seat.number: seat.bet for seat in seats if seat.bet}
        felt.live = [s.number for s in seats if s.state in ("live", "all_in", "mucked")]
        felt.mucked = [seat.number for seat in seats if seat.state == "mucked"]
        felt.open_folds = [seat.number for seat in seats if seat.state == "folded" and seat.cards]
        felt.tabled = self.tabled_on_screen
        felt.paid = dict.fromkeys(felt.live, 0) | felt.paid

    # Following a press

    def report(self, key: str, /, **answers: int | str) -> None:
        before = self.view
        self.key(key, **answers)
        self.pressed(before, key, answers)

    def pressed(self, before: DealerView, key: str, answers: Mapping[str, int | str]) -> None:
        """Follow a press that the table accepted at the view `before`, whoever made it."""
        pressed = offer(before, key)
        mistakes = (*before.menus.get("wrong", ()), *before.choices)
        if key == "undo" and pressed and self._undo_report(pressed.label.values.get("what")):
            self.catch_up()
            return
        if pressed and pressed in mistakes and key != "key_card":
            label, shoe = pressed.label.template, list(self.rig.shoe.cards)
            felt = self.felt.snapshot()
            self._reported.append(_Before(label, felt, shoe, self._draws, self.incident))
        if key == "count" and self.felt.boxed:
            self._count_covers_the_boxed_card()
        self._strike_off(before, key)
        self.catch_up()
        self.follow_ruling(before, key, answers)
        self._follow_live_hands(before, late_fold=key.startswith("fold_"))

    def _count_covers_the_boxed_card(self) -> None:
        """Set the boxed card aside. The count has already put each hand right."""
        felt = self.felt
        felt.aside, felt.boxed = felt.aside + felt.boxed, []
        self.incident = self.incident and self.incident._replace(reports=())

    def _undo_report(self, what: Words | None) -> bool:
        if not (what and self._reported and self._reported[-1].label == what.template):
            return False
        then = self._reported.pop()
        self.incident = then.incident
        # After a draw, only a report that moved no card can be undone.
        if then.draws == self._draws:
            self.felt.restore(then.felt)
            self.rig.shoe.cards[:] = then.shoe
        return True

    def _strike_off(self, before: DealerView, key: str) -> None:
        """Cross off a report that was made, and forget the mistake once play goes on."""
        seen = self.incident
        if seen and seen.reports and seen.reports[0].key == key:
            self.incident = seen._replace(reports=seen.reports[1:])
        elif seen and any(each.key == key for each in before.menus.get("wrong", ())):
            self.incident = seen._replace(reports=())  # the person reported it another way
        elif before.step.kind in ("act", "show", "payout", "load"):
            self.incident = None

    def _follow_live_hands(self, before: DealerView, late_fold: bool) -> None:
        """Send the street's cards to the hands that are live when the screen begins it."""
        felt = self.felt
        if self.screen_street != felt.street or self.view.step.kind == "relay":
            return
        just_begun = before.street and STREETS[before.street.template] < felt.street
        untouched = all(place.facing == "burn" for place in felt.out)
        seats = sorted({place.seat for place in felt.plan} - {0})
        laid_again = late_fold and before.step.kind != "act"
        if (just_begun or untouched or laid_again) and seats != felt.dealt_to:
            rulings.deal_to_live_hands(felt, len(self.rig.shoe.cards))

    # Playing

    def step(self) -> None:
        self.follow_screen()
        if self.view.step.awaits_reader:
            self.landings.settle()
        view, felt = self.view, self.felt
        moment = view.step.kind, view.step.seat, view.step.slot, view.stub, *felt.stacks.values()
        moment += len(felt.in_hand), len(felt.tabled)
        self._times_seen[moment] += 1
        if self._times_seen[moment] > MOST_REPEATS:
            raise Stuck("the screen and the felt disagree")
        if report := next_report(view, felt, self.incident, self.floor_answers):
            self.report(report.key, **report.answers)
            return
        match view.step.kind:
            case "load" | "seat_players" if broke := self._broke():
                self.report("top_up", seat=broke[0], amount=self._chips_for(REBUY))
            case "seat_players":
                self.seat_players()
            case "race":
                self._race(view.step.seat or 0)
            case "count_stack":
                self.report("counted", amount=self._chips_for(REBUY))
            case "load" if (bust := offer(view, "bust")) and self.chance.random() < BUSTING:
                self.report("bust", seat=self.chance.choice(bust.asks[0].options).value)
            case kind if kind in ONE_KEY:
                self.report(ONE_KEY[kind])
            case "load":
                self.tightness = self.chance.choice([0.1, 0.3, 0.6])
                self.report("start")
            case "floor" if self.at_a_bad_beat:
                self.report("confirm_jackpot", amount=JACKPOT)
            case "floor":
                self.report("overrule" if view.choices[0].asks else "uphold")
            case "key_card" if self.asked_place().street < felt.street:
                self.key_card()
            case "deal" | "key_card" | "act" | "show" if self.street_is_due:
                self.draw()
            case "act" | "show" if view.cards_only:
                self.incident = None
                self._play_cards_only()
            case "act" | "show":
                self.incident = None
                self.answer()
            case _:
                self.answer()

    def _play_cards_only(self) -> None:
        """Nobody sees the chips, so the players just fold by chance, and the rest show."""
        view, felt = self.view, self.felt
        if self._round != (view.hand, felt.street):
            self._round = view.hand, felt.street
            self._to_fold = [s for s in felt.in_hand if self.chance.random() < self.tightness / 2]
        if folding := [seat for seat in self._to_fold if self._giving_up(seat)]:
            self.pause(1)
            self.throw_in(folding[0])
            if key := self._giving_up(folding[0]):
                self.report(key)
        elif self.may_deal_on:
            self.pause(1)
            self.deal_on()
        else:
            self.report(f"show_{next(s for s in felt.in_hand if self.offered(f'show_{s}'))}")

    def _giving_up(self, seat: int) -> str | None:
        """The key that folds or mucks this hand, if it is one that a player may give up now."""
        step = self.view.step
        keys = [f"fold_{seat}", f"muck_{seat}", *(["fold", "muck"] if step.seat == seat else [])]
        return next(filter(self.offered, keys), None) if step.kind in ("act", "show") else None

    def may_throw_in(self, seat: int) -> bool:
        return MUCK in self.rig.spots and bool(self._giving_up(seat))

    def throw_in(self, seat: int) -> None:
        """Put a hand in the muck. It comes back if the muck's reader does not give it up."""
        if self.may_throw_in(seat):
            before = self.view
            self.felt.mucked.append(seat)
            self.landings.follow(mucking=True)
            self.landings.settle()
            self.pressed(before, "muck", {})

    @property
    def may_deal_on(self) -> bool:
        """With cards only, whether a draw would end the betting and begin the next street."""
        return self.offered("end_round") and self.screen_street == self.felt.street

    def deal_on(self) -> None:
        if self.view.step.warns:  # the stub is short
            self.report("end_round")
        else:
            self.draw()

    def seat_players(self) -> None:
        """Seat the missing players, and deal back in those who are sitting out."""
        for seat, (name, big_bets) in PLAYERS.items():
            if self.view.seats[seat - 1].state == "empty":
                chips = (
                    {}
                    if self.view.level or self.view.cards_only
                    else {"amount": self._chips_for(big_bets)}
                )
                self.report("sit", seat=seat, name=name, **chips)
            elif self.view.seats[seat - 1].state == "out" and self.offered("deal_in"):
                self.report("deal_in", seat=seat)

    def _chips_for(self, big_bets: float) -> int:
        return self.felt.in_chips(int(big_bets * self.felt.terms.stakes.big_bet))

    def _broke(self) -> list[int]:
        """The seats that are out of chips and may buy in again."""
        if not self.offered("top_up"):
            return []
        return [seat for seat in self.felt.stacks if not self.felt.to_bet(seat)]

    def key_card(self) -> None:
        if self.view.step.facing != "up" and self.view.step.seat:
            self.felt.table(self.view.step.seat)  # the person may have pressed Show
        super().key_card()

    def _race(self, seat: int) -> None:
        stack, chip = self.felt.stacks[seat], self.felt.terms.stakes.chip
        kept = self._raced.get(seat)
        if kept is None or kept % chip or abs(kept - stack) >= chip:  # left from an earlier race
            self._raced = race(self.felt.stacks, chip, self.chance)
        self.report("race_up" if self._raced.pop(seat) > stack else "race_down")

    def hurry(self) -> None:
        """The floor ends the level or the break that is on a tournament's clock."""
        if self.can_hurry and (level := self.view.level):
            self.report("set_clock", level=level.number, minutes=0)

    @property
    def can_hurry(self) -> bool:
        level, last = self.view.level, len(spread_in_play(self.rig).levels)
        return bool(level and (level.on_break or level.number < last) and self.offered("set_clock"))

    @property
    def street_is_due(self) -> bool:
        return bool(self.felt.due) and self.screen_street == self.felt.street

    def deal(self) -> None:
        self._draws += 1
        super().deal()

    def draw(self) -> None:
        """Draw one card, whether or not one is due."""
        self.follow_screen()
        step, felt = self.view.step, self.felt
        if step.kind == "errand" and "card" in step.words.values:
            self.rig.load([self._new_card(step.words.values["card"])])
        if not self.rig.shoe.cards:
            self.rig.load(self.rig.cards())
        if self.may_deal_on and not step.warns:
            felt.begin_street(len(self.rig.shoe.cards))
        card = self.rig.shoe.pull()
        self._draws += 1
        if step.kind == "reshuffle":
            self.rig.shoe.cards.append(card)  # the shoe is open, so no draw counts
        elif self.view.stub is not None:
            felt.unplaced.append(card)
            felt.lay_unplaced_cards()
        self.rig.settle()
        self.landings.follow()

    def _new_card(self, face: str) -> SimCard:
        """For enrolment: a card with a tag that no deck has yet."""
        sim, name = self.rig.sim, self.view.deck or ""
        if sim.kind == "camera":
            return next(card for card in self.rig.cards() if card.face == face)
        tags = (sim.decks.get(name) or sim.decks["blue"]).faces
        old = next(tag for tag in tags if tags[tag] == face)
        new = old[:-8] + self.chance.randbytes(4).hex()
        sim.decks[name] = Deck(name, {new if tag == old else tag: tags[tag] for tag in tags})
        return SimCard(face, new, name)
