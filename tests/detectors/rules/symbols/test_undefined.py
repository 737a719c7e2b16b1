import pytest

from detectors.model import Category
from tests.detectors.rules.symbols.scans import INVENTED, lines_found, messages, report_on
from tests.support import places, scan_change


@pytest.mark.parametrize(
    "text, lines",
    [
        ("import torch.distributed as dist\n\nprint(dist, torch.cuda)\n", [3]),
        ("def a():\n    import re\n    return re\n\ndef b():\n    return re\n", [6]),
        ("class A:\n    size = 1\n    def get(self):\n        return size\n", [4]),
        ("print(f'{total}')\n", [1]),
        ("print(total)  # noqa: F821\n", [1]),
        ("def a():\n    global total\n    total = 1\n\nprint(total)\n", []),
        ("try:\n    Shell\nexcept NameError:\n    pass\nprint(Shell)\n", []),
        ("globals().update(total=1)\nprint(total)\n", []),
        ("from numpy import *\nprint(zeros)\n", []),
        ("print(__file__, WindowsError, [n for n in range(3)], (m := 1), m)\n", []),
        ("match 1:\n    case {'a': a, **rest}:\n        print(a, rest)\n", []),
        ("try:\n    pass\nexcept* OSError as group:\n    print(group)\n", []),
    ],
)
def test_scopes(text, lines):
    assert lines_found(INVENTED, "a.py", text) == lines


def test_a_first_party_wildcard_is_followed():
    siblings = {"app/__init__.py": "", "app/kit.py": "def slug(): ...\n"}
    text = "from app.kit import *\n\nslug()\ntitle()\n"
    assert lines_found(INVENTED, "app/a.py", text, siblings) == [4]


def test_another_file_may_add_a_builtin():
    siblings = {"boot.py": "import builtins\n\nbuiltins.trace = print\n"}
    assert lines_found(INVENTED, "a.py", "trace(1)\ntracer(2)\n", siblings) == [2]


def test_a_package_sees_the_submodule_that_it_imports_from():
    siblings = {"app/kit.py": "def slug(): ...\n"}
    text = "from .kit import slug\n\nprint(slug, kit)\n"
    assert lines_found(INVENTED, "app/__init__.py", text, siblings) == []


def test_one_finding_names_the_nearest_name_and_every_line():
    report = report_on([INVENTED], {"a.py": "total = 1\nprint(totl)\nprint(totl)\n"})
    assert messages(report) == [
        "`totl` is not defined. The nearest real name is `total`. See also line 3."
    ]


def test_a_removed_import_is_blamed():
    rest = "import sys\n\nprint(sys, os.sep)\n"
    report = report_on([INVENTED], {"a.py": rest}, {"a.py": f"import os\n{rest}"})
    assert places(report) == ["a.py:1"]
    assert "line 3" in messages(report)[0]


def test_an_old_fault_and_an_old_suppression_stay_quiet():
    base = {"a.py": "print(old)\n\nprint(1)  # noqa: F821\n"}
    head = {"a.py": "print(old, 1)\n\nprint(new)  # noqa: F821\n"}
    assert places(report_on([INVENTED], head, base)) == []


def test_another_languages_name_is_one_finding():
    report = report_on([INVENTED, Category.CROSS_LANGUAGE_CONFUSION], {"a.py": "print(null)\n"})
    assert [finding.rule for finding in report.analysis.findings] == ["foreign-idiom-python"]


@pytest.mark.parametrize(
    "body, lines",
    [
        ("size = len(size)", [2]),
        ("print(os.sep)\n    import os", [2]),
        ("for row in rows:\n        total += row", [3]),
        ("rows = list(rows)", []),
        ("global total\n    total += 1", []),
        ("for row in rows:\n        if row:\n            print(last)\n        last = row", []),
        ("return size if (size := len(rows)) else 0", []),
        ("def show():\n        print(size)\n    size = 1", []),
        ("def fill():\n        nonlocal a\n        a = 1\n    fill()\n    a = a + 1", []),
        ("range: range = rows", []),
        ("try:\n        input = input\n    except NameError:\n        pass", []),
        ("size = [size for size in rows]\n    key = lambda key: key", []),
    ],
)
def test_a_local_variable_that_is_read_before_it_is_set(body, lines):
    assert lines_found(INVENTED, "a.py", f"def run(rows):\n    {body}\n") == lines


def test_a_new_local_import_that_hides_the_outer_one_is_the_cause():
    base = "import os\n\ndef run():\n    print(os.sep)\n    print(1)\n"
    report = report_on([INVENTED], {"a.py": f"{base}    import os\n"}, {"a.py": base})
    assert places(report) == ["a.py:6"]
    assert "line 4" in messages(report)[0]


@pytest.mark.parametrize(
    ("path", "text", "lines"),
    [
        ("a.py", "__all__ = [\n 'one',\n 'two',\n]\none = 1\n", [3]),
        ("app/__init__.py", "__all__ = ['two']\n", []),
        ("a.py", "__all__ = ['two']\n__all__.remove('two')\n", []),
        ("a.py", "__all__ = ['two']\ndef __getattr__(name): ...\n", []),
        ("a.py", "from numpy import *\n__all__ = ['two']\n", []),
    ],
)
def test_a_listed_export_must_be_defined(path, text, lines):
    assert lines_found(INVENTED, path, text) == lines


@pytest.mark.parametrize(("now", "is_named"), [("", False), ("from kit import save_files\n", True)])
def test_an_old_use_gets_a_near_name_only_from_the_edit(now, is_named):
    rest = "\n\ndef run(file):\n    return save_file(file)\n"
    report = scan_change({"a.py": now + rest}, {"a.py": "from kit import save_file\n" + rest})
    [finding] = [each for each in report.analysis.findings if each.rule == "undefined-name"]
    assert ("nearest" in finding.message) is is_named
