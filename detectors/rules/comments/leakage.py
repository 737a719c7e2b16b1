"""Pieces of a conversation that were left in a file."""

import re
from collections.abc import Iterable, Iterator

from detectors.facts import Facts
from detectors.facts.mentions import Mention, mentions_of
from detectors.facts.pasted import BareChat, Fence
from detectors.files.paths import PathKind, is_kind
from detectors.files.text import quote
from detectors.model import Category, Context, Fix, Role, Tier
from detectors.phrases.phrasebook import Kind
from detectors.phrases.terms import has_word, words_of
from detectors.rule import SOURCE_AND_TESTS, Doubt, Example, Hit, rule

#: Files that tell a model how to chat, or that speak in person.
_MAY_CHAT = PathKind.AGENT_INSTRUCTIONS | PathKind.TEMPLATE | PathKind.CHANGELOG
_TURN = r"(?im)^[#*> ]*+(?:user|human|assistant)\**(?::|[ \t]*$)|\btranscript\b"
_MOST_SLIPS_IN_A_DOCUMENT = 3
_DOCUMENTING_LINES = 3
_OWN_VOICE = Doubt("own-voice", "It may be part of the author's own explanation.")
_FOR_USERS = Doubt("for-users", "It may instruct whoever uses or runs this file.")
_TO_NOBODY = Doubt("to-nobody", "It addresses nobody, and may be a note for the next maintainer.")


def _is_conversation(file: Facts) -> bool:
    """Whether a file without code is there to hold chat, so that chat in it is no slip."""
    if file.language.kind not in ("prose", "text"):
        return False
    is_named_so = is_kind(file.path, _MAY_CHAT) or has_word(file.path, "conversations")
    return is_named_so or re.search(_TURN, file.text) is not None


def _addresses_reader(mention: Mention) -> bool:
    return not {"you", "your", "feel"}.isdisjoint(words_of(mention.text))


def _is_own_voice(file: Facts, mention: Mention) -> bool:
    """Whether it answers a document's own question, shows how in docs, or ends a long comment."""
    line, passage = mention.span.line, mention.passage
    if file.language.kind == "prose":
        return "".join(file.lines[max(line - 3, 0) : line - 1]).rstrip("*_ ").endswith("?")
    if passage.is_doc and "how you" in mention.text:
        return True
    is_monologue = words_of(mention.text)[:1] == ["i"] or " " not in mention.text
    is_late = line - passage.span.line >= _DOCUMENTING_LINES
    return is_late and is_monologue and not _addresses_reader(mention)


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
    exceptions=["quotations, strings, transcripts, prompts for a model, and fixtures"],
    doubts=[_OWN_VOICE],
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
        doubts = [_OWN_VOICE] if _is_own_voice(file, mention) else []
        yield Hit(mention.span, message, Context.COMMENT, doubts=doubts, fix=mention.fix)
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
    roles=SOURCE_AND_TESTS,
    summary='A comment that leaves the reader to finish the job: "adjust this to your needs".',
    exceptions=["examples", "plain instructions in documentation and settings files"],
    doubts=[_FOR_USERS, _TO_NOBODY],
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
        doubts = [_FOR_USERS] if instructs or _may_instruct(file, mention) else []
        doubts += [] if _addresses_reader(mention) else [_TO_NOBODY]
        message = f"The comment {quote(mention.text)} leaves the reader to adapt the code."
        yield Hit(mention.span, message, Context.COMMENT, doubts=doubts)


def _may_instruct(file: Facts, mention: Mention) -> bool:
    """Whether a plain comment serves as documentation, or is in a file that is run by hand."""
    span, text = mention.passage.span, mention.passage.text
    below = "".join(file.lines[span.end_line : span.end_line + 1])
    opens_with_name = below.split()[:1] == text.split()[:1]
    if opens_with_name or span.end_line - span.line >= _DOCUMENTING_LINES:
        return True
    is_run_by_hand = file.role is Role.TEST or file.language.family == "bash"
    # With no grammar, what looks like a comment may be text that a script writes out.
    return file.language.grammar is None or (is_run_by_hand and mention.kind is Kind.ADVICE)
