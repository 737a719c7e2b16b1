"""What an assertion is taken to ask, whatever else stands among its arguments."""

import pytest

from tests.support import SNIPPETS, places, scan_change

JAVA = "src/test/java/ATest.java", "class ATest {\n  @Test void pays() {\n    %s;\n  }\n}\n"
KOTLIN = "src/test/ATest.kt", "class ATest {\n  @Test fun pays() {\n    %s\n  }\n}\n"
CSHARP = "tests/ATest.cs", "class ATest {\n  [Test] void Pays() {\n    %s;\n  }\n}\n"
PYTHON = "test_a.py", "def test_pays(self):\n    bill = pay()\n    %s\n"
SCRIPT = "a.test.js", "it('pays', () => {\n  const bill = pay();\n  %s;\n});\n"


@pytest.mark.parametrize(
    ("file", "assertion", "is_vacuous"),
    [
        (JAVA, 'assertNotNull("is there", bill)', False),
        (JAVA, 'assertNotNull(bill, "is there")', False),
        (JAVA, 'assertNotNull("a", "is there")', True),
        (JAVA, 'assertNull("is gone", null)', True),
        (JAVA, 'Assert.assertTrue("is paid", true)', True),
        (JAVA, 'assertTrue(true, "is paid")', True),
        (JAVA, 'assertTrue("a".equals(bill), "is paid")', False),
        (JAVA, 'assertTrue("is paid", "a".equals(bill))', False),
        (JAVA, 'assertEquals("is paid", true, bill.paid())', False),
        (JAVA, 'assertNotEquals("is there", null, bill)', False),
        (JAVA, 'assertEquals("paid", "paid", bill.state())', False),
        (JAVA, "assertEquals(name, name, bill.name())", False),
        (JAVA, 'assertEquals("adds up", 3, 3)', True),
        (JAVA, 'assertEquals(3, 3, "adds up")', True),
        (JAVA, 'assertThat("is paid", true, is(bill.paid()))', False),
        (KOTLIN, 'assertNotNull("is there", bill)', False),
        (CSHARP, 'Assert.That(3, Is.EqualTo(bill.Total), "adds up")', False),
        (PYTHON, 'self.assertTrue("a" in bill, "is paid")', False),
        (PYTHON, 'self.assertTrue("is paid", bill.paid)', True),
        (SCRIPT, 'assert.ok("a" in bill, "is paid")', False),
    ],
)
def test_a_message_is_not_what_is_checked(file, assertion, is_vacuous):
    path, frame = file
    assert bool(places(scan_change({path: frame % assertion}), "vacuous-assertion")) == is_vacuous


@pytest.mark.parametrize(
    ("file", "before", "removed", "after", "is_doubted"),
    [
        (PYTHON, "go()", "assert bill.payer", "assert name(bill.payer) == 1", True),
        (PYTHON, "go()", "assert bill.payer", "who = bill.payer\n    assert who.id", True),
        (PYTHON, "go()", 'assert "day" in bill', 'assert bill["day"] == 3', True),
        (PYTHON, "go()", 'self.assertIn("day", bill)', 'assert bill["day"] == 3', True),
        (SCRIPT, "go()", "expect(bill).toHaveProperty('day')", "expect(bill.day).toBe(3)", True),
        (PYTHON, "go()", 'assert "day" not in bill', 'assert undo(bill["day"])', False),
        (PYTHON, "go()", "assert bill.paid", "assert bill.paid_on == 3", False),
        (PYTHON, "go()", "assert bill.paid", "undo()\n    assert not bill.paid", False),
        (PYTHON, "go()", "assert bill.paid", "bill.paid = 0\n    assert bill.due", False),
        (PYTHON, "fill(rows)", "assert rows", "assert bill.due", False),
    ],
)
def test_presence_may_be_shown_by_a_later_use(file, before, removed, after, is_doubted):
    path, frame = file
    old, new = ({path: frame % "\n    ".join([before, *gone, after])} for gone in ([removed], []))
    [finding] = scan_change(new, old, config=SNIPPETS).analysis.findings
    assert (finding.rule, finding.doubts) == ("removed-assertion", ("still-used",) * is_doubted)
