"""The commands of docs/building.md, so that what is booted is what a builder is told to type."""

import re
from pathlib import Path

PROJECT = Path(__file__).parents[2]
PAGE = PROJECT / "docs/building.md"


def section(heading):
    return re.search(rf"(?ms)^#+ {heading}\n(.*?)(?=^#+ |\Z)", PAGE.read_text(encoding="utf-8"))[1]


def commands(text):
    """Each command in the text's sh blocks, on one line and without its comment."""
    blocks = re.findall(r"(?s)```sh\n(.*?)```", text)
    lines = re.sub(r"\\\n\s*", "", "".join(blocks)).splitlines()
    return [command for line in lines if (command := re.sub(r"(^|\s)# .*", "", line).strip())]


def step(number):
    return commands(re.search(rf"(?ms)^{number}\. (.*?)(?=^\d+\. |\Z)", section("Install"))[1])


def chore(purpose):
    """The commands in one row of "Looking after it"."""
    row = re.search(rf"(?m)^\| {purpose} \|(.*)", section("Looking after it"))[1]
    return re.findall(r"`(.+?)`", row)
