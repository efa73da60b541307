import os
import time
from unittest.mock import patch

import pytest

from controller.room.office.server import Office


@pytest.fixture
def office(room):
    with Office(room.office, 0) as office:
        yield office


@pytest.fixture
def in_rome():
    """There the clocks go forward on 31 March 2024, and back on 27 October."""
    with patch.dict(os.environ, TZ="CET-1CEST,M3.5.0,M10.5.0/3"):
        time.tzset()
        yield
    time.tzset()
