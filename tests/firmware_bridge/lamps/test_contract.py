from hw_sim.kit.contracts import LampContract


class TestShiftRegisters(LampContract):
    kind = "74hct595"


class TestStrip(LampContract):
    kind = "ws2812"


class TestLongStripWithGaps(LampContract):
    kind = "ws2812"
    settings = {"leds_per_seat": 26, "leds_between_seats": 16, "max_milliamps": 900}  # noqa: RUF012
