"""Changes some keys of a settings file, and keeps its comments and the rest of its lines."""

import re
from collections.abc import Mapping

import tomli_w

_HEADING = re.compile(r"\s*\[+\s*([^\]]*?)\s*\]")
_KEY = re.compile(r"""\s*["']?([\w-]+)["']?\s*=""")


def with_keys(text: str, section: str, keys: Mapping[str, str | None]) -> str:
    """The text with these keys set in a section, and those that are None taken out.

    Only a section under a heading of its own is found, so the caller must check the result.
    """
    new = tomli_w.dumps({key: value for key, value in keys.items() if value is not None})
    lines, inside, found = [], False, False
    for line in text.splitlines():
        heading, key = _HEADING.match(line), _KEY.match(line)
        if heading:
            inside = heading[1].lower() == section
        if not (inside and key and key[1].lower() in keys):
            lines.append(line)
        if heading and inside:
            lines, found = lines + new.splitlines(), True
    if not found:
        lines += ["", f"[{section}]", *new.splitlines()]
    return "\n".join(lines) + "\n"
