import time

import pytest


@pytest.fixture
def rome(monkeypatch):
    """In 2030 its clocks go on at 02:00 on 31 March, and back at 03:00 on 27 October."""
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()
