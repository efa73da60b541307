"""Serves the dealer's page, pushes it each view, and takes its presses."""

import asyncio
from typing import Annotated, TypeVar

from aiohttp import web
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from controller.display import guard, wire
from controller.display.live_table import LiveTable, Press
from controller.display.site import STATIC, Site, file_route, json_response
from controller.rules.words import Words
from controller.table.dealer_view import DealerView

_Text = Annotated[str, Field(max_length=500)]
Model = TypeVar("Model", bound=BaseModel)


class PostedPress(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    prompt: int
    key: _Text
    answers: dict[_Text, Annotated[int, Field(gt=-(2**53), lt=2**53)] | _Text] = {}
    who: _Text = ""
    pin: _Text = ""
    reason: _Text = ""


async def read_json(request: web.Request, model: type[Model]) -> Model:
    if request.content_type != "application/json":
        raise web.HTTPUnsupportedMediaType(text="Send application/json.")
    try:
        return model.model_validate_json(await asyncio.wait_for(request.read(), guard.TIMEOUT))
    except (TimeoutError, ConnectionError):
        raise web.HTTPRequestTimeout from None
    except ValidationError as error:
        first = error.errors()[0]  # the input is left out of the reply: it may be a PIN
        where = first["loc"][0] if first["loc"] else "body"
        raise web.HTTPBadRequest(text=f"{where}: {first['msg']}") from None


class Screen(Site):
    """The dealer's screen."""

    page_url = "/"
    busy = "The table has not answered the last presses."

    def __init__(self, table: LiveTable, port: int) -> None:
        super().__init__(port)
        self.table = table
        self._written: tuple[DealerView, bytes] | None = None
        self._presses = guard.RateLimit(guard.PRESSES_A_SECOND)
        table.watch(lambda _: self.changed(), self._refused)

    def routes(self) -> list[web.RouteDef]:
        return [
            *super().routes(),
            file_route(self.page_url, STATIC / "index.html"),
            web.get("/view", self._get_view),
            web.get("/picture", self._picture),
            web.post("/press", self._press),
        ]

    def current_messages(self) -> tuple[bytes, ...]:
        view = self.table.view
        return wire.texts_bytes(view.language, view.currency), self._bytes(view)

    def is_stalled(self) -> bool:
        return self.table.stalled

    def _refused(self, words: Words) -> None:
        def notice() -> bytes:
            refusal = wire.refusal(words, self.table.view)
            return wire.encode(wire.ButtonRefusal(type="refusal", **refusal))

        self.announce(notice)

    def _bytes(self, view: DealerView) -> bytes:
        if not self._written or self._written[0] is not view:
            self._written = view, wire.view_bytes(view)
        return self._written[1]

    async def _get_view(self, _: web.Request) -> web.Response:
        return json_response(self._bytes(self.table.view))

    async def _picture(self, _: web.Request) -> web.Response:
        jpeg = await self.wait_for(self.table.picture) if self.table.view.picture else None
        if jpeg is None:
            raise web.HTTPNotFound(text="There is no picture now.")
        return web.Response(body=jpeg, content_type="image/jpeg")

    async def _press(self, request: web.Request) -> web.Response:
        self._presses.spend()
        press = Press(**dict(await read_json(request, PostedPress)))
        words = await self.wait_for(lambda: self.table.press(press))
        refusal = words and wire.refusal(words, self.table.view)
        return json_response(wire.encode(wire.Answer(ok=words is None, refusal=refusal)))
