import json

import pytest

from detectors.model import Unknown
from tests.detectors.packages.lock_files import lock
from tests.support import MemoryTree, scan_change

EMPTY = {"package.json": "{}\n"}
PIP = {"requirements.txt": "attrs\n"}


def package(name="left-pad", table="dependencies", **rest):
    return {"package.json": json.dumps({table: {name: "^1.0.0"}} | rest)}


def unused(head, base):
    return [f for f in scan_change(head, base).analysis.findings if f.rule == "unused-dependency"]


@pytest.mark.parametrize(
    ("path", "before", "entry", "user", "use"),
    [
        ("requirements.txt", "attrs\n", "PyYAML\n", "a.py", "import yaml\n"),
        ("Cargo.toml", "[dependencies]\n", 'serde-json = "1"\n', "a.rs", "use serde_json::A;\n"),
        ("go.mod", "module m\n", "require a.dev/b v1.0.0\n", "a.go", 'import "a.dev/b/c"\n'),
    ],
)
def test_each_ecosystem(path, before, entry, user, use):
    (found,) = unused({path: before + entry}, {path: before})
    assert (found.path, found.line, list(found.doubts)) == (path, 2, [])
    assert unused({path: before + entry}, {path: before, user: use}) == []


def test_prose_and_locks_use_nothing():
    head = package() | lock("npm", {"left-pad": "1.0.0"}) | {"README.md": "Uses left-pad.\n"}
    assert [each.question for each in unused(head, EMPTY)] == ["What needs `left-pad` at run time?"]


@pytest.mark.parametrize(
    ("head", "base"),
    [
        (package(table="devDependencies"), EMPTY),
        (package("@types/node"), EMPTY),
        (package("postinstall-postinstall"), EMPTY),
        (package(scripts={"wide": "left-pad a"}), EMPTY),
        (package(), EMPTY | {"app.yml": "plugins: [left-pad]\n"}),
        (package(), EMPTY | {"a.css": '@import "left-pad/a.css";\n'}),
        (package(), EMPTY | lock("npm", {"left-pad": "1.0.0"})),
        (package(), {}),
        ({"requirements.txt": "attrs\npsycopg2\n"}, PIP),
        ({"requirements.txt": "attrs\nnumpy<2\n"}, PIP),
    ],
)
def test_what_may_be_needed_unimported(head, base):
    assert unused(head, base) == []


def test_a_package_whose_modules_are_not_known_is_a_signal():
    (found,) = unused({"requirements.txt": "attrs\ntidy-kit-nine\n"}, PIP)
    assert list(found.doubts) == ["other-name"]


@pytest.mark.parametrize(("path", "is_reported"), [("demo.gif", True), ("app.yml", False)])
def test_an_unreadable_file_could_be_the_user_unless_it_is_an_image(monkeypatch, path, is_reported):
    read = MemoryTree.read

    def lacking(tree, paths):
        answers = zip(paths, read(tree, paths), strict=True)
        return [Unknown("it is missing") if each == path else answer for each, answer in answers]

    monkeypatch.setattr(MemoryTree, "read", lacking)
    assert bool(unused(package(), EMPTY | {path: "a"})) is is_reported
