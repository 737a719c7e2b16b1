"""Removed tests, changed expectations and untested logic, in each language."""

from typing import NamedTuple

import pytest

from detectors.model import Severity
from tests.support import facts, prompts, scan_change


class Project(NamedTuple):
    source: str
    #: Around the value that it returns.
    code: str
    tests: str
    #: Around its tests.
    suite: str
    #: With a `name`, a `given` value and a `wanted` one.
    test: str

    def suite_of(self, *tests):
        written = (self.test % {"name": n, "given": g, "wanted": w} for n, g, w in tests)
        return {self.tests: self.suite % "\n".join(written)}

    def returning(self, value):
        return {self.source: self.code % value}


JEST = 'test("%(name)s", () => {\n  expect(fee(%(given)s)).toBe(%(wanted)s);\n});\n'
PROJECTS = {
    "python": Project(
        "shop/fees.py", "def fee(n):\n    return %s\n",
        "tests/test_fees.py", "from shop.fees import fee\n\n%s",
        "def test_%(name)s():\n    assert fee(%(given)s) == %(wanted)s\n",
    ),
    "javascript": Project(
        "fees.js", "export function fee(n) {\n  return %s;\n}\n", "fees.test.js", "%s", JEST
    ),
    "typescript": Project(
        "fees.ts", "export const fee = (n: number) => %s;\n", "fees.spec.ts", "%s", JEST
    ),
    "go": Project(
        "fees.go", "package shop\n\nfunc fee(n int) int {\n\treturn %s\n}\n",
        "fees_test.go", "package shop\n\n%s",
        "func Test%(name)s(t *testing.T) {\n\tif fee(%(given)s) != %(wanted)s {\n"
        "\t\tt.Fail()\n\t}\n}\n",
    ),
    "rust": Project(
        "src/fees.rs", "pub fn fee(n: u8) -> u8 {\n    %s\n}\n",
        "tests/fees.rs", "use shop::fees::fee;\n\n%s",
        "#[test]\nfn %(name)s() {\n    assert_eq!(fee(%(given)s), %(wanted)s);\n}\n",
    ),
    "java": Project(
        "src/main/Fees.java", "class Fees {\n  static int fee(int n) {\n    return %s;\n  }\n}\n",
        "src/test/FeesTest.java", "class FeesTest {\n%s}\n",
        "  @Test\n  void %(name)s() {\n    assertEquals(%(wanted)s, Fees.fee(%(given)s));\n  }\n",
    ),
    "kotlin": Project(
        "src/main/Fees.kt", "fun fee(n: Int): Int {\n  return %s\n}\n",
        "src/test/FeesTest.kt", "class FeesTest {\n%s}\n",
        "  @Test\n  fun %(name)s() {\n    assertThat(fee(%(given)s)).isEqualTo(%(wanted)s)\n  }\n",
    ),
    "csharp": Project(
        "Shop/Fees.cs", "class Fees\n{\n  static int Fee(int n)\n  {\n    return %s;\n  }\n}\n",
        "Shop.Tests/FeesTests.cs", "class FeesTests\n{\n%s}\n",
        "  [Fact]\n  void %(name)s()\n  {\n"
        "    Assert.Equal(%(wanted)s, Fees.Fee(%(given)s));\n  }\n",
    ),
    "ruby": Project(
        "lib/fees.rb", "module Fees\n  def self.fee(n)\n    %s\n  end\nend\n",
        "spec/fees_spec.rb", "describe Fees do\n%send\n",
        '  it "%(name)s" do\n    expect(Fees.fee(%(given)s)).to eq(%(wanted)s)\n  end\n',
    ),
}  # fmt: skip
EACH = pytest.mark.parametrize("project", PROJECTS.values(), ids=PROJECTS)
PYTHON = PROJECTS["python"]
FREE, CAPPED = ("Free", 0, 0), ("Capped", 20, 50)


