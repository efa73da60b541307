"""The image under QEMU, with a login, two displays, a simulated table, and no network."""

import json
import re
import select
import shlex
import socket
import subprocess
import time
from contextlib import ExitStack

import cv2

from firmware_bridge.clock import RealClock
from firmware_bridge.gpio.pins import Pins
from hw_sim.devices.pins import SimPins
from hw_sim.devices.pn532 import SimPn532
from hw_sim.devices.shift_registers import SimShiftRegisters
from hw_sim.devices.shoe import SimShoe
from hw_sim.devices.wire import PortServer
from hw_sim.kit.pin_link import PinServer
from hw_sim.kit.screen import Screen

PATIENCE = 900  # seconds for anything: the processor is emulated
PANEL = 480, 800  # built upright, so that it has to be turned
PROMPT = r"<<(\d+)>>"


class Failed(Exception):
    pass


def until(happened, what, patience=PATIENCE):
    end = time.monotonic() + patience
    while not (result := happened()):
        if time.monotonic() > end:
            raise Failed(f"Waited {patience} s for {what}.")
        time.sleep(1)
    return result


def _is_whole(ppm):
    head = re.match(rb"P6\n(\d+) (\d+)\n255\n", ppm)
    return head and len(ppm) == head.end() + 3 * int(head[1]) * int(head[2])


class Machine:
    """The shoe, the reader and the pins outlast it, as they outlast a power cut."""

    def __init__(self, work, disk, kernel, initrd):
        self._work, self._disk, self._kernel, self._initrd = work, disk, kernel, initrd
        self.shoe, self.pins = SimShoe(RealClock(), "pull"), SimPins(Pins())
        self.lamps = SimShiftRegisters()
        self.pins.on_lamp_pin = self.lamps.pin_changed
        self.shoe.pull_seconds, self.shoe.gap = 1.0, 1.0
        self.held = []  # cards that are held to the reader by hand
        self.reader = SimPn532(lambda at: (*self.held, *self.shoe.in_field(at)))
        self.pins.beam = self.shoe.beam_broken
        self.pins.on_reader_power = self.reader.power
        self._power = ExitStack()

    def switch_on(self):
        power = self._power
        cables = {name: socket.socketpair() for name in ("reader", "pins", "login", "monitor")}
        ours = {name: power.enter_context(near) for name, (near, _) in cables.items()}
        theirs = {name: far.fileno() for name, (_, far) in cables.items()}
        self.process = subprocess.Popen(self._command(theirs), pass_fds=theirs.values())
        for _, far in cables.values():
            far.close()
        power.callback(self.pins.cleanup)
        power.callback(PortServer(self.reader, fd=ours["reader"].fileno()).close)
        power.callback(PinServer(self.pins, ours["pins"].fileno()).close)
        power.callback(self.process.wait)
        power.callback(self.process.kill)
        self._login, self._monitor, self._heard = ours["login"], ours["monitor"], ""
        self._transcript = power.enter_context((self._work / "login.log").open("a", 1))
        self.expect(PROMPT)

    def pull_the_plug(self):
        self._power.close()

    def _command(self, cables):
        command = ["qemu-system-aarch64", "-nodefaults", "-no-reboot", "-display", "none"]
        command += ["-machine", "virt", "-cpu", "cortex-a72", "-smp", "2", "-m", "2G"]  # as a Pi 4
        command += ["-kernel", self._kernel, "-initrd", self._initrd]
        command += ["-append", "root=/dev/vda console=hvc0 mitigations=off video=Virtual-2:e"]
        command += ["-drive", f"file={self._disk},format=raw,if=virtio"]
        command += ["-chardev", f"file,id=console,path={self._work}/console.log,append=on"]
        for name, fd in cables.items():
            command += ["-chardev", f"socket,id={name},fd={fd}"]
        command += ["-serial", "chardev:reader", "-mon", "monitor"]  # /dev/ttyAMA0
        for device in (
            "pci-serial,chardev=pins",  # /dev/ttyS0
            "virtio-serial-pci",
            "virtconsole,chardev=console",
            "virtconsole,chardev=login",
            "virtio-rng-pci",
            f"virtio-gpu-pci,id=gpu,max_outputs=2,xres={PANEL[0]},yres={PANEL[1]}",
        ):
            command += ["-device", device]
        return command

    # The login

    def type(self, line):
        print(line, file=self._transcript)
        self._login.sendall(f"{line}\n".encode())

    def expect(self, pattern):
        """Read up to the pattern. Returns all that came before it, and then its groups."""
        while not (found := re.search(pattern, self._heard)):
            ready = select.select([self._login], [], [], PATIENCE)[0]
            if not (more := ready and self._login.recv(65536)):
                raise Failed(f"Expected {pattern}, and got only:\n{self._heard}")
            self._transcript.write(more.decode(errors="replace"))
            self._heard += more.decode(errors="replace")
        before, self._heard = self._heard[: found.start()], self._heard[found.end() :]
        return before, *found.groups()

    def finish(self, status=0):
        """What the running command prints. With `status` None it may end in any way."""
        output, ended = self.expect(PROMPT)
        if status not in (None, int(ended)):
            raise Failed(f"A command ended with {ended}, not {status}:\n{output}")
        return output.strip()

    def run(self, command, status=0):
        self.type(command)
        return self.finish(status)

    def unit(self, name, key):
        return self.run(f"systemctl show --value --property {key} {name}")

    # The table

    def ask(self, path, body=None):
        """None if no controller answers."""
        sent = shlex.quote(json.dumps(body)) if body else ""
        head, _, answer = self.run(f"ask {path} {sent}", None).partition("\r\n\r\n")
        return json.loads(answer) if " 200 " in head else None

    @property
    def screen(self):
        return Screen(until(lambda: self.ask("/view"), "the controller to answer"))

    # The displays

    def picture(self, name, players=False):
        """As it is seen, with the dealer's panel laid on its side. It is kept in the folder."""
        dump = self._work / "dump.ppm"
        dump.unlink(missing_ok=True)
        self._monitor.sendall(f'screendump "{dump}" gpu {int(players)}\n'.encode())
        until(lambda: dump.exists() and _is_whole(dump.read_bytes()), "a picture")
        self._monitor.recv(65536)
        picture = cv2.imread(str(dump))
        if not players:
            picture = cv2.rotate(picture, cv2.ROTATE_90_COUNTERCLOCKWISE)
        cv2.imwrite(str(self._work / f"{name}.png"), picture)
        return picture

    def plug_display(self, number, plugged):
        status = f"/sys/class/drm/card0-Virtual-{number}/status"
        self.run(f"echo {'on' if plugged else 'off'} | sudo tee {status}")
        self.run("sudo udevadm trigger --action=change /sys/class/drm/card0")

    def touch(self, across, down):
        """In thousandths of that picture."""
        self.run(f"echo {1000 - down} {across} >/run/touch")
