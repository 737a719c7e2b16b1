import pickle

import pytest

from detectors.facts import Facts
from detectors.names import Passing
from detectors.symbols.summary import Summary

MARKS = {Passing.REST: "*", Passing.NAMED_REST: "**", Passing.BLOCK: "&", Passing.NAME: ":"}


def summary_of(path, text):
    return Facts(path, text).all(Summary)[0]


def shown(definition):
    """`visibility kind name(parameters) -> result < bases decorators`, less what it lacks."""
    text = f"{definition.visibility} {definition.kind} {definition.qualified_name}"
    if signature := definition.signature:
        listed = (
            f"{MARKS.get(p.passing, '')}{p.name}{'?' * p.optional} {p.annotation}".strip()
            for p in signature.parameters
        )
        text += f"({', '.join(listed)})" + " async" * signature.is_async
        text += f" -> {signature.returns}" * bool(signature.returns)
    text += f" < {', '.join(definition.bases)}" * bool(definition.bases)
    return " ".join((text.removeprefix("public "), *definition.decorators))


PROGRAMS = {
    "a.py": (
        """\
import os
A, _b = 1, 2
@final
class K(Base, metaclass=M):
    size: int
    async def f(self, a, /, b: int = 1, *c, d, **e) -> str:
        self.x, self._y = local = 1, 2
        other.z = self.size = 3
        def inner(): ...
    def g(self, *, a=1):
        global late
        late = 1
""",
        """\
variable A
private variable _b
class K < Base, metaclass=M @final
variable K.size
function K.f(self, a, b? int, *c, :d, **e) async -> str
attribute K.x
private attribute K._y
function K.g(self, :a?)
variable late
""",
    ),
    "a.js": (
        """\
const fs = require("fs"), { a } = load(), api = { run() {} };
const f = async (a, { b } = {}, ...c) => { const local = 1; };
class K extends B { #p = 1; h = x => x; constructor() { this.x = 1; } }
const L = class { m() {} };
module.exports = { f, Kay: K };
""",
        """\
private variable a
private variable api
function f(a, { b }?, *c) async
class K < B
private variable K.#p
function K.h(x)
function K.constructor()
attribute K.x
private class L
function L.m()
""",
    ),
    "a.ts": (
        """\
export abstract class K<T> extends B<T> implements I {
  constructor(private a: T, b?: number) {}
  @Get() protected f(...c: X[]): void {}
}
export interface I extends J { a: { b: 1 }; f(): void }
enum E { A, B = 1 }
export type U = { a: 1 };
export namespace N { export const c = 1; }
export default function () {}
""",
        """\
class K < B, I
function K.constructor(a T, b? number)
private variable K.a
protected function K.f(*c X[]) -> void @Get()
interface I < J
variable I.a
function I.f() -> void
private enum E
variant E.A
variant E.B
type U
module N
variable N.c
""",
    ),
    "a.go": (
        """\
package a
const A, b = 1, 2
type S[T any] struct { X int; E }
type I interface { F(int) error }
func (s *S[T]) M(a, b int, c ...string) (int, error) { var local int }
""",
        """\
variable A
internal variable b
class S < E
variable S.X
interface I
function I.F(int) -> error
function S.M(a int, b int, *c string) -> (int, error)
""",
    ),
    "a.rs": (
        """\
#[derive(Debug)]
pub struct S { pub a: u8, b: u8 }
impl<T> S<T> { pub(crate) async fn f(&self, mut a: u8) -> u8 { fn local() {} } }
impl T for S { fn g() {} }
pub trait T: U { fn g(); }
mod m { pub enum E { A } }
thread_local! { static L: u8 = 1; }
""",
        """\
class S #[derive(Debug)]
variable S.a
private variable S.b
internal function S.f(&self, a u8) async -> u8
function S.g()
interface T < U
function T.g()
private module m
enum m.E
variant m.E.A
private variable L
""",
    ),
    "A.java": (
        """\
public class A extends B implements C, D {
  private int x = 1, y;
  @Deprecated protected int f(final int a, String... b) { int local; }
  record R(int a) {}
  interface I { void g(); }
}
""",
        """\
class A < B, C, D
private variable A.x
private variable A.y
protected function A.f(a int, *b String) -> int @Deprecated
internal class A.R(a int)
internal variable A.R.a
internal interface A.I
function A.I.g() -> void
""",
    ),
    "a.kt": (
        """\
internal class K(private val a: Int = 1, b: String) : Base(1), I {
    val x = 1
    companion object {
        fun m() = 1
    }
    @Slow suspend fun f(vararg a: Int, b: Int = 2): Int {
        val local = 1
    }
}
enum class E { A }
interface I
""",
        """\
internal class K(a? Int, b String) < Base, I
private variable K.a
variable K.x
class K.Companion
function K.Companion.m()
function K.f(*a Int, b? Int) async -> Int @Slow
enum E
variant E.A
interface I
""",
    ),
    "A.cs": (
        """\
namespace N.O;
[A] public class K : B, I {
  int x = 1;
  public int P { get; }
  protected async Task F(ref int a, int b = 2, params int[] c) { var local = 1; }
}
enum E { A }
""",
        """\
module N.O
class N.O.K < B, I [A]
private variable N.O.K.x
variable N.O.K.P
protected function N.O.K.F(a ref int, b? int, *c int[]) async -> Task
internal enum N.O.E
variant N.O.E.A
""",
    ),
    "a.rb": (
        """\
module A
  class K < Base
    include M
    attr_reader :a
    X = local = 1
    def f(a, b = 1, *c, d:, e: 2, **f, &g) = @x = 1
    def self.g; end
    def h; end
    protected :h
    private
    def i; end
  end
end
""",
        """\
module A
class A.K < Base, M
variable A.K.a
variable A.K.X
function A.K.f(a, b?, *c, :d, :e?, **f, &g)
attribute A.K.@x
function A.K.self.g()
protected function A.K.h()
private function A.K.i()
""",
    ),
}


