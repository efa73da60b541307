"""Everything that can happen at a table, in the game's words and with its values.

The journal keeps these, and the table's state is made of nothing else. A fact holds the outcome of
every rule that led to it, so reading it back consults none. `journal/schema.py` says how each is
stored. Amounts are cents, and a card is named by its number: 1 for the first out in its hand.
"""

from dataclasses import dataclass, field
from typing import Literal, dataclass_transform

from controller.rules.betting import Act
from controller.rules.dealing import Place
from controller.rules.floor import Need
from controller.rules.pots import Award
from controller.table.records import (
    BadBeat,
    Clock,
    Closing,
    Finish,
    HandRecord,
    HighHand,
    News,
    Shift,
)
from controller.table.terms import Spread, Terms
from firmware_bridge.errors import Device, Trouble


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
class Fact:
    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


# The table and its staff


class TableStarted(Fact):
    version: str
    table: str
    terms: Terms
    devices: str  # the device settings in force
    menu: tuple[Spread, ...] = ()
    spots: tuple[int, ...] = ()  # where there are seat readers


class Checkpoint(Fact):
    """The state of the shift after a hand. A restart reads the journal from here."""

    shift: Shift


class Upgraded(Fact):
    """The shift's state when the journal's format was upgraded. Any hand in play follows."""

    shift: Shift | None  # None if the table had never been started


class Noted(Fact):
    """Something significant that changes nothing on the table, such as a stop or a wrong PIN."""

    what: str
    by: str | None = None
    detail: str = ""


class Obsolete(Fact):
    """A fact of an older format that no longer changes anything."""


class Incident(Fact):
    """A line for the report. The facts that follow it say what it changed."""

    kind: Literal["mistake", "shoe", "floor", "undo"]
    what: str  # in English: "Burn missed"
    hand: int
    dealer: str
    by: str | None = None
    reason: str = ""


class DealerChanged(Fact):
    dealer: str | None


class LanguageChosen(Fact):
    language: str


class DeviceChanged(Fact):
    device: Device
    trouble: Trouble | None


class Frozen(Fact):
    frozen: bool


class FloorWanted(Fact):
    """The dealer calls the floor, or clears that call. Unlike `FloorCalled`, it stops nothing."""

    need: Need
    wanted: bool


class HiddenOpened(Fact):
    """The floor is shown a finished hand's hidden cards."""

    hand: int
    by: str
    reason: str


class ShiftClosed(Fact):
    closing: Closing


# The game, and a tournament


class GameOpened(Fact):
    """A game from the menu begins, which starts its rotation and sets any tournament clock."""

    terms: Terms
    clock: Clock | None = None


class GameChanged(Fact):
    """The game or the stakes change from the next hand. The dealer must announce it."""

    terms: Terms
    news: News


class ChangeAnnounced(Fact):
    pass


class TableCleared(Fact):
    """The books are closed for a game with other chips, and a tournament's players leave."""

    closing: Closing
    players_stay: bool = False  # on a change to or from cards only; their stacks are not known


class ClockSet(Fact):
    """Someone set, started or stopped the tournament's clock."""

    clock: Clock


class ClockRan(Fact):
    """Written every few seconds, so that a power cut leaves the clock nearly as it stood."""

    clock: Clock


class StackRaced(Fact):
    player: int


class ChipChanged(Fact):
    """The chip race is over, and this is now the smallest chip on the table."""

    chip: int


class PlayersPlaced(Fact):
    finishes: tuple[Finish, ...]  # every finishing place so far


class TournamentEnded(Fact):
    """The floor ended the tournament before one player had every chip."""


# Decks


class DeckEnrolled(Fact):
    """A deck was enrolled. This is recorded before the deck's file changes."""

    deck: str
    by: str | None = None  # None at a terminal, where nobody signs in
    reason: str = ""
    replaced_card: bool = False


class DeckRetired(Fact):
    """A deck was retired. This is recorded before the deck's file is put away."""

    deck: str
    by: str | None = None
    reason: str = ""


class DecksOrdered(Fact):
    decks: tuple[str, ...]  # the next to be dealt, the other one in play, and then any spares


class DecksVerified(Fact):
    """Which decks now count as verified. Any verification under way begins again."""

    decks: tuple[str, ...]


class VerificationDue(Fact):
    """This deck has dealt a bad beat, and must be verified before it is used again."""

    deck: str


