import json

import pytest

from detectors import limits
from detectors.packages.readers import read
from tests.detectors.packages.lock_files import lock, manifest
from tests.support import commit, places, scan_change, scan_payload, unverified

TOOLS = ["npm", "npm 1", "pnpm", "yarn", "berry", "bun", "uv", "poetry", "cargo", "bundler"]
ONE, NEWER = {"kit": "1.2.3"}, {"kit": "2.0.0"}
TWO = ONE | {"pad": "3.0.0"}


def project(tool, packages):
    files = manifest(tool, packages) | lock(tool, packages)
    if tool == "poetry":
        digest = read("pyproject.toml", files["pyproject.toml"]).content_hashes[0]
        files["poetry.lock"] = files["poetry.lock"].replace('hash = "0"', f'hash = "{digest}"')
    return files


def drift(head, base):
    return [f for f in scan_change(head, base).analysis.findings if f.rule == "lock-drift"]


def edited(files, path, old, new):
    assert old in files[path]
    return {path: files[path].replace(old, new)}


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize(("packages", "name"), [(TWO, "pad"), (NEWER, "kit")])
def test_a_manifest_that_leaves_its_lock_behind(tool, packages, name):
    head = manifest(tool, packages)
    (found,) = drift(head, project(tool, ONE))
    assert name in found.message and not found.doubts
    assert name in head[found.path].split("\n")[found.line - 1]
    assert drift(project(tool, packages), project(tool, ONE)) == []


@pytest.mark.parametrize(
    "tool", ["npm", "pnpm", "berry", "bun", "uv", "poetry", "cargo", "bundler"]
)
def test_a_removal_that_the_lock_missed(tool):
    (found,) = drift(manifest(tool, ONE), project(tool, TWO))
    assert found.path in manifest(tool, ONE)


@pytest.mark.parametrize("tool", TOOLS)
def test_a_lock_that_leaves_its_manifest_behind(tool):
    (found,) = drift(lock(tool, NEWER), project(tool, ONE))
    assert found.path in lock(tool, NEWER)


@pytest.mark.parametrize("tool", TOOLS)
def test_an_old_disagreement_is_not_the_changes(tool):
    assert drift(manifest(tool, {"kit": "3.0.0"}), project(tool, ONE) | manifest(tool, NEWER)) == []


@pytest.mark.parametrize("tool", TOOLS)
@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(tool, encoding):
    def saved(files):
        return {p: text.replace("\n", "\r\n").encode(encoding) for p, text in files.items()}

    (clean,) = drift(manifest(tool, TWO), project(tool, ONE))
    (found,) = drift(saved(manifest(tool, TWO)), saved(project(tool, ONE)))
    assert (found.line, found.message) == (clean.line, clean.message)


@pytest.mark.parametrize(
    ("tool", "path", "old", "new"),
    [
        ("npm", "package.json", "1.0.0", "1.1.0"),
        ("cargo", "Cargo.toml", "1.0.0", "1.1.0"),
        ("uv", "pyproject.toml", "1.0.0", "1.1.0"),
        ("uv", "pyproject.toml", ">=3.11", ">=3.12"),
        ("pnpm", "package.json", '"dependencies"', '"devDependencies"'),
        ("pnpm", "package.json", "^1.2.3", "latest"),
    ],
)
def test_what_else_a_lock_records(tool, path, old, new):
    base = project(tool, ONE)
    assert [each.path for each in drift(edited(base, path, old, new), base)] == [path]


@pytest.mark.parametrize(
    ("tool", "path", "old", "new"),
    [
        ("uv", "pyproject.toml", "kit>=1.2.3", "Kit >= 1.2.3.0"),
        ("cargo", "Cargo.toml", "^1.2.3", "1.1"),
        ("bundler", "Gemfile", "~> 1.2.3", "~>1.2.3"),
        ("bundler", "Gemfile", "\n", '\ngem "pad" if ENV["PAD"]\n'),
        ("pnpm", "package.json", "1.0.0", "1.1.0"),
        ("npm", "package.json", '"name"', '"peerDependencies": {"pad": "*"}, "name"'),
    ],
)
def test_edits_that_leave_a_lock_valid(tool, path, old, new):
    base = project(tool, ONE)
    assert drift(edited(base, path, old, new), base) == []


