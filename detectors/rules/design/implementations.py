"""What implements a new interface or abstract class. Whatever names a new type is in the change."""

import re
from collections import defaultdict
from typing import NamedTuple

from detectors.examination import Examination
from detectors.files.paths import folder_of
from detectors.model import Role, Side
from detectors.names import Definition, Kind
from detectors.needs import Search
from detectors.repo import Repo, memo
from detectors.symbols.index.search import suffixes_of, texts_mentioning
from detectors.symbols.index.tree import Unanswered, together, tree_of
from detectors.symbols.summary import Summary

#: An implementation that no definition lists: Rust's, an anonymous class, or a typed object.
_IMPL = r"\bimpl\b[^{;\n]{0,200}?\b(\w++)(?:<[^{;\n]{0,200}?>)? for &?(?:\w+::)*(\w*)"
_UNNAMED = (
    r"\bnew (\w++)(?:<[^(\n]{0,80}>)?\([^()\n]{0,80}\) ?\{|\bobject ?: ?(\w++)"
    r"|: (\w++)(?:<[^=\n]{0,80}>)? (?:= \{|=> \(\{|\{\s++return \{)|\b(?:satisfies|as) (\w++)"
)
#: With a method of that name in more files than this, an interface is taken to have several.
_MOST_HOLDERS = 3


class Implementation(NamedTuple):
    #: Empty where it has none, or stands for any number, as a blanket `impl` does.
    name: str
    role: Role


def summary_of(file: Examination, side: Side) -> Summary:
    found: tuple[Summary, ...] = file.facts.get((side, Summary), ())
    return found[0] if found else Summary()


def text_of(repo: Repo, file: Examination, definition: Definition) -> str:
    span = definition.span
    return "\n".join(repo.lines(Side.HEAD, file.path)[span.line - 1 : span.end_line])


def base_names(definition: Definition) -> list[str]:
    """`Store` for `app.Store[T]`, and `ABCMeta` for `metaclass=abc.ABCMeta`."""
    return [
        re.split(r"[.:=]", re.split(r"[<\[(]", each)[0])[-1].strip() for each in definition.bases
    ]


@memo
def declared(repo: Repo) -> dict[str, list[Implementation]]:
    """What each type is extended or implemented by, in the changed files."""
    found: dict[str, list[Implementation]] = defaultdict(list)
    for file in repo.files.values():
        summary = summary_of(file, Side.HEAD)
        for each in summary.definitions:
            is_concrete = each.kind in (Kind.CLASS, Kind.ENUM) and not is_structural(each)
            name = each.name if is_concrete else ""
            for base in base_names(each):
                found[base].append(Implementation(name, file.role))
        text = "\n".join(repo.edited_lines(Side.HEAD, file).values()) if summary.vocabulary else ""
        if file.language.family == "rust":
            for base, name in re.findall(_IMPL, text):
                found[base].append(Implementation(name if len(name) > 1 else "", file.role))
        elif file.language.family in ("java", "kotlin", "javascript"):
            for names in re.findall(_UNNAMED, text):
                found["".join(names)].append(Implementation("", file.role))
    return found


def structural(repo: Repo, file: Examination, methods: set[str]) -> list[Implementation]:
    """The types that have an interface's methods, as Go and Python's protocols need no more."""
    rarest, head = max(sorted(methods), key=len), tree_of(repo, Side.HEAD)
    words = (f") {rarest}(",) if file.language.family == "go" else (f"def {rarest}(",)
    search = Search(words, suffixes_of([file.language.family]))
    texts, failure = texts_mentioning(repo, search, [folder_of(file.path)])
    if failure:
        raise Unanswered(failure)
    if len(texts) > _MOST_HOLDERS:
        return [Implementation("", Role.SOURCE)]
    found = []
    for path, summary in zip(texts, together(head.summary, texts), strict=True):
        for owner in (each.parent for each in summary.definitions if each.name == rarest):
            types = summary.by_name.get(owner, ())
            if owner and not any(is_structural(each) for each in types):
                has_all = all(f"{owner}.{method}" in summary.by_name for method in methods)
                role = repo.file_side(Side.HEAD, path).role
                found.append(Implementation(owner if has_all else "", role))
    return found


def is_structural(definition: Definition) -> bool:
    return definition.kind is Kind.INTERFACE or "Protocol" in base_names(definition)
