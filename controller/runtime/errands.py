"""Work that takes over the screen between hands: recall, enrolling a deck, aiming the camera."""

from collections.abc import Iterator

from controller.journal.store import Note
from controller.reports.recall import frames
from controller.rules.words import Refusal, Words, say
from controller.runtime.decks import Decks, PlainDecks, TaggedDecks
from controller.runtime.recorder import Recorder
from controller.table.events import DecksChanged, HiddenOpened, Pressed
from controller.table.view import Ask, Offer, Option, Step, View
from firmware_bridge.camera.terms import Framing
from firmware_bridge.deck import Enrolment, KnownTag
from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES
from firmware_bridge.signals import Button, Draw

_LEAVE = Offer("leave", say("Close"))
_BACK = Offer("back", say("Back one card"))
_AGAIN = say("That card was not read: draw it again")
_VIEW = Ask(
    "view",
    "choice",
    say("What does the camera see?"),
    (Option("corner", say("The corner of the card")), Option("face", say("The whole card"))),
)


class Errand:
    done = False

    def view(self, table: View) -> View:
        raise NotImplementedError

    def press(self, press: Pressed) -> None:
        self.leave()

    def draw(self, draw: Draw) -> None:
        pass

    def picture(self) -> bytes | None:
        return None

    def leave(self) -> None:
        self.done = True


def errand_offers(recorder: Recorder, decks: Decks) -> Iterator[Offer]:
    if recorder.table.shift.hands:
        yield Offer("recall", say("Recall a hand"))
    # Whoever enrols decides what the shoe believes, and the camera's picture shows cards.
    if isinstance(decks, PlainDecks):
        yield Offer("aim", say("Aim the camera"), (_VIEW,), "floor")
        yield Offer("enrol", say("Enrol the cards"), (_VIEW,), "floor")
        return
    yield Offer(
        "enrol", say("Enrol a deck"), (Ask("deck", "text", say("The deck's name")),), "floor"
    )
    if decks.names:
        options = tuple(Option(name, say("{name}", name=name)) for name in decks.names)
        asks = (
            Ask("deck", "choice", say("Which deck?"), options),
            Ask("card", "card", say("Which card?")),
        )
        yield Offer("replace_card", say("Replace a damaged card"), asks, "floor")


def begin_errand(press: Pressed, recorder: Recorder, decks: Decks) -> Errand | None:
    match press.key, decks:
        case "recall", _:
            return Recall(recorder)
        case "aim", PlainDecks() as plain:
            return Aiming(plain, press, recorder)
        case "enrol", PlainDecks() as plain:
            return DesignEnrolment(plain, press, recorder)
        case "enrol" | "replace_card", TaggedDecks() as tagged:
            return TagEnrolment(tagged, press, recorder)
    return None


def _taken_over(table: View, step: Step, keys: dict[Button, Offer], alarm: Words | None) -> View:
    seats = tuple(seat._replace(high=False, low=False, wins=0) for seat in table.seats)
    alarms = (alarm,) if alarm else ()
    return table._replace(
        step=step, keys=keys, choices=(), menus={}, alarms=alarms, seats=seats, pots=(), rake=0
    )


class Recall(Errand):
    def __init__(self, recorder: Recorder) -> None:
        self._recorder = recorder
        self._open(recorder.table.shift.hands)

    def _open(self, number: int, hidden: bool = False) -> None:
        last = self._recorder.table.shift.hands
        record = self._recorder.journal.hand(number) if 0 < number <= last else None
        if record is None:
            raise Refusal(say("That hand is not on record"))
        self._number, self._frames, self._at = number, frames(record, hidden), 0

    def view(self, table: View) -> View:
        at, last = self._at, len(self._frames) - 1
        keys: dict[Button, Offer] = {"undo": _LEAVE}
        if self._number > 1:
            keys["fold"] = Offer("earlier", say("Earlier hand"))
        if self._number < table.hand:
            keys["bet"] = Offer("later", say("Later hand"))
        if at:
            keys["call"] = Offer("back", say("Step back"))
        if at < last:
            keys["next"] = Offer("forward", say("Step on"))
        choices = (
            Offer("result", say("The result")),
            Offer("go_to", say("Go to hand…"), (Ask("hand", "text", say("Hand number")),)),
            Offer("hidden", say("Hidden cards"), needs="floor"),
        )
        return self._frames[at]._replace(
            keys=keys, choices=choices, language=table.language, progress=(at, last)
        )

    def press(self, press: Pressed) -> None:
        match press.key:
            case "forward" | "back":
                self._at += 1 if press.key == "forward" else -1
            case "result":
                self._at = len(self._frames) - 1
            case "earlier" | "later":
                self._open(self._number + (1 if press.key == "later" else -1))
            case "go_to":
                typed = str(press.answers["hand"])
                self._open(int(typed) if typed.isdecimal() else 0)
            case "hidden":
                self._recorder.record(HiddenOpened(self._number, press.by or "", press.reason))
                if not self._recorder.halted:  # on record first, or not at all
                    self._open(self._number, hidden=True)
                    self._at = len(self._frames) - 1
            case _:
                self.leave()


