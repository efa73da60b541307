"""What goes wrong in the betting, and at the keys."""

from firmware_bridge.faces import FACES
from hw_sim.devices.shoe import SimCard
from hw_sim.rig import offer, press_for
from hw_sim.shift.betting import Act
from hw_sim.shift.dealer import Dealer
from hw_sim.shift.mishap import Incident, Mishaps, Report, When, name_face, name_place
from hw_sim.shift.players import Choice
from hw_sim.shift.rules import DOOR, Place, place_of

KEYING_MISTAKES = Mishaps()
add = KEYING_MISTAKES.add


def at(kind: str, key: str = "") -> When:
    def when(dealer: Dealer) -> bool:
        view = dealer.view
        return view.step.kind == kind and not view.alarms and (not key or dealer.offered(key))

    return when


def _did(choice: Choice) -> str:
    if choice.key == "call":
        return "called" if choice.chips else "checked"
    return "folded" if choice.key == "fold" else "bet"


def _seat_from(dealer: Dealer, key: str) -> int:
    found = offer(dealer.view, key)
    assert found
    return int(dealer.chance.choice(found.asks[0].options).value)


def _cards_to_spare(dealer: Dealer) -> bool:
    """Whether the next street could be dealt now, with no reshuffle and none of it out."""
    felt = dealer.felt
    fresh = felt.street < 7 and Place(felt.street + 1, "burn") not in felt.cards
    enough = len(dealer.rig.shoe.cards) > len(felt.dealt_to) + 4
    return fresh and enough and bool(at("act")(dealer))


def _last_to_call(dealer: Dealer) -> bool:
    if dealer.view.faults or not _cards_to_spare(dealer):
        return False
    if not dealer.closes_round or "call" not in dealer.turn.costs:
        return False
    seat, _, owed, _ = _call(dealer)
    return min(dealer.felt.to_bet(seat), dealer.recorded(seat)) > owed


def _call(dealer: Dealer) -> Choice:
    seat, costs, _ = dealer.turn
    return Choice(seat, "call", costs["call"], False)


def _cards_of_this_street(dealer: Dealer) -> tuple[SimCard, ...]:
    return tuple(dealer.felt.cards[place] for place in dealer.felt.out)


@add(_last_to_call, 0.6)
def late_keying(dealer: Dealer) -> Incident:
    """The next cards are drawn before the last call is keyed"""
    felt, call = dealer.felt, _call(dealer)
    dealer.move_chips(call)
    felt.begin_street(len(dealer.rig.shoe.cards))
    for _ in range(dealer.chance.randint(1, len(felt.due))):
        dealer.deal()
    text = (
        f"Seat {call.seat} has {_did(call)}, and the next street was begun before that was keyed."
    )
    return Incident(text, (Report("call"),), _cards_of_this_street(dealer), (call.seat,))


def _fold_or_call(dealer: Dealer) -> bool:
    return (
        _last_to_call(dealer)
        and "fold" in dealer.turn.costs
        and _call(dealer).chips > 0
        and len(dealer.felt.with_chips) > 2
    )


@add(_fold_or_call, 0.6)
def wrong_key_then_dealt_on(dealer: Dealer) -> Incident:
    """A fold is keyed as a call, or a call as a fold, and the next street is dealt"""
    choices = [_call(dealer), _call(dealer)._replace(key="fold", chips=0)]
    dealer.chance.shuffle(choices)
    done, keyed = choices
    dealer.move_chips(done)
    dealer.key(keyed.key)
    dealer.felt.begin_street(len(dealer.rig.shoe.cards))
    dealer.deal_rest()
    text = f"Seat {done.seat} {_did(done)}, but was keyed as {_did(keyed)}. The next street is out."
    reports = Report("undo"), Report(done.key), Report("in_order")
    return Incident(text, reports, _cards_of_this_street(dealer), (done.seat,))


