"""What goes wrong in the betting, and at the keys."""

from collections.abc import Iterator

from firmware_bridge.faces import FACES
from hw_sim.rig import offer, press_for
from hw_sim.shift.betting import Act
from hw_sim.shift.dealer import Dealer
from hw_sim.shift.mishap import Mishaps, When
from hw_sim.shift.players import Choice
from hw_sim.shift.rules import Place

KEYING_MISTAKES = Mishaps()
add = KEYING_MISTAKES.add


def at(kind: str, key: str = "") -> When:
    def when(dealer: Dealer) -> bool:
        view = dealer.view
        return view.step.kind == kind and not view.alarms and (not key or dealer.offered(key))

    return when


def _seat_from(dealer: Dealer, key: str) -> int:
    found = offer(dealer.view, key)
    assert found
    return int(dealer.chance.choice(found.asks[0].options).value)


def _cards_to_spare(dealer: Dealer) -> bool:
    """The next street could be dealt now, with no reshuffle and no card of it out."""
    felt = dealer.felt
    fresh = felt.street < 7 and Place(felt.street + 1, "burn") not in felt.cards
    enough = len(dealer.rig.shoe.cards) > len(felt.dealt_to) + 4
    return fresh and enough and bool(at("act")(dealer)) and not dealer.view.faults


def _last_to_call(dealer: Dealer) -> bool:
    if not (_cards_to_spare(dealer) and dealer.closes_round and "call" in dealer.turn.costs):
        return False
    seat, _, owed, _ = _call(dealer)
    return min(dealer.felt.stacks[seat], dealer.view.seats[seat - 1].stack) > owed


def _call(dealer: Dealer) -> Choice:
    seat, costs = dealer.turn
    return Choice(seat, "call", costs["call"], False)


@add(_last_to_call, 0.6)
def late_keying(dealer: Dealer) -> Iterator[None]:
    """The next cards are drawn before the last call is keyed"""
    felt, call = dealer.felt, _call(dealer)
    dealer.move_chips(call)
    felt.begin_street(len(dealer.rig.shoe.cards))
    for _ in range(dealer.chance.randint(1, len(felt.due))):
        dealer.deal()
    yield
    dealer.key("call")


def _fold_or_call(dealer: Dealer) -> bool:
    return (
        _last_to_call(dealer)
        and "fold" in dealer.turn.costs
        and _call(dealer).chips > 0
        and len(dealer.felt.with_chips) > 2
    )


@add(_fold_or_call, 0.6)
def wrong_key_then_dealt_on(dealer: Dealer) -> Iterator[None]:
    """A fold is keyed as a call, or a call as a fold, and the next street is dealt"""
    choices = [_call(dealer), _call(dealer)._replace(key="fold", chips=0)]
    dealer.chance.shuffle(choices)
    done, keyed = choices
    dealer.move_chips(done)
    dealer.key(keyed.key)
    dealer.felt.begin_street(len(dealer.rig.shoe.cards))
    dealer.deal_rest()
    yield
    dealer.key("undo")
    dealer.key(done.key)
    dealer.key("in_order")


@add(_cards_to_spare, 0.1)
def premature_cards(dealer: Dealer) -> Iterator[None]:
    """Cards are dealt before the betting has ended"""
    felt, rig = dealer.felt, dealer.rig
    felt.put_away(rig.pull())
    felt.taken_back += [rig.pull() for _ in range(dealer.chance.randint(0, len(felt.dealt_to)))]
    yield
    dealer.key("premature")


@add(at("act", "out_of_turn"), 0.1)
def action_out_of_turn(dealer: Dealer) -> Iterator[None]:
    """A player acts out of turn"""
    yield
    seat = _seat_from(dealer, "out_of_turn")
    can_raise = dealer.felt.stacks[seat] > 5 * dealer.rig.terms.stakes.big_bet
    acts: list[Act] = ["fold", "call", "bet"] if can_raise else ["fold", "call"]
    dealer.felt.round.bound[seat] = act = dealer.chance.choice(acts)
    dealer.key("out_of_turn", seat=seat, act=act)


