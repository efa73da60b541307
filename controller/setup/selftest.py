"""Tests each device in turn, and gives a remedy for what fails. No card or tag is ever named."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, cast

from controller.settings.table import Settings
from controller.setup import devices
from controller.setup.conflicts import conflicts, seat_reader_conflicts
from controller.setup.flicker import MOST_FLICKER, STEADY_LAMP, flicker
from controller.setup.seat_readers import Listener
from firmware_bridge.errors import DeviceFault, DoorcardError
from firmware_bridge.gpio.buttons import BUTTONS, SETTLE
from firmware_bridge.gpio.panel import Panel
from firmware_bridge.lamps.kinds import LAMP_KINDS, LAMPS
from firmware_bridge.lamps.seats import Lamp, SeatLamps
from firmware_bridge.reader import Reader
from firmware_bridge.readers import CLASH
from firmware_bridge.readers.kinds import READER_KINDS
from firmware_bridge.repair import POWER_OFF
from firmware_bridge.signals import Button, Push
from firmware_bridge.spots import in_order, spot_name

if TYPE_CHECKING:
    from firmware_bridge.camera.live import Camera

PATIENCE = 20.0  # seconds for a person to do as asked
STEADY = 1.5  # seconds of polling, since a noisy line or a dark camera may pass one poll
STEP = 0.004
LAMP_TIME = 0.4
FLICKER_FRAMES = 24

LABELS: dict[Button, str] = {
    "fold": "Fold",
    "call": "Check/Call",
    "bet": "Bet/Raise",
    "undo": "Undo",
    "next": "Next",
}
_NO_FACE = "Check the light and the focus, and that this deck's design is enrolled."


class Finding(NamedTuple):
    part: str
    remedy: str | None = None  # None if it works


class Person(Protocol):
    def tell(self, text: str) -> None: ...

    def confirm(self, question: str) -> bool: ...


def _spots(spots: set[int]) -> str:
    return " and ".join(map(spot_name, in_order(spots)))


class Selftest:
    """The self-test. Without a person, it tests only what needs no hands or eyes."""

    def __init__(self, settings: Settings, data: Path, person: Person | None) -> None:
        self._settings = settings
        self._data = data
        self._shoe = settings.shoe
        kind = settings.shoe.kind
        self._kind = None if kind == "camera" else READER_KINDS.load(kind).kind
        self._pins = settings.pins
        self._clock = devices.CLOCK
        self._person = person

    def run(self) -> Iterator[Finding]:
        panel = None
        try:
            try:
                panel = devices.new_panel(self._settings)
                yield Finding("pins")
            except DeviceFault as fault:
                yield Finding("pins", str(fault))
            for remedy in conflicts(self._shoe):
                yield Finding("reader is ours alone", remedy)
            yield from self._reader(panel)
            yield from self._seat_readers()
            if panel:
                yield from self._panel(panel)
        finally:
            if panel:
                panel.close()

    def _reader(self, panel: Panel | None) -> Iterator[Finding]:
        part = "camera" if self._shoe.kind == "camera" else "reader"
        try:
            with closing(devices.new_reader(self._settings, self._data)) as reader:
                devices.first_look(reader, panel)
                end = self._clock.now() + STEADY
                while self._clock.now() < end:
                    reader.look()
                silent = self._kind and not self._kind.answers
                yield Finding("reader's port opens" if silent else f"{part} answers")
                if part == "camera":
                    yield from self._camera(cast("Camera", reader))
                if self._person:
                    yield Finding(f"{part} sees a card", self._card(reader, self._person))
                if panel and self._kind and self._kind.switched and (self._person or not silent):
                    yield Finding("reader's power switch", self._power(reader, panel))
        except DoorcardError as fault:
            slow = isinstance(fault, DeviceFault) and fault.trouble == "slow"
            yield Finding("camera is fast enough" if slow else f"{part} answers", str(fault))

    def _seat_readers(self) -> Iterator[Finding]:
        settings = self._settings.seat_readers
        for remedy in seat_reader_conflicts(self._settings):
            yield Finding("seat readers' ports", remedy)
        readers = {spot: devices.new_seat_reader(each) for spot, each in settings.items()}
        with closing(Listener(readers)) as listener:
            listener.poll_for(STEADY if readers else 0)
            for spot, each in settings.items():
                answers = "answers" if READER_KINDS.load(each.kind).kind.answers else "opens"
                fault = listener.faults.get(spot)
                yield Finding(
                    f"{spot_name(spot)}'s reader {answers}", str(fault) if fault else None
                )
            if self._person and listener.working:
                yield from self._cards_on_spots(listener, self._person)

    def _cards_on_spots(self, listener: Listener[int], person: Person) -> Iterator[Finding]:
        if heard := listener.wait_until_empty(person.tell, PATIENCE):
            remedy = f"A tag is heard at {_spots(heard)}. Keep decks and chips with tags away."
            yield Finding("spots are empty", remedy)
            return
        for spot in listener.working:
            person.tell(f"Lay a card at {spot_name(spot)}.")
            heard, remedy = listener.next_card(PATIENCE), ""
            if not heard:
                advice = READER_KINDS.load(self._settings.seat_readers[spot].kind).kind.reads
                remedy = f"It sees none. Bring it closer to the felt, away from metal. {advice}"
            elif spot not in heard:
                remedy = f"It came at {_spots(heard)}. Run `doorcard seat-readers learn`."
            elif heard != {spot}:
                remedy = f"It is also heard at {_spots(heard - {spot})}. Move the antennas apart."
            yield Finding(f"{spot_name(spot)}'s reader sees a card", remedy.strip() or None)

    def _camera(self, camera: "Camera") -> Iterator[Finding]:
        source = camera.source
        if source.rate:
            yield Finding(f"camera is fast enough, at {source.rate:.0f} frames/s")
        if source.focus_remedy:
            yield Finding("camera's focus is held", source.focus_remedy)
        elif source.focus is not None:
            yield Finding(f"camera's focus is held, at {source.focus:g}")
        swing = flicker([source.read() for _ in range(FLICKER_FRAMES)])
        yield Finding("light is steady", STEADY_LAMP if swing > MOST_FLICKER else None)

    def _panel(self, panel: Panel) -> Iterator[Finding]:
        blocked = self._beam_clear(panel)
        yield Finding("beam is clear", blocked)
        if self._person and not blocked:
            yield Finding("beam sees a card", self._beam_broken(panel, self._person))
        self._wait(panel, 2 * SETTLE)
        held = panel.held()
        for button in BUTTONS:
            part, pin = f"{LABELS[button]} button", getattr(self._pins, button)
            if button in held:
                remedy = f"It is stuck down. Use a normally open switch from GPIO {pin} to ground."
                yield Finding(part, remedy)
            elif self._person:
                yield Finding(part, self._button(panel, self._person, button))
            else:
                yield Finding(f"{part} is up")
        with closing(SeatLamps(devices.new_lamps(self._settings, panel), self._clock)) as lamps:
            lamps.step()
            yield Finding("lamps' port", str(lamps.fault) if lamps.fault else None)
            if self._person and not lamps.fault:
                yield Finding("lamps", self._lamps(lamps, self._person))
        if self._person:
            yield Finding("buzzer", self._buzzer(panel, self._person))

    def _card(self, reader: Reader, person: Person) -> str | None:
        def one_card() -> bool:
            seen = reader.look()
            return len(seen) == 1 and CLASH not in seen

        person.tell("Hold one card at the shoe's mouth.")
        if self._until(one_card):
            return None
        if reader.look():
            return "It sees several cards. Keep the rest of the deck out of its reach."
        advice = self._kind.reads if self._kind else _NO_FACE
        return f"It sees no card. Hold it closer, away from metal. {advice}".strip()

    def _power(self, reader: Reader, panel: Panel) -> str | None:
        silent = self._kind and not self._kind.answers
        if silent and self._person:  # only a card can show whether it has power
            self._person.tell("Keep the card there for a few seconds.")
            self._until(lambda: bool(reader.look()))
        panel.power_reader(False)
        self._clock.sleep(POWER_OFF)
        try:
            if not reader.look() and silent:
                return None
        except DeviceFault:
            devices.first_look(reader, panel)
            return None
        finally:
            panel.power_reader(True)
        return (
            "The reader answers with its power off, so a hung one cannot be restarted. Feed it "
            f"through the switch on GPIO {self._pins.reader_power}, with 1 kΩ in its RX line."
        )

    def _beam_clear(self, panel: Panel) -> str | None:
        if self._person:
            self._person.tell("Leave the shoe's mouth empty.")
        if self._until(lambda: not panel.beam_broken(), PATIENCE if self._person else 0):
            return None
        return (
            "It stays broken. Clear the mouth, aim the emitter at the receiver and check its "
            f"power. GPIO {self._pins.beam} must be high while the beam is whole."
        )

    def _beam_broken(self, panel: Panel, person: Person) -> str | None:
        person.tell("Pull a card through the beam.")
        if self._until(panel.beam_broken):
            return None
        return (
            f"Nothing broke it. Check the receiver's power and its wire to GPIO {self._pins.beam}. "
            "Thin plastic cards can let infrared through: dim the emitter."
        )

    def _button(self, panel: Panel, person: Person, button: Button) -> str | None:
        pushes: list[Button] = []

        def pushed() -> bool:
            pushes.extend(signal.button for signal in panel.tick() if isinstance(signal, Push))
            return bool(pushes)

        person.tell(f"Press {LABELS[button]}.")
        pin = getattr(self._pins, button)
        if not self._until(pushed):
            return f"No press came. Tap it briefly, or check its wires to GPIO {pin} and ground."
        self._wait(panel, 0.3)  # a double tap is not the next button's answer
        if others := [LABELS[other] for other in pushes if other != button]:
            return f"It came as {others[0]}. Its wire belongs on GPIO {pin}, and on no other."
        return None

    def _lamps(self, lamps: SeatLamps, person: Person) -> str | None:
        def show(wanted: list[Lamp], seconds: float) -> None:
            lamps.want(wanted)
            lamps.step()
            self._clock.sleep(seconds)

        person.tell("Watch the lamps: each lights alone, three to a seat, from seat 1 to seat 8.")
        self._clock.sleep(2)
        for lamp in range(LAMPS):
            show([Lamp.ON if n == lamp else Lamp.OFF for n in range(LAMPS)], LAMP_TIME)
            if lamps.fault:
                return str(lamps.fault)
        show([Lamp.ON] * LAMPS, 0)
        if lamps.fault:
            return str(lamps.fault)
        if person.confirm("Did they light in that order, and are all lit now?"):
            return None
        remedy = LAMP_KINDS.load(self._settings.lamps.kind).kind.remedy
        for name, pin in asdict(self._pins).items():
            remedy = remedy.replace(f"{{{name}}}", str(pin))
        return remedy

    def _buzzer(self, panel: Panel, person: Person) -> str | None:
        panel.sound("alarm")
        self._wait(panel, 1.5)
        if person.confirm("Did the buzzer sound three times?"):
            return None
        return f"Check its transistor on GPIO {self._pins.buzzer}. A passive buzzer only clicks."

    def _wait(self, panel: Panel, seconds: float) -> None:
        end = self._clock.now() + seconds
        while self._clock.now() < end:
            panel.tick()
            self._clock.sleep(STEP)

    def _until(self, happened: Callable[[], bool], patience: float = PATIENCE) -> bool:
        end = self._clock.now() + patience
        while not happened():
            if self._clock.now() >= end:
                return False
            self._clock.sleep(STEP)
        return True
