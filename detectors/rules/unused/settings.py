"""New settings, options and flags that nothing reads, or that only tests set."""

import re
from collections import Counter
from collections.abc import Iterator

from detectors.constructs.unread import Form, Unread
from detectors.examination import Examination
from detectors.files.text import places_of, quote
from detectors.model import Category, Gap, Role, Side, Span, Tier, Unknown
from detectors.names import Definition, Parameter, Visibility
from detectors.needs import Search
from detectors.repo import Repo, memo
from detectors.rule import Doubt, Example, Hit, repo_rule
from detectors.rules.unused.readers import (
    is_loaded_with_its_class,
    is_read_in,
    is_test,
    on_base,
    unread_additions,
    uses_of,
)
from detectors.symbols.index.search import suffixes_of, texts_mentioning
from detectors.symbols.summary import Summary, summary_at

_PASSED_WHOLE = Doubt("passed-whole", "The settings may be passed on as a whole.")
_UNUSED_TYPE = Doubt("unused-type", "Its whole type is new, and nothing uses that yet.")
#: With this many new settings of one file unread, they are hardly read one by one.
_MANY_UNREAD = 4
_WHOLE_READS = (
    "asdict(", "vars(", "locals(", "__dict__", "model_dump(", ".params", "Serialize", "json.Marshal"
)  # fmt: skip
#: A Go tag that matters only when its field is written out.
_SENT = re.compile(r'`.*(?:\burl:"|json:"[^"]*omitempty)')
_SETTINGS = "class ExportSettings:\n    folder: str = 'out'\n"
_SEND = "def _send(mail{}):\n    return post(mail{})\n"


@repo_rule(
    id="unused-setting",
    category=Category.UNUSED_ADDITION,
    tier=Tier.PROMPT,
    requires=(Unread,),
    requires_base=(Summary,),
    summary="A new setting, option or command-line flag that the program never reads.",
    exceptions=[
        "settings that are spread, serialised or loaded as a whole",
        "a class that extends code from outside the repository",
        "tests and examples",
    ],
    doubts=[_PASSED_WHOLE, _UNUSED_TYPE],
    question="What should change when it is set?",
    why="Users who set it expect an effect, and get none.",
    flags=[Example("settings.py", _SETTINGS + "    retries: int = 3\n", [3], base=_SETTINGS)],
    allows=[
        Example(
            "settings.py",
            _SETTINGS + "    retries: int = 3\n",
            base=_SETTINGS,
            also={"export.py": "def attempts(settings):\n    return settings.retries + 1\n"},
        )
    ],
)
def unused_setting(repo: Repo) -> Iterator[Hit | Gap]:
    unused = []
    for found in unread_additions(repo, Form.STORED, Form.FIELD, Form.FLAG):
        if isinstance(found, Gap):
            yield found
            continue
        path, unread, holders = found
        readers = [each for each in holders if is_read_in(repo, each, unread)]
        if all(map(is_test, readers)) and not _is_read_whole(repo, path, unread):
            unused.append((path, unread, readers))
    per_file = Counter(path for path, _, _ in unused)
    for path, unread, tests in unused:
        parent = unread.definition.parent if unread.definition else ""
        owner = f" of {quote(parent)}" if parent else ""
        who = "only tests read it" if tests else "nothing reads it"
        applies = {
            _PASSED_WHOLE: per_file[path] >= _MANY_UNREAD,
            _UNUSED_TYPE: _is_unused_type(repo, path, parent),
        }
        yield Hit(
            Span(unread.span.line, unread.span.line),
            f"{quote(unread.name)}{owner} is new, and {who}.",
            doubts=[doubt for doubt, holds in applies.items() if holds],
            key=unread.name,
            path=path,
        )


@memo
def _is_unused_type(repo: Repo, path: str, name: str) -> bool:
    """Whatever names a new type is in the change. An older one may have users outside."""
    types = summary_at(repo, Side.HEAD, path).by_name.get(name)
    if not types or on_base(repo, path, name):
        return False
    code = (each for each, file in repo.files.items() if file.language.kind != "prose")
    return not any(list(uses_of(repo, types[0], path, each)) for each in code)


