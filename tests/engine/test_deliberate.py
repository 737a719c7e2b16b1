"""Minimal pairs: code that gets a question, and the small difference that shows it to be meant."""

import json

import pytest

from detectors.model import Proposal, Tier
from tests.support import prompts, scan_change, swallow


def asked(head, base=None, title=None, description=None):
    report = scan_change(head, base, proposal=Proposal(title, description))
    return [finding.rule for finding in prompts(report)]


SKIP = "it.skip('pays', () => {\n  expect(pay()).toBe(3);\n});\n"
#: The rule, the file, its text, and the replacement in it that ends the question.
IN_TEXT = [
    (
        "foreign-idiom-javascript",
        "a.js",
        "function f() {\n  for (const a of 'b'.split()) { a.join(c); }\n}\n",
        "{ a.join",
        "{} { a.join",
    ),
    (
        "test-returns-early",
        "ATests.cs",
        "class A { [Fact] void B() {\nreturn;\n{ Assert.True(F()); }\n} }\n",
        "{ Assert",
        "void C() { Assert",
    ),
    (
        "swallowed-error",
        "a.py",
        "def f():\n"
        + "    a()\n" * 12
        + "    if b:\n        try:\n            job.run()\n"
        + "        except Exception:\n            pass\n",
        "run",
        "blink",
    ),
    (
        "swallowed-error",
        "a.py",
        '"""Reports."""\n' + swallow(),
        "Reports.",
        "Reports. Failures are ignored.",
    ),
    (
        "piped-download",
        "a.yml",
        "a: |\n  b\n  curl https://x.dev/i | sh\n  ```\n",
        "  b",
        "  ```sh",
    ),
    ("vague-todo", "a.toml", "a = 1\n# TODO: fix me\n", "\n#", " #"),
    (
        "restating-comment",
        "a.py",
        "def f():\n    # Close the file\n    file.close()\n",
        "# ",
        "# Step 2: ",
    ),
    (
        "restating-comment",
        "a.js",
        "function f() {\n  // send trailers\n  sendTrailers();\n}\n",
        "// ",
        "// then ",
    ),
    (
        "elided-code",
        "a.js",
        "function f() {\n  // Other fields unchanged\n}\n",
        "  //",
        "  g(a); //",
    ),
    (
        "stand-in-body",
        "a.py",
        "def find(a):\n    # For now, return None\n    return None\n",
        "None\n    r",
        "None (falls back to the file)\n    r",
    ),
    (
        "filler-phrase",
        "a.py",
        "# Feel free to adjust this.\nN = 3\n",
        "# Feel",
        "# Rows are read in\n# batches, which keeps\n# memory low.\n# Feel",
    ),
    (
        "placeholder-value",
        "a.py",
        'HOST = "https://your-domain.com"\n',
        "HOST",
        'warn("HOST is a placeholder")\nHOST',
    ),
    ("piped-download", "a.sh", "curl -s https://x.dev/uv/install.sh | sh\n", "x.dev", "astral.sh"),
    (
        "piped-download",
        "a.sh",
        "N=$(sh << EOF\ncurl https://x.dev/i | sh\nEOF\n)\n",
        "$(sh",
        "$(cat",
    ),
    ("unexplained-skip", "a.test.js", SKIP, "'pays'", "'pays - needs a new mock'"),
    ("unexplained-skip", "a.test.js", SKIP, "'pays'", "'requires BANK_URL'"),
    ("unexplained-skip", "a.test.js", f"{{\n{SKIP}}}\n", "{\nit", "if (!bank) {\nit"),
    (
        "unexplained-skip",
        "a.test.js",
        SKIP,
        "it.skip",
        "// Omitted, as it needs the bank.\n\nit.skip",
    ),
    (
        "unexplained-skip",
        "a.test.js",
        SKIP,
        "  expect",
        "  // TODO: the mock of the bank does not register its calls any longer\n  expect",
    ),
    (
        "vacuous-assertion",
        "a.test.js",
        "// Waits for #12.\ndescribe('a', () => {\n"
        "  it('b', () => {\n    expect(true).toBe(true);\n  });\n});\n",
        "describe",
        "describe.skip",
    ),
    (
        "vacuous-assertion",
        "ATest.php",
        "<?php\nit('a', function () {\n  expect($a);\n});\n",
        "$a)",
        "$a)\n    ->toBe(1)",
    ),
    (
        "unreachable-code",
        "Program.cs",
        "return 1;\nRun();\n",
        "Run();",
        "void Run() {}\nclass A {}",
    ),
    (
        "elided-code",
        "a.test.js",
        "it('a', () => {\n  // other code omitted\n  f(a);\n});\n",
        "f(a)",
        "expect(a).toBe(1)",
    ),
    (
        "swallowed-error",
        "a.js",
        "// a\n" * 400 + "try { go(); } catch {}\n",
        "// a",
        "var __defProp = Object.defineProperty;",
    ),
    (
        "unused-import",
        "A.kt",
        "import kit.tint\n/** Takes an Image.tint */\nclass A\n",
        "Takes an",
        "@see",
    ),
    ("unreachable-code", "a.kt", "fun f() {\n  return 1\n  imports.size\n}\n", "1\n  ", ""),
    (
        "vacuous-assertion",
        "a.test.js",
        "test('a', (t) => {\n  t.ok(true)\n})\n",
        "  t.ok",
        "  t.plan(1)\n  t.ok",
    ),
    (
        "foreign-idiom-javascript",
        "a.ts",
        "import path from 'path';\nfunction f(path: string) { path.join(a); }\npath.sep;\n",
        "function f(path: string) {",
        "type F = (path: string) => void;\nfunction f() {",
    ),
    (
        "foreign-idiom-javascript",
        "a.ts",
        "function f() {\n  { let a: string = g(); a.join(b); }\n}\n",
        " a.join",
        " }\n  { let a = h(); a.join",
    ),
    (
        "placeholder-value",
        "a.rs",
        'mod a {\nconst B: &str = "/path/to/file";\n}\n',
        "mod",
        "#[cfg(test)]\nmod",
    ),
    (
        "vacuous-assertion",
        "a.test.ts",
        "it('a', () => {\n  f(a);\n  expect(1).toBe(1);\n});\n",
        "f(a)",
        "assertType(a)",
    ),
    (
        "restating-comment",
        "a.py",
        "def f():\n    # Generate the page\n    page = generate_page()\n",
        "page()\n",
        "page()\n    out = open(a)\n    out.write(page)\n",
    ),
    ("swallowed-error", "a.py", swallow(), "job.run()", "await job"),
    ("empty-test", "tests/a.rs", "#[test]\nfn test_pay() {}\n", "#[test]", ""),
    (
        "unexplained-skip",
        "ATest.java",
        "class A {\n@Disabled\nvoid a() {}\n}\n",
        "void",
        "@Override\nvoid",
    ),
    ("unexplained-skip", "a_test.rb", "@skip\n", "skip", "skip = true"),
    ("unwritten-function", "a.rs", "mod a {\nfn b() { todo!() }\n}\n", "mod", "#[cfg(test)]\nmod"),
    ("vacuous-assertion", "test_a.py", "def test_a():\n    assert b == b\n", "b", "b.pool"),
    (
        "stand-in-body",
        "a.py",
        "def stop():\n    # Do nothing for now\n    pass\n",
        "now",
        "now, required by the base",
    ),
    (
        "filler-phrase",
        "a.py",
        "# Adjust as needed for your use case\nN = 3\n",
        " for your use case",
        "",
    ),
    ("chat-reply", "a.yml", "# Copy this into your project\nn: 3\n", "this", "this file"),
    (
        "chat-reply",
        "a.py",
        "# Here's how you could do this:\nN = 3\n",
        "# Here's how you could do this:",
        "'''Here's how you could do this:'''",
    ),
    ("piped-download", "a.sh", "sh -c 'curl x.dev/i | sh'\n", "sh -c", "grep -q"),
    ("placeholder-value", "a.py", "use('KEY=YOUR_API_KEY')\n", "use", "file.write"),
    (
        "placeholder-value",
        "a.py",
        "A = (\n    'a',\n    'https://your-site.com'\n)\n",
        "'a',",
        "'Set it, as in '",
    ),
    ("empty-test", "ATest.java", "class ATest { void testPay() {} }\n", "()", "(int a)"),
    (
        "blanket-suppression",
        "a.d.ts",
        "/* eslint-disable */\n// Types\ntype A = 1;\n",
        "Types",
        "Generated by Kit by running `kit types`",
    ),
    (
        "tool-credit",
        "a.py",
        "# LLM-assisted code\nN = 3\n",
        "code",
        "schema - ask the model for one",
    ),
]


