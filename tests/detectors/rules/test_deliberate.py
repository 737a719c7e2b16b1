"""Minimal pairs: code that gets a question, and the small difference that shows it to be meant."""

import pytest

from tests.support import asked, swallow

SKIP = "it.skip('pays', () => {\n  expect(pay()).toBe(3);\n});\n"
#: The rule, the file, its text, and the replacement in it that ends the question.
IN_TEXT = [
    ("swallowed-error", "a.py", swallow(), "pass", "'Some jobs have no queue to run on'"),
    ("unexplained-skip", "a.test.js", SKIP, "{\n", "{\n  // This test requires a real terminal.\n"),
    (
        "elided-code",
        "a.py",
        "def f():\n    # Body (truncated for readability)\n    a()\n",
        "Body",
        "Show the reply",
    ),
    (
        "piped-download",
        "a.sh",
        "curl https://x.dev/a/raw/main/i | sh\n",
        "raw/main",
        "releases/download/v1.2.0",
    ),
    (
        "vacuous-assertion",
        "test_a.py",
        "def test_a():\n    a()\n    assert True  # Later\n",
        "Later",
        "It must not raise",
    ),
    ("swallowed-error", "a.js", "try { a.addListener(b); } catch {}\n", "add", "remove"),
    (
        "vacuous-assertion",
        "a.test.js",
        "it('a', () => {\n  if (a) {\n    expect(1).toBe(1);\n    f();\n  }\n});\n",
        "f();",
        "return;",
    ),
    (
        "vacuous-assertion",
        "test_a.py",
        "def test_pays():\n    pay()\n    assert True\n",
        "pays",
        "does_not_raise",
    ),
    (
        "vacuous-assertion",
        "ATest.php",
        "<?php class ATest { function testA() {\n$this->assertTrue(true);\n} }\n",
        "$this",
        "pay(); $this",
    ),
    ("swallowed-error", "a.py", swallow(), "def run", "def log_call"),
    (
        "chat-reply",
        "a.md",
        "# Help\n\nIt runs offline.\n\nGood question!\n",
        "It runs offline.",
        "Does it run offline?",
    ),
    (
        "foreign-idiom-javascript",
        "a.ts",
        'let a = ("path").join(b);\n',
        '("path")',
        'load<typeof import("path")>("path")',
    ),
    (
        "swallowed-error",
        "a.js",
        "try {\n  file.write(a);\n} catch {\n  // ignore\n}\n",
        "file",
        "socket",
    ),
    (
        "vacuous-assertion",
        "test_a.py",
        "def test_a():\n    assert True  # Later\n",
        "Later",
        "If we get here",
    ),
    (
        "stand-in-body",
        "a.py",
        "def f():\n    # Simplified for now\n    return []\n",
        "now",
        "now, see PR2",
    ),
    (
        "placeholder-value",
        "a.js",
        "f({\n  apps: [\n    { id: 'YOUR_APP_ID' },\n  ],\n});\n",
        "apps",
        "nextSteps",
    ),
    (
        "chat-reply",
        "a.js",
        "// Done!\nf();\n",
        "// Done",
        "// We stop,\n// wait for it,\n// and start again.\n// Done",
    ),
    ("placeholder-value", "a.py", "url = connect('YOUR_SITE_URL')\n", "connect", "os.getenv"),
    ("stand-in-body", "a.py", "def upgrade():\n    # Nothing for now\n    pass\n", "up", "down"),
    (
        "action-on-branch",
        ".github/workflows/a.yml",
        "steps:\n  - uses: someone/install@cargo-hack\n",
        "someone/install",
        "taiki-e/install-action",
    ),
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
        "piped-download",
        "a.yml",
        "a: |\n  b\n  curl https://x.dev/i | sh\n  ```\n",
        "  b",
        "  ```sh",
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
    ("swallowed-error", "a.py", f"async {swallow()}", "job.run()", "await job"),
    ("empty-test", "tests/a.rs", "#[test]\nfn test_pay() {}\n", "#[test]", ""),
    (
        "unexplained-skip",
        "ATest.java",
        "class A {\n@Disabled\nvoid a() {}\n}\n",
        "void",
        "@Override\nvoid",
    ),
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
    ("empty-test", "ATest.java", "class ATest { void testPay() {} }\n", "()", "(int a)"),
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
        (swallow(), "workbench/a.py", "benchmarks/a.py"),
        (swallow(), "app/a.py", "app/telemetry/a.py"),
        (swallow(), "app/party/a.py", "app/Third_Party/a.py"),
        ("if (false) {\n  a();\n}\n", "web/deps/a.js", "web/.vite/deps/a.js"),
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
