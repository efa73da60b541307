"""No reply, however damaged, crashes or hangs a driver, or gives a wrong tag."""

import random

import pytest

from firmware_bridge.errors import DeviceFault
from firmware_bridge.readers import CLASH
from tests.firmware_bridge.readers.rigs import READERS, rig


def tamper(bench):
    """Pass each reply that holds the first card's id through bench.damage, once."""
    read, tag = bench.transport.read, bytes.fromhex(bench.cards[0].tag)
    bench.damage = None

    def tampered(timeout):
        data = read(timeout)
        if bench.damage and (tag in data or tag[::-1] in data):
            data, bench.damage = bench.damage(data), None
        return data

    bench.transport.read = tampered


def attempt(bench, call):
    began = bench.clock.now()
    try:
        return call() or []
    except DeviceFault as fault:
        assert bench.cards[0].tag not in str(fault)
        return []
    finally:
        assert bench.clock.now() - began < 3


@pytest.mark.parametrize(("kind", "size"), [("pn532", 22), ("cr95hf", 15), ("acr122u", 27)])
def test_every_corruption_of_one_byte(sample, kind, size):
    bench = rig(kind)
    tamper(bench)
    bench.reader.open()
    card = bench.cards[0]
    bench.field.append(card)
    flips = {*(1 << bit for bit in range(8)), *sample(range(1, 256), 24)}
    for place in range(size):
        for flip in flips:

            def damage(data, place=place, flip=flip):
                assert len(data) == size
                return data[:place] + bytes([data[place] ^ flip]) + data[place + 1 :]

            bench.damage = damage
            assert set(attempt(bench, bench.reader.look)) <= {card.tag, CLASH}
            assert bench.damage is None
            assert bench.reader.look() == [card.tag]


@pytest.mark.parametrize("kind", READERS)
def test_every_reply_cut_short(kind):
    bench = rig(kind)
    tamper(bench)
    bench.reader.open()
    bench.field.append(bench.cards[0])
    for size in range(15):
        bench.damage = lambda data, size=size: data[:size]
        assert attempt(bench, bench.reader.look) == []
        assert bench.reader.look() == [bench.cards[0].tag]


@pytest.mark.parametrize("kind", READERS)
def test_random_bytes_without_end(sample, kind):
    bench = rig(kind)
    chance = random.Random(3)
    likely = [0, 0, 0, 0xFF, 0xFF, 0x80, 0x0D, 0xD5, 0x4B, 0x55, 0x87, 0x90, 1, 2]

    def noise(timeout):
        bench.clock.sleep(min(timeout, 0.004))
        size = chance.randrange(1, 40)
        return chance.choice([chance.randbytes(size), bytes(chance.choices(likely, k=size))])

    for _ in sample(range(300), 80):
        bench.transport.__dict__.pop("read", None)
        bench.reader.open()
        bench.transport.read = noise
        for call in bench.reader.look, bench.reader.look, bench.reader.open:
            assert set(attempt(bench, call)) <= {CLASH}
