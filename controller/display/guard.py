"""Checks on who may send requests to a page's server, and limits on their size and rate."""

import time
from collections.abc import Sequence
from fnmatch import fnmatchcase

from aiohttp import web

LOOPBACK = "127.0.0.1"
MAX_REQUEST = 8192  # bytes, of a body or of one header
MAX_CONNECTIONS = 64  # from one address
MAX_CONNECTIONS_IN_ALL = 512
MAX_PAGES = 16  # live connections, among the above
MAX_WAITING = 4  # presses or queries that have not been answered yet
REQUESTS_A_SECOND = 200  # from one address
PRESSES_A_SECOND = 20
TIMEOUT = 5.0  # seconds for a request to arrive, or for a page to take a message

POLICY = (  # the Content-Security-Policy of any response that has none of its own
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
    "connect-src 'self'; frame-src 'self'; frame-ancestors 'self'; base-uri 'none'; "
    "form-action 'none'; require-trusted-types-for 'script'"
)
STANDALONE_POLICY = (  # for a page that has its styles within it, and loads nothing
    "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'; base-uri 'none'; "
    "form-action 'self'"
)
HEADERS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "Server": "Doorcard",
    "X-Content-Type-Options": "nosniff",
}


def check_sender(
    request: web.Request, names: Sequence[str], port: int, opened_in: Sequence[str]
) -> None:
    """Accept only our own page, a link that opens it, and programs, which send no Origin.

    The Host must match one of the server's `names`. That stops DNS rebinding, where another site's
    name is pointed at this machine.
    """
    host = request.headers.get("Host", "").lower()
    usual_port = 443 if request.secure else 80
    name = host.removesuffix(f":{port}")
    known = any(fnmatchcase(name.strip("[]"), each) for each in names)
    if not known or (name == host and port != usual_port):
        raise web.HTTPForbidden(text=f"Open {url(request.secure, names[0], port)} instead.")
    own_origin = f"{request.scheme}://{host}"
    origin = request.headers.get("Origin", own_origin)
    site = request.headers.get("Sec-Fetch-Site", "none")
    by_link = request.method == "GET" and request.headers.get("Sec-Fetch-Dest") in opened_in
    if origin != own_origin or not (site in ("none", "same-origin") or by_link):
        raise web.HTTPForbidden(text="Other web pages may not use this one.")


def url(secure: bool, name: str, port: int) -> str:
    host = f"[{name}]" if ":" in name else name
    return f"{'https' if secure else 'http'}://{host}:{port}/"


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