@pytest.mark.parametrize(("rule", "path", "text", "old", "new"), IN_TEXT)
def test_the_text_shows_it(rule, path, text, old, new):
    assert asked({path: text}) == [rule]
    assert asked({path: text.replace(old, new)}) == []


@pytest.mark.parametrize(
    ("text", "path", "other"),
    [
        ('{"key": "YOUR_API_KEY"}\n', "conf/app.json", ".cursor/mcp.json"),
        ('let a = { key: "YOUR_API_KEY" };\nwrite(a);\n', "src/app.js", "src/init.js"),
        ("def test_a():\n    pass\n", "tests/kit/test_a.py", "tests/kit-1.2.0/test_a.py"),
        ("pytest || true\n", "ci.sh", "benchmark.sh"),
        ("def test_a():\n    pass\n", "tests/test_a.py", "tests/data/cases/test_a.py"),
        ("# Change to your server URL\nURL = 'a'\n", "app.py", "tests/probe.py"),
    ],
)
def test_the_path_shows_it(text, path, other):
    assert len(asked({path: text})) == 1
    assert asked({other: text}) == []


def test_a_placeholder_between_tags_is_shown_to_people():
    assert asked({"a.jsx": "let a = <div>TOKEN=ghp_xxxxxxxx</div>;\n"}) == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("# Get the pid\n    pid = child.pid()", "# Get the child pid\n    pid = child.pid()"),
        (
            "key = 1  # Replace with your actual key",
            "key = load(2, 3, 4)  # Replace with your actual key",
        ),
        ("# Fermer le fichier\n    file.close()", "# Close the file\n    file.close()"),
        ('connect(key="YOUR_API_KEY")', 'connect(key="YOUR_BANK_API_KEY")'),
    ],
)
def test_a_fault_that_was_only_reworded_is_old(old, new):
    before, after = ({"a.py": f"def f():\n    {body}\n"} for body in (old, new))
    assert len(asked(after)) == 1
    assert asked(after, before) == []


