"""The uplink and its feed in their sandboxes, once a hand has been played."""

import re
import shlex

from tests.boot.machine import until

AS_OWNER = "sudo -u postgres env --chdir=/"
ROOM = f"{AS_OWNER} DOORCARD_DATABASE=postgresql:///room /opt/doorcard/bin/doorcard room"
SOCKET = "/run/doorcard-feed.socket"
CONNECT = f"import socket; socket.socket(socket.AF_UNIX).connect({SOCKET!r})"
OWN_ADDRESS, PORT = "192.0.2.1", 8000  # an address for examples, given to the virtual machine
CALL = f"import socket; socket.create_connection(({OWN_ADDRESS!r}, {PORT}), 10)"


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
    the_uplink_cannot_call_the_pis_own_address(pi)
    pi.run("sudo systemctl stop doorcard-uplink postgresql")


def the_uplink_cannot_call_the_pis_own_address(pi):
    """The same call succeeds from the shell, and fails from the uplink's control group."""
    call = f'python3 -c "{CALL}"'
    pi.run("sudo ip link add card up type dummy")  # stands for the Pi's Ethernet
    pi.run(f"sudo ip address add {OWN_ADDRESS}/24 dev card")
    pi.run(f"sudo systemd-run --unit own-port python3 -m http.server -b {OWN_ADDRESS} {PORT}")
    until(lambda: "Error" not in pi.run(call, None), "the port to open")
    group = f"/sys/fs/cgroup{pi.unit('doorcard-uplink', 'ControlGroup')}/cgroup.procs"
    confined = f"echo $$ >{group} && exec {call}"
    assert "timed out" in pi.run(f"sudo sh -c {shlex.quote(confined)}", 1)
    pi.run("sudo systemctl stop own-port")
    pi.run("sudo ip link delete card")
