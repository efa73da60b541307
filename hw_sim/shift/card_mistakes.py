"""What goes wrong while cards are dealt. Some the dealer notices only when the street is out."""

from collections.abc import Iterator

from hw_sim.devices.shoe import SimCard
from hw_sim.rig import offer
from hw_sim.shift.dealer import Dealer, Stuck
from hw_sim.shift.mishap import Mishaps, When
from hw_sim.shift.rules import Place, first_deal

CARD_MISTAKES = Mishaps()
add = CARD_MISTAKES.add


def next_card(facing: str = "", *, at_least: int = 1, streets: range = range(3, 8)) -> When:
    """A street is being dealt with nothing amiss yet, and the stub can spare some cards."""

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


def _expose_hole_card(dealer: Dealer, *earlier: Place) -> Place:
    felt = dealer.felt
    hole = felt.due[0]
    felt.plan = first_deal(felt.dealt_to, (*earlier, hole))
    dealer.deal()
    return hole


@add(next_card("down", streets=range(3, 4)))
def exposed_hole_card(dealer: Dealer) -> Iterator[None]:
    """A hole card lands face up"""
    hole = _expose_hole_card(dealer)
    maybe_deal_on(dealer)
    if dealer.felt.terms.house.exposed_hole_card == "misdeal":
        dealer.felt.void_due = "exposed_hole_card"
    yield
    dealer.key("exposed_hole", seat=hole.seat, nth=hole.slot)


def first_card(dealer: Dealer) -> bool:
    return bool(next_card()(dealer)) and not dealer.felt.cards


@add(first_card, 0.3)
def two_exposed_cards(dealer: Dealer) -> Iterator[None]:
    """Two hole cards land face up"""
    first = _expose_hole_card(dealer)
    holes = first, _expose_hole_card(dealer, first)
    maybe_deal_on(dealer)
    dealer.felt.void_due = "two_exposed_cards"
    yield
    for hole in holes:
        if dealer.offered("exposed_hole"):
            dealer.key("exposed_hole", seat=hole.seat, nth=hole.slot)


@add(first_card, 0.3)
def wrong_first_seat(dealer: Dealer) -> Iterator[None]:
    """The deal begins at the wrong seat"""
    felt = dealer.felt
    felt.plan = first_deal(felt.dealt_to[1:] + felt.dealt_to[:1])
    dealer.deal()
    maybe_deal_on(dealer)
    felt.void_due = "wrong_first_seat"
    yield
    dealer.key("report_misdeal", cause="wrong_first_seat")


def _set_aside(dealer: Dealer, key: str) -> Iterator[None]:
    dealer.felt.seen.add(dealer.rig.pull().face)
    due = len(dealer.felt.due)
    dealer.pause(dealer.chance.choice([0, 2]))
    maybe_deal_on(dealer)
    draws_since = due - len(dealer.felt.due)
    yield
    found = offer(dealer.view, key)
    if found is None:
        raise Stuck(f"the screen does not offer {key}")
    dealer.key(key, draw=found.asks[0].options[draws_since].value)


@add(next_card())
def boxed_card(dealer: Dealer) -> Iterator[None]:
    """A card is face up in the deck"""
    return _set_aside(dealer, "boxed")


@add(next_card(at_least=2))
def joker(dealer: Dealer) -> Iterator[None]:
    """A joker was left in the deck"""
    shoe = dealer.rig.shoe
    shoe.cards.insert(1, SimCard(None, None))  # behind the one that may be at the mouth already
    dealer.deal()
    return _set_aside(dealer, "joker")


@add(last_card)
def one_card_too_many(dealer: Dealer) -> Iterator[None]:
    """One card too many is drawn"""
    dealer.deal()
    if len(dealer.felt.with_chips) > 1:
        dealer.pause(dealer.chance.choice([0, 2]))
    dealer.felt.put_away(dealer.rig.pull())
    yield
    dealer.key("one_too_many")


@add(next_card("burn", at_least=3), 0.6)
def burn_missed(dealer: Dealer) -> Iterator[None]:
    """No card is burned"""
    felt = dealer.felt
    right, felt.plan = felt.plan, felt.plan[1:]
    dealer.deal_rest()
    yield
    acted = dealer.chance.randrange(2)
    dealer.key("burn_missed", acted=acted)
    if not acted:
        felt.rearrange(right)


@add(next_card("burn", at_least=3), 0.6)
def burn_doubled(dealer: Dealer) -> Iterator[None]:
    """Two cards are burned"""
    felt = dealer.felt
    right, felt.plan = felt.plan, [felt.plan[0], felt.plan[0]._replace(slot=1), *felt.plan[1:]]
    dealer.deal_rest()
    yield
    acted = dealer.chance.randrange(2)
    dealer.key("burn_doubled", acted=acted)
    if not acted:
        felt.put_away(*felt.rearrange(right))


