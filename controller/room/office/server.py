"""Serves the office page, which only reads. With TLS, it serves only people who have signed in."""

import threading
from collections.abc import Callable
from datetime import date, time
from pathlib import Path
from typing import Annotated, TypeVar

from aiohttp import web
from aiohttp.typedefs import Handler
from pydantic import BaseModel, Field, ValidationError

from controller import reports
from controller.display import guard
from controller.display.site import (
    ON_LOOPBACK,
    Listening,
    Site,
    file_route,
    folder_routes,
    json_response,
)
from controller.display.wire import encode
from controller.room.database import Database
from controller.room.errors import RoomTrouble
from controller.room.office import day, hand, search, wire
from controller.room.office.reading import reading
from controller.room.office.sign_in import SignIn
from controller.room.office.watch import Watch
from firmware_bridge.errors import DoorcardError

STATIC = Path(__file__).with_name("static")
DAY_STARTS = time(6)

_Text = Annotated[str, Field(max_length=200, pattern=r"^[^\x00]*$")]
_Number = Annotated[int, Field(ge=0, lt=10**15)]
_Date = Annotated[date, Field(gt=date(1969, 1, 1), lt=date(9000, 1, 1))]
Model = TypeVar("Model", bound=BaseModel)
T = TypeVar("T")

# What to say when a part of an address is not valid.
_BAD_ADDRESS = "This address is cut short or mistyped. Copy the whole link again, or search anew."
_REMEDIES = {
    "date": "There is no such date. Choose one, or write it as 2027-03-14.",
    "number": "A hand's number is a whole number, such as 172.",
    "at": "That is not a time. Write one such as 23:40 or 11:40 pm.",
    "player": "That is not a player's name.",
    "table": "That is not a table's name.",
}


class _Day(BaseModel):
    date: _Date | None = None


class _Search(BaseModel):
    table: _Text = ""
    player: _Text = ""
    number: _Number | None = None
    at: _Text = ""
    before: _Number | None = None
    after: _Number | None = None

    def answer(self, db: Database) -> wire.Search:
        finder = search.Finder(db, self.table, self.player)
        if self.number is not None:
            return finder.by_number(self.number)
        if self.at:
            return finder.by_time(self.at)
        if self.after is not None:
            return finder.after(self.after)
        return finder.before(self.before)


class _Hand(BaseModel):
    journal: Annotated[int, Field(ge=0, lt=2**31)]
    hand: _Number


class Office(Site):
    most_pages = 48  # any further page polls /room

    def __init__(
        self, url: str, port: int, day_starts: time = DAY_STARTS, listening: Listening = ON_LOOPBACK
    ) -> None:
        assert listening.tls or listening == ON_LOOPBACK
        super().__init__(port, listening)
        self._database, self._day_starts = url, day_starts
        self._watch = Watch(url, self.changed)
        self._sign_in = SignIn(url, self._watch) if listening.tls else None
        self._closing = threading.Event()

    def start(self) -> None:
        """Raises RoomTrouble if the room cannot be read now. Later errors are shown on the page."""
        with reading(self._database) as db:
            self._watch.poll(db)
            if self._sign_in:
                self._sign_in.check_database(db)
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
            file_route("/office/report.css", Path(reports.__file__).with_name("report.css")),
            web.get("/room", self._room),
            web.get("/day", self._day),
            web.get("/day.html", self._day_page),
            web.get("/day.csv", self._day_csv),
            web.get("/hands", self._hands),
            web.get("/hand", self._hand),
        ]

    def current_messages(self) -> tuple[bytes, ...]:
        return (self._watch.message,)

    async def answer(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        return await (self._sign_in.answer(request, handler) if self._sign_in else handler(request))

    def may_follow(self, request: web.Request) -> bool:
        return self._sign_in is None or self._sign_in.admits(request)

    async def _room(self, _: web.Request) -> web.Response:
        return json_response(self._watch.message)

    async def _day(self, request: web.Request) -> web.Response:
        which = _asked(request, _Day).date, self._day_starts
        found = await self._read(request, lambda db: day.day(db, *which).message())
        return json_response(encode(found))

    async def _day_page(self, request: web.Request) -> web.Response:
        which = _asked(request, _Day).date, self._day_starts
        page = await self._read(request, lambda db: day.day(db, *which).page())
        headers = {"Content-Security-Policy": guard.STANDALONE_POLICY}
        return web.Response(text=page, content_type="text/html", headers=headers)

    async def _day_csv(self, request: web.Request) -> web.Response:
        which = _asked(request, _Day).date, self._day_starts
        named, body = await self._read(request, lambda db: day.as_csv(db, *which))
        headers = {"Content-Disposition": f'attachment; filename="day-{named}.csv"'}
        return web.Response(body=body, content_type="text/csv", charset="utf-8", headers=headers)

    async def _hands(self, request: web.Request) -> web.Response:
        return json_response(encode(await self._read(request, _asked(request, _Search).answer)))

    async def _hand(self, request: web.Request) -> web.Response:
        asked = _asked(request, _Hand)
        found = await self._read(request, lambda db: hand.hand(db, asked.journal, asked.hand))
        if found is None:
            why = f"Hand {asked.hand} is not among the finished hands. It may be in play."
            raise web.HTTPNotFound(text=why)
        return json_response(encode(found))

    async def _read(self, request: web.Request, question: Callable[[Database], T]) -> T:
        def answer() -> T:
            with reading(self._database) as db:
                if self._sign_in:
                    self._sign_in.check_again(request, db)
                return question(db)

        try:
            return await self.wait_for(answer)
        except RoomTrouble as trouble:
            raise web.HTTPServiceUnavailable(text=str(trouble)) from None
        except DoorcardError as error:
            raise web.HTTPBadRequest(text=str(error)) from None


def _asked(request: web.Request, model: type[Model]) -> Model:
    try:
        return model.model_validate(dict(request.query))
    except ValidationError as error:
        part = str(error.errors()[0]["loc"][0])
        raise web.HTTPBadRequest(text=_REMEDIES.get(part, _BAD_ADDRESS)) from None
