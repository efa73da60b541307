"""Reading a TOML file that a person wrote."""

import tomllib
from decimal import Decimal
from pathlib import Path
from typing import Any

from firmware_bridge.errors import BadInput

MAX_CHARACTERS = 100_000


def read_toml(path: Path) -> dict[str, Any]:
    """Keys come back in lower case, and fractions as exact decimals."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_CHARACTERS + 1).replace("\N{NO-BREAK SPACE}", " ")
        if len(text) > MAX_CHARACTERS:
            raise ValueError(f"a settings file has at most {MAX_CHARACTERS:,} characters")
        return _lowered(tomllib.loads(text, parse_float=Decimal))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise BadInput(f"{path}: the text is not UTF-8; save it with that encoding") from None
    except tomllib.TOMLDecodeError as error:
        raise BadInput(
            f'{path}: {error}; write each setting once, as key = 1.5, key = true or key = "text"'
        ) from None
    except (ValueError, ArithmeticError, RecursionError) as error:
        raise BadInput(f"{path}: {error}") from None


def _lowered(table: dict[str, Any]) -> dict[str, Any]:
    lowered = {}
    for key, value in table.items():
        if key.lower() in lowered:
            raise ValueError(f"{key.lower()} is written twice; keep one")
        lowered[key.lower()] = _lowered(value) if isinstance(value, dict) else value
    return lowered
