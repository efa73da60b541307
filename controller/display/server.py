"""Serves the dealer's page on the loopback address, pushes it each view, and takes its presses.

It has a thread and an event loop of its own. The table's thread only ever leaves a note for that
loop, so no page can slow the table, and no stalled disk can stop the heartbeat.
"""

import asyncio
import errno
import logging
import socket
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Self, TypeVar

from aiohttp import WSMsgType, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from controller.display import guard, wire
from controller.display.live_table import LiveTable, Press
from controller.rules.words import Words
from controller.table.view import View
from firmware_bridge.errors import BadInput

STATIC = Path(__file__).with_name("static")
HEARTBEAT = 0.4  # seconds; the page gives up after 1.5

_BEAT = wire.encode({"type": "beat"})
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

# The parser's complaints quote the request, which may hold a PIN.
_log = logging.getLogger(__name__)
_log.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))

_Text = Annotated[str, Field(max_length=500)]
T = TypeVar("T")
Model = TypeVar("Model", bound=BaseModel)


class _Press(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    prompt: int
    key: _Text
    answers: dict[_Text, Annotated[int, Field(gt=-(2**53), lt=2**53)] | _Text] = {}
    who: _Text = ""
    pin: _Text = ""
    reason: _Text = ""


class _Page:
    """What one live connection has yet to be sent. A slow page skips to the newest view."""

    def __init__(self) -> None:
        self.news = asyncio.Event()
        self.refusals: deque[bytes] = deque(maxlen=4)


def file_route(url: str, path: Path) -> web.RouteDef:
    body = path.read_bytes()

    async def serve(_: web.Request) -> web.Response:
        return web.Response(body=body, content_type=_TYPES[path.suffix], charset="utf-8")

    return web.get(url, serve)


def folder_routes(url: str, folder: Path) -> list[web.RouteDef]:
    return [file_route(f"{url}/{p.name}", p) for p in folder.iterdir() if p.suffix in _TYPES]


def json_response(body: bytes) -> web.Response:
    return web.Response(body=body, content_type="application/json", charset="utf-8")


async def read_json(request: web.Request, model: type[Model]) -> Model:
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="Send application/json.")
    try:
        return model.model_validate_json(await asyncio.wait_for(request.read(), guard.PATIENCE))
    except (TimeoutError, ConnectionError):
        raise web.HTTPRequestTimeout from None
    except ValidationError as error:
        first = error.errors()[0]  # never its input, which may be a PIN
        where = first["loc"][0] if first["loc"] else "body"
        raise web.HTTPBadRequest(text=f"{where}: {first['msg']}") from None


