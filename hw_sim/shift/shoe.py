"""A dealer at the shoe: drawing, reshuffling, and keying or counting the cards that are out."""

from contextlib import suppress

from hw_sim.rig import PACE, Refused
from hw_sim.shift.rules import COMMON, Place, place_of
from hw_sim.shift.screen import AtTheScreen, Stuck

SHUFFLING = 20.0  # seconds


class AtTheShoe(AtTheScreen):
    def deal(self) -> None:
        if len(self.rig.shoe.cards) < 2:
            raise Stuck("the screen asked for the deck's last card")
        self.felt.lay(self.felt.due[0], self.rig.shoe.pull())
        self.rig.settle()
        self.landings.follow()

    def deal_rest(self) -> None:
        """Deal the rest of the street from habit, without a look at the screen."""
        while self.felt.due:
            self.deal()

    @property
    def in_step(self) -> bool:
        """Whether the screen asks for the same card that is due on the felt."""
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
        """Tell a screen that is behind that the street is out, sometimes trying a bet first."""
        bet = self.view.keys.get("call")
        if bet and bet.refusal and len(self.felt.with_chips) > 1 and self.chance.random() < 0.5:
            with suppress(Refused):
                self.rig.key(bet.key)
            if self.view.step.kind != "deal":
                return  # the shoe has caught up meanwhile
            in_sight = *self.view.choices, *self.view.keys.values()  # on Next, if the beam is out
            if not any(each.key == "street_is_out" for each in in_sight):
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

    def down_card(self, seat: int) -> str:
        """Any down card of this seat that is not on the screen. Nobody can tell their order."""
        cards = self.view.seats[seat - 1].cards  # an upcard that was keyed wrong may be any face
        shown = {card.face for n, card in enumerate(cards) if place_of(seat, n).facing == "down"}
        left = [card for card in self.felt.down_cards(seat) if card not in shown]
        untried = [card for card in left if card not in self.felt.keyed]
        if not left:
            raise Stuck("the screen asks for a down card, and has them all")
        return self.chance.choice(untried or left)

    def key_card(self) -> None:
        step = self.view.step
        if self.rig.spots:
            # A real press names the prompt that it answers, and is refused once that has gone.
            self.landings.settle() if self.chance.random() < 0.7 else self.rig.wait(PACE)
            if self.view.step != step:
                return
        if step.facing in ("down", None):
            face = self.down_card(step.seat or 0)
        else:
            face = self.asked_card()
            self.clean &= step.proof
            self.cards_keyed += not step.proof
        self.felt.keyed.add(face)
        self.key("key_card", card=face)

    def _count(self) -> None:
        felt = self.felt
        begun = {place.street for place in felt.cards if place.facing != "burn"}
        burned = any(p.facing == "burn" and p.street not in begun for p in felt.cards)
        counts = {f"seat{seat}": len(felt.hand(seat)) for seat in felt.paid}
        self.key("count", **counts, common=len(felt.common), burned=int(burned))
