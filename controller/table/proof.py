"""The only way from a read to a face that may be shown or paid.

The shoe knows that something passed. It cannot see how many cards that was, or where they landed,
and a dealer's yes proves nothing. So a street's reads are trusted in two cases only:

- by a match: the dealer keys its last upcard from the felt, and that is the card read there;
- by the count: nothing at all went wrong, and bets were keyed before the street, so that the table
  knows where it began.

Any other street is in doubt, and each of its cards is keyed when it is face up.
"""

from collections.abc import Iterator

from controller.rules.dealing import Place
from controller.table import facts
from controller.table.dealing import loose_cards, loose_street, places_of
from controller.table.facts import Doubt, Fact, Sign
from controller.table.phase import Phase
from controller.table.state import Deal

# After these a match is still a proof: each clean read is a card that was dealt, in its order.
_MILD: frozenset[Sign] = frozenset({"unread", "unwatched"})

# How many cards fewer, and how many more, than the shoe counted each sign can account for.
_EXPLAINS: dict[Sign, tuple[int, int]] = {
    "unread": (1, 0),
    "blind": (1, 0),
    "several": (1, 1),
    "returned": (2, 0),
    "repeat": (2, 0),
    "stray": (0, 1),
    "sensor": (52, 52),
    "restart": (52, 52),
}


# Signs of trouble


def street_at_stake(deal: Deal) -> int:
    """The first street that is not closed. After seventh it is 8, which has no cards."""
    return next(street for street in range(3, 9) if street not in deal.felt.closed)


def doubt_of(deal: Deal, read: str, tagged: bool) -> Doubt | None:
    """Whether a read that the shoe is sure of has been read before in this hand."""
    felt = deal.felt
    loose = [deal.card(card).read for card in loose_cards(deal, loose_street(deal))]
    if [earlier for earlier in loose if earlier][-1:] == [read]:
        return "repeat"
    if not tagged:
        # A camera takes any deck's ace for the ace, so an alarm that it is already dealt would
        # tell a cheat who waves one. There only public cards are compared.
        return "twice" if read in deal.public().values() else None
    out = [card for place, card in felt.lies.items() if place not in felt.shuffled_in]
    reads = [deal.card(card).read for card in (*out, *felt.aside, *felt.held)]
    return "twice" if read in reads else None


def any_read(deal: Deal) -> bool:
    return any(card.read for card in deal.evidence.cards.values())


def sign(deal: Deal, seen: Sign) -> Iterator[Fact]:
    """Once is enough for a sign that is not counted."""
    street = street_at_stake(deal)
    if seen not in deal.evidence.signs_of(street):
        yield facts.SignSeen(street, seen)


def outage(deal: Deal, seen: Sign) -> Iterator[Fact]:
    """A device failed or came back. During the betting, no card was due to be missed."""
    yield from sign(deal, seen if deal.dealing else "unwatched")


def restarted(deal: Deal) -> Iterator[Fact]:
    begun = loose_cards(deal, street_at_stake(deal))
    yield from sign(deal, "restart" if begun else "unwatched")


def drawn(deal: Deal, doubt: Doubt | None) -> Iterator[Fact]:
    """What a draw says of the count. It is not yet among the cards."""
    street = street_at_stake(deal)
    if doubt:
        yield facts.SignSeen(street, doubt)
    first = not loose_cards(deal, street)
    if doubt == "twice" or (first and doubt in ("returned", "repeat")):
        yield from reach_back(deal)  # a card of an earlier street is not where it was laid
    if street > deal.street and doubt != "unread":
        # Once someone has acted, a card that is not due is only dealt before the keys.
        acted = deal.acted and not deal.dealing
        yield from sign(deal, "unwatched" if acted else "too_many")
    yield from _after_the_last_card(deal)


def strayed(deal: Deal) -> Iterator[Fact]:
    yield facts.SignSeen(street_at_stake(deal), "stray")
    yield from _after_the_last_card(deal)


def _after_the_last_card(deal: Deal) -> Iterator[Fact]:
    """In a run-out no keyed bet marks where seventh street ends, so a later sign falls on it."""
    if deal.betting.over and 7 in deal.felt.closed and loose_street(deal) == 7:
        yield from doubt(deal, 7)


