"""The judge of a hand, who compares the screen with the felt and records each violation."""

from collections import Counter
from collections.abc import Iterator, Mapping

from controller.rules.words import Words
from controller.table.dealer_view import DealerView, Offer
from controller.table.view import PotView
from hw_sim.shift.betting import Turn
from hw_sim.shift.felt import Felt
from hw_sim.shift.games import GAMES
from hw_sim.shift.payout import main_pot_ways, payout, ranked
from hw_sim.shift.players import Choice
from hw_sim.shift.rules import UPCARDS

DEALT_IN = ("live", "all_in")
EXTRA_PRESSES = 2  # Deal and Pay


class Judge:
    def __init__(self, felt: Felt) -> None:
        self.felt = felt
        self.violations: list[str] = []
        self.settled = 0
        self.voids = Counter[str]()
        self.clean_hands = self.most_extra_presses = 0
        self.hand = 0
        self.dealt_rightly = False  # if so, no view may show a card at a seat that does not hold it

    def violation(self, text: str) -> None:
        entry = f"hand {self.hand}: {text}"
        if entry not in self.violations[-5:]:
            self.violations.append(entry)

    def shown(self, view: DealerView) -> None:
        """Check every view sent to the screen for a leaked or misplaced card."""
        self.hand = view.hand
        if view.stub is None:
            return  # no hand is in play
        felt = self.felt
        if hidden := set(_faces(view)) - felt.seen - felt.mistapped:
            self.violation("a hidden card was shown")
            felt.seen.update(hidden)
        if self.dealt_rightly and felt.unconfirmed.intersection(_faces(view)) - felt.mistapped:
            self.violation("an upcard was shown that was neither sighted nor proved")
        for seat in view.seats if self.dealt_rightly else ():
            faces = {card.face for card in seat.cards} - {None, *felt.mistapped}
            if faces and not faces.issubset(felt.hand(seat.number)):
                self.violation(f"a wrong card was shown at seat {seat.number}")

    def turn(self, view: DealerView, turn: Turn | None) -> None:
        """Check that the screen asks the right seat to act, or none if the round is over."""
        asked = view.step.seat if view.step.kind == "act" else None
        if turn is None and asked:
            self.violation(f"seat {asked} was asked to act after the round was over")
        elif turn and not asked:
            self.violation(f"the round was ended before seat {turn.seat} had acted")
        elif turn and asked != turn.seat:
            verb = "act" if self.felt.round.last_to_act else "open"
            self.violation(f"seat {asked} was wrongly asked to {verb}, for seat {turn.seat}")
        elif turn:
            self._offers(view, turn)
            self._amounts(view, turn)
            self._chips(view)
            misdeal = any(offer.key == "misdeal" for offer in view.menus["floor"])
            if misdeal != self.felt.round.misdeal_in_time:
                self.violation("a misdeal was wrongly allowed, or out of time")

    def opener(self, view: DealerView) -> None:
        """With cards only, check the seat and the amounts that a round's one step names."""
        betting, stakes = self.felt.round, self.felt.terms.stakes
        sizes = [stakes.big_bet if betting.street > 4 else stakes.small_bet]
        if stakes.spread_limit or (betting.street == 4 and betting.paired):
            sizes = [stakes.small_bet, stakes.big_bet]
        right = [stakes.bring_in] * (betting.street == 3) + sizes
        if view.step.seat != betting.opener:
            self.violation(f"seat {view.step.seat} was wrongly asked to open, for {betting.opener}")
        if (named := _amounts(view.step.words, *view.step.details)) != right:
            self.violation(f"a round named the amounts {named}, for {right}")

    def alarms(self, view: DealerView) -> None:
        """Check a hand in which nothing has gone wrong."""
        if view.alarms:
            self.violation(f"a clean hand raised the alarm “{view.alarms[0].template}”")

    def wrong_seat(self, view: DealerView, seat: int, other: int) -> None:
        """Check the screen a second after the card for `seat` came to rest at `other`."""
        if not any(alarm.values == {"seat": seat, "other": other} for alarm in view.alarms):
            self.violation(f"seat {seat}'s upcard lay at seat {other}, and raised no alarm")

    def _offers(self, view: DealerView, turn: Turn) -> None:
        seat, costs, bets = turn
        offered = {
            offer.key: offer.label.values.get("amount", 0)
            for offer in (*view.keys.values(), *view.choices)
            if offer.key in ("fold", "call", "bet", "bet_big", "all_in") and not offer.refusal
        }
        # A wager is named by the street's total, and a call by the chips that it takes.
        mine = self.felt.bets.get(seat, 0)
        lawful: dict[str, int] = {
            act: chips + mine if act.startswith("bet") else chips for act, chips in costs.items()
        }
        recorded = self.felt.in_chips(view.seats[seat - 1].stack or 0)
        if recorded <= max(*costs.values(), *bets[-1:], 0):
            lawful["all_in"] = recorded
        if offered != lawful:
            self.violation(f"seat {seat} was offered {offered}, and the rules give {lawful}")
        elif view.step.words.values.get("amount") not in (None, costs.get("call")):
            self.violation(f"seat {seat} was told a wrong amount to call")

    def _amounts(self, view: DealerView, turn: Turn) -> None:
        """At spread limit, six amounts or fewer each have a key, and any can be typed."""
        mine = self.felt.bets.get(turn.seat, 0)
        lawful = [mine + chips for chips in turn.bets] if 1 < len(turn.bets) <= 6 else []
        offered = [offer.label.values["amount"] for offer in view.choices if offer.small]
        typed = any(offer.key == "bet_to" for offer in view.choices)
        if offered != lawful or typed != (len(turn.bets) > 1):
            self.violation(f"seat {turn.seat} was offered {offered}, and may bet {turn.bets}")

    def skipping(self, offer: Offer, skipped: list[Choice], turn: Turn | None) -> None:
        """Check a key that enters the `skipped` players' acts, and then the act of `turn`."""
        folds = tuple(choice.seat for choice in skipped if choice.key == "fold")
        bring_in = self.felt.street == 3 and skipped[0].seat == self.felt.round.opener
        if offer.folds != folds:
            self.violation(f"{offer.key} says that it folds {offer.folds}, and folds {folds}")
        if any(choice.chips for choice in skipped[bring_in:]):
            self.violation(f"{offer.key} skips a player who is bound to put in chips")
        if offer.seat != (turn and turn.seat):
            self.violation(f"{offer.key} was offered, and the round would end before that seat")
        elif turn:
            lawful = turn.costs.get("call")
            if offer.key.startswith("bet"):
                mine = self.felt.bets.get(turn.seat, 0)
                lawful = turn.costs["bet"] + mine if "bet" in turn.costs else None
            if offer.label.values["amount"] != lawful:
                self.violation(f"{offer.key} names a wrong amount, or is not lawful")

    def _chips(self, view: DealerView) -> None:
        felt = self.felt
        for seat in felt.paid:
            shown = view.seats[seat - 1]
            if shown.bet != felt.bets.get(seat, 0):
                self.violation(f"seat {seat}'s bet is wrong on the screen")
            if shown.stack != felt.stacks[seat] and seat not in felt.miscounted:
                self.violation(f"seat {seat}'s stack is wrong on the screen")
        gathered = sum(felt.paid.values()) - sum(felt.bets.values())
        if sum(pot.amount or 0 for pot in view.pots) != gathered:
            self.violation("the pot is wrong on the screen")

    def reshuffle(self, view: DealerView, in_shoe: int) -> None:
        """Check that the screen asks for a reshuffle exactly when the stub needs one."""
        if (view.step.kind == "reshuffle") != self.felt.needs_reshuffle(in_shoe):
            self.violation(f"a reshuffle was wrongly asked for or left out, with {in_shoe} cards")
        elif view.step.kind == "reshuffle" and names_burns(view) != self.felt.needs_burns(in_shoe):
            self.violation(f"the burns were wrongly shuffled in or left out, with {in_shoe} cards")

    def tabling(self, view: DealerView) -> None:
        """Check that the screen is right to ask for every hand to be turned up."""
        if not self.felt.must_table and not self.felt.as_all_in:
            self.violation("every hand was to be tabled, and the rules do not require it")
        for offers in view.keys.values(), view.choices, *view.menus.values():
            if any(offer.key.startswith("muck") and not offer.refusal for offer in offers):
                self.violation("a hand could be mucked against an all-in")

    def running_out(self) -> None:
        """Check, as the next street begins, that no hand still had to be tabled."""
        if self.felt.must_table:
            self.violation("the hands were not tabled after an all-in")

    def showing(self, view: DealerView) -> None:
        if view.step.seat != self.felt.to_show:
            self.violation(f"seat {view.step.seat} was wrongly asked to show")

    def stub(self, view: DealerView, cards: int) -> None:
        if view.stub != cards:
            self.violation(f"the stub has {cards} cards, and the screen says {view.stub}")

    def cards(self, view: DealerView) -> None:
        felt = self.felt
        if view.common and view.common.face and [view.common.face] != felt.common:
            self.violation("a wrong common card was shown")
        for seat in felt.in_hand:
            real, shown = felt.hand(seat), view.seats[seat - 1].cards
            if len(real) != len(shown):
                self.violation(f"seat {seat} has {len(real)} cards, and the screen {len(shown)}")
                continue
            # A player may turn the down cards up in any order.
            upcards = zip(shown[UPCARDS], real[UPCARDS], strict=True)
            in_place = all(card.face in (None, face) for card, face in upcards)
            if not in_place or not {card.face for card in shown} <= {None, *real}:
                self.violation(f"a wrong card was shown at seat {seat}")

    def paying(self, view: DealerView) -> None:
        # With cards only, a hand that is won by folds may end with the table streets behind.
        if not self.felt.terms.cards_only or len(self.felt.in_hand) > 1:
            self.cards(view)
        if seat := self.felt.to_show:
            self.violation(f"a hand was paid before seat {seat} had shown or mucked")
        if self.felt.void_due:
            self.violation("a hand was paid that the rules make void")
        self._winners(view) if self.felt.terms.cards_only else self._amounts_paid(view)
        self.settled += 1

    def _winners(self, view: DealerView) -> None:
        """With cards only, check who is named, and the order by which side pots are pushed."""
        felt = self.felt
        orders = [ranked(felt, way) for way in GAMES[felt.terms.game].ways]
        first, second = [*(order[0] for order in orders if order), []][:2]
        right = first if set(first) == set(second) else first + second
        named = [share.seat for pot in view.pots for share in pot.shares]
        if named != right:
            self.violation(f"wrong winners: {named} for {right}")
        lines = [line for line in view.step.details if "best first" in line.template]
        due = [order for order in orders if order and len(felt.in_hand) > 2]
        if [_ties(line.values["seats"]) for line in lines] != due:
            self.violation(f"the tabled hands are wrongly ranked, for {due}")

    def _amounts_paid(self, view: DealerView) -> None:
        paid = [shares_of(pot) for pot in reversed(view.pots)]
        taken = view.rake, view.drop
        if sum(pot.total() for pot in paid) + sum(taken) != sum(self.felt.paid.values()):
            self.violation("chips were made or lost")
        due = payout(self.felt)
        if taken != (due.rake, due.drop):
            self.violation(f"wrong rake and drop: {taken} for {due.rake, due.drop}")
        elif _pushed(paid) != _pushed(due.pots):
            self.violation(f"wrong payout: {_pushed(paid)} for {_pushed(due.pots)}")

    def lamps(self, lit: Mapping[int, set[str]]) -> None:
        """Check the High and Low lamps at a payout, as a player would read them."""
        due = payout(self.felt)
        if self.felt.terms.cards_only:  # only the main pot's winners are lit
            due = due._replace(ways=main_pot_ways(self.felt))
        if not due.pots:
            return  # with no ante, a bring-in that nobody calls wins nothing
        for seat in self.felt.paid:
            shown, right = lit.get(seat, set()) & {"high", "low"}, due.ways.get(seat, set())
            # The rake or a one-chip pot may leave a winner with nothing to be lit for.
            unpaid = any(seat in pot and not pot[seat] for pot in due.pots)
            if not (shown <= right if unpaid else shown == right):
                self.violation(f"wrong lamps at seat {seat}: {sorted(shown)} for {sorted(right)}")

    def voided(self, view: DealerView) -> None:
        cause = self.felt.void_due
        back = {share.seat: share.amount for pot in view.pots for share in pot.shares}
        if cause is None:
            self.violation("a hand was voided that the rules would have played")
        elif back != ({} if self.felt.terms.cards_only else self.felt.paid):
            self.violation(f"a void hand gave back {back} for {self.felt.paid}")
        self.voids[cause or "unlawful"] += 1

    def stacks(self, view: DealerView) -> None:
        """Check the stacks on the screen between hands."""
        for seat, chips in self.felt.stacks.items():
            if view.seats[seat - 1].stack == (None if self.felt.terms.cards_only else chips):
                self.felt.miscounted.discard(seat)
            elif seat not in self.felt.miscounted:
                self.violation(f"seat {seat}'s stack is wrong on the screen")
                self.felt.miscounted.add(seat)

    def dealt_in(self, view: DealerView) -> None:
        """Check that nobody was dealt in with only small change."""
        for seat in view.seats:
            began_with = self.felt.paid.get(seat.number, 0) + self.felt.stacks.get(seat.number, 0)
            stakes = self.felt.terms.stakes
            if seat.state in DEALT_IN and began_with < (stakes.ante_chip or stakes.chip):
                self.violation(f"seat {seat.number} was dealt in with no chip to bet")

    def clean_hand(self, extra_presses: int) -> None:
        """Check a clean hand's presses beyond its actions, shows, mucks, reshuffles and proofs."""
        self.clean_hands += 1
        self.most_extra_presses = max(self.most_extra_presses, extra_presses)
        if extra_presses > EXTRA_PRESSES:
            self.violation(f"a clean hand took {extra_presses} presses beyond its actions")