def _swap_next_two(dealer: Dealer) -> tuple[list[Place], dict[str, int]]:
    felt = dealer.felt
    right, (one, other) = felt.plan, felt.due[:2]
    felt.plan = [{one: other, other: one}.get(place, place) for place in right]
    dealer.deal_rest()
    return right, {"seat": one.seat, "other": other.seat}


@add(next_card("up", at_least=2, streets=range(4, 7)))
def upcard_to_wrong_seat(dealer: Dealer) -> Iterator[None]:
    """Two upcards go to each other's seats"""
    felt = dealer.felt
    right, seats = _swap_next_two(dealer)
    street = felt.street
    yield

    def report(acted: int) -> None:
        dealer.key("upcard_astray", street=street, acted=acted, **seats)

    noticed = dealer.chance.choice(["at once", "after an action", "at the payout"])
    if noticed == "at the payout":
        dealer.late_reports.append(lambda: report(1))
    elif noticed == "after an action":
        report(1)
    else:
        report(0)
        felt.rearrange(right)


@add(next_card("down", at_least=2, streets=range(7, 8)), 0.6)
def down_card_to_wrong_seat(dealer: Dealer) -> Iterator[None]:
    """Two seventh cards go to each other's seats"""
    _, dealer.floor_answers = _swap_next_two(dealer)
    yield
    dealer.key("down_card_astray")


@add(lambda d: next_card("down", streets=range(7, 8))(d) and d.felt.due[0].seat in d.felt.live, 0.6)
def seventh_card_face_up(dealer: Dealer) -> Iterator[None]:
    """A seventh card is dealt face up"""
    felt = dealer.felt
    place = felt.due[0]
    dealer.deal()
    felt.seen.add(felt.cards[place].face)
    maybe_deal_on(dealer)
    yield
    dealer.key("seventh_up", seat=place.seat)
    if felt.terms.house.exposed_seventh == "replace" and len(felt.with_chips) > 1:
        felt.to_replace.append(place)


@add(next_card())
def unread_card(dealer: Dealer) -> Iterator[None]:
    """A card is drawn and not read"""
    dealer.lay(dealer.rig.shoe.pull_unread())
    yield


def _two_cards(dealer: Dealer, cards: tuple[SimCard, ...]) -> Iterator[None]:
    for card in cards:
        dealer.felt.lay(dealer.felt.due[0], card)
    dealer.rig.settle()
    late = dealer.chance.random() < 0.5
    if late:
        dealer.deal_rest()
    yield
    if dealer.offered("two_at_once"):
        dealer.key("two_at_once")
    else:
        dealer.key("street_is_out" if late else "stuck_together")


@add(next_card(at_least=2))
def two_cards_at_once(dealer: Dealer) -> Iterator[None]:
    """Two cards come out together, and both are read"""
    return _two_cards(dealer, dealer.rig.shoe.pull_two())


@add(next_card(at_least=2))
def two_cards_stuck(dealer: Dealer) -> Iterator[None]:
    """Two cards are stuck together, and one is read"""
    return _two_cards(dealer, dealer.rig.shoe.pull_stuck())


def _empty_draw(dealer: Dealer) -> Iterator[None]:
    dealer.rig.settle()
    dealer.deal()
    maybe_deal_on(dealer)
    yield
    if not dealer.in_step and (dealer.felt.due or dealer.view.held):
        dealer.key("no_card")


@add(next_card())
def half_pull(dealer: Dealer) -> Iterator[None]:
    """A card is pulled half out, and slides back"""
    dealer.rig.shoe.half_pull()
    return _empty_draw(dealer)


@add(next_card())
def finger_in_the_beam(dealer: Dealer) -> Iterator[None]:
    """A finger breaks the beam"""
    dealer.rig.shoe.finger()
    return _empty_draw(dealer)


@add(next_card())
def card_pushed_back(dealer: Dealer) -> Iterator[None]:
    """A card is drawn, and pushed back in"""
    rig = dealer.rig
    rig.shoe.push_back(rig.pull())
    rig.settle()
    yield
    dealer.key("pushed_back")


def _of_the_other_deck(dealer: Dealer) -> SimCard:
    mine = dealer.rig.cards()[0].deck
    other = next(name for name in dealer.rig.sim.decks if name != mine)
    return dealer.chance.choice(dealer.rig.cards(other))


@add(next_card())
def stray_read(dealer: Dealer) -> Iterator[None]:
    """A card is waved past the shoe"""
    dealer.rig.shoe.wave(_of_the_other_deck(dealer))
    dealer.rig.settle()
    yield


@add(next_card("up", at_least=2), 0.04)
def card_of_the_other_deck(dealer: Dealer) -> Iterator[None]:
    """A card of the other deck is dealt"""
    dealer.rig.shoe.cards.insert(1, _of_the_other_deck(dealer))
    dealer.deal()
    dealer.deal()
    dealer.felt.void_due = "fouled_deck"
    yield
    dealer.key("fouled_deck")
