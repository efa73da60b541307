"""`init` and `add`, the rule for TLS, and what a wrong address is told."""

import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from controller.room import address, admin
from controller.room.database import opened, value
from controller.room.errors import RoomTrouble
from hw_sim.postgres import ScratchPostgres
from tests.controller.journal.commands import doorcard
from tests.controller.room.rooms import Room, own_report, printed, totals


@pytest.fixture(autouse=True)
def no_settings_of_the_users(monkeypatch, tmp_path):
    for name in "HOST", "HOSTADDR", "PORT", "SERVICE", "SERVICEFILE", "SSLMODE", "SSLROOTCERT":
        monkeypatch.delenv(f"PG{name}", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))


def refusal(url, *command):
    ran = doorcard("room", *(command or ["verify"]), "--database", url)
    assert (ran.status, ran.out, ran.err.count("\n")) == (2, "", 1), ran
    return ran.err


def test_a_room_is_made_once_and_each_table_added_once(database, postgres, hands):
    assert "room init" in refusal(database, "add", "One")
    [first], [again] = (printed("room", "init", "--database", database) for _ in range(2))
    assert (first["version"], again["url"]) == (3, None)
    [added] = printed("room", "add", " Стад  1 ", "--database", database)
    assert added["table"] == "Стад 1"
    assert "already" in refusal(database, "add", "СТАД 1")
    assert "no table" in refusal(database, "add", "Two", "--new-password")
    for name in "", "x" * 41, "a\0b", "a\x1b[2J":
        assert "printable" in refusal(database, "add", name)

    [renewed] = printed("room", "add", "Стад 1", "--new-password", "--database", database)
    assert "password" in refusal(added["url"], "sync", "--data", hands(1))
    printed("room", "sync", "--data", hands(), "--database", renewed["url"])
    assert totals(printed("room", "report", "--database", first["url"]))["hands"] == 1


def test_the_owner_need_be_no_superuser_and_the_database_may_be_in_sql_ascii(
    postgres, database, hands
):
    with psycopg.connect(database, autocommit=True) as db:
        db.execute("CREATE ROLE owner LOGIN CREATEROLE PASSWORD 'own'")
        for name, encoding in ("plain", "SQL_ASCII"), ("latin", "LATIN1"):
            db.execute(
                f"CREATE DATABASE {name} OWNER owner ENCODING {encoding}"
                " LOCALE 'C' TEMPLATE template0"
            )
        try:
            url = f"postgresql://owner:own@127.0.0.1:{postgres.port}"
            assert "--encoding UTF8" in refusal(f"{url}/latin", "init")
            room = Room(f"{url}/plain")
            room.sync(data := hands(1, dealer="Аня"), "Стад")
            assert room.report(table="Стад") == own_report(data)
            assert room.verify(table="Стад")["ok"]
            for address_of, command in (room.url("Стад"), ["add", "Стад"]), (room.office, ["init"]):
                with (
                    pytest.raises(RoomTrouble, match="stopped answering"),
                    opened(address_of) as old,
                ):
                    printed("room", *command, "--new-password", "--database", room.owner)
                    old.execute("SELECT 1")
            [added] = printed("room", "person", "add", "Аня", "--database", room.owner)
            assert doorcard("room", "person", "remove", "аня", "--database", room.owner).status == 0
            assert room.sql("SELECT 1 FROM pg_roles WHERE rolname = %s", added["role"]) == []
        finally:
            for name in "plain", "latin":
                db.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_a_new_password_turns_out_whoever_has_the_old(room):
    with pytest.raises(RoomTrouble, match="stopped answering"), opened(room.url()) as db:
        admin.add(room.owner, "One", new_password=True)
        db.execute("SELECT pg_sleep(10)")


def test_the_server_is_never_sent_a_new_password(database, postgres):
    logged = f"{database}?options=-c%20log_statement%3Dall"
    urls = admin.init(logged), admin.add(logged, "One")
    log = Path(postgres.log).read_text()
    assert "PASSWORD 'SCRAM" in log
    assert not [url for url in urls if urlsplit(url).password in log]


def test_a_schema_of_another_version(room, hands):
    room.url()
    room.sql("UPDATE doorcard.settings SET version = 4")
    for *command, who in [
        ("init", room.owner),
        ("add", "Two", room.owner),
        ("report", room.office),
    ]:
        assert "version 4, and this Doorcard needs 3. Install a newer" in refusal(who, *command)
    assert room.sync(hands(1)) == 9  # a table needs only the functions that it calls


def test_a_full_database(room, hands):
    room.sql("""
        CREATE FUNCTION public.no_space() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN RAISE disk_full USING MESSAGE = 'could not extend file'; END $$;
        CREATE TRIGGER no_space BEFORE INSERT ON doorcard.hands EXECUTE FUNCTION no_space()""")
    assert "database is full" in refusal(room.url(), "sync", "--data", hands(1))
    room.sql("DROP TRIGGER no_space ON doorcard.hands")
    assert room.sync(hands()) == 9


def test_a_wrong_address_is_told_without_its_password(postgres):
    for url, told in [
        (f"postgresql://x:sesame@127.0.0.1:{postgres.port}/x", "Check the role and its password"),
        (f"host={postgres.folder} password=sesame", "that the server is running"),
        (postgres.url.removesuffix("postgres") + "other", 'database "other" does not exist'),
    ]:
        said = refusal(url)
        assert told in said and "sesame" not in said, url


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://me:open@sesame@localhost/room",
        "postgresql://me:12/sesame@localhost/room",
        "postgresql://me:sesame/@localhost/room",
        "postgresql://me:sesame%zz@localhost/room",
        "mysql://me:sesame@localhost/room",
        "password=open sesame",
        "",
    ],
)
def test_what_is_no_address_is_not_quoted(url):
    with pytest.raises(RoomTrouble, match="not a database's address") as refused:
        address.options(url)
    assert "sesame" not in str(refused.value)


