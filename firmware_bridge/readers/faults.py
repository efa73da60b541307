"""The faults that all reader drivers share."""

from firmware_bridge.errors import DeviceFault


def mute() -> DeviceFault:
    text = "The reader does not answer. Check its power and cable, and the kind in the settings."
    return DeviceFault("reader", "mute", text)


def garbled() -> DeviceFault:
    text = (
        "The reader's replies are garbled. Check its cable, and that neither the serial console "
        "nor another program uses its port."
    )
    return DeviceFault("reader", "garbled", text)
