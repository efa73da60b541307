"""A controller in another process: its power switch, and its web interface."""

import json
import subprocess
import sys
import tempfile
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException
from queue import Empty, SimpleQueue
from typing import IO
from urllib.parse import urlsplit

from firmware_bridge.clock import RealClock
from firmware_bridge.errors import BadInput, DoorcardError
from hw_sim.kit import onlooker
from hw_sim.kit.bench_controller import Setup
from hw_sim.kit.screen import Json
from hw_sim.trace import relay
from hw_sim.trace.trace import Trace

PATIENCE = 60.0  # seconds to start, stop or answer
_LISTENER_TIMEOUT = 5.0
_HERE = (sys.executable, "-P", "-c", "from hw_sim.cli import main; main()")


class Remote:
    def __init__(self, command: list[str], trace: Trace | None = None) -> None:
        self._command = [*(command or _HERE), "controller"]
        self._process: subprocess.Popen[bytes] | None = None
        self._errors = tempfile.TemporaryFile("a+b")  # noqa: SIM115 (until `close`)
        self._port = 0
        self._trace = trace
        self._listeners: list[threading.Thread] = []  # threads that end when the controller does

    def start(self, setup: Setup) -> None:
        try:
            self._process = process = subprocess.Popen(
                self._command, 0, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
            )
        except OSError as error:
            remedy = "Check controller.command in the bench file."
            raise BadInput(f"Cannot run {self._command[0]}: {error.strerror}. {remedy}") from None
        assert process.stdin and process.stdout
        with suppress(BrokenPipeError):
            process.stdin.write(setup.model_dump_json().encode() + b"\n")
        _, started, address = self._first_line(process.stdout).partition("http:")
        if not started:
            self.stop()
            raise BadInput(f"The bench's controller did not start.\n{self.log()}")
        self._port = urlsplit(address.strip()).port or 80
        if self._trace:
            self._listeners.append(onlooker.watch(self._port, self._trace.note))

    def _first_line(self, output: IO[bytes]) -> str:
        """The first line that the controller prints. A thread reads on, for the trace's lines."""
        printed: SimpleQueue[str] = SimpleQueue()

        def read() -> None:
            with open(output.fileno(), encoding="utf-8", errors="replace", closefd=False) as lines:
                for line in relay.heard(lines, RealClock(), self._trace):
                    printed.put(line)
            printed.put("")

        self._listeners = [threading.Thread(target=read, name="controller", daemon=True)]
        self._listeners[0].start()
        try:
            return printed.get(timeout=PATIENCE)
        except Empty:
            return ""

    def stop(self, cleanly: bool = True) -> None:
        process, self._process = self._process, None
        if process and process.stdin:
            with process, suppress(subprocess.TimeoutExpired):
                with suppress(BrokenPipeError):
                    process.stdin.write(b"stop\n") if cleanly else process.stdin.close()
                try:
                    process.wait(PATIENCE)
                finally:
                    process.kill()
                    for listener in self._listeners:
                        listener.join(_LISTENER_TIMEOUT)

    def close(self) -> None:
        self.stop()
        self._errors.close()

    def log(self) -> str:
        self._errors.seek(0)
        return self._errors.read().decode(errors="replace")

    def ask(self, path: str, body: Json | None = None, *, port: int = 0) -> Json:
        """Ask the dealer's screen, or else the server on this `port`."""
        method, headers = "POST" if body else "GET", {"Content-Type": "application/json"}
        try:
            with closing(
                HTTPConnection("127.0.0.1", port or self._port, timeout=PATIENCE)
            ) as connection:
                connection.request(method, path, json.dumps(body) if body else None, headers)
                response = connection.getresponse()
                answer = response.read()
        except (OSError, HTTPException) as error:
            raise DoorcardError(f"The controller does not answer: {error}\n{self.log()}") from None
        if response.status != 200:
            raise DoorcardError(f"The controller answers {response.status}: {answer.decode()}")
        return dict(json.loads(answer))