@pytest.mark.parametrize(
    ("url", "environment", "verified"),
    [
        ("postgresql:///room", {}, False),
        ("host=/run/postgresql,localhost,127.0.0.2,::1", {}, False),
        ("host=localhost", {"PGHOST": "room.test"}, False),
        ("postgresql://room.test/room?sslmode=disable", {}, True),
        ("postgresql://localhost/room?host=room.test", {}, True),
        ("postgresql://localhost,room.test/room", {}, True),
        ("host=localhost hostaddr=192.0.2.1", {}, True),
        ("host=127.0.0.1.test", {}, True),
        ("dbname=room", {"PGHOST": "room.test", "PGSSLMODE": "disable"}, True),
        ("host=localhost", {"PGHOSTADDR": "192.0.2.1"}, True),
        ("service=far", {}, True),
        ("host=localhost", {"PGSERVICE": "far"}, True),
        ("service=near", {"PGSERVICE": "far"}, False),
    ],
)
def test_where_tls_is_insisted_on(url, environment, verified, monkeypatch, tmp_path):
    """Nothing is connected to."""
    services = tmp_path / "services"
    services.write_text("[far]\nhostaddr=192.0.2.1\nsslmode=disable\n[near]\nhost=localhost\n")
    for name, setting in (environment | {"PGSERVICEFILE": str(services)}).items():
        monkeypatch.setenv(name, setting)
    options = address.options(url)
    insisted = options.get("sslmode"), options.get("gssencmode")
    assert (insisted == ("verify-full", "disable")) == verified


def test_another_machine_must_show_a_certificate_for_its_name(
    room, postgres, monkeypatch, tmp_path
):
    """The server is on loopback all the same: only its name says that it is elsewhere."""
    given = address.options(room.url())

    def service(**settings):
        url = admin.add(room.owner, "One", new_password=True, host="room.test")
        text = address.service("room", url)
        lines = dict(line.split("=") for line in text.splitlines()[1:])
        lines |= {"hostaddr": "127.0.0.1", "sslmode": "disable", **settings}
        text = "\n".join(["[room]", *(f"{name}={each}" for name, each in lines.items())])
        (tmp_path / "room.conf").write_text(text)
        return "service=room"

    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "room.conf"))
    monkeypatch.setenv("PGSSLMODE", "disable")
    with opened(service(sslrootcert=postgres.certificate)) as db:
        assert value(db, "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()") is True
        assert db.info.user == given["user"]
    stranger = tmp_path / "stranger.crt"
    subprocess.run(
        f"openssl req -x509 -noenc -subj /CN=room.test -newkey ed25519 -out {stranger}"
        f" -keyout {tmp_path}/stranger.key".split(),
        check=True,
        capture_output=True,
    )
    assert "certificate verify failed" in refusal(service(sslrootcert=stranger))
    assert "does not match" in refusal(service(sslrootcert=postgres.certificate, host="other.test"))
    assert "with sslrootcert" in refusal(service(sslrootcert=tmp_path / "none.crt"))


def test_the_services_that_init_and_add_print_work_as_they_are(database, monkeypatch, tmp_path):
    said = [
        doorcard("room", *words, "--database", database).out for words in (["init"], ["add", "A"])
    ]
    office, table = (text[text.index("\n[") :] for text in said)
    assert "sslrootcert=/etc/doorcard/room.crt" in table
    (tmp_path / "services").write_text(office + table)
    monkeypatch.setenv("PGSERVICEFILE", str(tmp_path / "services"))
    assert doorcard("room", "verify", "--database", "service=office").status == 0
    assert "give the one that `room init` printed" in refusal("service=room")


def test_a_service_file_as_people_save_it(room, monkeypatch, tmp_path):
    text, file = address.service("room", room.office), tmp_path / "room.conf"
    monkeypatch.setenv("PGSERVICEFILE", str(file))
    monkeypatch.setenv("PGHOST", str(tmp_path))  # in case the file is passed over
    file.write_bytes(text.replace("\n", " \r\n").encode())
    assert doorcard("room", "verify", "--database", "service=room").status == 0
    for spoilt in "\N{BYTE ORDER MARK}" + text, text.replace("=", " = "):
        file.write_text(spoilt, encoding="utf-8")
        said = refusal("service=room")
        assert "no spaces round the = and no byte-order mark" in said
        assert urlsplit(room.office).password not in said


def test_another_machine_with_no_tls_is_refused(postgres):
    with ScratchPostgres() as plain:
        url = f"{plain.url}?host=room.test&hostaddr=127.0.0.1&sslrootcert={postgres.certificate}"
        with pytest.raises(RoomTrouble, match="by TLS alone"):
            admin.init(url)


def test_a_table_needs_no_psycopg_and_a_room_asks_for_it(tmp_path):
    script = """if True:
        import sys
        sys.modules["psycopg"] = None
        import controller.room.feed, controller.runtime.service
        from controller.cli import main
        main()"""
    command = [sys.executable, "-c", script, "room", "init", "--database", f"host={tmp_path}"]
    ran = subprocess.run(command, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr.count("\n"), "pip install" in ran.stderr) == (2, 1, True)
