import pytest

from detectors.model import Category
from tests.detectors.rules.marked import check

GENERIC, VERBOSE = Category.GENERIC_FUNCTION_NAMES, Category.HYPER_VERBOSE_IDENTIFIERS
PATTERNS, BOILERPLATE = Category.AI_STRUCTURAL_PATTERNS, Category.STRUCTURAL_BOILERPLATE


@pytest.mark.parametrize(
    ("category", "path", "text"),
    [
        (GENERIC, "a.go", "package a\nfunc DoStuff() { run() } <<\nfunc Process() { run() }"),
        (GENERIC, "A.java", "class A { @Override void handleData() { run(); } }"),
        (GENERIC, "tests/test_a.py", "def foo():\n    run()"),
        (VERBOSE, "a.ts", "const listOfAllActiveUsersThatHaveBeenValidatedToday = [] <<"),
        (VERBOSE, "a.py", "DEFAULT_MAX_NUMBER_OF_OPEN_FILES_PER_WORKER_PROCESS = 3"),
        (VERBOSE, "a.rs", "#[test]\nfn load_and_check_and_save_all_records() { f(); }"),
        (PATTERNS, "a.go", "package a\nfunc f() int {\n\tsum := g() <<\n\treturn sum\n}"),
        (PATTERNS, "a.py", "def f():\n    rows = g()\n    rows = h(rows)\n    return rows"),
        (PATTERNS, "a.ts", "function get(id: Map<A, B>) { <<\n  return load(id);\n}"),
        (PATTERNS, "a.py", "def load(key):\n    return _load(key)"),
        (PATTERNS, "a.py", "def f(a, b, c, d, e, f, g, h=1, i=2, j=3):\n    run()"),
        (BOILERPLATE, "a.py", "T = TypeVar('T') <<\nif TYPE_CHECKING: <<\n    pass"),
        (BOILERPLATE, "a.py", "__all__ = ['T']\nT = TypeVar('T')"),
        (
            BOILERPLATE,
            "A.java",
            "class A {\n  private final Logger LOG = LoggerFactory.getLogger(A.class); <<\n}",
        ),
    ],
)
def test_signal(category, path, text):
    check(category, path, text)
