"""Facts about which game is being played, and about a tournament."""

from dataclasses import replace

from controller.table import facts
from controller.table.records import Books, Shift, Tournament


def entered(shift: Shift, fact: facts.Fact) -> Shift | None:
    """The shift afterwards, or None if the fact is of another sort."""
    match fact:
        case facts.GameOpened(terms, clock):
            tournament = Tournament(clock, terms.stakes.chip) if clock else None
            return replace(shift, terms=terms, played=0, tournament=tournament)
        case facts.GameChanged(terms, news):
            return replace(shift, terms=terms, news=news)
        case facts.ChangeAnnounced():
            return replace(shift, news=None)
        case facts.TableCleared():
            return replace(
                shift, players={}, books=Books(), last=None, closed=None, moved=(), tournament=None
            )
        case facts.ClockSet(clock) | facts.ClockRan(clock):
            tournament = replace(shift.contest, clock=clock)
        case facts.StackRaced(player):
            tournament = replace(shift.contest, raced=(*shift.contest.raced, player))
            shift = replace(shift, pushed=True)
        case facts.ChipChanged(chip):
            tournament = replace(shift.contest, chip=chip, raced=())
        case facts.PlayersPlaced(finishes):
            tournament = replace(shift.contest, finishes=finishes)
        case facts.TournamentEnded():
            tournament = replace(shift.contest, ended=True)
        case _:
            return None
    return replace(shift, tournament=tournament)


def undone(shift: Shift, was: Shift) -> Shift:
    """Between hands the game goes back with the chips. The clock does not."""
    tournament = shift.tournament
    if tournament and was.tournament:
        tournament = replace(tournament, chip=was.tournament.chip, raced=was.tournament.raced)
    return replace(shift, terms=was.terms, played=was.played, news=was.news, tournament=tournament)
