"""Code that a change writes a second time."""

from collections.abc import Iterator

from detectors.facts.bodies import Body
from detectors.files.text import quote
from detectors.model import Category, Gap, Span, Tier
from detectors.repo import Repo
from detectors.rule import Example, Hit, repo_rule
from detectors.rules.copies.likeness import BLOCK_DOUBTS, DOUBTS
from detectors.rules.copies.originals import copied_blocks, copies, unsearched
from detectors.rules.copies.tokens import length_of

_PARSER = """\
def parse_users(text):
    users = {}
    for line in text.splitlines():
        if not line.strip():
            continue
        key, _, value = line.partition("=")
        if not value:
            raise ValueError(key)
        users[key.strip()] = value.strip()
    return users
"""
_CHECKS = """\
    order = parse(request.body)
    if order.total < 0:
        raise ValueError(order.total)
    for item in order.items:
        stock = warehouse.count(item.code)
        if stock < item.quantity:
            order.delay(item)
            continue
        warehouse.reserve(item.code, item.quantity)
    if order.is_delayed():
        notify(order.customer)
    order.save()
"""
_PLACE = f"def place(request):\n{_CHECKS}    return receipt(order)\n"
_AMEND = f"""\
def amend(request, earlier):
    if earlier.is_shipped():
        return refusal(earlier)
    earlier.cancel()
{_CHECKS}    refund(earlier.total - order.total)
"""


@repo_rule(
    id="repeated-body",
    category=Category.CROSS_FILE_REPETITION,
    tier=Tier.PROMPT,
    requires=(Body,),
    summary="A new function of 8 or more lines that repeats one in the change or in its package.",
    exceptions=[
        "a function that only moved",
        "tests, examples, migrations, templates, benchmarks and translations",
        "constructors, tables, and methods such as `equals` that every type writes alike",
        "versions of one function for different platforms or releases",
        "a copy whose comment says that it is one",
    ],
    doubts=DOUBTS,
    question="Could the two share one function, or are they meant to grow apart?",
    why="A fix made to one copy is easily missed in the other.",
    flags=[
        Example(
            "groups.py", _PARSER.replace("users", "groups"), [1], siblings={"users.py": _PARSER}
        )
    ],
    allows=[Example("users_windows.py", _PARSER, siblings={"users_linux.py": _PARSER})],
)
def repeated_body(repo: Repo) -> Iterator[Hit | Gap]:
    yield from unsearched(repo)
    for copy in copies(repo):
        (path, body, _), (origin, original, _) = copy.place, copy.original
        line = repo.files[path].lines.first_added(body.span) or body.span.line
        verb = "repeats" if body.shape == original.shape else "nearly repeats"
        message = (
            f"{quote(body.name)} {verb} the {length_of(original)} lines of {quote(original.name)} "
            f"at {quote(f'{origin}:{original.span.line}', 200)}."
        )
        yield Hit(
            Span(line, body.span.end_line), message, doubts=copy.doubts, key=body.name, path=path
        )


@repo_rule(
    id="repeated-block",
    category=Category.CROSS_FILE_REPETITION,
    tier=Tier.PROMPT,
    requires=(Body,),
    summary="12 or more new lines that repeat others in the change or in their package.",
    exceptions=[
        "lines that only moved",
        "tables and lists of arguments",
        "whatever `repeated-body` reports or leaves alone",
        "a scan of a whole tree",
    ],
    doubts=BLOCK_DOUBTS,
    question="Could these lines become one function that both places call?",
    why="A fix made to one copy is easily missed in the other.",
    flags=[Example("amend.py", _AMEND, [5], siblings={"place.py": _PLACE})],
    allows=[Example("orders.py", _AMEND, base=_PLACE)],
)
def repeated_block(repo: Repo) -> Iterator[Hit | Gap]:
    yield from unsearched(repo)
    # A function gets one question, about its longest block that no doubt covers.
    blocks = sorted(copied_blocks(repo), key=lambda each: (not each[2], each[0].length))
    for copy, original, doubts in {each[0].place: each for each in blocks}.values():
        (path, body, _), (origin, theirs, _) = copy.place, original.place
        message = (
            f"{copy.length} lines of {quote(body.name)} repeat those of {quote(theirs.name)} "
            f"at {quote(f'{origin}:{original.span.line}', 200)}."
        )
        yield Hit(copy.span, message, doubts=doubts, key=body.name, path=path)
