"""What the rest of a repository shows about an import or a dependency."""

import pytest

from tests.support import asked, scan_change


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("config/importmap.rb", 'pin "dayjs", to: "dayjs.js"\n'),
        ("deno.json", '{"imports": {"dayjs/": "npm:/dayjs/"}}\n'),
    ],
)
def test_an_import_map_declares_a_package(path, text):
    base = {"package.json": '{"dependencies": {"zod": "*"}}', path: text}
    assert asked({"a.js": 'import "dayjs";\n'}, base) == []
    assert asked({"a.js": 'import "axios";\n'}, base) == ["undeclared-dependency"]


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("#[diagnostic::do_not_recommend]\nimpl A for B {}\n", "diagnostic", "kit"),
        ("#[case::empty(0)]\nfn a() {}\n", "case", "kit"),
        (
            "pub use std::fs;\nmod tests {\nuse super::*;\npub fn a() { fs::read(); }\n}\n",
            "{ fs",
            "{ kit",
        ),
        ("pub fn a() {\n    mod kit {}\n    kit::read();\n}\n", "mod kit", "mod other"),
        ("pub use std::prelude::*;\npub fn a() { kit::read(); }\n", "prelude::*", "fs"),
    ],
)
def test_not_every_rust_path_starts_with_a_crate(text, old, new):
    base = {"Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n'}
    assert asked({"src/lib.rs": text}, base) == []
    assert asked({"src/lib.rs": text.replace(old, new)}, base) == ["undeclared-dependency"]


def test_a_fixture_may_supply_what_only_a_tests_body_imports():
    base = {"requirements.txt": "attrs\n"}
    assert asked({"test_a.py": "import kit\nkit.a()\n"}, base) == ["undeclared-dependency"]
    assert asked({"test_a.py": "def test_a():\n    import kit\n    kit.a()\n"}, base) == []


def test_a_lock_file_may_hold_only_the_types():
    head, base = (
        {"a.ts": 'import type { A } from "kit";\nlet a: A;\n'},
        {"package.json": '{"name": "a"}'},
    )
    assert asked(head, base) == ["undeclared-dependency"]
    assert asked(head, base | {"yarn.lock": '"@types/kit@^1":\n'}) == []


def test_a_script_that_depends_on_its_project_has_the_projects_dependencies():
    base = {"pyproject.toml": '[project]\nname = "app"\ndependencies = ["rich"]\n'}
    script = '# /// script\n# dependencies = ["{}"]\n# ///\nimport rich\n\nrich.print()\n'
    assert asked({"a.py": script.format("app")}, base) == []
    assert asked({"a.py": script.format("attrs")}, base) == ["undeclared-dependency"]


@pytest.mark.parametrize(
    ("base", "expected"),
    [
        ({"go.mod": "module github.com/acme/app\n"}, []),
        ({"pyproject.toml": '[project.urls]\nHomepage = "https://github.com/Acme/app"\n'}, []),
        (
            {"go.mod": "module a.dev/app\nrequire github.com/acme/kit v1.0.0\n"},
            ["action-on-branch"],
        ),
    ],
)
def test_an_action_of_the_projects_own_account_is_not_third_party(base, expected):
    head = {".github/workflows/a.yml": "steps:\n  - uses: acme/tools/check@main\n"}
    assert asked(head, base) == expected


def test_a_change_cannot_claim_an_actions_account_as_its_own():
    head = {".github/workflows/a.yml": "steps:\n  - uses: acme/tools@main\n"}
    assert asked(head | {"go.mod": "module github.com/acme/app\n"}) == ["action-on-branch"]


@pytest.mark.parametrize("path", ["examples/a.py", "evals/a.py", "app/tree_demo.py"])
def test_an_experiment_may_use_a_package_that_the_project_does_not(path):
    text, base = "import tidy_kit\n\ntidy_kit.run()\n", {"requirements.txt": "attrs\n"}
    assert asked({"app/a.py": text}, base) == ["undeclared-dependency"]
    assert asked({path: text}, base) == []


@pytest.mark.parametrize(
    ("name", "settings", "expected"),
    [
        ("pyproject.toml", '[tool.ruff.lint]\nignore = [\n  "E7",  # [sic]\n  "F401",\n]\n', []),
        (".flake8", "[flake8]\nextend-ignore =\n    E203,\n    F401\n", []),
        (".flake8", "[flake8]\nper-file-ignores = __init__.py:F401\n", ["unused-import"]),
        ("ruff.toml", 'ignore = ["E7"]\nselect = ["F401"]\n', ["unused-import"]),
    ],
)
def test_a_project_may_have_told_its_linter_to_allow_unused_imports(name, settings, expected):
    head = {"app/a.py": "import json\n\nrun()\n"}
    assert asked(head, {name: settings}) == expected
    assert asked(head | {name: settings}) == ["unused-import"]


def test_an_import_may_stand_in_for_a_definition_that_moved():
    head = {"log.py": "from logging import getLogger\n\nrun()\n"}
    assert asked(head, {"log.py": "def getLogger(): ...\n"}) == []
    assert asked(head, {"log.py": "N = 1\n"}) == ["unused-import"]


def test_a_build_may_write_a_protobuf_module():
    text, base = "from made import order_pb2\norder_pb2.run()\n", {"requirements.txt": "attrs"}
    assert asked({"a.py": text}, base) == []
    assert asked({"a.py": text.replace("_pb2", "")}, base) == ["undeclared-dependency"]


def test_one_stranded_import_is_blamed_on_its_nearest_manifest():
    manifests = ("package.json", "web/package.json")
    base = dict.fromkeys(manifests, '{"dependencies": {"zod": "3"}}')
    base["web/a.js"] = 'import "zod";\n'
    findings = scan_change(dict.fromkeys(manifests, "{}"), base).analysis.findings
    assert [(each.rule, each.path) for each in findings] == [("dropped-dependency", manifests[1])]


def test_naming_the_default_branch_follows_nothing_new():
    line = "kit @ git+https://example.com/kit.git"
    assert asked({"requirements.txt": line}, {"requirements.txt": f"{line}@main"}) == []


@pytest.mark.parametrize(
    "excuse", [{"README.md": "Run `pip install wit-world`.\n"}, {".gitignore": "wit_world/\n"}]
)
def test_a_change_cannot_excuse_its_own_import(excuse):
    head = {"a.py": "import wit_world\nwit_world.run()\n"} | excuse
    assert asked(head, {"requirements.txt": "attrs"}) == ["undeclared-dependency"]


def test_a_branch_that_the_change_locks_is_a_signal():
    head = {
        "Cargo.toml": '[dependencies]\nkit = { git = "https://example.com/kit", branch = "a" }\n'
    }
    assert asked(head) == ["dependency-on-branch"]
    assert asked(head | {"Cargo.lock": '[[package]]\nname = "kit"\n'}) == []


def test_a_git_ignored_module_may_be_written_by_a_build():
    head, base = {"a.py": "import wit_world\nwit_world.run()\n"}, {"requirements.txt": "attrs"}
    assert asked(head, base | {".gitignore": "build/\n"}) == ["undeclared-dependency"]
    assert asked(head, base | {".gitignore": "src/wit_world/\n"}) == []