@add(
    lambda dealer: (
        at("act", "wrong_bring_in")(dealer)
        and not dealer.felt.bets
        and len(dealer.felt.live) == len(dealer.felt.paid)
    ),
    1,
)
def wrong_bring_in(dealer: Dealer) -> Iterator[None]:
    """The wrong player brings in"""
    dealer.choice()
    yield
    seat = _seat_from(dealer, "wrong_bring_in")
    acted = dealer.chance.randrange(2)
    dealer.key("wrong_bring_in", seat=seat, acted=acted)
    if acted:
        dealer.felt.round.opener = seat


@add(at("act", "absent"), 0.1)
def player_absent(dealer: Dealer) -> Iterator[None]:
    """A player has left the table"""
    yield
    seat = _seat_from(dealer, "absent")
    dealer.felt.absent.add(seat)
    dealer.key("absent", seat=seat)


@add(at("act", "clock"), 0.1)
def clock_called(dealer: Dealer) -> Iterator[None]:
    """A player is so slow that the clock is called"""
    yield
    dealer.key("clock")
    seconds = dealer.chance.choice([5, 40])
    dealer.pause(seconds)
    dealer.felt.round.time_is_up = seconds > 30


@add(at("act"), 0.1)
def wrong_key(dealer: Dealer) -> Iterator[None]:
    """The wrong key is pressed, perhaps for several players running"""
    presses = 0
    while presses < dealer.chance.randint(1, 3) and dealer.view.step.kind == "act":
        keys = [key for key in ("fold", "call", "bet") if dealer.offered(key)]
        dealer.key(dealer.chance.choice(keys))
        presses += 1
    yield
    for _ in range(presses):
        dealer.key("undo")


@add(at("act"), 0.1)
def double_tap(dealer: Dealer) -> Iterator[None]:
    """A key is pressed twice"""
    choice, rig = dealer.choice(), dealer.rig
    again = press_for(dealer.view, choice.key, {})
    dealer.act(choice)
    rig.wait(dealer.chance.choice([0, 0.5]))
    if rig.press(again) is None:
        dealer.judge.violation("a repeated press was applied to the next player")
    yield


@add(at("load"), 1)
def miscounted_stack(dealer: Dealer) -> Iterator[None]:
    """A player tips, or adds chips from a pocket"""
    felt, chip = dealer.felt, dealer.rig.terms.stakes.chip
    seat = min(felt.stacks, key=felt.stacks.__getitem__)  # where it will matter soonest
    felt.stacks[seat] = max(chip, felt.stacks[seat] + chip * dealer.chance.randint(-6, 6))
    felt.miscounted.add(seat)
    yield


@add(
    lambda dealer: (
        dealer.view.step.kind == "key_card" and not dealer.felt.due and not dealer.late_reports
    ),
    1,
)
def typo(dealer: Dealer) -> Iterator[None]:
    """A card is keyed wrong, and noticed only at the payout"""
    felt, right = dealer.felt, dealer.asked_card()
    wrong = dealer.chance.choice([face for face in FACES if face not in felt.seen])
    dealer.key("key_card", card=wrong)
    yield

    def report() -> None:
        rekey = offer(dealer.view, "rekey")
        keyed = [option.value for option in rekey.asks[0].options] if rekey else []
        if wrong in keyed and wrong not in felt.keyed:  # else the table has asked again since
            key = "correct_card" if dealer.offered("correct_card") else "rekey"
            dealer.key(key, wrong=wrong, card=right)

    dealer.late_reports.append(report)


@add(at("show", "wrong_count"), 0.6)
def wrong_number_of_cards(dealer: Dealer) -> Iterator[None]:
    """A hand has lost a card by the showdown"""
    seat = dealer.view.step.seat or 0
    yield
    dealer.key("wrong_count", seat=seat)
    dealer.felt.mucked.append(seat)


@add(at("show"), 0.6)
def muck_keyed_in_error(dealer: Dealer) -> Iterator[None]:
    """Muck is pressed for a hand that is being shown"""
    dealer.key("muck")
    yield
    dealer.key("undo")


@add(lambda dealer: at("payout")(dealer) and not dealer.late_reports, 1)
def paid_too_soon(dealer: Dealer) -> Iterator[None]:
    """Pay is pressed too soon, and the floor takes it back"""
    dealer.key("pay")
    yield
    dealer.key("undo")
