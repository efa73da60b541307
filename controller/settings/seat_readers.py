"""The section [seat_readers]: a kind of reader, its own settings, and a port for each spot."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from controller.files.toml import shown, shown_key
from controller.settings.plugged import checks_of
from controller.settings.tomlfile import faults_in
from controller.settings.validation import validated
from firmware_bridge.errors import BadInput
from firmware_bridge.lamps.kinds import LampSettings
from firmware_bridge.plugins import Plugin
from firmware_bridge.readers.kinds import READER_KINDS, ReaderKind, ReaderSettings, address_of
from firmware_bridge.signals import MUCK

SPOTS = {**{str(seat): seat for seat in range(1, 9)}, "muck": MUCK}  # by their keys in the file
LEARN = "`doorcard seat-readers learn`"


@dataclass(frozen=True, slots=True)
class SeatReaderKind:
    """What all the seat readers of a table have in common."""

    plugin: Plugin[ReaderKind]
    own: Mapping[str, Any]  # the plug-in's own settings, as they were written

    def at(self, port: object, key: str) -> ReaderSettings:
        """The settings of the reader at this port. An error calls the port `key`."""
        plugin, address = self.plugin, self.plugin.kind.address
        try:
            with checks_of(plugin):
                written = {**self.own, "kind": plugin.name, address: port}
                return validated(plugin.kind.settings, written)
        except BadInput as error:
            lines = [
                key + line.removeprefix(address)
                if line.startswith(f"{address} ")
                else f"seat_readers: {line}"
                for line in str(error).split("\n")
            ]
            raise BadInput("\n".join(lines)) from None


def seat_reader_kind(written: Mapping[str, Any], shoe: ReaderSettings) -> SeatReaderKind:
    """The kind that a settings file asks for. If it is the shoe's, it takes the shoe's settings."""
    section = written.get("seat_readers", {})
    if shoe.kind == "camera":
        raise BadInput(
            "seat readers read tags, and a camera shoe reads none; remove [seat_readers], or name "
            "an RFID reader in shoe.kind"
        )
    name = section.get("kind", shoe.kind)
    if not isinstance(name, str):
        raise BadInput(f"seat_readers.kind cannot be {shown(name)}; write text, in quotes")
    with faults_in("seat_readers.kind: "):
        plugin = READER_KINDS.load(name.strip().lower())
    shoes_tags, tags = READER_KINDS.load(shoe.kind).kind.tags, plugin.kind.tags
    if shoes_tags and tags and shoes_tags != tags:
        raise BadInput(
            f'seat_readers.kind cannot be "{plugin.name}", which reads {tags} tags, since the '
            f"shoe's {shoe.kind} reads {shoes_tags}; use readers of the shoe's kind"
        )
    fields = plugin.kind.settings.model_fields
    common = {*ReaderSettings.model_fields, plugin.kind.address}
    own = [field.alias or key for key, field in fields.items() if key not in common]
    for key in section:
        if key not in (*SPOTS, "kind", *own):
            keys = ", ".join(["1 to 8", "muck", "kind", *own])
            raise BadInput(f"seat_readers.{shown_key(key)} is not a setting; use one of {keys}")
    given = {**written.get("shoe", {}), **section} if plugin.name == shoe.kind else section
    return SeatReaderKind(plugin, {key: given[key] for key in own if key in given})


def seat_readers_of(
    written: Mapping[str, Any], shoe: ReaderSettings, lamps: LampSettings
) -> dict[int, ReaderSettings]:
    """Each seat reader's settings, by its spot."""
    section = written.get("seat_readers")
    if not section:
        return {}
    kind = seat_reader_kind(written, shoe)
    users = other_ports(shoe, lamps)
    readers = {}
    for key in (key for key in SPOTS if key in section):
        name = f"seat_readers.{key}"
        readers[SPOTS[key]] = kind.at(section[key], name)
        port = address_of(readers[SPOTS[key]])
        if (user := users.setdefault(os.path.realpath(port), name)) != name:
            raise BadInput(
                f"{user} and {name} are one port, {port}; give each its own, or run {LEARN}"
            )
    if not readers:
        raise BadInput(
            f'[seat_readers] names no port; add one as 1 = "PORT" or muck = "PORT", or run {LEARN}'
        )
    if shoe.kind == kind.plugin.name and not address_of(shoe):
        raise BadInput(
            f"shoe.{kind.plugin.kind.address} is missing, and without it a seat's reader could be "
            f"taken for the shoe's; add it under [shoe], or run {LEARN}"
        )
    return readers


def other_ports(shoe: ReaderSettings, lamps: LampSettings) -> dict[str, str]:
    """The names of the settings for the shoe's port and the lamps', by each port's real path."""
    ports = {
        f"shoe.{READER_KINDS.load(shoe.kind).kind.address}": address_of(shoe),
        "lamps.port": str(getattr(lamps, "port", "")),
    }
    return {os.path.realpath(port): name for name, port in ports.items() if port}
