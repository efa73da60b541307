"""What can go wrong with the Pi itself, or in a dealer's use of it."""

STALL = 7.0  # seconds: the longest reported of an SD card


class SimPi:
    FAULTS = ("button-bounce", "disk-stall")

    def __init__(self) -> None:
        self.faults: set[str] = set()
