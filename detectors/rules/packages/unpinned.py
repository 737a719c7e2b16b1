"""Code that is fetched from somewhere that can change without a commit here."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from detectors.facts import ChangedFile
from detectors.facts.downloads import PipedDownload
from detectors.files.diff import Lines
from detectors.files.text import quote
from detectors.model import Category, Found, Gap, Role, Side, Span, Tier
from detectors.needs import Search
from detectors.packages.accounts import is_own
from detectors.packages.additions import Addition, additions
from detectors.packages.addresses import branch_of
from detectors.packages.commands import Command, installs_from_branches, is_script
from detectors.packages.governance import is_fixture
from detectors.packages.locks import locked
from detectors.packages.references import ENDINGS, branches_followed
from detectors.repo import Repo
from detectors.rule import Example, Hit, change_rule, repo_rule

_USES = r"""[\s{-]*+uses:\s*+["']?(([\w-]++)/[\w.-]++)([\w./-]*+)@([^\s"'#,}]++)"""
_GITHUBS_OWN = ("actions", "github")
#: Branches that their actions document as the way to choose a release or a toolchain.
_CHANNEL = r"stable|beta|nightly|releases?/.*"
_HOLDS_STEPS = r"(?:\.github/.*|action)\.ya?ml$"
#: These have no releases to follow, or their reference names the tool to install.
_UNVERSIONED = (
    r"taiki-e/install-action|dtolnay/(?:install|rust-toolchain)"
    r"|(?:google/oss-fuzz|Homebrew/actions)/.*"
)
#: Where a repository may already run the same download.
_SCRIPT_ENDINGS = (".bash", ".ps1", ".sh", ".yaml", ".yml", "Dockerfile", "Makefile")
_SEARCHED_ADDRESSES = 20
#: Their makers document this as the way to install them, and they go on to supply the toolchain.
_TOOLCHAIN_INSTALLERS = (
    r"https://(?:astral\.sh|sh\.rustup\.rs|bun\.(?:sh|com)|deno\.land/(?:x/install/)?install\.sh"
    r"|get\.(?:pnpm\.io|docker\.com|sdkman\.io|volta\.sh)|install\.python-poetry\.org|pixi\.sh"
    r"|(?:deb|rpm)\.nodesource\.com|mise\.run|(?:community\.)?chocolatey\.org"
    r"|raw\.githubusercontent\.com/(?:Homebrew/install|nvm-sh/nvm|leanprover/elan|helm/helm)"
    r"|get-ghcup\.haskell\.org|get\.haskellstack\.org|install\.julialang\.org|pyenv\.run"
    r"|ollama\.(?:com|ai)"
    r"|bootstrap\.pypa\.io|dot\.net|fnm\.vercel\.app|foundry\.paradigm\.xyz|rustwasm\.github\.io)(?:/|$)"
)
_RELEASED_FILE = r"/releases/download/v?\d"
_WORKFLOW = ".github/workflows/ci.yml"
_MODULE = 'module "kit" {{\n  source = "git::https://example.com/kit.git?ref={}"\n}}\n'


@repo_rule(
    id="dependency-on-branch",
    announced_by=r"(?i)\btemporar",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A new git dependency that follows a branch. It is a signal where the change locks it, "
    "and in `ci/` or `gemfiles/`.",
    question="Which commit or release was this tested with, and can it be pinned to that?",
    why="Whoever can push to that branch decides what the next install runs.",
    flags=[Example("requirements.txt", "kit @ git+https://example.com/kit.git@main\n", [1])],
    allows=[Example("requirements.txt", "kit @ git+https://example.com/kit.git@v1.4.0\n")],
)
def dependency_on_branch(repo: Repo) -> Iterator[Hit | Gap]:
    found = additions(repo)
    yield from found.gaps
    for addition in found.entries:
        branch = addition.dependency.branch
        if branch is not None:
            followed = f"the branch {quote(branch)}" if branch else "the default branch"
            message = f"{quote(addition.dependency.name)} follows {followed} of a git repository."
            if excuse := _why_followed(repo, addition):
                yield addition.hit(f"{message} {excuse}")._replace(tier=Tier.SIGNAL)
            else:
                yield addition.hit(message)


def _why_followed(repo: Repo, addition: Addition) -> str | None:
    if re.search(r"(?:^|/)(?:ci|gemfiles)/", addition.path):
        return "A test job may be meant to try the latest."
    locks = locked(repo, addition.ecosystem, addition.path)
    lock = next((p for p in locks if p in repo.changed_paths and addition.name in locks[p]), None)
    return lock and f"{quote(lock)} records the commit."


@change_rule(
    id="module-on-branch",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A pre-commit hook, or a Terraform, CMake, Swift, CocoaPods or Mix dependency, that "
    "follows a git branch.",
    question="Which commit or release was this tested with, and can it be pinned to that?",
    why="Whoever can push to that branch decides what the next build runs.",
    flags=[Example("main.tf", _MODULE.format("main"), [2])],
    allows=[Example("main.tf", _MODULE.format("v1.4.0"))],
)
def module_on_branch(file: ChangedFile) -> Iterator[Hit]:
    path = file.head.path
    if path.endswith(ENDINGS) and not is_fixture(path):
        for found in _new(file, partial(branches_followed, path)):
            yield _hit(found, f"{quote(found.source)} follows the branch {quote(found.text)}.")


@repo_rule(
    id="action-on-branch",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A third-party action that follows a branch. It is a signal where a manifest at the "
    "top shows that the action's owner is the repository's.",
    question="Can this action be pinned to a commit or a release?",
    why="Whoever can push to that branch runs code in this workflow, with its secrets.",
    where=lambda language: language.kind != "code",
    flags=[Example(_WORKFLOW, "steps:\n  - uses: someone/deploy@main\n", [2])],
    allows=[Example(_WORKFLOW, "steps:\n  - uses: someone/deploy@v2\n")],
)
def action_on_branch(repo: Repo) -> Iterator[Hit]:
    for path, file in repo.files.items():
        if not (re.search(_HOLDS_STEPS, path) and file.lines.added):
            continue
        after = _actions_on_branches(repo.lines(Side.HEAD, path))
        before = _actions_on_branches(repo.lines(Side.BASE, file.change.base_path))
        for command in _first_added(after, before, file.lines):
            action, _, branch = command.text.partition("@")
            # Workflows and actions kept under `.github` are mostly shared within one organisation.
            is_weak = "/.github/" in action or bool(re.fullmatch(_CHANNEL, branch))
            is_weak = is_weak or bool(re.fullmatch(_UNVERSIONED, action)) or is_own(repo, action)
            hit = _hit(command, f"{quote(action)} follows the branch {quote(branch)}.")
            yield hit._replace(path=path, tier=Tier.SIGNAL if is_weak else None)


def _actions_on_branches(lines: Sequence[str]) -> Iterator[Command]:
    for number, line in enumerate(lines, 1):
        uses = re.match(_USES, line) if "uses:" in line else None
        if uses and uses[2] not in _GITHUBS_OWN and branch_of(uses[4]):
            yield Command(number, number, f"{uses[1]}@{uses[4]}", f"{uses[1]}{uses[3]}@{uses[4]}")


@repo_rule(
    id="piped-download",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A download that is piped straight to a shell. It is a signal where the repository "
    "already runs it, for a file of a numbered release, and for the "
    "official installer of a toolchain such as uv or rustup.",
    question="Can this fetch a fixed version, and check its checksum before running it?",
    why="It runs whatever that address serves on the day, unread.",
    requires=(PipedDownload,),
    requires_base=(PipedDownload,),
    flags=[Example("Dockerfile", "RUN curl -fsSL https://example.dev/install.sh | sh\n", [1])],
    allows=[
        Example("Dockerfile", "RUN curl -fsSL https://example.dev/kit.tgz | sha256sum\n"),
        Example("check.sh", 'echo "To install: curl https://example.dev/install.sh | sh"\n'),
    ],
)
def piped_download(repo: Repo) -> Iterator[Hit]:
    added = [(path, each) for path in repo.files for each in _added_downloads(repo, path)]
    habits = _run_before(repo, {command.source for _, command in added}) if added else {}
    for path, command in added:
        message = f"{quote(command.text, 120)} runs a download unchecked."
        if other := habits.get(command.source):
            message += f" {quote(other)} already does."
        is_usual = other or re.match(_TOOLCHAIN_INSTALLERS, command.source)
        is_usual = is_usual or re.search(_RELEASED_FILE, command.source)
        yield _hit(command, message)._replace(path=path, tier=Tier.SIGNAL if is_usual else None)


def _added_downloads(repo: Repo, path: str) -> Iterator[Command]:
    file = repo.files[path]
    if file.role is not Role.DOCS and (head := _downloads(repo, Side.HEAD, path)):
        yield from _first_added(head, _downloads(repo, Side.BASE, path), file.lines)


def _downloads(repo: Repo, side: Side, path: str) -> list[Command]:
    return [each.command for each in repo.files[path].facts.get((side, PipedDownload), ())]


def _run_before(repo: Repo, sources: set[str]) -> dict[str, str]:
    """For the sources that the repository ran before this change, a file that ran each."""
    found = {each.source: path for path in repo.files for each in _downloads(repo, Side.BASE, path)}
    addresses = sorted(each for each in sources - found.keys() if each.startswith("http"))
    if repo.whole_tree or not 0 < len(addresses) <= _SEARCHED_ADDRESSES:
        return found
    answer = repo.get(Search(tuple(addresses), _SCRIPT_ENDINGS))
    others = [p for p in answer.value if p not in repo.files] if isinstance(answer, Found) else []
    for path in others[:_SEARCHED_ADDRESSES]:
        if isinstance(downloads := repo.facts(Side.HEAD, path, PipedDownload), Found):
            found |= {each.command.source: path for each in downloads.value}
    return found


@change_rule(
    id="install-from-branch",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.SIGNAL,
    summary="A script that installs a package from a git branch.",
    question="Is following this branch deliberate, or can it be pinned to a commit?",
    why="The same script installs different code from one day to the next.",
    roles=frozenset(Role) - {Role.DOCS},
    flags=[Example("Dockerfile", "RUN pip install git+https://example.com/kit.git\n", [1])],
    allows=[Example("Dockerfile", "RUN pip install git+https://example.com/kit.git@v1.4.0\n")],
)
def install_from_branch(file: ChangedFile) -> Iterator[Hit]:
    if "git+" in file.head.text and is_script(file.head.path, file.head.text):
        for command in _new(file, installs_from_branches):
            yield _hit(command, f"{quote(command.text, 120)} follows a branch.")


def _new(
    file: ChangedFile, find: Callable[[Sequence[str]], Iterable[Command]]
) -> Iterator[Command]:
    commands = list(find(file.head.lines))
    before = find(file.base.lines) if commands and file.base else ()
    return _first_added(commands, before, file.lines)


def _first_added(
    commands: Iterable[Command], before: Iterable[Command], lines: Lines
) -> Iterator[Command]:
    """The first command for each source that the file did not fetch from before."""
    seen = {each.source for each in before}
    for command in commands:
        line = lines.first_added(Span(command.line, command.end_line))
        if line and command.source not in seen:
            seen.add(command.source)
            yield command._replace(line=line)


def _hit(command: Command, message: str) -> Hit:
    return Hit(Span(command.line, command.line), message, key=command.source)
