import json
import subprocess
import sys
import zlib

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import inspect, select, text

from bot.errors import InputError
from bot.render.payload import payload
from bot.scan.report import EarlierPrompt, Since
from bot.store import Store, migrations, tables
from bot.store.database import database_url
from bot.store.payloads import encode
from bot.store.scans import VECTOR_COLUMNS, ScanSubject, scan_id
from tests.bot.history import PULL
from tests.bot.render.samples import finding, report


@pytest.fixture
def empty(url):
    store = Store(url)
    yield store
    store.close()


def stored_by_the_release(store, key, report, at=1e9, repository=PULL.repository):
    row = {
        **PULL.columns(),
        **dict.fromkeys([column.name for column in VECTOR_COLUMNS.values()], 10),
        "id": scan_id(key),
        "repository": repository,
        "head": report.head,
        "at": at,
        "scoring_version": "hunk-density-v1",
        "legacy_signal": 5,
        "prompts": 1,
        "payload_format": 1,
        "payload": encode(payload(report)),
    }
    with store.engine.begin() as connection:
        connection.execute(tables.scans.insert().values(row))


def test_stored_scans_keep_their_repository_and_count_to_their_rules(empty):
    with empty.engine.begin() as connection:
        command.upgrade(migrations.alembic_config(connection), "0002")
    one, two = finding(), finding(line=9)
    fixed = (EarlierPrompt(one.id, one.rule, one.path, one.message),)
    since = Since("c" * 40, frozenset(), frozenset({two.id}), fixed)
    stored_by_the_release(empty, "later", report(two, since=since), 2e9, "acme/renamed")
    stored_by_the_release(empty, "earlier", report(one, two))
    empty.migrate()
    origin = empty.scans.origin(scan_id("earlier"))
    assert origin == ScanSubject("acme/renamed", "", PULL.number, 1e9, None, None, None)
    while empty.scans.count_stored():
        pass
    (rule,) = empty.outcomes.by_rule()
    assert (rule.raised, rule.fixed, rule.left) == (2, 1, 1)


def test_the_migrations_make_the_schema_that_the_code_expects(store):
    with store.engine.connect() as connection:
        options = {"version_table": migrations.VERSION_TABLE, "compare_type": True}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, tables.metadata) == []
        for name, table in tables.metadata.tables.items():
            key = inspect(connection).get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()


def test_processes_that_start_together_all_succeed(url, empty):
    script = (
        "import sys; from bot.store import Store; store = Store(sys.argv[1]); "
        "print(flush=True); sys.stdin.read(); store.migrate()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    processes = [subprocess.Popen([sys.executable, "-c", script, url], **pipes) for _ in range(3)]
    for process in processes:
        with process.stdout:
            process.stdout.readline()
    for process in processes:
        process.stdin.close()
    assert [process.wait(60) for process in processes] == [0, 0, 0]
    with empty.engine.connect() as connection:
        assert migrations.pending(connection) == []


def test_secrets_that_were_stored_are_masked_on_reading_and_then_for_good(empty):
    with empty.engine.begin() as connection:
        command.upgrade(migrations.alembic_config(connection), "0002")
    leak = finding(message="`hunter2` looks like sample data.", snippet="password = 'hunter2'")
    keys = [f"old{number}" for number in range(25)]
    for key in keys:
        stored_by_the_release(empty, key, report(leak))
    empty.dismissals.dismiss(PULL, leak.id, "mona", "the password is hunter2")
    empty.migrate()
    assert empty.dismissals.of(PULL) == {leak.id: "the password is [masked]"}
    assert "hunter2" not in empty.scans.since(PULL, "new", report()).fixed[0].message
    shown = empty.scans.payload(scan_id("old0"))
    assert shown["findings"][0]["snippet"] == "password = '[masked]'"

    after = ""
    while after is not None:
        after = empty.scans.mask_stored(after)
    with empty.engine.connect() as connection:
        stored = connection.scalars(select(tables.scans.c.payload)).all()
    assert [json.loads(zlib.decompress(each)) for each in stored] == [shown] * len(keys)


def test_a_migration_that_fails_leaves_nothing_behind(empty, monkeypatch):
    real = command.upgrade

    def crash(config, revision):
        real(config, revision)
        raise RuntimeError

    monkeypatch.setattr(command, "upgrade", crash)
    with pytest.raises(RuntimeError):
        empty.migrate()
    assert inspect(empty.engine).get_table_names() == []


def test_a_schema_from_a_newer_release_is_refused(store):
    with store.engine.begin() as connection:
        connection.execute(text(f"UPDATE {migrations.VERSION_TABLE} SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer hunkwise"):
        store.migrate()


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg"])
def test_every_spelling_of_postgresql_is_accepted(tmp_path, scheme):
    rest = "://app:p%40ss@db:5433/hunkwise?sslmode=require"
    assert database_url(scheme + rest, tmp_path) == "postgresql+psycopg" + rest


@pytest.mark.parametrize(
    "bad", ["app:hunter2", "mysql://app:hunter2@db/x", "postgres://a:hunter2@db:x/y", "sqlite://"]
)
def test_a_bad_url_is_named_without_its_password(tmp_path, bad):
    with pytest.raises(InputError, match="DATABASE_URL") as raised:
        database_url(bad, tmp_path)
    assert "hunter2" not in str(raised.value)


def test_an_awkward_data_folder_holds_the_database(tmp_path):
    folder = tmp_path / "100% a?b#c é"
    store = Store(database_url(None, folder))
    store.migrate()
    store.close()
    assert (folder / "hunkwise.db").stat().st_size


def test_a_data_folder_that_cannot_be_made_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match="HUNKWISE_DATA_DIR"):
        database_url(None, tmp_path / "file" / "data")
