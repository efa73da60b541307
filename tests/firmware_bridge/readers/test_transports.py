import errno
import os
import time
from types import SimpleNamespace

import pytest
import serial
from usb.core import USBError

from firmware_bridge.errors import DeviceFault
from firmware_bridge.readers import line
from firmware_bridge.readers.acr122u import Acr122u
from firmware_bridge.readers.kinds import at_port, guarded_reader
from firmware_bridge.readers.pipe import UsbPipe
from hw_sim.clock import SimClock
from hw_sim.devices.acr122u import SimAcr122u, SimUsb
from hw_sim.devices.shoe import SimCard
from tests.firmware_bridge.readers.rigs import rig


@pytest.fixture
def benches(tmp_path):
    benches = [rig("pn532", tmp_path / name) for name in "ab"]
    yield benches
    for bench in benches:
        bench.reader.close()
        bench.server.close()


def test_a_second_program_cannot_share_the_port(benches):
    bench = benches[0]
    with serial.Serial(bench.server.port, exclusive=True), pytest.raises(DeviceFault) as caught:
        bench.reader.open()
    assert caught.value.trouble == "busy"
    bench.reader.open()
    with pytest.raises(serial.SerialException):
        serial.Serial(bench.server.port, exclusive=True)


def test_a_pause_of_the_whole_program_is_no_unplugging_but_a_port_that_is_full_is(monkeypatch):
    near, far = os.openpty()
    port, write = line.SerialLine(os.ttyname(far)), os.write
    port.open(115200, 1)
    with monkeypatch.context() as patch:
        patch.setattr(os, "write", lambda fd, data: time.sleep(0.25) or write(fd, data))
        port.write(b"hello")
    assert os.read(near, 9) == b"hello"
    with pytest.raises(DeviceFault):
        port.write(bytes(1_000_000))
    os.close(near)
    os.close(far)


def test_a_usb_adapter_is_followed_to_its_new_name_and_no_other_is_taken(benches, monkeypatch):
    old, new = benches
    new.field.append(new.cards[0])
    adapter = SimpleNamespace(
        vid=0x1A86, pid=0x7523, serial_number=None, location="1-1.3", device=old.server.port
    )
    monkeypatch.setattr(line.list_ports, "comports", lambda: [adapter])
    reader = guarded_reader(at_port("pn532", old.server.port), old.clock)
    reader.open()
    reader.close()
    adapter.location = "1-1.4"
    with pytest.raises(DeviceFault, match="no reader at"):
        reader.open()
    adapter.location, adapter.device = "1-1.3", new.server.port
    reader.open()
    assert reader.look() == [new.cards[0].tag]
    reader.close()


def test_a_file_that_is_no_serial_port_is_a_missing_reader(tmp_path):
    (tmp_path / "notes").touch()
    for name in "notes", "absent", "":
        with pytest.raises(DeviceFault, match="port in the settings"):
            guarded_reader(at_port("cr95hf", str(tmp_path / name)), SimClock()).open()


class OldFirmware(SimAcr122u):
    """Answers 61 nn in place of the chip's reply, which the host must then fetch."""

    def _obey(self, apdu, now):
        if apdu.startswith(b"\xff\xc0\x00"):
            return self.kept, now
        reply, ready = super()._obey(apdu, now)
        self.kept = reply
        return bytes((0x61, len(reply))) if reply.startswith(b"\xd5") else reply, ready


def test_two_acr122us_are_told_apart_by_their_sockets():
    clock = SimClock()
    old_firmware = OldFirmware(lambda at: [SimCard(None, "a1b2c3d4")])
    bus = SimUsb(clock, SimAcr122u(lambda at: []), old_firmware)
    with pytest.raises(DeviceFault, match="1-1 or 1-2"):
        UsbPipe(backend=bus).open()
    reader = Acr122u(UsbPipe("1-2", bus), clock)
    reader.open()
    assert reader.look() == ["a1b2c3d4"]


@pytest.mark.parametrize(("code", "remedy"), [(errno.EACCES, "udev"), (errno.EBUSY, "pcscd")])
def test_an_acr122u_that_cannot_be_claimed_is_not_reset(code, remedy):
    class Refusing(SimUsb):
        def claim_interface(self, *_):
            raise USBError("refused", errno=code)

        def reset_device(self, _):
            pytest.fail("reset under another program")

    with pytest.raises(DeviceFault, match=remedy):
        UsbPipe(backend=Refusing(SimClock(), SimAcr122u(lambda at: []))).open()


def test_a_message_that_fills_its_last_packet_is_ended():
    bench = rig("acr122u")
    bench.reader.open()
    echo = b"\xd4\x00\x00" + bytes(46)
    bench.transport.write(bytes.fromhex("6f 36000000 0000000000 ff000000 31") + echo)
    assert bench.transport.read(0.1)[10:] == b"\xd5\x01" + echo[2:] + b"\x90\x00"
