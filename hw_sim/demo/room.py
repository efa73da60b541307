"""The demo's card room: a rig, and one thread that makes every move on its felt."""

import threading
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue
from typing import Literal, Self, get_args

from typing_extensions import TypedDict

from controller.display.live_table import Press
from controller.rules.words import Words
from controller.table.dealer_view import DealerView
from firmware_bridge.errors import spot_device
from firmware_bridge.signals import MUCK, Button
from hw_sim.demo.follower import Follower
from hw_sim.demo.hints import asked_place, hint
from hw_sim.devices.shoe import SimCard
from hw_sim.devices.spots import STACK
from hw_sim.rig import STAFF, Rig
from hw_sim.shift.card_mistakes import CARD_MISTAKES
from hw_sim.shift.mishap import Incident, Mishap
from hw_sim.shift.soak import MISTAKES

READING = {  # seconds for which a step is left on the screen
    **{"payout": 4.0, "ruling": 3.5, "floor": 3.0, "key_card": 1.0, "load": 1.0, "show": 0.8},
    **{"new_game": 4.0, "race": 1.5, "break": 5.0, "show_all": 2.0, "won": 10.0},
}
NOTICING = 3.0  # seconds before the simulated dealer reports a mistake
_STEPS_WITHOUT_DEALER = ("frozen", "halted", "errand")

Mark = Literal["asked", "amiss"] | None  # the screen asks for a card, or a mistake concerns it
Spot = Literal["working", "failed"] | None  # the reader that lies there, if any


class Fixtures(TypedDict):
    """What only a switch changes. The page's script is type-checked against this and `Scene`."""

    shoe: str
    faults: Sequence[str]
    mistakes: dict[str, str]  # each summary, by the mistake's name
    staff: dict[str, str]  # each PIN, by its owner's name


class LaidCard(TypedDict):
    face: str | None
    down: bool
    mark: Mark
    heard: bool  # its tag answers the reader under it


class SceneSeat(TypedDict):
    name: str
    seated: bool
    cards: list[LaidCard]
    spot: Spot
    may_muck: bool  # a click throws the hand into the muck
    amiss: bool
    lamps: Sequence[bool]
    strip: Sequence[Sequence[int]]  # each LED's red, green and blue, if the lamps are a strip


class Pile(TypedDict):
    name: str
    cards: list[LaidCard]
    spot: Spot


class Scene(TypedDict):
    seats: list[SceneSeat]
    piles: list[Pile]
    shoe: int
    beeps: int
    faults: list[str]
    switches: dict[str, bool]
    autoplay: bool
    hurry: str | None  # the label of the button that hurries a tournament's clock
    wanted: str | None
    news: str
    hint: str


