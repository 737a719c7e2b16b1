import pytest

from detectors.model import Category
from tests.detectors.rules.leftovers.scans import LEFTOVER, found
from tests.detectors.rules.symbols.scans import report_on
from tests.support import places

CONFLICT = "<<<<<<< HEAD\na = 1\n=======\na = 2\n>>>>>>> topic\n"


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.json", "a.yml", "README.md", "Makefile"])
def test_a_conflict_is_one_finding_in_any_file(path):
    report = report_on([LEFTOVER, Category.SHADOWED_DEFINITION], {path: CONFLICT})
    assert [each.rule for each in report.analysis.findings] == ["conflict-marker"]


def test_a_marker_that_was_left_alone_is_found():
    assert found("a.md", "One.\n>>>>>>> 1a2b3c (Merge the guide)\n") == [("conflict-marker", 2)]


def test_a_conflict_in_a_docstring_is_found():
    assert found("a.py", f'"""\n{CONFLICT}"""\n') == [("conflict-marker", 2)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", f"A conflict looks so:\n\n```\n{CONFLICT}```\n"),
        ("test_a.py", f'TEXT = """\n{CONFLICT}"""\n'),
        ("a.txt", "<<<<<<< SEARCH\na\n=======\nb\n>>>>>>> REPLACE\n"),
        ("a.txt", "<<<<<<<<<<<< banner\n>>>>>>>>>>>> banner\n"),
    ],
)
def test_a_quoted_marker_is_left_alone(path, text):
    assert found(path, text) == []


@pytest.mark.parametrize(
    ("path", "text", "line"),
    [
        ("a.py", "x = 1\ndef f(:\n    pass\n", 2),
        ("a.py", "def f():\n    a = 1\n      b = 2\n", 3),
        ("a.py", "def f():\n    await g()\n", 2),
        ("a.py", "def f(a=1, b):\n    pass\n", 1),
        ("a.js", "import a from 'a';\nimport a from 'b';\n", 2),
        ("a.js", "function f(a) {\n  let a;\n}\n", 2),
        ("a.js", "async function f() {\n  rows.forEach((row) => { await save(row); });\n}\n", 2),
        ("a.js", "function f() {\n  return '{' + '}';\n}}\n", 3),
        ("package.json", '{\n  "a": 1,\n}\n', 3),
        ("a.json", '{\n  // Why.\n  "a": 1\n  "b": 2\n}\n', 4),
        ("a.json", '{"a": [1,\n2]\n', 2),
        ("a.toml", "a = 1\na = 2\n", 2),
        ("a.yml", "a: 1\nb: c: d\n", 2),
    ],
)
def test_what_the_language_refuses_is_reported(path, text, line):
    assert found(path, text) == [("syntax-error", line)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def first[T = int](items: list[T]) -> T: ...\n"),
        ("a.py", "x = f'{row['a']}' + f'{\n  1\n}'\n"),
        ("a.py", "try:\n    f()\nexcept A, B:\n    pass\n"),
        ("a.py", "x = t'{a}'\n"),
        ("a.py", "x = [*row for row in rows]\n"),
        ("a.py", "print 'Python 2'\n"),
        ("a.py", "!pip install x\n"),
        ("a.py", "await main()\n"),
        ("a.py", "import {{ name }}\n"),
        ("a.js", "const f = (a: number): string => ')';\n"),
        ("a.js", "var a; var a; let b; { function b() {} } const c = function d() { let d; };\n"),
        ("a.js", "try {} catch (e) { var e; }\nclass A { m() { const A = 1; } }\nawait f();\n"),
        ("a.js", "for (const a of b) { const a = 1; }\nfor (let i;;) {}\nfor (let i;;) {}\n"),
        ("a.js", "// #ifdef WEB\nconst a = 1;\n// #else\nconst a = 2;\n// #endif\n"),
        ("renovate.json", "{ extends: ['base'], }\n"),
        ("a.json", '{"a": 1}\n{"a": 2}\n'),
        ("a.json", '{"a": ${PORT}}\n'),
        ("a.json", ""),
        ("a.toml", "a = {{ port }}\n"),
        ("a.yml", "{{- if .Values.a }}\na: 1\n{{- end }}\n"),
        ("a.yml", "a: !Ref b\n"),
        ("tests/a.json", "{"),
        ("tests/invalid_syntax.py", "def f(:\n"),
    ],
)
def test_what_some_reader_accepts_is_left_alone(path, text):
    assert found(path, text) == []


def test_a_syntax_error_on_an_old_line_is_reported_at_the_edit():
    base = {"a.py": "def f():\n    a = 1\n    return a\n"}
    report = report_on([LEFTOVER], {"a.py": "if True:\n    a = 1\n    return a\n"}, base)
    assert places(report) == ["a.py:1"]


def test_a_file_that_was_broken_already_is_not_reported():
    base = {"a.toml": "a =\nb = 1\nc =\n"}
    assert places(report_on([LEFTOVER], {"a.toml": "a = 0\nb = 1\nc =\n"}, base)) == []


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "import pdb; pdb.set_trace()\n"),
        ("a.py", "from ipdb import set_trace as stop; stop()\n"),
        ("a.py", "__import__('pdb').set_trace()\n"),
        ("a.js", "if (a) debugger;\n"),
        ("a.rb", "binding.pry\n"),
        ("a.rb", "byebug\n"),
        ("a.rb", "debugger if total > 2\n"),
        ("a.php", "<?php xdebug_break();\n"),
        ("a.cs", "class A { void F() { Debugger.Break(); } }\n"),
    ],
)
def test_a_debugger_call_is_reported(path, text):
    assert found(path, text) == [("debugger-call", 1)]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def breakpoint(): ...\nbreakpoint()\n"),
        ("a.py", "import pdb\nhook = pdb.set_trace\n# breakpoint()\n"),
        ("a.py", "def enter_debugger():\n    breakpoint()\n"),
        ("a.js", "page.debugger.attach('debugger');\nx = { debugger: 1 };\n"),
        ("a.rb", "gem 'byebug'\ndebugger = Debugger.new\ndebugger\n"),
        ("a.cs", "class A { void F() { if (Debugger.IsAttached) Debugger.Break(); } }\n"),
    ],
)
def test_a_lookalike_or_a_requested_stop_is_left_alone(path, text):
    assert found(path, text) == []


def test_a_placeholder_that_maven_fills_in_is_no_syntax_error():
    assert found("application.yml", "version: @project.version@\n") == []
