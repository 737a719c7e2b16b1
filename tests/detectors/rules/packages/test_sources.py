import pytest

from detectors.model import Severity
from tests.detectors.packages.lock_files import TOOLS, lock
from tests.support import facts, scan_change

KIT = {"kit": "1.2.3"}
OTHER = "mirror.example.net"


def sources(head, base=None):
    return facts(scan_change(head, base), "dependency-source")


@pytest.mark.parametrize("tool", TOOLS)
def test_a_new_host_in_each_lock(tool):
    head = lock(tool, KIT | {"pad": "1.0.0"}, host=OTHER)
    (fact,) = sources(head, lock(tool, KIT))
    assert fact.message == f"The lock now takes `kit` and 1 other package from `{OTHER}`."


@pytest.mark.parametrize("tool", TOOLS)
def test_another_hash_in_each_lock(tool):
    head = lock(tool, KIT, digest="bbbbbbbb")
    (fact,) = sources(head, lock(tool, KIT))
    assert fact.message == "`kit 1.2.3` keeps its version in the lock, but has another hash."
    assert "bbbbbbbb" in head[fact.path].split("\n")[fact.line - 1]


@pytest.mark.parametrize("tool", TOOLS)
def test_a_bump_and_a_new_lock_are_quiet(tool):
    assert sources(lock(tool, {"kit": "1.2.4"}, digest="bbbb"), lock(tool, KIT)) == []
    assert sources(lock(tool, KIT)) == []


def test_a_hash_of_another_algorithm_is_no_change():
    head = lock("yarn", KIT, digest="bbbb")
    assert sources(head, {"yarn.lock": lock("yarn", KIT)["yarn.lock"].replace("512", "1")}) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("requirements.txt", "--extra-index-url {}\nkit\n"),
        ("pyproject.toml", '[[tool.uv.index]]\nurl = "{}"\n'),
        ("pip.conf", "[global]\nindex-url = {}\n"),
        (".npmrc", "@acme:registry={}\n"),
        (".yarnrc.yml", "npmRegistryServer: {}\n"),
        (".cargo/config.toml", '[registries.own]\nindex = "{}"\n'),
        ("Gemfile", 'source "{}"\n'),
        ("build.gradle", "repositories {{ maven {{ url '{}' }} }}\n"),
        ("pom.xml", "<project><repositories><a><url>{}</url></a></repositories></project>"),
        ("NuGet.config", '<a><packageSources><add key="a" value="{}"/></packageSources></a>'),
        ("composer.json", '{{"repositories": [{{"url": "{}"}}]}}'),
    ],
)
def test_a_new_index_is_named_without_its_login(path, text):
    old, new = (text.format(f"https://sam:hunter2@{OTHER}/{end}") for end in "ab")
    (fact,) = sources({path: new})
    assert f"`{OTHER}`" in fact.message and "hunter2" not in repr(fact)
    assert sources({path: new}, {path: old}) == []


def test_a_look_alike_of_the_public_index_is_a_new_host():
    assert sources({".npmrc": "registry=https://registry.npmjs.example/\n"})


def test_a_move_from_a_mirror_to_the_public_index_is_low(monkeypatch):
    monkeypatch.setattr("detectors.packages.addresses.Ecosystem", ["example"])
    public = "example.org"
    mirrored, moved = (lock("yarn", KIT, host=host) for host in (OTHER, public))
    assert [fact.level for fact in sources(moved, mirrored)] == [Severity.LOW]
    assert [fact.level for fact in sources(mirrored, moved)] == [Severity.HIGH]
