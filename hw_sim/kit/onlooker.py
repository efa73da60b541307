"""Listens to a bench's screen as the dealer's page does, so that a trace can time each view."""

import asyncio
import threading
from contextlib import suppress

import aiohttp

from hw_sim.trace.taps import Note


def watch(port: int, note: Note) -> threading.Thread:
    """Start a thread that notes views until the controller ends. Returns after the first view."""
    seen = threading.Event()

    async def listen() -> None:
        async with (
            aiohttp.ClientSession() as session,
            session.ws_connect(f"http://127.0.0.1:{port}/live") as socket,
        ):
            async for message in socket:
                if message.type is aiohttp.WSMsgType.TEXT and message.json()["type"] == "view":
                    note("screen", message.json())
                    seen.set()

    def run() -> None:
        with suppress(aiohttp.ClientError):
            asyncio.run(listen())
        note("screen", None)
        seen.set()

    thread = threading.Thread(target=run, name="onlooker", daemon=True)
    thread.start()
    seen.wait()
    return thread