class DeckCardPassed(Fact):
    """A card passed the shoe while a deck is being verified. A foreign card has no read."""

    read: str | None = field(default=None, repr=False)
    again: bool = False  # the same card passed a moment ago, so the shoe gave no read


# Players and their chips


class PlayerSat(Fact):
    seat: int
    player: int
    name: str
    uncounted: bool = False


class StackCounted(Fact):
    """A stack that was not being kept comes onto the books."""

    seat: int
    amount: int


class PlayerBusted(Fact):
    """A tournament player whose stack was not being kept is out."""

    seat: int


class PlayerMoved(Fact):
    seat: int
    to: int


class PlayerLeft(Fact):
    seat: int


class SatOut(Fact):
    seat: int
    out: bool


CashKind = Literal["buy_in", "cash_out", "correction", "time_charge", "race", "jackpot"]


class Cash(Fact):
    kind: CashKind
    seat: int
    player: int
    name: str
    amount: int  # a correction, a race or a jackpot that is taken back may be negative
    dealer: str


class AmountQueried(Fact):
    """An amount is far from the recorded stack, and counts only once the dealer confirms it."""

    what: Literal["cash_out", "stack", "all_in", "all_in_at_the_ante", "race"]
    seat: int
    amount: int
    recorded: int


class QueryAnswered(Fact):
    pass


class TimeChargeDue(Fact):
    due: bool


class TimePeriod(Fact):
    """Which half (1 or 2) of a period charged in advance is running, or 0 if none is."""

    half: int


class TimeSettled(Fact):
    """These players have paid for this period, or need not."""

    players: tuple[int, ...]


# A hand, from phase to phase


class HandBegan(Fact):
    hand: int
    at: int  # milliseconds since 1970
    terms: Terms
    deck: str | None
    stacks: dict[int, int]  # by seat, before the antes
    antes: dict[int, int]
    short_antes: tuple[int, ...] = ()  # seats whose recorded stack ran out at the ante
    small_change: tuple[tuple[int, int], ...] = ()  # seats, and the part of each stack not in play


class StreetBegan(Fact):
    street: int


class StreetOut(Fact):
    """By the table's count, every card of the street has been dealt."""

    street: int


class StreetResumed(Fact):
    """A street is being dealt again. Any betting on it is taken back."""

    street: int


class BettingOpened(Fact):
    street: int
    opener: int
    pairs: tuple[int, ...] = ()  # seats that show a pair on fourth street


class ShowdownBegan(Fact):
    order: tuple[int, ...] = ()  # in which the seats are asked to show


class PotsAwarded(Fact):
    awards: tuple[Award, ...]
    rake: int
    drop: int = 0


class HandEnded(Fact):
    record: HandRecord


class HandReopened(Fact):
    """The floor took back this hand's payout, so the hand is in play again."""

    hand: int


class AwardAmended(Fact):
    record: HandRecord  # with the amendment made


class ChipsOwed(Fact):
    """An amended award owes chips. They move at once between hands, or else when the hand ends."""

    player: int
    to_player: int
    amount: int


class ChipsMoved(Fact):
    """The oldest debt from an amended award is paid."""

    seat: int
    to: int
    amount: int
    short: int = 0  # what the giver no longer had


# Jackpots


class BadBeatsFound(Fact):
    """The bad beats that the tabled hands now make, with any rulings on them that still stand."""

    bad_beats: tuple[BadBeat, ...]


class BadBeatRuled(Fact):
    bad_beat: BadBeat  # with the ruling made


class HandWon(Fact):
    """When a tabled hand first stood to win. That decides a high hand's period."""

    at: int  # milliseconds since 1970
    day: tuple[int, int]  # the local midnights before and after


class HighHandsRanked(Fact):
    """A new hand has joined the table's best of one jackpot and period."""

    high_hands: tuple[HighHand, ...]  # the best first


class HighHandPaid(Fact):
    high_hand: HighHand  # with all that it has been paid
    by: str


# Betting


class Acted(Fact):
    seat: int
    action: Literal["bring_in", "check", "call", "bet", "complete", "raise", "fold"]
    chips: int = 0
    total: int = 0  # the seat's bet on this street afterwards
    all_in: bool = False


class BetReturned(Fact):
    """The part of a bet that nobody called."""

    seat: int
    chips: int
    total: int = 0


