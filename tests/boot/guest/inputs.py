"""The input devices of a Pi that QEMU lacks: a touch screen, and an HDMI port that seems a mouse.

Each line "X Y" written to /run/touch is a tap, in thousandths of the panel as it is built.
"""

import fcntl
import os
import struct
import time

SYN, KEY, REL, ABS = 0, 1, 2, 3
BTN_TOUCH, KEY_OK = 0x14A, 0x160
DIRECT, POINTING_STICK = 1, 5
UI_DEV_CREATE, UI_SET_EVBIT, UI_SET_PROPBIT = 0x5501, 0x40045564, 0x4004556E


def plug_in(name, quality, codes):
    device = os.open("/dev/uinput", os.O_WRONLY)
    fcntl.ioctl(device, UI_SET_PROPBIT, quality)
    for kind, code in codes:
        fcntl.ioctl(device, UI_SET_EVBIT, kind)
        fcntl.ioctl(device, UI_SET_EVBIT + kind, code)  # UI_SET_KEYBIT and the rest follow it
    os.write(device, struct.pack("80s4HI2i1016x", name, 6, 0, 0, 0, 0, 1000, 1000))
    fcntl.ioctl(device, UI_DEV_CREATE)
    return device


def report(device, *events):
    os.write(device, b"".join(struct.pack("16xHHi", *event) for event in (*events, (SYN, 0, 0))))


plug_in(b"vc4-hdmi-0", POINTING_STICK, [(KEY, KEY_OK), (REL, 0), (REL, 1)])
panel = plug_in(b"touch screen", DIRECT, [(KEY, BTN_TOUCH), (ABS, 0), (ABS, 1)])
os.umask(0)
os.mkfifo("/run/touch")
for line in os.fdopen(os.open("/run/touch", os.O_RDWR)):
    x, y = map(int, line.split())
    report(panel, (ABS, 0, x), (ABS, 1, y), (KEY, BTN_TOUCH, 1))
    time.sleep(0.1)
    report(panel, (KEY, BTN_TOUCH, 0))
