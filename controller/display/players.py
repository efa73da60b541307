"""Serves the players' page on a port of its own. It takes no press, and never sees the dealer's."""

from collections.abc import Callable
from typing import Annotated, Literal, Protocol

from aiohttp import web
from pydantic import BaseModel, Field

from controller.display import texts, wire
from controller.display.site import STATIC, Site, file_route, json_response
from controller.display.wire import MoneyText, Template, Text, keys_of, with_fields_of
from controller.table import players
from controller.table.players import PlayersView

VERSION = 1


class WatchedTable(Protocol):
    """All that this server may know of a running table. Safe to use from any thread."""

    @property
    def players_view(self) -> PlayersView: ...

    @property
    def stalled(self) -> bool: ...

    def watch_for_players(self, changed: Callable[[], None]) -> None:
        """`changed` is called on the table's own thread, and must return at once."""


@with_fields_of(players.PlayersSeat)
class Seat(BaseModel):
    bet_text: MoneyText = Field(validation_alias="bet")
    stack_text: MoneyText = Field(validation_alias="stack")
    jackpot_text: MoneyText = Field(validation_alias="jackpot")


@with_fields_of(players.Win)
class Win(BaseModel):
    half: Template
    half_text: Text = Field(validation_alias="half")
    amount_text: MoneyText = Field(validation_alias="amount")


@with_fields_of(PlayersView)
class View(BaseModel):
    type: Literal["players_view"]
    version: int
    pot_text: MoneyText = Field(validation_alias="pot")
    limits_text: Text
    game_text: Text
    rotation_text: Text | None
    texts: Annotated[dict[str, Text], keys_of(texts.FOR_PLAYERS)]


Message = View | wire.Beat


def view_bytes(view: PlayersView) -> bytes:
    fields = view._asdict() | wire.about_the_game(view)
    fields |= {"type": "players_view", "version": VERSION, "texts": texts.FOR_PLAYERS}
    speller = wire.language(view.language, view.currency)
    return wire.encode(View.model_validate(fields, from_attributes=True, context=speller))


class PlayersScreen(Site):
    def __init__(self, table: WatchedTable, port: int) -> None:
        super().__init__(port)
        self._table = table
        table.watch_for_players(self.changed)

    def routes(self) -> list[web.RouteDef]:
        page = file_route("/", STATIC / "players.html")
        return [*super().routes(), page, web.get("/view", self._get_view)]

    def current_messages(self) -> tuple[bytes, ...]:
        return (view_bytes(self._table.players_view),)

    def is_stalled(self) -> bool:
        return self._table.stalled

    async def _get_view(self, _: web.Request) -> web.Response:
        return json_response(view_bytes(self._table.players_view))
