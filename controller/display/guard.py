"""Checks on who may send requests to a page's server, and limits on their size and rate."""

import asyncio
import time

from aiohttp import web

MAX_REQUEST = 8192  # bytes, of a body or of one header
MAX_CONNECTIONS = 64
MAX_PAGES = 16  # live connections, among the above
MAX_WAITING = 4  # presses or queries that have not been answered yet
REQUESTS_A_SECOND = 200
PRESSES_A_SECOND = 20
TIMEOUT = 5.0  # seconds for a request to arrive, or for a page to take a message

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; "
        "form-action 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Server": "Doorcard",
    "X-Content-Type-Options": "nosniff",
}


def check_sender(request: web.Request, port: int) -> None:
    """Accept only our own page, a link that opens it, and programs, which send no Origin.

    The Host check stops DNS rebinding, where another site's name is pointed at 127.0.0.1.
    """
    host = request.headers.get("Host", "").lower()
    name, _, named_port = host.partition(":")
    if name not in ("127.0.0.1", "localhost") or (named_port or "80") != str(port):
        raise web.HTTPForbidden(text=f"Open http://127.0.0.1:{port}/ instead.")
    origin = request.headers.get("Origin", f"http://{host}")
    site = request.headers.get("Sec-Fetch-Site", "none")
    by_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document"
    if origin != f"http://{host}" or not (site in ("none", "same-origin") or by_link):
        raise web.HTTPForbidden(text="Other web pages may not use this one.")


class RateLimit:
    """A token bucket that allows `rate` requests a second, and bursts of as many."""

    def __init__(self, rate: int) -> None:
        self._rate = rate
        self._left = float(rate)
        self._at = time.monotonic()

    def spend(self) -> None:
        before, self._at = self._at, time.monotonic()
        self._left = min(self._rate, self._left + (self._at - before) * self._rate)
        if self._left < 1:
            raise web.HTTPTooManyRequests(text=f"The limit is {self._rate} a second.")
        self._left -= 1


class TooManyConnections(asyncio.Protocol):
    """Refuses a connection with a 503 when MAX_CONNECTIONS are already open."""

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        assert isinstance(transport, asyncio.Transport)
        transport.write(b"HTTP/1.1 503 Too many connections\r\nContent-Length: 0\r\n\r\n")
        transport.close()