def _is_read_whole(repo: Repo, path: str, unread: Unread) -> bool:
    text = repo.text_or_empty(Side.HEAD, path)
    line = repo.lines(Side.HEAD, path)[unread.span.line - 1]
    if any(each in text for each in _WHOLE_READS) or _SENT.search(line):
        return True
    owner = re.escape(unread.definition.parent if unread.definition else "")
    typed = set(re.findall(rf"\b(\w++)\??: (?:\w++[<\[])?{owner}\b", text) if owner else ())
    is_spread = not typed.isdisjoint(re.findall(r"(?:\.\.\.|\*\*|stringify\()(\w+)", text))
    return is_spread or is_loaded_with_its_class(repo, unread)


@repo_rule(
    id="test-only-option",
    category=Category.UNUSED_ADDITION,
    tier=Tier.PROMPT,
    requires=(Summary,),
    requires_base=(Summary,),
    summary="A private function gains an optional parameter that only tests pass.",
    exceptions=["a function that is passed as a callback"],
    question="Is the program meant to pass it too?",
    why="The tests then cover a path that the program never takes.",
    flags=[
        Example(
            "mail.py",
            _SEND.format(", retries=0", ", retries"),
            [1],
            base=_SEND.format("", ""),
            also={"tests/test_mail.py": "from mail import _send\n\n_send('hi', retries=2)\n"},
        )
    ],
    allows=[
        Example("mail.py", _SEND.format(", retries=0", ", retries"), base=_SEND.format("", ""))
    ],
)
def option_for_tests(repo: Repo) -> Iterator[Hit | Gap]:
    # Whoever passes a new parameter was edited to, so the change alone shows who does.
    for file in (each for each in repo.files.values() if each.role is Role.SOURCE):
        for function, parameter in _new_options(file):
            users = [
                other
                for other in repo.files.values()
                if other.language.kind == "code"
                and _passes(
                    repo, other, function if other is file else None, function.name, parameter.name
                )
            ]
            tests = [each.path for each in users if each.role is Role.TEST]
            if not tests or len(tests) < len(users):
                continue
            is_callback = _is_callback(repo, file, function)
            if isinstance(is_callback, Unknown):
                reason = f"uses of {quote(function.name)} were not verified: {is_callback.reason}"
                yield Gap(file.path, reason)
            elif not is_callback:
                name = function.qualified_name
                message = (
                    f"{quote(name)} gains {quote(parameter.name)}, "
                    f"and only {quote(tests[0], 200)} passes it."
                )
                line = file.lines.first_added(function.span) or function.span.line
                yield Hit(Span(line, line), message, key=f"{name} {parameter.name}", path=file.path)


def _is_callback(repo: Repo, file: Examination, function: Definition) -> bool | Unknown:
    """Whether the program hands a function on, to a caller whose arguments are not in sight."""
    search = Search((function.name.strip("#?!="),), suffixes_of([file.language.family]))
    texts, failure = texts_mentioning(repo, search)
    program = (path for path in dict.fromkeys([file.path, *texts]) if not is_test(path))
    is_only_called = all(all(uses_of(repo, function, file.path, path)) for path in program)
    return not is_only_called or failure or False


def _new_options(file: Examination) -> Iterator[tuple[Definition, Parameter]]:
    before, after = (file.facts.get((side, Summary), ()) for side in (Side.BASE, Side.HEAD))
    for new in after[0].definitions if before and after else ():
        olds = before[0].by_name.get(new.qualified_name, ())
        if olds and new.signature and new.visibility is Visibility.PRIVATE:
            had = {p.name for old in olds if old.signature for p in old.signature.parameters}
            gained = (p for p in new.signature.parameters if p.optional and p.name not in had)
            yield from ((new, each) for each in gained if each.name.isidentifier())


def _passes(
    repo: Repo, file: Examination, own: Definition | None, function: str, name: str
) -> bool:
    """Whether a test names both, or the program's new lines outside the function name either."""
    lines = _added(repo, file)
    inside = range(own.span.line, own.span.end_line + 1) if own else range(0)
    text = "\n".join(line for number, line in lines.items() if number not in inside)
    named = [any(places_of(word, text)) for word in (function, name)]
    return all(named) if file.role is Role.TEST else any(named)


@memo
def _added(repo: Repo, file: Examination) -> dict[int, str]:
    return repo.edited_lines(Side.HEAD, file)
