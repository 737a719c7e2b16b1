import pytest

from detectors.model import Config, Severity
from tests.detectors.rules.leftovers.scans import LEFTOVER, found
from tests.detectors.rules.symbols.scans import messages, report_on
from tests.support import places, scan_change


def test_stray_files_are_named_once_for_each_kind():
    names = (".DS_Store", "a/.DS_Store", "a/store.db.bak", "output.txt", "docs/output.txt")
    report = report_on([LEFTOVER], dict.fromkeys(names, b"\0\1\2\3"))
    assert sorted(places(report)) == [".DS_Store:1", "a/store.db.bak:1", "output.txt:1"]
    assert {each.severity for each in report.analysis.findings} == {Severity.MEDIUM}
    assert any("`a/.DS_Store`" in message for message in messages(report))


@pytest.mark.parametrize("path", ["#a.py#", ".#a.py", "a.py~", "~$a.docx", "tests/test_a.py.orig"])
def test_editors_files_are_stray(path):
    assert found(path, "a") == [("stray-file", 1)]


def test_an_old_or_excluded_stray_file_is_left_alone():
    assert places(report_on([LEFTOVER], {"a.bak": "b"}, {"a.bak": "a"})) == []
    report = scan_change({"old/a.bak": "b"}, config=Config(exclude=("old/",)))
    assert places(report, "stray-file") == []
