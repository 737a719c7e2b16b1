"""Comments that decorate or label the code: banners, numbered steps and demonstrations."""

import re
from collections import defaultdict
from collections.abc import Iterator

from detectors.facts import Facts
from detectors.facts.comments import Passage
from detectors.facts.functions import symbol_at
from detectors.files.text import quote
from detectors.model import Category, Context, Span, Tier
from detectors.rule import SOURCE_AND_TESTS, SOURCE_ONLY, Example, Hit, rule

_RULE = r"[-=*#~_/+─━═]"
_BANNER = rf"{_RULE}{{10,}}|{_RULE}{{3,}}+ [^|]{{1,80}} {_RULE}{{3,}}"
_LONGEST_BANNER = 4
_LEGAL = (b"copyright", b"license", b"spdx")
_LABEL = (
    r"\W{0,9}(?:(?P<step>(?i:step|phase) ?\d{1,2}\b)"
    r"|(?:IMPORTANT|CRITICAL|CRUCIAL|ESSENTIAL|KEY|NEW|FIXED|UPDATED|CHANGED|ADDED"
    r"|ENHANCED|IMPROVED)(?: [A-Z]+)?[:!])"
)
_SHORTEST_RUN = 3
_FARTHEST_APART = 40
_DEMO = (
    r"(?i)\W{0,9}(?:(?:example|sample|demo) (?:usages?|use|calls?)|usage examples?"
    r"|example of (?:usage|use)|(?P<weak>usage|examples?|demo|how to use(?: it| this \w+)?"
    r"|(?:test|try) (?:it|the \w+)(?: out)?))(?: ?\([^()\n]*\))?[ \t=-]*(?::|\n|$)"
)
_DECLARING = ("def", "class", "func", "function", "export", "pub", "type")
_DEMO_CUES = frozenset(b"example examples sample demo usage how test try".split())


@rule(
    id="banner-comment",
    category=Category.DECORATIVE_SEPARATORS,
    tier=Tier.SIGNAL,
    fault="comment",
    requires=(Passage,),
    where=lambda language: language.kind == "code",
    summary="A comment that draws a separator line across the file.",
    question="Would these sections be clearer as functions or files of their own?",
    why="Banners stand in for structure that the language could express, and they drift from it.",
    flags=[Example("a.py", "run()\n\n# ==========\n# Helpers\n# ==========\nLIMIT = 3\n", [3])],
    allows=[Example("a.py", "# ----------\n# Copyright 2024 Example Ltd.\n# ----------\nrun()\n")],
)
def banner_comment(file: Facts) -> Iterator[Hit]:
    for passage in file.all(Passage):
        span = passage.span
        # A longer comment uses rules for its tables, drawings and headings.
        if span.end_line - span.line > _LONGEST_BANNER or passage.is_doc or not passage.is_alone:
            continue
        first = passage.text.strip().partition("\n")[0].strip() or file.lines[span.line - 1].strip()
        if first[:1].isalnum():
            continue
        if re.fullmatch(_BANNER, first) and passage.words.isdisjoint(_LEGAL):
            message = f"The comment {quote(first, 40)} draws a banner."
            yield Hit(Span(span.line, span.line), message, Context.COMMENT, key=passage.text)


@rule(
    id="labelled-steps",
    category=Category.STRUCTURAL_ANNOTATION_OVERUSE,
    tier=Tier.SIGNAL,
    requires=(Passage,),
    where=lambda language: language.kind == "code",
    roles=SOURCE_AND_TESTS,
    summary='Three or more nearby comments that open with "Step 1:" or a label in capitals.',
    question="Would named functions show these steps better than labels do?",
    why="Numbers go wrong at the next insertion, and with many labels none stands out.",
    flags=[
        Example("a.py", "# Step 1: open\na()\n# Step 2: read\nb()\n# Step 3: close\nc()\n", [1])
    ],
    allows=[Example("a.py", "# IMPORTANT: hold the lock here.\nwrite()\n")],
)
def labelled_steps(file: Facts) -> Iterator[Hit]:
    runs: dict[tuple[str, bool], list[list[Passage]]] = defaultdict(lambda: [[]])
    for passage in file.all(Passage):
        if not passage.is_doc and (label := re.match(_LABEL, passage.text)):
            alike = runs[symbol_at(file, passage.span.line), label["step"] is not None]
            if alike[-1] and passage.span.line - alike[-1][-1].span.line > _FARTHEST_APART:
                alike.append([])
            alike[-1].append(passage)
    for run in (run for alike in runs.values() for run in alike if len(run) >= _SHORTEST_RUN):
        message = f"{len(run)} comments carry labels, from {quote(run[0].text)} on."
        span = Span(run[0].span.line, run[-1].span.end_line)
        yield Hit(span, message, Context.COMMENT, key=run[0].text)


@rule(
    id="appended-demo",
    category=Category.EXAMPLE_USAGE_BLOCKS,
    tier=Tier.SIGNAL,
    fault="comment",
    requires=(Passage,),
    where=lambda language: language.kind == "code",
    roles=SOURCE_ONLY,
    summary='An "Example usage" section after the code of a library file.',
    question="Would this example serve better as a test, or in the documentation?",
    why="Commented out, nothing keeps it right. Left live, it may run whenever the file is loaded.",
    flags=[Example("a.py", "def one():\n    return 1\n\n\n# Example usage:\nprint(one())\n", [5])],
    allows=[Example("a.py", "# Usage:\n#   python a.py FILE\nrun()\n")],
)
def appended_demo(file: Facts) -> Iterator[Hit]:
    for passage in file.all(Passage):
        if not passage.is_alone or passage.words.isdisjoint(_DEMO_CUES):
            continue
        heading = re.match(_DEMO, passage.text)
        if heading and _is_appended(file, passage, is_plain=heading["weak"] is None):
            message = f"{quote(heading[0])} opens a demonstration after the file's own code."
            yield Hit(passage.span, message, Context.COMMENT, key=heading[0])


def _is_appended(file: Facts, passage: Passage, is_plain: bool) -> bool:
    """Whether a comment follows the file's code, and does not document what comes next."""
    span = passage.span
    if span.line < 3 or symbol_at(file, span.line) not in ("", "main"):
        return False
    below = file.lines[span.end_line : span.end_line + _FARTHEST_APART + 1]
    if not any(map(str.strip, below)):
        return True
    is_late = 2 * span.line > len(file.lines) or len(below) <= _FARTHEST_APART
    is_header = all(not line[:1].isalpha() for line in file.lines[: min(span.line - 1, 200)])
    opening = below[0].split()[:2]
    declares = opening and opening[0] in _DECLARING and "main" not in opening[-1]
    declares = declares or below[0].lstrip().startswith("@")
    is_near_end = is_plain or len(below) < _FARTHEST_APART // 4
    return is_late and is_near_end and not (is_header or declares or passage.is_doc)
