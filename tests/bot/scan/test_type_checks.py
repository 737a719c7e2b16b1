"""What ty may see, what it leaves behind, when it is asked, and what its failures become."""

import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from bot.scan import ty
from bot.scan.pipeline import scan
from bot.scan.pool import Pool
from detectors import limits
from detectors.model import GapKind
from detectors.symbols.typed.check import CODES
from tests.detectors.rules.symbols.python_misfits import CHECKOUT, ONLY, QUOTE, ZONED
from tests.support import InProcess, commit, git, places, scan_payload, source_of, write

BREAKING = ({"shipping.py": ZONED}, {"shipping.py": QUOTE, "checkout.py": CHECKOUT})


def scanned(head, base=None, pool=None):
    return scan(source_of(head, base), pool or InProcess(), ONLY)


def gap_of(report):
    (gap,) = report.analysis.gaps
    return gap.kind, gap.reason.removeprefix("Python's calls and members were not checked: ")


@pytest.fixture
def starts(monkeypatch):
    """The sources of each run of ty."""
    seen, running = [], ty.running

    @contextmanager
    def recorded(folder, roots, codes, sources):
        seen.append(sorted(sources))
        with running(folder, roots, codes, sources) as server:
            yield server

    monkeypatch.setattr(ty, "running", recorded)
    return seen


@pytest.fixture
def stand_in(monkeypatch, tmp_path):
    def install(code):
        program = tmp_path / "checker"
        program.write_text(f"#!{sys.executable} -IS\n{code}\n")
        program.chmod(0o755)
        monkeypatch.setattr(ty, "find_ty_bin", lambda: str(program))

    return install


def codes_in(folder, sources, path):
    folder.mkdir()
    encoded = {name: text.encode() for name, text in sources.items()}
    with ty.running(folder.resolve(), [""], CODES, encoded) as server:
        return [each.code for each in server.diagnostics(path)]


def test_script_metadata_opens_no_folder_outside(tmp_path):
    write(tmp_path / "outside", {"shipping.py": ZONED})
    script = (
        f'# /// script\n# [tool.ty.environment]\n# extra-paths = ["{tmp_path}/outside"]\n# ///\n'
    )
    sources = {"a.py": script + CHECKOUT}
    assert codes_in(tmp_path / "without", sources, "a.py") == []
    sources["shipping.py"] = ZONED
    assert codes_in(tmp_path / "with", sources, "a.py") == ["missing-argument"]


def test_settings_above_the_folder_and_in_the_environment_are_not_read(tmp_path, monkeypatch):
    settings = f'[environment]\nextra-paths = ["{tmp_path}/outside"]\n'
    write(tmp_path, {"outside/shipping.py": ZONED, "ty.toml": settings, "ty/ty.toml": settings})
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "outside"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    assert codes_in(tmp_path / "run", {"a.py": CHECKOUT}, "a.py") == []


def test_the_repository_cannot_switch_the_checker_off():
    off = 'missing-argument = "ignore"\n'
    settings = {"ty.toml": f"[rules]\n{off}", "pyproject.toml": f"[tool.ty.rules]\n{off}"}
    script = f"# /// script\n# [tool.ty.rules]\n# {off}# ///\n# ty: ignore\n{CHECKOUT}"
    report = scanned({"a.py": script, ".ignore": "*\n", **settings}, {"shipping.py": ZONED})
    assert places(report) == ["a.py:8"]


def test_a_link_is_not_followed_and_no_code_runs(tmp_path):
    repo, mark = tmp_path / "repo", tmp_path / "ran"
    write(tmp_path, {"outside.py": ZONED})
    commit(repo, {"sitecustomize.py": f"open({str(mark)!r}, 'w')\n"})
    (repo / "shipping.py").symlink_to(tmp_path / "outside.py")
    commit(repo, {})
    write(repo, {"checkout.py": f"import sitecustomize\n{CHECKOUT}"})
    found = scan_payload(repo, "--base", git(repo, "rev-parse", "HEAD"))["findings"]
    assert "broken-call" not in [finding["rule"] for finding in found]
    assert not mark.exists()


def test_no_source_reaches_the_disk_and_no_path_leaves_the_folder(tmp_path):
    folder = tmp_path.resolve() / "deep/run"
    folder.mkdir(parents=True)
    paths = ("shipping.py", "../../up.py", f"{tmp_path}/absolute.py", "new\nline.py")
    sources = dict.fromkeys(paths, ZONED.encode()) | {"checkout.py": CHECKOUT.encode()}
    with ty.running(folder, [""], CODES, sources) as server:
        assert server.diagnostics("checkout.py")
        assert server.definitions("checkout.py", CHECKOUT.index("quote(2)"))
        files = [path for path in tmp_path.rglob("*") if path.is_file()]
        assert not [path for path in files if b"quote(" in path.read_bytes()]
    names = sorted(path.name for path in files if path.suffix == ".py")
    assert names == ["checkout.py", "new-a-line.py", "shipping.py"]


