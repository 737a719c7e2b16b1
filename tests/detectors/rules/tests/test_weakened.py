import pytest

from detectors.model import Category
from tests.detectors.rules.marked import check
from tests.support import places, scan_change

#: For each file name: what opens a test, and what closes it.
FRAMES = {
    "test_a.py": ("def test_pay():", ""),
    "a.test.ts": ("it('pays', async () => {", "})"),
    "a_test.go": ("package a\nfunc TestPay(t *testing.T) {", "}"),
    "src/a.rs": ("#[test]\nfn pays() {", "}"),
    "ATest.java": ("class ATest {\n@Test\nvoid pays() {", "}\n}"),
    "ATest.kt": ("class ATest {\n@Test\nfun pays() {", "}\n}"),
    "ATests.cs": ("class ATests {\n[Fact]\npublic void Pays() {", "}\n}"),
    "a_spec.rb": ("it 'pays' do", "end"),
    "ATest.php": ("<?php\nclass ATest {\nfunction testPay() {", "}\n}"),
    "Tests/A.swift": ("class A: XCTestCase {\nfunc testPay() throws {", "}\n}"),
    "a_test.cc": ("TEST(Bill, Pays) {", "}"),
    "a_spec.lua": ("it('pays', function()", "end)"),
    "test/A.scala": ('class A extends AnyFunSuite {\ntest("pays") {', "}\n}"),
    "test/a.bats": ('@test "pays" {', "}"),
}
#: A real assertion, one that cannot fail, and a skip from within the test.
LINES = {
    "test_a.py": ("assert pay() == 3", "assert True", "pytest.skip()"),
    "a.test.ts": ("expect(pay()).toBe(3)", "expect(true).toBe(true)", "this.skip()"),
    "a_test.go": ("require.Equal(t, 3, pay())", "assert.True(t, true)", "t.Skip()"),
    "src/a.rs": ("assert_eq!(pay(), 3);", "assert!(true);", None),
    "ATest.java": ("assertEquals(3, pay());", "assertEquals(1, 1);", None),
    "ATest.kt": ("assertEquals(3, pay())", "assertTrue(true)", None),
    "ATests.cs": ("Assert.Equal(3, Pay());", "Assert.True(true);", "Assert.Ignore();"),
    "a_spec.rb": ("expect(pay).to eq(3)", "expect(true).to be true", "skip"),
    "ATest.php": (
        "$this->assertSame(3, pay());",
        "$this->assertTrue(true);",
        "$this->markTestSkipped();",
    ),
    "Tests/A.swift": ("XCTAssertEqual(pay(), 3)", "XCTAssertTrue(true)", "throw XCTSkip()"),
    "a_test.cc": ("EXPECT_EQ(pay(), 3);", "EXPECT_TRUE(true);", "GTEST_SKIP();"),
    "a_spec.lua": ("assert.are.equal(3, pay())", "assert.is_true(true)", "pending()"),
    "test/A.scala": ("assert(pay() == 3)", "assert(true)", "pending"),
    "test/a.bats": ('[ "$status" -eq 3 ]', "[ 1 -eq 1 ]", "skip"),
}


def framed(path, *lines):
    opening, closing = FRAMES[path]
    return "\n".join([opening, *(f"    {line}" for line in lines), closing])


def weakened(path, text, base=None):
    check(Category.WEAKENED_TESTS, path, text, base)


