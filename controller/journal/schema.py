"""Format 3: each fact as a JSON object, under a name that never changes.

A fact of plain values is stored field for field, leaving out fields at their defaults. Terms, hands
and shifts go through the models in `stored.py`. A test pins the whole shape. `decode` reads format
2 as well.
"""

from dataclasses import fields
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter

from controller.journal import stored
from controller.table import facts
from controller.table.facts import Fact

VERSION = 3

Json = dict[str, Any]

FACTS: dict[str, type[Fact]] = {
    "table_started": facts.TableStarted,
    "checkpoint": facts.Checkpoint,
    "upgraded": facts.Upgraded,
    "noted": facts.Noted,
    "incident": facts.Incident,
    "dealer_changed": facts.DealerChanged,
    "language_chosen": facts.LanguageChosen,
    "device_changed": facts.DeviceChanged,
    "frozen": facts.Frozen,
    "floor_wanted": facts.FloorWanted,
    "hidden_opened": facts.HiddenOpened,
    "shift_closed": facts.ShiftClosed,
    "game_opened": facts.GameOpened,
    "game_changed": facts.GameChanged,
    "change_announced": facts.ChangeAnnounced,
    "table_cleared": facts.TableCleared,
    "clock_set": facts.ClockSet,
    "clock_ran": facts.ClockRan,
    "stack_raced": facts.StackRaced,
    "chip_changed": facts.ChipChanged,
    "players_placed": facts.PlayersPlaced,
    "tournament_ended": facts.TournamentEnded,
    "deck_enrolled": facts.DeckEnrolled,
    "deck_retired": facts.DeckRetired,
    "decks_ordered": facts.DecksOrdered,
    "decks_verified": facts.DecksVerified,
    "verification_due": facts.VerificationDue,
    "deck_card_passed": facts.DeckCardPassed,
    "player_sat": facts.PlayerSat,
    "stack_counted": facts.StackCounted,
    "player_busted": facts.PlayerBusted,
    "player_moved": facts.PlayerMoved,
    "player_left": facts.PlayerLeft,
    "sat_out": facts.SatOut,
    "cash": facts.Cash,
    "amount_queried": facts.AmountQueried,
    "query_answered": facts.QueryAnswered,
    "time_charge_due": facts.TimeChargeDue,
    "time_period": facts.TimePeriod,
    "time_settled": facts.TimeSettled,
    "hand_began": facts.HandBegan,
    "street_began": facts.StreetBegan,
    "street_out": facts.StreetOut,
    "street_resumed": facts.StreetResumed,
    "betting_opened": facts.BettingOpened,
    "showdown_began": facts.ShowdownBegan,
    "pots_awarded": facts.PotsAwarded,
    "hand_ended": facts.HandEnded,
    "hand_reopened": facts.HandReopened,
    "award_amended": facts.AwardAmended,
    "chips_owed": facts.ChipsOwed,
    "chips_moved": facts.ChipsMoved,
    "bad_beats_found": facts.BadBeatsFound,
    "bad_beat_ruled": facts.BadBeatRuled,
    "hand_won": facts.HandWon,
    "high_hands_ranked": facts.HighHandsRanked,
    "high_hand_paid": facts.HighHandPaid,
    "acted": facts.Acted,
    "bet_returned": facts.BetReturned,
    "turn_passed": facts.TurnPassed,
    "wager_chosen": facts.WagerChosen,
    "stack_ran_out": facts.StackRanOut,
    "stack_recounted": facts.StackRecounted,
    "ante_settled": facts.AnteSettled,
    "show_called": facts.ShowCalled,
    "tabled": facts.Tabled,
    "mucked": facts.Mucked,
    "killed": facts.Killed,
    "acted_out_of_turn": facts.ActedOutOfTurn,
    "muck_sighted": facts.MuckSighted,
    "absent": facts.Absent,
    "clock_called": facts.ClockCalled,
    "time_ran_out": facts.TimeRanOut,
    "seventh_exposed": facts.SeventhExposed,
    "seventh_chosen": facts.SeventhChosen,
    "card_drawn": facts.CardDrawn,
    "card_added": facts.CardAdded,
    "card_laid": facts.CardLaid,
    "card_removed": facts.CardRemoved,
    "cards_taken_up": facts.CardsTakenUp,
    "cards_moved": facts.CardsMoved,
    "street_planned": facts.StreetPlanned,
    "dealt_ahead": facts.DealtAhead,
    "hole_card_exposed": facts.HoleCardExposed,
    "first_deal_flawed": facts.FirstDealFlawed,
    "reshuffled": facts.Reshuffled,
    "deck_recognised": facts.DeckRecognised,
    "count_called": facts.CountCalled,
    "cards_counted": facts.CardsCounted,
    "stub_counted": facts.StubCounted,
    "sign_seen": facts.AnomalySeen,
    "alarm_seen": facts.AlarmSeen,
    "miscounted": facts.Miscounted,
    "street_proved": facts.StreetProved,
    "card_sighted": facts.CardSighted,
    "upcard_astray": facts.UpcardAstray,
    "sightings_doubted": facts.SightingsDoubted,
    "proof_missed": facts.ProofMissed,
    "hole_card_missed": facts.HoleCardMissed,
    "street_doubted": facts.StreetDoubted,
    "street_closed": facts.StreetClosed,
    "hands_doubted": facts.HandsDoubted,
    "card_shown": facts.CardShown,
    "card_keyed": facts.CardKeyed,
    "card_questioned": facts.CardQuestioned,
    "card_checked": facts.CardChecked,
    "face_withdrawn": facts.FaceWithdrawn,
    "ruling_given": facts.RulingGiven,
    "ruling_followed": facts.RulingFollowed,
    "floor_called": facts.FloorCalled,
    "floor_ruled": facts.FloorRuled,
    "left_the_book": facts.LeftTheBook,
    "undo_point": facts.UndoPoint,
    "undo_limited": facts.UndoLimited,
    "undone": facts.Undone,
    "obsolete": facts.Obsolete,
    # Format 2 held each street for a second before it showed, and kept the bets keyed meanwhile.
    "keyed_early": facts.Obsolete,
    "early_acts_ended": facts.Obsolete,
}
NAMES = {kind: name for name, kind in FACTS.items()}

