"""What a trace's page shows: a log of entries in order, and lanes of spans in time.

Times are seconds from the table's start. The page's scripts are type-checked against `PageData`.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from typing import Any, Literal, NamedTuple, get_args

from typing_extensions import TypedDict

from firmware_bridge.signals import MUCK, Button
from firmware_bridge.spots import spot_name
from hw_sim.trace.traffic import UNFINISHED, Call, Event, Message, by_spot, with_cards

Json = dict[str, Any]
Tone = Literal["deed", "screen", "dark", "bad", "idle", "tag", "frame", "pin", "lamp"]

_SEATS, _LAMPS_A_SEAT = 8, 3
# The pins that mean something by themselves: the active level, and its meaning.
_MEANINGS = {
    "beam": (0, "beam broken"),
    **{button: (0, f"{button} button down") for button in get_args(Button)},
    "buzzer": (1, "buzzer"),
    "reader_power": (0, "reader's power off"),
}


class Span(NamedTuple):
    start: float
    end: float
    tone: Tone
    label: str


class Lane(TypedDict):
    name: str
    tracks: list[list[Span]]


class Frame(TypedDict):
    at: float
    sent: bool
    name: str
    detail: str
    damaged: bool
    bytes: str


class Seat(TypedDict):
    number: int
    state: str
    stack: str
    chips: str
    cards: list[str]


class Screen(TypedDict):
    bar: list[str | None]
    details: list[str]
    troubles: list[str]
    seats: list[Seat]
    pots: list[str]
    keys: list[tuple[str, str]]  # each key's name and label


class More(TypedDict, total=False):
    source: str
    frames: list[Frame]
    screen: Screen
    pin: str
    lane: str  # of a seat reader's poll, or a sighting
    label: str


@dataclass(slots=True)
class Entry:
    at: float
    end: float
    kind: Literal["deed", "screen", "reader", "spot", "pins", "fault"]
    tone: Tone
    text: str
    aside: str = ""
    more: More = field(default_factory=More)

    @property
    def label(self) -> str:
        if self.kind == "screen" and self.aside:
            return self.aside
        return self.more.get("label", self.text)


@dataclass(slots=True)
class PageData:
    end: float
    log: list[Entry]
    lanes: list[Lane]
    lit: list[tuple[float, str]]  # each change of the lamps, with a 0 or 1 for each lamp


class Story:
    def __init__(
        self,
        events: Sequence[Event],
        runs: Sequence[list[Call]],
        cards: Mapping[str, str],
        end: float,
        spot_runs: Mapping[int, Sequence[list[Call]]],
    ) -> None:
        """`runs` are the calls of the shoe's reader, and `spot_runs` those of each seat reader."""
        self._spot_runs = spot_runs
        self._events, self._runs, self._cards, self._end = events, runs, cards, end
        # Deeds and screens of one instant keep the order in which they happened.
        entries = [
            *self._deeds_screens_and_faults(),
            *self._pins(),
            *self._field(),
            *map(self._run, runs),
            *self._spots(),
        ]
        self.log = sorted(entries, key=lambda entry: entry.at)

    def page_data(self) -> Json:
        lit = [(at, "".join("01"[on] for on in lamps)) for at, lamps in self.changes("lit")]
        return asdict(PageData(self._end, self.log, self.lanes(), lit))

    def lanes(self) -> list[Lane]:
        """The page's lanes. Each has one or more tracks, whose spans are in order."""

        def spans(holds: Callable[[Entry], bool]) -> list[Span]:
            return [Span(e.at, e.end, e.tone, e.label) for e in self.log if holds(e)]

        def pin(*names: str) -> list[Span]:
            return spans(lambda entry: entry.more.get("pin") in names)

        def lane(name: str) -> list[Span]:
            return spans(lambda entry: entry.more.get("lane") == name and entry.tone != "idle")

        tracks = {
            "Deeds": [spans(lambda entry: entry.kind == "deed")],
            "Screen": [spans(lambda entry: entry.kind == "screen")],
            "Faults": [spans(lambda entry: entry.kind == "fault" and entry.tone == "bad")],
            "Beam": [pin("beam")],
            **{button.title(): [pin(button)] for button in get_args(Button)},
            "Buzzer": [pin("buzzer")],
            "Reader off": [pin("reader_power")],
            "In field": [pin("field")],
            "Looks": [list(self._looks())],
            "To reader": [self._frames(sent=True)],
            "From reader": [self._frames(sent=False)],
            **{name: [lane(name)] for name in (*map(_lane, self._spot_runs), "Sightings")},
            **{f"Seat {seat + 1}": self._lamps(seat) for seat in range(_SEATS)},
        }
        return [
            {"name": name, "tracks": [[_rounded(span) for span in track] for track in own]}
            for name, own in tracks.items()
            if any(own)
        ]

    def changes(self, what: str) -> list[tuple[float, Any]]:
        return [(at, value) for at, kind, value in self._events if kind == what]

    def _while(self, changes: Sequence[tuple[float, Any]]) -> Iterator[tuple[float, float, Any]]:
        for (at, value), (until, _) in pairwise([*changes, (self._end, None)]):
            yield at, until, value

    def _deeds_screens_and_faults(self) -> Iterator[Entry]:
        lasting: dict[str, Entry] = {}  # a screen or a set of faults lasts until the next
        for at, what, value in self._events:
            if what in ("deed", "failure"):
                tone: Tone = "deed" if what == "deed" else "bad"
                end, source = value.get("end", at), More(source=value["source"])
                yield Entry(at, end, "deed", tone, value["text"], value["where"], source)
            elif what in ("screen", "faults") and (value or what in lasting):
                if what in lasting:
                    lasting[what].end = at
                lasting[what] = (_screen if what == "screen" else _faults)(at, self._end, value)
                yield lasting[what]

    def _pins(self) -> Iterator[Entry]:
        pins = self.changes("pin")
        for name, (meant, text) in _MEANINGS.items():
            levels = [(at, level) for at, (pin, level) in pins if pin == name]
            # The first level is where the pin rests before the controller starts.
            for at, until, level in self._while(_distinct(levels)[1:]):
                if level == meant:
                    yield Entry(at, until, "pins", "pin", text, _length(until - at), {"pin": name})

    def _field(self) -> Iterator[Entry]:
        """Where the tags really were, whatever the reader made of them."""
        for at, until, tags in self._while(_distinct(self.changes("field"))):
            if tags:
                text = f"in the field: {with_cards(' '.join(tags), self._cards)}"
                more = More(pin="field", label=self._faces(tags))
                yield Entry(at, until, "pins", "tag", text, _length(until - at), more)

    def _faces(self, tags: Sequence[str]) -> str:
        return " ".join(self._cards.get(tag, tag) for tag in tags)

    def _run(self, run: Sequence[Call]) -> Entry:
        first, count = run[0], len(run)
        result = with_cards(first.result, self._cards)
        text = f"{first.name}: {result}" if first.outcome is not None else result
        damaged = dict.fromkeys(m.frame.name for m in first.messages if m.frame.damaged)
        text += f" (damaged: {', '.join(damaged).lower()})" if damaged else ""
        length = _length(run[-1].end - first.start)
        aside = f"{count:,} alike in {length}" if count > 1 else length
        frames = More(frames=[self._frame(message) for message in first.messages])
        return Entry(first.start, run[-1].end, "reader", _tone(first), text, aside, frames)

    def _spots(self) -> Iterator[Entry]:
        """Which tags really lay on each spot, what its reader heard, and what was sighted."""
        for spot, events in by_spot(self._events).items():
            name, runs = spot_name(spot), self._spot_runs[spot]
            # Of the changes in one instant, only the last is kept.
            lying = {at: tags for at, what, tags in events if what == "field"}
            for at, until, tags in self._while(_distinct(list(lying.items()))):
                if tags:
                    text = f"on the spot of {name}: {with_cards(' '.join(tags), self._cards)}"
                    yield Entry(at, until, "spot", "tag", text, _length(until - at))
            # In simulated time, polls that could only repeat the last are left out.
            for _, until, run in self._while([(run[0].start, run) for run in runs]):
                entry = self._run(run)
                label = self._faces(run[0].result.split())
                more: More = {**entry.more, "lane": _lane(spot), "label": label}
                text = f"{name}, {entry.text}"
                tone = entry.tone if run[0].outcome else "idle"
                yield replace(entry, end=until, kind="spot", tone=tone, text=text, more=more)
        for at, (tag, spots) in self.changes("sighting"):
            where = " and ".join(map(spot_name, spots))
            more = More(lane="Sightings", label=f"{self._faces([tag])} at {where}")
            text = f"sighted at {where}: {with_cards(tag, self._cards)}"
            yield Entry(at, at, "spot", "deed", text, more=more)

    def _frame(self, message: Message) -> Frame:
        _, name, detail, damaged = message.frame
        return {
            "at": round(message.start, 6),
            "sent": message.sent,
            "name": name,
            "detail": with_cards(detail, self._cards),
            "damaged": damaged,
            "bytes": message.data.hex(" "),
        }

    def _looks(self) -> Iterator[Span]:
        for run in self._runs:
            tone, tags = _tone(run[0]), run[0].result.split()
            label = "" if tone == "idle" else self._faces(tags)
            yield from (Span(call.start, call.end, tone, label) for call in run)

    def _frames(self, sent: bool) -> list[Span]:
        """The frames in one direction, from only the first call of each run."""
        return [
            Span(m.start, m.end, "bad" if m.frame.damaged else "frame", m.frame.name)
            for run in self._runs
            for m in run[0].messages
            if m.sent == sent
        ]

    def _lamps(self, seat: int) -> list[list[Span]]:
        lit = self.changes("lit")
        return [
            [
                Span(at, until, "lamp", "")
                for at, until, on in self._while(_distinct([(at, on[lamp]) for at, on in lit]))
                if on
            ]
            for lamp in range(seat * _LAMPS_A_SEAT, (seat + 1) * _LAMPS_A_SEAT)
        ]


