"""A trace's folder: the page, the readers' traffic as text, and the waveforms."""

from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path

from controller import display
from controller.templates import template
from firmware_bridge.errors import spot_device
from hw_sim.trace import waves
from hw_sim.trace.story import Story
from hw_sim.trace.trace import Trace
from hw_sim.trace.traffic import by_spot, calls_in, folded, listing

PAGE = "trace.html"
_STATIC = Path(__file__).with_name("static")
_DOM = Path(display.__file__).with_name("static") / "dom.js"


@dataclass(slots=True)
class Heading:
    """What pytest knows of the test."""

    test: str
    facts: dict[str, str]
    outcome: str = "interrupted"
    why: str = ""
    reports: dict[str, str] = field(default_factory=dict)  # longer texts, by title


def write(folder: Path, trace: Trace, heading: Heading) -> None:
    events, end = trace.events(), trace.end
    runs = folded(calls_in(events, trace.decoder))
    spot_runs = {
        spot: folded(calls_in(own, trace.seat_decoder())) for spot, own in by_spot(events).items()
    }
    for reader, own in [("reader", runs), *((spot_device(s), r) for s, r in spot_runs.items())]:
        text = "".join(line + "\n" for line in listing(own, trace.cards))
        (folder / f"{reader}.txt").write_text(text, encoding="utf-8")
    waves.write(folder, events, end, trace.lamps_on_serial)

    modules = {f"trace/{path.name}": _inline(path) for path in _STATIC.glob("*.js")}
    page = template("hw_sim.trace", PAGE).render(
        heading=heading,
        data=Story(events, runs, trace.cards, end, spot_runs).page_data(),
        modules=modules | {"display/dom.js": _inline(_DOM)},
        files=sorted(path.name for path in folder.iterdir() if path.name != PAGE),
    )
    # A test's name or its failure may hold half of a surrogate pair.
    (folder / PAGE).write_text(page, encoding="utf-8", errors="backslashreplace")


def _inline(script: Path) -> str:
    return "data:text/javascript;base64," + b64encode(script.read_bytes()).decode()
