"""What kind of change a file underwent, where to read, and who owns it."""

import pytest

from tests.support import scan_change, swallow

SAME_PROGRAM = [
    ("a.py", "x = f(1,2)\n", "x = f(\n    1,\n    2,\n)\n", "format"),
    ("a.py", "x = 'a'\nif (x):\n  y = 1\n", 'x = "a"\nif x:\n    y = 1\n', "format"),
    ("a.py", "from a import b, c\n", "from a import (\n    b,\n    c,\n)\n", "format"),
    ("a.py", "x = 1 + \\\n    2\n", "x = (1 +\n     2)\n", "format"),
    ("a.py", "x = 1\n", "x = 1\r\n", "format"),
    ("a.py", "def f():\n    return 1\n", 'def f():\n    """One."""\n    return 1\n', "docs"),
    ("a.py", "x = 1  # one\n", "# The first.\nx = 1\n", "docs"),
    ("a.py", "x = 1\n", '"""A module."""\n\nx = 1\n', "docs"),
    ("a.ts", "const a = {b: 'c'}\n", 'const a = {\n  b: "c",\n};\n', "format"),
    ("a.go", "package a\nfunc F() {}\n", "package a\n\n// F is idle.\nfunc F() {}\n", "docs"),
    ("a.rs", "fn f() { g(1) }\n", "/// Calls g.\nfn f() {\n    g(1)\n}\n", "docs"),
    ("A.java", "class A { int a; }\n", "class A {\n  int a;\n}\n", "format"),
    ("tests/test_a.py", "x = 1\n", "# Why.\nx = 1\n", "docs"),
    ("a.yml", "a: 1\n", "# Why.\na: 1\n", "docs"),
    ("a.js", "f(a => 'a\\n')\n", 'f((a) => "a\\n");\n', "format"),
    ("a.ts", "interface A { a: b, c: d }\n", "interface A {\n  a: b;\n  c: d;\n}\n", "format"),
    ("a.tsx", "x = <a>b c</a>\n", "x = (\n  <a>\n    b\n    c\n  </a>\n)\n", "format"),
    ("a.kt", "fun f(a: Int) {}\n", "fun f(\n  a: Int,\n) {}\n", "format"),
    ("a.cpp", "int f();\n", "/*! Counts. */\nint f();\n", "docs"),
    ("a.sh", "a b\n", "a \\\n  b\n", "format"),
    ("docs/intro.txt", "a\n", "b\n", "docs"),
    ("CHANGES.txt", "a\n", "b\n", "docs"),
]
OTHER_PROGRAM = [
    ("a.py", '"""a"""\nprint(__doc__)\n', '"""b"""\nprint(__doc__)\n'),
    ("a.py", "x = await a ** 2\n", "x = await (a ** 2)\n"),
    ("a.rs", "/// a\n#[derive(Parser)]\nstruct A;\n", "/// b\n#[derive(Parser)]\nstruct A;\n"),
    ("a.py", '"""a [-v]"""\ndocopt(__doc__)\n', '"""a [-q]"""\ndocopt(__doc__)\n'),
    ("a.py", "x = a ^ b & c\n", "x = (a ^ b) & c\n"),
    ("a.py", "#!/bin/python\nx = 1\n", "\n#!/bin/python\nx = 1\n"),
    ("a.js", "class A { get\nx(){} }\n", "class A { get; x(){} }\n"),
    ("a.ts", "let a\n", "// @ts-nocheck\nlet a\n"),
    (
        "a.go",
        "package a\nfunc F() {\n// Output:\n// 1\n}\n",
        "package a\nfunc F() {\n// Output:\n}\n",
    ),
    ("a.kt", "fun f() { val a = b - c\n}\n", "fun f() { val a = b\n - c\n}\n"),
    ("a.kt", "val c = ' '\n", "val c = '\t'\n"),
    ("a.scala", "object A { val a = b - c }\n", "object A { val a = b\n- c }\n"),
    ("a.php", "<?php f();\n", " <?php f();\n"),
    (
        "a.php",
        "<?php class T { /** @test */ function a(){} }\n",
        "<?php class T { function a(){} }\n",
    ),
    ("a.sh", "[ -f a ]\n", "[ -f a]\n"),
    ("a.sh", "a b\\\nc\n", "a b \\\nc\n"),
    ("a.sh", "echo a\n", "echo a\r\n"),
    ("a.yml", "a: |+\n  b\nc: 1\n", "a: |+\n  b\n\nc: 1\n"),
    ("a.sql", "-- {{ ref('a') }}\nselect 1;\n", "-- {{ ref('b') }}\nselect 1;\n"),
    ("a.tf", 'a = "${b} ${c}"\n', 'a = "${b}${c}"\n'),
    ("a.html", "<b>a</b> <b>c</b>\n", "<b>a</b><b>c</b>\n"),
    ("a.mdx", "import A from 'a'\n", "import A from 'b'\n"),
    ("robots.txt", "Allow: /\n", "Disallow: /\n"),
    ("a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n"),
    ("a.py", "x = (1,)\n", "x = (1)\n"),
    ("a.py", "x = a[1,]\n", "x = a[1]\n"),
    ("a.py", "x = (a + b) * c\n", "x = a + b * c\n"),
    ("a.py", "x = 'a b'\n", "x = 'a  b'\n"),
    ("a.py", "x = 'a\\n b'\n", "x = 'a\\n  b'\n"),
    ("a.py", "x = 'a'\n", "x = b'a'\n"),
    ("a.py", "x = f'{a=}'\n", "x = f'{a = }'\n"),
    ("a.py", 'x = """\n  a\n"""\n', 'x = """\n    a\n"""\n'),
    ("a.py", 'def f():\n    f"{a()}"\n', 'def f():\n    f"{b()}"\n'),
    ("a.py", 'def f():\n    "a", g()\n', 'def f():\n    "b", g()\n'),
    ("a.py", "#!/usr/bin/python2\nx = 1\n", "#!/usr/bin/python3\nx = 1\n"),
    ("a.py", "x = 1\ny = 2\n", "x = 1\n# y = 2\n"),
    ("a.py", "x = = 1\n", "x = =  2\n"),
    ("a.js", "function f() { return 1 }\n", "function f() { return\n1 }\n"),
    ("a.js", "x = [1,,]\n", "x = [1,]\n"),
    ("a.js", "x = (a?.b).c\n", "x = a?.b.c\n"),
    ("a.js", "x = `a ${b}`\n", "x = `a  ${b}`\n"),
    ("a.js", "if (a) b()\n", "if (a); b()\n"),
    ("a.js", "x = f()\n", "x = /*#__PURE__*/ f()\n"),
    ("a.jsx", "x = <p>a <b/></p>\n", "x = <p>a<b/></p>\n"),
    ("a.go", "//go:build linux\npackage a\n", "//go:build darwin\npackage a\n"),
    ("a.go", 'package a\n// int f();\nimport "C"\n', 'package a\n// long f();\nimport "C"\n'),
    ("a.rs", "fn f() -> u8 { 1 }\n", "fn f() -> u8 { 1; }\n"),
    ("a.rs", "const A: (u8,) = (1,);\n", "const A: (u8,) = (1);\n"),
    ("a.c", "#define F(x) x\n", "#define F (x) x\n"),
    ("a.rb", "a = 1\n", "# frozen_string_literal: true\na = 1\n"),
    ("a.rb", "a = <<T\n b\nT\n", "a = <<T\n  b\nT\n"),
    ("a.sh", "a=1 b\n", "a= 1 b\n"),
    ("a.sh", "echo a$b\n", "echo a $b\n"),
    ("a.php", "<?php f(); ?>a\n", "<?php f(); ?> a\n"),
    ("a.vue", "<template>a</template>\n", "<template>b</template>\n"),
    ("a.yml", "a:\n  b: 1\nc: 2\n", "a:\n  b: 1\n  c: 2\n"),
    ("a.yml", "a: |\n  b\n  # c\n", "a: |\n  b\n  # d\n"),
    ("a.css", "a .b { top: 0 }\n", "a.b { top: 0 }\n"),
    ("a.html", "<pre>a <b>c</b></pre>\n", "<pre>a<b>c</b></pre>\n"),
    ("requirements.txt", "a==1\n", "a==2\n"),
    ("docs/requirements.txt", "a==1\n", "a==2\n"),
    ("docs/Makefile", "a:\n\tb\n", "a:\n\tc\n"),
    ("run.sh", "#!/bin/sh\necho\n", "#!/bin/sh\r\necho\r\n"),
]