@pytest.mark.parametrize("path", PROGRAMS)
def test_definitions(path):
    text, expected = PROGRAMS[path]
    summary = summary_of(path, text)
    assert not summary.broken
    assert list(map(shown, summary.definitions)) == expected.splitlines()
    assert pickle.loads(pickle.dumps(summary)) == summary


@pytest.mark.parametrize("paths", [("a.py", "tests/pkg/__init__.py"), ("a.ts", "vendor/a.d.ts")])
def test_the_path_makes_no_difference(paths):
    text = PROGRAMS[paths[0]][0]
    assert summary_of(paths[0], text) == summary_of(paths[1], text)


def test_a_fingerprint_follows_the_body_and_not_its_layout():
    texts = ("def f(): return a+1", "def g(b):\n    return a + 1", "def f(): return a+2")
    first, same, other = (summary_of("a.py", t).definitions[0].fingerprint for t in texts)
    assert first == same != other


def test_references_leave_out_locals():
    text = "import os.path\ndef f(self, x):\n    os.sep, x.y, self.a()\n    return f(len), os.sep\n"
    found = summary_of("a.py", text).references
    assert [(r.names, r.lines) for r in found] == [
        (("os", "sep"), (3, 4)),
        (("self", "a"), (3,)),
        (("f",), (4,)),
        (("len",), (4,)),
    ]
    assert found[0].source.module == "os"


@pytest.mark.parametrize(
    ("path", "text", "members"),
    [
        ("a.py", "import a\na.b.c()\ndef f(a): a.d", ["a.b.c"]),
        ("a.py", "import a\nif hasattr(a, 'b'): a.b\na.c = 1\na.c", []),
        ("a.py", "import a\ntry: a.b\nexcept AttributeError: a.c", []),
        ("a.js", "import * as a from 'a'; a.b(); if (a.c) {} a?.d", ["a.b"]),
        ("a.go", 'package a\nimport "x.io/b"\nvar v b.T\nfunc f(b T) { b.G() }', ["b.T"]),
        (
            "a.rs",
            "mod a;\nuse b::c::D;\nfn f() { crate::e::f(); g!(h::i) }",
            ["self.a", "crate.e.f"],
        ),
        ("A.java", "import a.B; class A { B.C c = B.f(B.class); }", ["B.C", "B.f"]),
    ],
)
def test_members(path, text, members):
    assert [".".join(each.names) for each in summary_of(path, text).members] == members


def test_jsdoc_types_are_imports():
    text = """\
/** @type {Map<{ a: 1 }, import("one").A>} Unlike import("prose").
 * @import { B } from 'two'
 * @example
 * if (a) { await import("example") } */
// @type {import("plain")}
"""
    found = summary_of("a.js", text).imports
    assert [(i.module, i.span.line, i.type_only) for i in found] == [
        ("one", 1, True),
        ("two", 2, True),
    ]


@pytest.mark.parametrize(
    ("path", "text", "scopes"),
    [
        ("a.py", "class A: ...", []),
        ("a.py", "class A(B): ...\ndef __getattr__(name): ...", ["", "A"]),
        ("a.js", "module.exports = make()", [""]),
        ("a.rs", "mod m { items!(); }\n#[derive(Debug)]\nstruct S;\nfn f() { g!(); }", ["m"]),
        ("A.java", "import lombok.Data;\n@Data class A {}", ["A"]),
    ],
)
def test_open_scopes(path, text, scopes):
    assert sorted(summary_of(path, text).open_scopes) == scopes