@add(_cards_to_spare, 0.1)
def premature_cards(dealer: Dealer) -> Incident:
    """Cards are dealt before the betting has ended"""
    felt, seat = dealer.felt, dealer.turn.seat
    cards = tuple(
        dealer.rig.pull() for _ in range(dealer.chance.randint(1, 1 + len(felt.dealt_to)))
    )
    felt.unplaced += cards
    faces = " ".join(name_face(card.face) for card in cards)
    # The table asks how many only when the beam has failed.
    report = Report("premature", {"cards": len(cards)})
    return Incident(
        f"The dealer drew {faces} with seat {seat} still to act.", (report,), cards, (seat,)
    )


@add(at("act", "out_of_turn"), 0.1)
def action_out_of_turn(dealer: Dealer) -> Incident:
    """A player acts out of turn"""
    seat, turn = _seat_from(dealer, "out_of_turn"), dealer.turn.seat
    can_raise = dealer.felt.stacks[seat] > 5 * dealer.felt.terms.stakes.big_bet
    acts: list[Act] = ["fold", "call", "bet"] if can_raise else ["fold", "call"]
    dealer.felt.round.bound[seat] = act = dealer.chance.choice(acts)
    did = {"fold": "folded", "call": "checked or called", "bet": "bet or raised"}[act]
    report = Report("out_of_turn", {"seat": seat, "act": act})
    return Incident(f"Seat {seat} has {did}, but it is seat {turn}'s turn.", (report,), (), (seat,))


@add(
    lambda dealer: (
        at("act", "wrong_bring_in")(dealer)
        and not dealer.felt.bets
        and len(dealer.felt.live) == len(dealer.felt.paid)
    ),
    1,
)
def wrong_bring_in(dealer: Dealer) -> Incident:
    """The wrong player brings in"""
    right = dealer.choice().seat
    seat = _seat_from(dealer, "wrong_bring_in")
    acted = dealer.chance.randrange(2)
    if acted:
        dealer.felt.round.opener = seat
        dealer.felt.kill_the_absent()
    door = dealer.felt.cards[place_of(right, DOOR)]
    text = (
        f"Seat {seat} has brought in, but it was for seat {right}, with the {name_face(door.face)}."
    )
    report = Report("wrong_bring_in", {"seat": seat, "acted": acted})
    return Incident(text, (report,), (door,), (seat,))


def _may_leave(dealer: Dealer) -> bool:
    dies_at_once = dealer.felt.terms.level and dealer.felt.street == 3
    return bool(at("act", "absent")(dealer)) and (dealer.record_is_true or not dies_at_once)


@add(_may_leave, 0.1)
def player_absent(dealer: Dealer) -> Incident:
    """A player has left the table"""
    seat = _seat_from(dealer, "absent")
    dealer.felt.leave(seat)
    return Incident(
        f"Seat {seat} has left the table.", (Report("absent", {"seat": seat}),), (), (seat,)
    )


@add(at("act", "clock"), 0.1)
def clock_called(dealer: Dealer) -> Incident:
    """A player is so slow that the clock is called"""
    seat = dealer.turn.seat
    return Incident(
        f"Seat {seat} is slow, and a player calls the clock.", (Report("clock"),), (), (seat,)
    )


@add(at("act"), 0.1)
def wrong_key(dealer: Dealer) -> Incident:
    """The wrong key is pressed, perhaps for several players running"""
    seats = list[int]()
    while len(seats) < dealer.chance.randint(1, 3) and dealer.view.step.kind == "act":
        keys = [key for key in ("fold", "call", "bet") if dealer.offered(key)]
        seats.append(dealer.view.step.seat or 0)
        dealer.key(dealer.chance.choice(keys))
    named = " and ".join(f"seat {seat}" for seat in seats)
    text = f"A key was pressed for {named}, who had not acted."
    return Incident(text, (Report("undo"),) * len(seats), (), tuple(seats))


@add(lambda dealer: at("act")(dealer) and dealer.keys_ahead, 0.1)
def skipped_in_error(dealer: Dealer) -> Incident:
    """One press skips players who have yet to act"""
    seat = dealer.turn.seat
    dealer.key(dealer.chance.choice(dealer.keys_ahead).key)
    text = f"One press skipped ahead from seat {seat}, who had not acted."
    return Incident(text, (Report("undo"),), (), (seat,))


