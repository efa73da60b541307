"""Trouble between tables and their room: `python -m tests.trust.room_cuts --moments 300`.

Simulated tables play with every kind of fault, and each has a real uplink in a process of its own.
Its traffic passes a relay, which counts the bytes. At a seeded count, in a request or just before
the answer to one, the uplink is killed, the connection is cut, or the database is stopped or
crashed. Half the tables commit without waiting, so a crash loses entries that were acknowledged.
"""

import argparse
import json
import logging
import multiprocessing
import select
import socket
import sys
import tempfile
import threading
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from random import Random

from controller.room import feed
from controller.room.uplink import Uplink
from hw_sim.postgres import ScratchPostgres
from hw_sim.rig import Rig
from hw_sim.shift.rooms import cash_menu, tournament_menu
from hw_sim.shift.soak import Soak
from tests.controller.room.rooms import Room, own_report, takings, totals, until, written

TROUBLES = ("kill", "cut", "restart", "kill", "cut", "crash")
A_HAND = 20_000  # bytes on the wire, roughly

_processes = multiprocessing.get_context("forkserver")
_processes.set_forkserver_preload(["hw_sim.shift.soak", "tests.controller.room.rooms"])


def _uplink(url, data):
    logging.disable()
    Uplink(url, feed.beside(data, lambda: None)).run(threading.Event())


class Relay:
    """Carries one table's connections to the server."""

    def __init__(self, server_port):
        self._server = "127.0.0.1", server_port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        self._armed = False
        threading.Thread(target=self._accept, daemon=True).start()

    def close(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()

    def arm(self, count, at_the_answer):
        """After `count` more bytes it sets `reached`, holds still until `cut`, and hangs up."""
        self._count, self._at_the_answer = count, at_the_answer
        self.reached, self.cut = threading.Event(), threading.Event()
        self._armed = True

    def _accept(self):
        with suppress(OSError):
            while True:
                table, _ = self._listener.accept()
                with table, suppress(OSError), socket.create_connection(self._server) as server:
                    self._carry(table, server)

    def _carry(self, table, server):
        while True:
            for source in select.select([table, server], [], [])[0]:
                if not (data := source.recv(65536)):
                    return
                if self._armed and source is table:
                    self._count -= len(data)
                if self._armed and self._count < 0 and (source is server) == self._at_the_answer:
                    if source is table:
                        server.sendall(data[: self._count])
                    cut, self._armed = self.cut, False
                    self.reached.set()
                    cut.wait()
                    return
                (server if source is table else table).sendall(data)


class Table:
    def __init__(self, room, server, name, seed, folder, cleanup):
        self.name, self.data, self.relay = name, folder / name, Relay(server.port)
        cleanup.callback(self.relay.close)
        menu = (tournament_menu if seed % 4 == 1 else cash_menu)(Random(seed))
        rig = Rig(terms=menu[0].terms, menu=menu, name=name, data=self.data, seed=seed)
        self.soak = Soak(cleanup.enter_context(rig), seed, "all")
        self._url = room.url(name).replace(f":{server.port}/", f":{self.relay.port}/")
        if seed % 2:
            self._url += "?options=-c%20synchronous_commit%3Doff"
        self._start()
        cleanup.callback(self._kill)

    def _start(self):
        self._process = _processes.Process(target=_uplink, args=(self._url, self.data))
        self._process.start()

    def _kill(self):
        self._process.kill()
        self._process.join()

    def kill_the_uplink(self):
        self._kill()
        self._start()


def run(server, database, moments, tables=3, seed=0):
    chance, troubles, room = Random(seed), Counter(), Room(database)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as cleanup:
        playing = [
            Table(room, server, f"Table {n}", seed + n, Path(folder), cleanup)
            for n in range(tables)
        ]
        for moment in range(moments):
            table, name = chance.choice(playing), TROUBLES[moment % len(TROUBLES)]
            trouble = {
                "kill": table.kill_the_uplink,
                "cut": lambda: None,
                "restart": server.restart,
                "crash": lambda: server.restart(crash=True),
            }[name]
            table.relay.arm(chance.randrange(A_HAND), chance.random() < 0.5)
            for each in {table, chance.choice(playing)}:
                each.soak.play_hand()
            while not table.relay.reached.wait(6):  # longer than an uplink waits to try again
                table.soak.play_hand()
            trouble()
            table.relay.cut.set()
            troubles[name] += 1
            if sys.stderr.isatty():
                print(moment + 1, "moments", end="\r", file=sys.stderr)
        wrong = []
        for table in playing:
            wrong += [f"{table.name}: {what}" for what in _differences(room, table)]
        return {
            **troubles,
            "hands": sum(takings(table.data)["hands"] for table in playing),
            "entries": sum(len(written(table.data)) for table in playing),
            "wrong": wrong + [f"flagged: {flag}" for flag in room.flags()],
        }


def _differences(room, table):
    rows = written(table.data)
    query = "SELECT 1 FROM journals WHERE table_name = %s AND last_entry >= %s"
    with suppress(AssertionError):
        until(lambda: room.sql(query, table.name, len(rows)))
    report = room.report(table=table.name)
    checks = {
        "the entries differ": room.held(table.name) == rows,
        "the reports differ": report == own_report(table.data),
        "the takings differ": totals(report) == takings(table.data),
        "verify fails": room.verify(table=table.name)["ok"],
    }
    return [what for what, held in checks.items() if not held]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--moments", type=int, default=300)
    parser.add_argument("--tables", type=int, default=4)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    with ScratchPostgres() as scratch:
        result = run(scratch, scratch.new_database(), flags.moments, flags.tables, flags.seed)
    print(json.dumps(result))
    sys.exit(bool(result["wrong"]))