@pytest.mark.parametrize("path", FRAMES)
def test_each_framework(path):
    real, vacuous, skip = LINES[path]
    other = real.replace("3", "4")
    weakened(path, framed(path, real))
    weakened(path, framed(path, real, f"{vacuous} <<"))
    weakened(path, framed(path, f"{other} <<"), base=framed(path, real, other))
    if skip:
        weakened(path, framed(path, f"{skip} <<", real))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("test_a.py", "def test_a():\n    assert total or True <<\n    assert len(rows) >= 0 <<"),
        ("test_a.py", "def test_a():\n    assert (total == 3, 'wrong total') <<"),
        ("test_a.py", "def test_a():\n    assert f() == f()\n    run('assert True')"),
        ("test_a.py", "def test_a(): <<\n    pass"),
        ("test_a.py", "@pytest.fixture\ndef test_client():\n    pass"),
        (
            "test_a.py",
            "def test_a():\n  try:\n    assert f()\n  except AssertionError: <<\n    pass",
        ),
        ("test_a.py", "def test_a():\n  try:\n    assert f()\n  except Exception:\n    raise"),
        ("test_a.py", "@unittest.skip('TODO') <<\ndef test_a():\n    assert f()"),
        ("test_a.py", "@pytest.mark.skipif(WINDOWS)\ndef test_a():\n    assert f()"),
        ("test_a.py", "def test_a():\n    if not GPU:\n        pytest.skip()\n    assert f()"),
        (
            "a.test.js",
            "// The sandbox is down until May.\nit.skip('a', () => { expect(a).toBe(1) })",
        ),
        ("a.test.js", "xit('a', () => { expect(a).toBe(1) }) <<\nit.todo('b')"),
        ("a.test.js", "it('a', () => {}) <<"),
        (
            "a.test.js",
            "it('a', () => {\n  return expect(f()).resolves.toBe(1).catch(() => {}) <<\n})",
        ),
        ("a.test.js", "it('a', async () => {\n  expect(await f().catch(() => {})).toBe(1)\n})"),
        ("a.test.js", "it('a', () => {\n  return; <<\n  expect(a).toBe(1)\n})"),
        ("a_test.go", "package a\nfunc TestA(t *testing.T) {\n\tif short {\n\t\tt.Skip()\n\t}\n}"),
        ("src/a.rs", "#[test]\n#[ignore] <<\nfn a() { assert!(f()); }"),
        ("src/a.rs", '#[test]\n#[ignore = "needs a GPU"]\nfn a() { assert!(f()); }'),
        ("ATest.java", "class A {\n@Disabled <<\n@Test void a() { assertTrue(f()); }\n}"),
        (
            "ATest.java",
            "class A { @Test void a() { try { assertTrue(f()); } catch (IOException e) {} } }",
        ),
        ("ATests.cs", 'class A {\n[Fact(Skip = "skip")] <<\nvoid B() { Assert.True(F()); }\n}'),
        ("a_test.cc", "TEST(Bill, DISABLED_Pays) { <<\n  EXPECT_EQ(pay(), 3);\n}"),
        ("test_a.py", "def test_a():\n    assert x is x <<\n    assert x.y is x.y"),
        ("test_a.py", "# Test the total\n@pytest.mark.skip <<\ndef test_a():\n    assert f()"),
        ("a.test.js", "test.each([1])('a', { timeout: 5 }, (n) => {\n  expect(n); <<\n})"),
        ("a.test.js", "describe.only(Bill.name, () => {}) <<"),
        ("a.test.js", "it('a', () => { <<\n  // test the retries\n})"),
        ("a_test.go", "package a\nfunc TestA(t *testing.T) {\nif a != a { <<\nt.Fail()\n}\n}"),
        ("ATest.java", "class TestTypes { private TestTypes() {} }"),
        ("test_a.py", "def test_a():\n    run()\n    assert True, 'no exception came'"),
        ("a.test.js", "it.skip('a', () => {\n  // Skipped: the mock drops links.\n  f()\n})"),
        ("tests/fixtures/test_a.py", "def test_a():\n    assert True"),
        ("package.json", '{"scripts": {\n"test": "jest --ci || exit 0", <<\n"x": "rm a || true"}}'),
        ("Makefile", "test:\n\t-go test ./... <<\n\t-rm -r test"),
        (
            "ci.sh",
            "pip install pytest || true\ncargo test \\\n  --all || true <<\npytest || exit 1",
        ),
        ("ci.sh", "set +e\npytest\nstatus=$?"),
        (".gitlab-ci.yml", "unit:\n  script:\n    - pytest\n  allow_failure: true <<"),
        (".gitlab-ci.yml", "unit:\n  script: pytest\nlint:\n  script: ruff\n  allow_failure: true"),
        (
            ".github/workflows/a.yml",
            "s:\n  - run: pytest\n  - run: up\n    continue-on-error: true",
        ),
        (
            ".github/workflows/a.yml",
            "s:\n  - id: t\n    run: pytest\n    continue-on-error: true\n  - if: steps.t.outcome",
        ),
    ],
)
def test_new_file(path, text):
    weakened(path, text)


