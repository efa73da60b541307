"""Decks: which tag is in which card, and how a deck is learned."""

import json
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from firmware_bridge.errors import BadInput
from firmware_bridge.faces import FACES
from firmware_bridge.files import replacing

VERSION = 1
_LARGEST_FILE = 100_000
_NAME = re.compile(r"\w[\w -]{0,30}\w|\w")
TAG = re.compile(r"(?:[0-9a-f]{2}){4,10}")


def check_name(name: str) -> str:
    """Refuse a name that is unsafe for a file, since a deck's file is named after it."""
    if not _NAME.fullmatch(name):
        raise BadInput("A deck's name has 1 to 32 letters, digits, spaces or dashes, such as blue.")
    return name


@dataclass(frozen=True, slots=True)
class Deck:
    name: str
    faces: Mapping[str, str] = field(repr=False)  # by tag id

    def __post_init__(self) -> None:
        check_name(self.name)
        if sorted(self.faces.values()) != sorted(FACES):
            raise BadInput(f"The deck {self.name} does not have each of the 52 cards once.")
        if not all(TAG.fullmatch(tag) for tag in self.faces):
            raise BadInput(f"The deck {self.name} has a tag id that is not 4 to 10 bytes of hex.")

    def save(self, folder: Path, *, sync: bool = True) -> Path:
        """Write the deck into `folder`, whole or not at all, readable only by this user."""
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        record = {"version": VERSION, "name": self.name, "faces": dict(self.faces)}
        path = folder / f"{self.name.casefold()}.json"
        with replacing(path, sync=sync) as draft:
            draft.write_text(json.dumps(record, indent=1, ensure_ascii=False), encoding="utf-8")
        return path


def deck_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[!.]*.json"))


def load_decks(folder: Path) -> dict[str, Deck]:
    """Every deck in the folder, by name. Refuses two decks that share a name or a tag."""
    decks: dict[str, Deck] = {}
    for path in deck_files(folder):
        deck = load_deck(path)
        for other in decks.values():
            if other.name.casefold() == deck.name.casefold() or other.faces.keys() & deck.faces:
                raise BadInput(
                    f"{path} has the name or a tag of the deck {other.name}. "
                    "Remove one of the two, or enrol it again."
                )
        decks[deck.name] = deck
    return decks


def load_deck(path: Path) -> Deck:
    remedy = "Restore the file, or remove it and enrol the deck again."
    with path.open("rb") as file:
        content = file.read(_LARGEST_FILE + 1)
    if len(content) > _LARGEST_FILE:
        raise BadInput(f"{path} is too large to be a deck. {remedy}")
    try:
        record = json.loads(content.decode("utf-8-sig"))
        if record["version"] != VERSION:
            raise BadInput("It was saved by another version of Doorcard.")
        return Deck(record["name"], {tag.lower(): face for tag, face in record["faces"].items()})
    except BadInput as error:
        raise BadInput(f"{path}: {error} {remedy}") from None
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise BadInput(f"{path} is not a deck file in UTF-8. {remedy}") from None


class KnownTag(BadInput):
    """The tag offered is already in a deck. The message does not say which card it is."""

    def __init__(self, deck: str, place: str) -> None:
        super().__init__(f"That card is already enrolled in {place}.")
        self.deck = deck


class Enrolment:
    """Asks for each face in turn, and takes its tag. Nothing is saved until `deck().save`.

    `known` are the decks on record. If one has this name it is enrolled anew, or with `replace`,
    only that one damaged card gets a new tag.
    """

    def __init__(self, name: str, known: Iterable[Deck] = (), replace: str | None = None) -> None:
        self.name = check_name(name)
        self._others = list(known)
        self._wanted: tuple[str, ...] = FACES
        self._kept: dict[str, str] = {}
        self._tags: list[str] = []
        old = next((deck for deck in self._others if deck.name.casefold() == name.casefold()), None)
        if old:
            self._others.remove(old)
        if replace is not None:
            if old is None:
                raise BadInput(f"There is no deck named {name}. Enrol the whole deck first.")
            if replace not in FACES:
                raise BadInput("Name the damaged card by its rank and suit, such as Th.")
            self.name, self._wanted = old.name, (replace,)
            self._kept = {tag: face for tag, face in old.faces.items() if face != replace}

    @property
    def wanted(self) -> str | None:
        """The face to show the reader next, or None when all are done."""
        done, total = self.progress
        return self._wanted[done] if done < total else None

    @property
    def progress(self) -> tuple[int, int]:
        """How many cards are done, of how many."""
        return len(self._tags), len(self._wanted)

    def take(self, tag: str) -> None:
        """Learn the wanted face's tag. A refusal changes nothing."""
        if tag in self._tags or tag in self._kept:
            raise KnownTag(self.name, "this deck")
        for deck in self._others:
            if tag in deck.faces:
                raise KnownTag(deck.name, f"the deck {deck.name}")
        self._tags.append(tag)

    def back(self) -> None:
        """Ask for the last card again."""
        del self._tags[-1:]

    def deck(self) -> Deck:
        return Deck(self.name, self._kept | dict(zip(self._tags, self._wanted, strict=False)))
