"""The base web server for our pages: loopback only, with updates pushed over a WebSocket.

The server has its own thread and event loop. Other threads only schedule calls on that loop, so a
slow page cannot delay them, and a stalled thread cannot stop the heartbeat.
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
from typing import Self, TypeVar

from aiohttp import WSMsgType, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from controller.display import guard, wire
from firmware_bridge.errors import BadInput

STATIC = Path(__file__).with_name("static")
HEARTBEAT = 0.4  # seconds; the page gives up after 1.5

BEAT = wire.encode(wire.Beat(type="beat"))
_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
}

# aiohttp's parse errors quote the request, which may hold a PIN, so they are not logged.
_log = logging.getLogger(__name__)
_log.addFilter(lambda r: not (r.exc_info and isinstance(r.exc_info[1], HttpProcessingError)))

T = TypeVar("T")


class _Page:
    """What one live connection has yet to be sent. A slow page skips to the newest state."""

    def __init__(self) -> None:
        self.news = asyncio.Event()
        self.notices: deque[bytes] = deque(maxlen=4)


def file_route(url: str, path: Path) -> web.RouteDef:
    body = path.read_bytes()

    async def serve(_: web.Request) -> web.Response:
        return web.Response(body=body, content_type=_TYPES[path.suffix], charset="utf-8")

    return web.get(url, serve)


def folder_routes(url: str, folder: Path) -> list[web.RouteDef]:
    return [file_route(f"{url}/{p.name}", p) for p in folder.iterdir() if p.suffix in _TYPES]


def json_response(body: bytes) -> web.Response:
    return web.Response(body=body, content_type="application/json", charset="utf-8")


class Site:
    """Subclasses add routes and messages. With port 0, `start` picks one and sets `port`."""

    busy = "Too many requests are waiting for an answer."

    def __init__(self, port: int) -> None:
        self.port = port
        self._loop: asyncio.AbstractEventLoop | None = None
        self._pages: set[_Page] = set()
        self._requests = guard.RateLimit(guard.REQUESTS_A_SECOND)
        self._waiting = 0
        self._arriving = 0
        self._deadlines: dict[object, asyncio.TimerHandle] = {}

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

        self._thread = threading.Thread(target=run, name="site", daemon=True)
        self._thread.start()
        ready.result()

    def stop(self) -> None:
        if self._loop:
            self._call_on_loop(self._stopping.set)
            self._thread.join()

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def routes(self) -> list[web.RouteDef]:
        return [*folder_routes("/static", STATIC), web.get("/live", self._live)]

    def current_messages(self) -> tuple[bytes, ...]:
        """The messages that a page should have now. Each is sent when it changes."""
        raise NotImplementedError

    # The methods below may be called from any thread.

    def changed(self) -> None:
        self._call_on_loop(self._wake)

    def beat(self) -> bytes:
        """The heartbeat, sent when nothing has changed so that a page knows it is connected."""
        return BEAT

    def announce(self, notice: Callable[[], bytes]) -> None:
        """Send the open pages a one-off message. `notice` builds it on the server's thread."""
        self._call_on_loop(lambda: self._wake(notice))

    def _call_on_loop(self, callback: Callable[[], None]) -> None:
        if loop := self._loop:
            with suppress(RuntimeError):  # the loop has just closed
                loop.call_soon_threadsafe(callback)

    # The methods below run on the server's thread.

    async def _serve(self, listener: socket.socket, ready: Future[None]) -> None:
        @web.middleware
        async def admit(request: web.Request, handler: Handler) -> web.StreamResponse:
            # The sender is checked first, so that another site cannot use up the rate limit.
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
            keepalive_timeout=guard.TIMEOUT,
            max_field_size=guard.MAX_REQUEST,
            lingering_time=0,
            shutdown_timeout=0.1,
        )
        await runner.setup()
        assert runner.server
        http = runner.server
        loop = asyncio.get_running_loop()
        self._stopping = asyncio.Event()
        self._workers = ThreadPoolExecutor(guard.MAX_WAITING, "site")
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
        """Count a new connection, and close it if no acceptable request arrives in time."""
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
        self._deadlines[connection] = loop.call_later(guard.TIMEOUT, hang_up)
        return connection

    def _wake(self, notice: Callable[[], bytes] | None = None) -> None:
        for page in self._pages:
            if notice:
                page.notices.append(notice())
            page.news.set()

    async def wait_for(self, call: Callable[[], T]) -> T:
        """Run a blocking call on a worker thread, or answer 503 if too many are waiting."""
        if self._waiting >= guard.MAX_WAITING:
            raise web.HTTPServiceUnavailable(text=self.busy)
        self._waiting += 1
        try:
            return await asyncio.get_running_loop().run_in_executor(self._workers, call)
        finally:
            self._waiting -= 1

    async def _live(self, request: web.Request) -> web.StreamResponse:
        if len(self._pages) >= guard.MAX_PAGES:
            raise web.HTTPServiceUnavailable(text=f"{guard.MAX_PAGES} pages are open already.")
        page = _Page()
        self._pages.add(page)
        try:
            link = web.WebSocketResponse(timeout=0.1, compress=False, max_msg_size=128)
            await link.prepare(request)
            pushing = asyncio.create_task(self._push(page, link, request))
            await link.receive()  # a page sends nothing on this socket until it closes it
            pushing.cancel()
            return link
        finally:
            self._pages.remove(page)

    async def _push(self, page: _Page, link: web.WebSocketResponse, request: web.Request) -> None:
        sent: tuple[bytes, ...] = ()
        try:
            while not self._stopping.is_set():
                page.news.clear()
                due = self.current_messages()
                messages = [message for message in due if message not in sent]
                messages += page.notices
                page.notices.clear()
                sent = due
                async with asyncio.timeout(guard.TIMEOUT):
                    for message in messages or [self.beat()]:
                        await link.send_frame(message, WSMsgType.TEXT)
                with suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT):
                        await page.news.wait()
        except (ConnectionError, TimeoutError):
            pass
        except Exception:
            _log.exception("A view could not be sent")
        # Drop the connection, so that the page reports it and reconnects, and shows no stale view.
        if request.transport:
            request.transport.abort()