def scanned(project, head, **options):
    manifests = {"Shop/Shop.csproj": "<Project/>", "Shop.Tests/Shop.Tests.csproj": "<Project/>"}
    base = project.returning("n * 5") | project.suite_of(FREE, CAPPED) | manifests
    return scan_change(head, base, **options)


def dropped(report):
    return [each.message for each in prompts(report) if each.rule == "dropped-test"]


@EACH
def test_a_deleted_test_is_a_fact_and_a_prompt_once_its_subject_changes(project):
    report = scanned(project, project.suite_of(FREE))
    [fact] = facts(report, "test-removed")
    assert "Capped` is deleted" in fact.message and not dropped(report)
    [message] = dropped(scanned(project, project.suite_of(FREE) | project.returning("n * 6")))
    assert "Capped` is deleted" in message


@EACH
def test_a_renamed_or_moved_test_is_not_removed(project):
    changed = project.returning("n * 6")
    renamed = project.suite_of(FREE, ("HasALimit", 20, 50))
    other = project._replace(tests=project.tests.replace("ees", "ares"))
    for tests in (renamed, project.suite_of(FREE) | other.suite_of(CAPPED)):
        report = scanned(project, tests | changed)
        assert not facts(report, "test-removed") and not dropped(report)


@EACH
def test_another_expected_value_is_told_and_another_input_is_not(project):
    report = scanned(project, project.suite_of(FREE, ("Capped", 20, 60)))
    [fact] = facts(report, "expectation-changed")
    assert "now expects `60` of" in fact.message and "in place of `50`" in fact.message
    report = scanned(project, project.suite_of(FREE, ("Capped", 30, 50)))
    assert not facts(report, "expectation-changed")


@EACH
def test_logic_is_untested_until_a_test_changes(project):
    changed = project.returning("n * 6")
    assert [fact.level for fact in facts(scanned(project, changed), "untested")] == [Severity.LOW]
    tests = project.suite_of(FREE, CAPPED, ("Small", 1, 6))
    assert not facts(scanned(project, changed | tests), "untested")


def test_much_untested_logic_is_medium():
    code = "".join(f"def fee_{n}(x):\n    return x * {n}\n" for n in range(50))
    [fact] = facts(scanned(PYTHON, {"shop/more.py": code}), "untested")
    assert fact.level is Severity.MEDIUM


def test_the_tests_of_another_package_do_not_count():
    base = {f"{name}/package.json": "{}" for name in "abc"}
    base |= {"a/a.test.js": "check(1);\n", "b/b.test.js": "check(1);\n"}
    head = {"a/a.js": "run(1);\n", "b/b.test.js": "check(2);\n", "c/c.js": "run(1);\n"}
    assert [fact.path for fact in facts(scan_change(head, base), "untested")] == ["a/a.js"]


def test_parametrised_tests_are_not_removed():
    text = (
        '@pytest.mark.parametrize("n, wanted", [(0, 0), (20, 50)])\n'
        "def test_amounts(n, wanted):\n    assert fee(n) == wanted\n"
    )
    assert not facts(scanned(PYTHON, {PYTHON.tests: text}), "test-removed")


@pytest.mark.parametrize(
    ("language", "old", "new", "reason"),
    [
        ("python", "test_Capped", "_test_Capped", "renamed to `_test_Capped`"),
        ("python", "test_Free", "test_Capped", "the name of a later test"),
        ("go", "TestCapped", "testCapped", "renamed to `testCapped`"),
        ("java", "  @Test\n  void Capped", "  void Capped", "lost its test annotation"),
        ("kotlin", "  @Test\n  fun Capped", "  fun Capped", "lost its test annotation"),
        ("csharp", "  [Fact]\n  void Capped", "  void Capped", "lost its test annotation"),
        ("rust", "#[test]\nfn Capped", "fn Capped", "lost its test annotation"),
    ],
)
def test_a_test_that_stays_but_no_longer_runs(language, old, new, reason):
    project = PROJECTS[language]
    text = project.suite_of(FREE, CAPPED)[project.tests].replace(old, new)
    report = scanned(project, {project.tests: text} | project.returning("n * 6"))
    [fact] = facts(report, "test-removed")
    assert reason in fact.message
    assert len([each for each in prompts(report) if each.path == project.tests]) == 1


