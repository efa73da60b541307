"""The decks that a table knows, and the lookup from what the shoe read to a card's face."""

from pathlib import Path
from typing import TYPE_CHECKING

from controller.table.commands import devices
from firmware_bridge.deck import Deck, deck_files, load_deck, load_decks
from firmware_bridge.files import sync_folder
from firmware_bridge.signals import Draw

if TYPE_CHECKING:
    from firmware_bridge.camera.live import Camera


class TaggedDecks:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.decks = load_decks(folder)

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(self.decks)

    def identify(self, draw: Draw) -> devices.Draw:
        if draw.identity is None:
            return devices.Draw(None, doubt=draw.doubt, again=draw.again)
        for name, deck in self.decks.items():
            if face := deck.faces.get(draw.identity):
                return devices.Draw(face, name)
        return devices.Draw(None, doubt="foreign")

    def save(self, deck: Deck) -> None:
        deck.save(self.folder)
        self.decks = load_decks(self.folder)

    def retire(self, name: str) -> None:
        """Move a deck's file to the folder `retired`. Its cards are foreign from now on."""
        retired = self.folder / "retired"
        retired.mkdir(0o700, exist_ok=True)
        self.decks[name].save(retired)
        for path in deck_files(self.folder):
            if load_deck(path).name == name:
                path.unlink()
        sync_folder(self.folder)
        self.decks = load_decks(self.folder)


class PlainDecks:
    """Ordinary cards read by a camera, which cannot tell one deck from another."""

    def __init__(self, camera: "Camera", design_file: Path) -> None:
        self.camera = camera
        self.design_file = design_file

    @property
    def names(self) -> tuple[str, ...]:
        return ("A", "B") if self.camera.design else ()

    def identify(self, draw: Draw) -> devices.Draw:
        return devices.Draw(draw.identity, doubt=draw.doubt, again=draw.again)


Decks = TaggedDecks | PlainDecks
