import json

import pytest

from detectors.model import Proposal, Severity, Tier
from tests.detectors.rules.symbols.scans import (
    CARGO,
    GO_MOD,
    JAVA,
    PYPROJECT,
    messages,
)
from tests.detectors.rules.symbols.test_removed import JAVA_KIT, renamed, report_on
from tests.support import places, scan_change


def npm(**fields):
    return {"package.json": json.dumps({"name": "app", "main": "dist/index.js", **fields})}


POM = {"pom.xml": "<project><groupId>com.acme</groupId><artifactId>app</artifactId></project>"}
LIBRARIES = [
    ("app/__init__.py", "from .kit import old\n", PYPROJECT | {"app/kit.py": "old = new = 1\n"}),
    ("src/index.ts", "export const old = 1;\n", npm()),
    ("src/kit.ts", "export const old = 1;\n", npm() | {"src/index.ts": 'export * from "./kit";'}),
    ("kit.go", "package app\n\nfunc Old() {}\n", GO_MOD),
    ("src/kit.rs", "pub fn old() {}\n", CARGO | {"src/lib.rs": "pub mod kit;\n"}),
    (f"{JAVA}/kit/Kit.java", JAVA_KIT, POM),
]
NOT_PUBLISHED = [
    ("app/__init__.py", "from .kit import old\n", {"app/kit.py": "old = new = 1\n"}),
    ("app/kit.py", "old = 1\n", PYPROJECT | {"app/__init__.py": ""}),
    ("src/index.ts", "export const old = 1;\n", npm(private=True)),
    ("src/kit.ts", "export const old = 1;\n", npm() | {"src/index.ts": "export {};\n"}),
    ("internal/kit/kit.go", "package kit\n\nfunc Old() {}\n", GO_MOD),
    ("src/kit.rs", "pub fn old() {}\n", CARGO | {"src/lib.rs": "mod kit;\n"}),
    ("src/lib.rs", "pub(crate) fn old() {}\n", CARGO),
]


@pytest.mark.parametrize(("path", "text", "others"), LIBRARIES)
def test_a_library_is_asked_about_an_export_that_it_drops(path, text, others):
    [finding] = report_on({path: renamed(text)}, {path: text} | others).analysis.findings
    assert (finding.rule, finding.path) == ("dropped-export", path)
    assert (finding.severity, finding.tier) == (Severity.MEDIUM, Tier.PROMPT)


@pytest.mark.parametrize(("path", "text", "others"), NOT_PUBLISHED)
def test_what_no_outsider_could_import_may_go(path, text, others):
    assert not places(report_on({path: renamed(text)}, {path: text} | others))


@pytest.mark.parametrize(
    ("title", "asked"),
    [
        ("[docs] tidy up", 1),
        ("A non-breaking rename", 1),
        ("[BREAKING] rename", 0),
        ("refactor(kit)!: rename", 0),
    ],
)
def test_names_shared_between_modules_get_one_question_unless_declared(title, asked):
    changed = {"app/kit.py": "_old = old_too = 1\n", "app/a.py": "from .kit import _old, old_too\n"}
    head = {path: renamed(text) for path, text in changed.items()}
    base = changed | PYPROJECT | {"app/__init__.py": ""}
    found = messages(report_on(head, base, proposal=Proposal(title)))
    assert len(found) == asked
    assert all("`_old` and `old_too`" in message for message in found)


def tiers(head, base):
    return [finding.tier for finding in report_on(head, base).analysis.findings]


def test_a_name_that_the_entry_point_still_offers_has_not_been_dropped():
    index = {"src/index.ts": 'export * from "./a";\nexport * from "./b";\n'}
    base = npm() | index | {"src/a.ts": "export type Old = 1;\n", "src/b.ts": "export {};\n"}
    assert not tiers({"src/a.ts": base["src/b.ts"], "src/b.ts": base["src/a.ts"]}, base)


def test_a_catch_all_export_makes_no_entry_point_of_every_file():
    files = {
        "src/a.ts": "export const old = 1;\n",
        "src/b.ts": 'import { old } from "./a";\nold;\n',
    }
    head = {path: renamed(text) for path, text in files.items()}
    assert tiers(head, files | npm(exports={"./*": "./*"})) == [Tier.SIGNAL]


@pytest.mark.parametrize(("package", "tier"), [("app", Tier.PROMPT), ("tools", Tier.SIGNAL)])
def test_a_program_offers_only_the_package_that_bears_its_name(package, tier):
    manifest = {"pyproject.toml": '[project]\nname = "app"\n[project.scripts]\napp = "main:run"\n'}
    path, text = f"{package}/__init__.py", '__all__ = ["old"]\nold = 1\n'
    assert tiers({path: renamed(text)}, manifest | {path: text}) == [tier]


