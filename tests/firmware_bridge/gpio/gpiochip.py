"""A /dev/gpiochip0 for other processes, made with umockdev and wired to simulated pins.

It answers the ioctls of linux/gpio.h, version 2. The kernel hands out a new descriptor for each
line that is claimed, which umockdev cannot do; so the client first opens a stock of further mock
nodes, /dev/line0 onward, and tells us their descriptors.
"""

import ctypes as c
import errno
import struct
from pathlib import Path

STOCK = 40
CHIP_INFO, LINE_INFO, GET_LINE, GET_VALUES, SET_VALUES = 0x01, 0x05, 0x07, 0x0E, 0x0F
USED, INPUT, OUTPUT, PULL_UP = 1 << 0, 1 << 2, 1 << 3, 1 << 8
OUTPUT_VALUES = 2
P = c.c_void_p


class IoctlData(c.Structure):
    _fields_ = (
        ("gobject", P * 3),
        ("data", P),
        ("length", c.c_int),
    )


def call(library, name, result, *arguments):
    function = getattr(library, name)
    function.restype = result
    return function(*arguments)


class GpioChip:
    def __init__(self, pins):
        self.pins = pins
        self.stock = []  # (node, descriptor in the client)
        self.held_by_others = set()
        self.errors = []
        self._lines = {}  # node -> pin
        self._flags = {}
        self._library = c.CDLL("libumockdev.so.0")
        self._bed = P(self._call("testbed_new", P))
        self.root = self._call("testbed_get_root_dir", c.c_char_p, self._bed).decode()
        handler = P(self._call("ioctl_base_new", P))
        self._callback = c.CFUNCTYPE(c.c_int, P, P, P)(self._handle)
        connect = (handler, b"handle-ioctl", self._callback, None, None, 0)
        call(self._library, "g_signal_connect_data", c.c_ulong, *connect)
        Path(self.root, "dev").mkdir(exist_ok=True)
        for node in ["/dev/gpiochip0", *(f"/dev/line{n}" for n in range(STOCK))]:
            Path(self.root + node).touch()
            assert self._call(
                "testbed_attach_ioctl", c.c_int, self._bed, node.encode(), handler, None
            )

    def close(self):
        call(self._library, "g_object_unref", None, self._bed)

    def _call(self, name, result, *arguments):
        return call(self._library, f"umockdev_{name}", result, *arguments)

    def _handle(self, _handler, client, _data):
        client = P(client)
        request = self._call("ioctl_client_get_request", c.c_ulong, client)
        node = self._call("ioctl_client_get_devnode", c.c_char_p, client).decode()
        pointer = P(self._call("ioctl_client_get_arg", P, client))
        size = request >> 16 & 0x3FFF
        where = (pointer, c.c_size_t(0), c.c_size_t(size), None)
        data = self._call("ioctl_data_resolve", c.POINTER(IoctlData), *where)
        try:
            failure = self._ioctl(
                node, request & 0xFF, (c.c_char * size).from_address(data[0].data)
            )
        except Exception as error:
            self.errors.append(error)
            failure = errno.EINVAL
        self._call("ioctl_client_complete", None, client, c.c_long(-bool(failure)), failure or 0)
        return True

    def _ioctl(self, node, number, buffer):
        if number == CHIP_INFO:
            struct.pack_into("32s32sI", buffer, 0, b"gpiochip0", b"pinctrl-bcm2711", 58)
        elif number == LINE_INFO:
            (pin,) = struct.unpack_from("I", buffer, 64)
            struct.pack_into("Q", buffer, 72, self._flags.get(pin, INPUT))
        elif number == GET_LINE:
            return self._claim(buffer)
        elif number == GET_VALUES:
            struct.pack_into("Q", buffer, 0, self.pins.input(self._lines[node]))
        elif number == SET_VALUES:
            bits, mask = struct.unpack_from("QQ", buffer)
            assert mask & 1
            self.pins.output(self._lines[node], bits & 1)
        else:
            raise NotImplementedError(number)
        return None

    def _claim(self, request):
        (pin,) = struct.unpack_from("I", request)
        if pin in self.held_by_others:
            return errno.EBUSY
        flags, attributes = struct.unpack_from("QI", request, 288)
        kind, values, mask = struct.unpack_from("I4xQQ", request, 320)
        pins = self.pins
        pins.setmode(pins.BCM)
        if flags & OUTPUT:
            high = attributes and kind == OUTPUT_VALUES and values & mask & 1
            pins.setup(pin, pins.OUT, initial=high)
        else:
            pins.setup(pin, pins.IN, pins.PUD_UP if flags & PULL_UP else pins.PUD_OFF)
        node, descriptor = self.stock.pop()
        self._lines[node], self._flags[pin] = pin, flags | USED
        struct.pack_into("i", request, 588, descriptor)
        return None
