"""Decides which of the shoe's reads are trusted. No other module looks at a read.

The shoe knows that something passed. It cannot see how many cards that was, or where they landed.
So no read is shown or paid until evidence from the felt agrees with it:

- A street's last upcard proves the street. The street before it also closed on a keyed card, so
  both ends are known, and as many clean reads as places can only be those very cards.
- One hole card proves that the hand being tabled is the one that was dealt to that seat.
- A seat reader's sighting proves a card's seat, and never which way up it lies.
- Every other card is keyed, and is held against its read before it decides a pot.

A comparison tells the dealer whether a hidden card is the one that was keyed, so each is counted.
"""

from collections.abc import Iterator, Mapping

from controller.rules.dealing import LAST, Place, place_of
from controller.rules.words import Words, say
from controller.table import facts
from controller.table.dealing import (
    correctable_street,
    loose_cards,
    places_of,
    seats_changed,
    upcards,
)
from controller.table.facts import Anomaly, Doubt, Fact
from controller.table.phase import Street
from controller.table.reads import held_seventh, read_of
from controller.table.state import Deal, Table
from firmware_bridge.errors import Device
from firmware_bridge.signals import MUCK

STREET_TRIES, HAND_TRIES = 2, 3

Sightings = Mapping[str, frozenset[int]]  # by face, the spots at which its tag last rested

_OUTAGES: dict[Device, Anomaly] = {"reader": "reader", "camera": "reader", "sensor": "sensor"}


# What puts a street or a hand in doubt


def weigh(table: Table, fact: Fact) -> Iterator[Fact]:
    """What a fact that has just been entered does to trust. `decide` asks this of every fact."""
    deal = table.playing
    felt, faults = deal.felt, table.shift.faults
    match fact:
        case facts.CardDrawn(doubt=doubt):
            yield from _outage(deal, *faults)
            if doubt == "unread":
                return  # it may have been a finger; if it keeps a place, `provable` objects
            if doubt:
                yield from notice(deal, doubt)
            # Once there is betting, an early card means only that the keys are behind the felt.
            betting_began = not deal.dealing and (deal.acted or deal.terms.cards_only)
            if felt.open_street > deal.street and not betting_began:
                yield from notice(deal, "too_many")
        case facts.CardLaid(card, place):
            drawn_for = deal.card(card).street
            if drawn_for != place.street or place.street > deal.street:
                yield from _doubt(deal, drawn_for or place.street, place.street)
        case facts.CardRemoved(card, "no_card") if deal.card(card).blank:
            pass  # a finger in the beam: the clean reads may yet fill the street, and match
        case facts.CardRemoved() | facts.CardAdded():
            yield from _doubt(deal, felt.open_street)
        case facts.CardsMoved(street) | facts.Miscounted(street):
            yield from _doubt(deal, street)
        case facts.StreetPlanned(street) if any(place.seat for place in felt.street(street)):
            yield from _doubt(deal, street)
        case facts.DealtAhead():
            yield from _doubt(deal, deal.street, deal.street + 1)
            yield facts.StreetClosed(deal.street)
        case facts.CardsCounted(agrees=False):
            yield from notice(deal, "restart")
        case facts.FloorRuled("down_card", seats):
            yield facts.HandsDoubted(seats or tuple(deal.opening))
        case facts.FloorRuled(cause) if cause not in ("fouled_deck", "wrong_count", "other_cards"):
            yield from _doubt(deal, 3)  # the floor has let a misdeal play
        case facts.DeviceChanged(device, trouble) if trouble and device in _OUTAGES:
            yield from _doubt_sightings(table)
            if deal.dealing or deal.terms.cards_only:  # there a street may begin at any moment
                yield from _outage(deal, device)
        case facts.HandBegan() | facts.StreetBegan():
            # A beam that missed cards stays at fault until a draw shows that it has been mended.
            yield from _outage(deal, *(d for d in faults if (d, faults[d]) != ("sensor", "blind")))
        case facts.TableStarted():
            yield from _doubt_sightings(table)
            if felt.held or felt.street(felt.open_street):
                yield from notice(deal, "restart")
            yield from _review(deal)
        case facts.Undone() | facts.StreetResumed():
            yield from _review(deal)


def notice(deal: Deal, anomaly: Anomaly, street: int | None = None) -> Iterator[Fact]:
    """Something is amiss with the street being dealt. Unlike a report, this cannot be undone."""
    street = street or deal.felt.open_street
    if anomaly == "stray" or anomaly not in deal.evidence.anomalies_of(street):
        yield facts.AnomalySeen(street, anomaly)
    yield from _doubt(deal, street)


