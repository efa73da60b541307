"""The next hand's terms, from the rotation and the tournament clock, and the finishing places.

Everything is worked out afresh from the table's state, so undo and amendments need no extra code.
"""

from collections.abc import Iterator
from dataclasses import replace
from math import inf

from controller.rules.games import GameCode
from controller.rules.words import Words, say
from controller.table import facts
from controller.table.facts import Fact
from controller.table.records import Clock, Finish, Shift, Tournament
from controller.table.state import Table
from controller.table.terms import Level, Spread, Terms

MARK = 10  # seconds between saves of the tournament clock: the most that a power cut adds to it


def follow(table: Table) -> Iterator[Fact]:
    """Between hands, bring the time period, places, terms and smallest chip up to date."""
    shift = table.shift
    if shift.time_half and not (shift.terms.time_in_advance and shift.players):
        yield facts.TimePeriod(0)  # the game broke up; the next pays before its first hand
    if not shift.menu:
        return
    if tournament := shift.tournament:
        if (finishes := _finishes(shift, tournament)) != tournament.finishes:
            yield facts.PlayersPlaced(finishes)
        if table.shift.tournament_over:
            return
    if (terms := terms_due(table.shift.spread, table.shift)) != table.shift.terms:
        yield change_to(terms, table.shift)
    racing = tournament and (tournament.chip != terms.stakes.chip or tournament.raced)
    if racing and not to_race(table.shift):
        yield facts.ChipChanged(terms.stakes.chip)


def terms_due(spread: Spread, shift: Shift) -> Terms:
    terms = replace(spread.terms, game=game_at(spread, shift.played))
    if not shift.tournament:
        return terms
    if misdealt := to_deal_again(shift):
        return replace(terms, level=misdealt.level, stakes=misdealt.stakes)
    level = shift.tournament.clock.level
    return replace(terms, level=level, stakes=spread.levels[level - 1].stakes)


def to_deal_again(shift: Shift) -> Terms | None:
    """The last hand's terms if it was a misdeal, which is dealt again at the same level."""
    return shift.last.terms if shift.last and shift.last.void == "misdeal" else None


def terms_for(shift: Shift, players: int) -> Terms:
    """The next hand's terms. In a tournament, raises are capped until two players are left."""
    terms = shift.terms
    if not shift.tournament:
        return terms
    house = replace(terms.house, heads_up_uncapped="round_start" if players == 2 else "never")
    return replace(terms, house=house)


def change_to(terms: Terms, shift: Shift) -> facts.GameChanged:
    same_game = (terms.game, terms.name) == (shift.terms.game, shift.terms.name)
    return facts.GameChanged(terms, "stakes" if same_game and shift.news != "game" else "game")


def game_at(spread: Spread, played: int) -> GameCode:
    if not spread.rotation:
        return spread.terms.game
    return spread.rotation[played // spread.hands % len(spread.rotation)]


def hands_left(spread: Spread, played: int) -> int:
    """How many hands of the current game remain in a rotation, counting the hand in play."""
    return spread.hands - played % spread.hands


def running_clock(shift: Shift) -> Clock | None:
    """The tournament clock, if it is counting down. The last level continues at 0:00."""
    if not shift.tournament or shift.tournament_over:
        return None
    clock = shift.tournament.clock
    more = clock.left or clock.on_break or clock.level < len(shift.spread.levels)
    return clock if clock.running and more else None


def after(clock: Clock, seconds: int, levels: tuple[Level, ...]) -> Clock:
    """The clock `seconds` later. If its time runs out, it is at the next level or break's start."""
    clock = clock._replace(spent_ms=0)
    if clock.left > seconds:
        return clock._replace(left=clock.left - seconds)
    if clock.on_break:
        return clock._replace(left=60 * levels[clock.level - 1].minutes, on_break=False)
    if clock.level == len(levels):
        return clock._replace(left=0)
    rest, coming = levels[clock.level - 1].break_minutes, levels[clock.level]
    return Clock(clock.level + 1, 60 * (rest or coming.minutes), bool(rest), clock.running)


def reading(clock: Clock, left_ms: int | None) -> Clock:
    """The clock with the timer's exact time left. The journal has it only every few seconds."""
    if left_ms is None:
        return clock
    left = -(-left_ms // 1000)  # rounded up
    return clock._replace(left=left, spent_ms=1000 * left - left_ms)


def name_race(chip: int) -> Words:
    return say("Race off the chips under {chip:money}. Nobody is raced out", chip=chip)


def to_race(shift: Shift) -> list[int]:
    """The seats whose stacks are still to be keyed, now that the smallest chips leave play."""
    tournament, chip = shift.tournament, shift.terms.stakes.chip
    if not tournament:
        return []
    rose = tournament.chip % chip != 0
    return [
        seat
        for seat, player in shift.players.items()
        if player.stack % chip or (rose and player.stack and player.number not in tournament.raced)
    ]


def _finishes(shift: Shift, tournament: Tournament) -> tuple[Finish, ...]:
    """The finishing places. A player who is out can still come back until the next deal."""
    playing = {seat: player for seat, player in shift.players.items() if player.has_chips}
    still_in = {player.number for player in playing.values()}
    out = {f.player: f for f in tournament.finishes if f.hand and f.player not in still_in}
    for seat, player in shift.players.items():
        if not player.has_chips and player.number not in out:
            hand, chips = _went_out(shift, player.number)
            out[player.number] = Finish(0, player.number, player.name, seat, hand, chips)
    finishes, ahead = list(out.values()), len(playing)
    if tournament.ended or (out and len(playing) == 1):
        finishes += [
            Finish(0, p.number, p.name, seat, None, p.stack) for seat, p in playing.items()
        ]
        ahead = 0

    def lasted(finish: Finish) -> tuple[float, int, int]:
        # Players whom the floor took out have no chips to compare, so they keep their order.
        went_later = 0 if finish.chips else -finish.place
        return finish.hand or inf, finish.chips, went_later

    def placed(finish: Finish) -> Finish:
        better = sum(lasted(other) > lasted(finish) for other in finishes)
        return finish._replace(place=1 + ahead + better)

    return tuple(sorted(map(placed, finishes)))


def _went_out(shift: Shift, player: int) -> tuple[int, int]:
    """The hand in which a player went out, and the player's stack at its start."""
    last = shift.last_paid
    for seat in last.seats if last else ():
        if last and seat.player == player and not seat.closing:
            return last.number, last.began_with(seat)
    return shift.hands + 1, 0  # taken out by the floor: after one hand, and before the next
