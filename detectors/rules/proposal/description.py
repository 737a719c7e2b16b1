"""Unexplained Change: the title and description, set against what the change did."""

import re
from collections.abc import Iterator

from detectors.files.text import count, quote
from detectors.model import Category, Found, Gap, Proposal, Side, Span, Tier, Unknown
from detectors.needs import TitleMatch
from detectors.repo import Repo, settled_text
from detectors.rule import Example, Hit, repo_rule

_WHOLE_CHANGE = Span(0, 0)
#: A change is sizeable from this many changed lines of the program, or this many of its files.
_SIZEABLE_LINES = 50
_SIZEABLE_FILES = 5
#: With fewer words of its own than this, a description explains nothing.
_FEWEST_WORDS = 3
#: A template that was left mostly as it came needs this many words beside it.
_FEWEST_WORDS_IN_TEMPLATE = 5
_TEMPLATE = r"(?:\.github/|docs/)?pull_request_template(?:\.(?:md|txt)|/[^/]+\.md)?"
_MOST_TEMPLATES = 10
#: In characters, and in lines of a description. More lines than that are somebody's own.
_LONGEST_TEMPLATES, _LONGEST_FORM = 50_000, 1_000
#: Lines that a tool wrote, or that point elsewhere without saying anything.
_SAYS_NOTHING = (
    r"(?:signed off|co authored|reviewed) by .*|no description(?: provided| given)?"
    r"|(?:as|see|same as|per) (?:in )?(?:the )?title(?: says)?|title says it all"
)
_DOCS = r"(?:docs?|documentation|docstrings?|readme(?:\.\w+)?)"
_DOCS_TITLE = (
    r"(?i)[^\w\[]*+(?:\[?[a-z]{2,10}-\d++\]?:? *+)?"
    r"(?:\[(?:docs?|documentation)\](?!\s*\[)"
    r"|(?:docs?|documentation)(?:\([^)]*\))?(?:\s*:|/| - )|(?-i:DOC )|(?:chore|fix)\(docs?\):"
    r"|(?:update|fix|improve|add|clarify)\w* (?:(?:a |some )?typos? in )?(?:the |missing )?"
    rf"{_DOCS}(?:\.?\s*$| (?:for|to|on|of|about|in) )|{_DOCS}(?: only| updates?)?\.?\s*$)"
)
#: A title that goes on to own up to other work is not a docs title.
_OTHER_WORK = (
    r"(?i)(?:\band|&|\+|;) *(?:fix|refactor|add|rename|remove|(?:code )?clean)\w*+"
    r"(?! (?:an? |some )?(?:examples?|typos?|links?|doc))|\b(?:auto-?)?generat(?:e|or)\b"
)
#: Code that builds, checks or shows the program and its docs, and is not shipped with it.
_TOOLING = (
    r"(?i)(?:^|/)(?:(?:web)?site|www|\.[\w-]+|scripts?|tools?|hack|build|ci|bench\w*|sandbox)/"
    r"|\.stories\.|\.config\.\w+$|\.gradle(?:\.kts)?$|(?:^|/)(?:make|rake|just|docker|nox)file[^/]*$"
    r"|(?:^|/)_*versions?_*\.\w+$|^(?:make|gen|generate|build|update|check)[-_][^/]*$"
)
#: Pages hold documentation of their own, and types have no behaviour.
_SHOWN_OR_TYPES = (
    r"(?:\.vue|\.svelte|\.astro|/page\.[jt]sx)$|(?:[./]d|[./]types)\.ts$|[-_]examples?/"
)

_LARGE = "".join(f"LIMIT_{number} = load({number})\n" for number in range(_SIZEABLE_LINES))
_FORM = "## What does this do?\n\nFixes issue # or discussion # if any.\n\n- [ ] Tests added\n"


@repo_rule(
    id="empty-description",
    category=Category.UNEXPLAINED_CHANGE,
    tier=Tier.PROMPT,
    summary="A sizeable change whose description is empty or still the template.",
    question="Could the description say what this changes, and why?",
    why="Without a stated intent, a reviewer can check that code runs but not that it is right.",
    flags=[
        Example("limits.py", _LARGE, [0], proposal=Proposal("Update limits", "")),
        Example(
            "limits.py",
            _LARGE,
            [0],
            siblings={".github/pull_request_template.md": _FORM},
            proposal=Proposal("Update limits", _FORM.replace("[ ]", "[x]")),
        ),
    ],
    allows=[
        Example("limits.py", "LIMIT = 3\n", proposal=Proposal("Raise the limit", "")),
        Example("limits.py", _LARGE, proposal=Proposal("Limits", "Moves limits out of the code.")),
    ],
)
def empty_description(repo: Repo) -> Iterator[Hit]:
    description = repo.proposal.description
    files, size = len(repo.program_changes()), repo.program_lines()
    is_sizeable = size >= _SIZEABLE_LINES or (files >= _SIZEABLE_FILES and size >= 20)
    if description is None or not is_sizeable or repo.whole_tree:
        return
    written = _lines_of(description)
    if len(written) > _LONGEST_FORM:
        return
    texts = _templates(repo) if written else []
    template = " ".join(words for text in texts for words in _lines_of(text))[:_LONGEST_TEMPLATES]
    # Matched by words, since an editor may have wrapped the template's lines anew.
    kept = [line for words, line in written.items() if _is_from(template, words)]
    title = " ".join(_lines_of(repo.proposal.title or ""))
    own = " ".join(
        words
        for words, line in written.items()
        if not (_is_from(template, words) or words == title or _says_nothing(words, line))
    )
    # A link to an issue is an explanation, kept elsewhere.
    if re.search(r"#\d|https?://|\b[A-Z]{2,10}-\d", " ".join(set(written.values()) - set(kept))):
        return
    if _word_count(own) >= (_FEWEST_WORDS_IN_TEMPLATE if len(kept) > 1 else _FEWEST_WORDS):
        return
    if kept:
        state = f"is still the template, such as {quote(max(kept, key=len))}"
    else:
        state = f"is only {quote(' '.join(written.values()))}" if written else "is empty"
    changed = f"{count(size, 'line')} of code in {count(files, 'file')}"
    yield Hit(_WHOLE_CHANGE, f"This changes {changed}, and its description {state}.", key="")