def _outage(deal: Deal, *devices: Device) -> Iterator[Fact]:
    for anomaly in filter(None, map(_OUTAGES.get, devices)):
        yield from notice(deal, anomaly)
        if anomaly == "sensor" and deal.betting.over:  # a run-out may have gone on, uncounted
            for street in range(deal.felt.open_street + 1, 8):
                yield from notice(deal, anomaly, street)


def _doubt(deal: Deal, *streets: int) -> Iterator[Fact]:
    for street in streets:
        if street <= 7 and not deal.felt.state(street).in_doubt:
            yield facts.StreetDoubted(street)


def _doubt_sightings(table: Table) -> Iterator[Fact]:
    if table.shift.spots and not table.playing.evidence.sightings_doubted:
        yield facts.SightingsDoubted()


def _review(deal: Deal) -> Iterator[Fact]:
    """The hand has gone back to an earlier moment, and what was seen since then still counts."""
    evidence = deal.evidence
    yield from _doubt(deal, *(seen.street for seen in evidence.anomalies))
    # Such a hand may be in the muck, where nobody must be able to look at it through the screen.
    if revived := evidence.given_up.intersection(deal.hand.live) - evidence.doubted_hands:
        yield facts.HandsDoubted(tuple(sorted(revived)))


def doubt_of(table: Table, face: str, tagged: bool) -> Doubt | None:
    """Whether a card that the shoe is sure of has been read before in this hand."""
    deal = table.playing
    felt = deal.felt
    loose = [read_of(table, card) for card in loose_cards(deal, correctable_street(deal))]
    if [read for read in loose if read][-1:] == [face]:
        return "repeat"
    if not tagged:
        # A camera takes any deck's ace for the ace, so an alarm that it is already dealt would
        # tell a cheat who waves one. There only public cards are compared.
        return "twice" if face in deal.public().values() else None
    out = [card for place, card in felt.lies.items() if place not in felt.shuffled_in]
    return "twice" if face in [read_of(table, n) for n in (*out, *felt.aside, *felt.held)] else None


# Proving a street


def provable(deal: Deal) -> bool:
    """Whether a match would prove the street that is out."""
    felt, street = deal.felt, deal.street
    ends_face_up = places_of(deal, street)[-1].facing != "down"  # not so after an exposed card
    return felt.state(street) is Street.OPEN and ends_face_up and _all_read(deal)


def _all_read(deal: Deal) -> bool:
    return not any(deal.card(deal.felt.lies[p]).doubt for p in deal.felt.street(deal.street))


def prove(table: Table, place: Place, face: str) -> Iterator[Fact]:
    """The dealer has keyed the street's last upcard, or the last that no reader has shown."""
    deal = table.playing
    felt, street = deal.felt, deal.street
    if provable(deal):
        last = upcards(deal)[-1]
        if last in felt.proved and face == _read_at(table, last):
            place = last  # a reader has shown it meanwhile
        if face == _read_at(table, place):
            # A hand with an exposed card was put in order by a report, which may have been false.
            exposed = felt.early_doors if street == 3 else {}
            places = [p for p in felt.street(street) if p.facing != "burn"]
            # Where a seat has a reader, its door must be sighted too.
            watched = [p for p in upcards(deal) if street == 3 and table.shift.reads_at(p.seat)]
            proved = tuple(
                p for p in places if p.seat not in exposed and (p == place or p not in watched)
            )
            yield from key(deal, place, face)
            yield facts.StreetProved(street, "match", proved)
            if place in felt.faces and place in proved:
                yield facts.CardShown(place, face)
            yield from _reveal(table)
            return
        yield facts.ProofMissed(street)
        yield _report(table, say("The keyed card is not the one that the shoe read"))
        if deal.evidence.missed_proofs.count(street) < STREET_TRIES:
            yield facts.CardQuestioned(place, face)
            return
        yield from notice(deal, "mismatch")
    yield from key(deal, place, face)


def _report(table: Table, miss: Words) -> facts.Incident:
    return facts.Incident("shoe", miss.template, table.playing.number, table.shift.dealer or "")


def close_street(deal: Deal) -> Iterator[Fact]:
    """Close a street that is out, once it has no card left that would prove it."""
    felt, street, cards_up = deal.felt, deal.street, upcards(deal)
    if felt.state(street).closed or felt.held:
        return
    if any(place in felt.proved for place in cards_up):  # by sightings, as the street is open
        if all(place in felt.faces for place in cards_up):
            yield facts.StreetProved(street, "sighting", ())
    elif not cards_up or cards_up[-1] in felt.faces:
        if cards_up or not _all_read(deal):
            yield from _doubt(deal, street)
        yield facts.StreetClosed(street)


