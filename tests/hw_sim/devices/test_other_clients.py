"""Other people's drivers accept the simulated readers."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager
from types import SimpleNamespace

import nfc
import nfc.clf.acr122
import nfc.clf.pn532
import nfc.clf.transport
import pytest

from firmware_bridge.clock import RealClock
from firmware_bridge.errors import BadInput
from firmware_bridge.readers.kinds import at_port, guarded_reader
from hw_sim.benchmarks.poll import floor
from hw_sim.cli import device as commands
from tests.firmware_bridge.readers.rigs import rig

TAGS = ["04a1b2c3d4e580", "04112233445581"]


@contextmanager
def served(*arguments):
    command = [sys.executable, "-c", "from hw_sim.cli import main; main()", "device", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process.stdout.readline().strip()
        finally:
            process.terminate()
    assert process.returncode == 0


def sense(device):
    frontend = nfc.ContactlessFrontend()
    frontend.device = device
    return lambda: frontend.sense(nfc.clf.RemoteTarget("106A"))


def test_nfc_list_lists_both_tags(program):
    nfc_list = program("nfc-list")
    with served("pn532", "--tag", TAGS[0], "--tag", "04:11:22:33:44:55:81") as port:
        settings = {"LIBNFC_DEVICE": f"pn532_uart:{port}:115200", "LIBNFC_AUTO_SCAN": "false"}
        for _ in range(2):
            result = subprocess.run(
                [nfc_list, "-t", "1"], env=os.environ | settings, capture_output=True, timeout=30
            )
            listed = re.findall(r"UID \(NFCID1\):(.*)", result.stdout.decode())
            assert [uid.replace(" ", "") for uid in listed] == TAGS
            assert result.stderr == b""


def test_nfcpy_reads_a_tag_from_the_pn532():
    with served("pn532", "--tag", TAGS[0]) as port:
        device = nfc.clf.pn532.init(nfc.clf.transport.TTY(port))
        read = sense(device)
        assert [read().sdd_res.hex() for _ in range(2)] == [TAGS[0]] * 2
        device.close()


def test_nfcpy_reads_a_tag_from_the_acr122u():
    bench = rig("acr122u")
    bench.chip.cold = False
    pipe = bench.transport
    pipe.open()
    transport = SimpleNamespace(
        write=lambda frame: pipe.write(bytes(frame)),
        read=lambda ms: bytearray(pipe.read(ms / 1000)),
        manufacturer_name="ACS",
        product_name="ACR122U PICC Interface",
    )
    read = sense(nfc.clf.acr122.init(transport))
    assert read() is None
    bench.field.append(bench.cards[0])
    assert read().sdd_res.hex() == bench.cards[0].tag


def test_a_pn532_look_is_near_its_floor_and_takes_no_more_wire_time_than_nfcpys():
    bench = rig("pn532")
    bench.field.append(bench.cards[0])
    bench.reader.open()
    line = bench.transport
    transport = SimpleNamespace(
        write=lambda frame: line.write(bytes(frame)),
        read=lambda ms: bytearray(line.read(ms / 1000)),
    )
    log = nfc.clf.pn532.log
    theirs = sense(nfc.clf.pn532.Device(nfc.clf.pn532.Chipset(transport, log), log))

    def simulated_seconds(read):
        began = bench.clock.now()
        assert all(read() for _ in range(10))
        return bench.clock.now() - began

    peer = simulated_seconds(theirs)
    bench.reader.open()
    bench.reader.look()
    ours = simulated_seconds(bench.reader.look)
    assert ours <= peer
    assert 1 < (1000 * ours / 10) / floor() < 1.1


def test_the_cr95hf_is_served_too():
    with served("CR95HF", "--tag", "E00229D66C40E0CD") as port:
        reader = guarded_reader(at_port("cr95hf", port), RealClock())
        reader.open()
        assert reader.look() == ["e00229d66c40e0cd"]
        reader.close()


def test_a_reader_is_served_on_a_port_that_exists():
    near, far = os.openpty()
    with served("pn532", "--port", os.ttyname(far)) as port:
        assert port == os.ttyname(far)
        os.write(near, bytes(10) + bytes.fromhex("0000ff02fed4022a00"))
        reply = b""
        while len(reply) < 19:
            reply += os.read(near, 19)
    assert reply == bytes.fromhex("0000ff00ff00 0000ff06fad50332010607e800")
    os.close(near)
    os.close(far)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"chip": "pn532", "tag": ["04a1b2"]}, "4, 7 or 10 bytes"),
        ({"chip": "pn532", "tag": ["zzzzzzzz"]}, "hex"),
        ({"chip": "cr95hf", "tag": TAGS}, "start with e0"),
        ({"chip": "pn532", "port": "absent"}, "Cannot open absent"),
    ],
)
def test_bad_arguments_name_their_cause(arguments, cause):
    with pytest.raises(BadInput, match=cause):
        commands.device(**arguments)
