"""The uplink and its feed in their sandboxes, once a hand has been played."""

import re

from tests.boot.machine import until

AS_OWNER = "sudo -u postgres env --chdir=/"
ROOM = f"{AS_OWNER} DOORCARD_DATABASE=postgresql:///room /opt/doorcard/bin/doorcard room"
SOCKET = "/run/doorcard-feed.socket"
CONNECT = f"import socket; socket.socket(socket.AF_UNIX).connect({SOCKET!r})"


def the_uplink_carries_the_hand_to_a_room(pi):
    def ask(query):
        return pi.run(f'{AS_OWNER} psql -Atc "{query}" room')

    pi.run("sudo systemctl start postgresql")
    until(lambda: "accepting" in pi.run("pg_isready", None), "PostgreSQL")
    pi.run(f"{AS_OWNER} createdb room")
    pi.run(f"{ROOM} init")
    added = pi.run(f"{ROOM} add One --host /run/postgresql | tee /tmp/added")
    (password,) = re.findall(r"(?m)^password=(\w+)", added)
    pi.run(r"sed -n '/^\[room\]/,$p' /tmp/added >room.conf")
    pi.run("sudo install -D -m 600 room.conf /etc/doorcard/room.conf")
    pi.run("sudo systemctl enable --now doorcard-uplink")
    until(lambda: ask("SELECT count(*) FROM hands") == "1", "the hand to reach the room")
    until(lambda: ask("SELECT status ->> 'seated' FROM tables") == "3", "the table's status")
    assert "up to hand 1" in pi.run(f"{ROOM} verify")

    process = pi.unit("doorcard-uplink", "MainPID")
    assert pi.run(f"ps -o user:20= -p {process}") == "doorcard-uplink"
    seen = f"ps -eww -o args; sudo cat /proc/{process}/environ; sudo journalctl -u 'doorcard-*'"
    assert password not in pi.run(seen)
    assert "denied" in pi.run("sudo -u doorcard-uplink ls /var/lib/doorcard", 2)
    assert "denied" in pi.run(f'sudo -u doorcard-kiosk python3 -c "{CONNECT}"', 1)
    pi.run("sudo systemctl stop doorcard-uplink postgresql")
