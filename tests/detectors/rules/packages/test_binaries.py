import pytest

from bot.scan.pipeline import scan
from bot.sources.patch import from_patch
from detectors.model import Config
from tests.support import InProcess, facts, scan_change, unverified

ELF, ZIP = b"\x7fELF\2\1\0\0", b"PK\3\4\0\0"


def binaries(head, base=None, **options):
    return [fact.message for fact in facts(scan_change(head, base, **options), "binary-added")]


@pytest.mark.parametrize(
    ("path", "data", "kind"),
    [
        ("lib/a.jar", ZIP, "a compiled library"),
        ("vendor/libz.so.1.3", ELF, "a compiled library"),
        ("Setup.EXE", b"MZ\0\0", "an executable"),
        ("dist/a.tar.gz", b"\x1f\x8b\0", "an archive"),
        ("tools/helper", ELF, "compiled code"),
        ("tools/helper.bin", ELF, "compiled code"),
        ("logo.png", b"\x89PNG\0", None),
        ("a.woff2", b"wOF2\0", None),
        ("report.odt", ZIP, None),
        ("MZ", b"MZ is a postcode\n", None),
    ],
)
def test_kinds_of_file(path, data, kind):
    name = path.rpartition("/")[2]
    assert binaries({path: data}) == ([f"`{name}`, {kind}, is added."] if kind else [])


def test_a_move_is_told_only_where_the_bytes_change():
    base, renames = {"a.jar": ZIP}, {"lib/b.jar": "a.jar"}
    assert binaries({"lib/b.jar": ZIP}, base, renames=renames) == []
    assert binaries({"lib/b.jar": ZIP + b"x"}, base, renames=renames) == [
        "`b.jar`, a compiled library, is replaced."
    ]
    assert binaries({}, base, delete=["a.jar"]) == []


def test_a_patch_tells_of_its_binaries(tmp_path):
    patch = "".join(
        f"diff --git a/{path} b/{path}\nnew file mode 100644\nindex 0000000..1234567\n"
        f"Binary files /dev/null and b/{path} differ\n"
        for path in ("kit.jar", "logo.png", "tool")
    )
    report = scan(from_patch(patch.encode(), tmp_path), InProcess(), Config())
    assert [fact.path for fact in facts(report, "binary-added")] == ["kit.jar"]
    assert "tool" in [gap.path for gap in unverified(report)]
