"""The `table` fixture, through which a test deals, presses keys and reads the screen and lamps."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from random import Random

from controller.runtime.presses import DOUBLE_TAP, PUSHING_POTS
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES
from firmware_bridge.gpio.buttons import BUTTONS
from firmware_bridge.signals import MUCK, Button
from hw_sim.devices.shoe import SimCard
from hw_sim.kit import lamps
from hw_sim.kit.down_cards import DownCards
from hw_sim.kit.keypad import Answer, Keypad, key_for
from hw_sim.kit.logbook import Logbook
from hw_sim.kit.screen import Amount, Json, Screen, timeless
from hw_sim.kit.settings import make_deck
from hw_sim.kit.stacking import Cards, Stack, faces_of, stacked
from hw_sim.kit.station import CannotRun, Station
from hw_sim.rig import PACE
from hw_sim.seat_readers import EVERY_SPOT
from hw_sim.slips import SLIPS, make_slip

JOKER = "joker"
LONGEST_PULL, LONGEST_FAULT = 60, 3600  # seconds
_NOTICED = 0.5  # seconds that the shoe needs to decide on an odd move


class Table:
    def __init__(self, station: Station, seed: int) -> None:
        self.seed = seed
        self._station = station
        self._log = Logbook(station)
        self.timeline = self._log.timeline
        self._keypad = Keypad(station, self._log)
        self._chance = Random(seed)
        self._out: list[SimCard] = []
        self._down_cards = DownCards()
        self._deck = ""

    # Reading

    @property
    def screen(self) -> Screen:
        __tracebackhide__ = True
        assert self._station.on, "The screen is dark: the power is off."
        self._keypad.wait_for_the_readers()
        return self._log.look()

    @property
    def players_screen(self) -> Json:
        """The JSON that the players' page gets."""
        __tracebackhide__ = True
        assert self.screen  # which also waits for the seat readers
        return self._station.players_view()

    @property
    def seen(self) -> set[str]:
        """Every card that the screen has named since this hand began."""
        return {face for screen in self._log.this_hand() for face in screen.faces}

    @property
    def drawn(self) -> list[str]:
        """The cards that have left the shoe since the deck was stacked, in order."""
        return _faces(self._out)

    @property
    def stub(self) -> list[str]:
        """The cards that are really in the shoe, the next one first."""
        return _faces(self._station.shoe.cards)

    @property
    def recordings(self) -> Sequence[Path]:
        return self._station.recordings

    @property
    def data(self) -> Path:
        """The table's folder, for `doorcard journal` and `doorcard room sync`."""
        return self._station.data

    def lamps(self) -> dict[int, set[str]]:
        """Watch the lamps through one round of blinks, which takes 1.2 seconds."""
        self._simulated("lamps", "reads the lamps")
        samples = []
        for _ in range(lamps.GLANCES):
            self._station.wait(lamps.GLANCE)
            samples.append(self._station.lamps.lit)
        seats = lamps.decode(samples)
        self._log.note(f"lamps: { {seat: sorted(states) for seat, states in seats.items()} }")
        return seats

    def beeps(self) -> int:
        """Let the buzzer finish, and count its beeps since the last time that this was asked."""
        self._simulated("lamps", "listens to the buzzer")
        self._station.wait(1.3)
        history = self._station.pins.buzzer_history
        beeps = sum(history)
        history.clear()
        return beeps

    # Keys

    def press(
        self, key: str, /, *, after: float | None = None, confirm: bool = True, **answers: Answer
    ) -> None:
        """Press a key `after` so many seconds since the last. A refusal fails the test.

        Besides the key's own answers, `who`, `pin`, `reason` and `prompt` may be given. With
        `confirm`, the down cards that a Show asks for are keyed too.
        """
        __tracebackhide__ = True
        self._keypad.pace(key, after)
        screen = self.screen
        refusal = self._keypad.send(key, screen, answers)
        asks = [ask["name"] for ask in (screen.offer(key) or {}).get("asks", ())]
        hint = f" (its answers are {', '.join(asks)})" if set(asks) - set(answers) else ""
        assert refusal is None, f"The table refused {key}: {refusal}{hint}"
        self._down_cards.reported(key, answers, screen)
        if confirm and key.startswith(("show", "muck")):
            self._key_down_cards()

    def refused(self, key: str, /, *, after: float | None = None, **answers: Answer) -> str:
        """Press a key that must be refused and change nothing. Returns the reason shown."""
        __tracebackhide__ = True
        after = self._keypad.pace(key, after)
        before = self.screen
        refusal = self._keypad.send(key, before, answers)
        late = self._station.clock.now() - self._keypad.sent_at[0] >= DOUBLE_TAP > after
        if late and refusal is None:
            raise CannotRun("it doubles a press, and the two could not be sent in time")
        assert refusal is not None, f"The table accepted {key}."
        # A bet that is keyed while a card is due is refused, but it may still change the view.
        noted = before.kind == "deal" and key in ("fold", "call", "bet")
        unchanged = timeless(self.screen.view) == timeless(before.view)
        assert noted or unchanged, "The refusal changed the view."
        return refusal

    def push(self, button: Button, *, bouncing: bool = False, after: float | None = None) -> None:
        """Push one of the five buttons on the table."""
        if button not in BUTTONS:
            raise BadInput(f"The buttons are {', '.join(BUTTONS)}, and not {button}.")
        self._keypad.push(button, bouncing, after)

    def play(self, account: str, *, confirm: bool = True) -> None:
        """Key "2 brings in, 3 calls, 1 folds", checking that the screen asks for just that."""
        __tracebackhide__ = True
        for phrase in map(str.strip, account.lower().split(",")):
            key, answers = key_for(phrase, self.screen)
            self.press(key, after=None, confirm=confirm, **answers)

    def seat(self, stacks: Mapping[int, Amount | float] | Iterable[int]) -> None:
        """Seat players with these stacks, or just in these seats. A dealer signs in if none has."""
        __tracebackhide__ = True
        if not self.screen.dealer:
            self.press("sign_in", language="en")
        for seat in stacks:
            self.press("sit", seat=seat, amount=stacks[seat] if isinstance(stacks, Mapping) else "")

    # Cards

    def stack(self, top: Stack = "", *, deck: str | None = None) -> None:
        """Load the deck that the screen asks for, or another, with these cards or hands on top."""
        self._deck, self._out = deck or self._log.look().deck or "", []
        self._down_cards = DownCards()
        if self._station.spots:
            self._station.spots.clear()
        self._load(stacked(top, FACES, self._chance))

    def reshuffle(self, cards: Cards, *, top: Cards = "") -> None:
        """Shuffle cards that were drawn back into the stub, and load the shoe again."""
        self._down_cards.reshuffled(faces_of(cards), self._log.this_hand())
        self._load(stacked(top, [*self.stub, *faces_of(cards)], self._chance))

    def _load(self, faces: list[str]) -> None:
        self._station.shoe.load(self._cards(faces, self._deck))
        self._station.settle(counts=False)
        self._log.note(f"load {self._deck}: {' '.join(faces)}")

    def _cards(self, faces: list[str], name: str) -> list[SimCard]:
        deck = self._station.decks.get(name)
        if deck is None:
            self._simulated("reader", f"uses a deck named {name}")
            deck = make_deck(self._station.kind, name)
        tags = {face: tag for tag, face in deck.faces.items()}
        return [SimCard(face, tags[face], name) for face in faces]

    def slip_in(self, card: str, *, deck: str | None = None) -> None:
        """Put one more card at the front of the shoe: "joker", or a face of any deck."""
        if card == JOKER:
            self._simulated("reader", "uses a joker")
        cards = self._cards([] if card == JOKER else faces_of(card), deck or self._deck)
        shoe = self._station.shoe
        shoe.load([*(cards or [SimCard(None, None)]), *shoe.cards])
        self._station.settle(counts=False)
        self._log.note(f"slip in {card} {deck or ''}".strip())

    def start(self, top: Stack = "") -> None:
        """Stack the deck, and begin a hand."""
        __tracebackhide__ = True
        self.stack(top)
        self.press("start", after=PACE + PUSHING_POTS * bool(self.screen.payout))

    def draw(self, count: int = 1, *, seconds: float | None = None) -> list[str]:
        """Draw cards, and return their faces. Each card breaks the beam for `seconds`."""
        __tracebackhide__ = True
        slowly = _lasting(seconds, "A pull", LONGEST_PULL)
        if not isinstance(count, int):
            raise BadInput(
                f"Draw a whole number of cards. For a pull's length, write seconds={count}."
            )
        if count > len(self.stub):
            raise BadInput(
                f"The shoe holds {len(self.stub)} cards. Load it with stack() or start()."
            )
        for _ in range(count):
            self._came_out([self._station.draw(seconds)])
            self._log.note(f"draw {self.drawn[-1]}{slowly and ' in'}{slowly}")
        return self.drawn[len(self._out) - count :]

    def _came_out(self, cards: Sequence[SimCard]) -> None:
        self._out += cards
        for card in cards:
            if card.face:  # a joker is set aside
                self._down_cards.drawn(card.face)

    def place(self, card: str, where: int | str | None, *, copy: bool = False) -> None:
        """Lay a drawn card on a seat's spot or on "muck", or with None take it away.

        With `copy` it is a copy of that card's tag, wherever the card itself is. This takes no
        time, so a card that is moved on at once has only slid past. The next look at the screen,
        or the next press, waits for the readers.
        """
        __tracebackhide__ = True
        spots, [face] = self._station.spots, faces_of(card)
        if spots is None:
            raise BadInput("This table has no seat readers. Mark the test with seat_readers=True.")
        spot = MUCK if str(where).lower() == "muck" else where
        if spot is not None and (where == MUCK or spot not in EVERY_SPOT):
            raise BadInput(f'Lay a card at a seat from 1 to 8, or on "muck", and not at {where!r}.')
        laid = next((drawn for drawn in reversed(self._out) if drawn.face == face), None)
        if copy:
            self._simulated("seat_readers", "uses a copied tag")
            laid = replace(self._cards([face], self._deck)[0], deck="copy")
        if laid is None:
            raise BadInput(f"The {face} has not been drawn. For a copy of its tag, add copy=True.")
        spots.take(laid) if spot is None else spots.lay(laid, int(spot))
        self._keypad.card_placed(mucked=spot == MUCK)
        self._log.note(f"place {'a copy of ' * copy}{face} {where}")

    def deal(self, *, confirm: bool = True) -> None:
        """Draw the rest of the street as the screen asks. With `confirm`, key its proof.

        `confirm` also keys a street in doubt, if all its upcards were drawn here and no alarm
        shows, and the seventh cards of hands that were tabled early. With seat readers, each upcard
        is laid on its spot. With cards only, this also ends a round of betting.
        """
        __tracebackhide__ = True
        screen = self.screen
        if screen.offer("end_round"):
            self.press("end_round") if screen.view["step"]["warns"] else self.draw()
            if (screen := self.screen).kind == "reshuffle":
                return
        assert screen.kind == "deal" or screen.proof, f"No deal: {screen.says}"
        dealt: dict[tuple[int | None, int], str] = {}
        while (screen := self.screen).kind == "deal":
            [card] = self.draw()
            assert self.screen.view != screen.view, "The table did not notice the draw."
            if screen.view["step"]["facing"] in ("up", "common"):
                dealt[screen.seat, screen.view["step"]["slot"]] = card
                if self._station.spots and screen.seat:
                    self.place(card, screen.seat)
        proof = (screen := self.screen).proof
        if confirm and proof:
            asked = screen.seat, screen.view["step"]["slot"]
            self.press("key_card", card=dealt.get(asked, self.drawn[-1]))
        if confirm and not self.screen.alarms and (self._station.spots or not proof):
            self._key_upcards(dealt)
        if confirm:
            self._key_down_cards()

    def _key_down_cards(self) -> None:
        while (screen := self.screen).kind == "key_card":
            card = self._down_cards.asked_for(screen, self._log.this_hand(), self.drawn)
            if card is None:
                return
            self.press("key_card", card=card)

    def _key_upcards(self, dealt: Mapping[tuple[int | None, int], str]) -> None:
        unknown = " ".join([*self.screen.cards.values(), self.screen.common or ""]).count("??")
        for _ in dealt if unknown == len(dealt) or self._station.spots else ():
            asked = self.screen.seat, self.screen.view["step"]["slot"]
            if self.screen.kind == "key_card" and asked in dealt:
                self.press("key_card", card=dealt[asked])

    # Trouble

    def mishap(self, name: str) -> list[str]:
        """Make a move at the shoe that is not a clean draw. Returns the cards that came out."""
        if name not in SLIPS:
            raise BadInput(f"The mishaps are {', '.join(SLIPS)}; not {name}.")
        self._simulated("reader", f"needs the mishap {name}")
        in_hand = None
        if name == "push-back":
            self._down_cards.pushed_back(self.drawn[-1])
            in_hand = self._out.pop()
        cards = make_slip(self._station.shoe, SLIPS[name], in_hand)
        self._came_out(cards)
        self._station.settle()
        self._station.wait(_NOTICED)
        self._log.note(" ".join([name, *_faces(cards)]))
        return _faces(cards)

    def inject(self, fault: str, *, seconds: float | None = None, **settings: object) -> None:
        """Start a fault, and return at once. With `seconds` it ends by itself."""
        __tracebackhide__ = True
        lasting = _lasting(seconds, "A fault", LONGEST_FAULT)
        self._station.inject(fault, seconds, **settings)
        line = " ".join([f"inject {fault}", *(f"{k}={v}" for k, v in settings.items())])
        self._log.note(f"{line}{lasting and ' for'}{lasting}")

    def mend(self, fault: str | None = None) -> None:
        __tracebackhide__ = True
        self._station.mend(fault)
        self._log.note(f"mend {fault or 'every fault'}")

    def cut_power(self) -> None:
        """Cut the power. Cards can still be drawn, but the controller does not see them."""
        self._station.power(False)
        self._log.note("cut the power")

    def restore_power(self) -> None:
        self._station.power(True)
        self._log.note("restore the power")

    # Time

    def wait(self, seconds: float) -> None:
        self._station.wait(seconds)
        self._log.note(f"wait {seconds:g} s")

    def set_clock(self, time: datetime | str | float) -> None:
        """Set the table's date and time. A number is seconds since 1970. No timer is affected."""
        __tracebackhide__ = True
        try:
            when = datetime.fromisoformat(time) if isinstance(time, str) else time
            when = when if isinstance(when, datetime) else datetime.fromtimestamp(when)
        except (ValueError, TypeError, OverflowError):
            raise BadInput(
                f'Give a datetime, "2027-03-14 21:40" or seconds since 1970, and not {time!r}.'
            ) from None
        self._station.set_clock(when.timestamp())
        self._log.note(f"set the clock to {when}")

    def until(self, holds: Callable[[Screen], object], seconds: float = 10) -> None:
        __tracebackhide__ = True
        end, before = self._station.clock.now() + seconds, self.screen
        while not holds(self.screen):
            assert self._station.clock.now() < end, f"Still, after {seconds} s: {self.screen!r}"
            self._station.wait(0.1)
        if self.screen is before:
            self._log.begin_action()
        else:
            self._log.note("wait")

    def account(self) -> str:
        """The timeline, and the last screen."""
        return self._log.account()

    def _simulated(self, device: str, what: str) -> None:
        if device in self._station.real:
            raise CannotRun(f'it {what}, and the bench has {device} = "real"')


def _lasting(seconds: float | None, what: str, longest: float) -> str:
    __tracebackhide__ = True
    if seconds is None:
        return ""
    if not (isinstance(seconds, int | float) and 0 < seconds <= longest):
        raise BadInput(f"{what} lasts over 0 and up to {longest:g} seconds, and not {seconds!r}.")
    return f" {seconds:g} s"


def _faces(cards: Sequence[SimCard]) -> list[str]:
    return [card.face or JOKER for card in cards]
