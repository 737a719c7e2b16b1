import pytest

from detectors.model import Severity
from tests.detectors.packages.lock_files import lock
from tests.support import facts, scan_change

NPM = ("package.json", '{{"dependencies": {{"kit": "{}"}}}}\n')
PIP = ("requirements.txt", "kit{}\n")
CARGO = ("Cargo.toml", '[dependencies]\nkit = "{}"\n')
GO = ("go.mod", "module m\nrequire a.dev/kit{}\n")
GRADLE = ("build.gradle", "api 'g:kit:{}'\n")
GEM = ("Gemfile", 'gem "kit", "{}"\n')
NUGET = ("a.csproj", '<PackageReference Include="Kit" Version="{}"/>\n')
COMPOSER = ("composer.json", '{{"require": {{"a/kit": "{}"}}}}\n')


def changed(head, base):
    return facts(scan_change(head, base), "dependency-changed")


@pytest.mark.parametrize(
    ("form", "old", "new", "said"),
    [
        (NPM, "^1.2.0", "^2.0.0", "goes to a new major version"),
        (NPM, "^1.2.0", "^1 || ^2", "now allows a new major version"),
        (NPM, "1.2.0", "^1.2.0", "is no longer pinned"),
        (NPM, "1.2.0", "github:a/kit#main", "is no longer pinned"),
        (NPM, "^1.2.0", "latest", "loses its upper bound"),
        (PIP, "==1.3", "==1.2.9", "is downgraded"),
        (NPM, "^2.1.3", "^2.0.0", "now asks for an older release"),
        (PIP, "==1.3", "", "is no longer pinned"),
        (CARGO, "0.3", "0.4", "goes to a new 0.x series"),
        (CARGO, "0.3", "1.0", "goes to a new major version"),
        (GO, " v1.9.0", "/v2 v2.0.0", "goes to a new major version"),
        (GRADLE, "4.1", "5.0", "goes to a new major version"),
        (GEM, "~> 6.1", "~> 7.0", "goes to a new major version"),
        (NUGET, "8.0.1", "8.0.0", "is downgraded"),
        (COMPOSER, "^6.4", "^7.0", "goes to a new major version"),
        (PIP, ">=1.2", ">=2", "now needs a later major version"),
        (NPM, "^1.2.0", "^1.9.0", None),
        (PIP, "==0.3.1", "==0.4.0", None),
        (PIP, "==2024.2.2", "==2025.1.31", None),
        (PIP, ">=1.2", "==1.3", None),
        (PIP, ">=1.2", ">=1.1", None),
        (CARGO, "0.3.1", "0.3.2", None),
        (GO, " v1.9.0 // indirect", " v1.8.0 // indirect", None),
    ],
)
def test_steps_and_routine_bumps(form, old, new, said):
    path, text = form
    found = changed({path: text.format(new)}, {path: text.format(old)})
    assert [said in fact.message for fact in found] == ([True] if said else [])


@pytest.mark.parametrize(
    "entry",
    ["{ workspace = true }", '{ git = "g", tag = "v1" }', '{ path = "kit", version = "2" }'],
)
def test_a_version_that_is_set_elsewhere_is_not_dropped(entry):
    base = {"Cargo.toml": '[dependencies]\nkit = "1"\n'}
    assert changed({"Cargo.toml": f"[dependencies]\nkit = {entry}\n"}, base) == []


def test_a_development_package_is_low():
    (fact,) = changed({"requirements-dev.txt": "kit==2\n"}, {"requirements-dev.txt": "kit==1\n"})
    assert fact.level is Severity.LOW


def test_only_a_direct_dependencys_step_in_the_lock_is_told():
    base = {"pyproject.toml": '[tool.poetry.dependencies]\nkit = "*"\npad = "*"\n'}
    before = lock("poetry", {"kit": "1.0.0", "pad": "1.2.3", "inner": "1.0.0"})
    after = lock("poetry", {"kit": "2.0.0", "pad": "1.3", "inner": "2.0.0"})
    (fact,) = changed(after, base | before)
    assert fact.message == "`kit` goes to a new major version, from `1.0.0` to `2.0.0` in the lock."
    assert (fact.path, fact.line) == ("poetry.lock", 2)


def test_a_package_that_is_released_in_the_same_change_is_routine():
    def release(version, name):
        own = f'{{"name": "{name}", "version": "{version}"}}\n'
        return {"package.json": own, "app/package.json": NPM[1].format(version)}

    assert not changed(release("2.0.0", "kit"), release("1.0.0", "kit"))
    assert changed(release("2.0.0", "shop"), release("1.0.0", "shop"))
