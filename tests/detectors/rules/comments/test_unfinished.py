import pytest

from detectors.model import Category, Tier
from tests.support import scan_change


def tiers(path, text, category, base=None):
    report = scan_change({path: text + "\n"}, base and {path: base + "\n"})
    return [f.tier for f in report.analysis.findings if f.category is category]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'def verify(token):\n    """Always succeeds for now."""\n    return True'),
        ("a.py", "def save(row):\n    # Not implemented yet\n    pass"),
        ("a.py", "def total(rows):\n    # TODO: implement\n    return 0"),
        ("a.py", "def total(rows):\n    return 0  # placeholder"),
        ("a.js", "function users() {\n  // Return mock data\n  return [{ id: 1, name: 'a' }];\n}"),
        (
            "a.ts",
            "const ok = (t: T) => {\n  // TODO: implement real validation\n  return true;\n};",
        ),
        ("a.go", "package a\n\n// Check is a stub for now.\nfunc Check() error {\n\treturn nil\n}"),
        ("a.rs", "fn check() -> Result<()> {\n    // Placeholder\n    Ok(())\n}"),
        ("a.rs", "fn check() -> bool {\n    todo!()\n}"),
        (
            "A.java",
            "class A {\n  boolean ok() {\n    // For now, allow all\n    return true;\n  }\n}",
        ),
        ("A.kt", 'fun total(): Int {\n    TODO("Not yet implemented")\n}'),
        ("A.cs", "class A {\n  bool Ok() {\n    // Stub\n    return true;\n  }\n}"),
        ("a.c", "int check(void) {\n  /* just succeed for now */\n  return 0;\n}"),
        ("a.rb", "def valid?\n  # Hardcoded result for now\n  true\nend"),
        ("a.php", "<?php\nfunction ok() {\n  // Simplified\n  return true;\n}"),
        ("A.swift", "func ok() -> Bool {\n  // Dummy value\n  return true\n}"),
        ("a.lua", "function ok()\n  -- stub\n  return true\nend"),
        ("a.sh", "check() {\n  # Placeholder\n  return 0\n}"),
        ("a.jsx", "let a = <div>\n  {/* ... existing JSX ... */}\n</div>;"),
        ("a.yml", "jobs:\n  # ... other jobs unchanged ...\n  a: 1"),
        ("a.html", "<body>\n<!-- rest of the content remains the same -->\n</body>"),
    ],
)
def test_a_stub_is_a_prompt(path, text):
    assert tiers(path, text, Category.STUB_IMPLEMENTATION) == [Tier.PROMPT]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class Base:\n    def hook(self):\n        # Nothing for now\n        pass"),
        (
            "a.ts",
            "function useJump() {\n  // Temporarily disabled: users navigate by hand for now\n}",
        ),
        ("a.py", "@abstractmethod\ndef area(self):\n    # Not implemented\n    pass"),
        (
            "a.py",
            "def rank(rows):\n    # Simplified: ties keep their order.\n    return sorted(rows)",
        ),
        ("a.py", '"""Use it so:\n\nclass A(Plugin):\n    ... other methods ...\n"""'),
        ("tests/test_a.py", "def fetch():\n    # In a real app this would call out\n    return 1"),
        (
            "a.rs",
            "fn f(a: A) -> u8 {\n    match a { A::B => todo!(), _ => 1 }\n}",
        ),
    ],
)
def test_deliberate_or_working_code_is_no_stub(path, text):
    assert tiers(path, text, Category.STUB_IMPLEMENTATION) == []


