"""Facts about a hand's cards: where they lie, and what is proved of them."""

from collections.abc import Callable, Iterable

from controller.rules.dealing import Place
from controller.table import facts
from controller.table.felt import Card, Face, Felt, Plan
from controller.table.phase import STREET_TRANSITIONS
from controller.table.state import Deal


def enter(deal: Deal, fact: facts.Fact) -> bool:
    """Apply a fact about the cards. Returns False for any other fact."""
    felt, evidence = deal.felt, deal.evidence
    match fact:
        case facts.CardDrawn(card, doubt=doubt):
            evidence.cards = {**evidence.cards, card: Card(felt.open_street, doubt)}
            evidence.draws += 1
            # A draw makes it too late to undo the count.
            evidence.alarms = _all_but(evidence.alarms, facts.CardsCounted)
            felt.held += (card,)
            deal.just_keyed = None
        case facts.CardLaid(card, place):
            _let_go(felt, card)
            felt.lies = {**felt.lies, place: card}
            if place.facing != "burn" and place.street in felt.plans:
                felt.begun |= {place.street}
        case facts.CardShown(place, face):
            _show(felt, place, Face(face, "read"))
        case facts.CardKeyed(place, face, source):
            _show(felt, place, Face(face, source))
            deal.just_keyed = place
        case facts.CardQuestioned(place, face):
            _question(felt, place, face)
            deal.just_keyed = place
        case facts.CardChecked(place, agrees):
            face = felt.faces[place].face
            evidence.checked = {**evidence.checked, place: face if agrees else None}
            if not agrees:
                _question(felt, place, face)
        case facts.ProofMissed(street):
            evidence.missed_proofs += (street,)
        case facts.HoleCardMissed(seat):
            evidence.missed_hands += (seat,)
        case facts.StreetPlanned(street, seats, burns, common):
            felt.plans = {**felt.plans, street: Plan(seats, burns, common)}
            felt.begun -= {street}
        case facts.StreetProved(street) | facts.StreetClosed(street):
            _change_state(felt, street, fact)
            felt.proved += fact.places if isinstance(fact, facts.StreetProved) else ()
            evidence.alarms = _all_but(evidence.alarms, facts.AnomalySeen)
        case facts.CardSighted(place):
            felt.proved += (place,)
        case facts.UpcardAstray():
            evidence.alarms += (fact,)
        case facts.SightingsDoubted():
            evidence.sightings_doubted = True
        case facts.StreetDoubted(street):
            _change_state(felt, street, fact)
            _distrust(felt, lambda place: place.street == street)
        case facts.HandsDoubted(seats):
            evidence.doubted_hands |= set(seats)
            _forget(felt, lambda place: place.seat in seats and place.facing == "down")
        case facts.FaceWithdrawn(withdrawn):
            _forget(felt, lambda place: place == withdrawn)
        case facts.CardsMoved(street):
            _forget(felt, lambda place: place.street == street)
        case facts.AnomalySeen(_, sign):
            evidence.anomalies += (fact,)
            if sign in ("stray", "bet_keyed"):
                evidence.alarms += (fact,)
        case facts.AlarmSeen():
            evidence.alarms = ()
        case facts.CardAdded(card, position):
            evidence.cards = {**evidence.cards, card: Card()}
            felt.held = (*felt.held[:position], card, *felt.held[position:])
        case facts.CardRemoved(card, fate):
            _let_go(felt, card)
            if fate == "set_aside":
                felt.aside += (card,)
            elif fate == "to_shuffle":
                felt.to_shuffle += 1
        case facts.CardsTakenUp(street):
            _change_state(felt, street, fact)
            _take_up(felt, street)
        case facts.Miscounted() | facts.DealtAhead():
            pass
        case facts.HoleCardExposed(seat, nth):
            felt.early_doors = {seat: nth, **felt.early_doors}  # a seat's first report holds
        case facts.FirstDealFlawed(cards):
            felt.flaws += cards
        case facts.Reshuffled(burns, replaced):
            _lift(felt, replaced)
            _forget(felt, lambda place: place in replaced)
            felt.shuffled_in |= set(burns)
            felt.held, felt.to_shuffle, felt.to_replace = (), 0, ()
        case facts.DeckRecognised(deck):
            evidence.deck = deck
        case facts.CountCalled():
            felt.counting = True
        case facts.CardsCounted():
            felt.counting = False
            evidence.counted_at = evidence.draws
            if not fact.agrees:
                evidence.alarms += (fact,)
        case facts.StubCounted(cards):
            felt.stub_error += cards - felt.stub
        case _:
            return False
    return True


def _all_but(alarms: tuple[facts.Fact, ...], kind: type[facts.Fact]) -> tuple[facts.Fact, ...]:
    return tuple([alarm for alarm in alarms if not isinstance(alarm, kind)])


def _let_go(felt: Felt, card: int) -> None:
    felt.held = tuple(other for other in felt.held if other != card)


def _lift(felt: Felt, places: Iterable[Place]) -> None:
    lifted = set(places)
    felt.lies = {place: card for place, card in felt.lies.items() if place not in lifted}


def _change_state(felt: Felt, street: int, fact: facts.Fact) -> None:
    state = felt.state(street)
    felt.streets = {**felt.streets, street: STREET_TRANSITIONS[state].get(type(fact), state)}


def _show(felt: Felt, place: Place, face: Face) -> None:
    felt.faces = {**felt.faces, place: face}
    felt.questioned = {other: was for other, was in felt.questioned.items() if other != place}


def _question(felt: Felt, place: Place, face: str) -> None:
    _forget(felt, lambda other: other == place)
    felt.questioned = {**felt.questioned, place: face}


def _distrust(felt: Felt, concerned: Callable[[Place], bool]) -> None:
    """Stop trusting the reads at these places. Faces that were keyed there stay."""
    felt.proved = tuple(place for place in felt.proved if not concerned(place))
    felt.faces = {
        p: face for p, face in felt.faces.items() if face.source != "read" or not concerned(p)
    }


def _forget(felt: Felt, concerned: Callable[[Place], bool]) -> None:
    """Forget both the reads and the keyed faces at these places."""
    _distrust(felt, concerned)
    felt.faces = {place: face for place, face in felt.faces.items() if not concerned(place)}
    felt.questioned = {p: face for p, face in felt.questioned.items() if not concerned(p)}


def _take_up(felt: Felt, street: int) -> None:
    places = felt.street(street)
    felt.held = (*(felt.lies[place] for place in places), *felt.held)
    _lift(felt, places)
    _distrust(felt, lambda place: place.street == street)