class Room:
    """A LiveTable that also takes orders from the demo's page."""

    def __init__(self, rig: Rig, seed: int, autoplay: bool = False) -> None:
        self.rig = rig
        self.dealer = Follower(rig, seed)
        self.autoplay = autoplay
        self.news = ""
        self._wanted: Mishap | None = None  # a mistake to make as soon as the play allows it
        self._dealing = self._staff_changed = False
        self._rest_until = 0.0
        self._beeps = 0
        self._jobs: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._power = threading.Lock()
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._run, name="dealer", daemon=True)
        self.orders: dict[str, Callable[[], None]] = {
            "draw": self.dealer.draw,
            "street": self._deal_street,
            "step": self._step,
            "autoplay on": partial(self._set_autoplay, True),
            "autoplay off": partial(self._set_autoplay, False),
            "hurry": self.dealer.hurry,
            "mend": rig.sim.mend,
            "power": self._cut_power,
            **{f"button {name}": partial(self._push, name) for name in get_args(Button)},
            **{f"muck {seat}": partial(self.dealer.throw_in, seat) for seat in range(1, 9)},
            **{f"fault {name}": partial(rig.sim.inject, name) for name in rig.sim.injector.names},
            **{f"mistake {name}": partial(self._want, each) for name, each in MISTAKES.items()},
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        if self._thread.is_alive():
            self._thread.join()

    def open(self, language: str = "en") -> None:
        """Sign in, seat the players and load the shoe."""
        rig = self.rig
        rig.shoe.pull_seconds, rig.shoe.gap = 0.16, 0.2  # unhurried, for a busy laptop's sake
        rig.key("sign_in", language=language)
        self.dealer.seat_players()
        if self.dealer.offered("by_hand"):
            rig.key("by_hand")
            if self.dealer.offered("other_deck"):
                rig.key("other_deck")
                rig.key("by_hand")
        self.dealer.catch_up()
        self.dealer.follow_screen()
        if rig.realtime:
            self._thread.start()

    def order(self, name: str) -> None:
        self._jobs.put(self.orders[name])

    @property
    def switches(self) -> dict[str, bool]:
        """A camera's deck has no tags, so its table has no switch for seat readers."""
        readers = {} if self.rig.sim.kind == "camera" else {"seat_readers": bool(self.rig.spots)}
        return readers | {"cards_only": self.view.cards_only}

    # The LiveTable interface

    @property
    def view(self) -> DealerView:
        return self.rig.view

    @property
    def stalled(self) -> bool:
        return self.rig.stalled

    def watch(self, shown: Callable[[DealerView], None], refused: Callable[[Words], None]) -> None:
        self.rig.watch(shown, refused)

    def picture(self) -> bytes | None:
        return self.rig.picture()

    def press(self, press: Press) -> Words | None:
        with self._power:
            view = self.view
            refusal = self.rig.press(press)
        if refusal is None:
            self._jobs.put(partial(self._person_pressed, view, press.key, press.answers))
        return refusal

    # The dealer's thread

    def _run(self) -> None:
        while not self._closing.is_set():
            self.turn()

    def turn(self) -> None:
        """Carry out one order or one step of play. In simulated time the caller must call this."""
        job, prompt = self._next_job(), self.view.prompt
        try:
            job()
        except Exception as error:
            self._lose_track(error, prompt)

    def _next_job(self) -> Callable[[], None]:
        with suppress(Empty):
            return self._jobs.get_nowait()
        self.rig.wait(0.02)
        if self._dealing:
            return self._deal_street
        playing = self.autoplay or self._wanted
        return (
            self._play_on
            if playing and self.rig.clock.now() > self._rest_until
            else self.dealer.follow_screen
        )

    def _lose_track(self, error: Exception, prompt: int) -> None:
        """Recover when the person's keys have put the screen and the felt at odds."""
        self._dealing = False
        if not self._jobs.empty() or self.view.prompt != prompt:
            self.dealer.catch_up()  # the person may just have pressed first
            return
        self.dealer.incident = None
        self.news = f"The simulated dealer cannot go on: {error}."
        if self.autoplay and self.dealer.offered("void"):
            self.news += " The floor voids the hand."
            self._jobs.put(partial(self.dealer.report, "void"))
        else:
            self.autoplay, self._wanted = False, None

    def _person_pressed(
        self, before: DealerView, key: str, answers: Mapping[str, int | str]
    ) -> None:
        self.news = self.news if self._wanted else ""
        self._staff_changed |= key in ("change_pin", "remove_dealer")
        self.dealer.pressed(before, key, answers)

    def _play_on(self) -> None:
        dealer = self.dealer
        dealer.follow_screen()
        if self.view.step.kind in _STEPS_WITHOUT_DEALER:
            return
        unreported = dealer.incident and dealer.incident.reports
        if (mishap := self._wanted) and not unreported and mishap.when(dealer):
            self._wanted, self.news = None, ""
            dealer.incident = mishap.script(dealer)
            self._rest(NOTICING)
            return
        if self._wanted and not unreported and dealer.may_deal_on:
            dealer.report("end_round")  # so that the burn is a step, at which a mistake can be made
            return
        self._step()
        if not self._wanted:
            self._rest(READING.get(self.view.step.kind, 0))

    def _rest(self, seconds: float) -> None:
        self._rest_until = self.rig.clock.now() + seconds

    def _step(self) -> None:
        if not self._wanted and (not self.autoplay or self.view.stub is None):
            self.news = ""
        if self._staff_changed:  # the simulated dealer knows only the demo's own names and PINs
            self._staff_changed = False
            self.rig.restore_staff()
        self.dealer.step()

    def _deal_street(self) -> None:
        """Deal the street, one move a turn so that other orders are heard meanwhile."""
        dealer = self.dealer
        dealer.follow_screen()
        view, step = self.view, self.view.step
        verifying = step.kind == "verify_deck" and view.keys["next"].refusal and not view.alarms
        enrolling = step.kind == "errand" and "card" in step.words.values
        due = dealer.street_is_due and step.kind in ("deal", "key_card", "held", "act")
        asked_just_now, self._dealing = not self._dealing, True
        if step.kind in ("load", "seat_players", "time_charge"):
            dealer.step()
        elif asked_just_now and dealer.may_deal_on:
            dealer.deal_on()
        elif step.kind == "reshuffle" and view.cards_only:
            dealer.step()
        elif enrolling or due or (verifying and self.rig.shoe.cards):
            dealer.draw()
        else:
            self._dealing = False

    def _set_autoplay(self, on: bool) -> None:
        self.autoplay, self._rest_until = on, 0.0

    def _want(self, mishap: Mishap) -> None:
        self._wanted = None if mishap is self._wanted else mishap
        self.news = f"Playing on until this can happen: {mishap.summary}." if self._wanted else ""
        self._rest_until = 0.0

    def _push(self, button: Button) -> None:
        before = self.view
        self.rig.push(button)
        self.rig.settle()
        if self.view.prompt != before.prompt and button in before.keys:
            self._person_pressed(before, before.keys[button].key, {})

    def _cut_power(self) -> None:
        with self._power:
            self.rig.power_on()
        self.news = "The power was cut, and the table has come back from its journal."
        self._rest(NOTICING)

    # What the demo's page is shown

    def fixtures(self) -> Fixtures:
        mistakes = CARD_MISTAKES if self.view.cards_only else MISTAKES
        return {
            "shoe": self.rig.sim.kind,
            "faults": self.rig.sim.injector.names,
            "mistakes": {name: each.summary for name, each in mistakes.items()},
            "staff": {name: pin for name, (_, pin) in STAFF.items()},
        }

    def _hurry_label(self, view: DealerView) -> str | None:
        if not self.dealer.can_hurry:
            return None
        return "End break" if view.level and view.level.on_break else "End level"

    def _spots(self, view: DealerView) -> dict[int, Spot]:
        faults = dict(view.faults)
        return {at: "failed" if spot_device(at) in faults else "working" for at in self.rig.spots}

    def scene(self) -> Scene:
        """The felt as it really lies, and the lamps as their wires have lit them."""
        sim, felt, view = self.rig.sim, self.dealer.felt.snapshot(), self.view
        seen = self.dealer.incident or Incident("")
        while sim.pins.buzzer_history:
            self._beeps += sim.pins.buzzer_history.popleft()
        asked = felt.cards.get(place) if (place := asked_place(view, felt)) else None

        spots = self._spots(view)
        now, working = self.rig.clock.now(), [at for at in spots if spots[at] == "working"]
        heard = {card for at in working for card in sim.spots.in_field(at, now)}

        def show(card: SimCard, down: bool) -> LaidCard:
            mark: Mark = "asked" if card is asked else "amiss" if card in seen.cards else None
            return {"face": card.face, "down": down, "mark": mark, "heard": card in heard}

        def hand(seat: int) -> list[LaidCard]:
            return [
                show(card, felt.is_down(place))
                for place, card in sorted(felt.cards.items(), key=lambda item: item[0].slot)
                if place.seat == seat and place.facing != "burn" and card is not seen.lost
            ]

        piles = {
            "Burns": [show(card, True) for card in felt.burns],
            "Common": hand(0),
            "Not due": [show(card, True) for card in felt.unplaced],
            "Face up": [show(card, False) for card in felt.boxed],
            "Set aside": [show(card, True) for card in felt.aside],
            "Taken back": [show(card, True) for card in felt.taken_back],
            "On the floor": [show(seen.lost, True)] if seen.lost else [],
        }
        laid: list[Pile] = [{"name": n, "cards": c, "spot": None} for n, c in piles.items() if c]
        if MUCK in spots:
            top = [show(card, True) for card in sim.spots.cards(MUCK)[-STACK:]]
            laid.append({"name": "Muck", "cards": top, "spot": spots[MUCK]})
        advice = hint(view, felt, seen, self.dealer.floor_answers)
        if MUCK in working and view.cards_only and view.step.kind == "act":
            advice += " Click a hand on the felt to throw it into the muck, which folds it."
        if self.autoplay or self._wanted:
            advice = "" if self.news else "The simulated dealer is playing."
        return {
            "seats": [
                {
                    "name": seat.name,
                    "seated": seat.state != "empty",
                    "cards": hand(seat.number) if seat.number in felt.dealt_to else [],
                    "spot": spots.get(seat.number),
                    "may_muck": self.dealer.may_throw_in(seat.number),
                    "amiss": seat.number in seen.seats,
                    "lamps": sim.lamps.lit[3 * i : 3 * i + 3],
                    "strip": sim.lamps.run_of(seat.number),
                }
                for i, seat in enumerate(view.seats)
            ],
            "piles": laid,
            "shoe": len(sim.shoe.cards),
            "beeps": self._beeps,
            "faults": sorted(sim.injector.active),
            "switches": self.switches,
            "autoplay": self.autoplay,
            "hurry": self._hurry_label(view),
            "wanted": self._wanted.name if self._wanted else None,
            "news": self.news or seen.text,
            "hint": advice,
        }
