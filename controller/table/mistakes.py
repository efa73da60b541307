"""Mistakes that only the dealer can see, each offered while it can apply, and their rulings."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast

from controller.rules.betting import Act
from controller.rules.dealing import LAST, STREETS, Place, place_of
from controller.rules.words import Refusal, Words, say
from controller.table.cards import name_opener_anew, name_place, street_is_out
from controller.table.deal import ACTIONS, FLAWED, WAGERS, Bound, Deal, Summons
from controller.table.events import Pressed
from controller.table.felt import Card
from controller.table.shoe_trouble import lifted, next_burn
from controller.table.state import Do, Key, Table, ask_seat, ask_whether, number
from controller.table.view import Ask, Option

MISDEALS = {
    "wrong_first_seat": say("Wrong first seat"),
    "out_of_sequence": say("Dealt out of sequence"),
    "left_out": say("A player was left out"),
    "empty_seat": say("An empty seat was dealt in"),
    "flawed_cards": FLAWED,
}
_CAUSE = Ask("cause", "choice", say("What happened?"), tuple(map(Option._make, MISDEALS.items())))
_ACTED = ask_whether("acted", say("Has anyone acted since?"))
_PASS = Ask(
    "nth",
    "choice",
    say("Which card?"),
    (Option(0, say("The first card")), Option(1, say("The second card"))),
)
_ACT = Ask(
    "act",
    "choice",
    say("What did the player do?"),
    (
        Option("fold", say("Fold")),
        Option("call", say("Check/Call")),
        Option("bet", say("Bet/Raise")),
    ),
)


def _key(name: str, label: Words, do: Do, *asks: Ask, cards: bool = True) -> Key:
    return Key(name, "wrong", label, do, asks, mistake=True, undo="cards" if cards else "chips")


def card_mistakes(deal: Deal, street: int | None) -> Iterator[Key]:
    """`street` is the loose one."""
    felt, live = deal.felt, deal.hand.live
    laid = felt.street(street) if street else []
    if street and laid:
        if street == 3:
            dealt = ask_seat(sorted({place.seat for place in laid}))
            yield _key("exposed_hole", say("Hole card exposed"), _exposed, dealt, _PASS)
        else:
            yield _key("burn_missed", say("Burn missed"), _burn_missed, _ACTED)
        if street == 7 and (seats := [p.seat for p in laid if p.seat in live]):
            yield _key("seventh_up", say("Seventh card face up"), _seventh_up, ask_seat(seats))
    just_burned = street == deal.betting.street + 1 and laid == [Place(street, "burn")]
    if just_burned and deal.before_street and not deal.acted:
        # An all-in has no betting between streets, so this burn may be the last street's card.
        earlier = deal.copy()
        _hold_burn(earlier)
        for key in _surplus_mistakes(earlier, earlier.loose_street, say("Burn")):
            yield key._replace(do=partial(_a_street_back, key.do))
    else:
        yield from _surplus_mistakes(deal, street, say("A held card"))
    if street and not deal.shoe_open(deal.due()):
        yield _key("street_is_out", say("The street is out, and miscounted"), street_is_out)
    if deal.misdeal_in_time and (felt.cards or felt.held):
        yield _key("report_misdeal", say("Misdeal"), _misdeal, _CAUSE, cards=False)
    if felt.cards:
        yield from _wrong_seat_mistakes(deal, street)
        label = say("A card twice, or of another deck")
        yield _key("fouled_deck", label, partial(_summon, "fouled_deck", label), cards=False)
    if deal.betting.street == 7 and deal.betting.over and len(live) > 1:
        label = say("Wrong number of cards")
        do = partial(_summon, "wrong_count", label)
        yield _key("wrong_count", label, do, ask_seat(live), cards=False)


def _surplus_mistakes(deal: Deal, street: int | None, held: Words) -> Iterator[Key]:
    """Those after which a street takes one draw more than the table expects."""
    laid = deal.felt.street(street) if street else []
    if len(laid) > 1 and street != 3:
        yield _key("burn_doubled", say("Two cards burned"), _burn_doubled, _ACTED)
    if turns := [*map(name_place, laid), *(held for _ in deal.felt.held)]:
        options = tuple(map(Option._make, enumerate(turns)))[::-1]
        turn = Ask("draw", "choice", say("Where would it have gone? The latest is first"), options)
        yield _key("boxed", say("Boxed card"), partial(_boxed, False), turn)
        yield _key("joker", say("Joker"), partial(_boxed, True), turn)


def _hold_burn(deal: Deal) -> None:
    felt = deal.felt
    felt.held = (felt.cards.pop(Place(deal.betting.street + 1, "burn")), *felt.held)


def _a_street_back(do: Do, table: Table, press: Pressed) -> None:
    deal = table.playing
    if press.answers.get("draw") == len(deal.felt.street(deal.betting.street)):
        press = replace(press, answers={"draw": 0})  # it was this burn, and the last street stands
    else:
        _hold_burn(deal)
    do(table, press)


def _wrong_seat_mistakes(deal: Deal, loose: int | None) -> Iterator[Key]:
    streets = sorted({p.street for p in deal.felt.cards if p.facing == "up"}, reverse=True)
    if streets:
        options = tuple(Option(street, STREETS[street]) for street in streets)
        asks = [Ask("street", "choice", say("Which street?"), options), *two_seats(deal)]
        asks += [_ACTED] if loose in streets else []
        yield _key("upcard_astray", say("Upcard to the wrong seat"), _upcard_astray, *asks)
    label = say("Down card to the wrong seat")
    yield _key("down_card_astray", label, partial(_summon, "down_card", label), cards=False)


def two_seats(deal: Deal) -> tuple[Ask, Ask]:
    return (
        ask_seat(deal.opening, "seat", say("Which seat should have had it?")),
        ask_seat(deal.opening, "other", say("Which seat got it?")),
    )


def betting_mistakes(deal: Deal) -> Iterator[Key]:
    betting = deal.betting
    if len(betting.waiting) > 1:
        seat = ask_seat(betting.waiting[1:])
        yield _key("out_of_turn", say("Action out of turn"), _out_of_turn, seat, _ACT, cards=False)
    if betting.street == 3 and betting.waiting and deal.before_street:
        seats = [s for s in deal.before_street.betting.with_chips if s != betting.opener]
        asks = [ask_seat(seats)] + [_ACTED] * (deal.count(ACTIONS) < 2)
        yield _key("wrong_bring_in", say("Wrong player brought in"), _bring_in, *asks, cards=False)
    if betting.waiting and deal.clock is None:
        yield _key("clock", say("Clock called"), _clock, cards=False)
    if not betting.over and (present := [s for s in betting.with_chips if s not in deal.absent]):
        yield _key("absent", say("Player absent"), _absent, ask_seat(present), cards=False)
    if away := [seat for seat in betting.live if seat in deal.absent]:
        yield Key("present", "wrong", say("Player is back"), _absent, (ask_seat(away),))


def _summon(cause: str, words: Words, table: Table, press: Pressed) -> None:
    table.playing.summons = Summons(cause, words, int(press.answers.get("seat", 0)))


def _misdeal(table: Table, press: Pressed) -> None:
    table.playing.summons = Summons("misdeal", MISDEALS[str(press.answers["cause"])])


def _exposed(table: Table, press: Pressed) -> None:
    deal, seat, nth = table.playing, number(press, "seat"), number(press, "nth")
    felt = deal.felt
    if sum(place.seat == seat for place in felt.cards) <= nth:
        raise Refusal(say("Seat {seat} has not had that card yet", seat=seat))
    _, cards = lifted(deal)
    felt.early_doors = {seat: nth, **felt.early_doors}
    felt.relay(deal.places(3), cards)
    deal.rule(
        say("Hole card exposed"),
        say("It is seat {seat}'s door card: leave it face up", seat=seat),
        say("That seat's third card goes face down"),
    )
    deal.flaw()
    if deal.terms.house.exposed_hole_card == "misdeal":
        deal.summons = Summons("misdeal", say("Hole card exposed"))


def _boxed(joker: bool, table: Table, press: Pressed) -> None:
    deal = table.playing
    places, cards = lifted(deal)
    card = cards.pop(number(press, "draw"))
    deal.felt.aside += () if joker else (card,)  # a joker was never one of the 52
    deal.felt.relay(places, cards)
    deal.rule(
        say("Joker") if joker else say("Boxed card"),
        say("Show it to the table, and set it aside"),
        say("The next card takes its place"),
    )
    if deal.hand.street_due == 3 and not joker:
        deal.flaw()


def _stand(deal: Deal, words: Words) -> None:
    deal.rule(words, say("The cards stand where they lie"))


def _burned(deal: Deal, burns: int) -> None:
    street = deal.loosen()
    assert street
    deal.felt.plans[street] = deal.plan(street)._replace(burns=burns)
    deal.felt.relay(deal.places(street), deal.felt.lift(street))
    deal.by_the_book &= len(deal.hand.dealt_to) < 7  # else the stub now runs out differently


def _burn_missed(table: Table, press: Pressed) -> None:
    deal, words = table.playing, say("Burn missed")
    if number(press, "acted"):
        _burned(deal, 0)
        _stand(deal, words)
        return
    deal.loosen()
    deal.rule(
        words,
        say("Burn the first card of this street"),
        say("Move each later card back by one hand"),
        say("Deal on as the screen says"),
    )


def _burn_doubled(table: Table, press: Pressed) -> None:
    deal, words = table.playing, say("Two cards burned")
    if number(press, "acted"):
        _burned(deal, 2)
        _stand(deal, words)
        return
    street = deal.loosen()
    assert street
    steps = [say("Move each card on by one hand"), say("Give the second burn to the first hand")]
    if len(deal.felt.held) == 1:
        steps.append(next_burn(deal, street))
    deal.rule(words, *steps)


def _upcard_astray(table: Table, press: Pressed) -> None:
    deal, words = table.playing, say("Upcard to the wrong seat")
    street, seats = number(press, "street"), (number(press, "seat"), number(press, "other"))
    if seats[0] == seats[1]:
        raise Refusal(say("Name two different seats"))
    if street == deal.loose_street and not number(press, "acted"):
        step = say(
            "Give seat {seat} the card that went to seat {other}", seat=seats[0], other=seats[1]
        )
        deal.rule(words, step, say("Move any other upcard to the seat that was due it"))
        return
    cards = deal.felt.cards
    one, other = (place_of(seat, street - 1) for seat in seats)
    for place in one, other:
        if place not in cards:
            raise Refusal(say("Seat {seat} has no card of that street", seat=place.seat))
    if not (cards[one].keyed and cards[other].keyed):  # what was keyed was read off the felt
        swapped = cards[other], cards[one]
        for place, card in zip((one, other), swapped, strict=True):
            if not cards[place].keyed:
                cards[place] = Card(settled=card.settled) if card.keyed else card
    name_opener_anew(deal, one)
    _stand(deal, words)


def _seventh_up(table: Table, press: Pressed) -> None:
    deal, seat, words = table.playing, number(press, "seat"), say("Seventh card face up")
    deal.loosen()
    players = deal.betting.with_chips
    if deal.terms.house.exposed_seventh == "replace" and len(players) > 1:
        deal.felt.to_replace |= {place_of(seat, LAST)}
        deal.rule(
            words,
            say("Deal the other hands their cards, face down"),
            say("Then seat {seat}'s card is shuffled into the stub, and replaced", seat=seat),
        )
        return
    if seat in players and len(players) > 1 and seat not in deal.exposed_seventh:
        deal.exposed_seventh += (seat,)
    deal.rule(words, say("The card plays"), say("Deal the other hands their cards, face down"))


def _out_of_turn(table: Table, press: Pressed) -> None:
    deal, seat = table.playing, number(press, "seat")
    act = cast(Act, press.answers["act"])
    deal.bound = {**deal.bound, seat: Bound(act, deal.count(WAGERS))}
    deal.rule(
        say("Action out of turn"),
        say("Play goes back to seat {seat}", seat=deal.betting.turn),
        say("Seat {seat}'s fold is binding", seat=seat)
        if act == "fold"
        else say("Seat {seat} is bound, unless a bet or raise comes first", seat=seat),
    )


def _bring_in(table: Table, press: Pressed) -> None:
    deal, seat, words = table.playing, number(press, "seat"), say("Wrong player brought in")
    deal.rewind_street()
    if press.answers.get("acted", 1):
        deal.open_street(seat)
        deal.by_the_book = False
        deal.rule(words, say("It stands"), say("Key the betting from seat {seat} on", seat=seat))
    else:
        deal.open_street()
        deal.rule(
            words,
            say("Give seat {seat} its chips back", seat=seat),
            say("Play goes back to seat {seat}", seat=deal.betting.turn),
        )


def _clock(table: Table, _: Pressed) -> None:
    table.playing.clock = table.playing.betting.turn


def _absent(table: Table, press: Pressed) -> None:
    table.playing.absent ^= {number(press, "seat")}