# The fields that hold more than a plain value, and the model of each.
MODELS: dict[str, Any] = {
    "terms": stored.Terms,
    "menu": list[stored.Spread],
    "shift": stored.Shift | None,
    "record": stored.Hand,
    "closing": stored.Closing,
    "awards": list[stored.Award],
    "bad_beat": stored.BadBeat,
    "bad_beats": list[stored.BadBeat],
    "high_hand": stored.HighHand,
    "high_hands": list[stored.HighHand],
}


def encode(fact: Fact) -> Json:
    kind: type = type(fact)
    # Settings are spelt out in full, so that a later default cannot change an old hand.
    modelled = _modelled(kind)
    values = _adapter(kind).serializer.to_python(fact, exclude_defaults=not modelled)
    for name in modelled:
        model = _adapter(MODELS[name])
        values[name] = model.dump_python(model.validate_python(values[name]), exclude_defaults=True)
    if isinstance(fact, facts.TableStarted) and not fact.spots:
        del values["spots"]  # version 1's starts must be retold in the same bytes by every release
    return {"fact": NAMES[kind], **values}


def decode(values: Json, unknown: Literal["ignore"] | None = None) -> Fact:
    """A fact from its JSON. Raises ValueError or KeyError, whose messages may quote a card.

    A room may hold facts from a later release, and passes `unknown="ignore"` to skip new fields.
    """
    values = _from_format_2(values)
    kind: type = FACTS[values["fact"]]
    for name in values.keys() & _modelled(kind):
        model = _adapter(MODELS[name])
        values[name] = model.dump_python(model.validate_python(values[name], extra=unknown))
    fact: Fact = _adapter(kind).validate_python(values)
    return fact


def _from_format_2(values: Json) -> Json:
    """Format 2 trusted most streets on their count. Their cards stay shown, but unproved."""
    match values:
        case {"fact": "street_proved", "by": "count", "street": street}:
            return {"fact": "street_closed", "street": street}
        case {"fact": "sign_seen", "sign": "unread" | "unwatched" | "compared"}:
            return {"fact": "obsolete"}  # none of these put a street in doubt
    return dict(values)


@cache
def _modelled(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.name in MODELS]


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)
