"""Which of a test's many cases CI runs. `make long` runs them all."""

import pytest


def one_in(step, cases):
    """Every case, but all except one in `step` run only with --full."""
    return [
        pytest.param(
            *case if isinstance(case, tuple) else [case], marks=[pytest.mark.long] * bool(n % step)
        )
        for n, case in enumerate(cases)
    ]
