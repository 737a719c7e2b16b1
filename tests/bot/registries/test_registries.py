import gzip
import json
from datetime import UTC, datetime
from threading import Barrier, Event

import pytest

from bot import registries
from bot.registries import Registries, cache, client
from detectors.model import Config, Unknown
from detectors.needs import Ecosystem, Package, PackageRecord
from tests.bot.registries.standin import StandIn, deps_dev_package
from tests.support import places, scan_change

KIT, NPM_KIT = Package(Ecosystem.PYPI, "kit"), Package(Ecosystem.NPM, "@acme/kit")
KIT_PATH = "/v3/systems/pypi/packages/kit"
OLD, NEW = "2020-01-02T00:00:00Z", "2024-05-06T00:00:00.123456Z"


@pytest.fixture
def server():
    with StandIn() as running:
        yield running


def ask(server, package=KIT, **options):
    return Registries(deps_dev_url=server.url, **options).look_up([package])[package]


@pytest.mark.parametrize(
    ("package", "path"),
    [
        (KIT, "pypi/packages/kit"),
        (NPM_KIT, "npm/packages/%40acme%2Fkit"),
        (Package(Ecosystem.GO, "example.com/a/b"), "go/packages/example.com%2Fa%2Fb"),
        (Package(Ecosystem.MAVEN, "org.acme:kit"), "maven/packages/org.acme%3Akit"),
    ],
)
def test_deps_dev_gives_versions_and_the_first_date(server, package, path):
    document = deps_dev_package(package.ecosystem.upper(), package.name, {"2": NEW, "1": OLD})
    server.serve(f"/v3/systems/{path}", document)
    record = ask(server, package).value
    assert (record.exists, record.versions, record.authoritative) == (True, {"1", "2"}, False)
    assert record.first_published == datetime(2020, 1, 2, tzinfo=UTC)


def test_an_undated_release_may_be_the_oldest(server):
    server.serve(KIT_PATH, deps_dev_package("PYPI", "kit", {"1": None, "2": NEW}))
    assert ask(server).value.first_published is None


def test_a_configured_python_index_is_asked_instead(server):
    files = [{"filename": "kit-1.tar.gz", "upload-time": OLD}]
    server.serve("/simple/kit/", {"name": "kit", "files": files, "versions": ["1"]})
    record = ask(server, python_index=f"{server.url}/simple/").value
    assert (record.versions, record.authoritative) == ({"1"}, True)
    assert server.requests[0][1]["Accept"] == "application/vnd.pypi.simple.v1+json"


def test_an_index_that_lists_no_versions_disproves_none(server):
    server.serve("/kit/", {"name": "kit", "files": [{"filename": "kit-1.tar.gz"}]})
    record = ask(server, python_index=server.url).value
    assert record.exists and not record.authoritative


def test_npm_documents_and_unpublished_packages(server):
    server.serve("/@acme%2Fkit", {"versions": {"1.0.0": {}}, "time": {"created": OLD}})
    record = ask(server, NPM_KIT, npm_registry=server.url).value
    assert (record.versions, record.first_published.year) == ({"1.0.0"}, 2020)
    server.serve("/@acme%2Fkit", {"time": {"created": OLD, "unpublished": {"time": NEW}}})
    assert not ask(server, NPM_KIT, npm_registry=server.url).value.exists


def test_404_means_absent(server):
    assert not ask(server).value.exists


@pytest.mark.parametrize(
    ("status", "body"),
    [
        *((status, b"{}") for status in (200, 401, 403, 410, 429, 500, 503)),
        *((200, body) for body in (b"<html>", b"null", b"[" * 100_000, b"\xff")),
        (200, b'{"packageKey": {}, "versions": [1]}'),
    ],
    ids=lambda value: str(value)[:12],
)
def test_anything_else_is_unknown(server, status, body):
    server.answers[KIT_PATH] = (status, body, {})
    assert isinstance(ask(server), Unknown)


def test_a_silent_service_is_given_up_on(server):
    released = Event()
    server.answers[KIT_PATH] = lambda: (released.wait(30) and 404, b"", {})
    assert "in time" in ask(server, seconds=0.05).reason
    released.set()