@add(at("act"), 0.1)
def double_tap(dealer: Dealer) -> Incident:
    """A key is pressed twice"""
    choice, rig = dealer.choice(), dealer.rig
    again = press_for(dealer.view, choice.key, {})
    dealer.act(choice)
    rig.wait(dealer.chance.choice([0, 0.5]))
    if rig.press(again) is None:
        dealer.judge.violation("a repeated press was applied to the next player")
    text = f"Seat {choice.seat}'s key was pressed twice. The table took only the first press."
    return Incident(text, seats=(choice.seat,))


@add(at("load"), 1)
def miscounted_stack(dealer: Dealer) -> Incident:
    """A player tips, or adds chips from a pocket"""
    felt, chip = dealer.felt, dealer.felt.terms.stakes.chip
    seat = min(felt.stacks, key=felt.stacks.__getitem__)  # where it will matter soonest
    change = chip * dealer.chance.randint(1, 6)
    tips = change < felt.to_bet(seat) and dealer.chance.random() < 0.5
    felt.stacks[seat] += -change if tips else change
    felt.miscounted.add(seat)
    did = "tipped" if tips else "added chips from a pocket"
    text = f"Seat {seat} has {did}, so the screen has the stack wrong."
    report = Report("recount", {"seat": seat, "amount": felt.stacks[seat]})
    return Incident(text, (report,), (), (seat,), later=lambda: None)  # nobody need ever notice


def _may_mistype(dealer: Dealer) -> bool:
    felt = dealer.felt
    if felt.street == 3 and felt.terms.level and felt.absent:
        return False  # a dead hand leaves the screen, where the judge would look for the wrong card
    return dealer.view.step.kind == "key_card" and not felt.due and not dealer.late_reports


@add(_may_mistype, 1)
def typo(dealer: Dealer) -> Incident:
    """A card is keyed wrong"""
    felt, place, right = dealer.felt, dealer.asked_place(), dealer.asked_card()
    wrong = dealer.chance.choice([face for face in FACES if face not in felt.seen])
    felt.mistapped.add(wrong)
    dealer.key("key_card", card=wrong)

    def report() -> None:
        rekey = offer(dealer.view, "rekey")
        keyed = [option.value for option in rekey.asks[0].options] if rekey else []
        # Otherwise the table has already asked for the card again.
        if wrong in keyed and wrong not in felt.keyed:
            key = "correct_card" if dealer.offered("correct_card") else "rekey"
            card = dealer.down_card(place.seat) if place.facing == "down" else right
            dealer.key(key, wrong=wrong, card=card)

    text = f"The {name_face(right)}, {name_place(place)}, was keyed as the {name_face(wrong)}."
    at_once = Report("rekey", {"wrong": wrong, "card": right})
    return Incident(text, (at_once,), (felt.cards[place],), (place.seat,), later=report)


@add(at("show", "wrong_count"), 0.6)
def wrong_number_of_cards(dealer: Dealer) -> Incident:
    """A hand has lost a card by the showdown"""
    seat = dealer.view.step.seat or 0
    card = dealer.felt.cards[place_of(seat, 0)]
    text = f"Seat {seat} is a card short: the {name_face(card.face)} is on the floor."
    return Incident(text, (Report("wrong_count", {"seat": seat}),), (card,), (seat,), lost=card)


@add(at("show"), 0.6)
def muck_keyed_in_error(dealer: Dealer) -> Incident:
    """Muck is pressed for a hand that is being shown"""
    seat = dealer.view.step.seat or 0
    dealer.key("muck")
    text = f"Muck was pressed for seat {seat}, who is showing."
    return Incident(text, (Report("undo"),), (), (seat,))


@add(lambda dealer: at("payout")(dealer) and not dealer.late_reports, 1)
def paid_too_soon(dealer: Dealer) -> Incident:
    """Pay is pressed too soon, and the floor takes it back"""
    dealer.key("pay")
    text, presses = "Pay was pressed before the cards were checked.", 1
    if dealer.view.step.kind == "won":
        dealer.schedule_judge.clock_stopped(dealer.view)
    if dealer.offered("announce") and dealer.chance.random() < 0.5:
        dealer.key("announce")
        text, presses = f"{text} So was Announced.", 2
    return Incident(text, (Report("undo"),) * presses)
