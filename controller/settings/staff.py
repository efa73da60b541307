"""The people who may sign in, and their PINs."""

import fcntl
import hashlib
import hmac
import math
import os
import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import BaseModel, Field, FiniteFloat, ValidationError, field_validator

from controller.rules.words import Refusal, say, say_n
from controller.settings.name import LONGEST, is_name, tidy
from controller.table.dealer_view import Role
from firmware_bridge.errors import BadInput
from firmware_bridge.files import replacing
from firmware_bridge.settings import AnyCase

COST = 2**14  # scrypt's N; with r = 8 and p = 5 a guess takes 16 MB
FREE_TRIES = 5
FIRST_WAIT, LONGEST_WAIT = 30, 900  # seconds; the wait doubles with each further wrong PIN
MAX_PEOPLE = 200
MAX_FILE_CHARACTERS = 2_000_000

Record = Callable[[str], None]  # puts a change to the staff in the journal


class Person(NamedTuple):
    name: str
    role: Role


class WrongPin(Refusal):
    """A wrong PIN. Unlike other refusals of a sign-in, this one is worth recording."""


class _Account(BaseModel):
    name: str
    role: Annotated[Role, AnyCase]
    cost: int = Field(ge=2, le=2**17)
    salt: str = Field(repr=False)
    digest: str = Field(repr=False, pattern="^[0-9a-f]{64}$")
    failures: int = Field(default=0, ge=0, lt=10**9)
    failed_at: FiniteFloat = 0

    @field_validator("name")
    @classmethod
    def _showable(cls, name: str) -> str:
        name = tidy(name)
        if not is_name(name):
            raise ValueError("not a name")
        return name

    @field_validator("cost")
    @classmethod
    def _power_of_two(cls, cost: int) -> int:
        if cost.bit_count() != 1:
            raise ValueError("scrypt takes only a power of two")
        return cost

    def wait(self, now: float) -> float:
        if self.failures < FREE_TRIES:
            return 0
        doublings = min(self.failures - FREE_TRIES, 10)
        penalty = min(FIRST_WAIT * 2**doublings, LONGEST_WAIT)
        # The monotonic clock restarts at boot, so after a reboot the wait counts from zero.
        since = self.failed_at if self.failed_at <= now else 0
        return penalty - (now - since)


class _Roster(BaseModel):
    version: Literal[1]
    accounts: list[_Account] = Field(default=[], max_length=MAX_PEOPLE, fail_fast=True)
    changes: list[str] = Field(default=[], fail_fast=True)  # changes not yet in the journal

    @cached_property
    def people(self) -> tuple[Person, ...]:
        return tuple(Person(account.name, account.role) for account in self.accounts)

    def find(self, name: str) -> _Account | None:
        wanted = tidy(name).casefold()
        return next((each for each in self.accounts if each.name.casefold() == wanted), None)

    def account(self, name: str) -> _Account:
        if account := self.find(name):
            return account
        raise Refusal(say("Nobody of that name is on the staff"))