def _reveal(table: Table) -> Iterator[Fact]:
    """Show each proved read whose card is face up, unless its face is certain elsewhere."""
    deal = table.playing
    felt = deal.felt
    for place in felt.proved:
        if place not in felt.faces and deal.face_up(place) and _trusted(deal, place):
            face = _read_at(table, place)
            assert face
            if (other := felt.place_of_face(face)) and felt.faces[other].source != "keyed":
                yield facts.FaceWithdrawn(place)
                continue
            if other:
                yield facts.CardQuestioned(other, face)
            yield facts.CardShown(place, face)


def _trusted(deal: Deal, place: Place) -> bool:
    doubted = place.facing == "down" and place.seat in deal.evidence.doubted_hands
    return place in deal.felt.proved and not doubted


def _read_at(table: Table, place: Place) -> str | None:
    return read_of(table, table.playing.felt.lies[place])


# Seat readers. Each function starts from a card that is due face up, and asks where its tag rests.
# None starts from a tag and asks which card it is, so a copied tag can find no hidden card.


def sight(table: Table, sightings: Sightings) -> Iterator[Fact]:
    """Raise the alarm for an upcard at another seat, and show each card that a sighting proves."""
    deal = table.playing

    def spots(place: Place) -> frozenset[int]:
        return sightings.get(_read_at(table, place) or "", frozenset())

    for place in _upcards_to_watch(deal):
        if place.seat not in spots(place) and (others := spots(place) - {MUCK}):
            yield facts.UpcardAstray(place.seat, min(others))
            yield _report(table, say("An upcard rested at another seat"))
            yield from notice(deal, "wrong_seat", place.street)
            return
    for place in _cards_to_sight(deal):
        face, felt = _read_at(table, place), deal.felt
        # A door is proved already, and needs only to have reached the spot.
        there = place.seat in spots(place) if place.street == 3 else spots(place) == {place.seat}
        unshown = place not in felt.faces and place not in felt.questioned
        if face and there and unshown and not felt.place_of_face(face):
            yield facts.CardSighted(place)
            yield facts.CardShown(place, face)


def _upcards_to_watch(deal: Deal) -> Iterator[Place]:
    """The upcards of the street that is being dealt, until someone acts on them."""
    street, live = correctable_street(deal), deal.hand.live
    if street and not deal.felt.state(street).in_doubt and len(live) > 1:
        for place in deal.felt.street(street):
            if deal.card(deal.felt.lies[place]).doubt:
                return  # an unread draw may have been a finger, which shifts every later card
            if place.facing == "up" and place.seat in live:
                yield place


def _cards_to_sight(deal: Deal) -> Iterator[Place]:
    felt, doors = deal.felt, [p for p in deal.felt.street(3) if p.facing == "up"]
    if deal.street == 3 and felt.state(3) is Street.PROVED:
        yield from (door for door in doors if door.seat not in felt.early_doors)
    unconfirmed = 0
    for place in upcards(deal) if sightings_prove(deal) else ():
        # With cards only, missed folds can leave the table so far behind that the next street's
        # cards fill its last places. At least two earlier places then go unconfirmed.
        if place in felt.lies and (unconfirmed < 2 or not deal.terms.cards_only):
            yield place
        unconfirmed += place not in felt.faces
    for seat in () if deal.evidence.sightings_doubted else deal.hand.tabled:
        seventh = place_of(seat, LAST)
        if (
            seventh in felt.lies
            and _is_clean_seventh(deal, seventh)
            and hole_cards_proved(deal, seat)
        ):
            yield seventh


def sightings_prove(deal: Deal) -> bool:
    """Whether sightings may take the key's place on the street that is being dealt.

    A table that had fallen a street behind would take seventh cards for sixth's.
    """
    felt, street = deal.felt, deal.street
    in_step = all(felt.state(earlier) is Street.PROVED for earlier in range(3, street))
    calm = not deal.evidence.sightings_doubted and felt.state(street) is Street.OPEN
    return deal.dealing and 3 < street < 7 and in_step and calm and not seats_changed(deal)


# Tabling a hand


def hole_cards_proved(deal: Deal, seat: int) -> bool:
    return _trusted(deal, place_of(seat, 0)) and _trusted(deal, place_of(seat, 1))