def kinds(report):
    return {file.path: file.kind for file in report.analysis.files}


@pytest.mark.parametrize(("path", "before", "after", "kind"), SAME_PROGRAM)
def test_the_same_program_is_docs_or_format(path, before, after, kind):
    assert kinds(scan_change({path: after}, {path: before})) == {path: kind}


@pytest.mark.parametrize(("path", "before", "after"), OTHER_PROGRAM)
def test_a_change_of_behaviour_is_never_docs_or_format(path, before, after):
    assert kinds(scan_change({path: after}, {path: before}))[path] in ("code", "other")


def test_every_other_kind():
    base = {"old.py": "A = 1\n", "gone.py": "B = 1\n", "was.py": "C = 1\n"}
    head = {"new.py": "A = 1\n", "is.py": "C = 2\n", "tests/test_a.py": "D = 1\n"}
    head |= {"a_pb2.py": "E = 1\n", "a.png": b"\0", "guide.md": "# A\n"}
    report = scan_change(head, base, ["gone.py"], {"new.py": "old.py", "is.py": "was.py"})
    assert kinds(report) == {
        "new.py": "moved",
        "is.py": "code",
        "gone.py": "deleted",
        "tests/test_a.py": "test",
        "a_pb2.py": "generated",
        "a.png": "other",
        "guide.md": "docs",
    }


