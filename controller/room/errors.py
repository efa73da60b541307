"""The room's error class, kept apart so that it can be imported without psycopg."""

from firmware_bridge.errors import DoorcardError


class RoomTrouble(DoorcardError):
    """The room's database cannot be used. The text is one line, and never holds a password."""
