"""The dealer's screen while the table cannot start."""

import logging
import re
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from controller.display.language import LANGUAGES
from controller.display.live_table import Press
from controller.display.server import Screen
from controller.rules.words import Words, say
from controller.runtime import screens, systemd
from controller.runtime.obstacles import FOR_THE_DEALER, CannotStart
from controller.runtime.status import restarted_table
from controller.settings.form import ScreenSettings
from controller.settings.tomlfile import MAX_CHARACTERS
from controller.table.dealer_view import DealerView
from controller.table.view import Step

MOST_LINES, MOST_CHARACTERS = 4, 600  # of an error's own text on the screen. The log has it all.

_log = logging.getLogger("doorcard")


class Standby:
    """A LiveTable with no table behind it. It is served from the first `show` until `close`."""

    view: DealerView
    stalled = False

    def __init__(self, settings_file: Path, data: Path) -> None:
        self._settings_file, self._data = settings_file, data
        self._screen: Screen | None = None
        self._shown: Callable[[DealerView], None] = lambda view: None
        self._error_text = ""

    def show(self, obstacle: CannotStart) -> None:
        if self._screen and str(obstacle) == self._error_text:
            return
        self._error_text = str(obstacle)
        _log.error("%s", obstacle)
        fault, remedy = FOR_THE_DEALER[obstacle.part]
        details = (
            say("{remedy} The table then starts by itself.", remedy=remedy),
            *(say("{line}", line=line) for line in _first_lines(self._error_text)),
        )
        step, prompt = Step("halted", fault, details), int(time.time() * 1000)
        self.view = DealerView(step, seats=(), language=self._language(), prompt=prompt)
        self._shown(self.view)
        if not self._screen:
            self._screen = Screen(self, self._port())
            screens.start(self._screen, "screen.port", self._settings_file, or_any_port=True)
            print(f"The dealer's screen is at {self._screen.url}", flush=True)
        systemd.notify(f"STATUS={fault.template}")

    def close(self) -> None:
        if self._screen:
            self._screen.stop()
            systemd.notify("STATUS=")

    def watch(self, shown: Callable[[DealerView], None], refused: Callable[[Words], None]) -> None:
        self._shown = shown

    def press(self, press: Press) -> Words:
        return self.view.step.words

    def picture(self) -> None:
        return None

    def _language(self) -> str:
        with suppress(Exception):  # the journal may be what is wrong, in any way at all
            shift = restarted_table(self._data).shift
            if shift.dealer:
                return shift.language
        written = self._written(r"""language\s*=\s*["']?\s*(\w+)""")
        return written if written in LANGUAGES else "en"

    def _port(self) -> int:
        # Other sections have a `port` too, so the lines skipped may not begin another.
        section = r"\[\s*screen\s*\].*\n(?:(?![ \t]*\[).*\n)*?[ \t]*"
        written = self._written(rf"(?:screen\.|{section})port\s*=\s*([0-9]{{1,5}})\b")
        return int(written) if written else ScreenSettings().port

    def _written(self, line: str) -> str:
        """A value from the settings, picked out by its line, since the file may not parse."""
        with (
            suppress(OSError),
            self._settings_file.open(encoding="utf-8-sig", errors="replace") as file,
        ):
            if found := re.search(rf"(?m)^[ \t]*{line}", file.read(MAX_CHARACTERS).lower()):
                return found[1]
        return ""


def _first_lines(text: str) -> list[str]:
    lines = text[:MOST_CHARACTERS].splitlines()[:MOST_LINES]
    if "\n".join(lines).rstrip() != text.rstrip():
        lines[-1] += " …"
    return lines
