import pytest

from tests.detectors.rules.packages.scans import unpinned
from tests.support import scan_change


@pytest.mark.parametrize(
    ("other", "tier"),
    [
        ("curl -s https://example.com/get.sh | bash", "signal"),
        ("# curl -s https://example.com/get.sh | bash", "prompt"),
        ("curl -s https://example.com/other.sh | bash", "prompt"),
    ],
)
def test_a_download_that_the_repository_already_runs_is_a_signal(other, tier):
    report = scan_change({"b.sh": "curl https://example.com/get.sh | sh"}, {"ci/a.sh": other})
    assert [finding.tier.value for finding in report.analysis.findings] == [tier]


@pytest.mark.parametrize(
    "command",
    [
        "wget -qO- https://x.dev/i | sudo -E bash -",
        "curl -sSf 'https://x.dev/i?a=1&b=2' | sh -s -- -y",
        "curl -fsSL https://x.dev/i \\\n  | VERSION=1 /bin/bash",
        'echo "Installing" && curl https://x.dev/i 2>&1 | sh',
        '/bin/bash -c "$(curl -fsSL https://x.dev/i)"',
        "bash <(curl -s $URL)",
        "curl -sSL https://x.dev | python3 -",
        "irm https://x.dev/i.ps1 | iex",
    ],
)
def test_piped_downloads(command):
    assert unpinned({"install.sh": f"{command}\n"}) == ["install.sh:1"]
    assert unpinned({"README.md": f"{command}\n", "docs/install.sh": f"{command}\n"}) == []


@pytest.mark.parametrize(
    "command",
    [
        "# curl https://x.dev/i | sh",
        'log_error "Run: curl https://x.dev/i | sh"',
        "cat <<EOF\n  curl https://x.dev/i | sh\nEOF",
        "curl https://x.dev/a.json | python3 -m json.tool",
        "curl https://x.dev/a | shasum",
        "curl https://x.dev/a || sh fallback.sh",
        "curl https://x.dev/a | bash ./filter.sh",
        f"curl https://x.dev/a/{'0f' * 20}/i.sh | sh",
    ],
)
def test_downloads_that_run_nothing_new(command):
    assert unpinned({"install.sh": f"{command}\n"}) == []
