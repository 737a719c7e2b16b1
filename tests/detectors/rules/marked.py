"""Cases in which `<<` ends each line that must be reported."""

from tests.support import places, scan_change


def check(category, path, text, base=None, siblings=None):
    lines = text.split("\n")
    expected = [f"{path}:{n}" for n, line in enumerate(lines, 1) if line.endswith("<<")]
    head = "\n".join(line.removesuffix("<<").rstrip() for line in lines) + "\n"
    before = dict(siblings or {}) | ({} if base is None else {path: base + "\n"})
    assert places(scan_change({path: head}, before), category=category) == expected
