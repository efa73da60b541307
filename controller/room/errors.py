"""What can go wrong with a room. It needs no psycopg."""

from firmware_bridge.errors import DoorcardError


class RoomTrouble(DoorcardError):
    """The room's database cannot be used. The text is one line, and never holds a password."""
