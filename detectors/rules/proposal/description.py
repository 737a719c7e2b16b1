"""A description that explains nothing, over a change that needs explaining."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from detectors.files.text import count, quote
from detectors.model import Category, Proposal, Side, Span, Tier, value_or
from detectors.repo import Repo, settled_text
from detectors.rule import Example, Hit, repo_rule

#: A change is sizeable from this many changed lines of the program, or fewer over many files.
_SIZEABLE_LINES = 50
_SIZEABLE_FILES, _SPREAD_LINES = 5, 20
#: With fewer words of its own than this, a description explains nothing.
_FEWEST_WORDS = 3
#: A template that was left mostly as it came needs this many words beside it.
_FEWEST_WORDS_IN_TEMPLATE = 5
_TEMPLATE = re.compile(r"(?i)(?:\.github/|docs/)?pull_request_template(?:\.md|\.txt|/[^/]+\.md)?")
_MOST_TEMPLATES = 10
#: In characters, and in lines of a description. More lines than that are somebody's own.
_LONGEST_TEMPLATES, _LONGEST_FORM = 50_000, 1_000

_ASSISTANT = (
    r"(?:claude|codex|chatgpt|openai|copilot|cursor|devin|jules|gemini|aider|cline|roo|windsurf"
    r"|openhands|opencode|amp|codegen|kiro|junie|warp|replit|lovable|llm|ai)"
)
#: The words of a line that a tool wrote, or that points elsewhere without saying anything.
_SAYS_NOTHING = re.compile(
    rf"""(?x)(?:signed\ off|co\ authored|reviewed|requested|assisted)\ by\b.*
    | no\ description(?:\ provided|\ given)?
    | (?:as|see|same\ as|per)\ (?:in\ )?(?:the\ )?title(?:\ says)? | title\ says\ it\ all
    | (?:(?:this\ )?(?:pr|pull\ request|change|description)\ (?:was\ |is\ )?)?(?:auto\w*\ )?
      (?:generated|created|made|written|built|authored)\ (?:automatically\ )?(?:with|by|using|via)
      \ (?:\w+\ ){{0,3}}?{_ASSISTANT}(?:\ \w+){{0,8}}
    | (?:(?:link\ to|open\ in|view)\ )?{_ASSISTANT}(?:\ code)?
      (?:\ (?:task|run|session|thread|chat))?
    | (?:you\ can\ make|let|we\ d\ love\ your\ input\ .*\ on)\ copilot\ .*"""
)
_REFERENCE = re.compile(r"""https?://[^\s)>"']+|#\d+|\b[A-Z]{2,10}-\d+""")
#: An assistant's own pages hold its session or its advertisement, and no reason for the change.
_ASSISTANT_SITES = (
    "claude.ai", "claude.com", "chatgpt.com", "cursor.com", "devin.ai", "jules.google.com",
    "jules.google", "ampcode.com", "all-hands.dev",
)  # fmt: skip

_LARGE = "".join(f"LIMIT_{number} = load({number})\n" for number in range(_SIZEABLE_LINES))
_FORM = "## What does this do?\n\nFixes issue # or discussion # if any.\n\n- [ ] Tests added\n"


class _Line(NamedTuple):
    text: str
    #: In lower case, without addresses or markup. Ticking a box changes no words.
    words: str


@repo_rule(
    id="empty-description",
    category=Category.UNEXPLAINED_CHANGE,
    tier=Tier.PROMPT,
    summary="A sizeable change whose description is empty, still the template, or only a footer.",
    question="Could the description say what this changes, and why?",
    why="Without a stated intent, a reviewer can check that code runs but not that it is right.",
    exceptions=[
        "a change to fewer than 50 lines of the program (20, if they lie in 5 or more files)",
        "a description that links to an issue or names a ticket",
    ],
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
    is_sizeable = size >= (_SPREAD_LINES if files >= _SIZEABLE_FILES else _SIZEABLE_LINES)
    if description is None or not is_sizeable or repo.whole_tree:
        return
    written = _lines_of(description)
    if len(written) > _LONGEST_FORM:
        return
    form = [line for text in (_templates(repo) if written else ()) for line in _lines_of(text)]
    # Matched by words, since an editor may have wrapped the template's lines anew.
    template = f" {_words_of(form)[:_LONGEST_TEMPLATES]} "
    kept = [line for line in written if line.words and f" {line.words} " in template]
    said = [line for line in written if not _SAYS_NOTHING.fullmatch(line.words)]
    if _references(said) - _references(form):
        return
    title = _words_of(_lines_of(repo.proposal.title or ""))
    own = [e for e in said if e not in kept and e.words != title and not _is_bare_heading(e)]
    fewest = _FEWEST_WORDS_IN_TEMPLATE if len(kept) > 1 else _FEWEST_WORDS
    if _word_count(_words_of(own)) >= fewest:
        return
    if kept:
        state = f"is still the template, such as {quote(max((e.text for e in kept), key=len))}"
    else:
        state = f"is only {quote(' '.join(e.text for e in written))}" if written else "is empty"
    changed = f"{count(size, 'line')} of code in {count(files, 'file')}"
    yield Hit(Span(0, 0), f"This changes {changed}, and its description {state}.", key="")


def _templates(repo: Repo) -> list[str]:
    paths = value_or(repo.paths(Side.BASE), ())
    found = sorted(filter(_TEMPLATE.fullmatch, paths))[:_MOST_TEMPLATES]
    return [settled_text(repo, path) or "" for path in found]


def _lines_of(text: str) -> list[_Line]:
    """The distinct lines that a reader sees, less those with no letter or digit."""
    first, *rest = text.split("<!--")
    shown = first + "".join(part.partition("-->")[2] for part in rest)
    lines = (re.sub(r"^[\s>*+-]*(?:\[[ xX]\])?", "", line).strip() for line in shown.split("\n"))
    return [_Line(e, _words(e)) for e in dict.fromkeys(lines) if any(map(str.isalnum, e))]


def _words(line: str) -> str:
    pieces = re.findall(r"https?://[^\s)]*|</?[a-z][^<>]{0,2000}>|&\w+;|([^\W_]+)", line.lower())
    return " ".join(filter(None, pieces))


def _words_of(lines: Iterable[_Line]) -> str:
    return " ".join(line.words for line in lines if line.words)


def _references(lines: Iterable[_Line]) -> set[str]:
    """Links, issues and tickets. Each is an explanation that is kept elsewhere."""
    found = (each for line in lines for each in _REFERENCE.findall(line.text))
    return {each for each in found if not _host(each).endswith(_ASSISTANT_SITES)}


def _host(address: str) -> str:
    return address.partition("//")[2].partition("/")[0].lower()


def _is_bare_heading(line: _Line) -> bool:
    """A short heading only announces what should follow."""
    is_heading = line.text.startswith("#") and line.text.lstrip("#").startswith(" ")
    return is_heading and _word_count(line.words) <= _FEWEST_WORDS


def _word_count(words: str) -> int:
    """Scripts that put no spaces between words have about two characters to a word."""
    unspaced = sum("\u0e00" <= c <= "\u0e7f" or "\u3040" <= c <= "\u9fff" for c in words)
    return max(len(words.split()), unspaced // 2)
