"""What the web server needs of a running table."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Protocol

from controller.rules.words import Words
from controller.table.dealer_view import DealerView


@dataclass(frozen=True, slots=True)
class Press:
    prompt: int  # the prompt that was showing when the dealer began it
    key: str  # an offer's key
    answers: Mapping[str, int | str] = field(default_factory=dict, repr=False)  # may hold a new PIN
    who: str = ""
    pin: str = field(default="", repr=False)
    reason: str = ""


class LiveTable(Protocol):
    """Safe to use from any thread."""

    @property
    def view(self) -> DealerView:
        """The view that is showing now."""

    @property
    def stalled(self) -> bool:
        """Whether the table is held up, as by a slow disk, so that the view may be behind."""

    def watch(self, shown: Callable[[DealerView], None], refused: Callable[[Words], None]) -> None:
        """Register callbacks for each new view, and for each refused press of a physical button.

        Both are called on the table's own thread, and must return at once.
        """

    def press(self, press: Press) -> Words | None:
        """Wait for the table's answer: a refusal, or None once the press is on disk."""

    def picture(self) -> bytes | None:
        """The camera's set-up picture as a JPEG, only while the view says that there is one."""
