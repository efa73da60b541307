"""`doorcard-sim measure`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from controller.cli.common import Json
from controller.cli.measure import (
    DECKS,
    NO_PAGE,
    Decks,
    SeatReaders,
    Terminal,
    check_page,
    report,
    report_spots,
)
from firmware_bridge.defaults import DEFAULT_READER
from firmware_bridge.errors import BadInput
from firmware_bridge.shoe.verdict import Layout
from hw_sim.cli.options import LayoutOption, ShoeOption
from hw_sim.devices.webcam import GLOBAL_SHUTTER, GOOD, ORDINARY, Manual

PAGE = Path("measure.html")
_WEBCAMS = {"good": GOOD, "ordinary": ORDINARY, "pi": GLOBAL_SHUTTER}


def _number(least: float, most: float, summary: str) -> Any:
    def parse(text: str) -> float:
        if not least <= float(text) <= most:  # unlike Typer's own range, this refuses "nan"
            raise typer.BadParameter(f"give a number from {least:g} to {most:g}")
        return float(text)

    return typer.Option(parser=parse, metavar="NUMBER", help=summary)


def measure(
    shoe: ShoeOption = DEFAULT_READER,
    layout: LayoutOption = "pull",
    setting: Annotated[
        Layout | None,
        typer.Option(case_sensitive=False, help="The layout in its settings, if they are wrong."),
    ] = None,
    pull_ms: Annotated[
        float, _number(5, 1000, "The fastest pull. The slowest takes half as long again.")
    ] = 80,
    weak_tags: Annotated[
        float, _number(0, 1, "The share of the time for which a tag does not answer.")
    ] = 0,
    webcam: Annotated[
        Literal["good", "ordinary", "pi"] | None,
        typer.Option(
            case_sensitive=False,
            help="good, the default: 60 frames/s, manual exposure and a lamp. "
            "ordinary: 30 frames/s, auto-exposure only, and a room's light. "
            "pi: the Global Shutter Camera Module, and a lamp.",
        ),
    ] = None,
    rate: Annotated[float | None, _number(2, 120, "Another frame rate for the webcam.")] = None,
    light: Annotated[
        float | None, _number(0.001, 20, "Other light: 1 is a lamp, and 0.08 a room.")
    ] = None,
    flicker: Annotated[
        float | None, _number(0, 1, "The share by which the light swings with 50 Hz mains.")
    ] = None,
    manual: Annotated[
        Manual | None,
        typer.Option(case_sensitive=False, help="What the webcam does with a shutter time."),
    ] = None,
    shutter_ms: Annotated[
        float | None, _number(0, 50, "As shoe.shutter_ms in the settings.")
    ] = None,
    least_rate: Annotated[
        int | None, typer.Option(min=10, max=240, help="As shoe.least_rate in the settings.")
    ] = None,
    fault: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="A named fault, such as beam-chatter.")
    ] = None,
    fault_after: Annotated[
        int, typer.Option(min=0, metavar="DRAWS", help="The faults begin after so many draws.")
    ] = 0,
    seat_readers: SeatReaders = False,
    next_door: Annotated[
        float, _number(0, 1, "The share of a spot's cards that the next seat's reader hears too.")
    ] = 0,
    decks: Decks = DECKS,
    seed: Annotated[int, typer.Option(min=0, help="For the shuffles, pulls and noise.")] = 0,
    html: Annotated[
        Path | None,
        typer.Option(metavar="FILE.html", show_default=str(PAGE), help="Where to write the page."),
    ] = None,
    as_json: Json = False,
) -> None:
    """Run `doorcard measure` on a simulated shoe or seat readers, built well or badly."""
    from controller.settings.form import ShoeSettings
    from hw_sim.measuring import SimBuild, measure_simulated, measure_simulated_spots

    changes: dict[str, Any] = {"rate": rate, "light": light, "flicker": flicker, "manual": manual}
    changes = {name: value for name, value in changes.items() if value is not None}
    if shoe != "camera" and (webcam or changes or least_rate or shutter_ms is not None):
        raise BadInput("The webcam's options need --shoe camera.")
    if shoe == "camera" and weak_tags:
        raise BadInput("A camera reads no tags: leave out --weak-tags.")
    if next_door and not seat_readers:
        raise BadInput("--next-door needs --seat-readers.")
    if seat_readers and html:
        raise BadInput(NO_PAGE)
    module: dict[str, Any] = {"camera": "pi"} if webcam == "pi" else {}
    build = SimBuild(
        ShoeSettings(
            kind=shoe,
            layout=setting or layout,
            least_rate=least_rate,
            shutter_ms=shutter_ms,
            **module,
        ),
        layout,
        pull_ms / 1000,
        weak_tags,
        replace(_WEBCAMS[webcam or "good"], **changes),
        fault or (),
        fault_after,
        seed,
        next_door,
    )
    terminal = _Onlooker(decks)
    if seat_readers:
        report_spots(measure_simulated_spots(build, decks, terminal), as_json, simulated=True)
    check_page(html := html or PAGE)
    report(measure_simulated(build, decks, terminal), html, as_json=as_json, simulated=True)


class _Onlooker(Terminal):
    def load(self, deck: int) -> None:
        if deck == 1:
            self.introduce()
        self.tell(f"[{deck}/{self.decks}] The simulated dealer loads a deck, and draws it.")

    def draw(self) -> None:
        pass

    def clear(self, deck: int) -> None:
        self.tell(
            f"[{deck}/{self.decks}] The simulated dealer deals a hand's upcards to each spot."
        )

    def lay(self, spot: int) -> None:
        pass
