"""Methods that a type which stays no longer offers: removed, or no longer public."""

from collections.abc import Iterator

from detectors.constructs.unread import is_constructor
from detectors.examination import Examination
from detectors.fact_kind import Observation
from detectors.files.text import quote
from detectors.model import Role, Side
from detectors.names import Definition, Kind, Visibility
from detectors.phrases.terms import names_in
from detectors.repo import Repo, memo
from detectors.symbols.summary import Summary

#: Every object has these, and Python's special methods likewise.
_UNIVERSAL = ("tostring", "equals", "hashcode", "to_s", "inspect", "hash", "eql?", "==")


def withdrawn(repo: Repo, file: Examination) -> Iterator[tuple[Definition, Observation]]:
    before, after = (file.facts.get((side, Summary)) for side in (Side.BASE, Side.HEAD))
    if not (before and after and file.lines.removed):
        return
    for name, (old, *_) in before[0].by_name.items():
        is_method = old.kind is Kind.FUNCTION and old.parent
        if not is_method or old.visibility is not Visibility.PUBLIC:
            continue
        news = after[0].by_name.get(name)
        if news and all(each.visibility is not Visibility.PUBLIC for each in news):
            fate, line = "is no longer public", news[0].span.line
        elif not news and _is_gone(repo, old, after[0]):
            fate, line = "is removed", file.lines.to_head(old.span.line)
        else:
            continue
        shown = quote(old.short_name)
        question = f"What should outside callers of {shown} use instead?"
        message = f"The public {shown} {fate}."
        yield old, Observation(message, question, file.path, line, subject=shown)


def _is_gone(repo: Repo, method: Definition, after: Summary) -> bool:
    """Whether nothing can supply it in another way: a base, an annotation, or another file."""
    owners = after.by_name.get(method.parent.removesuffix(".self"))
    if not owners or any(each.bases or each.decorators for each in owners):
        return False
    name = method.name
    if name.startswith("__") or name.lower() in _UNIVERSAL or is_constructor(method):
        return False
    return not after.could_hide(name) and name.rstrip("?!=") not in _added_names(repo)


@memo
def _added_names(repo: Repo) -> set[str]:
    files = (file for file in repo.files.values() if file.role is Role.SOURCE)
    lines = (line for file in files for line in repo.edited_lines(Side.HEAD, file).values())
    return {name for line in lines for name in names_in(line)}
