"""Serves the office page on the loopback address. It answers nothing but GET."""

import threading
from collections.abc import Callable, Mapping
from datetime import date, time
from pathlib import Path
from typing import Annotated, TypeVar

from aiohttp import web
from pydantic import BaseModel, Field, ValidationError

from controller.display.site import Site, file_route, folder_routes, json_response
from controller.display.wire import encode
from controller.room.database import Database
from controller.room.errors import RoomTrouble
from controller.room.office import day, search, tiles, wire
from controller.room.office.reading import reading
from controller.room.office.watch import Watch
from firmware_bridge.errors import DoorcardError

STATIC = Path(__file__).with_name("static")
DAY_STARTS = time(6)

_Text = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
_Number = Annotated[int, Field(ge=0, lt=10**15)]
_Date = Annotated[date, Field(gt=date(1969, 1, 1), lt=date(9000, 1, 1))]
Model = TypeVar("Model", bound=BaseModel)


class _Day(BaseModel):
    date: _Date | None = None


class _Search(BaseModel):
    table: _Text = ""
    number: _Number | None = None
    at: _Text = ""
    before: _Number | None = None
    after: _Number | None = None

    def answer(self, db: Database) -> wire.Search:
        if self.number is not None:
            return search.by_number(db, self.table, self.number)
        if self.at:
            return search.by_time(db, self.table, self.at)
        if self.after is not None:
            return search.after(db, self.table, self.after)
        return search.before(db, self.table, self.before)


class _Hand(BaseModel):
    journal: Annotated[int, Field(ge=0, lt=2**31)]
    hand: _Number


class Office(Site):
    def __init__(self, url: str, port: int, day_starts: time = DAY_STARTS) -> None:
        super().__init__(port)
        self._database, self._day_starts = url, day_starts
        self._watch = Watch(url, self.changed)
        self._closing = threading.Event()

    def start(self) -> None:
        """Raises RoomTrouble if the room cannot be read now. Later errors are shown on the page."""
        with reading(self._database) as db:
            tiles.room(db)
        super().start()
        threading.Thread(target=self._watch.run, args=[self._closing], daemon=True).start()

    def stop(self) -> None:
        self._closing.set()
        super().stop()

    def routes(self) -> list[web.RouteDef]:
        return [
            *super().routes(),
            file_route("/", STATIC / "index.html"),
            *folder_routes("/office", STATIC),
            web.get("/room", self._room),
            web.get("/day", self._day),
            web.get("/hands", self._hands),
            web.get("/hand", self._hand),
        ]

    def current_messages(self) -> tuple[bytes, ...]:
        return (self._watch.message,)

    async def _room(self, _: web.Request) -> web.Response:
        return json_response(self._watch.message)

    async def _day(self, request: web.Request) -> web.Response:
        asked = _asked(request, _Day).date
        return await self._answer(lambda db: day.day(db, asked, self._day_starts))

    async def _hands(self, request: web.Request) -> web.Response:
        return await self._answer(_asked(request, _Search).answer)

    async def _hand(self, request: web.Request) -> web.Response:
        asked = _asked(request, _Hand)

        def find_hand(db: Database) -> wire.Hand:
            if found := search.hand(db, asked.journal, asked.hand):
                return found
            why = f"Hand {asked.hand} is not among the finished hands. It may be in play."
            raise web.HTTPNotFound(text=why)

        return await self._answer(find_hand)

    async def _answer(self, question: Callable[[Database], Mapping[str, object]]) -> web.Response:
        def answer() -> bytes:
            with reading(self._database) as db:
                return encode(question(db))

        try:
            return json_response(await self.wait_for(answer))
        except RoomTrouble as trouble:
            raise web.HTTPServiceUnavailable(text=str(trouble)) from None
        except DoorcardError as error:
            raise web.HTTPBadRequest(text=str(error)) from None


def _asked(request: web.Request, model: type[Model]) -> Model:
    try:
        return model.model_validate(dict(request.query))
    except ValidationError as error:
        first = error.errors()[0]
        raise web.HTTPBadRequest(text=f"{first['loc'][0]}: {first['msg']}") from None
