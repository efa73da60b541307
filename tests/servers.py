"""The PostgreSQL and the Chromium that a whole run of the tests shares.

Under xdist the main process starts both, and tells each worker their addresses. Without it, each
starts when a test first needs it. An address is plain values, so that xdist can pass it on.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager

import pytest

from firmware_bridge.errors import BadInput
from hw_sim.postgres import ScratchPostgres

_STARTED = pytest.StashKey[dict]()


def _program(name):
    if not (path := shutil.which(name)):
        raise BadInput(f"{name} is not installed")
    return path


@contextmanager
def _postgres():
    _program("openssl")
    with ScratchPostgres(tls=True, settings={"max_connections": 300}) as server:
        paths = {name: str(getattr(server, name)) for name in ("folder", "certificate", "log")}
        yield {"url": server.url, "port": server.port, **paths}


@contextmanager
def _chromium():
    # The headless shell is Chromium without its windows, and opens a page with a third of the work.
    options = {
        "executablePath": _program("chromium-headless-shell"),
        "args": ["--disable-gpu", "--disable-software-rasterizer"],
        "host": "127.0.0.1",
    }
    with tempfile.NamedTemporaryFile("w", suffix=".json") as config:
        json.dump(options, config)
        config.flush()
        command = [sys.executable, "-m", "playwright", "launch-server", "--browser=chromium"]
        command.append(f"--config={config.name}")
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, text=True, process_group=0
        ) as server:
            try:
                yield {"url": server.stdout.readline().strip()}
            finally:
                os.killpg(server.pid, signal.SIGTERM)


SERVERS = {"postgres": _postgres, "chromium": _chromium}


def address(config, name):
    """A server's address, or {"missing": why} if it cannot be started."""
    started = config.stash.setdefault(
        _STARTED, getattr(config, "workerinput", {}).get("servers", {})
    )
    if name not in started:
        stack = ExitStack()
        config.add_cleanup(stack.close)
        try:
            started[name] = stack.enter_context(SERVERS[name]())
        except BadInput as error:
            started[name] = {"missing": str(error)}
    return started[name]