def table_hand(table: Table, seat: int, face: str) -> Iterator[Fact]:
    """The dealer has keyed one of the down cards of a hand that is being shown."""
    deal = table.playing
    holes, seventh = [place_of(seat, 0), place_of(seat, 1)], place_of(seat, LAST)
    if not hole_cards_proved(deal, seat):
        yield facts.Tabled(seat)
        if deal.felt.place_of_face(face) not in (*holes, seventh):
            yield from key(deal, holes[0], face)
    elif face in [_read_at(table, place) for place in holes]:
        held = held_seventh(table)
        yield facts.Tabled(seat)
        yield from _reveal(table)
        if held:
            yield from key(deal, seventh, held)
    else:
        # The first miss may be the seventh card. After a second, nobody knows which of them is.
        misses = deal.evidence.missed_hands.count(seat) + 1
        may_be_seventh = seventh in deal.felt.lies and not held_seventh(table)
        yield facts.HoleCardMissed(seat, face if may_be_seventh else None)
        if misses > 1 or not may_be_seventh:
            yield _report(table, say("The keyed card is not a hole card of that seat"))
        if misses >= HAND_TRIES:
            yield facts.HandsDoubted((seat,))
            yield facts.UndoPoint(say("Call the floor").template, floor=True)
            yield facts.FloorCalled("other_cards", seat)


# Keyed cards


def key(deal: Deal, place: Place, face: str, by_floor: bool = False) -> Iterator[Fact]:
    """A keyed card outranks a read, and the floor's card outranks the dealer's.

    One face cannot be in two places, so the less certain place is asked for again. Only faces that
    have been on the screen are compared: a clash with any other would give a hidden card away.
    """
    felt = deal.felt
    again = felt.questioned.get(place) == face
    if other := felt.place_of_face(face, but=place):
        source = felt.faces[other].source
        if not by_floor and source != "keyed" and not (again and source == "read"):
            yield facts.FloorCalled("fouled_deck") if again else facts.CardQuestioned(place, face)
            return
        yield facts.CardQuestioned(other, face)
    if by_floor:
        yield facts.CardKeyed(place, face, "floor")
    elif again or (place in felt.questioned and place in deal.evidence.checked):
        yield facts.CardKeyed(place, face, "confirmed")
    else:
        yield facts.CardKeyed(place, face)


def check_tabled_hands(table: Table) -> Iterator[Fact]:
    """Before the pots are awarded, question each card that rests on one tap alone."""
    deal = table.playing
    checked, tabled = deal.evidence.checked, set(deal.hand.tabled).intersection(deal.hand.live)
    for place, face in deal.public().items():
        plays = place.seat in tabled or (place.facing == "common" and tabled)
        if plays and deal.felt.faces[place].source == "keyed" and checked.get(place) != face:
            # A face that was also keyed for a folded hand was never looked at again.
            first_tap = place not in checked and face not in deal.felt.questioned.values()
            agrees = first_tap and face in _reads_that_may_lie_at(table, place)
            yield facts.CardChecked(place, agrees)
            if agrees and _is_clean_seventh(deal, place) and face == _read_at(table, place):
                yield facts.CardShown(place, face)


def _reads_that_may_lie_at(table: Table, place: Place) -> Iterator[str | None]:
    deal = table.playing
    felt, places = deal.felt, [place]
    if place.facing == "down":
        # A player may have shuffled the down cards, so they are keyed in any order.
        places = [p for p in felt.lies if (p.seat, p.facing) == (place.seat, "down")]
    for each in places:
        for drawn in felt.street(each.street) if felt.state(each.street).in_doubt else [each]:
            yield _read_at(table, drawn)


def _is_clean_seventh(deal: Deal, place: Place) -> bool:
    counted = place.street == 7 and deal.felt.state(7) is Street.COUNTED
    return counted and place.seat not in deal.evidence.doubted_hands


# For the record


def proved_card(deal: Deal, place: Place) -> int | None:
    """The draw in this place, if it is proved. A seventh card that agreed proves those before."""
    felt = deal.felt
    agreed = [p.seat for p, shown in felt.faces.items() if p.street == 7 and shown.source == "read"]
    by_seventh = _is_clean_seventh(deal, place) and place.seat <= max(agreed, default=0)
    return felt.lies[place] if place in felt.proved or by_seventh else None


def misread(table: Table) -> tuple[str, ...]:
    """Shown cards that the shoe failed to read, or that the floor found it had read wrong."""
    deal = table.playing
    return tuple(
        face
        for place, face in deal.public().items()
        if deal.card(deal.felt.lies[place]).doubt == "unread"
        or (place in deal.felt.proved and _read_at(table, place) != face)
    )
