"""The driver. A live table imports this module, and never the twin."""

import re
from functools import reduce
from operator import xor
from typing import Literal

from firmware_bridge.readers.faults import garbled, mute
from firmware_bridge.readers.kinds import ReaderKind, ReaderSettings

TIMEOUT = 0.1
REPLY = re.compile(rb"((\d+)((?: (?:[0-9A-F]{2}){4,10})*))\*([0-9A-F]{2})")


class Settings(ReaderSettings):
    baud: Literal[38400, 57600, 115200] = 115200


class LineReader:
    def __init__(self, line, clock, settings):
        self._line, self._clock, self._baud = line, clock, settings.baud
        self._number = 0

    def open(self):
        self._line.open(self._baud, 1)
        self._line.write(b"\n")  # ends any command that an earlier run left unfinished
        self.look()

    def look(self):
        self._number = (self._number + 1) % 100
        self._line.write(b"POLL %d\n" % self._number)
        deadline, unread, heard = self._clock.now() + TIMEOUT, b"", False
        while (wait := deadline - self._clock.now()) > 0 and (more := self._line.read(wait)):
            *lines, unread = (unread + more).split(b"\n")
            heard = True
            for line in lines:
                reply = REPLY.fullmatch(line.strip())
                whole = reply and reduce(xor, reply[1]) == int(reply[4], 16)
                if whole and int(reply[2]) == self._number:  # any other is an old reply
                    return reply[3].decode().lower().split()
        raise garbled() if heard else mute()

    def close(self):
        self._line.close()


KIND = ReaderKind(
    driver=LineReader,
    settings=Settings,
    twin="line_reader.twin:SimLineReader",
    switched=False,  # USB powers it
)