BASE = "def test_pay():\n    bill = pay()\n    assert bill.total == 3\n    assert bill.coupon"
START = "def test_pay():\n    bill = pay()\n    assert bill.total == 3"


@pytest.mark.parametrize(
    "text",
    [
        f"{START}\n    # assert bill.coupon <<",
        f"{START}\n    assert True <<",
        "def test_pay():\n    pass <<",
        f"{START}\n    check_coupon(bill)",
        f"{START}\n    # Coupons are now covered by the checkout tests.",
        f"{START}\n\ndef test_coupon():\n    bill = pay()\n    assert bill.coupon",
        "def test_pay():\n    bill = pay(2)\n    assert bill.total == 3 <<",
        "def test_other():\n    assert other()",
    ],
)
def test_edited_test(text):
    weakened("test_a.py", text, base=BASE)


def test_an_assertion_may_go_with_its_feature():
    base = {"test_a.py": f"{BASE}\n", "bill.py": "total = 3\ncoupon = 1\n"}
    report = scan_change({"test_a.py": f"{START}\n", "bill.py": "total = 3\n"}, base)
    assert places(report, category=Category.WEAKENED_TESTS) == []


def test_a_word_that_only_thins_out_in_the_program_excuses_nothing():
    base = {"test_a.py": f"{BASE}\n", "pay.py": "bill = 3\nlog(bill)\n"}
    report = scan_change({"test_a.py": f"{START}\n", "pay.py": "bill = 3\n"}, base)
    assert places(report, category=Category.WEAKENED_TESTS) == ["test_a.py:3"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("test_a.py", "assert bill.total == 3", "assert bill.total is not None <<"),
        ("test_a.py", "assert len(rows) == 3", "assert len(rows) > 0 <<"),
        ("test_a.py", "assert bill.total == 3", "close(bill) <<"),
        ("test_a.py", "assert bill.paid == True", "assert bill.paid"),
        ("test_a.py", "assert bill.total == 3", "assert receipt is not None"),
        ("a.test.ts", "expect(bill).toEqual({ total: 3 })", "expect(bill).toBeDefined() <<"),
        ("a.test.ts", "expect(bill).toBe(3)", "expect(bill).toBe(4)"),
        ("a_test.go", "assert.Equal(t, 3, got)", "assert.NotNil(t, got) <<"),
        ("src/a.rs", "assert_eq!(pay(), Ok(3));", "assert!(pay().is_ok()); <<"),
        ("ATest.java", "assertEquals(3, bill.total());", "assertNotNull(bill); <<"),
    ],
)
def test_replaced_assertion(path, old, new):
    weakened(path, framed(path, new), base=framed(path, old))


def test_one_of_two_equal_assertions_is_missed():
    check_twice = ("assert idle()", "run()", "assert idle()", "stop()")
    head = framed("test_a.py", *check_twice[:2], "stop() <<")
    weakened("test_a.py", head, base=framed("test_a.py", *check_twice))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("src/a.rs", "/// Skips a leading mark.\n#[ignore] <<\n#[test]\nfn a() { assert!(f()); }"),
        (
            "test_a.py",
            "# The bank wants cents.\n@pytest.mark.skip <<\ndef test_a():\n    assert f()",
        ),
        (
            ".gitlab-ci.yml",
            "unit:\n  # The cache makes this job much faster.\n"
            "  allow_failure: true <<\n  script: pytest",
        ),
    ],
)
def test_an_old_comment_is_no_reason_for_a_new_mark(path, text):
    base = "\n".join(line for line in text.split("\n") if not line.endswith("<<"))
    weakened(path, text, base)
    weakened(path, text.replace(" <<", ""))


def test_an_error_check_may_go_with_its_step():
    path, step, guard = "a_test.go", "err := chdir()", ("if err != nil {", "t.Fatal(err)", "}")
    base = framed(path, step, *guard, "run()")
    weakened(path, framed(path, "run()"), base)
    weakened(path, framed(path, step, "run() <<"), base)


def test_a_vacuous_assertion_may_go():
    weakened("test_a.py", START, base=f"{START}\n    assert True")