FOR_ONE_LINE = [
    ("a.py", "run()  # noqa", "run()  # noqa: E501"),
    ("a.py", "run()  # nosec", "run()  # nosec B603"),
    ("a.py", "run()  # type: ignore", "run()  # type: ignore  # the stub is wrong"),
    ("a.py", "# Run it\nrun()  # type: ignore", 'text = "# type: ignore"'),
    ("a.js", "// eslint-disable-next-line", "// eslint-disable-next-line -- a false alarm"),
    ("a.ts", "// @ts-ignore", "// Never use @ts-ignore here."),
    ("a.tsx", "let a = <p>{/* @ts-ignore */}</p>;", "// @ts-ignore TS2339"),
    ("a.go", "package a //nolint", "package a //nolint:revive"),
    ("a.cpp", "int a; // NOLINT", "int a; // NOLINT(runtime/int)"),
    ("a.c", "// NOLINTNEXTLINE", "// NOLINTNEXTLINE(bugprone-branch-clone)"),
    ("a.py", "run()  # nosemgrep", "run()  # nosemgrep: no-eval"),
    ("A.java", "class A {} // NOPMD", "class A {} // NOPMD: the name is fixed by the protocol"),
]
FOR_MORE = [
    ("a.py", "# flake8: noqa", "# flake8: noqa: F401"),
    ("a.py", "# pylint: disable=all", "# pylint: disable=invalid-name"),
    ("a.py", "# mypy: ignore-errors", "# The stubs are years behind.\n# mypy: ignore-errors"),
    ("a.js", "/* eslint-disable */", "/* eslint-disable no-console */"),
    ("a.rs", "#![allow(warnings)]", "#![allow(dead_code)]"),
    (
        "a.rs",
        "#[allow(clippy::all)]\nfn a() {}",
        "#[allow(clippy::all)] // From bindgen\nfn a() {}",
    ),
    (
        "A.java",
        '@SuppressWarnings("all")\nclass A {}',
        '@SuppressWarnings("unchecked")\nclass A {}',
    ),
    ("A.kt", '@file:Suppress("ALL")', '@file:Suppress("unused")'),
    ("A.cs", "#pragma warning disable", "#pragma warning disable CS0618"),
    ("a.rb", "# rubocop:disable all", "# rubocop:disable Metrics/AbcSize"),
    ("a.php", "<?php // phpcs:ignoreFile", "<?php // phpcs:ignore PSR1.Files"),
    ("A.swift", "// swiftlint:disable all", "// swiftlint:disable line_length"),
    ("A.scala", "// scalastyle:off", "// scalastyle:off magic.number"),
    ("a.js", "// jshint ignore:start", "// jshint esversion: 6"),
    (
        "A.java",
        '@SuppressWarnings({"unused", "all"})\nclass A {}',
        '@SuppressWarnings({"unused"})\nclass A {}',
    ),
    ("a.sql", "SELECT 1; -- noqa: disable=all", "SELECT 1; -- noqa: LT01"),
    ("a.php", "<?php // @codingStandardsIgnoreFile", "<?php // @psalm-suppress MixedArgument"),
    ("a.sh", "# shellcheck disable=all", "# shellcheck disable=SC2086"),
    ("a.lua", "---@diagnostic disable", "---@diagnostic disable: undefined-global"),
]
BLANKETS = [(*row, Tier.SIGNAL) for row in FOR_ONE_LINE] + [(*row, Tier.PROMPT) for row in FOR_MORE]


@pytest.mark.parametrize(("path", "blanket", "considered", "tier"), BLANKETS)
def test_a_suppression_needs_a_code_or_a_reason(path, blanket, considered, tier):
    assert tiers(path, blanket, Category.SILENCED_CHECKS) == [tier]
    assert tiers(path, considered, Category.SILENCED_CHECKS) == []


@pytest.mark.parametrize(
    ("path", "line", "rest"),
    [
        ("a.py", "run()  # noqa", "# ruff: noqa"),
        ("a.ts", "// @ts-ignore", "// @ts-nocheck"),
        ("a.js", "// eslint-disable-next-line", "/* eslint-disable */"),
        ("a.cpp", "int a; // NOLINT", "// NOLINTBEGIN"),
    ],
)
def test_only_a_suppression_for_more_than_a_line_is_a_prompt(path, line, rest):
    assert tiers(path, line, Category.SILENCED_CHECKS) == [Tier.SIGNAL]
    assert tiers(path, rest, Category.SILENCED_CHECKS) == [Tier.PROMPT]


def test_an_old_suppression_on_an_edited_line_is_not_new():
    assert tiers("a.py", "run(2)  # noqa", Category.SILENCED_CHECKS, base="run(1)  # noqa") == []


@pytest.mark.parametrize(
    ("comment", "doubts"),
    [
        ("State unchanged...", ("test-data",)),
        ("... rest unchanged ...", ()),
        ("existing code...", ()),
    ],
)
def test_a_remark_in_a_test_may_trail_off(comment, doubts):
    text = f"def test_it():\n    send()\n    # {comment}\n    wait()\n    assert is_idle()\n"
    findings = scan_change({"tests/test_it.py": text}).analysis.findings
    assert [each.doubts for each in findings if each.rule == "elided-code"] == [doubts]
