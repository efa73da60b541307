"""Updates the .po files from the source: `python -m controller.display.catalogues`."""

import ast
import re
from collections.abc import Iterator
from pathlib import Path

from babel.messages import Catalog
from babel.messages.pofile import read_po, write_po

from controller.display.language import LANGUAGES, LOCALES

SOURCE = Path(__file__).parents[1]
TRANSLATED = [code for code in LANGUAGES if code != "en"]

MessageId = str | tuple[str, ...]  # a template, or its singular and plural

_TEMPLATES = {"say": 1, "say_n": 2}


def messages(source: Path = SOURCE) -> Iterator[tuple[MessageId, str]]:
    """Each `say` or `say_n` template under a folder that has words to translate, with its file."""
    for path in sorted(source.rglob("*.py")):
        name = path.relative_to(source).as_posix()
        calls = [n for n in ast.walk(ast.parse(path.read_bytes())) if isinstance(n, ast.Call)]
        for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
            count = _TEMPLATES.get(ast.unparse(call.func).rpartition(".")[2], 0)
            texts = [str(a.value) for a in call.args[:count] if isinstance(a, ast.Constant)]
            if len(texts) < count:
                raise ValueError(f"{name}:{call.lineno}: only a literal template can be translated")
            if texts and re.search(r"\w", re.sub(r"{.*?}", "", texts[0])):
                yield (tuple(texts) if count > 1 else texts[0]), name


def read(code: str) -> Catalog:
    with (LOCALES / f"{code}.po").open("rb") as file:
        return read_po(file)


def update(code: str) -> int:
    """Add what is new and drop what is gone. Returns how many messages await a translation."""
    catalogue = read(code)
    template = Catalog(creation_date=catalogue.creation_date)
    for message, name in messages():
        template.add(message, locations=[(name, 0)])
    catalogue.update(template, no_fuzzy_matching=True)
    for entry in catalogue:
        entry.flags -= {"python-brace-format", "python-format"}
    with (LOCALES / f"{code}.po").open("wb") as file:
        write_po(file, catalogue, width=100, ignore_obsolete=True, include_lineno=False)
    forms = (entry.string if entry.pluralizable else [entry.string] for entry in catalogue)
    return sum(not all(each or [""]) for each in forms)


if __name__ == "__main__":
    for language in TRANSLATED:
        print(f"{LOCALES / language}.po: {update(language)} to translate")