class TurnPassed(Fact):
    """The new state of the betting round. The round is over if nobody is to act."""

    to_act: tuple[int, ...] = ()
    to_match: int = 0
    level: int = 0  # the total of the last full wager
    wagers: int = 0
    acted: tuple[int, ...] = ()  # seats that have acted since the last full wager
    big: bool = False
    uncapped: bool = False
    aggressor: int | None = None
    open_folds: tuple[int, ...] = ()  # folded, and still dealt to
    largest: int = 0  # at spread limit, the most that one full wager has added


class WagerChosen(Fact):
    """At spread limit, the total that the Bet key now stands for."""

    total: int


class StackRanOut(Fact):
    """The recorded stack does not cover this act, so the dealer is asked if it is all-in."""

    act: Act
    total: int | None = None


class StackRecounted(Fact):
    seat: int
    change: int
    to_ante: int = 0  # the part of the change that fills the ante, or comes out of it
    small_change: int = 0  # the change to the seat's chips that are out of play


class AnteSettled(Fact):
    """The dealer has said whether this seat is all-in at the ante."""

    seat: int


class ShowCalled(Fact):
    """These hands are being turned up. Each is tabled once a down card of it has been keyed."""

    seats: tuple[int, ...]


class Tabled(Fact):
    seat: int


class Mucked(Fact):
    seat: int


class Killed(Fact):
    seat: int
    pots_closed: bool = False  # the betting had ended, so the pots stay as they are
    absent: bool = False  # killed for being away when third street was out, not by a ruling


class ActedOutOfTurn(Fact):
    seat: int
    act: Act
    wagers: int  # the number of bets and raises on the street at that moment


class MuckSighted(Fact):
    """The muck's reader has seen an upcard of this live hand."""

    seat: int


class Absent(Fact):
    seat: int
    absent: bool


class ClockCalled(Fact):
    seat: int


class TimeRanOut(Fact):
    pass


class SeventhExposed(Fact):
    """A seventh card landed face up. It is replaced, or else its owner has a choice."""

    place: Place
    replaced: bool = False


class SeventhChosen(Fact):
    seat: int
    withdrawn: int = 0  # the chips out of play, if the player is treated as all-in


# Where the cards lie

Doubt = Literal[
    "unread",  # a dead tag, or only a finger
    "blind",  # unread, since the reader was down
    "several",
    "returned",
    "repeat",  # the same read as the draw before
    "twice",  # the same read as an earlier draw
    "foreign",
]


class CardDrawn(Fact):
    """A card left the shoe, and is held until it is laid. Its read is secret, and stored apart."""

    card: int
    read: str | None = field(default=None, repr=False)
    doubt: Doubt | None = None


class CardAdded(Fact):
    """A card is out that the shoe did not count."""

    card: int
    position: int  # among the held cards


class CardLaid(Fact):
    card: int
    place: Place


Fate = Literal["no_card", "back_in_shoe", "joker", "set_aside", "to_shuffle", "miscounted"]


class CardRemoved(Fact):
    """A held card is removed without being given a place."""

    card: int
    fate: Fate


class CardsTakenUp(Fact):
    """A street's cards lose their places and are held again, in order, to be laid anew."""

    street: int


class CardsMoved(Fact):
    """A street's cards were moved on the felt, so what was keyed no longer says where they lie."""

    street: int


class StreetPlanned(Fact):
    street: int
    seats: tuple[int, ...]
    burns: int = 1
    common: bool = False


class Miscounted(Fact):
    street: int
    cards: int  # more on the felt than the shoe counted; negative for fewer


class DealtAhead(Fact):
    """The dealer says that the held cards belong to a later street."""


class HoleCardExposed(Fact):
    seat: int
    nth: int  # 0 for the seat's first card


class FirstDealFlawed(Fact):
    cards: int  # exposed, boxed or extra


class Reshuffled(Fact):
    """The held cards, any that were taken back, and the cards named here are in the stub again."""

    burns: tuple[Place, ...] = ()
    replaced: tuple[Place, ...] = ()


class DeckRecognised(Fact):
    """Whichever deck was asked for, this is the one in the shoe."""

    deck: str


class CountCalled(Fact):
    pass


class CardsCounted(Fact):
    counted: dict[int, int]  # by seat
    recorded: dict[int, int]
    agrees: bool


class StubCounted(Fact):
    cards: int


# Proving where they lie