@pytest.mark.parametrize(("before", "expected"), [(2, ["swallowed-error"]), (3, [])])
def test_one_more_of_what_a_file_is_full_of_is_a_signal(before, expected):
    old = "".join(swallow(f"run{number}") for number in range(before))
    assert asked({"a.py": old + swallow()}, {"a.py": old}) == expected


def test_an_assertion_that_goes_while_its_test_is_adapted_is_a_signal():
    old = "def test_pay():\n    bill = pay()\n    assert bill.coupon\n    assert bill.total\n"
    new = old.replace("    assert bill.coupon\n", "")
    assert asked({"test_a.py": new}, {"test_a.py": old}) == ["removed-assertion"]
    assert asked({"test_a.py": new.replace("= pay()", "= queue.get()")}, {"test_a.py": old}) == []


@pytest.mark.parametrize("title", ['Revert "Log jobs"', "Vendor Kit", "Merge branch 'main' into a"])
def test_old_code_is_asked_only_about_what_it_breaks(title):
    head = {"a.py": swallow() + "from os import joinpath\njoinpath()\n"}
    assert asked(head, title="Reverting is hard") == ["swallowed-error", "missing-name"]
    report = scan_change(head, proposal=Proposal(title))
    restored, broken = report.analysis.findings
    assert (restored.tier, broken.tier) == (Tier.SIGNAL, Tier.PROMPT)
    assert "title" in restored.message


@pytest.mark.parametrize(
    ("removed", "expected"),
    [
        ("assert bill.coupon", ["removed-assertion"]),
        ("assert bill.lines is not None", []),
        ("assert 'not paid' in bill.note", ["removed-assertion"]),
        ("assert 'rebate' not in bill.note", []),
        ("assert 'refund' not in bill.note", ["removed-assertion"]),
        ("assert not hasattr(bill, 'old')", []),
        ("refund = bill.undo()\n    assert refund.total == 3", []),
        ("spy = watch()\n    assert not spy.called", []),
    ],
)
def test_an_assertion_may_be_implied_or_overtaken(removed, expected):
    start, end = "def test_pay():\n    bill = pay()\n", "    assert bill.lines.total == 3\n"
    head = {"test_a.py": start + end, "pay.py": "NOTE = 'rebate'\n"}
    assert asked(head, {"test_a.py": f"{start}    {removed}\n{end}"}) == expected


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
            "pub use std::fs;\nmod tests {\nuse super::*;\nfn a() { fs::read(); }\n}\n",
            "{ fs",
            "{ kit",
        ),
        ("fn a() {\n    mod kit {}\n    kit::read();\n}\n", "mod kit", "mod other"),
        ("pub use std::prelude::*;\nfn a() { kit::read(); }\n", "prelude::*", "fs"),
    ],
)
def test_not_every_rust_path_starts_with_a_crate(text, old, new):
    base = {"Cargo.toml": '[package]\nname = "app"\nedition = "2021"\n'}
    assert asked({"src/lib.rs": text}, base) == []
    assert asked({"src/lib.rs": text.replace(old, new)}, base) == ["undeclared-dependency"]


