import pytest

from controller.journal.store import Journal
from tests.controller.journal.samples import play


@pytest.fixture
def hands(tmp_path):
    """Plays some hands of nine entries on a table, by a clock that never shows a time twice."""
    seconds = iter(range(1_900_000_000, 2_000_000_000, 5))

    def hands(*numbers, folder="data", **changes):
        with Journal(tmp_path / folder, sync=False, now=lambda: next(seconds)) as journal:
            for number in numbers:
                play(journal, number, **changes)
        return tmp_path / folder

    return hands
