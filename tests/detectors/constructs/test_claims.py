import pytest

from detectors.constructs.assertions import Assertion
from detectors.constructs.cases import TestCase as Case
from detectors.constructs.claims import Check, Claim
from detectors.facts import Facts
from tests.detectors.rules.tests.test_weakened import FRAMES, LINES, framed


@pytest.mark.parametrize("path", FRAMES)
def test_every_framework_gives_the_same_records(path):
    file = Facts(path, framed(path, LINES[path][0]) + "\n")
    [test], [assertion] = file.all(Case), file.all(Assertion)
    [claim] = assertion.claims
    assert test.body.holds(assertion.span)
    assert (claim.check, len(claim.operands), claim.is_negated) == (Check.EQUAL, 2, False)
    assert "3" in claim.operands


@pytest.mark.parametrize(
    ("path", "line", "claim"),
    [
        ("test_a.py", "assert a is not None", Claim(Check.NULL, ("a",), True)),
        ("test_a.py", "self.assertFalse(a == b)", Claim(Check.EQUAL, ("a", "b"), True)),
        ("test_a.py", "spy.assert_called()", Claim(Check.CALLED, ("spy",))),
        ("a.test.ts", "expect(a, 'why').not.toEqual(b)", Claim(Check.EQUAL, ("a", "b"), True)),
        ("a.test.ts", "expect(a).toBeDefined()", Claim(Check.NULL, ("a",), True)),
        ("a.test.ts", "expect(a).to.be.false", Claim(Check.TRUE, ("a",), True)),
        ("a_test.go", "if a != 3 {\nt.Fail()\n}", Claim(Check.EQUAL, ("a", "3"))),
        ("src/a.rs", "assert!(a.len() >= 2);", Claim(Check.AT_LEAST, ("a.len()", "2"))),
        ("ATest.java", 'assertTrue("why", a);', Claim(Check.TRUE, ("a",))),
        ("ATest.java", "assertThat(a).isEqualTo(3);", Claim(Check.EQUAL, ("a", "3"))),
        ("ATest.kt", "a shouldBe 3", Claim(Check.EQUAL, ("a", "3"))),
        ("ATests.cs", "a.Should().Be(3);", Claim(Check.EQUAL, ("a", "3"))),
        ("a_spec.rb", "expect(a).not_to be_nil", Claim(Check.NULL, ("a",), True)),
    ],
)
def test_claims(path, line, claim):
    [assertion] = Facts(path, framed(path, line) + "\n").all(Assertion)
    assert assertion.claims == (claim,)
