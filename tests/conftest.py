import gc
import os
import secrets
import shutil
import signal
from contextlib import contextmanager
from pathlib import Path
from random import Random
from types import SimpleNamespace

import pytest

import firmware_bridge.camera  # noqa: F401  before any test loads NumPy, which it keeps to one thread
from hw_sim.postgres import ScratchPostgres
from tests import servers

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run the long tests, and sample nothing")


def pytest_configure():
    # A shell starts a background job with Ctrl-C ignored, and our own commands would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node):
    """xdist calls this in its main process, for each worker."""
    node.workerinput["servers"] = {
        name: servers.address(node.config, name) for name in servers.SERVERS
    }


def pytest_collection_modifyitems(config, items):
    if not config.getoption("full"):
        long = [item for item in items if item.get_closest_marker("long")]
        config.hook.pytest_deselected(items=long)
        items[:] = [item for item in items if item not in long]


def pytest_collection_finish():
    # Python would spend a tenth of the run in looking for garbage among the collected tests.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(autouse=True)
def ctrl_c_is_left_as_it_was():
    """A command that kept Ctrl-C for itself would fail whichever later test pressed it."""
    yield
    assert signal.signal(signal.SIGINT, signal.default_int_handler) is signal.default_int_handler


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


def missing(why):
    """A test that lacks a program skips, or in CI fails."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(why)


@pytest.fixture(scope="session")
def program():
    """Finds a program on PATH."""
    return lambda name: shutil.which(name) or missing(f"{name} is not installed")


def shared_server(request, name):
    found = servers.address(request.config, name)
    return missing(found["missing"]) if "missing" in found else SimpleNamespace(**found)


@pytest.fixture(scope="module")  # no longer, as Playwright occupies this thread's event loop
def browser(request):
    from playwright.sync_api import sync_playwright

    url = shared_server(request, "chromium").url
    with sync_playwright() as playwright:
        yield playwright.chromium.connect(url)


@pytest.fixture(scope="session")
def postgres(request):
    """The address of the server that all tests share, which offers TLS. None may stop it."""
    return shared_server(request, "postgres")


@pytest.fixture
def own_postgres(postgres):
    """A server for one test, which may stop it or fill it from a dump."""
    with ScratchPostgres() as server:
        yield server


@contextmanager
def new_database(postgres, template="template1"):
    import psycopg

    name = f"room_{secrets.token_hex(8)}"
    with psycopg.connect(postgres.url, autocommit=True) as server:
        server.execute(f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY")
        yield postgres.url.removesuffix("postgres") + name
        server.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def database(postgres):
    """The superuser's address of an empty database."""
    with new_database(postgres) as url:
        yield url


@pytest.fixture(scope="session")
def room_template(postgres):
    from controller.room import admin

    with new_database(postgres) as url:
        admin.init(url)
        yield url.rpartition("/")[2]


@pytest.fixture
def room(postgres, room_template):
    """A room with no table yet, copied from one that was set up once."""
    from tests.controller.room.rooms import Room

    with new_database(postgres, room_template) as url:
        yield Room.copied_to(url)
