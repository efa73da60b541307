"""Sends each new view to the lamps, the buzzer and the pages, and numbers its prompt."""

import logging
from collections.abc import Callable
from dataclasses import replace

from controller.rules.words import Words
from controller.runtime import lights
from controller.runtime.keys import Showing
from controller.table.dealer_view import DealerView
from controller.table.view import Step
from firmware_bridge.clock import Clock
from firmware_bridge.hardware import Hardware

log = logging.getLogger("doorcard")

Watcher = tuple[Callable[[DealerView], None], Callable[[Words], None]]


class Presenter:
    def __init__(self, first: Showing, prompt: int, hardware: Hardware, clock: Clock) -> None:
        self.showing = first._replace(view=replace(first.view, prompt=prompt))
        self.prompt_at = clock.now()  # since when this prompt has been showing
        self.watchers: list[Watcher] = []
        self._hardware, self._clock = hardware, clock
        hardware.show(lights.lamps(first.view))

    def show(self, showing: Showing, answered: bool) -> None:
        old = self.showing.view
        moved_on = answered or _question(showing.view.step) != _question(old.step)
        new = replace(showing.view, prompt=old.prompt + 1 if moved_on else old.prompt)
        self.showing = Showing(new, showing.keys)
        if moved_on:
            self.prompt_at = self._clock.now()
        elif new == old:
            return
        self._hardware.show(lights.lamps(new))
        if sound := lights.sound(old, new):
            self._hardware.panel.sound(sound)
        log.debug("hand %d: %s", new.hand, new.step.kind)
        for shown, _ in self.watchers:
            shown(new)

    def refuse(self, words: Words, *, tell_pages: bool = False) -> None:
        """Sound a refusal.

        Use `tell_pages` for a physical button, which gets no reply of its own.
        """
        log.debug("refused: %s", words.template)
        self._hardware.panel.sound("refused")
        for _, refused in self.watchers if tell_pages else ():
            refused(words)


def _question(step: Step) -> tuple[object, ...]:
    return step.kind, step.words, step.slot
