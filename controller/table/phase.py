"""A hand's phase, a street's state, and the facts that change each. docs/code.md draws them."""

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


# These facts are allowed only where TRANSITIONS lists them. Others may come in any phase.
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
        # These facts change the cards or hands that the award was based on.
        facts.CardKeyed: Phase.SHOWDOWN,
        facts.CardsMoved: Phase.SHOWDOWN,
        facts.FaceWithdrawn: Phase.SHOWDOWN,
        facts.CardQuestioned: Phase.SHOWDOWN,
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


class Street(Enum):
    OPEN = auto()  # being dealt, or waiting for its proof, with nothing amiss
    DOUBTED = auto()  # still open, but after trouble, so that no match can prove it
    PROVED = auto()
    COUNTED = auto()  # closed with nothing amiss but no upcard to prove it: seventh street
    KEYED = auto()  # closed in doubt, so its cards must be keyed

    @property
    def closed(self) -> bool:
        return self is not Street.OPEN and self is not Street.DOUBTED

    @property
    def in_doubt(self) -> bool:
        return self is Street.DOUBTED or self is Street.KEYED


# A fact that is not listed leaves the street as it is. Only Undo leads out of doubt.
STREET_TRANSITIONS: dict[Street, dict[type[Fact], Street]] = {
    Street.OPEN: {
        facts.StreetProved: Street.PROVED,
        facts.StreetClosed: Street.COUNTED,
        facts.StreetDoubted: Street.DOUBTED,
    },
    Street.DOUBTED: {facts.StreetClosed: Street.KEYED},
    Street.PROVED: {facts.StreetDoubted: Street.KEYED, facts.CardsTakenUp: Street.OPEN},
    Street.COUNTED: {facts.StreetDoubted: Street.KEYED, facts.CardsTakenUp: Street.OPEN},
    Street.KEYED: {facts.CardsTakenUp: Street.DOUBTED},
}
