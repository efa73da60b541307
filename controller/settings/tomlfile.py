"""Reads a TOML file of settings, with errors that name the file and a remedy."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from controller.files.toml import NotToml, parse_toml, shown_key
from firmware_bridge.errors import BadInput

MAX_CHARACTERS = 100_000


def read_toml(path: Path) -> dict[str, Any]:
    """Keys come back in lower case, and fractions as exact decimals."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1).replace("\N{NO-BREAK SPACE}", " ")
        if len(text) > MAX_CHARACTERS:
            raise BadInput(f"a settings file has at most {MAX_CHARACTERS:,} characters")
        return lowered(parse_toml(text))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path}: the text is not UTF-8; save it with that encoding") from None
    except NotToml as error:
        remedy = 'write each setting once, as key = 1.5, key = true or key = "text"'
        if "Cannot declare" in str(error):  # a [section] that comes twice
            remedy = "write each [section] once, and begin each of a list with [[two brackets]]"
        raise BadInput(f"{path}: {error}; {remedy}") from None
    except BadInput as error:
        raise BadInput(f"{path}: {error}") from None


@contextmanager
def faults_in(place: str) -> Iterator[None]:
    """Prefix each line of a BadInput raised in this block with `place`, a file or a section."""
    try:
        yield
    except BadInput as error:
        raise BadInput("\n".join(place + line for line in str(error).split("\n"))) from None


def lowered(table: dict[str, Any]) -> dict[str, Any]:
    """The same table, with every key in lower case."""
    result = {}
    for written, value in table.items():
        key = written.lower()
        if key in result:
            raise BadInput(f"{shown_key(key)} is written twice; keep one")
        result[key] = _with_keys_lowered(value)
    return result


def _with_keys_lowered(value: Any) -> Any:
    if isinstance(value, list):
        return [_with_keys_lowered(item) for item in value]
    return lowered(value) if isinstance(value, dict) else value
