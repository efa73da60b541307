"""The judge of what outlasts a hand: the rotation, the clock, the books and the places."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping
from math import ceil

from controller.table.dealer_view import DealerView
from controller.table.terms import Spread, Terms
from hw_sim.shift.judge import Judge
from hw_sim.shift.payout import rake_and_drop
from hw_sim.shift.schedule import Reading, Schedule
from hw_sim.shift.standings import Standings
from hw_sim.shift.time_charge import Periods

ROUNDING = 1.5  # seconds: the screen shows whole ones, and a press takes a moment
GIVEN_BACK = 10  # the most seconds that a power cut may add to a level

Figures = Counter[tuple[object, ...]]  # cents or hands, keyed by what they count


class ScheduleJudge:
    def __init__(self, judge: Judge, spread: Spread, now: Callable[[], float]) -> None:
        self.felt, self.violation, self._now = judge.felt, judge.violation, now
        self.games = Figures()  # by the menu's name, the game, the stakes and the column
        self.books = Counter[str]()  # since the soak began, by the report's columns
        self.places: dict[str, int] = {}  # each player's place in every finished tournament
        self.situations = Counter[str]()  # how often each came up, for the soak's result
        self.saw_it_all = True
        self._at_last_close: Counter[str] | None = Counter()
        self.periods = Periods(now)
        self.open(spread)
        self._announced = _what_to_announce(self.felt.terms)

    def open(self, spread: Spread) -> None:
        """Start afresh with a game that has been chosen from the menu."""
        if _charge(spread.terms) != _charge(self.felt.terms):
            self.periods.lapse()
        if spread.terms.cards_only != self.felt.terms.cards_only:
            self.books_closed()
        self.schedule = Schedule(spread, self._now)
        self.places_are_final = False
        self.standings = Standings()
        self.names: dict[int, str] = {}  # by seat, the players still in the tournament
        self.look_ahead()

    def look_ahead(self) -> None:
        """Give the felt the terms of the next hand."""
        self.felt.terms = self.schedule.terms()

    def take_over(self, view: DealerView, spread: Spread) -> None:
        """Adopt the screen's place in the rotation, when the judge did not see how it got there."""
        self.open(spread)
        if spread.rotation and view.hands_left:
            turn = spread.rotation.index(view.game) + 1
            self.schedule.paid = turn * spread.hands - view.hands_left
        self.look_ahead()

    def stop_checking_totals(self) -> None:
        """Stop checking the totals, because hands were played that the judge did not see."""
        self._announced, self._at_last_close = _what_to_announce(self.felt.terms), None
        self.saw_it_all = False

    # The game

    def game(self, view: DealerView) -> None:
        terms, schedule = self.felt.terms, self.schedule
        limits = terms.stakes.small_bet, terms.stakes.big_bet
        for what, shown, right in (
            ("menu's entry", view.spread, terms.name),
            ("game", view.game, terms.game),
            ("stakes", view.limits, limits),
            ("kind of limit", view.spread_limit, terms.stakes.spread_limit),
            ("count of hands left", view.hands_left, schedule.hands_left),
            ("next game", view.next_game, schedule.next_game),
            ("currency", view.currency, "" if schedule.clock else terms.currency),
        ):
            if shown != right:
                self.violation(f"wrong {what} on the screen: {shown!r} for {right!r}")
        self.clock(view)

    def announcing(self, view: DealerView) -> None:
        self.game(view)
        self._announced = _what_to_announce(self.felt.terms)
        self.situations["announcements"] += 1

    def dealing(self, view: DealerView) -> None:
        """Check that a hand may begin, just before Deal is pressed."""
        felt, clock = self.felt, self.schedule.clock
        self.game(view)
        if _what_to_announce(felt.terms) != self._announced:
            self.violation("a change of game, stakes or level was not announced")
            self._announced = _what_to_announce(felt.terms)
        if felt.terms.time_in_advance and self.periods.owing(felt.stacks):
            self.violation("a hand was to be dealt before the time charge was taken")
        if clock:
            self.check_places(view)
            if clock.read().on_break and not self.schedule.misdealt:
                self.violation("a hand was to be dealt in a break")
            if any(chips != felt.in_chips(chips) for chips in felt.stacks.values()):
                self.violation("a hand was to be dealt before the chip race")

    def dealt(self) -> None:
        if self.schedule.clock and not self.begun:
            self.schedule.clock.run(True)

    def voided(self) -> None:
        felt, schedule = self.felt, self.schedule
        self._count("Hands", 1)
        schedule.begun = True
        schedule.misdealt = None if felt.void_due == "fouled_deck" else felt.terms.level
        self.look_ahead()

    def charging(self, seats: list[int]) -> None:
        """Check the seats from which the screen asks for the time charge."""
        felt = self.felt
        right = (
            self.periods.owing(felt.stacks) if felt.terms.time_in_advance else sorted(felt.stacks)
        )
        if seats != right:
            self.violation(f"wrong seats for the time charge: {seats} for {right}")

    def paid(self) -> None:
        """Count a hand whose pots have been pushed, and put out whoever has bust."""
        felt = self.felt
        self._count("Hands", 1)
        house = rake_and_drop(felt)
        for column, amount in zip(("Rake", "Drop"), house, strict=True):
            self._count(column, amount)
            self.books[column] += amount
        self.situations[felt.terms.game] += 1
        self.situations["hands_in_rotation"] += bool(self.schedule.spread.rotation)
        self.situations["hands_with_small_change"] += sum(house) != felt.in_chips(sum(house))
        self.situations["hands_at_spread_limit"] += felt.terms.stakes.spread_limit
        self.situations["hands_with_ante_chips"] += bool(felt.terms.stakes.ante_chip)
        self.situations["hands_dead_for_absence"] += len(felt.dead)
        self.schedule.paid += 1
        self.schedule.begun, self.schedule.misdealt = True, None
        # A player who has lost everything began the hand with exactly what that player put in.
        out = {seat: felt.paid[seat] for seat in self.names if not felt.stacks[seat]}
        if felt.terms.cards_only:
            self.situations["hands_with_cards_only"] += 1
            out = {}  # until the dealer says so
        self.situations["out_together"] += len(out) > 1
        self.situations["tied_places"] += len(set(out.values())) < len(out)
        self.go_out(out)
        self.look_ahead()

    def _count(self, column: str, amount: int) -> None:
        terms = self.felt.terms
        limit = "spread" if terms.stakes.spread_limit else "fixed"
        self.games[terms.name, terms.game, terms.stakes.small_bet, limit, column] += amount

    # A tournament

    def clock(self, view: DealerView, given_back: float = 0) -> None:
        clock, shown = self.schedule.clock, view.level
        if not clock or not shown:
            if clock or shown:
                self.violation("a level was wrongly shown or left out")
            return
        if self.over:
            return
        reading = Reading(shown.number, shown.on_break, shown.seconds)
        if not -ROUNDING < clock.ahead_of(reading) < ROUNDING + given_back:
            self.violation(f"wrong clock: {reading} for {clock.read()}")
            clock.set(reading)
        if shown.running != clock.running:
            self.violation("the clock was wrongly running or stopped")

    def clock_stopped(
        self, view: DealerView, given_back: float = 0, *, running: bool = False
    ) -> None:
        """Check the clock after a stop. A power cut may add up to `given_back` seconds."""
        if (clock := self.schedule.clock) and (shown := view.level):
            clock.run(running)
            self.clock(view, given_back)
            if given_back:
                clock.set(Reading(shown.number, shown.on_break, shown.seconds))

    def on_break(self, view: DealerView) -> None:
        self.clock(view)
        clock = self.schedule.clock
        if not (clock and clock.read().on_break) or self.schedule.misdealt:
            self.violation("a break was called that is not due")

    def enter(self, seat: int, name: str) -> None:
        self.names[seat] = name
        self.standings.enter(name)
        chip = self.felt.terms.stakes.chip  # a late entrant's stack is rounded up to this chip
        self.felt.stacks[seat] = chips = ceil(self.schedule.spread.starting_chips / chip) * chip
        self.books["Buy-ins"] += 0 if self.felt.terms.cards_only else chips

    def go_out(self, chips: Mapping[int, int]) -> None:
        """Put these seats out together, placed by these chips."""
        if not chips:
            return
        self.standings.go_out({self.names.pop(seat): chips[seat] for seat in chips})
        for seat in chips:
            del self.felt.stacks[seat]
            self.felt.miscounted.discard(seat)
        if self.over:
            self.places |= self.standings.places

    @property
    def begun(self) -> bool:
        return self.schedule.begun

    @property
    def over(self) -> bool:
        return bool(self.schedule.clock) and self.begun and len(self.names) < 2

    def check_places(self, view: DealerView) -> None:
        """Check the finishing places on the screen, between hands."""
        places = self.standings.places
        for seat in view.seats:
            if seat.place != (right := places.get(seat.name, 0)):
                self.violation(f"wrong place for seat {seat.number}: {seat.place} for {right}")
        if {seat.name for seat in view.seats if not seat.place} - {""} != set(self._unplaced):
            self.violation("the screen has other players left in than the felt")

    @property
    def _unplaced(self) -> Collection[str]:
        return () if self.over else self.names.values()

    # The books

    def books_closed(self) -> Counter[str] | None:
        """Close the books. Returns the sums since the last close, or None if some were unseen."""
        before, self._at_last_close = self._at_last_close, self.books.copy()
        if before is None:
            return None
        since = self.books.copy()
        since.subtract(before)
        return since

    def shift_closed(self, view: DealerView) -> None:
        self.periods.stop()
        self.places_are_final, self.schedule.misdealt = bool(self.standings.places), None
        if self.felt.terms.cards_only:
            return  # no books are kept
        shown: dict[str, int] = {}
        for words in view.step.details:
            shown.update(words.values)
            shown[words.template.split(" {")[0]] = words.values.get("amount", 0)
        if shown["difference"]:
            self.violation("the shift's books do not balance")
        if (books := self.books_closed()) is None:
            return
        for column, name in BOOKS.items():
            if (amount := shown.get(name, 0)) != books[column]:
                self.violation(f"wrong books: {column} {amount} for {books[column]}")


# Each of the report's columns, and what the screen's words call it when a shift is closed.
BOOKS = {
    "Buy-ins": "bought",
    "Cash-outs": "cashed",
    "Rake": "rake",
    "Drop": "Drop",
    "Time charges": "time",
    "Chip races": "Chip races",
}


def _charge(terms: Terms) -> tuple[int, bool]:
    return terms.time_charge, terms.time_in_advance


def _what_to_announce(terms: Terms) -> tuple[object, ...]:
    """What the players must be told, if it changes."""
    return terms.game, terms.stakes, terms.level