def test_an_answer_is_bounded_after_unpacking(server, monkeypatch):
    monkeypatch.setattr(client, "ANSWER_BYTES", 10**6)
    server.answers[KIT_PATH] = (200, gzip.compress(b" " * 3 * 10**6), {"Content-Encoding": "gzip"})
    assert "more than 1 MB" in ask(server).reason


def test_redirects_stay_on_the_service(server):
    server.answers[KIT_PATH] = (301, b"", {"Location": "/moved"})
    server.serve("/moved", deps_dev_package("PYPI", "kit", {"1": OLD}))
    assert ask(server).value.exists
    with StandIn() as other:
        server.answers["/moved"] = (302, b"", {"Location": other.url})
        assert "another host" in ask(server).reason
        assert other.requests == []
    server.answers["/moved"] = (302, b"", {"Location": "/moved"})
    assert "too many" in ask(server).reason


@pytest.mark.parametrize("name", ["..", "a/../b", "//a", "a?b", "a#b", "a b", "", "a" * 999])
def test_an_odd_name_is_never_sent(server, name):
    assert isinstance(ask(server, Package(Ecosystem.NPM, name), npm_registry=server.url), Unknown)
    assert server.requests == []


def test_a_password_goes_to_its_index_and_into_no_message(server, caplog):
    caplog.set_level("DEBUG")
    index = server.url.replace("//", "//me:hunter2@")
    server.answers["/kit/"] = (302, b"", {"Location": f"{server.url}/again"})
    server.answers["/again"] = (500, b"", {})
    answers = [ask(server, python_index=address) for address in (index, f"{index}x")]
    assert [h["Authorization"] for _, h in server.requests] == ["Basic bWU6aHVudGVyMg=="] * 2
    assert all(isinstance(answer, Unknown) for answer in answers)
    assert "hunter2" not in f"{answers} {caplog.text}"


def test_look_ups_overlap(server):
    together = Barrier(4, timeout=15)
    packages = [Package(Ecosystem.PYPI, f"kit{number}") for number in range(4)]
    for number in range(4):
        server.answers[f"{KIT_PATH}{number}"] = lambda: (together.wait(), (404, b"", {}))[1]
    answers = Registries(deps_dev_url=server.url).look_up(packages)
    assert [answer.value.exists for answer in answers.values()] == [False] * 4


async def test_answers_are_cached_but_failures_are_not(server):
    asked = Registries(deps_dev_url=server.url)
    server.answers[KIT_PATH] = (503, b"", {})
    asked.look_up([KIT])
    server.answers[KIT_PATH] = (200, json.dumps({"packageKey": {}}).encode(), {})
    assert asked.look_up([KIT, KIT]) == asked.look_up([KIT])
    assert len(server.requests) == 2


def test_the_number_of_look_ups_is_bounded(server, monkeypatch):
    monkeypatch.setattr(registries, "PACKAGES", 1)
    answers = Registries(deps_dev_url=server.url).look_up([KIT, NPM_KIT])
    assert isinstance(answers[NPM_KIT], Unknown)
    assert server.paths == [KIT_PATH]


def test_the_cache_expires_and_evicts(monkeypatch):
    monkeypatch.setattr(cache, "CAPACITY", 30)
    now, record = [0.0], PackageRecord("deps.dev")
    kept = cache.Cache(lambda: now[0])
    kept.put(KIT, record)
    kept.put(NPM_KIT, record)
    assert (kept.get(KIT), kept.get(NPM_KIT)) == (None, record)
    now[0] += cache.SECONDS
    assert kept.get(NPM_KIT) is None


def test_a_scan_from_manifest_to_service(server):
    server.serve(KIT_PATH, deps_dev_package("PYPI", "kit", {"1": OLD}))
    report = scan_change(
        {"requirements.txt": "Kit==1.0\nMade_Up.Name\n"},
        config=Config(package_lookups=True),
        registries=Registries(deps_dev_url=server.url),
    )
    assert places(report) == ["requirements.txt:2"]
    made_up = "/v3/systems/pypi/packages/made-up-name"
    assert sorted(server.paths) == [KIT_PATH, f"{KIT_PATH}/versions/1", made_up]