def test_a_file_or_a_class_renamed_out_of_the_runners_sight():
    head = {"tests/fees_old.py": PYTHON.suite_of(FREE, CAPPED)[PYTHON.tests]}
    report = scanned(PYTHON, head, renames={"tests/fees_old.py": PYTHON.tests})
    assert len(facts(report, "test-removed")) == 2
    text = "class %s:\n    def test_free(self):\n        assert fee(0) == 0\n"
    report = scan_change({"test_a.py": text % "Fees"}, {"test_a.py": text % "TestFees"})
    assert "its class is renamed" in facts(report, "test-removed")[0].message


def test_a_test_that_becomes_a_helper_still_runs():
    text = PYTHON.suite_of(FREE, CAPPED)[PYTHON.tests].replace("test_Capped", "check_cap")
    text += "\ndef test_twice():\n    check_cap()\n"
    assert not facts(scanned(PYTHON, {PYTHON.tests: text}), "test-removed")


def test_a_test_that_goes_with_its_feature_is_no_prompt():
    code = "def fee(n, express=False):\n    return n * 2 if express else n\n"
    tests = PYTHON.suite_of(FREE, ("express", "1, express=True", 2))
    head = PYTHON.returning("n") | PYTHON.suite_of(FREE)
    report = scan_change(head, {PYTHON.source: code} | tests)
    assert facts(report, "test-removed") and not dropped(report)


def test_a_deleted_file_is_asked_about_at_its_subject():
    report = scanned(PYTHON, PYTHON.returning("n * 6"), delete=[PYTHON.tests])
    assert [(each.path, each.line) for each in prompts(report)] == [(PYTHON.source, 2)]


@pytest.mark.parametrize(
    ("before", "after", "is_told"),
    [
        ("assert run() is True", "assert run() is False", True),
        ("assert run() is None", "assert run() == []", True),
        ('assert "a" in run()', 'assert "b" in run()', True),
        ("assert run() == Code.OK", "assert run() == Code.GONE", True),
        ("with pytest.raises(KeyError): run()", "with pytest.raises(TypeError): run()", True),
        ("expected = [1, 2]", "expected = [1]", True),
        ("assert run() == 'a'", 'assert run() == "a"', False),
        ("assert run() == 1000", "assert run() == 1_000", False),
        ("self.assertEqual(1, run())", "assert run() == 1", False),
        ("self.assertEqual(run(), 1, 'old')", "self.assertEqual(run(), 1, 'new')", False),
        ("assert run() == 1", "assert run() == ONE", False),
        ("assert run() == [old]", "assert run() == [new]", False),
    ],
)
def test_what_counts_as_another_expectation(before, after, is_told):
    head, base = ({"test_a.py": f"def test_a(self):\n    {line}\n"} for line in (after, before))
    assert bool(facts(scan_change(head, base), "expectation-changed")) is is_told


def test_a_guard_that_goes_with_its_test_is_a_prompt():
    guard = "def fee(n):\n    if n < 0:\n        raise ValueError(n)\n    return n\n"
    suite = PYTHON.suite_of(FREE)
    test = "\ndef test_refuses_debts():\n    with pytest.raises(ValueError):\n        fee(-1)\n"
    base = {PYTHON.source: guard, PYTHON.tests: suite[PYTHON.tests] + test}
    assert dropped(scan_change(PYTHON.returning("n") | suite, base))


