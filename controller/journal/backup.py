"""Backing up a table: its journal up to the last finished hand, its settings, staff and decks.

The same folder can be used night after night. A file there is replaced only by a checked copy.
"""

import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from controller.journal import backup_status
from controller.journal.audit import Audit, NothingToCopy, Progress, copy_journal, snapshot
from controller.journal.errors import Damaged
from controller.journal.file import FILE, beside
from controller.journal.store import Journal
from controller.settings.staff import Staff
from controller.settings.table import load_settings
from controller.settings.tomlfile import read_toml
from firmware_bridge.deck import load_decks
from firmware_bridge.errors import BadInput
from firmware_bridge.files import replacing, sync_folder

SETTINGS = Path("table.toml")
PATTERNS = ("*.toml", "*.json", "soak.txt", "decks/**/[!.]*.json")


class Backup(NamedTuple):
    audit: Audit
    files: list[Path]  # the other files that were copied
    earlier: Path | None = None  # where an old backup was moved, if this one does not extend it


def backup(
    data: Path,
    folder: Path,
    progress: Progress | None = None,
    *,
    public: bool = False,
    config: Path | None = None,
) -> Backup:
    """Make a backup. A whole backup of a table in use leaves its outcome in the data folder."""
    played_on = beside(data / FILE, "-tip").exists()
    if public or not played_on or (folder.exists() and folder.samefile(data)):
        return _backup(data, folder, progress, public, config)
    hand = None
    backup_status.begin(data)
    try:
        made = _backup(data, folder, progress, public, config)
        hand = made.audit.hand
        return made
    except NothingToCopy:
        hand = 0
        raise
    finally:
        backup_status.end(data, hand)


def _backup(
    data: Path, folder: Path, progress: Progress | None, public: bool, config: Path | None
) -> Backup:
    with snapshot(data) as reader:
        public = public or reader.public
    _check_folder(data, folder, public)
    with Journal(folder):  # opened only to lock the folder
        draft = folder / ".draft"
        shutil.rmtree(draft, ignore_errors=True)  # a power cut may have left one
        draft.mkdir(0o700)
        try:
            audit = copy_journal(data, draft, progress, public=public)
            earlier = None if _goes_on_from(draft, folder) else _set_aside(folder)
            (draft / FILE).replace(folder / FILE)
            sync_folder(folder)
        finally:
            shutil.rmtree(draft)
        files = [] if public else _copy_files(data, config or data / SETTINGS, folder)
    return Backup(audit, files, earlier)


def _check_folder(data: Path, folder: Path, public: bool) -> None:
    if folder.is_file():
        raise BadInput(f"{folder} is a file. Name a folder.")
    if any(folder.glob(f"{FILE}-*")) or (folder.exists() and folder.samefile(data)):
        raise BadInput(f"{folder} holds a journal that has been written to. Name another folder.")
    if not (folder / FILE).exists():
        if theirs := set(_files(folder)) & set(_files(data)):
            raise BadInput(f"{folder} is no backup, and has its own {min(theirs)}. Name another.")
        return
    with suppress(Damaged), snapshot(folder) as reader:
        if reader.public != public:
            kind = "public" if reader.public else "whole"
            raise BadInput(f"{folder} holds a {kind} copy. Keep the two kinds in two folders.")


def _goes_on_from(new: Path, old: Path) -> bool:
    """Whether the new journal holds all of the old one, if there is one."""
    if not (old / FILE).exists():
        return True
    with suppress(Damaged), snapshot(old) as theirs, snapshot(new) as ours:
        last = theirs.tail()[-1]
        return not last.seq or next(ours.rows(last.seq, last.seq)).link == last.link
    return False


def _set_aside(folder: Path) -> Path:
    earlier = Path(tempfile.mkdtemp(prefix=time.strftime("earlier-%Y-%m-%d-"), dir=folder))
    for name in *_files(folder), Path(FILE):
        (earlier / name).parent.mkdir(0o700, parents=True, exist_ok=True)
        (folder / name).rename(earlier / name)
    sync_folder(earlier)
    return earlier


def _files(folder: Path) -> list[Path]:
    found = (path for pattern in PATTERNS for path in folder.glob(pattern) if path.is_file())
    return sorted(path.relative_to(folder) for path in found)


def _copy_files(data: Path, settings: Path, folder: Path) -> list[Path]:
    try:
        Staff(data)
        load_decks(data / "decks")
        sources = {name: data / name for name in _files(data)} | dict(_settings(settings, data))
    except BadInput as fault:
        raise BadInput(f"The journal was copied, but no other file. {fault}") from None
    for name, source in sources.items():
        (folder / name).parent.mkdir(0o700, parents=True, exist_ok=True)
        with replacing(folder / name) as draft:
            shutil.copyfile(source, draft)
    # Remove retired decks, or a restore would put them back in play. If the table has no decks at
    # all, it has lost them, so the backup keeps its own.
    if any(name.parts[0] == "decks" for name in sources):
        for name in _files(folder):
            if name.parts[0] == "decks" and name not in sources:
                (folder / name).unlink()
    return sorted(sources)


def _settings(path: Path, data: Path) -> Iterator[tuple[Path, Path]]:
    """The settings and the files that they name, each with its place in a backup."""
    if path == data / SETTINGS and not path.exists():
        return  # a simulated table has none
    design = load_settings(path).shoe.design or data / "design.json"
    house = path.parent / str(read_toml(path).get("house", {}).get("name", ""))
    if design.is_file():
        from firmware_bridge.camera.design import load_design  # slow to import

        load_design(design)
    yield SETTINGS, path
    for named in filter(Path.is_file, (design, house)):
        if named == data / "design.json":
            continue
        if named.is_relative_to(path.parent) and ".." not in named.relative_to(path.parent).parts:
            yield named.relative_to(path.parent), named
        else:
            yield Path("elsewhere", named.name), named
