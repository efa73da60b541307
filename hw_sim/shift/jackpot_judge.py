"""The judge of jackpots: each is named once, to the right players, and never too soon."""

from collections import Counter, defaultdict
from collections.abc import Callable

from controller.rules.words import English
from controller.table.view import TableView
from hw_sim.shift import jackpot_rules as rules
from hw_sim.shift.games import Score, high
from hw_sim.shift.jackpot_rules import Beat
from hw_sim.shift.judge import DEALT_IN, Judge, shares_of

ROUNDING = 3.0  # seconds by which the screen's time left may be out


class JackpotJudge:
    def __init__(self, judge: Judge, situations: Counter[str], now: Callable[[], float]) -> None:
        self.felt, self.violation = judge.felt, judge.violation
        self._situations, self._now = situations, now
        self.paid = Counter[int]()  # by seat, since the soak began
        self.bad_beats: list[tuple[int, str, int]] = []  # hand, name and amount
        # By name and period's start: each qualifying hand's score, number and seats, in order.
        self.high_hands = defaultdict[tuple[str, float], list[tuple[Score, int, tuple[int, ...]]]](
            list
        )
        self._rulings: dict[Beat, int] = {}  # in this hand; 0 is a denial
        self._won_at = 0.0  # when a tabled hand first stood to win this one
        self._to_verify: set[str | None] = set()

    def shown(self, view: TableView) -> None:
        """Check every view for a hint of a bad beat while a live hand is still face down."""
        hinted = view.stub is not None and (view.bad_beats or "bad_beat" in view.floor_for)
        live = [
            seat.number for seat in view.seats if seat.state in DEALT_IN
        ]  # a muck may be a slip
        if hinted and not self.felt.tabled.issuperset(live):
            self.violation("a bad beat was named before the hands were tabled")
        tabled = any(seat.cards and seat.cards[0].up for seat in view.seats)
        if tabled and (hinted or view.step.kind == "payout"):
            self._won_at = self._won_at or self._now()
        if hinted:
            self._to_verify.add(view.deck)
        elif view.step.kind == "verify_deck":
            self._to_verify.discard(view.deck)

    def dealing(self, view: TableView) -> None:
        self._rulings, self._won_at = {}, 0.0
        if view.deck in self._to_verify:
            self.violation("the deck of a bad beat was to be dealt again with no verification")
            self._to_verify.discard(view.deck)
        self._to_beat(view)

    def ruling(self, view: TableView, amount: int) -> None:
        """Check the bad beat that the floor is about to confirm for this amount, or deny with 0."""
        [named] = view.bad_beats
        losers, winners = (
            [share for share in named.shares if share.half.template == part]
            for part in ("Loser", "Winner")
        )
        beat = Beat(
            English().spell(named.name),
            tuple(share.seat for share in losers),
            tuple(share.seat for share in winners),
            (high(losers[0].cards), high(winners[0].cards)),
        )
        if beat not in rules.bad_beats(self.felt):
            self.violation(f"wrong bad beat: {beat} for {rules.bad_beats(self.felt)}")
        self._rulings[beat] = amount

    def paying(self, view: TableView) -> None:
        """Check the shares on the screen, and enter this hand's jackpots. Pay is pressed next."""
        felt, due = self.felt, []
        if not felt.terms.jackpots:
            return
        for beat in rules.bad_beats(felt):
            if beat not in self._rulings:
                self.violation(f"a bad beat was missed: {beat}")
            amount = self._rulings.get(beat, 0)
            self.bad_beats.append((view.hand, beat.name, amount))
            due += [rules.shares(felt, beat, amount)] if amount else []
            self._situations["bad_beats_confirmed" if amount else "bad_beats_denied"] += 1
            self._situations["bad_beats_with_ties"] += len(beat.losers + beat.winners) > 2
            self._situations["bad_beats_with_side_pots"] += len(view.pots) > 1
        if (shown := [+shares_of(beat) for beat in view.bad_beats]) != due:
            self.violation(f"wrong shares of a bad beat: {shown} for {due}")
        self.paid += sum(due, Counter())
        self._enter_high_hand(view.hand)
        self._count_near_misses()

    def _enter_high_hand(self, hand: int) -> None:
        score, seats = rules.best_winner(self.felt)
        for jackpot in rules.offered(self.felt, "high_hand"):
            if seats and rules.big_enough(self.felt, jackpot) and score >= rules.least(jackpot):
                earlier = self.high_hands[jackpot.name, rules.period(jackpot, self._won_at)[0]]
                self._situations["high_hands"] += 1
                equalled = any(score == other for other, *_ in earlier)
                self._situations["high_hands_equalled"] += equalled
                earlier.append((score, hand, seats))

    def _count_near_misses(self) -> None:
        beat = rules.best_loser(self.felt)
        for jackpot in rules.offered(self.felt, "bad_beat") if beat else ():
            assert beat
            lost, needed = beat.scores[0], rules.least(jackpot)
            self._situations["bad_beats_of_the_least_hand"] += lost == needed
            self._situations["near_misses_by_rank"] += lost[0] == needed[0] and lost < needed
            small = not rules.big_enough(self.felt, jackpot)
            self._situations["near_misses_by_pot_or_players"] += lost >= needed and small

    def _to_beat(self, view: TableView) -> None:
        jackpots = rules.offered(self.felt, "high_hand")
        shown = [each for each in view.jackpots if each.kind == "high_hand"]
        if [each.name for each in shown] != [each.name for each in jackpots]:
            self.violation("the wrong high-hand jackpots are on the screen")
            return
        for jackpot, on_screen in zip(jackpots, shown, strict=True):
            since, until = rules.period(jackpot, self._now())
            hands = self.high_hands.get((jackpot.name, since), [])
            leads = "beat" in on_screen.needs.template
            ranks = on_screen.needs.values["hand"].values["ranks"].split() if leads else []
            best = max((score for score, *_ in hands), default=())
            if leads != bool(hands) or (leads and not _has_ranks(best, ranks)):
                self.violation(f"wrong high hand to beat: {ranks} for {best}")
            if abs((on_screen.seconds or 0) - (until - self._now())) > ROUNDING:
                self.violation("wrong time left for the high hand")


def _has_ranks(score: Score, ranks: list[str]) -> bool:
    """Whether five ranks make this hand, in one suit or in several."""
    letters = [rank.replace("10", "T") for rank in ranks]
    suits = "ccccc", "cdddd"
    return any(high([*map("".join, zip(letters, each, strict=True))]) == score for each in suits)
