"""What reports need from a row of version 1, as the stored facts of format 2."""

from collections.abc import Callable
from typing import Any

Json = dict[str, Any]

DEAL_PRESSED = b'{"key":"start"'  # the start of the stored body of a Deal press
UNKNOWN_PLAYER = 0  # version 1 knew players only by seat and name

_NOT_FOR_THE_RECORD = ("Drawn", "Strayed", "Elapsed")


def facts(kind: str, read_body: Callable[[], Json], began: Callable[[], int]) -> list[Json]:
    """A row's facts, with no hidden card. `began` gives the time at which its hand began."""
    if kind in _NOT_FOR_THE_RECORD:
        return []
    body = read_body()
    match kind, body:
        case "HandRecord", _:
            return [{"fact": "hand_ended", "record": record(body, began())}]
        case "Shift", _:
            return [{"fact": "checkpoint", "shift": shift(body, frozen=False)}]
        case "Reopened", _:
            return [{"fact": "hand_reopened", "hand": body["number"]}]
        case "Started", _:
            named = {"table": "", "terms": terms(body["terms"]), "devices": body["devices"]}
            return [{"fact": "table_started", "version": body["version"], **named}]
        case "Pressed", {"key": "sign_in"}:
            return [{"fact": "dealer_changed", "dealer": body["by"]}]
        case "Pressed", {"key": "close"}:
            return [{"fact": "noted", "what": "close", "by": body["by"], "detail": body["reason"]}]
        case ("Pressed", _) | ("Incident", {"name": "close" | "hidden_cards"}):
            return []  # other rows record what these did
        case "Incident", _:
            values = {name: body[name] for name in ("kind", "hand", "dealer", "by", "reason")}
            return [{"fact": "incident", "what": body["label"], **values}]
        case "Cash", _:
            return [{"fact": "cash", "player": UNKNOWN_PLAYER, **body}]
        case "ShiftClosed", _:
            return [{"fact": "shift_closed", "closing": body}]
        case "DeviceChanged", _:
            return [{"fact": "device_changed", **body}]
        case "DecksChanged", _:
            return [{"fact": "noted", "what": "deck", "detail": body["deck"]}]
        case "HiddenOpened", _:
            return [{"fact": "hidden_opened", **body}]
        case "Note", _:
            return [{"fact": "noted", **body}]
    raise ValueError("version 1 had no such entry")


def terms(old: Json) -> Json:
    return {"game": "stud_hi_lo", **old}


def record(old: Json, began: int) -> Json:
    public = {name: value for name, value in old.items() if name != "hidden"}
    seats = [{**seat, "player": UNKNOWN_PLAYER, "draws": []} for seat in old["seats"]]
    return {**public, "began": began, "table": "", "terms": terms(old["terms"]), "seats": seats}


def shift(old: Json, *, frozen: bool, last_began: int = 0) -> Json:
    """A version 1 shift in format 2. Each seated player's number is the seat's number."""
    players = {int(seat): {**p, "number": int(seat)} for seat, p in old["players"].items()}
    last = old["last"] and record(old["last"], last_began)
    for seat in last["seats"] if last else ():
        if seat["seat"] in players and players[seat["seat"]]["name"] == seat["name"]:
            seat["player"] = seat["seat"]
    new = {"table": "", "last_player": 8, "frozen": frozen, "players": players, "last": last}
    return {**old, **new, "terms": terms(old["terms"])}
