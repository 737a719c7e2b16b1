"""A check of a signature or a checksum that the change takes out."""

import re
from collections.abc import Iterator

from detectors.examination import Examination
from detectors.facts.functions import Function
from detectors.files.text import quote
from detectors.model import Category, ChangeKind, Role, Side, Span, Tier
from detectors.packages.commands import is_only_shown
from detectors.repo import Repo, memo
from detectors.rule import Example, Hit, repo_rule

#: In a script, a command or an option; in code, a call.
_IN_SCRIPT = (
    r"\b(?:sha\d+sum|shasum|md5sum)\b[^|;&]{0,80} (?:-c|--check)\b|\bgpgv?\b[^|;&]{0,80} --verify\b"
    r"|\b(?:cosign|slsa-verifier|attestation) verify|\bminisign -V|--require-hashes|--checksum="
)
_IN_CODE = (
    r"(?i)(?<!def )(?<!func )(?<!function )(?<!fn )\b(?:[\w.]{0,60}\.)?"
    r"(?:compare_digest|timingSafeEqual|hmac\.Equal|hash_equals|secure_compare"
    r"|construct_?Event|jwt\.verify|jwtVerify"
    r"|_?(?:verify|validate|check)_?\w{0,30}(?:checksum|sha256|hmac|(?:webhook|request)_?signature)"
    r"|_?verify_?\w{0,30}signature)\("
)
_HINTS = ("sum", "verif", "hash", "digest", "equal", "compare", "construct", "sign", "hmac")
#: With one of these among its new lines, a change may verify in another way.
_STILL_CHECKS = r"(?i)verif|checksum|sha\d+sum|integrity|digest|authenticat"
_FETCHES = ("curl", "wget", "pip ", "ADD ", "download")
_FETCH = "curl -fsSLO https://example.com/kit.tgz\n{}tar xzf kit.tgz\n"
_CHECK = "sha256sum -c kit.sha256\n"


@repo_rule(
    id="removed-verification",
    category=Category.WEAKENED_SAFEGUARD,
    tier=Tier.PROMPT,
    requires=(Function,),
    requires_base=(Function,),
    summary="A check of a signature or a checksum is removed, and what it guarded stays.",
    exceptions=[
        "a change whose new lines verify in another place or way",
        "a check that is removed with its function or its download",
        "tests and examples",
    ],
    question="What now shows that this input is genuine?",
    why="Everything goes on working, for a forged or damaged input too.",
    flags=[Example("install.sh", _FETCH.format(""), [2], base=_FETCH.format(_CHECK))],
    allows=[Example("install.sh", "apt-get install -y kit\n", base=_FETCH.format(_CHECK))],
)
def removed_verification(repo: Repo) -> Iterator[Hit]:
    for file in _programs(repo):
        removed = "".join(line for run in file.removed for line in run).lower()
        if not any(hint in removed for hint in _HINTS):
            continue
        for number, line in repo.edited_lines(Side.BASE, file).items():
            check = _check_in(line)
            if check and _guarded_stays(repo, file, number, check) and not _adds_a_check(repo):
                at = file.lines.to_head(number)
                message = f"{quote(line.strip())} is removed, and the change adds no other check."
                yield Hit(Span(at, at), message, key=check[0], path=file.path)
                break


def _programs(repo: Repo) -> Iterator[Examination]:
    for file in repo.files.values():
        if file.role is Role.SOURCE and file.kind in (ChangeKind.CODE, ChangeKind.OTHER):
            yield file


def _check_in(line: str) -> re.Match[str] | None:
    found = re.search(_IN_SCRIPT, line[:500]) or re.search(_IN_CODE, line[:500])
    is_prose = found and (is_only_shown(line[: found.start()]) or line.lstrip().startswith("*"))
    return None if is_prose else found


def _guarded_stays(repo: Repo, file: Examination, number: int, check: re.Match[str]) -> bool:
    head = repo.lines(Side.HEAD, file.path)
    if check.re.pattern == _IN_SCRIPT:
        at = file.lines.to_head(number)
        near = [line for line in head[max(at - 8, 0) : at + 2] if not line.lstrip().startswith("#")]
        return any(word in line for line in near for word in _FETCHES) and not any(
            map(_check_in, near)
        )
    before = file.facts.get((Side.BASE, Function), ())
    around = [each for each in before if each.span.line < number <= each.span.end_line]
    return any(
        now.qualified_name == old.qualified_name
        and now.span.line == file.lines.to_head(old.span.line)
        and (bool(old.name) or not file.lines.first_removed(Span(old.span.line, old.span.line)))
        and not any(map(_check_in, head[now.span.line : now.span.end_line]))
        for old in around[-1:]
        for now in file.facts.get((Side.HEAD, Function), ())
    )


@memo
def _adds_a_check(repo: Repo) -> bool:
    added = (
        line for file in _programs(repo) for line in repo.edited_lines(Side.HEAD, file).values()
    )
    code = (line for line in added if not line.lstrip().startswith(("#", "//", "*", "import ")))
    return any(_check_in(line) or re.search(_STILL_CHECKS, line) for line in code)
