"""What the dealer is told to do for each ruling."""

from controller.rules.words import Words, say, say_n
from controller.table.facts import Ruling, RulingGiven
from controller.table.view import Step

EXTRA = say("One card too many")
TOO_SOON = say("Dealt before the betting ended")
EXPOSED = say("Hole card exposed")
BOXED = say("Boxed card")
JOKER = say("Joker")
NO_BURN = say("Burn missed")
TWO_BURNS = say("Two cards burned")
UPCARD = say("Upcard to the wrong seat")
SEVENTH = say("Seventh card face up")
OUT_OF_TURN = say("Action out of turn")
BRING_IN = say("Wrong player brought in")

_BURN_IT = say("The extra card is the next burn: burn no other")
_ASIDE = say("Set the extra card aside, unseen")
_STAND = say("The cards stand where they lie")
_SHOW_IT = say("Show it to the table, and set it aside"), say("The next card takes its place")
_MOVE_ON = say("Move each card on by one hand"), say("Give the second burn to the first hand")
_OTHERS_DOWN = say("Deal the other hands their cards, face down")


def ruling_step(given: RulingGiven) -> Step:
    words, *details = _instructions(given.seat, given.other, given.cards)[given.ruling]
    return Step("ruling", words, tuple(details))


def _instructions(seat: int, other: int, cards: int) -> dict[Ruling, tuple[Words, ...]]:
    """For each ruling, the name of the mistake and then the dealer's steps."""
    play_goes_back = say("Play goes back to seat {seat}", seat=other)
    take_back = [say_n("Take back the {n} card", "Take back the {n} cards", cards)] if cards else []
    return {
        "extra_card_burned": (EXTRA, _BURN_IT),
        "extra_card_set_aside": (EXTRA, _ASIDE),
        "dealt_too_soon": (
            TOO_SOON,
            *take_back,
            say("The burn stays: there will be no new one"),
            say("Finish the betting"),
        ),
        "hole_card_is_door": (
            EXPOSED,
            say("It is seat {seat}'s door card: leave it face up", seat=seat),
            say("That seat's third card goes face down"),
        ),
        "boxed_card_set_aside": (BOXED, *_SHOW_IT),
        "joker_set_aside": (JOKER, *_SHOW_IT),
        "missed_burn_put_right": (
            NO_BURN,
            say("Burn the first card of this street"),
            say("Move each later card back by one hand"),
            say("Deal on as the screen says"),
        ),
        "missed_burn_stands": (NO_BURN, _STAND),
        "second_burn_put_right": (TWO_BURNS, *_MOVE_ON),
        "second_burn_put_right_extra_burned": (TWO_BURNS, *_MOVE_ON, _BURN_IT),
        "second_burn_put_right_extra_set_aside": (TWO_BURNS, *_MOVE_ON, _ASIDE),
        "second_burn_stands": (TWO_BURNS, _STAND),
        "upcard_put_right": (
            UPCARD,
            say("Give seat {seat} the card that went to seat {other}", seat=seat, other=other),
            say("Move any other upcard to the seat that was due it"),
        ),
        "upcard_stands": (UPCARD, _STAND),
        "seventh_replaced": (
            SEVENTH,
            _OTHERS_DOWN,
            say("Then seat {seat}'s card is shuffled into the stub, and replaced", seat=seat),
        ),
        "seventh_plays": (SEVENTH, say("The card plays"), _OTHERS_DOWN),
        "early_fold_binds": (
            OUT_OF_TURN,
            play_goes_back,
            say("Seat {seat}'s fold is binding", seat=seat),
        ),
        "early_act_binds": (
            OUT_OF_TURN,
            play_goes_back,
            say("Seat {seat} is bound, unless a bet or raise comes first", seat=seat),
        ),
        "bring_in_put_right": (
            BRING_IN,
            say("Give seat {seat} its chips back", seat=seat),
            play_goes_back,
        ),
        "bring_in_stands": (
            BRING_IN,
            say("It stands"),
            say("Key the betting from seat {seat} on", seat=seat),
        ),
    }
