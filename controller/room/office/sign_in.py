"""Sign-in to the office page. PostgreSQL judges the password, and no copy of it is kept."""

import asyncio
import logging
import math
import secrets
import time
from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import parse_qsl

from aiohttp import web
from aiohttp.typedefs import Handler
from aiohttp_session.cookie_storage import EncryptedCookieStorage

from controller.display import guard
from controller.room.database import Database
from controller.room.errors import RoomTrouble
from controller.room.office.reading import reading
from controller.room.office.watch import Watch
from controller.room.people import NoPasswordAsked, Person, check_password, named, people
from controller.templates import template

LASTS = 12 * 3600  # seconds: a long shift
FREE_TRIES = 5
FIRST_WAIT, LONGEST_WAIT = 15, 900  # seconds; the wait doubles with each further wrong try
FORGOTTEN = 86_400  # seconds after the last wrong try

_SIGN_IN_FIRST = "Sign in first, on the office's front page."
_log = logging.getLogger("doorcard.office")


class _Visit(NamedTuple):
    """One sign-in, as its encrypted cookie holds it."""

    admission: str
    began: float  # by the monotonic clock


_VISIT = web.RequestKey("visit", _Visit)


class Tries:
    """Counts wrong tries, and makes whoever has had too many wait."""

    def __init__(self) -> None:
        self._wrong: dict[Hashable, tuple[int, float]] = {}  # how many, and the time of the last

    def begin(self, who: Hashable) -> int:
        """Returns the seconds still to wait or else 0, in which case a try has been counted.

        A try counts as wrong from the start, so that many at once are no quicker.
        """
        now = time.monotonic()
        self._wrong = {key: was for key, was in self._wrong.items() if now - was[1] < FORGOTTEN}
        count, last = self._wrong.get(who, (0, now))
        if count >= FREE_TRIES:
            wait = last + min(FIRST_WAIT << (count - FREE_TRIES), LONGEST_WAIT) - now
            if wait > 0:
                return math.ceil(wait)
        self._wrong[who] = count + 1, now
        return 0

    def was_right(self, who: Hashable) -> None:
        self._wrong.pop(who, None)


class SignIn:
    def __init__(self, url: str, watch: Watch) -> None:
        self._url, self._watch = url, watch
        self._tries = Tries()
        self._signed_out: set[_Visit] = set()
        # The key is never stored, so a restart signs everyone out. The cookie is Lax, and not
        # Strict, so that a link to a hand opens from a message.
        self._cookies = EncryptedCookieStorage(
            secrets.token_bytes(32),
            cookie_name="__Host-doorcard",
            max_age=LASTS,
            secure=True,
            httponly=True,
            samesite="Lax",
        )

    def check_database(self, db: Database) -> None:
        """Raises RoomTrouble if the server would let someone in with a wrong password."""
        for person in people(db)[:1]:
            try:
                check_password(self._url, db.info.dbname, person, "not the password")
            except NoPasswordAsked:
                raise
            except RoomTrouble:
                pass

    async def answer(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Pass on a request from someone who is signed in. Anyone else gets only the form."""
        if (request.method, request.path) == ("POST", "/"):
            return await self._sign_in(request)
        with suppress(KeyError, UnicodeError):  # no cookie, or not one of ours
            request[_VISIT] = _Visit(*(await self._cookies.load_session(request))["visit"])
        if not self.admits(request):
            if request.path == "/":
                return _form()
            raise web.HTTPUnauthorized(text=_SIGN_IN_FIRST)
        if (request.method, request.path) == ("POST", "/sign-out"):
            self._signed_out.add(request[_VISIT])
            return await self._with_cookie(request, web.Response(status=204), None)
        return await handler(request)

    def admits(self, request: web.Request) -> bool:
        visit = request.get(_VISIT)
        if not visit or visit in self._signed_out or time.monotonic() > visit.began + LASTS:
            return False
        read_at, known = self._watch.people
        return read_at < visit.began or _is_among(visit, known)

    def check_again(self, request: web.Request, db: Database) -> None:
        """Ask the database itself before it is read for someone, as `admits` may be a poll late."""
        if not _is_among(request[_VISIT], people(db)):
            raise web.HTTPUnauthorized(text=_SIGN_IN_FIRST)

    async def _sign_in(self, request: web.Request) -> web.Response:
        try:
            body = await asyncio.wait_for(request.read(), guard.TIMEOUT)
        except (TimeoutError, ConnectionError):
            raise web.HTTPRequestTimeout from None
        fields = dict(parse_qsl(body.decode(errors="replace")))
        name, password = fields.get("name", ""), fields.get("password", "").strip()
        # Tries are counted by sender and person, so a guesser holds up nobody on another machine,
        # and nobody else on the same one.
        who = request.remote, named(name, self._watch.people[1])
        if wait := self._tries.begin(who):
            return _form(429, name, f"Too many wrong tries. Wait {wait} seconds.")
        try:
            person = await asyncio.to_thread(self._judge, name, password, request.remote)
        except RoomTrouble as trouble:
            _log.error("%s", trouble)
            return _form(503, name, "No password can be checked now. The server's log says why.")
        if person is None:
            return _form(401, name, "The name or the password is wrong.")
        self._tries.was_right(who)
        # The browser keeps the address's fragment, so a link to a hand survives signing in.
        home = web.Response(status=303, headers={"Location": "/"})
        return await self._with_cookie(request, home, _Visit(person.admission, time.monotonic()))

    def _judge(self, name: str, password: str, sender: str | None) -> Person | None:
        with reading(self._url) as db:
            person, database = named(name, people(db)), db.info.dbname
        if person is None:  # the name is not logged, as it may be a password in the wrong box
            _log.warning("A sign-in from %s failed: nobody has that name.", sender)
            return None
        try:
            check_password(self._url, database, person, password)
        except NoPasswordAsked:
            raise
        except RoomTrouble as trouble:
            _log.warning("A sign-in as %s from %s failed. %s", person.name, sender, trouble)
            return None
        _log.info("%s signed in from %s.", person.name, sender)
        return person

    async def _with_cookie(
        self, request: web.Request, response: web.Response, visit: _Visit | None
    ) -> web.Response:
        session = await self._cookies.new_session()
        if visit:
            session["visit"] = visit
        await self._cookies.save_session(request, response, session)
        return response


def _is_among(visit: _Visit, known: list[Person]) -> bool:
    return any(person.admission == visit.admission for person in known)


def _form(status: int = 401, name: str = "", why: str = "") -> web.Response:
    page = template("controller.room.office", "sign_in.html").render(name=name, why=why)
    headers = {"Content-Security-Policy": guard.STANDALONE_POLICY}
    return web.Response(text=page, status=status, content_type="text/html", headers=headers)