# Doubt


def doubt(deal: Deal, street: int) -> Iterator[Fact]:
    if deal.felt.standing.get(street) != "doubt":
        yield facts.StreetDoubted(street)


def reach_back(deal: Deal) -> Iterator[Fact]:
    """Doubt every street that has been shown on its count alone since the last match."""
    standing = deal.felt.standing
    matched = max((street for street, how in standing.items() if how == "match"), default=0)
    for street, how in sorted(standing.items()):
        if street > matched and how == "count":
            yield facts.StreetDoubted(street)


def miscounted(deal: Deal, street: int | None, cards: int) -> Iterator[Fact]:
    """The felt has so many more cards than the shoe counted, or fewer.

    `street` is the loose one. If its own signs do not explain the difference, an earlier street
    may have caused it.
    """
    if street is None and "too_many" in deal.evidence.signs_of(deal.street + 1):
        street = deal.street
    if street is None or deal.felt.standing.get(street) == "match":
        return
    if cards:
        yield facts.Miscounted(street, cards)
    yield from doubt(deal, street)
    explains = [_EXPLAINS.get(seen, (0, 0)) for seen in deal.evidence.signs_of(street)]
    fewer, more = sum(n for n, _ in explains), sum(n for _, n in explains)
    if not -fewer <= deal.felt.miscounts.get(street, 0) <= more:
        yield from reach_back(deal)


def _came_up_short(deal: Deal, street: int) -> bool:
    """It has more cards than the shoe can have seen. A card that went back was counted twice."""
    signs = deal.evidence.signs_of(street)
    more = sum(_EXPLAINS.get(seen, (0, 0))[1] for seen in signs) - 2 * signs.count("returned")
    return deal.felt.miscounts.get(street, 0) > more


def finger(deal: Deal, street: int | None) -> Iterator[Fact]:
    """A draw with no read is dropped. The clean reads may yet fill the street, and match."""
    if street and street not in deal.felt.closed:
        yield facts.Miscounted(street, -1)


def in_doubt(deal: Deal, street: int) -> bool:
    """Whether no match could prove a street that is out."""
    felt, places = deal.felt, places_of(deal, street)
    if felt.standing.get(street) == "doubt" or not _MILD.issuperset(deal.evidence.signs_of(street)):
        return True
    if street == 3 and places[-1].facing == "down":
        return True  # the last seat's door was an exposed card, so nothing marks the end
    return any(deal.card(felt.lies[place]).read is None for place in felt.street(street))


def suspect(deal: Deal, street: int) -> bool:
    """Whether the count alone will not do, because of trouble here or on the street before."""
    after_doubt = deal.felt.standing.get(street - 1) == "doubt"
    return after_doubt or bool(deal.evidence.signs_of(street)) or in_doubt(deal, street)


def stub_in_doubt(deal: Deal) -> bool:
    """Whether an answer, which may have been false, has gone into the count of the stub."""
    return bool(deal.felt.aside) or "doubt" in deal.felt.standing.values()


# Closing a street


def last_upcard(deal: Deal) -> Place | None:
    """The card to key before a street that is out can close, if there must be one.

    In doubt it is asked for first all the same: it cannot be keyed before it has been dealt.
    """
    street = deal.street
    upcards = [place for place in places_of(deal, street) if place.facing in ("up", "common")]
    if upcards and upcards[-1].facing == "common" and stub_in_doubt(deal):
        return upcards[-1]  # if the stub is not so short, that draw was the first seat's down card
    # With the betting over, no keyed bet marks where one street ends and the next begins.
    if upcards and (street == 3 or deal.betting.over or suspect(deal, street)):
        return upcards[-1]
    return None


def close_on_key(deal: Deal, place: Place) -> Iterator[Fact]:
    """The last upcard has been keyed. This is the street's one comparison with a read."""
    felt, street = deal.felt, deal.street
    if not in_doubt(deal, street):
        yield facts.SignSeen(street, "compared")
        face = felt.faces[place].face
        if face == deal.card(felt.lies[place]).read:
            yield facts.StreetProved(street, "match", _provable(deal, street))
            yield facts.CardShown(place, face)
            return
        yield facts.SignSeen(street, "mismatch")
    yield from doubt(deal, street)
    if "mismatch" in deal.evidence.signs_of(street) or _came_up_short(deal, street):
        yield from reach_back(deal)
    yield facts.StreetClosed(street)