class Screen:
    """The dealer's screen. With port 0 the system picks one, and `port` names it after `start`."""

    page_url = "/"

    def __init__(self, table: LiveTable, port: int) -> None:
        self.table = table
        self.port = port
        self._loop: asyncio.AbstractEventLoop | None = None
        self._pages: set[_Page] = set()
        self._written: tuple[View, bytes] | None = None
        self._requests = guard.Allowance(guard.REQUESTS_A_SECOND)
        self._presses = guard.Allowance(guard.PRESSES_A_SECOND)
        self._waiting = 0
        self._arriving = 0
        self._deadlines: dict[object, asyncio.TimerHandle] = {}
        table.watch(self._shown, self._refused)

    @property
    def url(self) -> str:
        return f"http://127.0.0.1:{self.port}/"

    def start(self) -> None:
        try:
            listener = socket.create_server(("127.0.0.1", self.port))
        except (OSError, OverflowError) as error:
            busy = getattr(error, "errno", None) == errno.EADDRINUSE
            why = "is in use: stop the program that holds it, or" if busy else "cannot be opened:"
            raise BadInput(f"Port {self.port} {why} choose another port.") from None
        self.port = listener.getsockname()[1]
        ready: Future[None] = Future()

        def run() -> None:
            try:
                asyncio.run(self._serve(listener, ready))
            except Exception as error:
                if ready.done():
                    raise
                ready.set_exception(error)

        self._thread = threading.Thread(target=run, name="screen", daemon=True)
        self._thread.start()
        ready.result()

    def stop(self) -> None:
        if self._loop:
            self._tell(self._stopping.set)
            self._thread.join()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def routes(self) -> list[web.RouteDef]:
        return [
            file_route(self.page_url, STATIC / "index.html"),
            *folder_routes("/static", STATIC),
            web.get("/view", self._get_view),
            web.get("/live", self._live),
            web.get("/picture", self._picture),
            web.post("/press", self._press),
        ]

    # On the table's thread.

    def _shown(self, _: View) -> None:
        self._tell(self._wake)

    def _refused(self, words: Words) -> None:
        self._tell(lambda: self._wake(words))

    def _tell(self, note: Callable[[], None]) -> None:
        if loop := self._loop:
            with suppress(RuntimeError):  # it has just closed
                loop.call_soon_threadsafe(note)

    # On the screen's thread.

    async def _serve(self, listener: socket.socket, ready: Future[None]) -> None:
        @web.middleware
        async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
            # A stranger is turned away before it can spend the dealer's allowance.
            guard.check_sender(request, self.port)
            self._requests.spend()
            if deadline := self._deadlines.pop(request.protocol, None):
                deadline.cancel()
            return await handler(request)

        async def harden(_: web.Request, response: web.StreamResponse) -> None:
            response.headers.update(guard.HEADERS)

        app = web.Application(middlewares=[admit], client_max_size=guard.MAX_REQUEST)
        app.on_response_prepare.append(harden)
        app.add_routes(self.routes())
        runner = web.AppRunner(
            app,
            access_log=None,
            logger=_log,
            auto_decompress=False,
            keepalive_timeout=guard.PATIENCE,
            max_field_size=guard.MAX_REQUEST,
            lingering_time=0,
            shutdown_timeout=0.1,
        )
        await runner.setup()
        assert runner.server
        http = runner.server
        loop = asyncio.get_running_loop()
        self._stopping = asyncio.Event()
        self._workers = ThreadPoolExecutor(guard.MAX_WAITING, "screen")
        server = await loop.create_server(lambda: self._accept(http), sock=listener)
        self._loop = loop
        ready.set_result(None)
        await self._stopping.wait()
        self._loop = None
        self._wake()
        server.close()
        await runner.cleanup()
        self._workers.shutdown(wait=False)

    def _accept(self, http: web.Server) -> asyncio.Protocol:
        """Count a new connection, and hang up on it if no fit request comes in time."""
        if len(http.connections) + self._arriving >= guard.MAX_CONNECTIONS:
            return guard.TooManyConnections()
        connection = http()
        loop = asyncio.get_running_loop()

        def arrived() -> None:
            self._arriving -= 1

        def hang_up() -> None:
            del self._deadlines[connection]
            connection.force_close()

        self._arriving += 1  # aiohttp counts it only on the loop's next turn
        loop.call_soon(arrived)
        self._deadlines[connection] = loop.call_later(guard.PATIENCE, hang_up)
        return connection

    def _wake(self, refusal: Words | None = None) -> None:
        for page in self._pages:
            if refusal:
                message = {"type": "refusal", **wire.refusal(refusal, self.table.view)}
                page.refusals.append(wire.encode(message))
            page.news.set()

    def _bytes(self, view: View) -> bytes:
        if not self._written or self._written[0] is not view:
            self._written = view, wire.view_bytes(view)
        return self._written[1]

    async def wait_for(self, call: Callable[[], T]) -> T:
        """Run something that waits for the table, off the loop."""
        if self._waiting >= guard.MAX_WAITING:
            raise web.HTTPServiceUnavailable(text="The table has not answered the last presses.")
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._workers, call)
        finally:
            self._waiting -= 1

    async def _get_view(self, _: web.Request) -> web.Response:
        return json_response(self._bytes(self.table.view))

    async def _picture(self, _: web.Request) -> web.Response:
        jpeg = await self.wait_for(self.table.picture) if self.table.view.picture else None
        if jpeg is None:
            raise web.HTTPNotFound(text="There is no picture now.")
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def _press(self, request: web.Request) -> web.Response:
        self._presses.spend()
        press = Press(**dict(await read_json(request, _Press)))
        words = await self.wait_for(lambda: self.table.press(press))
        refusal = words and wire.refusal(words, self.table.view)
        return json_response(wire.encode({"ok": words is None, "refusal": refusal}))

    async def _live(self, request: web.Request) -> web.StreamResponse:
        if len(self._pages) >= guard.MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"{guard.MAX_PAGES} pages are open already.")
        page = _Page()
        self._pages.add(page)
        try:
            link = web.WebSocketResponse(timeout=0.1, compress=False, max_msg_size=128)
            await link.prepare(request)
            pushing = asyncio.create_task(self._push(page, link, request))
            await link.receive()  # a page has nothing to say here but goodbye
            pushing.cancel()
            return link
        finally:
            self._pages.remove(page)

    async def _push(self, page: _Page, link: web.WebSocketResponse, request: web.Request) -> None:
        sent = b"", b""
        try:
            while not self._stopping.is_set():
                page.news.clear()
                view = self.table.view
                due = wire.texts_bytes(view.language, view.currency), self._bytes(view)
                messages = [new for new, old in zip(due, sent, strict=True) if new != old]
                messages += page.refusals
                page.refusals.clear()
                sent = due
                async with asyncio.timeout(guard.PATIENCE):
                    for message in messages or [_BEAT]:
                        await link.send_frame(message, WSMsgType.TEXT)
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT):
                        await page.news.wait()
        except (ConnectionError, TimeoutError):
            pass
        except Exception:
            _log.exception("A view could not be sent")
        # Better no picture than a stale one: the page says so, and calls again.
        if request.transport:
            request.transport.abort()
