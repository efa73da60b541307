from random import Random

import pytest

from hw_sim.rig import Rig
from hw_sim.shift.rooms import drawn_terms
from hw_sim.shift.soak import Soak


@pytest.fixture(scope="session")
def soaked(tmp_path_factory):
    """The data folder of a short shift with mistakes. Tests only read it."""
    data = tmp_path_factory.mktemp("soak")
    with Rig(terms=drawn_terms(Random(1)), data=data, seed=1) as rig:
        Soak(rig, 1, "dealer").run(30)
    return data