@pytest.mark.parametrize(("call", "is_asked"), [("_rate()", True), ("1", False)])
def test_a_subject_may_change_through_a_helper(call, is_asked):
    code = f"def fee(n):\n    return n * {call}\n\ndef _rate():\n    return %s\n"
    base = {PYTHON.source: code % 5} | PYTHON.suite_of(FREE, CAPPED)
    report = scan_change({PYTHON.source: code % 6} | PYTHON.suite_of(FREE), base)
    assert bool(dropped(report)) is is_asked


def test_a_title_under_a_projects_own_wrapper_is_not_removed():
    ruby = PROJECTS["ruby"]
    text = ruby.suite_of(FREE, CAPPED)[ruby.tests].replace('it "Capped"', 'deprecated "Capped"')
    assert not facts(scanned(ruby, {ruby.tests: text}), "test-removed")


def test_many_tests_that_go_together_are_facts_and_no_prompt():
    base = PYTHON.returning("n * 5") | PYTHON.suite_of(FREE, CAPPED, ("A", 1, 5), ("B", 2, 10))
    report = scan_change(PYTHON.returning("n * 6") | PYTHON.suite_of(FREE), base)
    assert len(facts(report, "test-removed")) == 3 and not dropped(report)


def test_a_member_of_a_new_object_is_a_subject():
    text = "class ATest {\n  @Test\n  void a() {\n    assertEquals(%d, new A().fee(1));\n  }\n}\n"
    path = "src/test/java/ATest.java"
    [fact] = facts(scan_change({path: text % 3}, {path: text % 2}), "expectation-changed")
    assert "`3`" in fact.message


def test_a_deleted_test_asserts_on_its_subject_whatever_they_are_named():
    code = "pub fn fee(n: u8) -> u8 {\n    n * %d\n}\n"
    tests = "use shop::fee;\n#[test]\nfn long_trip() {\n    assert_eq!(fee(9), 18);\n}\n"
    base = {"src/lib.rs": code % 2, "tests/trips.rs": tests}
    report = scan_change({"src/lib.rs": code % 3}, base, delete=["tests/trips.rs"])
    assert [each.rule for each in prompts(report)] == ["dropped-test"]


def test_a_deleted_test_of_a_function_that_never_reaches_the_changed_one():
    code = "def fee(n):\n    return n * %d\n\n\ndef tax(n):\n    return n / 5\n"
    tests = "import fees\n\n\ndef test_fifth():\n    assert fees.tax(5) == 1\n"
    base = {"fees.py": code % 2, "test_fees.py": tests}
    report = scan_change({"fees.py": code % 3}, base, delete=["test_fees.py"])
    assert facts(report, "test-removed") and not report.analysis.findings


def test_a_removed_test_may_live_on_in_a_similar_new_one():
    kept = "def test_port():\n    assert port() == 80\n"
    old = "def test_normalise_host_header_missing():\n    assert get('/').body == 'a\\nb'\n"
    new = "def test_{}():\n    client = connect()\n    assert client.env[NAME] == LOCAL\n".format

    def told(title):
        head = {"test_server.py": kept, "test_request.py": new(title)}
        [fact] = facts(scan_change(head, {"test_server.py": kept + old}), "test-removed")
        return fact.message

    assert "may live on as `test_host_header_missing` in" in told("host_header_missing")
    assert told("chunked_body").endswith("is deleted.")


@pytest.mark.parametrize(
    ("old", "new", "is_logic"),
    [
        ('Library("json", "2.21.2")', 'Library("json", "2.22.0-1")', False),
        ('Library("json", "2.21.2")', 'Library("yaml", "2.22.0")', True),
        ('n == "2.21.2"', 'n == "2.22.0"', True),
        ('bind("127.0.0.1")', 'bind("0.0.0.0")', True),
    ],
)
def test_a_version_string_needs_no_test(old, new, is_logic):
    project = PROJECTS["python"]
    base = project.returning(old) | project.suite_of(("one", 1, 1))
    assert bool(facts(scan_change(project.returning(new), base), "untested")) is is_logic
