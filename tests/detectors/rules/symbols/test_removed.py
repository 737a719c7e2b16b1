import pytest

from bot.sources.local import LocalSource
from detectors.model import Unknown
from tests.detectors.rules.symbols.scans import (
    CARGO,
    GO_MOD,
    INVENTED,
    JAVA,
    PYPROJECT,
    REMOVED,
    messages,
)
from tests.detectors.rules.symbols.scans import report_on as report_of
from tests.detectors.rules.symbols.test_missing import notebook
from tests.support import places, unverified

GO_USER = 'package main\n\nimport "example.com/app/kit"\n\nvar x = kit.Old\n'
JAVA_KIT = "package com.acme.app.kit;\npublic class Kit {\n  public static void old() {}\n}\n"
JAVA_USER = "package com.acme.app;\nimport com.acme.app.kit.Kit;\nclass A { { Kit.old(); } }\n"
#: The defining file and its text, the line of the definition, its user, and any other files.
PROJECTS = [
    ("app/kit.py", "def old(): ...\n", 1, "app/a.py", "from .kit import old\n", {}),
    ("app/kit.py", "old = 1\n", 1, "a.py", "from app import kit\nkit.old\n", {}),
    ("kit.ts", "export type Old = 1;\n", 1, "a.ts", 'import type { Old } from "./kit";\n', {}),
    ("kit.js", "exports.old = 1;\n", 1, "a.js", 'const { old } = require("./kit");\n', {}),
    ("kit.ts", "export let old;\n", 1, "a.astro", '---\nimport { old } from "./kit";\n---\n', {}),
    ("kit.ts", "export let old;\n", 1, "a.mdx", 'import { old } from "./kit";\n\n# {old}\n', {}),
    ("kit.py", "old = 1\n", 1, "a.ipynb", notebook("from kit import old\n"), {}),
    ("kit/kit.go", "package kit\n\nvar Old = 1\n", 3, "main.go", GO_USER, GO_MOD),
    (
        "src/kit.rs",
        "pub fn old() {}\n",
        1,
        "src/main.rs",
        "mod kit;\nfn main() { kit::old() }\n",
        CARGO,
    ),
    (f"{JAVA}/kit/Kit.java", JAVA_KIT, 3, f"{JAVA}/A.java", JAVA_USER, {}),
]


def report_on(head, base, **options):
    return report_of([REMOVED, INVENTED], head, base, **options)


def renamed(text):
    return text.replace("old", "new").replace("Old", "New")


@pytest.mark.parametrize(("path", "text", "line", "user", "use", "others"), PROJECTS)
class TestInEachLanguage:
    def test_a_rename_is_reported_where_the_name_stood(self, path, text, line, user, use, others):
        report = report_on({path: renamed(text)}, {path: text, user: use} | others)
        assert places(report, "removed-symbol") == [f"{path}:{line}"] == places(report)
        assert user in messages(report)[0]

    def test_a_deletion_is_reported_at_the_import(self, path, text, line, user, use, others):
        report = report_on({}, {path: text, user: use} | others, delete=[path])
        assert [place.partition(":")[0] for place in places(report, "removed-symbol")] == [user]

    def test_a_rename_with_its_users_is_not(self, path, text, line, user, use, others):
        head = {path: renamed(text), user: renamed(use)}
        assert not places(report_on(head, {path: text, user: use} | others), "removed-symbol")


def test_a_user_is_found_through_a_barrel():
    base = {
        "kit/text.ts": "export const old = 1;\n",
        "kit/index.ts": 'export * from "./text";\n',
        "a.ts": 'import { old } from "./kit";\n',
    }
    report = report_on({"kit/text.ts": "export const fresh = 1;\n"}, base)
    assert messages(report) == ["`old` is gone from here, but is still used at `a.ts:1`."]


def test_dropping_a_wildcard_re_export_is_reported():
    base = {
        "app/__init__.py": "from .kit import *\nx = 1\n",
        "app/kit.py": "old = 1\n",
        "a.py": "from app import old\n",
    }
    assert places(report_on({"app/__init__.py": "x = 1\n"}, base)) == ["app/__init__.py:1"]


def test_a_module_may_be_left_with_no_export():
    base = {
        "kit.ts": 'import "x";\nexport const old = 1;\n',
        "a.ts": 'import { old } from "./kit";',
    }
    assert places(report_on({"kit.ts": 'import "x";\n'}, base)) == ["kit.ts:1"]


def test_dropping_a_default_export_is_reported():
    base = {"kit.ts": "export default 1;\n", "a.ts": 'import one from "./kit";\n'}
    assert places(report_on({"kit.ts": "export const one = 1;\n"}, base)) == ["kit.ts:1"]