Anomaly = Literal[
    Doubt,
    "stray",
    "reader",  # the reader or the camera was down
    "sensor",
    "restart",
    "too_many",  # a card was drawn when none was due, before anyone had acted
    "bet_keyed",  # a bet was keyed while the table waited for a card
    "mismatch",  # the street's proof has had all its tries
    "wrong_seat",  # an upcard rested at another seat than its own
    "paused",  # with cards only, a pause in mid-street may have been a round of betting
]
# Where a face came from: the shoe, one tap, the dealer's second answer, or a ruling.
Source = Literal["read", "keyed", "confirmed", "floor"]


class AnomalySeen(Fact):
    """Something that casts doubt on a street's reads. No undo takes it back."""

    street: int
    sign: Anomaly


class AlarmSeen(Fact):
    pass


class StreetProved(Fact):
    street: int
    by: Literal["match", "sighting"]  # the evidence from the felt
    places: tuple[Place, ...]  # the places whose reads may be shown once they are face up


class CardSighted(Fact):
    """The draw in this place rested on its seat's reader, which proves that one read."""

    place: Place


class UpcardAstray(Fact):
    """The draw that is due face up at `seat` rested on the reader of `other`."""

    seat: int
    other: int


class SightingsDoubted(Fact):
    """Cards may have left the shoe unnoticed, so a sighting proves no more in this hand."""


class ProofMissed(Fact):
    street: int


class StreetDoubted(Fact):
    street: int


class StreetClosed(Fact):
    """A street is out and is not proved. Any later draw belongs to the next."""

    street: int


class HoleCardMissed(Fact):
    """A card keyed to table a hand was none of its hole cards."""

    seat: int
    # The keyed face, kept secret; taken to be the seventh card.
    read: str | None = field(default=None, repr=False)


class HandsDoubted(Fact):
    """These seats' down cards are keyed if they are tabled."""

    seats: tuple[int, ...]


class CardShown(Fact):
    place: Place
    face: str


class CardKeyed(Fact):
    place: Place
    face: str
    source: Source = "keyed"


class CardQuestioned(Fact):
    """This face is not accepted here until the dealer has looked again."""

    place: Place
    face: str


class CardChecked(Fact):
    """Before the payout, a keyed card is compared with the reads, and asked again if it differs."""

    place: Place
    agrees: bool


class FaceWithdrawn(Fact):
    """This card is to be keyed, whatever was read or keyed before."""

    place: Place


# Rulings, and undo

Ruling = Literal[
    "extra_card_burned", "extra_card_set_aside", "dealt_too_soon", "hole_card_is_door",
    "boxed_card_set_aside", "joker_set_aside", "missed_burn_put_right", "missed_burn_stands",
    "second_burn_put_right", "second_burn_put_right_extra_burned",
    "second_burn_put_right_extra_set_aside", "second_burn_stands", "upcard_put_right",
    "upcard_stands", "seventh_replaced", "seventh_plays", "early_fold_binds", "early_act_binds",
    "bring_in_put_right", "bring_in_stands",
]  # fmt: skip


class RulingGiven(Fact):
    """The dealer is told what to do about a mistake."""

    ruling: Ruling
    seat: int = 0
    other: int = 0
    cards: int = 0


class RulingFollowed(Fact):
    pass


Cause = Literal[
    "wrong_first_seat", "out_of_sequence", "left_out", "empty_seat", "flawed_cards",
    "exposed_hole_card", "fouled_deck", "down_card", "wrong_count", "other_cards",
]  # fmt: skip


class FloorCalled(Fact):
    cause: Cause
    seat: int = 0


class FloorRuled(Fact):
    """Play goes on after a call for the floor."""

    cause: Cause | None = None
    seats: tuple[int, ...] = ()  # whose down cards went astray and stand, if the floor names them


class LeftTheBook(Fact):
    """A ruling changed the betting or the award, so the rules alone cannot replay the hand."""


UndoScope = Literal[
    "chips",  # undo leaves the cards as they lie
    "cards",  # undo restores the cards too, so it is refused once another is drawn
    "lapses",  # like "cards", but after a draw undo skips this point and takes the one before
]


class UndoPoint(Fact):
    """Undo can take the table back to this moment."""

    what: str  # in English, with "{amount:money}" where it names the amount
    amount: int | None = None
    scope: UndoScope = "chips"
    floor: bool = False


class UndoLimited(Fact):
    keep: int = 0  # how many of the latest undo points remain


class Undone(Fact):
    points: int = 1
    cash: tuple[Cash, ...] = ()  # the cash entries that are taken back
