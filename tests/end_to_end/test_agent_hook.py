"""The recipe in docs/agents.md, taken from the page and run as an agent would run it."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.support import HUNKWISE, commit, git, write

PAGE = (Path(__file__).parents[2] / "docs" / "agents.md").read_text("utf-8")
BLOCKS = dict(re.findall(r"^```(\w+)\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL))
SCRIPT = re.search(r"Save this as `(.+?)`", PAGE)[1]
[HOOK] = json.loads(BLOCKS["json"])["hooks"]["Stop"][0]["hooks"]
PRICES = "def total(items):\n    return sum(items)\n"
CART = "from shop.prices import total\n\n\ndef bill(items):\n    return total(items)\n"


@pytest.fixture
def repo(tmp_path):
    files = {"shop/__init__.py": "", "shop/prices.py": PRICES, "shop/cart.py": CART}
    commit(tmp_path / "my shop", files | {SCRIPT: BLOCKS["sh"]})
    git(tmp_path / "my shop", "switch", "-qc", "work")
    return tmp_path / "my shop"


def run(command, repo, again=False):
    event = {
        "hook_event_name": "Stop",
        "last_assistant_message": 'I set "stop_hook_active": true.',
        "stop_hook_active": again,
    }
    path = f"{Path(HUNKWISE).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["sh", "-c", command],
        cwd=repo / "shop",
        env=os.environ | {"PATH": path},
        input=json.dumps(event),
        capture_output=True,
        text=True,
        timeout=300,
    )


def test_the_agent_is_sent_back_once_to_the_caller_that_it_broke(repo):
    write(repo, {"shop/prices.py": PRICES.replace("total", "subtotal")})
    blocked = run(HOOK["command"], repo)
    assert (blocked.returncode, blocked.stdout) == (2, "")
    assert "shop/cart.py:" in blocked.stderr and "Mend these" in blocked.stderr
    assert run(re.search("`(.+?)`", BLOCKS["markdown"])[1], repo).returncode == 1
    assert run(HOOK["command"], repo, again=True).returncode == 0

    write(repo, {"shop/cart.py": CART.replace("total", "subtotal")})
    mended = run(HOOK["command"], repo)
    assert (mended.returncode, mended.stdout, mended.stderr) == (0, "", "")


def test_a_scan_that_cannot_run_warns_and_lets_the_agent_stop(repo):
    git(repo, "checkout", "-q", "--orphan", "unrelated")
    git(repo, "commit", "-qm", "Start again")
    done = run(HOOK["command"], repo)
    assert (done.returncode, done.stdout) == (1, "") and "main" in done.stderr
