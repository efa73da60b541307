"""What a newcomer should do next, in the screen's own labels."""

from collections.abc import Mapping

from controller.display.texts import MENUS
from controller.display.wire import language
from controller.table.dealer_view import Ask, DealerView
from hw_sim.rig import STAFF, offer
from hw_sim.shift.felt import Felt
from hw_sim.shift.mishap import Incident, Report, name_face, name_place
from hw_sim.shift.rules import COMMON, Place, place_of
from hw_sim.shift.screen import STREETS

_DEAL = "Press “Deal this street”, or draw the cards one by one."
_BY_STEP = {
    "load": "The deck is shuffled and in the shoe. Press “Deal this street” to begin.",
    "seat_players": "Seat a player, or press “Deal this street” and the table fills.",
    "time_charge": "Say on the screen that the time charge has been collected.",
    "race": "Key each stack after the race. Odd chips win one new chip or none, as you like.",
    "break": "Wait for the clock, or press “End break”.",
    "deal": _DEAL,
    "act": "Key each player's action on the screen, or with F, C and B on your keyboard.",
    "all_in_or_more": "The record says that this player has no more chips. Press “All-in”.",
    "exposed_seventh": "The player whose seventh card came face up chooses. Key either answer.",
    "query": "That amount is far from the recorded stack. Say whether it is right.",
    "payout": "Compare the winning cards with the felt, and pay.",
    "reshuffle": "The stub is shuffled and back in the shoe. Say so on the screen.",
    "ruling": "The cards on the felt lie as the ruling says. Say on the screen that it is done.",
    "floor": f"Now you are the floor, whose PIN is {STAFF['Floor'][1]}.",
    "count": "Count each seat's cards on the felt, and key the numbers.",
    "count_stack": "Key any amount for this stack, which was not kept with cards only.",
    "verify_deck": "“Deal this street” runs the whole deck through the shoe.",
}
_FOLD = "Tap a seat on the screen to fold it. When the betting is over, press “Deal this street”."
_SHOW = "On the screen, press “Show” on each hand that is tabled, and the other key on the rest."
_BY_KEY = {"new_game": "announce", "show_all": "show_all"}


def asked_place(view: DealerView, felt: Felt) -> Place | None:
    step = view.step
    if step.kind not in ("key_card", "show") or (step.kind == "show" and not step.seat):
        return None
    if not step.seat or step.facing == "up":
        return place_of(step.seat, step.slot or 0) if step.seat else COMMON
    # The person may key any down card that the screen does not have yet.
    shown = {card.face for card in view.seats[step.seat - 1].cards}
    down = (place_of(step.seat, slot) for slot in (0, 1, 6))
    return next((p for p in down if p not in felt.cards or felt.cards[p].face not in shown), None)


def next_report(
    view: DealerView, felt: Felt, seen: Incident | None, floor_answers: Mapping[str, int]
) -> Report | None:
    """The press that the felt calls for next, where the step alone does not say."""
    kind = view.step.kind
    wanted = list(seen.reports[:1]) if seen else []
    if kind == "floor" and floor_answers:
        wanted.append(Report("uphold", floor_answers))
    if kind == "relay":
        wanted.append(Report("in_order"))
    if view.held > len(felt.unplaced) and not _ahead(view, felt):
        wanted.append(Report("no_card"))
    if view.held and not _ahead(view, felt):
        keys = "one_too_many", "premature", "set_aside", "catch_up"
        wanted += [Report(key, {"cards": view.held}) for key in keys]
    if kind in _BY_KEY:
        wanted.append(Report(_BY_KEY[kind]))
    if kind == "won":
        wanted.append(Report("choose_game", {"game": view.spread}))
    if kind == "act" and view.cards_only and _ahead(view, felt):  # the beam missed the burn
        wanted.append(Report("end_round"))
    if kind == "deal" and not felt.due:
        wanted.append(Report("street_is_out"))
    return next((report for report in wanted if offer(view, report.key)), None)


def _ahead(view: DealerView, felt: Felt) -> bool:
    return bool(view.street and felt.street > STREETS[view.street.template] and felt.out)


def hint(
    view: DealerView, felt: Felt, seen: Incident | None, floor_answers: Mapping[str, int]
) -> str:
    if report := next_report(view, felt, seen, floor_answers):
        return _how_to(report, view)
    place = asked_place(view, felt)
    short = felt.due and not _ahead(view, felt) and place not in felt.cards
    if short and view.step.kind in ("key_card", "act"):
        return f"The felt is still short of a card. {_DEAL}"
    if place:
        tap = (
            f"Read {name_place(place)} off the felt, where it is ringed, and tap it on the screen."
        )
        if view.step.kind == "show":
            return f"{tap} That shows the hand. Or press “Muck”."
        if view.step.awaits_reader:
            return (
                f"The seat's reader should see {name_place(place)}. If not, tap it on the screen."
            )
        return f"{tap} If the shoe read the same, the street shows." if view.step.proof else tap
    if view.cards_only and view.step.kind in ("act", "show"):
        return _FOLD if offer(view, "end_round") else _SHOW
    return _BY_STEP.get(view.step.kind, "")


def _how_to(report: Report, view: DealerView) -> str:
    spell, key = language(view.language, view.currency).spell, offer(view, report.key)
    assert key
    path = [spell(MENUS[menu]) for menu, offers in view.menus.items() if key in offers]
    if key in view.choices:
        path = []
    path.append(spell(key.label))
    asked = [ask for ask in key.asks if len(ask.options) != 1]  # the page skips a single option
    asks = [ask for ask in asked if ask.name in report.answers and ask.name != "acted"]
    path += [_answer(ask, report.answers[ask.name], view) for ask in asks]
    text = f"On the screen: {' › '.join(f'“{label}”' for label in path)}."
    if any(ask.name == "acted" for ask in key.asks):
        text += " Say yes or no to the last question, and watch the felt."
    if key.needs == "floor":
        text += f" The floor's PIN is {STAFF['Floor'][1]}."
    return text


def _answer(ask: Ask, value: int | str, view: DealerView) -> str:
    words = language(view.language, view.currency)
    if ask.kind == "amount":
        return words.money(int(value))
    if ask.kind == "card":
        return name_face(str(value))
    return next((words.spell(each.label) for each in ask.options if each.value == value), "…")