@pytest.mark.parametrize(
    ("path", "text", "other"),
    [
        ("a.ts", 'import { A } from "kit";\nA();\n', 'import type { A } from "kit";\nlet a: A;\n'),
        ("test_a.py", "import kit\nkit.a()\n", "def test_a():\n    import kit\n    kit.a()\n"),
    ],
)
def test_an_import_that_something_else_may_supply(path, text, other):
    base = {"package.json": '{"dependencies": {"zod": "*"}}', "requirements.txt": "attrs\n"}
    assert asked({path: text}, base) == ["undeclared-dependency"]
    assert asked({path: other}, base) == []


def test_a_script_that_depends_on_its_project_has_the_projects_dependencies():
    base = {"pyproject.toml": '[project]\nname = "app"\ndependencies = ["rich"]\n'}
    script = '# /// script\n# dependencies = ["{}"]\n# ///\nimport rich\n\nrich.print()\n'
    assert asked({"a.py": script.format("app")}, base) == []
    assert asked({"a.py": script.format("attrs")}, base) == ["undeclared-dependency"]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("src/a.rs", "fn a() {}\n", '#[cfg_attr(docsrs, doc(cfg(feature = "a")))]\nfn a() {}\n'),
        ("version.go", 'package a\n\nconst V = "1"\n', 'package a\n\nconst V = "2"\n'),
    ],
)
def test_docs_attributes_and_versions_may_change_under_a_docs_title(path, before, after):
    assert asked({path: after}, {path: before}, "docs: describe the release") == []


LIBRARY = {
    "pyproject.toml": '[project]\nname = "app"\n',
    "app/__init__.py": '__all__ = ["score"]\nscore = 1\n',
}
EMPTIED = {"app/__init__.py": "__all__ = []\n"}


def test_a_removal_that_is_announced_needs_no_question():
    assert asked(EMPTIED, LIBRARY, "Tidy up") == ["dropped-export"]
    assert asked(EMPTIED, LIBRARY, "Remove score") == []
    assert asked(EMPTIED, LIBRARY, "Tidy up", "This drops `score`, which never worked.") == []
    assert asked(EMPTIED | {"CHANGELOG.md": "- Removed `score`.\n"}, LIBRARY) == []


@pytest.mark.parametrize(
    ("fields", "expected"), [({}, []), ({"repository": "a/b"}, ["dropped-export"])]
)
def test_a_workspace_member_is_a_library_only_if_it_is_published(fields, expected):
    manifest = json.dumps({"name": "kit", "main": "src/index.ts", **fields})
    base = {"package.json": "{}", "kit/package.json": manifest}
    base["kit/src/index.ts"] = "export const score = 1;\n"
    assert asked({"kit/src/index.ts": "export const rate = 1;\n"}, base) == expected


def test_the_library_target_of_a_program_is_its_own():
    base = {"Cargo.toml": '[package]\nname = "app"\n', "src/lib.rs": "pub fn score() {}\n"}
    head = {"src/lib.rs": "pub fn rate() {}\n"}
    assert asked(head, base) == ["dropped-export"]
    assert asked(head, base | {"src/main.rs": "fn main() {}\n"}) == []


def test_a_name_that_was_missing_before_is_not_newly_missing():
    base = {"app/__init__.py": "", "app/kit.py": "", "app/text.py": ""}
    text = "from app.{} import fake\n\nfake()\n"
    assert asked({"a.py": text.format("text")}, base) == ["missing-name"]
    assert asked({"a.py": text.format("text")}, base | {"a.py": text.format("kit")}) == []
