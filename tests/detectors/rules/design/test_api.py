import pytest

from tests.support import facts, scan_change

GEM = 'Gem::Specification.new do |s|\n  s.name = "shop"\nend\n'
NPM = '{"name": "shop", "main": "dist/index.js"}'
POM = "<project><artifactId>shop</artifactId></project>"
#: For each language: a file, its text around a signature, and the rest of its library.
LIBRARIES = {
    "python": (
        "shop/rates.py",
        "def %s:\n    return 1\n",
        {"pyproject.toml": '[project]\nname = "shop"\n', "shop/__init__.py": ""},
    ),
    "javascript": (
        "src/rates.js",
        "export function %s {\n  return 1;\n}\n",
        {"package.json": NPM, "src/index.js": 'export { quote } from "./rates.js";\n'},
    ),
    "typescript": (
        "src/rates.ts",
        "export class Rates {\n  %s {\n    return 1;\n  }\n}\n",
        {"package.json": NPM, "src/index.ts": 'export * from "./rates";\n'},
    ),
    "go": (
        "rates/rates.go",
        "package rates\n\nfunc %s {\n\treturn 1\n}\n",
        {"go.mod": "module example.com/shop\n"},
    ),
    "rust": (
        "src/rates.rs",
        "pub struct Rates;\n\nimpl Rates {\n    %s {\n        1\n    }\n}\n",
        {
            "Cargo.toml": '[package]\nname = "shop"\n',
            "src/lib.rs": "mod rates;\npub use rates::Rates;\n",
        },
    ),
    "java": (
        "src/main/java/shop/Rates.java",
        "package shop;\n\npublic class Rates {\n  %s {\n    return 1;\n  }\n}\n",
        {"pom.xml": POM},
    ),
    "kotlin": (
        "src/main/kotlin/Rates.kt",
        "class Rates {\n  %s {\n    return 1\n  }\n}\n",
        {"build.gradle.kts": 'plugins { kotlin("jvm") }\n'},
    ),
    "csharp": (
        "Shop/Rates.cs",
        "namespace Shop;\n\npublic class Rates\n{\n  %s\n  {\n    return 1;\n  }\n}\n",
        {"Shop/Shop.csproj": '<Project Sdk="Microsoft.NET.Sdk"></Project>'},
    ),
    "ruby": ("lib/rates.rb", "class Rates\n  %s\n    1\n  end\nend\n", {"shop.gemspec": GEM}),
}


def told(language, before, after, others=None, path=None):
    usual, text, library = LIBRARIES[language]
    base = library | (others or {}) | {path or usual: text % before}
    report = scan_change({path or usual: text % after}, base)
    assert not report.analysis.unverified
    return facts(report, "api-changed")


@pytest.mark.parametrize(
    ("language", "before", "after", "callers"),
    [
        ("python", "quote(a)", "quote(a, zone)", "do not pass `zone`"),
        ("python", "quote(a, b=1)", "quote(a, zone=1, b=1)", "pass `b` by position"),
        ("python", "quote(a, b=1)", "quote(a, *, b=1)", "pass `b` by position"),
        ("python", "quote(a, b=1)", "quote(a, c=1)", "pass `b` by name"),
        ("python", "quote(a, b=1)", "quote(a, b)", "leave out `b`"),
        ("python", "quote(a, **more)", "quote(a)", "pass more arguments through `more`"),
        ("javascript", "quote(a)", "quote(a, zone)", "do not pass `zone`"),
        ("javascript", "quote(a, b)", "quote(b, a)", "pass `a` by position"),
        ("typescript", "quote(a: string)", "quote(a: number)", "pass `a` as `string`"),
        ("typescript", "quote(a: A)", "async quote(a: A)", "do not await it"),
        ("go", "Quote(a int) int", "Quote(a int) (int, error)", "use its result as `int`"),
        ("go", "Quote(int) int", "Quote(int, int) int", "do not pass `int`"),
        ("rust", "pub fn quote(&self)", "pub fn quote(&mut self)", "have only `&self`"),
        ("rust", "pub fn quote(a: u8)", "pub fn quote(a: u8, b: u8)", "do not pass `b`"),
        ("java", "public int quote(int a)", "public int quote(String a)", "pass `a` as `int`"),
        ("kotlin", "fun quote(a: Int?)", "fun quote(a: Int)", "pass `a` as `Int?`"),
        ("csharp", "public int Quote(int a, int b)", "public int Quote(int a)", "pass `b`"),
        ("ruby", "def quote(a)", "def quote(a, zone:)", "do not pass `zone`"),
    ],
)
def test_a_break_names_the_callers_that_it_concerns(language, before, after, callers):
    [fact] = told(language, before, after)
    assert fact.question.endswith(f" that {callers}?")