@pytest.mark.parametrize(
    "head",
    [
        {"app/kit.py": "from app.text import old\n", "app/text.py": "old = 1\n"},
        {"app/kit.py": "from app.text import *\n", "app/text.py": "old = 1\n"},
        {"app/kit.py": "def __getattr__(name): ...\n"},
    ],
)
def test_a_name_that_still_resolves_is_not_removed(head):
    base = {"app/__init__.py": "", "app/kit.py": "old = 1\n", "app/a.py": "from .kit import old\n"}
    assert not places(report_on(head, base | PYPROJECT))


def test_a_module_may_become_a_package():
    base = {"app/__init__.py": "", "app/kit.py": "old = 1\n", "app/a.py": "from .kit import old\n"}
    head = {"app/kit/__init__.py": "old = 1\n"}
    assert not places(report_on(head, base | PYPROJECT, delete=["app/kit.py"]))


def test_one_deletion_does_not_flood_the_report():
    base = {"kit.py": "old = 1\n"} | {f"a{n:02}.py": "import kit\n" for n in range(30)}
    found = messages(report_on({}, base, delete=["kit.py"]))
    assert len(found) == 10
    assert found[0].endswith("So do 29 other files.")


def test_a_namesake_from_another_module_is_no_user():
    base = {"kit.py": "old = 1\n", "other.py": "old = 2\n", "a.py": "from other import old\n"}
    assert not places(report_on({"kit.py": "new = 1\n"}, base))


def test_the_repository_is_searched_only_when_something_was_removed(monkeypatch):
    monkeypatch.setattr(LocalSource, "search", lambda *_: Unknown("it is too large"))
    base = {"kit.py": "old = 1\n", "a.py": "from kit import old\n"}
    assert not unverified(report_on({"kit.py": "old = 2\n"}, base))
    report = report_on({"kit.py": "new = 1\n"}, base)
    assert not places(report)
    assert "it is too large" in unverified(report)[0].reason


def test_a_name_taken_straight_from_a_require_is_a_use():
    base = {"kit.js": "exports.old = 1;\n", "a.js": 'const x = require("./kit").old;\n'}
    assert places(report_on({"kit.js": "exports.new = 1;\n"}, base)) == ["kit.js:1"]


def test_a_java_class_renamed_without_its_file_is_gone():
    path, user = f"{JAVA}/kit/Kit.java", f"{JAVA}/A.java"
    head = {path: JAVA_KIT.replace("class Kit", "class Tools")}
    report = report_on(head, {path: JAVA_KIT, user: JAVA_USER})
    assert places(report, "removed-symbol") == [f"{path}:2"] == places(report)


def test_a_removal_is_one_finding_even_where_the_stale_import_was_edited():
    base = {"kit.py": "old = other = 1\n", "a.py": "from kit import old\n"}
    head = {"kit.py": "other = 1\n", "a.py": "from kit import old, other\n"}
    assert places(report_on(head, base)) == ["kit.py:1"]


def test_dropping_one_of_several_wildcards_is_reported_where_it_stood():
    stars = 'export * from "./a";\nexport const x = 1;\nexport * from "./b";\nexport const y = 1;\n'
    base = {"kit.ts": stars, "a.ts": "export {};\n", "b.ts": "export const old = 1;\n"}
    base["main.ts"] = 'import { old } from "./kit";\n'
    head = {"kit.ts": stars.replace('export * from "./b";\n', "")}
    assert places(report_on(head, base)) == ["kit.ts:3"]


@pytest.mark.parametrize("moved_to", ["vendor/kit.py", "app/kit.py.bak", "app/kit.txt"])
def test_a_module_that_moves_out_of_the_scan_is_gone(moved_to):
    base = {"app/__init__.py": "", "app/kit.py": "old = 1\n", "a.py": "from app.kit import old\n"}
    report = report_on({moved_to: "old = 1\n"}, base, renames={moved_to: "app/kit.py"})
    assert places(report, "removed-symbol") == ["a.py:1"]


def test_an_import_of_a_deleted_module_is_asked_about_once():
    types = "export type B = 1;\n"
    base = {
        "kit/index.ts": 'export const a = 1;\nexport * from "./types";\n',
        "kit/types.ts": types,
        "a.ts": 'import { B, a } from "./kit/index";\n',
    }
    moved = {"new/types.ts": "kit/types.ts"}
    head = {"new/types.ts": types}
    [message] = messages(report_of([REMOVED], head, base, delete=["kit/index.ts"], renames=moved))
    assert "`kit/index.ts`, which the change deletes" in message
