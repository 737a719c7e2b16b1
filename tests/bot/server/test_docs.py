"""The reference tables name exactly what the server has."""

import os
import re
from pathlib import Path

from prometheus_client import generate_latest

import bot.server.metrics  # noqa: F401
from bot.server.settings import VARIABLES, Settings

ROOT = Path(__file__).parents[3]
OPERATIONS = (ROOT / "docs/operations.md").read_text("utf-8")
NAMES = set(VARIABLES.values())


def test_every_setting_is_in_the_table():
    assert set(re.findall(r"^\| `([A-Z_]+)` \|", OPERATIONS, re.MULTILINE)) == NAMES


def test_every_metric_is_in_the_table():
    exposed = set(re.findall(r"# TYPE (hunkwise_\w+)", generate_latest().decode()))
    documented = set(re.findall(r"^\| `(hunkwise_\w+)` \|", OPERATIONS, re.MULTILINE))
    assert documented == {name for name in exposed if not name.endswith("_created")}


def test_the_example_file_names_real_settings_and_leads_to_set_up(tmp_path, monkeypatch):
    example = ROOT / ".env.example"
    assert set(re.findall(r"([A-Z_]+)=", example.read_text("utf-8"))) <= NAMES
    (tmp_path / ".env").write_bytes(example.read_bytes())
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", {})
    assert Settings.load().credentials() is None
