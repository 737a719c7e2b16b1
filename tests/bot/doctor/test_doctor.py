import asyncio
import os
from contextlib import ExitStack
from dataclasses import replace

import psycopg
import pytest
from sqlalchemy import inspect

import bot.doctor
from bot.doctor import doctor, grammars
from bot.doctor.results import Health
from bot.github import manifest
from bot.server.credentials import save
from bot.store import Store
from detectors.languages import languages
from tests.fake_github import Fault, credentials


@pytest.fixture
def run(github, tmp_path, monkeypatch, capsys):
    """A healthy set-up, but for what a test then changes."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(bot.doctor, "check_grammars", list)
    save(tmp_path / ".hunkwise", credentials())
    app = github.record.manifest = manifest.build(
        "hunkwise", "https://h.example", "https://h.example/webhook", "", False
    )
    granted = dict(app["default_permissions"])
    github.record.organisation = "acme"
    github.record.installations = [{"id": 1, "account": {"login": "acme"}, "permissions": granted}]

    async def call(**variables):
        for name in [*os.environ]:
            if name.startswith(("GITHUB_", "HUNKWISE_", "DATABASE_")):
                monkeypatch.delenv(name)
        usual = {"GITHUB_API_URL": github.api_url, "HUNKWISE_PUBLIC_URL": "https://h.example"}
        for name, value in (usual | variables).items():
            monkeypatch.setenv(name, value)
        return await asyncio.to_thread(doctor), capsys.readouterr().out

    return call


async def test_a_healthy_set_up_passes_and_is_left_as_it_was(github, run, url):
    status, said = await run(DATABASE_URL=url)
    assert status == 0 and "0 faults, 0 warnings" in said
    writes = [line for line in github.requests if not line.startswith("GET")]
    assert writes == ["POST /api/v3/app/installations/1/access_tokens"]
    store = Store(url)
    assert inspect(store.engine).get_table_names() == []
    store.migrate()
    store.close()
    assert "up to date" in (await run(DATABASE_URL=url))[1]


async def test_missing_permissions_and_events_are_named_with_where_to_add_them(github, run):
    github.record.manifest["default_permissions"] |= {"checks": "read", "contents": "write"}
    github.record.manifest["default_events"].remove("issue_comment")
    status, said = await run()
    assert status == 1 and "lacks checks: write\n" in said
    assert "not subscribed to issue_comment\n" in said
    assert "/organizations/acme/settings/apps/hunkwise-test/permissions" in said


async def test_an_installation_that_has_not_approved_a_permission_is_named(github, run):
    del github.record.installations[0]["permissions"]["merge_queues"]
    status, said = await run()
    assert status == 1 and "await approval on acme" in said


async def test_a_refused_token_is_a_fault_with_githubs_words(github, run):
    github.faults = [Fault("/access_tokens", 403, body={"message": "acme has an IP allow list"})]
    status, said = await run()
    assert status == 1 and "FAIL  token          acme: " in said
    assert "acme has an IP allow list" in said


async def test_a_misspelt_setting_is_named(run):
    assert "did you mean HUNKWISE_ALLOWED_OWNERS?" in (await run(HUNKWISE_ALLOWED_OWNER="a"))[1]


async def test_the_processes_are_compared_with_the_connection_limit(postgres_url, run):
    with ExitStack() as stack:
        admin = stack.enter_context(psycopg.connect(postgres_url, autocommit=True))
        admin.execute(f"ALTER DATABASE {admin.info.dbname} CONNECTION LIMIT 20")
        for number in range(1, 5):
            stack.enter_context(
                psycopg.connect(postgres_url, application_name=f"hunkwise {number}")
            )
            status, said = await run(DATABASE_URL=postgres_url)
            assert "19 connections left" in said and f"enough for 3, with {number} running" in said
            assert status == (number > 3)


async def test_warnings_alone_pass(github, run):
    github.record.installations = []
    github.record.log("last", 401)
    status, said = await run(DYNO="web.1", HUNKWISE_PUBLIC_URL="")
    assert status == 0 and "0 faults, 4 warnings" in said
    for remedy in ("/installations.", "WEBHOOK_SECRET", "HUNKWISE_PUBLIC_URL", "DATABASE_URL"):
        assert remedy in said


async def test_a_webhook_with_no_secret_is_a_fault(github, run):
    github.record.webhook_secret = None
    assert "FAIL  webhook        it has no secret" in (await run())[1]


async def test_another_apps_key_is_told_from_an_unreachable_github(github, run, tmp_path):
    save(tmp_path / ".hunkwise", replace(credentials(), app_id="7")).chmod(0o644)
    status, said = await run()
    assert status == 1 and "GITHUB_APP_ID (7)" in said and "chmod 600" in said
    save(tmp_path / ".hunkwise", credentials())
    github.faults = [Fault("/app$", 429)]
    assert "can be reached from here" in (await run())[1]


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"HUNKWISE_DATA_DIR": "empty"}, "hunkwise serve"),
        ({"GITHUB_APP_ID": "1"}, "GITHUB_WEBHOOK_SECRET"),
        ({"PORT": "many"}, "PORT"),
        ({"DATABASE_URL": "mysql://app:hunter2@db/x"}, "PostgreSQL or SQLite"),
        ({"DATABASE_URL": "postgres://app:hunter2@/x?host=/no/such/folder"}, "PostgreSQL runs"),
        ({"DATABASE_URL": "sqlite:///.hunkwise/credentials.json"}, "not a database"),
    ],
)
async def test_a_bad_setting_is_a_fault_with_a_remedy(run, variables, named):
    status, said = await run(**variables)
    assert status == 1 and named in said and "hunter2" not in said


def test_a_missing_grammar_and_a_query_that_does_not_fit_are_named(monkeypatch):
    python = languages()["python"]
    monkeypatch.setattr(grammars, "languages", lambda: {"python": python})
    assert [result.health for result in grammars.check_grammars()] == [Health.OK]
    broken = {
        "missing": replace(python, grammar="tree_sitter_absent:language"),
        "misfit": replace(python, label="Misfit", grammar="tree_sitter_toml:language"),
    }
    monkeypatch.setattr(grammars, "languages", lambda: broken)
    missing, misfit = grammars.check_grammars()
    assert missing.health is misfit.health is Health.FAILED
    assert "tree-sitter-absent" in missing.remedy and misfit.seen.startswith("Misfit: ")
