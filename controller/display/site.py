"""The base web server for our pages, with updates pushed over a WebSocket.

The server has its own thread and event loop. Other threads only schedule calls on that loop, so a
slow page cannot delay them, and a stalled thread cannot stop the heartbeat.
"""

import asyncio
import errno
import logging
import socket
import ssl
import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

from aiohttp import WSMsgType, web
from aiohttp.http import HttpProcessingError
from aiohttp.typedefs import Handler

from controller.display import guard, wire
from firmware_bridge.errors import BadInput

STATIC = Path(__file__).with_name("static")
HEARTBEAT = 0.4  # seconds; the page gives up after 1.5

BEAT = wire.encode(wire.Beat(type="beat"))
_STALLED = wire.encode(wire.Beat(type="beat", stalled=True))
_TOO_MANY = b"HTTP/1.1 503 Too many connections\r\nContent-Length: 0\r\n\r\n"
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


class Listening(NamedTuple):
    address: str = guard.LOOPBACK
    names: tuple[str, ...] = (guard.LOOPBACK, "localhost")  # that a request's Host may be
    tls: ssl.SSLContext | None = None


ON_LOOPBACK = Listening()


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
    most_pages = guard.MAX_PAGES
    policy = guard.POLICY
    # What another site may load our page as, by Sec-Fetch-Dest. A document is a tab of its own.
    opened_in: tuple[str, ...] = ("document",)

    def __init__(self, port: int, listening: Listening = ON_LOOPBACK) -> None:
        self.port, self._listening = port, listening
        self._loop: asyncio.AbstractEventLoop | None = None
        self._pages: set[_Page] = set()
        # Limits are by the sender's address, so that one sender cannot shut the others out.
        self._requests = lru_cache(1024)(lambda _: guard.RateLimit(guard.REQUESTS_A_SECOND))
        self._waiting = 0
        self._senders: dict[socket.socket, str] = {}  # each connection's address
        self._deadlines: dict[object, asyncio.TimerHandle] = {}

    @property
    def url(self) -> str:
        return guard.url(bool(self._listening.tls), self._listening.names[0], self.port)

    def start(self) -> None:
        address = self._listening.address
        family = socket.AF_INET6 if ":" in address else socket.AF_INET
        try:
            listener = socket.create_server((address, self.port), family=family)
        except (OSError, OverflowError) as error:
            cause = getattr(error, "errno", None)
            if cause in (errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT):
                raise BadInput(f"{address} is not an address of this machine.") from None
            busy = cause == errno.EADDRINUSE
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
            for sock in self._senders:  # one accepted during the stop would otherwise stay open
                sock.close()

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

    async def answer(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        """Every request passes through here, even one for which there is no route."""
        return await handler(request)

    def may_follow(self, request: web.Request) -> bool:
        """Whether the live connection that this request opened may still be sent messages."""
        return True

    def is_stalled(self) -> bool:
        """Whether the messages may be out of date. The heartbeat, sent between changes, says so."""
        return False

    # The methods below may be called from any thread.

    def changed(self) -> None:
        self._call_on_loop(self._wake)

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
            guard.check_sender(request, self._listening.names, self.port, self.opened_in)
            self._requests(request.remote).spend()
            if deadline := self._deadlines.pop(request.protocol, None):
                deadline.cancel()
            return await self.answer(request, handler)

        async def harden(_: web.Request, response: web.StreamResponse) -> None:
            response.headers.update(guard.HEADERS)
            response.headers.setdefault("Content-Security-Policy", self.policy)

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
        self._stopping = asyncio.Event()
        self._workers = ThreadPoolExecutor(guard.MAX_WAITING, "site")
        accepting = asyncio.create_task(self._accept(listener, runner.server))
        self._loop = asyncio.get_running_loop()
        ready.set_result(None)
        await self._stopping.wait()
        self._loop = None
        self._wake()
        accepting.cancel()
        await asyncio.wait([accepting])
        listener.close()
        await runner.cleanup()
        self._workers.shutdown(wait=False)

    async def _accept(self, listener: socket.socket, http: web.Server) -> None:
        """Take connections, and count them before any costly TLS handshake."""
        listener.setblocking(False)
        async with asyncio.TaskGroup() as handshakes:
            while True:
                try:
                    sock, (sender, *_) = await asyncio.get_running_loop().sock_accept(listener)
                except OSError:  # as when this process has too many files open
                    await asyncio.sleep(0.1)
                    continue
                senders = {each: who for each, who in self._senders.items() if each.fileno() >= 0}
                self._senders = senders
                theirs = list(senders.values()).count(sender)
                if theirs < guard.MAX_CONNECTIONS and len(senders) < guard.MAX_CONNECTIONS_IN_ALL:
                    senders[sock] = sender
                    handshakes.create_task(self._connect(sock, http()))
                else:
                    with sock, suppress(OSError):
                        sock.send(_TOO_MANY)
                await asyncio.sleep(0)  # so that a flood of connections starves no page

    async def _connect(self, sock: socket.socket, connection: web.RequestHandler) -> None:
        """Hand a connection to aiohttp, and close it if no acceptable request arrives in time."""

        def hang_up() -> None:
            del self._deadlines[connection]
            connection.force_close()

        loop, tls = asyncio.get_running_loop(), self._listening.tls
        self._deadlines[connection] = loop.call_later(guard.TIMEOUT, hang_up)
        with suppress(OSError):  # a handshake that failed, or took too long
            async with asyncio.timeout(guard.TIMEOUT):
                await loop.connect_accepted_socket(lambda: connection, sock, ssl=tls)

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
        if len(self._pages) >= self.most_pages:
            raise web.HTTPServiceUnavailable(text=f"{self.most_pages} pages are open already.")
        page = _Page()
        self._pages.add(page)
        try:
            websocket = web.WebSocketResponse(timeout=0.1, compress=False, max_msg_size=128)
            await websocket.prepare(request)
            pushing = asyncio.create_task(self._push(page, websocket, request))
            await websocket.receive()  # a page sends nothing on this socket until it closes it
            pushing.cancel()
            return websocket
        finally:
            self._pages.remove(page)

    async def _push(
        self, page: _Page, websocket: web.WebSocketResponse, request: web.Request
    ) -> None:
        sent: tuple[bytes, ...] = ()
        try:
            while not self._stopping.is_set() and self.may_follow(request):
                page.news.clear()
                due = self.current_messages()
                messages = [message for message in due if message not in sent]
                messages += page.notices
                page.notices.clear()
                sent = due
                async with asyncio.timeout(guard.TIMEOUT):
                    for message in messages or [_STALLED if self.is_stalled() else BEAT]:
                        await websocket.send_frame(message, WSMsgType.TEXT)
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
