"""The fixed texts of the dealer's page and the players', and the remedy for each device fault."""

from controller.rules.house import MAX_SEATS
from controller.rules.words import Words, say
from controller.table.commands.devices import DEVICES
from controller.table.dealer_view import Menu
from controller.table.view import SeatState
from firmware_bridge.errors import Device, Trouble, spot_device
from firmware_bridge.signals import Button

Faults = tuple[tuple[Device, Trouble], ...]

KEYS: dict[Button, Words] = {
    "fold": say("Fold"),
    "call": say("Check/Call"),
    "bet": say("Bet/Raise"),
    "undo": say("Undo"),
    "next": say("Next"),
}
MENUS: dict[Menu, Words] = {
    "wrong": say("Something went wrong"),
    "seats": say("Seats"),
    "floor": say("Floor"),
    "table": say("Table"),
    "ahead": say("A later seat"),
}
STATES: dict[SeatState, Words] = {
    "empty": say("Empty"),
    "out": say("Sitting out"),
    "waiting": say("Waiting"),
    "live": say("In the hand"),
    "all_in": say("All-in"),
    "folded": say("Folded"),
    "mucked": say("Mucked"),
    "dead": say("Dead hand"),
    "finished": say("Out"),
}
REASONS = (
    say("Dealer's error"),
    say("Player's error"),
    say("Dispute settled"),
    say("Equipment fault"),
    say("Checked on the felt"),
    say("Routine"),
)
PAGE = {
    "back": say("Go back"),
    "cancel": say("Cancel"),
    "ok": say("OK"),
    "skip": say("Skip"),
    "space": say("Space"),
    "more": say("More"),
    "who": say("Who are you?"),
    "nobody": say("Nobody on the staff list may do this"),
    "no_options": say("There is nothing to choose from now"),
    "pin": say("Your PIN"),
    "reason": say("Reason, for the record"),
    "other_reason": say("Type a reason"),
    "needs_dealer": say("PIN"),
    "needs_floor": say("Floor PIN"),
    "pot": say("Pot"),
    "rake": say("Rake"),
    "drop": say("Drop"),
    "paused": say("Paused"),
    "cards_only": say("Cards only"),
    "stub": say("Stub"),
    "held": say("Held"),
    "floor_for_dispute": say("Dispute"),
    "floor_for_chips": say("Chips"),
    "floor_for_bad_beat": say("Bad beat"),
    "high": say("High"),
    "low": say("Low"),
    "keyed": say("Keyed by hand"),
    "common": say("Common card"),
    "simulation": say("Simulation"),
    "picture": say("What the camera sees"),
    "idle_key": say("That key does nothing now"),
    "which_seat": say("Which seat?"),
    "who_folds": say("Who folds?"),
    "reading": say("Reading the upcards"),
    "busy": say("The table is busy. Press again"),
    "stalled": say("The table is busy. Wait, and do not press again"),
    "not_now": say("Not now."),
    "no_answer": say("No answer came. Look whether it was entered"),
    "dropped": say("Closed, and not entered"),
    "changed": say("The table moved on, so nothing was entered. Start again"),
    "doubled": say("That was a double press, and only the first counts"),
    "empty": say("Nothing has been entered yet"),
    "no_more_digits": say("An amount cannot go on like that"),
    "other_keys": say("Other keys"),
    "lost": say("No connection to the controller"),
    "lost_advice": say(
        "Hold the deal and leave the cards where they lie. This screen comes back by itself."
    ),
}
FOR_PLAYERS = {
    "pot": say("Pot"),
    "side_pot": say("Side pot"),
    "open": say("Open"),
    "all_in": say("All-in"),
    "paused": say("Paused"),
    "next_level": say("Next level"),
    "players_left": say("Players left"),
    "lost": say("No connection to the table"),
    "lost_advice": say("Go by the dealer. This screen comes back by itself."),
}


def fault(device: Device, trouble: Trouble, faults: Faults = ()) -> Words:
    """What is wrong with a device, its remedy, and how play goes on meanwhile.

    Seat readers that have the same trouble among `faults` share one text, as when their hub fails.
    """
    name = DEVICES[device]
    seats = tuple(n for n in range(1, MAX_SEATS + 1) if (spot_device(n), trouble) in faults)
    if len(seats) > 1 and any(device == spot_device(seat) for seat in seats):
        name = say("Readers of seats {seats:list}", seats=seats)
    meanwhile = {
        "buttons": say("Use the screen or the keypad meanwhile."),
        "muck": say("Key the folds meanwhile."),
        "lamps": say("Go by the screen meanwhile."),
    }.get(device, say("Key the cards meanwhile."))
    return say(
        "{device}: {remedy} {meanwhile}",
        device=name,
        remedy=_remedy(device, trouble),
        meanwhile=meanwhile,
    )


def _remedy(device: Device, trouble: Trouble) -> Words:
    match device, trouble:
        case _, "driver":
            return say("its software has failed. Call the technician.")
        case _, "missing":
            return say("not connected. Check its cable.")
        case _, "denied":
            return say("access is denied. Call the technician.")
        case _, "busy":
            return say("another program is using it. Call the technician.")
        case _, "mute":
            return say("no answer. Unplug it and plug it in again.")
        case _, "garbled":
            return say("the signal is garbled. Reseat its cable.")
        case _, "frozen":
            return say("the picture is frozen. Unplug it and plug it in again.")
        case _, "dark":
            return say("the picture is dark. Check the light and the lens.")
        case _, "slow":
            return say("too slow to read the cards. Add light, or call the technician.")
        case _, "layout":
            return say("the layout setting does not fit this shoe. Have the technician change it.")
        case "buttons", "stuck":
            return say("one is stuck down. Free it.")
        case _, "stuck":
            return say("the beam is blocked. Clear the mouth of the shoe.")
        case "sensor", _:
            return say("cards passed unnoticed. Aim the beam, then test it with a finger.")
        case "camera", _:
            return say("no card is recognised. Wipe the lens and check the deck.")
    return say("no card is read. Check the deck and the antenna.")
