import os
import shutil
import signal
from pathlib import Path
from random import Random

import pytest

import firmware_bridge.camera  # noqa: F401  before any test loads NumPy, which it keeps to one thread
from firmware_bridge.errors import BadInput
from hw_sim.postgres import ScratchPostgres, programs

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the long tests, and sample nothing")


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and our own commands would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(config, items):
    if not config.getoption("full"):
        long = [item for item in items if item.get_closest_marker("long")]
        config.hook.pytest_deselected(items=long)
        items[:] = [item for item in items if item not in long]


@pytest.fixture(scope="session")
def sample(request):
    """Picks so many of some cases, the same ones every time. With --full it gives them all."""

    def pick(cases, count):
        cases = list(cases)
        whole = request.config.getoption("full") or len(cases) <= count
        return cases if whole else Random(0).sample(cases, count)

    return pick


@pytest.fixture(scope="session")
def shared():
    """The reference hands and photographs, which are kept beside the project and not in it."""
    if not SHARED.is_dir():
        pytest.skip("the reference data in ../shared is absent")
    return SHARED


@pytest.fixture(scope="session")
def program():
    """Find a program on PATH. Without it a test skips, or in CI fails."""

    def find(name):
        path = shutil.which(name)
        if path is None:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{name} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def postgres(program):
    """One scratch server, with TLS on offer. A test that stops it starts it again."""
    try:
        programs()
    except BadInput as missing:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(missing))
    program("openssl")
    with ScratchPostgres(tls=True) as server:
        yield server


@pytest.fixture
def database(postgres):
    """The superuser's address of an empty database. It goes afterwards, with any new role."""
    import psycopg
    from psycopg.sql import SQL, Identifier

    with psycopg.connect(postgres.url) as server:
        old_roles = set(server.execute("SELECT rolname FROM pg_roles"))
    url = postgres.new_database()
    yield url
    with psycopg.connect(postgres.url, autocommit=True) as server:
        name = url.rpartition("/")[2]
        server.execute(SQL("DROP DATABASE {} WITH (FORCE)").format(Identifier(name)))
        for role in set(server.execute("SELECT rolname FROM pg_roles")) - old_roles:
            server.execute(SQL("DROP ROLE {}").format(Identifier(*role)))
