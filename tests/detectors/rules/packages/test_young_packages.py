import pytest

from detectors.needs import Ecosystem, Package
from tests.detectors.rules.packages.scans import ABSENT, record, scan
from tests.support import prompts, unverified

KIT = "github.com/acme/kit"
NO_CODE = frozenset({"unused-dependency"})


def go_scan(old, new, known=None, **config):
    records = {Package(Ecosystem.GO, name): each for name, each in (known or {}).items()}
    records[Package(Ecosystem.GO, new)] = record(3, "v9.0.0")
    head, base = ({"go.mod": f"module m\nrequire {name} v9.0.0\n"} for name in (new, old))
    return scan(head, base, records, rules_off=NO_CODE, **config)


@pytest.mark.parametrize(
    ("old", "new"),
    [(f"{KIT}/v8", f"{KIT}/v9"), (KIT, f"{KIT}/v2"), ("gopkg.in/kit.v2", "gopkg.in/kit.v3")],
)
def test_a_move_to_the_next_major_version_is_no_new_package(old, new):
    report, sent = go_scan(old, new)
    assert (list(report.analysis.findings), sent) == ([], [new])


@pytest.mark.parametrize(
    ("earlier", "rules", "gaps"),
    [
        (record(900), [], 0),
        (record(5), ["young-package"], 0),
        (ABSENT, ["young-package"], 0),
        (None, [], 1),
    ],
)
def test_a_major_version_is_as_old_as_the_one_before(earlier, rules, gaps):
    known = {KIT: ABSENT} | ({f"{KIT}/v8": earlier} if earlier else {})
    report, _ = go_scan("a.dev/other", f"{KIT}/v9", known)
    assert ([each.rule for each in prompts(report)], len(unverified(report))) == (rules, gaps)


def test_a_private_earlier_version_is_not_asked_about():
    _, sent = go_scan("a.dev/other", f"{KIT}/v9", private_packages=(f"{KIT}/v8",))
    assert f"{KIT}/v8" not in sent


@pytest.mark.parametrize(
    ("path", "entry", "package", "kin", "stranger"),
    [
        ("go.mod", "module m\nrequire {} v1.0.0", (Ecosystem.GO, f"{KIT}/s3"), KIT, f"{KIT}s"),
        ("package.json", '{{"dependencies": {{"{}": "*"}}}}', (Ecosystem.NPM, "@a/b"), "@a/c", "c"),
        ("build.gradle", "api '{}'", (Ecosystem.MAVEN, "g:b"), "g:c", "h:c"),
    ],
)
def test_a_known_publishers_new_package_is_a_signal(path, entry, package, kin, stranger):
    head, records = {path: entry.format(package[1])}, {Package(*package): record(3, "v1.0.0")}
    for old, doubts in ((kin, ("same-publisher",)), (stranger, ())):
        report, _ = scan(head, {path: entry.format(old)}, records, rules_off=NO_CODE)
        assert [each.doubts for each in report.analysis.findings] == [doubts]
