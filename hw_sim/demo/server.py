"""The real dealer's screen, with the simulated table served beside it under the same guards."""

import asyncio
from pathlib import Path

from aiohttp import web
from pydantic import BaseModel

from controller.display.server import Screen, read_json
from controller.display.site import file_route, folder_routes, json_response
from controller.display.wire import encode
from hw_sim.demo.switches import Demo

STATIC = Path(__file__).with_name("static")


class _Order(BaseModel):
    order: str


class DemoScreen(Screen):
    page_url = "/screen"

    def __init__(self, demo: Demo, port: int) -> None:
        super().__init__(demo, port)
        self._demo = demo

    def routes(self) -> list[web.RouteDef]:
        return [
            *super().routes(),
            file_route("/", STATIC / "demo.html"),
            *folder_routes("/demo", STATIC),
            web.get("/sim/fixtures", self._fixtures),
            web.get("/sim", self._scene),
            web.post("/sim", self._order),
        ]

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
