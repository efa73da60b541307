"""Facts about which game is being played, its time charge, and a tournament."""

from dataclasses import replace

from controller.table import facts
from controller.table.records import Books, Shift, Tournament


def entered(shift: Shift, fact: facts.Fact) -> Shift | None:
    """The shift after a fact about the game, or None for any other fact."""
    match fact:
        case facts.GameOpened(terms, clock):
            tournament = Tournament(clock, terms.stakes.chip) if clock else None
            return replace(shift, terms=terms, played=0, tournament=tournament)
        case facts.GameChanged(terms, news):
            return replace(shift, terms=terms, news=news)
        case facts.ChangeAnnounced():
            return replace(shift, news=None, cleared=None)
        case facts.TableCleared(closing, players_stay):
            staying = shift.players.items() if players_stay else ()
            unused = closing.books == Books(closing.on_table)
            return replace(
                shift,
                players={s: replace(p, stack=0, uncounted=True) for s, p in staying},
                books=Books(),
                last=None,
                before_void=None,
                closed=None,
                cleared=None if unused else closing,
                cleared_unit=shift.terms.unit,
                moved=(),
                tournament=None,
            )
        case facts.TimePeriod(half):
            settled = shift.time_settled if half == 2 else ()
            return replace(shift, time_half=half, time_settled=settled)
        case facts.TimeSettled(players):
            return replace(shift, time_settled=tuple(sorted({*shift.time_settled, *players})))
        case facts.ClockSet(clock) | facts.ClockRan(clock):
            started = shift.contest.clock_started or shift.contest.clock.running or clock.running
            tournament = replace(shift.contest, clock=clock, clock_started=started)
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
    """The shift after an undo between hands: the game and stakes go back, but not the clock."""
    tournament = shift.tournament
    if tournament and was.tournament:
        tournament = replace(tournament, chip=was.tournament.chip, raced=was.tournament.raced)
    return replace(shift, terms=was.terms, played=was.played, news=was.news, tournament=tournament)


def dealt(tournament: Tournament | None) -> Tournament | None:
    """The tournament after a hand has ended, whether paid or void."""
    return tournament and replace(tournament, dealt=True)


def closed(tournament: Tournament | None) -> Tournament | None:
    """The tournament after the shift is closed, which makes the places so far final."""
    return tournament and replace(tournament, final=tuple(f.player for f in tournament.finishes))
