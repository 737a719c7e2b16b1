"""Tests, skips and focus marks as each framework writes them. `<<` ends a line to be reported."""

import pytest

from detectors.model import Category
from tests.detectors.rules.marked import check

BODY = "() => { expect(pay()).toBe(3); }"
FUNCTION = "def test_a():\n    assert f()"


@pytest.mark.parametrize(
    "text",
    [
        f"test.only.for([[1, 2]])('a', {BODY}); <<",
        f"it.only.each([1])('a', {BODY}); <<",
        f"it.concurrent.only('a', {BODY}); <<",
        f"describe.only.each`a`('a', {BODY}); <<",
        f"test.describe.only('a', {BODY}); <<",
        f"test('a', {{ only: true }}, {BODY}); <<",
        f"describe('a', {{ timeout: 5, skip: true }}, {BODY}); <<",
        f"test('a', {{ only: false, skip: isWindows }}, {BODY});",
        f"test('a', {{ skip: 'the bank is down' }}, {BODY});",
        f"fit('a', {BODY}); <<\nfit(rows, labels);",
        f"it.skip.each([1])('a', {BODY}); <<",
        f"it.skipIf(true)('a', {BODY}); <<\nit.skipIf(onCi)('b', {BODY});",
        f"it.runIf(false)('a', {BODY}); <<",
        f"test.fixme('a', {BODY}); <<",
        "it.skip('a', pays); <<\nit.only('b', pays); <<",
        f"import {{ test as check }} from 'vitest';\ncheck.only('a', {BODY}); <<",
        f"import * as v from 'vitest';\nv.it.skip('a', {BODY}); <<",
        f"import check from 'node:test';\ncheck('a', {{ skip: true }}, {BODY}); <<",
        f"const signedIn = test.extend({{}});\nsignedIn.only('a', {BODY}); <<",
        f"Deno.test.only('a', {BODY}); <<\nDeno.test.ignore('b', {BODY}); <<",
        "Deno.test({\n  name: 'a',\n  ignore: true, <<\n  fn() { assert(pay()); },\n});",
        "test('a', async ({ page }) => {\n  test.skip(); <<\n  await page.goto('/');\n});",
        "test('a', async ({ page }) => {\n  test.skip(true); <<\n  await page.goto('/');\n});",
        "test('a', async ({ page }) => {\n  test.skip(isMobile, 'x');\n  await page.go();\n});",
        "test('a', async ({ page }) => {\n  if (a) test.skip();\n  await page.goto('/');\n});",
        "test.describe('a', () => {\n  test.skip(({ isMobile }) => isMobile, 'x');\n});",
        "test.describe('a', () => {\n  test.skip(); <<\n});",
        "test('a', ({ skip }) => {\n  skip(); <<\n  pay();\n});",
        "test('a', async (t) => {\n  await t.test('b', () => {}); <<\n});",
        "test('a', async ({ page }) => {\n  expect(true).toBe(true); <<\n});",
        "test('a', async ({ page }) => {}); <<\ntest.beforeEach(async ({ page }) => {});",
        "it('a', () => {\n  reader.skip();\n  expect(/a/.test('a')).toBe(true);\n});",
        "it('a', () => {\n  rows.only('a');\n  find('a', { only: true }, () => 1);\n});",
    ],
)
def test_javascript(text):
    check(Category.WEAKENED_TESTS, "a.test.ts", text)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("test_a.py", f"from pytest import mark as m\n@m.skip <<\n{FUNCTION}"),
        ("test_a.py", f"import pytest as pt\n@pt.mark.xfail <<\n{FUNCTION}"),
        ("test_a.py", f"from unittest import skip as off\n@off('') <<\n{FUNCTION}"),
        ("test_a.py", f"import pytest\nlater = pytest.mark.skip\n@later <<\n{FUNCTION}"),
        ("test_a.py", f"def skip(test):\n    return test\n@skip\n{FUNCTION}"),
        ("test_a.py", f"@pytest.mark.skipif(True) <<\n{FUNCTION}"),
        ("test_a.py", f"@pytest.mark.skipif(NAME == 'a', reason='')\n{FUNCTION}"),
        ("test_a.py", f"@pytest.mark.skipif(name == 'a')\n{FUNCTION}"),
        ("test_a.py", f"@pytest.mark.xfail(strict=True)\n{FUNCTION}"),
        ("test_a.py", f"@pytest.mark.skip(reason=NO_GPU)\n{FUNCTION}"),
        ("test_a.py", f"pytestmark = [pytest.mark.slow, pytest.mark.skip] <<\n{FUNCTION}"),
        ("test_a.py", "from pytest import skip as off\ndef test_a():\n    off() <<\n    f()"),
        ("test_a.py", "def test_a():\n    raise unittest.SkipTest() <<"),
        ("a_spec.rb", "it 'a', skip: true do <<\n  pay\nend\nit 'b', :focus do <<\n  pay\nend"),
        ("a_spec.rb", "xit 'a' do <<\n  pay\nend\nit 'b' do\n  skip if slow?\n  pay\nend"),
        ("ATest.java", "class A {\n@Test(enabled = false) <<\nvoid a() { f(); }\n}"),
        ("ATest.java", 'class A {\n@Disabled("No bank yet") @Test\nvoid a() { f(); }\n}'),
        ("ATest.kt", "class A {\n    @Ignore <<\n    @Test\n    fun a() { f() }\n}"),
        ("ATest.kt", 'class A : FunSpec({\n  xtest("a") { <<\n    f()\n  }\n})'),
        ("ATests.cs", "class A {\n[Test, Ignore] <<\nvoid B() { F(); }\n}"),
        ("Tests/A.swift", "@Test(.disabled()) <<\nfunc a() { f() }"),
        ("test/A.scala", 'class A {\n"a" should "b" ignore { <<\n  f()\n}\n"c" in {} <<\n}'),
    ],
)
def test_other_languages(path, text):
    check(Category.WEAKENED_TESTS, path, text)
