"""A hand's phase, and the facts that change it. docs/code.md draws the diagram."""

from enum import Enum, auto

from controller.table import facts
from controller.table.facts import Fact


class Phase(Enum):
    DEALING = auto()  # a card is due
    PROVING = auto()  # the street is out, and its upcards are not all known
    BETTING = auto()
    SHOWDOWN = auto()
    PAYOUT = auto()


class OutOfPhase(Exception):
    """A fact that cannot follow from here."""


# These may come only where the table below has them. Any other fact may come in any phase.
_STEPS = frozenset(
    {
        facts.StreetBegan,
        facts.StreetOut,
        facts.BettingOpened,
        facts.ShowdownBegan,
        facts.PotsAwarded,
    }
)

TRANSITIONS: dict[Phase, dict[type[Fact], Phase]] = {
    Phase.DEALING: {
        facts.StreetOut: Phase.PROVING,
        facts.ShowdownBegan: Phase.SHOWDOWN,  # all other hands were killed or mucked
    },
    Phase.PROVING: {
        facts.BettingOpened: Phase.BETTING,
        facts.StreetResumed: Phase.DEALING,
        facts.ShowdownBegan: Phase.SHOWDOWN,
    },
    Phase.BETTING: {
        facts.StreetBegan: Phase.DEALING,
        facts.StreetResumed: Phase.DEALING,
        facts.ShowdownBegan: Phase.SHOWDOWN,
    },
    Phase.SHOWDOWN: {
        facts.PotsAwarded: Phase.PAYOUT,
        facts.StreetResumed: Phase.DEALING,
    },
    Phase.PAYOUT: {
        facts.StreetResumed: Phase.DEALING,
        # The award stood on cards or hands that have changed.
        facts.CardKeyed: Phase.SHOWDOWN,
        facts.CardsMoved: Phase.SHOWDOWN,
        facts.FaceWithdrawn: Phase.SHOWDOWN,
        facts.StreetDoubted: Phase.SHOWDOWN,
        facts.HandsDoubted: Phase.SHOWDOWN,
        facts.Killed: Phase.SHOWDOWN,
        facts.Mucked: Phase.SHOWDOWN,
        facts.Undone: Phase.SHOWDOWN,
    },
}


def after(phase: Phase, fact: Fact) -> Phase:
    kind = type(fact)
    if kind in TRANSITIONS[phase]:
        return TRANSITIONS[phase][kind]
    if kind in _STEPS:
        raise OutOfPhase(f"{kind.__name__} cannot follow {phase.name}")
    return phase
