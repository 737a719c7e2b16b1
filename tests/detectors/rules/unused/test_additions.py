import pytest

from detectors.model import Category, Tier
from detectors.symbols.index import search
from tests.support import scan_change, unverified

HELPERS = {
    "a.py": "def _spare(size):\n    return size + 1\n",
    "a.ts": "export const one = 1;\nfunction spare(size: number) {\n  return size + 1;\n}\n",
    "a.go": "package a\n\nfunc spare(size int) int {\n\treturn size + 1\n}\n",
    "src/lib.rs": "fn spare(size: u8) -> u8 {\n    size + 1\n}\n",
    "A.java": "class A {\n  private int spare(int size) {\n    return size + 1;\n  }\n}\n",
    "A.cs": "class A {\n  private int Spare(int size) {\n    return size + 1;\n  }\n}\n",
    "a.kt": "private fun spare(size: Int): Int {\n    return size + 1\n}\n",
    "a.rb": "class A\n  private\n\n  def spare(size)\n    size + 1\n  end\nend\n",
}
METHOD = "class A{}:\n    def _on_save(self):\n        return self.count + 1\n"
CLIENT = "class Client:\n    def __init__(self, host{}):\n        self.pool = connect(host)\n{}"
PLAIN, STORED = (
    CLIENT.format("", ""),
    CLIENT.format(", retries=3", "        self.retries = retries\n"),
)
RENDER = "def render(row{}):\n    return row.name.upper()\n"


def unused(head, base=None, **options):
    findings = scan_change(head, base, **options).analysis.findings
    return [f for f in findings if f.category is Category.UNUSED_ADDITION and f.tier is Tier.PROMPT]


def rules(head, base=None, **options):
    return [finding.rule for finding in unused(head, base, **options)]


@pytest.mark.parametrize("path", HELPERS)
def test_a_private_function_that_nothing_calls(path):
    assert rules({path: HELPERS[path]}) == ["unused-function"]


@pytest.mark.parametrize(
    "other",
    [
        {"b.py": "from a import _spare\n"},
        {"jobs.yml": "run: a._spare\n"},
        {"tests/test_a.py": "a._spare(1)\n"},
    ],
)
def test_a_use_anywhere_counts(other):
    assert not rules({"a.py": HELPERS["a.py"]}, other)


def test_a_comment_or_a_page_is_no_use():
    assert rules({"a.py": "# See _spare.\n" + HELPERS["a.py"]}, {"README.md": "`_spare`\n"})


def test_a_function_that_only_moved_is_not_new():
    base = {"old.py": "LIMIT = 1\n" + HELPERS["a.py"]}
    assert not rules({"old.py": "LIMIT = 1\n", "a.py": HELPERS["a.py"]}, base)


def test_only_a_base_from_outside_may_call_a_method():
    assert not rules({"a.py": "from kit import Base\n" + METHOD.format("(Base)")})
    own = {"app/__init__.py": "", "app/base.py": "class Base:\n    count = 0\n"}
    assert rules({"app/a.py": "from app.base import Base\n" + METHOD.format("(Base)")}, own)


def test_a_name_that_is_put_together_is_used():
    dispatch = '\n    def fire(self, event):\n        getattr(self, f"_on_{event}")()\n'
    assert not rules({"a.py": METHOD.format("") + dispatch})


def test_an_incomplete_search_proves_nothing(monkeypatch):
    monkeypatch.setattr(search, "_MOST_FILES", 0)
    report = scan_change({"a.py": HELPERS["a.py"]})
    assert not report.analysis.findings
    assert "`_spare`" in unverified(report)[0].reason


@pytest.mark.parametrize(
    ("user", "expected"),
    [
        ("from a import render\nrender(1, 2)\n", ["unused-parameter"]),
        ("from a import render\nhooks = [render]\n", []),
        ("def render(row, width):\n    return row[:width]\nrender(1, 2)\n", []),
    ],
)
def test_a_parameter_is_unused_unless_other_code_fixes_it(user, expected):
    base = {"a.py": RENDER.format(""), "b.py": user}
    assert rules({"a.py": RENDER.format(", width")}, base) == expected


def test_a_constructor_that_drops_an_option():
    [finding] = unused({"a.py": CLIENT.format(", retries=3", "")}, {"a.py": PLAIN})
    assert (finding.line, finding.rule) == (2, "unused-parameter")


@pytest.mark.parametrize(
    ("other", "says"),
    [
        ({}, "nothing reads it"),
        ({"b.py": "Client('h', retries=5)\n", "c.yml": "retries: 2\n"}, "nothing reads it"),
        ({"tests/test_a.py": "assert client.retries == 3\n"}, "only tests read it"),
    ],
)
def test_an_option_that_is_only_stored(other, says):
    [finding] = unused({"a.py": STORED}, {"a.py": PLAIN} | other)
    assert "`retries`" in finding.message and says in finding.message


def test_an_option_that_another_file_reads():
    assert not rules({"a.py": STORED}, {"a.py": PLAIN, "b.py": "print(client.retries)\n"})


