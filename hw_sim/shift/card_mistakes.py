"""What goes wrong while cards are dealt. Some the dealer notices only when the street is out."""

from hw_sim.devices.shoe import SimCard
from hw_sim.rig import offer
from hw_sim.shift.dealer import Dealer
from hw_sim.shift.mishap import Incident, Mishaps, Report, When, name_face, name_place
from hw_sim.shift.rules import first_deal, place_of
from hw_sim.shift.screen import Stuck
from hw_sim.slips import SLIPS, make_slip

CARD_MISTAKES = Mishaps()
add = CARD_MISTAKES.add


def next_card(facing: str = "", *, at_least: int = 1, streets: range = range(3, 8)) -> When:
    """The condition for a mistake at the next card: the deal is in order, with cards to spare."""

    def when(dealer: Dealer) -> bool:
        felt, view = dealer.felt, dealer.view
        if not dealer.in_step or view.alarms or view.faults or felt.street not in streets:
            return False
        spare = len(dealer.rig.shoe.cards) - len(felt.due)
        return felt.due[0].facing.startswith(facing) and len(felt.due) >= at_least and spare > 3

    return when


def maybe_deal_on(dealer: Dealer) -> None:
    if dealer.chance.random() < 0.5:
        dealer.deal_rest()


def last_card(dealer: Dealer) -> bool:
    return bool(next_card()(dealer)) and len(dealer.felt.due) == 1


def _deal(dealer: Dealer) -> SimCard:
    place = dealer.felt.due[0]
    dealer.deal()
    return dealer.felt.cards[place]


def _slip(dealer: Dealer, name: str, in_hand: SimCard | None = None) -> tuple[SimCard, ...]:
    """Slip at the shoe, and lay any cards that came out where they are due."""
    cards = make_slip(dealer.rig.shoe, SLIPS[name], in_hand)
    for card in cards:
        dealer.felt.lay(dealer.felt.due[0], card)
    dealer.rig.settle()
    return tuple(cards)


def _names(*cards: SimCard) -> str:
    return " and ".join(name_face(card.face) for card in cards)


def _expose_hole_card(dealer: Dealer) -> Incident:
    felt = dealer.felt
    hole = felt.due[0]
    felt.exposed[hole.seat] = hole.slot
    felt.plan = first_deal(felt.dealt_to, [place_of(*each) for each in felt.exposed.items()])
    card = _deal(dealer)
    report = Report("exposed_hole", {"seat": hole.seat, "nth": hole.slot})
    text = f"The {_names(card)}, {name_place(hole)}, has landed face up."
    return Incident(text, (report,), (card,), (hole.seat,))


@add(next_card("down", streets=range(3, 4)))
def exposed_hole_card(dealer: Dealer) -> Incident:
    """A hole card lands face up"""
    seen = _expose_hole_card(dealer)
    maybe_deal_on(dealer)
    if dealer.felt.terms.house.exposed_hole_card == "misdeal":
        dealer.felt.void_due = "exposed_hole_card"
    return seen


def first_card(dealer: Dealer) -> bool:
    return bool(next_card()(dealer)) and not dealer.felt.cards


@add(first_card, 0.3)
def two_exposed_cards(dealer: Dealer) -> Incident:
    """Two hole cards land face up"""
    one, two = _expose_hole_card(dealer), _expose_hole_card(dealer)
    maybe_deal_on(dealer)
    dealer.felt.void_due = "two_exposed_cards"
    one_will_do = dealer.felt.terms.house.exposed_hole_card == "misdeal"
    reports = one.reports if one_will_do else one.reports + two.reports
    return Incident(f"{one.text} {two.text}", reports, one.cards + two.cards, one.seats + two.seats)


@add(first_card, 0.3)
def wrong_first_seat(dealer: Dealer) -> Incident:
    """The deal begins at the wrong seat"""
    felt = dealer.felt
    right, *others = felt.dealt_to
    felt.plan = first_deal([*others, right])
    card = _deal(dealer)
    maybe_deal_on(dealer)
    felt.void_due = "wrong_first_seat"
    text = f"The first card, the {_names(card)}, went to seat {others[0]} and not to seat {right}."
    report = Report("report_misdeal", {"cause": "wrong_first_seat"})
    return Incident(text, (report,), (card,), (others[0],))