def _ask_for(face: str) -> Step:
    return Step("errand", say("Draw the {card:cards} through the shoe", card=face))


class TagEnrolment(Errand):
    def __init__(self, decks: TaggedDecks, press: Pressed, recorder: Recorder) -> None:
        self._decks, self._recorder, self._begun = decks, recorder, press
        self._alarm: Words | None = None
        name = str(press.answers["deck"]) or str(len(decks.names) + 1)  # a keypad types no letters
        damaged = str(press.answers["card"]) if "card" in press.answers else None
        try:
            self._enrolment = Enrolment(name, decks.decks.values(), damaged)
        except BadInput:
            raise Refusal(say("A deck's name is up to 32 letters and digits")) from None

    def view(self, table: View) -> View:
        enrolment = self._enrolment
        keys: dict[Button, Offer] = {"fold": Offer("leave", say("Cancel"))}
        if enrolment.progress[0]:
            keys["undo"] = _BACK
        if enrolment.wanted:
            step = _ask_for(enrolment.wanted)
        else:
            step = Step("errand", say("Every card is enrolled"))
            keys["next"] = Offer("save", say("Save"))
        view = _taken_over(table, step, keys, self._alarm)
        return view._replace(progress=enrolment.progress, deck=enrolment.name)

    def draw(self, draw: Draw) -> None:
        self._alarm = None if draw.identity else _AGAIN
        if draw.identity and self._enrolment.wanted:
            try:
                self._enrolment.take(draw.identity)
            except KnownTag as known:
                self._alarm = say("That card is already in deck “{deck}”", deck=known.deck)

    def press(self, press: Pressed) -> None:
        self._alarm = None
        if press.key == "back":
            self._enrolment.back()
            return
        if press.key == "save":
            deck = self._enrolment.deck()
            self._decks.save(deck)
            _record_enrolment(self._recorder, self._begun, deck.name, self._decks)
        self.leave()


def _record_enrolment(recorder: Recorder, begun: Pressed, name: str, decks: Decks) -> None:
    recorder.note(Note(begun.key, begun.by, f"{name}: {begun.reason}"))
    recorder.record(DecksChanged(name, decks.names))


class _CameraErrand(Errand):
    def __init__(self, decks: PlainDecks, press: Pressed, recorder: Recorder) -> None:
        self._decks, self._recorder, self._begun = decks, recorder, press
        self._view = Framing(str(press.answers["view"]))

    def leave(self) -> None:
        self._decks.camera.end_errands()
        super().leave()


class Aiming(_CameraErrand):
    def __init__(self, decks: PlainDecks, press: Pressed, recorder: Recorder) -> None:
        super().__init__(decks, press, recorder)
        recorder.note(Note("aim", press.by, press.reason))
        decks.camera.begin_aiming()

    def view(self, table: View) -> View:
        details = [say("Shuffle the deck afterwards")]
        if picture := self._decks.camera.picture(self._view):
            found = say("A card is in view") if picture.card_found else say("No card is in view")
            figures = say(
                "Focus {focus}, light {light}, glare {glare}",
                focus=picture.focus,
                light=picture.brightness,
                glare=picture.glare,
            )
            details[:0] = found, figures
        step = Step("errand", say("Aim and focus the camera"), tuple(details))
        return _taken_over(table, step, {"next": _LEAVE}, None)._replace(picture=True)

    def picture(self) -> bytes | None:
        picture = self._decks.camera.picture(self._view)
        return picture.jpeg if picture else None


class DesignEnrolment(_CameraErrand):
    def __init__(self, decks: PlainDecks, press: Pressed, recorder: Recorder) -> None:
        super().__init__(decks, press, recorder)
        self._lesson = decks.camera.begin_enrolment(self._view)
        self._alarm: Words | None = None

    def view(self, table: View) -> View:
        missing = self._lesson.missing
        keys: dict[Button, Offer] = {"fold": Offer("leave", say("Cancel"))}
        if not missing:
            keys["next"] = Offer("save", say("Save"))
        step = _ask_for(missing[0]) if missing else Step("errand", say("Every card is enrolled"))
        progress = len(FACES) - len(missing), len(FACES)
        return _taken_over(table, step, keys, self._alarm)._replace(progress=progress)

    def draw(self, draw: Draw) -> None:
        if missing := self._lesson.missing:
            self._alarm = None if self._lesson.drawn(missing[0], draw.at) else _AGAIN

    def press(self, press: Pressed) -> None:
        if press.key == "save":
            if self._decks.camera.finish_enrolment(self._decks.design_file):
                self._alarm = say("Some cards were unclear or out of order: draw them again")
                return
            _record_enrolment(self._recorder, self._begun, "A", self._decks)
        self.leave()
