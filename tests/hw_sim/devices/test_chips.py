"""The quirks that a careless driver would meet on the real parts."""

import pytest

from tests.firmware_bridge.readers.rigs import rig

ACK = "0000ff00ff00"
VERSION, ITS_REPLY = "0000ff02fed4022a00", "0000ff06fad50332010607e800"
LIST = "0000ff04fcd44a0100e100"


def say(bench, text):
    bench.transport.write(bytes.fromhex(text))
    return b"".join(iter(lambda: bench.transport.read(0.2), b"")).hex()


def test_the_pn532():
    bench = rig("pn532")
    bench.transport.open(115200, 1)
    assert say(bench, VERSION) == ""  # asleep
    assert say(bench, "5555" + "00" * 14 + VERSION) == ACK + ITS_REPLY
    assert say(bench, "0000ffff0000") == ITS_REPLY  # NACK
    assert say(bench, "0000ffffff0002fed4022a00") == ACK + ITS_REPLY  # an extended frame
    assert say(bench, "0000ff02fed4022b00") == ""  # a bad checksum
    assert say(bench, "0000ff02fed4ee3e00") == ACK + "0000ff01ff7f8100"
    assert say(bench, LIST) == ACK  # by default it waits for a tag
    bench.field.append(bench.cards[0])
    assert bench.cards[0].tag in say(bench, "")
    bench.field.clear()
    assert say(bench, LIST) + say(bench, ACK) == ACK
    bench.field.append(bench.cards[0])
    assert say(bench, "") == ""  # cancelled


@pytest.mark.parametrize(("pause", "answers"), [(0, False), (0.002, False), (0.003, True)])
def test_a_halted_tag_answers_again_only_after_five_milliseconds_with_no_field(pause, answers):
    """The chip's reply, the next command and its delays come to 2.8 ms."""
    bench = rig("pn532")
    bench.field.append(bench.cards[0])
    bench.reader.open()
    assert bench.reader.look()
    bench.transport.write(bytes.fromhex("0000ff04fcd4320100f900"))
    assert (bench.transport.read(1) + bench.transport.read(1)).hex().endswith("d533f800")
    bench.clock.sleep(pause)
    assert (bench.cards[0].tag in say(bench, LIST)) == answers


def test_the_cr95hf():
    bench = rig("cr95hf")
    bench.transport.open(57600, 2)
    assert say(bench, "55") == ""  # this one only wakes it
    assert say(bench, "55") == "55"
    assert say(bench, "0403260100") == "8300"  # no protocol yet
    assert say(bench, "0202010d") + say(bench, "0403260100") == "0000" + "8700"
    assert say(bench, "7f02") + say(bench, "55") == ""  # inside a command
    assert say(bench, "5555") == "8200" + "55"
    bench.transport.open(57600, 1)
    assert say(bench, "55") == ""