def _set_aside(dealer: Dealer, key: str, how: str) -> Incident:
    felt = dealer.felt
    card, due = dealer.rig.pull(), felt.due
    felt.seen.add(card.face)
    felt.boxed.append(card)
    dealer.pause(dealer.chance.choice([0, 2]))
    maybe_deal_on(dealer)
    found = offer(dealer.view, key)
    if found is None:
        raise Stuck(f"the screen does not offer {key}")
    report = Report(key, {"draw": found.asks[0].options[len(due) - len(felt.due)].value})
    text = f"The {_names(card)} came out {how}, when {name_place(due[0])} was due."
    return Incident(text, (report,), (card,))


@add(next_card())
def boxed_card(dealer: Dealer) -> Incident:
    """A card is face up in the deck"""
    return _set_aside(dealer, "boxed", "face up")


@add(next_card(at_least=2))
def joker(dealer: Dealer) -> Incident:
    """A joker was left in the deck"""
    shoe = dealer.rig.shoe
    # Second, since the first card may be at the shoe's mouth already.
    shoe.cards.insert(1, SimCard(None, None))
    dealer.deal()
    return _set_aside(dealer, "joker", "of the shoe")


@add(last_card)
def one_card_too_many(dealer: Dealer) -> Incident:
    """One card too many is drawn"""
    dealer.deal()
    if len(dealer.felt.with_chips) > 1:
        dealer.pause(dealer.chance.choice([0, 2]))
    dealer.felt.unplaced.append(card := dealer.rig.pull())
    text = f"The street was out, and the {_names(card)} was drawn as well."
    return Incident(text, (Report("one_too_many"),), (card,))


def _whether_acted(dealer: Dealer, key: str) -> tuple[Report]:
    return (Report(key, {"acted": dealer.chance.randrange(2)}),)


@add(next_card("burn", at_least=3), 0.6)
def burn_missed(dealer: Dealer) -> Incident:
    """No card is burned"""
    felt = dealer.felt
    felt.plan = felt.plan[1:]
    card, seat = _deal(dealer), felt.plan[0].seat
    dealer.deal_rest()
    text = f"No card was burned: the {_names(card)} went to seat {seat} instead."
    return Incident(text, _whether_acted(dealer, "burn_missed"), (card,), (seat,))


@add(next_card("burn", at_least=3), 0.6)
def burn_doubled(dealer: Dealer) -> Incident:
    """Two cards are burned"""
    felt = dealer.felt
    burn, *dealt = felt.plan
    felt.plan = [burn, burn._replace(slot=1), *dealt]
    cards = _deal(dealer), _deal(dealer)
    dealer.deal_rest()
    text = f"Two cards were burned: the {_names(cards[1])} was due to seat {dealt[0].seat}."
    return Incident(text, _whether_acted(dealer, "burn_doubled"), cards, (dealt[0].seat,))


def _swap_next_two(dealer: Dealer) -> tuple[Incident, dict[str, int]]:
    felt = dealer.felt
    one, other = felt.due[:2]
    felt.plan = [{one: other, other: one}.get(place, place) for place in felt.plan]
    cards = _deal(dealer), _deal(dealer)
    dealer.deal_rest()
    text = (
        f"Seat {one.seat}'s {_names(cards[0])} went to seat {other.seat},"
        f" and seat {other.seat}'s {_names(cards[1])} to seat {one.seat}."
    )
    return Incident(text, (), cards, (one.seat, other.seat)), {
        "seat": one.seat,
        "other": other.seat,
    }


@add(next_card("up", at_least=2, streets=range(4, 7)))
def upcard_to_wrong_seat(dealer: Dealer) -> Incident:
    """Two upcards go to each other's seats"""
    seen, seats = _swap_next_two(dealer)
    noticed = dealer.chance.choice(["at once", "after an action", "at the payout"])
    answers = {"street": dealer.felt.street, **seats, "acted": int(noticed != "at once")}
    seen = seen._replace(reports=(Report("upcard_astray", answers),))
    if noticed == "at the payout":
        return seen._replace(later=lambda: dealer.report("upcard_astray", **answers))
    return seen


@add(next_card("down", at_least=2, streets=range(7, 8)), 0.6)
def down_card_to_wrong_seat(dealer: Dealer) -> Incident:
    """Two seventh cards go to each other's seats"""
    seen, dealer.floor_answers = _swap_next_two(dealer)
    return seen._replace(reports=(Report("down_card_astray"),))


