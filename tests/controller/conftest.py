import pytest

from controller.journal.store import Journal


@pytest.fixture
def data(tmp_path):
    return tmp_path / "a table? #1"


@pytest.fixture
def journal(data):
    with Journal(data, sync=False) as journal:
        yield journal