def names_burns(view: DealerView) -> bool:
    return any("burn" in detail.template for detail in view.step.details)


def shares_of(pot: PotView) -> Counter[int]:
    won = Counter[int]()
    for share in pot.shares:
        won[share.seat] += share.amount or 0
    return won


def _pushed(pots: list[Counter[int]]) -> list[dict[int, int]]:
    """The pots as they are pushed, without any share or pot that the rake has left empty."""
    return [dict(+pot) for pot in pots if pot.total()]


def _amounts(*lines: Words) -> list[int]:
    amounts: list[int] = []
    for name, value in (item for line in lines for item in line.values.items()):
        amounts += _amounts(value) if isinstance(value, Words) else [value] * (name != "seat")
    return amounts


def _ties(seats: Words) -> list[list[int]]:
    """Read a line such as "3, 5 = 1, 2"."""
    if "n" in seats.values:
        return [[seats.values["n"]]]
    ahead, behind = _ties(seats.values["one"]), _ties(seats.values["other"])
    return [ahead[0] + behind[0]] if "=" in seats.template else ahead + behind


def _faces(view: DealerView) -> Iterator[str]:
    for seat in view.seats:
        yield from (card.face for card in seat.cards if card.face)
    if view.common and view.common.face:
        yield view.common.face
    if view.step.kind == "payout":
        yield from (face for pot in view.pots for share in pot.shares for face in share.cards)
    for words in (view.step.words, *view.step.details, *view.alarms):
        yield from _named(words)


def _named(words: Words) -> Iterator[str]:
    if "card" in words.values:
        yield words.values["card"]
    yield from words.values.get("cards", ())