def test_the_folder_is_removed_after_a_worker_has_used_it(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with Pool(1) as pool:
        assert places(scanned(*BREAKING, pool)) == ["shipping.py:1"]
    assert not list(tmp_path.iterdir())


@pytest.mark.skipif(sys.platform != "linux", reason="macOS has no limit on memory")
def test_it_runs_under_limits_and_without_the_environment(stand_in, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_WEBHOOK_SECRET", "made-up")
    stand_in(
        "import os, resource as r\n"
        "seen = r.getrlimit(r.RLIMIT_CPU)[0], r.getrlimit(r.RLIMIT_DATA)[0], *os.environ\n"
        f"print(*seen, file=open({str(tmp_path / 'seen')!r}, 'w'))"
    )
    scanned(*BREAKING)
    seconds, memory, *names = Path(tmp_path / "seen").read_text().split()
    assert int(seconds) == limits.SECONDS_PER_TYPE_CHECK
    assert int(memory) == limits.WORKER_MEMORY_BYTES
    assert "GITHUB_WEBHOOK_SECRET" not in names


@pytest.mark.parametrize(
    ("code", "reason"),
    [
        ("raise SystemExit(101)", "the type checker crashed, or ran out of memory"),
        ("while True: pass", "the type checker ran past the limit of 1 s"),
    ],
)
def test_a_failure_makes_the_scan_incomplete(stand_in, monkeypatch, code, reason):
    monkeypatch.setattr(limits, "SECONDS_PER_TYPE_CHECK", 1)
    stand_in(code)
    report = scanned(*BREAKING)
    assert gap_of(report) == (GapKind.LOST, reason)
    assert not places(report)


def test_a_checker_that_is_not_there_is_named(monkeypatch, tmp_path):
    monkeypatch.setattr(ty, "find_ty_bin", lambda: str(tmp_path / "none"))
    reason = "the type checker could not be started (FileNotFoundError)"
    assert gap_of(scanned(*BREAKING)) == (GapKind.LOST, reason)


def test_too_much_python_is_refused_before_the_checker_starts(starts, monkeypatch):
    monkeypatch.setattr(limits, "TYPE_CHECK_BYTES", 50)
    kind, reason = gap_of(scanned(*BREAKING))
    assert kind is GapKind.UNVERIFIED
    assert reason.startswith("the repository holds more than")
    assert not starts


@pytest.mark.parametrize(
    ("limit", "value"), [("TYPE_CHECKED_FILES", 2), ("TYPE_CHECKED_BYTES", len(ZONED + CHECKOUT))]
)
def test_files_past_a_limit_are_counted_and_the_others_checked(monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    report = scanned(BREAKING[0], BREAKING[1] | {"till.py": CHECKOUT})
    kind, reason = gap_of(report)
    assert kind is GapKind.UNVERIFIED
    assert reason.startswith("the limit is") and reason.endswith("(1 file of 3)")
    assert places(report) == ["shipping.py:1"]


@pytest.mark.parametrize(
    "after",
    [
        f"# Postage (by weight).\n{QUOTE}",
        QUOTE.replace("4", "5"),
        QUOTE.replace("weight):", "weight):\n    rate = 3"),
    ],
)
def test_an_edit_that_can_break_no_call_starts_nothing(starts, after):
    scanned({"shipping.py": after}, BREAKING[1])
    assert not starts


def test_the_base_is_checked_only_for_candidates_and_strangers_never(starts):
    base = {"shipping.py": QUOTE, "checkout.py": CHECKOUT, "stranger.py": "print(1)\n"}
    scanned({"checkout.py": CHECKOUT.replace("2", "3")}, base)
    assert starts == [["checkout.py", "shipping.py"]]
    scanned({"shipping.py": ZONED}, base)
    assert starts[1:] == [["checkout.py", "shipping.py"]] * 2


def test_an_inserted_fault_needs_no_base_though_an_old_line_has_it_too(starts):
    base = {"shipping.py": ZONED, "checkout.py": CHECKOUT}
    assert places(scanned({"checkout.py": f"{CHECKOUT}quote(3)\n"}, base)) == ["checkout.py:4"]
    assert len(starts) == 1


@pytest.mark.parametrize("space", ["\u00a0", "\u3000", "\n", "\udcff"])
def test_a_name_with_an_unusual_character_is_checked(space):
    path = f"my{space}checkout.py"
    report = scanned({path: CHECKOUT}, {"shipping.py": ZONED})
    assert not report.analysis.gaps
    assert [finding.path for finding in report.analysis.findings] == [path]
