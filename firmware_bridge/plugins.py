"""Finding plug-ins by name, in the entry points of the installed packages.

Listing plug-ins imports nothing, and loading one imports only that one.
"""

import json
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar

from pydantic import ValidationError

from firmware_bridge.errors import BadInput
from firmware_bridge.settings import Section

T = TypeVar("T")
SectionT = TypeVar("SectionT", bound=Section)


@dataclass(frozen=True, slots=True)
class Plugin(Generic[T]):
    noun: str
    name: str
    package: str
    version: str
    kind: T  # what its entry point names

    def __str__(self) -> str:
        return f'the {self.noun} "{self.name}" ({self.package} {self.version})'

    @property
    def ours(self) -> bool:
        return self.package == "doorcard"

    def settings(self, form: type[SectionT], **values: object) -> SectionT:
        """The plug-in's settings without a file: these values, and defaults for the rest."""
        try:
            return form.model_validate(values)
        except ValidationError as invalid:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in invalid.errors())
            raise BadInput(f"The settings of {self} cannot be used. {'; '.join(faults)}") from None


class Plugins(Generic[T]):
    """One group of entry points, each of which names an instance of `expected`."""

    def __init__(self, group: str, noun: str, expected: type[T]) -> None:
        self.group, self._noun, self._expected = group, noun, expected

    def names(self) -> tuple[str, ...]:
        return tuple(sorted(installed(self.group)))

    def load(self, name: str, also: tuple[str, ...] = ()) -> Plugin[T]:
        """Load a plug-in, or raise BadInput with a remedy. `also` adds to the choices listed."""
        what = f"the {self._noun} {json.dumps(name[:40], ensure_ascii=False)}"
        if name not in installed(self.group):
            installed.cache_clear()  # it may have been installed while the table waited
        points = installed(self.group).get(name)
        if not points:
            raise BadInput(
                f"{what} is not installed; install its package with the pip that installed "
                f"Doorcard, or choose from {', '.join((*self.names(), *also)) or 'none'}"
            )
        if len(points) > 1:
            packages = " and ".join(sorted(package for package, _, _ in points))
            raise BadInput(f"{what} is offered by both {packages}; uninstall one of them")
        package, version, point = points[0]
        remedy = f"reinstall {package}, or ask its makers for a version that suits this Doorcard"
        try:
            kind = point.load()
        except (Exception, SystemExit) as error:  # safe to quote, as no card has been read
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            raise BadInput(f"{what} failed to load ({cause}); {remedy}") from None
        if not isinstance(kind, self._expected):
            wrong = f"{point.value} is no {self._expected.__name__}"
            raise BadInput(f"{what} failed to load ({wrong}); {remedy}")
        return Plugin(self._noun, name, package, version, kind)


@cache
def installed(group: str) -> dict[str, list[tuple[str, str, EntryPoint]]]:
    """For each name, the packages that offer it, with their versions."""
    found: dict[str, list[tuple[str, str, EntryPoint]]] = {}
    for point in entry_points(group=group):
        assert point.dist
        metadata = point.dist.metadata
        offer = metadata["Name"], metadata["Version"], point
        found.setdefault(point.name.lower(), []).append(offer)
    return found
