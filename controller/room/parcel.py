"""The messages between a table's feed and its uplink. A Parcel carries one batch of entries."""

from typing import Annotated, Any, NamedTuple

from pydantic import BaseModel, Field

Link = Annotated[str, Field(pattern="^([0-9a-f]{32})?$")]  # hex; empty before the first entry
Seq = Annotated[int, Field(ge=0, lt=2**63)]


class Mark(NamedTuple):
    """An entry that the room holds. Marks are all that the uplink ever sends to the feed."""

    seq: Seq
    link: Link
    last: Seq  # the room's last entry in that journal
    v1_head: Annotated[str, Field(pattern="^[1-9][0-9]{0,17}(-[0-9A-HJKMNP-TV-Z]{4}){5}$")] | None


class Damage(NamedTuple):
    first: int
    last: int


class End(NamedTuple):
    """Says that the table has sent everything. The fields are doorcard.ends_at's arguments."""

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