def test_the_end_of_a_deprecation_is_a_signal():
    base = {"app/__init__.py": '__all__ = ["old"]\n@deprecated("soon")\ndef old(): ...\n'}
    assert tiers({"app/__init__.py": "__all__ = []\n"}, base | PYPROJECT) == [Tier.SIGNAL]


@pytest.mark.parametrize(("mark", "tier"), [("", Tier.PROMPT), ("@Experimental\n", Tier.SIGNAL)])
def test_an_experimental_class_promises_nothing(mark, tier):
    path, text = f"{JAVA}/kit/Kit.java", JAVA_KIT.replace("public class", f"{mark}public class")
    pom = "<project><groupId>com.acme</groupId><artifactId>app</artifactId></project>"
    assert tiers({path: renamed(text)}, {path: text, "pom.xml": pom}) == [tier]


def test_a_program_offers_only_what_its_front_package_does():
    manifest = {"pyproject.toml": '[project]\nname = "app"\n[project.scripts]\napp = "main:run"\n'}
    path, text = "app/routes/__init__.py", '__all__ = ["old"]\nold = 1\n'
    base = manifest | {path: text, "app/__init__.py": ""}
    assert tiers({path: renamed(text)}, base) == [Tier.SIGNAL]


FRONT = PYPROJECT | {"app/__init__.py": '__all__ = ["score"]\nscore = 1\n'}


@pytest.mark.parametrize(
    ("proposal", "others", "expected"),
    [
        (Proposal("Remove score", "This drops `score`."), {}, [Tier.PROMPT]),
        (Proposal("Release v2.0.0"), {"CHANGELOG.md": "- Removed `score`.\n"}, [Tier.PROMPT]),
        (Proposal("Redesign"), {"app/b.py": "print()\n" * 300}, [Tier.PROMPT]),
        (Proposal("Tidy up", "BREAKING CHANGE: `score` is gone."), {}, []),
    ],
)
def test_only_a_declared_breaking_change_excuses_it(proposal, others, expected):
    report = report_on({"app/__init__.py": "__all__ = []\n"} | others, FRONT, proposal=proposal)
    assert [finding.tier for finding in report.analysis.findings] == expected


def doubts(head, base):
    [finding] = report_on(head, base).analysis.findings
    return finding.doubts


@pytest.mark.parametrize(("fields", "expected"), [({}, ("unpublished",)), ({"homepage": "a"}, ())])
def test_a_workspace_member_is_a_library_only_if_it_is_published(fields, expected):
    manifest = json.dumps({"name": "kit", "main": "src/index.ts", **fields})
    base = {"package.json": "{}", "kit/package.json": manifest}
    base["kit/src/index.ts"] = "export const score = 1;\n"
    assert doubts({"kit/src/index.ts": "export const rate = 1;\n"}, base) == expected


def test_the_library_target_of_a_program_may_be_its_own():
    base = CARGO | {"src/lib.rs": "pub fn score() {}\n", "src/main.rs": "fn main() {}\n"}
    assert doubts({"src/lib.rs": "pub fn rate() {}\n"}, base) == ("program",)


def test_a_shared_name_that_only_moves_is_in_doubt():
    base = FRONT | {"app/kit.py": "def old(): ...\n", "app/a.py": "from .kit import old\n"}
    head = {
        "app/kit.py": "",
        "app/text.py": "def old(): ...\n",
        "app/a.py": "from .text import old\n",
    }
    assert doubts(head, base) == ("moved",)


def test_a_change_cannot_excuse_itself_by_going_private():
    base = npm() | {"src/index.ts": "export const old = 1;\n"}
    assert doubts(npm(private=True) | {"src/index.ts": "export {};\n"}, base) == ()


def test_a_package_with_no_entry_point_has_no_importers():
    files = {"a.js": "export const old = 1;\n", "b.js": 'import { old } from "./a";\nold;\n'}
    head = {path: renamed(text) for path, text in files.items()}
    assert not tiers(head, files | {"package.json": '{"name": "app"}'})


def test_a_package_of_another_project_in_the_repository_is_not_the_librarys():
    path = "tools/site/pages/__init__.py"
    assert not tiers({path: ""}, FRONT | {path: FRONT["app/__init__.py"]})


@pytest.mark.parametrize("top", [{}, {"__init__.py": ""}])
@pytest.mark.parametrize(("package", "doubts"), [("core", ("program",)), ("shop_core", ())])
def test_a_server_is_no_library_unless_its_package_bears_its_name(top, package, doubts):
    manifest = '[project]\nname = "shop-core"\ndependencies = ["uvicorn"]\n'
    path, text = f"{package}/marks.py", '__all__ = ["{0}"]\ndef {0}():\n    return 1\n'
    base = {"pyproject.toml": manifest, f"{package}/__init__.py": "", path: text.format("score")}
    findings = scan_change({path: text.format("rate")}, base | top).analysis.findings
    assert [each.doubts for each in findings if each.rule == "dropped-export"] == [doubts]
