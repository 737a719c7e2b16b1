"""Pieces of a conversation that were left in a file."""

import re
from collections.abc import Iterable, Iterator

from detectors.facts import Facts
from detectors.facts.mentions import Mention, mentions_of
from detectors.facts.pasted import BareChat, Fence
from detectors.files.text import quote
from detectors.model import Category, Context, Fix, Role, Tier
from detectors.phrases.phrasebook import Kind
from detectors.rule import Example, Hit, rule

#: Documents that hold conversations, tell a model how to hold one, or speak in person.
_CONVERSATION_PATH = (
    r"(?i)prompt|transcript|conversation|chat|dialog|persona|history|skill|agents?\b|example"
    r"|(?:^|/)\.(?:claude|cursor|roo|kiro)|claude\.md|gemini\.md|instructions|templates?\b"
    r"|change(?:log|s)|news|release|blog|posts/|comments/|triage"
)
_TURN = r"(?im)^[#*> ]*+(?:user|human|assistant)\**(?::|[ \t]*$)|\btranscript\b"
_MOST_SLIPS_IN_A_DOCUMENT = 3
_DOCUMENTING_LINES = 3
_TO_A_PERSON = r"(?i)\byour?\b|feel free"
_NAMES_A_FOLDER = r"\b\w+/\w+"


def _is_conversation(file: Facts) -> bool:
    """Whether a file without code is there to hold chat, so that chat in it is no slip."""
    if file.language.kind not in ("prose", "text"):
        return False
    return bool(re.search(_CONVERSATION_PATH, file.path) or re.search(_TURN, file.text))


def _is_authors_aside(mention: Mention) -> bool:
    """Whether it comes late in a longer comment, and speaks to nobody."""
    is_late = mention.span.line - mention.passage.span.line >= _DOCUMENTING_LINES
    is_monologue = re.match(r"I\b|\w+!$", mention.text) is not None
    return is_late and is_monologue and not re.search(_TO_A_PERSON, mention.text)


def _answers(file: Facts, mention: Mention) -> bool:
    """Whether a document has just asked the question itself, as a list of questions does."""
    above = file.lines[max(mention.span.line - 3, 0) : mention.span.line - 1]
    return "".join(above).rstrip("*_ ").endswith("?")


def _merged(mentions: Iterable[Mention]) -> list[Mention]:
    """One mention for each run of them on adjacent lines."""
    runs: list[Mention] = []
    for mention in mentions:
        last = runs[-1] if runs else None
        if last and last.passage is mention.passage and mention.span.line <= last.span.end_line + 1:
            span = last.span._replace(end_line=mention.span.end_line, end=mention.span.end)
            fix = last.fix and mention.fix and Fix(span.line, span.end_line)
            runs[-1] = last._replace(span=span, fix=fix)
        else:
            runs.append(mention)
    return runs


@rule(
    id="chat-reply",
    category=Category.AI_RESPONSE_LEAKAGE,
    tier=Tier.PROMPT,
    fault="comment",
    summary="A chat's opener, apology, offer or sign-off, left in a comment, code or a document.",
    question="Is this line meant to be in the file, and was the text around it checked?",
    why="It speaks to somebody in a conversation that the file's readers never saw, and it "
    "suggests that what came with it was pasted in unread.",
    flags=[
        Example("a.py", "# Certainly! Here's the updated function:\nLIMIT = 3\n", [1]),
        Example("a.js", "run();\n\nLet me know if you need any other changes!\n", [3]),
        Example("README.md", "I apologize for the confusion.\n\n# Tool\n", [1]),
    ],
    allows=[
        Example("a.py", '# Models often open with "Sure! Here is the code", so strip it.\n'),
        Example("a.py", 'REFUSAL = "I\'m sorry, but I cannot help with that."\n'),
        Example("guide.md", "In this example we add a route. Here is the updated code:\n"),
    ],
)
def chat_reply(file: Facts) -> Iterator[Hit]:
    is_document = file.language.kind == "prose"
    found, bare = _merged(mentions_of(file, Kind.REPLY, Kind.HANDOVER)), file.all(BareChat)
    if not (found or bare) or _is_conversation(file):
        return
    if is_document and len(found) > _MOST_SLIPS_IN_A_DOCUMENT:
        return
    for mention in found:
        message = f"{quote(mention.text)} reads as a reply in a chat."
        # Documentation shows its readers how, in the same words.
        shows_how = mention.passage.is_doc and re.search(r"(?i)\b(?:how|way) you\b", mention.text)
        is_weak = shows_how or (
            _answers(file, mention) if is_document else _is_authors_aside(mention)
        )
        tier = Tier.SIGNAL if is_weak else None
        yield Hit(mention.span, message, Context.COMMENT, tier=tier, fix=mention.fix)
    for line in bare:
        message = f"{quote(line.text)} reads as a reply in a chat, and is not even a comment."
        yield Hit(line.span, message, fix=Fix(line.span.line, line.span.line))