@add(lambda d: next_card("down", streets=range(7, 8))(d) and d.felt.due[0].seat in d.felt.live, 0.6)
def seventh_card_face_up(dealer: Dealer) -> Incident:
    """A seventh card is dealt face up"""
    felt = dealer.felt
    place, card = felt.due[0], _deal(dealer)
    felt.seen.add(card.face)
    felt.face_up.add(place)
    maybe_deal_on(dealer)
    text = f"The {_names(card)}, {name_place(place)}, was dealt face up."
    answers = {"seat": place.seat}
    if felt.terms.cards_only:
        answers["all_in"] = int(len(felt.with_chips) < 2)
    return Incident(text, (Report("seventh_up", answers),), (card,), (place.seat,))


@add(next_card())
def unread_card(dealer: Dealer) -> Incident:
    """A card is drawn and not read"""
    place = dealer.felt.due[0]
    [card] = _slip(dealer, "unread")
    text = f"The shoe did not read the {_names(card)}, {name_place(place)}."
    return Incident(text, (), (card,), (place.seat,))


def _two_cards(dealer: Dealer, slip: str, how: str) -> Incident:
    one, two = dealer.felt.due[:2]
    cards = _slip(dealer, slip)
    key = "stuck_together"
    if dealer.chance.random() < 0.5:
        dealer.deal_rest()
        key = "street_is_out"
    report = Report("two_at_once" if dealer.offered("two_at_once") else key)
    text = f"The {_names(*cards)} came out {how}. They are {name_place(one)} and {name_place(two)}."
    return Incident(text, (report,), cards, (one.seat, two.seat))


@add(next_card(at_least=2))
def two_cards_at_once(dealer: Dealer) -> Incident:
    """Two cards come out together, and both are read"""
    return _two_cards(dealer, "two-at-once", "at once")


@add(next_card(at_least=2))
def two_cards_stuck(dealer: Dealer) -> Incident:
    """Two cards are stuck together, and one is read"""
    return _two_cards(dealer, "stuck-together", "stuck together, as one draw")


def _empty_draw(dealer: Dealer, slip: str, what: str) -> Incident:
    _slip(dealer, slip)
    place, card = dealer.felt.due[0], _deal(dealer)
    maybe_deal_on(dealer)
    miscounted = not dealer.in_step and (dealer.felt.due or dealer.view.held)
    text = f"{what} before {name_place(place)}, the {_names(card)}, was drawn."
    return Incident(text, (Report("no_card"),) if miscounted else (), (card,), (place.seat,))


@add(next_card())
def half_pull(dealer: Dealer) -> Incident:
    """A card is pulled half out, and slides back"""
    return _empty_draw(dealer, "half-pull", "A card came half out and slid back")


@add(next_card())
def finger_in_the_beam(dealer: Dealer) -> Incident:
    """A finger breaks the beam"""
    return _empty_draw(dealer, "finger", "A finger broke the beam")


@add(next_card())
def card_pushed_back(dealer: Dealer) -> Incident:
    """A card is drawn, and pushed back in"""
    place, card = dealer.felt.due[0], dealer.rig.pull()
    _slip(dealer, "push-back", card)
    text = f"The {_names(card)} was drawn as {name_place(place)}, and pushed back into the shoe."
    return Incident(text, (Report("pushed_back"),), (card,), (place.seat,))


def _of_the_other_deck(dealer: Dealer) -> SimCard:
    mine = dealer.rig.cards()[0].deck
    other = next(name for name in dealer.rig.sim.decks if name != mine)
    return dealer.chance.choice(dealer.rig.cards(other))


@add(next_card())
def stray_read(dealer: Dealer) -> Incident:
    """A card is waved past the shoe"""
    _slip(dealer, "stray", card := _of_the_other_deck(dealer))
    return Incident(f"The other deck's {_names(card)} was waved past the shoe. No card came out.")


@add(next_card("up", at_least=2), 0.04)
def card_of_the_other_deck(dealer: Dealer) -> Incident:
    """A card of the other deck is dealt"""
    dealer.rig.shoe.cards.insert(1, _of_the_other_deck(dealer))
    dealer.deal()
    seat, card = dealer.felt.due[0].seat, _deal(dealer)
    dealer.felt.void_due = "fouled_deck"
    text = f"Seat {seat}'s {_names(card)} is a card of the other deck."
    return Incident(text, (Report("fouled_deck"),), (card,), (seat,))
