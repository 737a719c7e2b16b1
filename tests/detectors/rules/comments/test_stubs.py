import pytest

from detectors.model import Category, Tier
from tests.detectors.rules.comments.scans import tiers
from tests.support import scan_change


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", 'def verify(token):\n    """Always succeeds for now."""\n    return True'),
        ("a.py", "def save(row):\n    # Not implemented yet\n    pass"),
        ("a.py", "def total(rows):\n    # TODO: implement\n    return 0"),
        ("a.py", "def total(rows):\n    return 0  # placeholder"),
        ("a.js", "function users() {\n  // Return mock data\n  return [{ id: 1, name: 'a' }];\n}"),
        (
            "a.ts",
            "const ok = (t: T) => {\n  // TODO: implement real validation\n  return true;\n};",
        ),
        ("a.go", "package a\n\n// Check is a stub for now.\nfunc Check() error {\n\treturn nil\n}"),
        ("a.rs", "fn check() -> Result<()> {\n    // Placeholder\n    Ok(())\n}"),
        ("a.rs", "fn check() -> bool {\n    todo!()\n}"),
        (
            "A.java",
            "class A {\n  boolean ok() {\n    // For now, allow all\n    return true;\n  }\n}",
        ),
        ("A.kt", 'fun total(): Int {\n    TODO("Not yet implemented")\n}'),
        ("A.cs", "class A {\n  bool Ok() {\n    // Stub\n    return true;\n  }\n}"),
        ("a.c", "int check(void) {\n  /* just succeed for now */\n  return 0;\n}"),
        ("a.rb", "def valid?\n  # Hardcoded result for now\n  true\nend"),
        ("a.php", "<?php\nfunction ok() {\n  // Simplified\n  return true;\n}"),
        ("A.swift", "func ok() -> Bool {\n  // Dummy value\n  return true\n}"),
        ("a.lua", "function ok()\n  -- stub\n  return true\nend"),
        ("a.sh", "check() {\n  # Placeholder\n  return 0\n}"),
        ("a.jsx", "let a = <div>\n  {/* ... existing JSX ... */}\n</div>;"),
        ("a.yml", "jobs:\n  # ... other jobs unchanged ...\n  a: 1"),
        ("a.html", "<body>\n<!-- rest of the content remains the same -->\n</body>"),
    ],
)
def test_a_stub_is_a_prompt(path, text):
    assert tiers(path, text, Category.STUB_IMPLEMENTATION) == [Tier.PROMPT]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class Base:\n    def hook(self):\n        # Nothing for now\n        pass"),
        (
            "a.ts",
            "function useJump() {\n  // Temporarily disabled: users navigate by hand for now\n}",
        ),
        ("a.py", "@abstractmethod\ndef area(self):\n    # Not implemented\n    pass"),
        (
            "a.py",
            "def rank(rows):\n    # Simplified: ties keep their order.\n    return sorted(rows)",
        ),
        ("a.py", '"""Use it so:\n\nclass A(Plugin):\n    ... other methods ...\n"""'),
        ("tests/test_a.py", "def fetch():\n    # In a real app this would call out\n    return 1"),
        (
            "a.rs",
            "fn f(a: A) -> u8 {\n    match a { A::B => todo!(), _ => 1 }\n}",
        ),
    ],
)
def test_deliberate_or_working_code_is_no_stub(path, text):
    assert tiers(path, text, Category.STUB_IMPLEMENTATION) == []


@pytest.mark.parametrize(
    ("comment", "doubts"),
    [
        ("State unchanged...", ("test-data",)),
        ("... rest unchanged ...", ()),
        ("existing code...", ()),
    ],
)
def test_a_remark_in_a_test_may_trail_off(comment, doubts):
    text = f"def test_it():\n    send()\n    # {comment}\n    wait()\n    assert is_idle()\n"
    findings = scan_change({"tests/test_it.py": text}).analysis.findings
    assert [each.doubts for each in findings if each.rule == "elided-code"] == [doubts]
