import os
import socket

import pytest

from controller.runtime.systemd import notify


@pytest.mark.parametrize(
    "name", ["notify", f"@doorcard-test-{os.getpid()}"], ids=["file", "abstract"]
)
def test_a_state_reaches_the_socket_and_a_full_one_stalls_nothing(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("NOTIFY_SOCKET", name)
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(name.replace("@", "\0"))
        systemd.setblocking(False)
        notify("READY=1")
        for _ in range(2000):
            notify("WATCHDOG=1")
        assert [systemd.recv(99), systemd.recv(99)] == [b"READY=1", b"WATCHDOG=1"]
    notify("STOPPING=1")  # nobody listens now
