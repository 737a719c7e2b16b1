import pytest

from detectors.model import Tier
from detectors.rules.copies import candidates
from tests.support import scan_change, unverified

STEPS = """\
  const order = parse(request.body);
  if (order.total < 0) {
    throw new RangeError("a negative total");
  }
  for (const item of order.items) {
    const stock = warehouse.count(item.code);
    if (stock < item.quantity) {
      order.delay(item);
    }
    warehouse.reserve(item.code, item.quantity);
    audit(order, item);
  }
"""
PLACE = f"export function place(request) {{\n{STEPS}  return receipt(order);\n}}\n"
OPENING = """\
export function amend(request, earlier) {
  const note = `first
second`;
  while (earlier.isOpen()) {
    earlier.cancel(note);
  }
"""
CLOSING = "  refund(earlier.total - order.total);\n  mail(earlier);\n}\n"
BASE = {"package.json": "{}", "src/shop/place.ts": PLACE}


def blocks(head, base=BASE, **options):
    findings = scan_change(head, base, **options).analysis.findings
    return [finding for finding in findings if finding.rule == "repeated-block"]


def amend(steps=STEPS):
    return {"lib/admin/amend.ts": OPENING + steps + CLOSING}


@pytest.mark.parametrize(
    "steps",
    [
        STEPS,
        STEPS.replace("stock", "left")
        .replace("const item", "const row")
        .replace("item.", "row.")
        .replace("item)", "row)"),
        STEPS.replace("  for", "\n  // One at a time.\n  for"),
    ],
)
def test_a_block_names_its_original(steps):
    [finding] = blocks(amend(steps))
    assert (finding.tier, finding.line) == (Tier.PROMPT, 7)
    assert "12 lines of `amend`" in finding.message and "src/shop/place.ts:2" in finding.message


def test_a_block_pasted_into_an_old_function_is_found():
    [finding] = blocks(amend(), BASE | amend(""))
    assert finding.line == 7


def test_eleven_lines_are_too_few():
    assert not blocks(amend(STEPS.replace("    audit(order, item);\n", "")))


def test_other_calls_are_other_work():
    assert not blocks(amend(STEPS.replace(".count(", ".weigh(")))


def test_a_block_that_moved_is_no_copy():
    third = {"src/shop/quote.ts": PLACE.replace("place", "quote")}
    assert not blocks(amend(), BASE | third, delete=list(third))


def test_an_old_block_is_not_blamed_on_an_edit_beside_it():
    assert not blocks(amend(STEPS + "  log(order);\n"), BASE | amend())


def test_a_copied_function_is_one_finding():
    findings = scan_change(
        {"src/quote.ts": PLACE.replace("place", "quote")}, BASE
    ).analysis.findings
    assert [finding.rule for finding in findings] == ["repeated-body"]


def test_tests_may_repeat():
    assert not blocks({"tests/amend.test.ts": OPENING + STEPS + CLOSING})


def test_a_search_past_its_limit_says_so(monkeypatch):
    monkeypatch.setattr(candidates, "_MOST_FILES", 0)
    [gap] = unverified(scan_change(amend(), BASE))
    assert "1 similar file went unread" in gap.reason


def test_the_tail_of_another_statement_is_no_part_of_a_block():
    tail = "    retries: limit(3),\n  });\n"
    base = BASE | {"src/shop/place.ts": PLACE.replace(STEPS, f"  open({{\n{tail}{STEPS}")}
    [finding] = blocks(amend(f"  resume({{\n{tail}{STEPS}"), base)
    assert finding.line == 10 and "12 lines" in finding.message


@pytest.mark.parametrize("gap", ["", "\n    "])
def test_a_few_statements_with_many_arguments_hold_little_logic(gap):
    options = "".join(f"      key{n}: read{n}(request),\n" for n in range(6))
    steps = f"  if (request.ok) {{\n    send({gap}{{\n{options}    }});\n    log(request);\n"
    steps += "    count(request);\n  }\n"
    [finding] = blocks(amend(steps), BASE | {"src/shop/place.ts": PLACE.replace(STEPS, steps)})
    assert finding.doubts == ("little-logic",)


@pytest.mark.parametrize(("first", "doubts"), [("#!/usr/bin/env node\n", ("scripts",)), ("", ())])
def test_two_scripts_may_each_have_to_run_alone(first, doubts):
    head = {path: "#!/usr/bin/env node\n" + text for path, text in amend().items()}
    [finding] = blocks(head, BASE | {"src/shop/place.ts": first + PLACE})
    assert finding.doubts == doubts


@pytest.mark.parametrize(
    ("text", "doubts"), [("DELETE FROM", ("different-work",)), ("Could not read", ())]
)
def test_other_queries_are_other_work(text, doubts):
    def steps(table):
        return STEPS + "".join(f'  run{n}("{text} {table}{n}");\n' for n in range(3))

    base = BASE | {"src/shop/place.ts": PLACE.replace(STEPS, steps("orders"))}
    [finding] = blocks(amend(steps("refunds")), base)
    assert finding.doubts == doubts


def test_a_short_run_of_guards_is_only_a_signal():
    guards = """\
  if (isLocked(request.tag)) {
    throw new TagError("cannot VERB a locked tag");
  }
  checkSupport(request.store);
  const tags = request.store.getAllTags();
  if (!tags.includes(request.tag)) {
    throw new RangeError("no tag to VERB");
  }
  if (tags.length > limitOf(request)) {
    logger.warn("too many tags");
    return refusal(tags);
  }
"""
    base = BASE | {"src/shop/place.ts": PLACE.replace(STEPS, guards.replace("VERB", "place"))}
    [found] = blocks(amend(guards.replace("VERB", "amend")), base)
    assert (found.tier, found.doubts) == (Tier.SIGNAL, ("guards",))