@repo_rule(
    id="docs-title-over-code",
    category=Category.UNEXPLAINED_CHANGE,
    tier=Tier.PROMPT,
    summary="A title that says docs, over a change to what the program does. It is a signal where "
    "only imports, annotations, links, log lines, pages, spellings or a version change.",
    question="Are the code changes meant to be here, and should the title say so?",
    why="A docs change gets a lighter review, and is left out of release notes.",
    flags=[
        Example(
            "score.py",
            "def score(text):\n    return len(text.split())\n",
            [0],
            base="def score(text):\n    return len(text)\n",
            proposal=Proposal("docs: explain scoring"),
        )
    ],
    allows=[
        Example(
            "score.py",
            'def score(text):\n    """Longer is better."""\n    return len(text)\n',
            base="def score(text):\n    return len(text)\n",
            proposal=Proposal("docs: explain scoring"),
        )
    ],
)
def docs_title_over_code(repo: Repo) -> Iterator[Hit]:
    title = None if repo.whole_tree else repo.proposal.title
    if not title or not re.match(_DOCS_TITLE, title) or re.search(_OTHER_WORK, title):
        return
    code = {
        path: effort
        for path, effort in repo.program_changes().items()
        if effort.alters_logic
        and not re.search(_TOOLING, path)
        and "doc" not in re.sub("docker|doctor|document(?!ation)", "", path.lower())
    }
    if code:
        largest = ", ".join(quote(path) for path in sorted(code, key=lambda p: -code[p].lines)[:3])
        where = f"{count(len(code), 'file')}{', such as' if len(code) > 3 else ':'} {largest}"
        acts = any(code[p].alters_steps and not re.search(_SHOWN_OR_TYPES, p) for p in code)
        tier = None if acts else Tier.SIGNAL
        message = f"The title says docs, but code changes in {where}."
        yield Hit(_WHOLE_CHANGE, message, tier=tier, key="")


@repo_rule(
    id="title-pattern",
    category=Category.UNEXPLAINED_CHANGE,
    tier=Tier.PROMPT,
    summary="A title that does not match the repository's `title_pattern`.",
    question="Could the title follow this repository's pattern?",
    why="Teams that set a pattern build changelogs and releases from titles.",
    flags=[
        Example("a.txt", "a\n", [0], proposal=Proposal("Tweaks"), title_pattern="^(feat|fix): ")
    ],
    allows=[Example("a.txt", "a\n", proposal=Proposal("fix: typo"), title_pattern="^(feat|fix): ")],
)
def title_pattern(repo: Repo) -> Iterator[Hit | Gap]:
    pattern, title = repo.config.title_pattern, repo.proposal.title
    if pattern is None or title is None:
        return
    matches = repo.get(TitleMatch(pattern, title))
    if isinstance(matches, Unknown):
        yield Gap("", f"`title_pattern` was stopped: {matches.reason}")
    elif matches == Found(False):
        yield Hit(
            _WHOLE_CHANGE, f"The title {quote(title)} does not match {quote(pattern)}.", key=""
        )


def _templates(repo: Repo) -> list[str]:
    listing = repo.paths(Side.BASE)
    paths = listing.value if isinstance(listing, Found) else ()
    is_template = re.compile(_TEMPLATE, re.IGNORECASE).fullmatch
    found = sorted(filter(is_template, paths))[:_MOST_TEMPLATES]
    return [settled_text(repo, path) or "" for path in found]


def _is_from(template: str, words: str) -> bool:
    return f" {words} " in f" {template} "


def _says_nothing(words: str, line: str) -> bool:
    """A short heading only announces what should follow."""
    is_heading = re.match(r"#+ ", line) is not None and _word_count(words) <= _FEWEST_WORDS
    return is_heading or re.fullmatch(_SAYS_NOTHING, words) is not None


def _lines_of(text: str) -> dict[str, str]:
    """The lines that a reader sees, by their words. Ticking a box changes no words."""
    first, *rest = text.split("<!--")
    shown = first + "".join(part.partition("-->")[2] for part in rest)
    lines = (re.sub(r"^[\s>*+-]*(?:\[[ xX]\])?", "", line).strip() for line in shown.split("\n"))
    return {
        words: line for line in lines if (words := " ".join(re.findall(r"[^\W_]+", line.lower())))
    }


def _word_count(words: str) -> int:
    """Scripts that put no spaces between words have about two characters to a word."""
    unspaced = len(re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]", words))
    return max(len(words.split()), unspaced // 2)
