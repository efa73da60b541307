"""A simulated cash game between hands: players come and go, and dealers change."""

from random import Random

from hw_sim.rig import Rig, offer
from hw_sim.shift.schedule_judge import ROUNDING, ScheduleJudge


class Seating:
    def __init__(self, rig: Rig, schedule_judge: ScheduleJudge, chance: Random) -> None:
        self.rig, self.felt, self.chance = rig, schedule_judge.felt, chance
        self.schedule_judge, self._books, self._periods = (
            schedule_judge,
            schedule_judge.books,
            schedule_judge.periods,
        )
        self.wanted = 6  # players

    def step(self) -> None:
        rig = self.rig
        match rig.view.step.kind:
            case "sign_in" | "closed":
                rig.key("sign_in", language=rig.view.language)
                self._periods.resume()
            case "verify_deck":
                self.verify_deck()
            case "count_stack":
                rig.key("counted", amount=self.felt.stacks[rig.view.step.seat or 0])
            case "time_charge":
                self._take_time()
                self.fill_seats()
            case _:
                self.wanted = max(self.wanted, 2)
                self.fill_seats()

    def wait_out_period_change(self) -> None:
        """Wait out the end of a half period, where a press could count on either side."""
        while self._periods.near_a_change(ROUNDING):
            self.rig.wait(ROUNDING)

    def _take_time(self) -> None:
        rig, felt = self.rig, self.felt
        self.wait_out_period_change()
        excuse = offer(rig.view, "excuse")
        seats = [int(option.value) for option in excuse.asks[0].options] if excuse else []
        self.schedule_judge.charging(seats)
        if self.chance.random() < 0.2:
            self.schedule_judge.situations["seats_excused"] += 1
            self._periods.settle([excused := seats.pop(self.chance.randrange(len(seats)))])
            rig.key("excuse", seat=excused)
        for seat in seats:
            charge = min(felt.stacks[seat], felt.terms.time_charge)
            if charge != min(rig.view.seats[seat - 1].stack or 0, felt.terms.time_charge):
                self.recount(seat)  # a short stack pays what it has, so the record must be right
            felt.stacks[seat] -= charge
            self._books["Time charges"] += charge
        if seats:
            rig.key("time_taken")
        if felt.terms.time_in_advance:
            self.schedule_judge.situations["time_in_advance"] += 1
            self._periods.settle(seats)
            self._periods.collected(felt.terms.time_minutes)

    def verify_deck(self) -> None:
        rig = self.rig
        # Cards that are missing from the count go through again.
        cards = rig.cards()
        for _ in range(4):
            rig.load(cards)
            while rig.shoe.cards:
                rig.pull()
            refusal = rig.view.keys["next"].refusal
            if refusal is None:
                rig.key("verified")
                return
            cards = [card for card in cards if card.face in refusal.values.get("cards", ())]
        rig.key("by_hand")

    def buy_in(self) -> int:
        """A random buy-in. It is often short, so that there are all-ins and side pots."""
        stakes = self.felt.terms.stakes
        most = stakes.big_bet * self.chance.choice([1, 4, 10, 40]) // stakes.chip
        return self.chance.randint(1, most) * stakes.chip

    def sit(self, seat: int, chips: int) -> None:
        self.wait_out_period_change()
        self._buy("sit", seat, chips)
        self._periods.sat(seat)

    def _buy(self, key: str, seat: int, chips: int) -> None:
        self.felt.stacks[seat] = self.felt.stacks.get(seat, 0) + chips
        if not self.felt.terms.cards_only:
            self._books["Buy-ins"] += chips
            self.rig.key(key, seat=seat, amount=chips)
        elif key == "sit":
            self.rig.key(key, seat=seat)

    def leave(self, seat: int) -> None:
        self.felt.miscounted.discard(seat)
        if not self.felt.terms.cards_only:
            self._books["Cash-outs"] += self.felt.stacks[seat]
        self.rig.key("cash_out", seat=seat, amount=self.felt.stacks.pop(seat))
        self._confirm()
        if not self.felt.stacks:
            self._periods.lapse()

    def recount(self, seat: int) -> None:
        self.rig.key("recount", seat=seat, amount=self.felt.stacks[seat])
        self._confirm()

    def _confirm(self) -> None:
        if self.rig.view.step.kind == "query":
            self.rig.key("amount_is_right")

    def fill_seats(self) -> None:
        """Top up or remove players who are broke, and seat the number of players wanted."""
        rig, felt, stacks = self.rig, self.felt, self.felt.stacks
        for seat, chips in list(stacks.items()):
            broke = not felt.to_bet(seat)
            recorded = chips if felt.terms.cards_only else rig.view.seats[seat - 1].stack
            if not broke and not felt.in_chips(recorded or 0):
                self.recount(seat)
            elif broke and chips and not felt.terms.cards_only and self.chance.random() < 0.5:
                continue  # small change keeps the seat, but buys no hand
            elif broke and (seat in felt.miscounted or self.chance.random() < 0.5):
                self.leave(seat)
            elif broke:
                self._buy("top_up", seat, self.buy_in())
            elif rig.view.seats[seat - 1].state == "out":
                rig.key("deal_in", seat=seat)
        while len(stacks) > self.wanted:
            self.leave(self.chance.choice(list(stacks)))
        while len(stacks) < self.wanted:
            self.sit(self.chance.choice(self._empty()), self.buy_in())

    def _empty(self) -> list[int]:
        return [seat for seat in range(1, 9) if seat not in self.felt.stacks]

    def come_and_go(self) -> None:
        rig, felt, chance = self.rig, self.felt, self.chance
        if chance.random() < 0.1:
            self.wanted = chance.choice([2, 3, 4, 5, 6, 6, 7, 7, 8, 8, 8])
        self.fill_seats()
        seat = chance.choice(list(felt.stacks))
        match chance.randrange(40):
            case 0 if empty := self._empty():
                other = chance.choice(empty)
                felt.stacks[other] = felt.stacks.pop(seat)
                felt.miscounted = {other if s == seat else s for s in felt.miscounted}
                self._periods.moved(seat, other)
                rig.key("move", seat=seat, other=other)
            case 1 if len(felt.stacks) > 2:
                rig.key("sit_out", seat=seat)
            case 2:
                who = "Dealer 2" if rig.view.dealer == "Dealer 1" else "Dealer 1"
                rig.key("sign_in", who, language=rig.view.language)
            case 3 | 4:
                self.leave(seat)
                self.fill_seats()
