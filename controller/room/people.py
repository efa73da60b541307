"""The people who may sign in to the office page. Each is a PostgreSQL role that can only read."""

from typing import NamedTuple

from controller.room import address
from controller.room.database import Database, connected
from controller.room.errors import RoomTrouble
from controller.settings.name import tidy


class Person(NamedTuple):
    name: str
    role: str
    admission: str  # a new value with each password, so that the old one's sign-ins end


class NoPasswordAsked(RoomTrouble):
    def __init__(self) -> None:
        super().__init__(
            "The room's database lets people's roles in without a password, so nobody can sign in."
            " Use scram-sha-256 for this machine in its pg_hba.conf, and not trust."
        )


def people(db: Database) -> list[Person]:
    query = "SELECT name, role, admission::text FROM doorcard.admitted ORDER BY name"
    return [Person(*row) for row in db.execute(query)]


def named(name: str, among: list[Person]) -> Person | None:
    wanted = tidy(name).casefold()
    return next((person for person in among if person.name.casefold() == wanted), None)


def check_password(url: str, database: str, person: Person, password: str) -> None:
    """Have the server at `url` judge a password. Raises RoomTrouble unless it is right."""
    # Given no password, libpq would take one from this machine's files or environment.
    if not password or not password.isprintable():
        raise RoomTrouble("That is not a password.")
    where = address.options(url) | {"dbname": database}
    with connected(address.as_url(address.for_role(where, person.role, password))) as db:
        if not db.pgconn.used_password:
            raise NoPasswordAsked
