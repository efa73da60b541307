"""Putting a wrong rule in the place of a right one, for as long as a test lasts."""

import inspect
import textwrap
from types import CodeType


def plant_in(monkeypatch, function, right, wrong):
    """The function itself changes, so it does not matter who has imported it, or by what name."""
    source = textwrap.dedent(inspect.getsource(function))
    assert source.count(right) == 1, "the rule has been rewritten: plant it anew"
    module = compile(source.replace(right, wrong), "planted", "exec")
    code = next(const for const in module.co_consts if isinstance(const, CodeType))
    monkeypatch.setattr(function, "__code__", code)
