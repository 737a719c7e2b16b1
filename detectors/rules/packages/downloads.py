"""Downloads that are piped straight to a shell."""

from collections.abc import Iterable, Iterator

from detectors.examination import FileSide
from detectors.files.text import quote
from detectors.model import Category, Role, Side, Span, Tier, value_or
from detectors.needs import Search
from detectors.packages.commands import Command, PipedDownload
from detectors.repo import Repo, memo
from detectors.rule import Doubt, Example, Hit, side_rule

_RUN_BEFORE = Doubt("run-before", "Another script of the repository already runs it.")
_TOOLCHAIN = Doubt("toolchain-installer", "It is the official installer of a toolchain.")

#: Where a repository may already run the same download.
_SCRIPT_ENDINGS = (".bash", ".ps1", ".sh", ".yaml", ".yml", "Dockerfile", "Makefile")
_MOST_SEARCHED = 20
#: Their makers document this as the way to install them, and they go on to supply the toolchain.
_INSTALLERS = (
    "astral.sh", "sh.rustup.rs", "bun.sh", "bun.com", "deno.land/install.sh",
    "deno.land/x/install/install.sh", "get.pnpm.io", "get.docker.com", "get.sdkman.io",
    "get.volta.sh", "install.python-poetry.org", "pixi.sh", "deb.nodesource.com",
    "rpm.nodesource.com", "mise.run", "chocolatey.org", "community.chocolatey.org",
    "raw.githubusercontent.com/Homebrew/install", "raw.githubusercontent.com/nvm-sh/nvm",
    "raw.githubusercontent.com/leanprover/elan", "raw.githubusercontent.com/helm/helm",
    "get-ghcup.haskell.org", "get.haskellstack.org", "install.julialang.org", "pyenv.run",
    "ollama.com", "ollama.ai", "bootstrap.pypa.io", "dot.net", "fnm.vercel.app",
    "foundry.paradigm.xyz", "rustwasm.github.io",
)  # fmt: skip


@side_rule(
    id="piped-download",
    category=Category.UNPINNED_SOURCE,
    tier=Tier.PROMPT,
    summary="A download that is piped straight to a shell.",
    question="Can this fetch a fixed version, and check its checksum before running it?",
    why="It runs whatever that address serves on the day, unread.",
    doubts=(_RUN_BEFORE, _TOOLCHAIN),
    exceptions=(
        "a file at a fixed commit, or of a numbered release",
        "a command in docs, in a comment or in a printed message",
    ),
    requires=(PipedDownload,),
    requires_base=(PipedDownload,),
    roles=frozenset(Role) - {Role.DOCS},
    flags=[Example("Dockerfile", "RUN curl -fsSL https://example.dev/install.sh | sh\n", [1])],
    allows=[
        Example("Dockerfile", "RUN curl -fsSL https://example.dev/kit.tgz | sha256sum\n"),
        Example("check.sh", 'echo "To install: curl https://example.dev/install.sh | sh"\n'),
    ],
)
def piped_download(repo: Repo, file: FileSide) -> Iterator[Hit]:
    for command in first_of_each(_downloads(repo, file.side, file.path)):
        span, source = Span(command.line, command.end_line), command.source
        doubts = [_RUN_BEFORE] if file.touched(span) and source in _run_before(repo) else []
        if any(f"{source}/".startswith(f"https://{each}/") for each in _INSTALLERS):
            doubts.append(_TOOLCHAIN)
        message = f"{quote(command.text, 120)} runs a download unchecked."
        yield Hit(span, message, doubts=doubts, key=source)


def first_of_each(commands: Iterable[Command]) -> Iterable[Command]:
    """One command for each source."""
    first: dict[str, Command] = {}
    for command in commands:
        first.setdefault(command.source, command)
    return first.values()


def _downloads(repo: Repo, side: Side, path: str) -> list[Command]:
    return [each.command for each in value_or(repo.facts(side, path, PipedDownload), ())]


@memo
def _run_before(repo: Repo) -> set[str]:
    """At least those of the changed files' sources that the repository ran before."""

    def sources(side: Side) -> set[str]:
        found = (file.facts.get((side, PipedDownload), ()) for file in repo.files.values())
        return {each.command.source for downloads in found for each in downloads}

    old = sources(Side.BASE)
    addresses = sorted(each for each in sources(Side.HEAD) - old if each.startswith("http"))
    if repo.whole_tree or not 0 < len(addresses) <= _MOST_SEARCHED:
        return old
    answer = repo.get(Search(tuple(addresses), _SCRIPT_ENDINGS))
    others = [p for p in value_or(answer, ()) if p not in repo.files]
    commands = (_downloads(repo, Side.HEAD, path) for path in others[:_MOST_SEARCHED])
    return old | {each.source for found in commands for each in found}
