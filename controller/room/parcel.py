"""All that passes between a table's feed and its uplink."""

from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

Link = Annotated[str, Field(pattern="^([0-9a-f]{32})?$")]  # in hex; the first entry follows none
Seq = Annotated[int, Field(ge=0, lt=2**63)]


class Mark(NamedTuple):
    """An entry that the room holds. A list of these is the one thing that a table is ever told."""

    seq: Seq
    link: Link
    last: Seq  # the room's last entry in that journal
    v1_head: Annotated[str, Field(pattern="^[1-9][0-9]{0,17}(-[0-9A-HJKMNP-TV-Z]{4}){5}$")] | None


class Damage(NamedTuple):
    first: int
    last: int


class End(NamedTuple):
    """The table has nothing more. These are the arguments of doorcard.ends_at."""

    seq: int
    link: str
    short: bool
    v1_head: str | None
    disowned: list[str]


class Parcel(BaseModel):
    after: tuple[int, str] = (0, "")  # the number and link of the entry that these follow
    entries: list[dict[str, Any]] = []
    damage: Damage | None = None
    end: End | None = None
    status: dict[str, Any] | None = None
    trouble: str | None = None  # why the journal cannot be read now
    replaced: bool = False  # the feed has ended, and a new one needs new marks
