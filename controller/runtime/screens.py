"""Starts the servers of a table's two screens, and deals with a port that is taken."""

import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from controller.display.players import PlayersScreen
from controller.display.server import Screen
from controller.display.site import Site
from controller.runtime.loop import Controller
from controller.settings.table import Settings
from firmware_bridge.errors import BadInput

_log = logging.getLogger("doorcard")


@contextmanager
def screens(table: Controller, settings: Settings, *, unattended: bool) -> Iterator[None]:
    """A service takes any port if its own is in use, and the kiosk finds it.

    So does the players' screen while a game is on, since it must never hold up a hand.
    """
    with ExitStack() as serving:
        dealers = Screen(table, settings.screen.port)
        start(dealers, "screen.port", settings.path, or_any_port=unattended)
        serving.callback(dealers.stop)
        addresses = [f"The dealer's screen is at {dealers.url}"]
        if settings.players_port is not None:
            players = PlayersScreen(table, settings.players_port)
            game_is_on = any(seat.state != "empty" for seat in table.view.seats)
            start(
                players, "players_screen.port", settings.path, or_any_port=unattended or game_is_on
            )
            serving.callback(players.stop)
            addresses.append(f"The players' screen is at {players.url}")
        print(*addresses, sep="\n", flush=True)
        yield


def start(site: Site, key: str, settings_file: Path, *, or_any_port: bool) -> None:
    try:
        site.start()
    except BadInput as taken:
        error = BadInput(f"{settings_file}: {key}: {taken}")
        if not or_any_port:
            raise error from None
        _log.warning("%s", error)
        site.port = 0
        site.start()
