import pytest

from tests.support import places, scan_change

pytestmark = pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])


def test_a_link_to_a_deleted_page_is_found_in_any_encoding(encoding):
    base = {"README.md": "[Café](docs/a.md)\r\n".encode(encoding), "docs/a.md": "A page.\n"}
    assert places(scan_change({}, base, delete=["docs/a.md"])) == ["README.md:1"]


def test_a_dependency_is_in_use_in_any_encoding(encoding):
    base = {"package.json": "{}\n", "a.js": 'require("left-pad")("é");\r\n'.encode(encoding)}
    report = scan_change({"package.json": '{"dependencies": {"left-pad": "1"}}\n'}, base)
    assert places(report, "unused-dependency") == []
