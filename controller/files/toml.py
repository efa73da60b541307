"""Parsing TOML that a person wrote, within limits that keep it quick and small."""

import re
from decimal import Decimal
from typing import Any

import tomli

from firmware_bridge.errors import BadInput

MAX_DEPTH = 16
MAX_DIGITS = 100

_TOO_DEEP = f"keys, lists or tables are nested over {MAX_DEPTH} deep; write them flatter"
_TOO_LONG = f"a number of over {MAX_DIGITS} digits; write a shorter one"
_LARGEST: int = 10**MAX_DIGITS - 1
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_DOTTED_KEY = re.compile(rf"\.(?:[ \t]*+{_KEY_PART}[ \t]*+\.){{{MAX_DEPTH - 1}}}")


class NotToml(BadInput):
    """A syntax error. The message gives its line and column."""


def parse_toml(text: str) -> dict[str, Any]:
    """Parse TOML, with fractions as exact decimals. No value is too long or deep to print."""
    # The parser's memory grows with the square of a key's parts, so it must never see a long one.
    if _LONG_DOTTED_KEY.search(text):
        raise BadInput(_TOO_DEEP)
    try:
        table = tomli.loads(text, parse_float=Decimal)
    except tomli.TOMLDecodeError as error:
        raise NotToml(str(error)) from None
    except RecursionError:
        raise BadInput(_TOO_DEEP) from None
    except (ValueError, ArithmeticError):  # from int or Decimal, which have limits of their own
        raise BadInput(f"there is {_TOO_LONG}") from None
    _check("", table, 0)
    return table


def _check(key: str, value: object, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise BadInput(_TOO_DEEP)
    if isinstance(value, int):
        if abs(value) > _LARGEST:
            raise BadInput(f"{shown_key(key)} has {_TOO_LONG}")
    elif isinstance(value, list) and set(map(type, value)) != {str}:  # strings need no check
        for item in value:
            if not (type(item) is int and 0 <= item <= _LARGEST):  # skip plain numbers
                _check(key, item, depth + 1)
    elif isinstance(value, dict):
        for inner_key, item in value.items():
            _check(inner_key, item, depth + 1)
    elif isinstance(value, Decimal) and value.is_finite():
        # An exponent counts as digits: 1e-999999999 is short to type, but would be rounded to 0.
        _, digits, exponent = value.as_tuple()
        if len(digits) + abs(int(exponent)) > MAX_DIGITS:
            raise BadInput(f"{shown_key(key)} has {_TOO_LONG}")


def shown_key(key: str) -> str:
    """A key as an error message gives it: short, and harmless to a terminal."""
    return key[:40] if key.isprintable() else repr(key[:40])


def shown(value: object) -> str:
    """A value as an error message gives it."""
    if isinstance(value, list):
        return "this list" if value else "an empty list"
    if isinstance(value, dict):
        return "a table"
    if isinstance(value, bool):
        return "true" if value else "false"
    return repr(value[:40]) if isinstance(value, str) else str(value)[:40]