class Staff:
    """The staff list. All state is in the staff file, so every thread and process sees the same."""

    def __init__(
        self,
        data: Path,
        *,
        cost: int = COST,
        clock: Callable[[], float] = time.monotonic,
        sync: bool = True,
    ) -> None:
        self.path = data / "staff.json"
        self._cost, self._clock, self._sync = cost, clock, sync
        self._stamp: tuple[int, int, int] | None = None
        self._seen = self._load()

    @property
    def people(self) -> tuple[Person, ...]:
        """Cheap to call often: the file is read again only when it has changed."""
        return self._current().people

    # A change is given to `record` before it is saved. With no `record`, as at a terminal, it waits
    # in the file for `record_changes`.

    def add(self, name: str, role: Role, pin: str, record: Record | None = None) -> Person:
        name = tidy(name)
        if not is_name(name):
            words = say("A name has 1 to {most} printable characters", most=LONGEST)
            raise Refusal(words, about="name")
        account = _Account(name=name, role=role, **self._hashed(pin))
        with self._locked() as roster:
            if known := roster.find(name):
                raise Refusal(say("{name} is already on the staff", name=known.name), about="name")
            if len(roster.accounts) >= MAX_PEOPLE:
                raise Refusal(say("The staff list is full: remove someone first"))
            roster.accounts.append(account)
            self._save_change(roster, f"{name} was added as {role}", record)
        return Person(name, role)

    def remove(self, name: str, record: Record | None = None) -> Person:
        with self._locked() as roster:
            account = roster.account(name)
            roster.accounts.remove(account)
            self._save_change(roster, f"{account.name} was removed", record)
        return Person(account.name, account.role)

    def set_pin(self, name: str, pin: str, record: Record | None = None) -> None:
        hashed = self._hashed(pin)
        with self._locked() as roster:
            account = roster.account(name)
            roster.accounts[roster.accounts.index(account)] = account.model_copy(update=hashed)
            self._save_change(roster, f"{account.name} has a new PIN", record)

    def verify(self, name: str, pin: str, role: Role) -> Person:
        """Return the person if the PIN is theirs and they may act in this role, or else refuse."""
        try:
            with self._locked() as roster:
                return self._verify(roster, roster.account(name), pin, role)
        except (OSError, BadInput):
            raise Refusal(say("No PIN can be checked until the disk is mended")) from None

    def record_changes(self, record: Callable[[list[str]], None]) -> None:
        """Pass the unrecorded changes to `record`, if there were any when `people` was last read.

        If `record` raises, the changes are kept for the next call.
        """
        if self._seen.changes:
            with suppress(OSError, BadInput), self._locked() as roster:
                changes, roster.changes = roster.changes, []
                record(changes)
                self._save(roster)

    def _hashed(self, pin: str) -> dict[str, Any]:
        if not re.fullmatch("[0-9]{4,12}", pin):
            raise Refusal(say("A PIN has 4 to 12 digits"), about="new_pin")
        salt = secrets.token_hex(16)
        return {"cost": self._cost, "salt": salt, "digest": _digest(pin, salt, self._cost)}

    def _save_change(self, roster: _Roster, change: str, record: Record | None) -> None:
        (record or roster.changes.append)(change)
        self._save(roster)

    def _verify(self, roster: _Roster, account: _Account, pin: str, role: Role) -> Person:
        if role == "floor" and account.role != "floor":
            raise Refusal(say("Only the floor can do this"))
        if (wait := account.wait(self._clock())) > 0:
            raise Refusal(
                say_n(
                    "Too many wrong PINs: wait {n} second",
                    "Too many wrong PINs: wait {n} seconds",
                    math.ceil(wait),
                )
            )
        # The attempt is saved as a failure before the PIN is checked, so that neither a power cut
        # nor a full disk gives a free guess.
        account.failures += 1
        account.failed_at = self._clock()
        self._save(roster)
        if not hmac.compare_digest(_digest(pin, account.salt, account.cost), account.digest):
            raise WrongPin(say("Wrong PIN"))
        account.failures = 0
        self._save(roster)
        return Person(account.name, account.role)

    def _current(self) -> _Roster:
        with suppress(OSError, BadInput):  # if the file is unreadable, keep the last list
            status = self.path.stat()
            stamp = (status.st_ino, status.st_mtime_ns, status.st_size)
            if stamp != self._stamp:
                self._seen, self._stamp = self._load(), stamp
        return self._seen

    @contextmanager
    def _locked(self) -> Iterator[_Roster]:
        self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        lock = os.open(self.path.with_suffix(".lock"), os.O_RDONLY | os.O_CREAT, 0o600)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield self._load()
        finally:
            os.close(lock)

    def _load(self) -> _Roster:
        try:
            with self.path.open(encoding="utf-8-sig") as file:
                text = file.read(MAX_FILE_CHARACTERS + 1)
            if len(text) > MAX_FILE_CHARACTERS:
                raise self._damaged(f"it has over {MAX_FILE_CHARACTERS:,} characters")
            return _Roster.model_validate_json(text)
        except FileNotFoundError:
            return _Roster(version=1)
        except UnicodeDecodeError:
            raise self._damaged("it is not UTF-8") from None
        except ValidationError as invalid:
            # The message names only the field, because its value may be a PIN's digest.
            place = ".".join(map(str, invalid.errors()[0]["loc"]))
            raise self._damaged(f"{place or 'its JSON'} is not valid") from None

    def _damaged(self, cause: str) -> BadInput:
        return BadInput(
            f"{self.path} is damaged, or from a newer Doorcard: {cause}. Put back a copy, or move"
            " it away and add the staff again."
        )

    def _save(self, roster: _Roster) -> None:
        with replacing(self.path, sync=self._sync) as draft:
            draft.write_text(roster.model_dump_json(indent=2), encoding="utf-8")
        self._stamp, self._seen = None, roster


def _digest(pin: str, salt: str, cost: int) -> str:
    # scrypt ignores zero bytes at the end of a secret, so a full stop marks where the PIN ends.
    secret = f"{pin}.".encode(errors="replace")
    return hashlib.scrypt(
        secret, salt=salt.encode(), n=cost, r=8, p=5, maxmem=2**28, dklen=32
    ).hex()