def awaits_stillness(deal: Deal) -> bool:
    felt = deal.felt
    out = deal.phase is Phase.PROVING and deal.street not in felt.closed
    return out and (felt.ahead or not felt.held) and last_upcard(deal) is None


def close_on_stillness(deal: Deal) -> Iterator[Fact]:
    """The shoe is still after a street that needs no proof, or has no upcard to give one."""
    street = deal.street
    if suspect(deal, street):
        yield from doubt(deal, street)
        if _came_up_short(deal, street):
            yield from reach_back(deal)
        yield facts.StreetClosed(street)
    else:
        yield facts.StreetProved(street, "count", _provable(deal, street))


def _provable(deal: Deal, street: int) -> tuple[Place, ...]:
    """All but a hand whose cards a report has reordered: it may have been a false one."""
    felt, keyed_hands = deal.felt, deal.evidence.keyed_hands
    reordered = felt.early_doors if street == 3 else {}
    return tuple(
        place
        for place in felt.street(street)
        if place.facing != "burn"
        and place.seat not in reordered
        and not (place.facing == "down" and place.seat in keyed_hands)
    )


# Faces


def reveal(deal: Deal) -> Iterator[Fact]:
    """Show each proved read whose card is now face up."""
    felt, keyed_hands = deal.felt, deal.evidence.keyed_hands
    for place in felt.proved:
        if place in felt.faces or not deal.face_up(place):
            continue
        if place.facing == "down" and place.seat in keyed_hands:
            continue
        read = deal.card(felt.lies[place]).read
        assert read
        if (other := _showing(deal, read, place)) is None:
            yield facts.CardShown(place, read)
            continue
        # One face in two places: neither is believed until it is keyed.
        yield facts.FaceWithdrawn(place)
        if felt.faces[other].keyed:
            yield facts.FaceWithdrawn(other)


def to_key(deal: Deal) -> Place | None:
    """The first card that is face up in a contested hand, and not known."""
    felt, live = deal.felt, deal.hand.live
    if len(live) < 2:
        return None
    for place in felt.lies:
        if place in felt.faces or not deal.face_up(place):
            continue
        dealt = place.street <= deal.street and place.street in felt.closed
        if dealt and (place.seat in live or place.facing == "common"):
            return place
    return None


def matched_elsewhere(deal: Deal, place: Place, face: str) -> Place | None:
    """An upcard of a street that matched, if one has this face. Then it cannot be here too."""
    felt, other = deal.felt, _showing(deal, face, place)
    if other is None or other.facing == "down" or felt.faces[other].keyed:
        return None
    return other if felt.standing.get(other.street) == "match" else None


def key(deal: Deal, place: Place, face: str) -> Iterator[Fact]:
    """A card keyed from the felt outranks whatever else shows its face."""
    felt = deal.felt
    if other := _showing(deal, face, place):
        miscount = felt.standing.get(other.street) == "count" and not felt.faces[other].keyed
        yield facts.FaceWithdrawn(other)
        if miscount:
            yield from reach_back(deal)
    yield facts.CardKeyed(place, face)


def _showing(deal: Deal, face: str, but: Place) -> Place | None:
    """Only faces that have been on the screen are compared: any other would be given away."""
    faces = deal.felt.faces
    return next((place for place in faces if faces[place].face == face and place != but), None)


# For the record


def proved_card(deal: Deal, place: Place) -> int | None:
    return deal.felt.lies[place] if place in deal.felt.proved else None


def misread(deal: Deal) -> tuple[str, ...]:
    """Shown cards that the shoe failed to read, or that the floor found it had read wrong."""
    found = []
    for place, face in deal.public().items():
        card = deal.card(deal.felt.lies[place])
        if card.doubt == "unread" or (place in deal.felt.proved and card.read != face):
            found.append(face)
    return tuple(found)
