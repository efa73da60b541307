"""A table's live status for the room, taken from the dealer's public view. It holds no card."""

import json
from collections.abc import Callable
from contextlib import closing, suppress
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from controller.journal.schema import Json
from controller.room.figures import storable
from controller.settings.form import ScreenSettings
from controller.settings.table import load_settings
from firmware_bridge.errors import BadInput

ViewSource = Callable[[], Json | None]  # gives the JSON of GET /view, or None if nothing answers

TIMEOUT = 1.0  # seconds
_COPIED = (
    "hand", "game", "spread", "limits", "currency", "hands_left", "next_game", "dealer",
    "simulated",
)  # fmt: skip
_COPIED_IF_SET = ("backup", "clock_set_by", "spread_limit", "cards_only", "floor_for")
_CLOCK = ("number", "seconds", "running", "on_break")


def status_of(view: Json | None) -> Json:
    if view is None:
        return {"state": "stopped"}
    step, level = view["step"]["kind"], view["level"]
    if not view["seats"]:  # the screen of a table that cannot start
        return {"state": "halted", "step": step}
    open_seats = [seat["number"] for seat in view["seats"] if seat["state"] == "empty"]
    state = "playing" if view["street"] else "idle"
    status: Json = storable(
        {
            "state": step if step in ("closed", "frozen", "halted") else state,
            "step": step,
            "floor": step == "floor" or bool(view.get("floor_for")),
            **{name: view[name] for name in _COPIED_IF_SET if view.get(name)},
            "name": view.get("table", ""),
            **{name: view[name] for name in _COPIED},
            "level": level and {name: level[name] for name in _CLOCK},
            "seated": len(view["seats"]) - len(open_seats),
            "open_seats": open_seats,
            "faults": [{"device": f["device"], "trouble": f["trouble"]} for f in view["faults"]],
        }
    )
    return status


def from_screen(port: int) -> ViewSource:
    return partial(_view, port)


def from_settings(path: Path) -> ViewSource:
    """Fetch the view from the port in a settings file, which is read again if it changes."""
    port, stamp = None, None

    def look() -> Json | None:
        nonlocal port, stamp
        try:
            changed = path.stat().st_mtime_ns
        except OSError:
            return None
        view = _view(port) if port else None
        if view is None and changed != stamp:  # a running table keeps its old port
            port, stamp = _port(path), changed
            return _view(port) if port else None
        return view

    return look


def _port(settings: Path) -> int:
    try:
        return load_settings(settings).screen.port
    except BadInput:
        return ScreenSettings().port


def _view(port: int) -> Json | None:
    with (
        suppress(OSError, HTTPException, ValueError),
        closing(HTTPConnection("127.0.0.1", port, timeout=TIMEOUT)) as screen,
    ):
        screen.request("GET", "/view")
        view = json.load(screen.getresponse())
        return view if isinstance(view, dict) and view.get("type") == "view" else None
    return None