def _distinct(changes: Sequence[tuple[float, Any]]) -> list[tuple[float, Any]]:
    return [*changes[:1], *(new for old, new in pairwise(changes) if new[1] != old[1])]


def _lane(spot: int) -> str:
    return "Muck" if spot == MUCK else f"Spot {spot}"


def _rounded(span: Span) -> Span:
    return span._replace(start=round(span.start, 6), end=round(span.end, 6))


def _length(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def _tone(call: Call) -> Tone:
    return "bad" if call.amiss else "idle" if call.outcome in ([], UNFINISHED) else "tag"


def _faults(at: float, end: float, names: list[str]) -> Entry:
    return Entry(at, end, "fault", "bad" if names else "idle", ", ".join(names) or "no fault")


def _screen(at: float, end: float, view: Json | None) -> Entry:
    if view is None:
        return Entry(at, end, "screen", "dark", "(dark)")
    step = view["step"]
    troubles = [*view["alarms"], *(fault["text"] for fault in view["faults"])]
    offers = [*view["keys"].values(), *view["choices"]]
    bar = {"hand": view["hand"], "deck": view["deck"], "stub": view["stub"], "held": view["held"]}
    shown: Screen = {
        "bar": [step["kind"], view["street"], *(f"{k} {v}" for k, v in bar.items() if v)],
        "details": step["details"],
        "troubles": troubles,
        "seats": [_seat(seat) for seat in view["seats"] if seat["state"] != "empty"],
        "pots": [f"{pot['name']} {pot['amount_text']}" for pot in view["pots"]],
        "keys": [(offer["key"], offer["label"]) for offer in offers if not offer["refusal"]],
    }
    tone: Tone = "bad" if troubles else "screen"
    return Entry(at, end, "screen", tone, step["text"], " / ".join(troubles), {"screen": shown})


def _seat(seat: Json) -> Seat:
    chips = f"wins {seat['wins_text']}" if seat["wins"] else seat["bet"] and seat["bet_text"]
    return {
        "number": seat["number"],
        "state": seat["state"],
        "stack": seat["stack_text"],
        "chips": chips or "",
        "cards": [card["face"] or ("??" if card["up"] else "--") for card in seat["cards"]],
    }
