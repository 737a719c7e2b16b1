import json
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest

from bot.render import FORMATS, render
from bot.render.payload import payload
from detectors.model import Category, Config, Gap, GapKind, Severity
from detectors.rules import rules
from tests.bot.render.samples import busy, fact, finding, report, signal
from tests.support import commit, hunkwise, scan_change

DATA = Path(__file__).parents[2] / "data"
LEAK = "# Certainly! Here is the updated code:\nvalue = 1\n"


def validate(document, schema_name):
    schema = json.loads((DATA / schema_name).read_text("utf-8"))
    jsonschema.validate(document, schema, format_checker=jsonschema.FormatChecker())


def sarif_run(scanned):
    log = json.loads(render(scanned, "sarif"))
    validate(log, "sarif-schema-2.1.0.json")
    return log["runs"][0]


@pytest.mark.parametrize("scanned", [report(), busy()])
def test_the_payload_is_a_risk_payload_v1(scanned):
    document = json.loads(render(scanned, "json"))
    validate(document, "risk-payload-v1.schema.json")
    assert document == payload(scanned)
    assert document["scoring_version"] == "change-v2"


def test_the_payload_carries_the_whole_report():
    document = payload(busy())
    banner = document["findings"][2]
    assert (banner["context"], banner["clustered"], banner["points"]) == ("COMMENT", True, 4.5)
    assert banner["vectors"] == ["agent_over_engineering", "pr_review_velocity_impact"]
    assert document["vectors"]["agent_over_engineering"]["severity_counts"]["MEDIUM"] == 3
    assert document["by_directory"][0] == {"directory": "app", "findings": 4, "points": 18.5}
    assert document["skipped"][1] == {
        "path": "requirements.txt",
        "reason": "`leftpad` was not looked up",
        "kind": "unverified",
    }
    assert document["files"][0]["change"] == "docs"
    assert document["files"][1]["owners"] == ["@acme/backend"]
    assert document["reading_order"][0]["functions"] == ["run", "retry"]
    assert document["hidden"][0]["how"] == "suppressed"
    assert document["since"]["fixed"][0]["id"] == "old1"
    assert "exclud" in document["config_problems"][0]


def test_sarif_has_a_result_for_each_prompt_with_a_line():
    run = sarif_run(busy())
    rules = run["tool"]["driver"]["rules"]
    assert [rules[result["ruleIndex"]]["id"] for result in run["results"]] == [
        "empty-error-handlers",
        "hallucination-indicators",
    ]
    notes = json.dumps(run["invocations"])
    assert all(text in notes for text in ("The description is empty", "leftpad", "exclud"))


def test_sarif_has_signals_only_under_the_strict_profile():
    assert sarif_run(report(signal()))["results"] == []
    (result,) = sarif_run(report(signal(), config=Config(strict=True)))["results"]
    assert result["level"] == "note"


def test_sarif_describes_rules_from_the_catalogue_and_its_fingerprints_survive_shifts():
    before, after = (sarif_run(scan_change({"a.py": top + LEAK})) for top in ("", "other = 2\n\n"))
    (descriptor,) = before["tool"]["driver"]["rules"]
    assert descriptor["fullDescription"]["text"] == rules()[descriptor["id"]].why
    first, second = before["results"][0], after["results"][0]
    assert first["locations"] != second["locations"]
    assert first["partialFingerprints"] == second["partialFingerprints"]


def test_sarif_keeps_links_and_placeholders_out_of_its_messages():
    odd = finding("a b#.py", category=Category.CUSTOM, message="[a](b) {0}.", question="Why?")
    (result,) = sarif_run(report(odd))["results"]
    assert result["message"]["text"] == r"\[a\](b) {{0}}. Why?"
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b%23.py"


def test_sarif_names_an_unscanned_file_in_a_form_that_code_scanning_accepts():
    run = sarif_run(report(finding(), gaps=(Gap("a.py", "crashed", GapKind.LOST),)))
    (invocation,) = run["invocations"]
    assert invocation["executionSuccessful"] is True
    assert invocation["toolExecutionNotifications"][0]["message"]["text"] == "Not scanned: crashed"
    assert run["results"][0]["partialFingerprints"]["primaryLocationLineHash"]


def test_sarif_keeps_the_worst_results_that_code_scanning_has_room_for(monkeypatch):
    monkeypatch.setattr("bot.render.sarif._MOST_RESULTS", 1)
    run = sarif_run(report(finding("a.py"), finding("b.py", severity=Severity.CRITICAL)))
    assert [result["properties"]["severity"] for result in run["results"]] == ["CRITICAL"]
    assert "Left out" in run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"]


def test_workflow_annotations_escape_their_properties_and_message():
    scanned = report(finding("a,b:c%.py", message="100%."), config=Config(fail_on=Severity.HIGH))
    assert render(scanned, "github").split("\n")[0] == (
        "::error file=a%2Cb%3Ac%25.py,line=4,title=Empty Error Handlers (high)"
        "::100%25.%0A%0AWho learns that this failed? [empty-error-handlers]"
    )


def test_text_shows_each_prompt_with_its_code_and_ends_with_the_verdict():
    text = render(busy(), "text")
    assert text.startswith("web/api.py:2  critical  Hallucination Indicators")
    assert "  | except Exception:\n  |     pass\n" in text
    assert text.splitlines()[-1].startswith("3 questions for the reviewer. Scanned 100 added")
    assert "\x1b" not in text
    assert "\x1b[" in render(busy(), "text", colour=True)


def test_a_link_fix_gets_two_lines():
    fixed = scan_change({"README.md": "See https://b.example.\n"}, {"README.md": "See a.\n"})
    assert render(fixed, "text").splitlines() == [
        "Nothing found in ownership, supply chain or over-engineering. Review effort is low. "
        "Under a minute to read: 1 line of docs, 1 removed.",
        "No questions for the reviewer. Scanned 1 added line in 1 file.",
    ]
    assert len([line for line in render(fixed, "markdown").splitlines()[1:] if line]) == 2


@pytest.mark.parametrize("form", ["text", "markdown", "json"])
def test_each_output_carries_the_reason_and_the_question(form):
    text = render(report(facts=(fact(), fact("idna"))), form)
    assert all(part in text for part in ("`left-pad` is new", "Is `left-pad` needed?", "`idna`"))
    assert "nothing found" in text.lower()


@pytest.mark.parametrize("form", FORMATS)
def test_the_command_writes_the_same_bytes_each_time(tmp_path, form):
    base = commit(tmp_path, {})
    commit(tmp_path, {"leaky.py": LEAK})
    first, second = (hunkwise("scan", tmp_path, "--base", base, "--format", form) for _ in range(2))
    assert "leaky.py" in first.stdout, first.stderr
    assert first.stdout == second.stdout


def test_text_and_json_without_a_configuration_import_nothing_heavy():
    script = (
        "import sys, bot.config, bot.render.text, bot.render.payload; bot.config.load([]);"
        "print(*{'jinja2', 'pydantic', 'yaml', 'rich'} & sys.modules.keys())"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, check=True)
    assert done.stdout.split() == []
