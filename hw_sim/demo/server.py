"""The real dealer's screen, with the simulated table served beside it under the same guards."""

import asyncio
from pathlib import Path

from aiohttp import web
from pydantic import BaseModel

from controller.display.guard import POLICY
from controller.display.players import PlayersScreen
from controller.display.server import Screen, read_json
from controller.display.site import file_route, folder_routes, json_response
from controller.display.wire import encode
from hw_sim.demo.switches import Demo

STATIC = Path(__file__).with_name("static")
_THIS_COMPUTER = "127.0.0.1:* localhost:*"


class _Order(BaseModel):
    order: str


class _FramedPlayersScreen(PlayersScreen):
    policy = POLICY.replace("frame-ancestors 'self'", f"frame-ancestors {_THIS_COMPUTER}")
    opened_in = "document", "iframe"


class DemoScreen(Screen):
    """The players' screen has its own port, as at a table, and the demo's page frames it."""

    page_url = "/screen"
    policy = POLICY.replace("frame-src 'self'", f"frame-src {_THIS_COMPUTER}")

    def __init__(self, demo: Demo, port: int, players_port: int = 0) -> None:
        super().__init__(demo, port)
        self._demo = demo
        self.players = _FramedPlayersScreen(demo, players_port)

    def start(self) -> None:
        super().start()
        self.players.start()

    def stop(self) -> None:
        self.players.stop()
        super().stop()

    def routes(self) -> list[web.RouteDef]:
        return [
            *super().routes(),
            file_route("/", STATIC / "demo.html"),
            *folder_routes("/demo", STATIC),
            web.get("/players", self._to_the_players),
            web.get("/sim/fixtures", self._fixtures),
            web.get("/sim", self._scene),
            web.post("/sim", self._order),
        ]

    async def _to_the_players(self, request: web.Request) -> web.Response:
        raise web.HTTPFound(request.url.with_port(self.players.port).with_path("/"))

    async def _fixtures(self, _: web.Request) -> web.Response:
        return json_response(encode(self._demo.room.fixtures()))

    async def _scene(self, _: web.Request) -> web.Response:
        return json_response(encode(self._demo.room.scene()))

    async def _order(self, request: web.Request) -> web.Response:
        order = (await read_json(request, _Order)).order
        room = self._demo.room
        switches = {f"switch {name}": name for name in room.switches}
        if order in switches:
            await asyncio.to_thread(self._demo.switch, switches[order])
        elif order in room.orders:
            room.order(order)
        else:
            known = ", ".join([*room.orders, *switches])
            raise web.HTTPBadRequest(text=f"The orders are: {known}.")
        return json_response(encode({"ok": True}))
