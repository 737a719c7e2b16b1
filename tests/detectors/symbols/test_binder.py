from pathlib import Path

import pytest
from tree_sitter import Query

from detectors.facts import Facts
from detectors.languages import languages
from detectors.languages.dialect import has_dialect, names_query
from detectors.symbols.binder import binder_of
from detectors.syntax.parse import grammar_of

#: Each program with the names that it reads and nothing in it binds.
PYTHON = [
    ("class A:\n    x = 1\n    y = x\n    def f(self, a=x): return x", "x"),
    ("class A:\n    xs = 1\n    n = 2\n    ys = [n for x in xs]", "n"),
    ("[x for x in [x for y in [y for z in ()]]]", "x y"),
    ("class A:\n    os = os", "os"),
    ("[x for x in x]\n[(y, z) for y in a for z in y]\nz", "a x z"),
    ("def f():\n    [y := x for x in ()]\n    return y\ny", "y"),
    ("def f():\n    global a\n    a = 1\ndef g():\n    global b\n    return a, b", "b"),
    ("def f():\n    a = 1\n    def g():\n        global a\n        return a", "a"),
    ("def f():\n    a = 1\n    def g():\n        nonlocal a\n        a = 2\n    return a", ""),
    ("def f(a, /, b: B = c, *d: int, e=a, **g) -> R: return a, b, d, e, g", "B R a c int"),
    ("f = lambda a, b=c: lambda d: a + b + d", "c"),
    ("def f[T: B, *U](a: T) -> U: ...\ntype X[V] = V\nX, T, V", "B T V"),
    ("class A:\n    class B: ...\n    def f[T](self, a: B): ...", ""),
    ("with a as (b, c), d as e.f: b, c\ntry: ...\nexcept E as g: g", "E a d e"),
    ("for a, (b, *c) in d: a, b, c\ne = f = 1\ne, f\ng[h] = 1", "d g h"),
    (
        "match s:\n    case P(k=a, j=[b, *c]) | {K.L: d, **e} as f: a, b, c, d, e, f\n"
        "    case M.N if g: ...",
        "K M P g s",
    ),
    ("import a.b, c as d\nfrom e import f\na, c, d, e, f, g(h=1).i, f'{j}'", "c e g j"),
]
JAVASCRIPT = [
    ("f(); function f() { return a; { var a } }", ""),
    ("{ let a; const b = 1; class C {} } a, b, C", "C a b"),
    ("{ function f() {} } f()", ""),
    ("export {}; { function f() {} } f()", "f"),
    (
        "const { a, b: c, d = e, [f]: g, ...h } = i, [j, [k]] = l; a, b, c, d, g, h, j, k",
        "b e f i l",
    ),
    ("try {} catch ({ a }) { a } try {} catch (e) { e } e", "e"),
    ("for (let i = 0; i; ) {} for (const [a] of b) a; for (var c in d) ; i, c", "b d i"),
    ("const f = function g(a, { b } = {}, ...c) { g(a, b, c) }; g", "g"),
    ("const K = class L { m() { L, n } n() {} }; L; x => x; x", "L n x"),
    ("switch (a) { case 1: let b; default: b } b", "a b"),
    ("function f() { a = 1 } a", ""),
    ("'use strict'; a = 1; ({ b } = c)", "a b c"),
    ("import a, { b as c } from 'm'; export { c as d }; export { e } from 'm'; a, b", "b"),
    ("o: for (;;) { break o } ({ a, b: 1, c() {} }).d", "a"),
    ("<div a={b}><C /><e.F /></div>", "C b e"),
]
TYPESCRIPT = [
    ("function f<T>(a: T, b?: U): V { return T }", "T U V"),
    ("type A = 1; interface B {} export type { A }; export default B", ""),
    ("function f(A) { let x: A }", "A"),
    ("type M<T> = { [K in keyof T]: T extends (infer V)[] ? V : K }; let x: M<[n: N]>", "N"),
    ("interface I { f(a: I): void; [k: string]: (b: 1) => typeof b } a", "a"),
    ("enum E { A, B = A } namespace N.O { const c = 1 } E, N, A, c", "A c"),
    ("import * as m from 'm'; import n = m.o; let x: m.T, y: n", ""),
    ("declare const a: 1; declare function f(): void; abstract class C {} a, f, C", ""),
]
CASES = [
    (path, *case)
    for path, cases in (("a.py", PYTHON), ("a.js", JAVASCRIPT), ("a.ts", TYPESCRIPT))
    for case in cases
]


@pytest.mark.parametrize(("path", "text", "unbound"), CASES)
def test_scoping(path, text, unbound):
    binder = binder_of(Facts(path, text))
    assert not binder.root.has_error
    found = {
        name
        for name, offsets in binder.references.items()
        for offset in offsets
        if not binder.scope_of(name, offset, binder.space_at(offset))
    }
    assert sorted(found) == unbound.split()


@pytest.mark.parametrize(
    ("path", "before", "expression", "name"),
    [
        ("a.py", "from pytest import mark as m\n", "m.skip", "pytest.mark.skip"),
        ("a.py", "import contextlib as cl\n", "cl.suppress", "contextlib.suppress"),
        ("a.py", "import os.path\n", "os.getcwd", "os.getcwd"),
        ("a.py", "from . import kit\n", "kit.run", ".kit.run"),
        ("a.py", "import pytest\nm = pytest.mark\nskip = m.skip\n", "skip", "pytest.mark.skip"),
        ("a.py", "", "print", "print"),
        ("a.py", "import os\ndef f(os):\n    ", "os.sep", None),
        ("a.py", "def suppress(): ...\n", "suppress", None),
        ("a.py", "a = b\nb = a\n", "a", None),
        ("a.py", "import os\n", "os.f().g", None),
        ("a.js", "import { it as t } from 'vitest'\n", "t\n  .only", "vitest.it.only"),
        ("a.js", "import test from 'node:test'\n", "test?.skip", "node:test.skip"),
        ("a.js", "const { strict: s } = require('assert');\n", "s.ok", "assert.strict.ok"),
    ],
)
def test_qualified_names(path, before, expression, name):
    file = Facts(path, before + expression)
    node = file.syntax.root.descendant_for_byte_range(len(before), len(file.source))
    assert binder_of(file).qualified_name(node) == name


@pytest.mark.parametrize("name", [name for name, each in languages().items() if has_dialect(each)])
def test_a_query_compiles_and_its_captures_are_documented(name):
    language, page = (
        languages()[name],
        (Path(__file__).parents[3] / "docs/adding-a-language.md").read_text("utf-8"),
    )
    query = Query(grammar_of(language), names_query(language))
    for capture in map(query.capture_name, range(query.capture_count)):
        _, dot, part = capture.partition(".")
        assert capture.startswith("_") or f"`@{capture}`" in page or f"`{dot}{part}`" in page