@pytest.mark.parametrize(
    ("path", "declared", "read"),
    [
        (
            "cli.py",
            'parser.add_argument("-n", "--dry-run", help="dry run")\n',
            "print(args.dry_run)\n",
        ),
        ("cli.js", 'program.option("-n, --dry-run", "dry run");\n', "run(options.dryRun);\n"),
        (
            "a.go",
            "package a\n\ntype Config struct {\n\tDryRun bool\n}\nvar c Config\n",
            "var d = c.DryRun\n",
        ),
        (
            "a.ts",
            "export interface RunOptions {\n  dryRun?: boolean;\n}\nlet o: RunOptions;\n",
            "run(o.dryRun);\n",
        ),
    ],
)
def test_a_flag_or_a_field_that_nothing_reads(path, declared, read):
    assert rules({path: declared}) == ["unused-setting"]
    assert not rules({path: declared + read})


def test_an_option_that_the_program_passes_too():
    send = "def _send(mail{}):\n    return post(mail{})\n".format
    head = {"mail.py": send(", retries=0", ", retries"), "tests/test_a.py": "_send(1, retries=2)\n"}
    assert rules(head, {"mail.py": send("", "")}) == ["test-only-option"]
    assert not rules(head | {"job.py": "_send(1, 5)\n"}, {"mail.py": send("", "")})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class A:\n    def _repr_html_(self):\n        return 'a'\n"),
        ("a.rb", "class A\n  private\n\n  def initialize_dup(a)\n    @a = a\n  end\nend\n"),
        ("a.kt", "private operator fun V.plus(o: V) = V(x + o.x)\n"),
        ("A.cs", "class A {\n  static void Main() {\n    Run();\n  }\n}\n"),
        ("A.java", "class A {\n  private Object readResolve() {\n    return this;\n  }\n}\n"),
        ("a.go", "package a\n\n//export one\nfunc one() int {\n\treturn 1\n}\n"),
        ("a.go", "package a\n\nfunc _() {\n\t_ = 1\n}\n"),
    ],
)
def test_the_language_calls_its_hooks(path, text):
    assert not rules({path: text})


def test_a_view_is_a_caller():
    assert not rules({"a.rb": HELPERS["a.rb"]}, {"a.html.erb": "<%= spare(1) %>\n"})


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "def _walk(node):\n    return [_walk(each) for each in node]\n"),
        ("a.py", "class A:\n    @staticmethod\n    def _half(n):\n        return n / 2\n"),
        ("A.java", HELPERS["A.java"].replace("class A", "class A extends Thread")),
    ],
)
def test_what_gives_a_function_no_caller(path, text):
    assert rules({path: text}) == ["unused-function"]


@pytest.mark.parametrize(
    "files",
    [
        {"a.py": "class Config:\n    MAIL_PORT = 25\n", "b.py": "app.config.from_object(name)\n"},
        {"a.py": 'parser.add_argument("--dry-run")\nrun(**vars(parser.parse_args()))\n'},
        {"a.py": '@click.option("--dry-run")\ndef main(**options):\n    run(options)\n'},
        {"a.go": 'package a\n\ntype ListOptions struct {\n\tSize int `url:"size"`\n}\n'},
        {"a.ts": "interface Options {\n  hot?: 1;\n}\nexport const f = (o: Options) => g({...o});"},
    ],
)
def test_settings_that_are_read_as_a_whole(files):
    findings = scan_change(files).analysis.findings
    assert not [each for each in findings if each.category is Category.UNUSED_ADDITION]


@pytest.mark.parametrize(
    ("path", "declared", "read"),
    [
        ("a.go", 'package main\n\nvar dry = flag.Bool("n", false, "")\n', "var D = *dry\n"),
        ("a.py", '@click.option("--dry-run")\ndef main(dry_run):\n    go()\n', "    f(dry_run)\n"),
    ],
)
def test_a_flag_that_is_only_bound_to_a_name(path, declared, read):
    assert rules({path: declared}) == ["unused-setting"]
    assert not rules({path: declared + read})


def doubts(head, base=None):
    findings = scan_change(head, base).analysis.findings
    return [f.doubts for f in findings if f.category is Category.UNUSED_ADDITION]


def test_a_required_parameter_of_a_new_function_is_only_a_signal():
    code = "def _render(row{}):\n    return row.name.upper()\n\n\nprint(_render(*rows))\n".format
    assert doubts({"a.py": code(", style")}) == [("new-function",)]
    assert doubts({"a.py": code(", style=None")}) == [()]
    assert doubts({"a.py": code(", style")}, {"a.py": code("")}) == [()]


@pytest.mark.parametrize(
    ("use", "found"), [("_poll(1)", ["test-only-option"]), ("promise(_poll, (1,))", [])]
)
@pytest.mark.parametrize("user", ["a.py", "b.py"])
def test_a_callback_gets_arguments_that_no_call_shows(user, use, found):
    def program(extra):
        files = {"a.py": f"def _poll(queue{extra}):\n    return get(queue{extra})\n"}
        return files | {user: files.get(user, "from a import _poll\n") + f"\n\n{use}\n"}

    test = {"tests/test_a.py": "from a import _poll\n\n_poll(1, fetched=2)\n"}
    head = {"a.py": program(", fetched=0")["a.py"].replace("fetched=0)\n", "fetched)\n")}
    assert rules(head | test, program("")) == found


def test_a_setting_of_a_new_type_that_nothing_uses_is_only_a_signal():
    head = {
        "types.ts": "export interface QueryConfig {\n  withDrafts?: boolean;\n}\n",
        "index.ts": "export type { QueryConfig } from './types';\n",
    }
    user = "import { QueryConfig } from './types';\nexport function run(c: QueryConfig) {}\n"
    assert doubts(head) == [("unused-type",)]
    assert doubts(head | {"run.ts": user}) == [()]
