"""The office's read-only connection to the room's database."""

from collections.abc import Iterator
from contextlib import contextmanager

from controller.room.database import Database, opened

_SESSION = """
SET default_transaction_read_only = on;
SET search_path = public;
SET statement_timeout = '30s'
"""


@contextmanager
def reading(url: str) -> Iterator[Database]:
    """Connect read-only, even if the address is the owner's and not the office's."""
    with opened(url) as db:
        db.execute(_SESSION)
        yield db
