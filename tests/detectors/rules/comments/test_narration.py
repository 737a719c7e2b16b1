import pytest

from detectors.model import Category, Fix, Tier
from detectors.phrases.reasons import gives_reason
from tests.support import places, scan_change

FUNCTIONS = {
    "a.py": "def f(n):\n    # {}\n    n += 1\n",
    "a.js": "function f(n) {{\n  // {}\n  n++;\n}}\n",
    "a.ts": "function f(n: number) {{\n  /* {} */\n  n++;\n}}\n",
    "a.go": "package a; func f(n int) {{\n\t// {}\n\tn++\n}}\n",
    "a.rs": "fn f(mut n: u8) {{\n    // {}\n    n += 1;\n}}\n",
    "A.java": "class A {{ void f(int n) {{\n  // {}\n  n++;\n}} }}\n",
    "A.kt": "fun f() {{\n  // {}\n  n++\n}}\n",
    "A.cs": "class A {{ void F(int n) {{\n  // {}\n  n++;\n}} }}\n",
    "a.c": "void f(int n) {{\n  // {}\n  n++;\n}}\n",
    "a.cpp": "void f(int n) {{\n  // {}\n  ++n;\n}}\n",
    "a.rb": "def f(n)\n  # {}\n  n += 1\nend\n",
    "a.php": "<?php function f($n) {{\n  // {}\n  $n++;\n}}\n",
    "A.swift": "func f() {{\n  // {}\n  n += 1\n}}\n",
    "A.scala": "def f(): Unit = {{\n  // {}\n  n += 1\n}}\n",
    "a.sh": "f() {{\n  # {}\n  n=$((n + 1))\n}}\n",
    "a.lua": "function f(n)\n  -- {}\n  n = n + 1\nend\n",
}
DOCUMENTED = {
    "a.js": "\n/**\nENTRIES\n */\nfunction user(id) {}\n",
    "a.py": 'def user(id):\n    """Get it.\n\nENTRIES\n    """\n',
    "A.cs": "class A {\nENTRIES\nUser GetUser(int id) {} }\n",
    "a.rs": "\nENTRIES\nfn user(id: u8) {}\n",
}


def restatements(path, text):
    findings = scan_change({path: text}).analysis.findings
    return [finding for finding in findings if finding.category is Category.REDUNDANT_COMMENTS]


@pytest.mark.parametrize(("path", "function"), FUNCTIONS.items())
def test_reading_an_operator_aloud_is_a_signal(path, function):
    [finding] = restatements(path, function.format("Increment n by one"))
    assert (finding.line, finding.tier, finding.fix) == (2, Tier.SIGNAL, Fix(2, 2))
    assert not restatements(path, function.format("Increment n, since rows start at one"))


@pytest.mark.parametrize(
    "body",
    [
        "# Close the file\n    file.close()\n    lock.release()",
        "count += 1  # increment the count",
        "# Parse the limit\n    limit = parse(options.max_rows or DEFAULT_ROWS)",
    ],
)
def test_a_restatement_above_or_beside_its_code(body):
    assert len(restatements("a.py", f"def f():\n    {body}\n")) == 1


def test_a_restatement_in_a_helper_of_tests_is_a_signal():
    text = "def tidy():\n    # Close the file\n    file.close()\n"
    assert [finding.tier for finding in restatements("tests/test_a.py", text)] == [Tier.SIGNAL]


@pytest.mark.parametrize(
    ("comment", "code"),
    [
        ("Return the result", "return result"),
        ("Set the name to None", "name = None"),
        ("Set user name", "self.user_name = name"),
        ("Initialize an empty list", "rows = []"),
        ("Initialize the counter", "counter = 0"),
        ("Create a new session", "session = Session()"),
        ("Get the user by id", "user = get_user_by_id(id)"),
        ("Close the connection", "connection.close()"),
        ("Append the row to the list", "rows.append(row)"),
        ("Print the total", "print(total)"),
        ("Loop through the users", "for user in users:\n        greet(user)"),
        ("Check if the user is None", "if user is None:\n        return"),
        ("Check if the list is empty", "if not rows:\n        return"),
        ("Import the json module", "import json"),
        ("Returns the total", "return total"),
        ("Create an empty list of results", "results = []"),
        ("Free the buffer", "free(buffer)"),
        ("Add 1 to count", "count = count + 1"),
    ],
)
def test_restatements(comment, code):
    assert len(restatements("a.py", f"def f():\n    # {comment}\n    {code}\n")) == 1


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def f():\n    # Build the plan\n    plan = start()\n    plan.add(step)\n"),
        ("a.py", "# Load the config\ndef load_config():\n    pass\n"),
        ("a.py", "def f():\n    # Sort by age\n    rows.sort(key=second)\n"),
        ("a.go", "package a\n\n// Close the file.\nfunc CloseFile() {}\n"),
        ("A.java", "class A {\n  /** Set the name. */\n  void setName() {}\n}\n"),
        ("tests/test_a.py", "def test_a():\n    # Create the user\n    user = create_user(db)\n"),
    ],
)
def test_labels_and_documentation_are_not_restatements(path, text):
    assert not restatements(path, text)


@pytest.mark.parametrize(
    ("path", "margin", "entries"),
    [
        ("a.js", " * ", ["@param {string} id - The id.", "@returns {User} The user."]),
        ("a.py", "    ", [":param id: The id.", ":return: The user."]),
        ("a.py", "    ", ["Args:", "    id (int): The id.", "Returns:", "    The user."]),
        ("a.py", "    ", ["Parameters", "---", "id : int", "  The id.", "Returns", "  The user."]),
        ("A.cs", "/// ", ['<param name="id">The id.</param>', "<returns>The user.</returns>"]),
        ("a.rs", "/// ", ["# Arguments", "* `id` - The id", "# Returns", "The user"]),
    ],
)
def test_each_style_of_template_is_read(path, margin, entries):
    text = DOCUMENTED[path].replace("ENTRIES", "\n".join(margin + entry for entry in entries))
    assert places(scan_change({path: text}), "template-docstring") == [f"{path}:2"]
    informative = text.replace("The id", "As the directory spells it")
    assert places(scan_change({path: informative}), "template-docstring") == []


@pytest.mark.parametrize(
    "comment", ["# best effort", "/* already closed */", "// TODO: drop after v2", "# see #12"]
)
def test_a_reason(comment):
    assert gives_reason(comment)


@pytest.mark.parametrize(
    "comment",
    [
        "",
        "# noqa: E722",
        "// ignore errors",
        "// TODO: handle",
        "// nolint:errcheck",
        "# oops, it failed",
    ],
)
def test_no_reason(comment):
    assert not gives_reason(comment)
