"""Whether a press needs the floor, judged by what it does to the table and not by its key.

Every press is decided on a copy of the table, and `check` compares that copy with the original. A
new key, or an old one in a new situation, therefore cannot bypass the floor.
"""

from collections.abc import Iterator, Sequence

from controller.rules.dealing import Place
from controller.rules.words import Refusal, Words, say
from controller.table import facts
from controller.table.facts import Fact
from controller.table.records import Shift
from controller.table.state import Deal, Table

# The `about` of a refusal that is lifted by sending the same press with the floor's PIN.
FLOOR = "floor"


def check(before: Table, after: Table, happened: Sequence[Fact], by_floor: bool) -> None:
    """Raises Refusal if whoever pressed may not do this."""
    if _changes_a_final_place(before.shift, after.shift):
        raise Refusal(say("The shift was closed, so the places are final"))
    if not by_floor and (reason := next(_reasons_for_the_floor(before, after, happened), None)):
        raise Refusal(reason, about=FLOOR)


def _reasons_for_the_floor(
    before: Table, after: Table, happened: Sequence[Fact]
) -> Iterator[Words]:
    if _undoes_a_ruling(before, happened) or _changes_a_ruled_card(before, after):
        yield say("Only the floor can change its own ruling")
    if before.deal and after.deal and not {*before.deal.bad_beats} <= {*after.deal.bad_beats}:
        yield say("Only the floor can take back a bad beat")
    was, now = before.shift.tournament, after.shift.tournament
    if not (was and now):
        return
    by_play = any(isinstance(fact, facts.HandEnded | facts.PlayerBusted) for fact in happened)
    if _places(before.shift) != _places(after.shift) and not by_play:
        yield say("Only the floor can change a finishing place")
    if _empties_a_stack(after, happened):
        yield say("Only the floor takes a player out")
    if before.shift.begun and after.shift.last_player > before.shift.last_player:
        yield say("Only the floor can seat a late player")
    if was.clock_started and was.clock.running != now.clock.running:
        yield say("Only the floor can start or stop the clock")


def _undoes_a_ruling(before: Table, happened: Sequence[Fact]) -> bool:
    """Whether any undo point that is taken back was the floor's. One Undo can take back several."""
    points = sum(fact.points for fact in happened if isinstance(fact, facts.Undone))
    return bool(points) and any(then.point.floor for then in before.undo[-points:])


def _changes_a_ruled_card(before: Table, after: Table) -> bool:
    if not (before.deal and after.deal):
        return False
    return not _ruled_cards(before.deal) <= _ruled_cards(after.deal)


def _ruled_cards(deal: Deal) -> set[tuple[Place, str]]:
    """The cards on the screen whose faces the floor keyed."""
    faces = deal.felt.faces
    return {
        (place, face) for place, face in deal.public().items() if faces[place].source == "floor"
    }


def _empties_a_stack(after: Table, happened: Sequence[Fact]) -> bool:
    """Whether a recount leaves a player in the hand with no chips, other than by a bet or ante."""
    if not after.deal or any(isinstance(f, facts.Acted | facts.AnteSettled) for f in happened):
        return False
    recounted = [fact.seat for fact in happened if isinstance(fact, facts.StackRecounted)]
    return not all(map(after.deal.stack, recounted))


def _places(shift: Shift) -> dict[int, int]:
    """Each player's finishing place in the tournament, by player number."""
    finishes = shift.tournament.finishes if shift.tournament else ()
    return {finish.player: finish.place for finish in finishes}


def _changes_a_final_place(before: Shift, after: Shift) -> bool:
    if not (after.tournament and after.tournament.final):
        return False
    was, now = _places(before), _places(after)
    return any(was.get(player) != now.get(player) for player in after.tournament.final)