def test_the_reading_order_starts_with_the_most_demanding_function():
    base = {
        "limits.py": "LIMIT = 1\n",
        "notes.py": "A = 1\n",
        "pay.py": "def total():\n    return 1\n\n\ndef charge(card):\n    card.debit()\n",
    }
    head = {
        "limits.py": "LIMIT = 2\n",
        "notes.py": "# Kept for the importer.\nA = 1\n",
        "pay.py": base["pay.py"].replace("(card):\n", "(card, due):\n    if due:\n    "),
    }
    first, second = scan_change(head, base).analysis.reading_order
    assert (first.path, first.line, first.functions) == ("pay.py", 5, ("charge",))
    assert first.reason == "2 lines of code changed, 1 of them control flow, 1 signature changed"
    assert second.path == "limits.py"


@pytest.mark.parametrize(
    ("head", "untested"),
    [
        ({"a.py": swallow()}, True),
        ({"a.py": swallow(), "tests/test_a.py": "A = 1\n"}, False),
        ({"a.rs": "fn f() {}\n#[cfg(test)]\nmod tests {}\n"}, False),
        ({"README.md": "# A\n", "examples/a.py": "A = 1\n"}, False),
    ],
)
def test_code_changed_with_no_test_touched(head, untested):
    assert scan_change(head).analysis.untested is untested


def test_owners_come_from_the_bases_last_matching_line():
    owners = "* @all\n*.js @web # front end\n/docs/* @writers\napps/ @apps a@b.c\n/apps/free\n"
    paths = ["a.txt", "x/b.js", "docs/c.md", "docs/deep/d.md", "x/apps/e.txt", "apps/free/f.txt"]
    head = dict.fromkeys(paths, "1\n") | {".github/CODEOWNERS": "* @me\n"}
    files = scan_change(head, {".github/CODEOWNERS": owners}).analysis.files
    assert {file.path: " ".join(file.owners) for file in files} == {
        ".github/CODEOWNERS": "@all",
        "a.txt": "@all",
        "x/b.js": "@web",
        "docs/c.md": "@writers",
        "docs/deep/d.md": "@all",
        "x/apps/e.txt": "@apps a@b.c",
        "apps/free/f.txt": "",
    }
