"""The reader, simulated at its serial port."""

from hw_sim.devices.chip import SerialChip

RADIO = 0.006  # seconds to ask the field for its tags


class SimLineReader(SerialChip):
    @property
    def BAUD(self):
        return self.settings.baud

    def parse(self, now):
        *commands, self.received = self.received.split(b"\n")
        for command in commands:
            verb, _, number = command.strip().partition(b" ")
            if verb == b"POLL":
                ids = [card.tag.upper().encode() for card in self.tags(now, now + RADIO)]
                text, check = b" ".join([number, *ids]), 0
                for byte in text:
                    check ^= byte
                self.reply(b"%s*%02X\r\n" % (text, check), now + RADIO)