def test_a_workspaces_member_and_an_outsider():
    base = project("pnpm", ONE) | {"pnpm-workspace.yaml": "packages: ['packages/*']\n"}
    text = json.dumps({"name": "ui", "dependencies": {"pad": "^3"}})
    (found,) = drift({"packages/ui/package.json": text}, base)
    assert "has no record of `packages/ui/package.json`" in found.message
    assert drift({"site/package.json": text}, base) == []
    own = lock("pnpm", ONE)["pnpm-lock.yaml"], manifest("pnpm", ONE)["package.json"]
    paths = ("packages/ui/pnpm-lock.yaml", "packages/ui/package.json")
    assert drift(dict(zip(paths, own, strict=True)), base) == []


def test_a_crate_that_inherits_its_range():
    top = '[workspace]\nmembers = ["app"]\n[workspace.dependencies]\nkit = "1"\n'
    member = '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\nkit.workspace = true\n'
    base = lock("cargo", ONE) | {"Cargo.toml": top, "app/Cargo.toml": member}
    (found,) = drift(edited(base, "Cargo.toml", '"1"', '"2"'), base)
    assert (found.path, found.line) == ("Cargo.toml", 4)


def test_a_lock_that_the_project_gave_up_is_a_signal():
    (found,) = drift(project("yarn", TWO), project("yarn", ONE) | lock("npm", ONE))
    assert list(found.doubts) == ["other-lock"]


def test_a_malformed_lock_is_not_verified():
    report = scan_change(manifest("npm", NEWER), project("npm", ONE) | {"package-lock.json": "{"})
    assert not report.analysis.findings
    assert any("not compared with its manifests" in gap.reason for gap in unverified(report))


def test_a_lock_past_the_limit_is_not_verified(tmp_path):
    base = commit(tmp_path, project("npm", ONE))
    padded = lock("npm", TWO)["package-lock.json"] + " " * limits.BULKY_BYTES
    commit(tmp_path, manifest("npm", NEWER) | {"package-lock.json": padded})
    payload = scan_payload(tmp_path, "--base", base, "--head", "HEAD")
    said = json.dumps(payload)
    assert "not compared with its manifests: larger than the limit" in said
    assert "sources and hashes were not compared" in said and not payload["findings"]


@pytest.mark.parametrize(("asker", "doubts"), [("packages/server", []), (None, ["only-locked"])])
def test_what_only_a_sibling_declares_is_undeclared(asker, doubts):
    packages = {"": {}, "packages/ui": {}, "node_modules/kit": {"version": "1.0.0"}}
    packages |= {asker: {"dependencies": {"kit": "^1"}}} if asker else {}
    base = {
        "packages/ui/package.json": '{"name": "ui", "dependencies": {}}',
        "package-lock.json": json.dumps({"packages": packages}),
    }
    (found,) = scan_change({"packages/ui/a.js": 'import "kit";\n'}, base).analysis.findings
    assert (found.rule, list(found.doubts)) == ("undeclared-dependency", doubts)


def test_a_conflict_that_the_change_leaves_in_a_lock_is_asked_about():
    lock = '{\n"lockfileVersion": 3,\n%s"packages": {}\n}\n'
    conflict = lock % '<<<<<<< HEAD\n"name": "a",\n=======\n"name": "b",\n>>>>>>> main\n'
    base = {"package.json": "{}\n", "package-lock.json": lock % ""}
    report = scan_change({"package-lock.json": conflict}, base)
    assert places(report, "lock-drift") == ["package-lock.json:3"]
    later = scan_change(
        {"package-lock.json": f"{conflict}\n"}, base | {"package-lock.json": conflict}
    )
    assert places(later, "lock-drift") == []