@pytest.mark.parametrize(
    ("language", "before", "after"),
    [
        ("python", "quote(a)", "quote(a: int, zone=1, *more, fast=False)"),
        ("python", "quote(*, a, b)", "quote(*, b, a)"),
        ("python", "quote(a, b)", "quote(*given, **named)"),
        ("python", "_quote(a)", "_quote(a, b)"),
        ("javascript", "quote(a)", "quote(weight, zone = 1)"),
        ("javascript", "quote(a)", "quote(a, zone) { if (zone) {} } function other()"),
        ("typescript", "quote(a: string)", "quote(a: string | number, b?: B)"),
        ("typescript", "private quote(a: A)", "private quote(a: A, b: B)"),
        ("go", "Quote(a interface{}) (n int)", "Quote(b any, more ...Option) int"),
        ("go", "Quote(out *os.File) int", "Quote(out io.Writer) int"),
        ("go", "quote(a int) int", "quote(a, b int) int"),
        ("rust", "pub fn quote(a: &'a str) -> Rates", "pub fn quote(mut b: &str) -> Self"),
        ("rust", "pub(crate) fn quote(a: u8)", "pub(crate) fn quote()"),
        ("java", "public int quote(java.util.List<T> a)", "public int quote(final List<E> b)"),
        (
            "java",
            "public int quote(int a)",
            "public int quote(int a) {} public int quote(A a, B b)",
        ),
        ("java", "int quote(int a)", "int quote()"),
        ("kotlin", "fun quote(a: Int)", "fun quote(a: Int?, b: Int = 1)"),
        ("kotlin", "internal fun quote(a: Int)", "internal fun quote()"),
        ("kotlin", "override fun quote(a: Int)", "override fun quote(b: Int)"),
        ("csharp", "public Task Quote(string a)", "public async Task Quote(string? a, int b = 1)"),
        ("csharp", "internal int Quote(int a)", "internal int Quote()"),
        ("ruby", "def quote(a)", "def quote(weight, zone: 1, &block)"),
        ("ruby", "private\n  def quote(a)", "private\n  def quote(a, b)"),
        ("ruby", "# @api private\n  def quote(a)", "# @api private\n  def quote(a, b)"),
    ],
)
def test_what_breaks_no_outside_caller(language, before, after):
    assert not told(language, before, after)


@pytest.mark.parametrize(
    ("language", "signature", "others", "path"),
    [
        ("python", "quote(%s)", {}, "shop/_rates.py"),
        ("python", "quote(%s)", {}, "tests/rates.py"),
        ("javascript", "quote(%s)", {"src/index.js": "export const a = 1;\n"}, None),
        ("javascript", "quote(%s)", {"package.json": '{"name": "a", "private": true}'}, None),
        ("go", "Quote(%s int)", {}, "internal/rates/rates.go"),
        ("go", "Quote(%s int)", {"main.go": "package main\n"}, None),
        ("rust", "pub fn quote(%s: u8)", {"src/lib.rs": "mod rates;\n"}, None),
        ("java", "public int quote(int %s)", {}, "src/main/java/shop/internal/Rates.java"),
        ("kotlin", "fun quote(%s: Int)", {"build.gradle.kts": "application { }\n"}, None),
        ("csharp", "public int Quote(int %s)", {}, "Shop/Internal/Rates.cs"),
        ("ruby", "def quote(%s)", {}, "app/rates.rb"),
    ],
)
def test_what_no_library_offers(language, signature, others, path):
    assert not told(
        language,
        signature % "a",
        signature.replace("%s", "a").partition("(")[0] + "()",
        others,
        path,
    )


def test_a_long_signature_shows_where_it_changes():
    shared = ", ".join(f"option_{number}=None" for number in range(12))
    [fact] = told("python", f"quote({shared}, last=1)", f"quote({shared})")
    assert fact.message == (
        "The public `quote` changes from `quote(…, option_11=…, last=…)` to `quote(…)`."
    )


@pytest.mark.parametrize(("modifier", "is_told"), [("", True), ("internal ", False)])
def test_a_kotlin_constructor_has_its_own_visibility(modifier, is_told):
    path, _, library = LIBRARIES["kotlin"]
    head, base = ({path: f"class Rates {modifier}constructor({a})\n"} for a in ("a: Int", ""))
    assert bool(facts(scan_change(head, base | library), "api-changed")) is is_told


@pytest.mark.parametrize(
    ("language", "before", "after", "said"),
    [
        ("java", "public int quote()", "int quote()", "is no longer public"),
        ("csharp", "public int Quote()", "internal int Quote()", "is no longer public"),
        ("rust", "pub fn quote() -> u8", "pub(crate) fn quote() -> u8", "is no longer public"),
        ("java", "public int quote()", "public int price()", "is removed"),
        ("ruby", "def quote", "def price", "is removed"),
        ("typescript", "quote()", "price()", "is removed"),
        ("ruby", "def quote", "attr_reader :quote\n  def price", None),
        ("java", "int quote()", "int price()", None),
        ("java", "public int hashCode()", "public int price()", None),
    ],
)
def test_a_method_that_is_withdrawn(language, before, after, said):
    path, text, library = LIBRARIES[language]
    report = scan_change({path: text % after}, library | {path: text % before})
    assert [said in fact.message for fact in facts(report, "api-changed")] == [True] * bool(said)
