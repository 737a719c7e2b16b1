import pytest

from detectors.facts import Facts
from detectors.languages import languages

#: For each rewrite, valid code that its grammar rejects.
REJECTED = {
    "lazy-import": ("a.py", "import a\nlazy import csv"),
    "lazy-from": ("a.py", "lazy from a.b import c"),
    "type-parameter-default": ("a.py", "def f[T: A = B, *Ts = *tuple[C], **P = [D]](x=1): pass"),
    "unpacking-in-a-comprehension": ("a.py", "x = {**a for a in b}"),
    "bare-ampersand": ("a.tsx", 'a && <a href="?a=1&b=2">R&D &amp; {a & b} && c</a>'),
    "reserved-word-as-attribute": ("a.jsx", '<label class="x" in="y" default />'),
    "reserved-word-in-a-tag": ("a.jsx", "<A.default>b</A.default>"),
    "export-type-star": ("a.ts", 'export type * from "a"\nexport type * as b from "b"'),
    "import-phase": ("a.js", 'import defer * as a from "a"\nimport source b from "b"'),
    "import-attributes": ("a.ts", 'export * from "a" with { type: "json" }'),
    "import-type-as-argument": ("a.ts", 'const a = { ...(await load<typeof import("a")>()) }'),
    "import-type-with-suffix": ("a.ts", 'let a: import("a").B[], b: import("a").B<C>'),
    "keyof-import-type": ("a.ts", 'type A = keyof import("a").B'),
    "variance": ("a.ts", "interface A<in T, out U, in out V> {}"),
    "auto-accessor": ("a.js", "class A { accessor x = 1; static accessor #y }"),
    "abstract-override": ("a.ts", "abstract class A { abstract override x: 1 }"),
    "using-in-a-loop": ("a.ts", "for (await using a of b) {}"),
    "global-in-a-module": ("a.ts", 'declare module "a" {\n  global { var a: 1 }\n}'),
    "typed-template-tag": ("a.ts", "sql<{ a: 1 }>`x`"),
    "member-named-like-an-operator": ("a.ts", "interface A {\n  a: 1\n  in: 2\n  in_use?: 3\n}"),
    "generic-call-signature": ("a.ts", "interface A {\n  <T>(a: T): 1\n  <U>(b: U): 2\n}"),
    "member-named-like-a-modifier": ("a.ts", "interface A { abstract: string }"),
    "new-of-an-expression": ("a.go", 'package a\nvar a, b, c = new(1 + 2), new("x"), new([]int)'),
    "safe-foreign-item": ("a.rs", 'unsafe extern "C" { pub safe fn f(); }'),
    "attribute-in-a-pattern": ("a.rs", "fn f() { let A { a, #[cfg(x)] b } = c; }"),
    "macro-named-like-a-keyword": ("a.rs", 'fn f() { str![["a"]]; }'),
    "final-in-a-case": ("A.java", "class A { void f() { switch (a) { case final B b -> {} } } }"),
    "multi-dollar-string": ("a.kt", 'val a = $$"b"'),
    "guard-in-when": ("a.kt", "fun f() {\n  when (a) {\n    is B if c -> 1\n  }\n}"),
}


@pytest.mark.parametrize(("path", "code"), REJECTED.values(), ids=REJECTED)
def test_a_known_form_is_read(path, code, monkeypatch):
    assert not Facts(path, f"{code}\n").broken
    monkeypatch.setattr("detectors.syntax.rewrites._patches", lambda *_: ())
    assert Facts(path, f"{code}\n").broken


def test_every_rewrite_has_an_example():
    rewrites = {each for row in languages().values() for each in row.rewrites if not each.unread}
    assert len(rewrites) == len(REJECTED)


def test_text_comes_from_the_real_source():
    syntax = Facts("a.tsx", "const é = <p>Q&A</p>;\n").syntax
    assert [syntax.text(node) for node in syntax.nodes("string")] == ["Q&A"]
    assert syntax.nodes("string")[0].text == b"Q&A"


def test_a_rewrite_is_taken_back_where_it_does_not_fit():
    syntax = Facts("a.tsx", "a && <p>Q&A</p>;\n").syntax
    assert syntax.root.children[0].children[0].child_by_field_name("operator").type == "&&"