@rule(
    id="stray-code-fence",
    category=Category.AI_RESPONSE_LEAKAGE,
    tier=Tier.PROMPT,
    requires=(Fence,),
    summary="A Markdown code fence in a file that is not Markdown.",
    question="Does this file still load with the fence in it?",
    why="A fence comes along when code is copied from a rendered reply. Most languages reject it, "
    "so the file has probably not been run since.",
    flags=[Example("a.py", "```python\nLIMIT = 3\n```\n", [1])],
    allows=[Example("a.py", 'HELP = """\n```python\nrun()\n```\n"""\n')],
)
def stray_code_fence(file: Facts) -> Iterator[Hit]:
    fences = file.all(Fence)
    if not fences or _is_conversation(file):
        return
    for fence in fences:
        message = "A Markdown code fence stands here, outside any string or comment."
        if fence.closed_on:
            yield Hit(fence.span, f"{message} Another closes it on line {fence.closed_on}.")
        else:
            yield Hit(fence.span, message, fix=Fix(fence.span.line, fence.span.line))


@rule(
    id="tool-credit",
    category=Category.SYNTHETIC_COMMENT_MARKERS,
    tier=Tier.PROMPT,
    fault="comment",
    requires=(Mention,),
    where=lambda language: language.kind != "prose",
    summary="A comment that credits an assistant with the code.",
    question="Is this note meant to stay, and what was done to check the code that it covers?",
    why="It tells a reader nothing about what the code does, and it goes stale at the first edit. "
    "The commit message is the lasting place for credit.",
    flags=[Example("a.py", "# Written with the help of GitHub Copilot\nLIMIT = 3\n", [1])],
    allows=[Example("a.py", "# Cache the summaries generated by Claude.\nCACHE = {}\n")],
)
def tool_credit(file: Facts) -> Iterator[Hit]:
    for mention in mentions_of(file, Kind.CREDIT):
        message = f"The comment {quote(mention.text)} credits a tool."
        yield Hit(mention.span, message, Context.COMMENT)


@rule(
    id="note-to-requester",
    category=Category.SYNTHETIC_COMMENT_MARKERS,
    tier=Tier.PROMPT,
    fault="comment",
    requires=(Mention,),
    where=lambda language: language.kind != "prose",
    summary='A comment that answers a request, such as "as you requested".',
    question="Could the comment say why the code is so, for a reader who never saw the request?",
    why="The request is not in the repository, so the comment explains nothing to the next reader.",
    flags=[Example("a.js", "// Switched to a Map, as you requested\nlet seen = new Map();\n", [1])],
    allows=[Example("a.js", "// Return as many rows as requested.\nlet rows = take(limit);\n")],
)
def note_to_requester(file: Facts) -> Iterator[Hit]:
    for mention in mentions_of(file, Kind.AS_REQUESTED):
        message = f"The comment {quote(mention.text)} speaks to whoever asked for the change."
        yield Hit(mention.span, message, Context.COMMENT)


@rule(
    id="filler-phrase",
    category=Category.SLOP_PHRASES,
    tier=Tier.PROMPT,
    fault="comment",
    requires=(Mention,),
    where=lambda language: language.kind != "prose",
    roles=frozenset({Role.SOURCE, Role.TEST}),
    summary='A comment that leaves the reader to finish the job: "adjust this to your needs". '
    "It is a signal where it addresses nobody, or may instruct the file's user.",
    question="Has this been fitted to this project, so that the note can go?",
    why="It was written for somebody who had yet to adapt the code. Either that was done and the "
    "note misleads, or it was not.",
    flags=[Example("a.py", "# Feel free to tweak this for your use case.\nLIMIT = 3\n", [1])],
    allows=[Example("examples/a.py", "# Adjust this to suit your needs.\nLIMIT = 3\n")],
)
def filler_phrase(file: Facts) -> Iterator[Hit]:
    for mention in _merged(mentions_of(file, Kind.FILLER, Kind.ADVICE)):
        # Documentation and settings files have users to instruct.
        instructs = mention.passage.is_doc or file.language.kind != "code"
        if instructs and mention.kind is Kind.ADVICE:
            continue
        # With no grammar, what looks like a comment may be text that a script writes out.
        is_weak = instructs or file.language.grammar is None or _is_for_its_user(file, mention)
        message = f"The comment {quote(mention.text)} leaves the reader to adapt the code."
        yield Hit(mention.span, message, Context.COMMENT, tier=Tier.SIGNAL if is_weak else None)


def _is_for_its_user(file: Facts, mention: Mention) -> bool:
    """Whether it may be a note for the next maintainer, or for whoever runs a script or a test."""
    span, text = mention.passage.span, mention.passage.text
    if not re.search(_TO_A_PERSON, mention.text):
        return True
    # Go documents a field in a plain comment that opens with the field's name.
    below = "".join(file.lines[span.end_line : span.end_line + 1])
    if file.language.family == "go" and below.split()[:1] == text.split()[:1]:
        return True
    is_run_by_hand = file.role is Role.TEST or file.language.family == "bash"
    is_long = span.end_line - span.line >= _DOCUMENTING_LINES
    is_usual = is_run_by_hand or re.search(_NAMES_A_FOLDER, text) is not None
    return is_long or (is_usual and mention.kind is Kind.ADVICE)
