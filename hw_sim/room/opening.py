"""Sets a room up as its manager would: the schema, the office's role, and one for each table."""

from controller.room import admin
from hw_sim.room.table import name_of


def set_up(owner: str, tables: int) -> tuple[str, list[str]]:
    """Set up an empty database. Returns the office's address, and each table's in order."""
    office = admin.init(owner)
    assert office
    return office, [admin.add(owner, name_of(number)) for number in range(1, tables + 1)]
