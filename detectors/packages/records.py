"""What a manifest declares, in the same terms for every ecosystem."""

from collections.abc import Mapping
from enum import Enum, auto
from typing import Any, NamedTuple

from detectors.needs import Ecosystem


class Supply(Enum):
    """Where a dependency comes from."""

    REGISTRY = auto()
    #: A path, or a member of its workspace.
    LOCAL = auto()
    GIT = auto()
    #: An archive's address, or an index that the manifest names for it.
    ELSEWHERE = auto()


class Purpose(Enum):
    """Which of a package's code may use a dependency."""

    RUNTIME = auto()
    #: Its tests, examples, benchmarks and tools.
    DEVELOPMENT = auto()
    BUILD = auto()


class Dependency(NamedTuple):
    #: As its registry knows it.
    name: str
    line: int
    #: Only where the manifest asks for exactly one version.
    version: str | None = None
    supply: Supply = Supply.REGISTRY
    #: The name that code imports it by, where the manifest gives it another.
    alias: str | None = None
    #: For `LOCAL`, its path from the repository's top, if the manifest says. It may lie outside.
    folder: str | None = None
    #: The git branch that it follows: "" for the default one, None if it is pinned.
    branch: str | None = None
    #: False for an entry that only sets a version, such as a constraint or a workspace's table.
    installs: bool = True
    #: The optional parts that it asks for, as in `celery[redis]`.
    extras: tuple[str, ...] = ()
    #: None where the manifest does not say.
    purpose: Purpose | None = None
    #: The versions that it allows, as written: "" for any, None if that is not known.
    range: str | None = None
    #: The list that holds it, as lock files know it: `devDependencies`, `extra:cli`, `group:test`.
    group: str = ""
    #: A tool listed it, because another dependency needs it.
    indirect: bool = False


class Hook(NamedTuple):
    """Code that runs when a package is installed."""

    name: str
    line: int
    #: What it runs, with the manifest's other scripts that it calls.
    command: str


class Stated(NamedTuple):
    text: str
    line: int


class Manifest(NamedTuple):
    path: str
    ecosystem: Ecosystem
    #: The package's own name; for Go, the module's path.
    name: str | None = None
    #: It says that it is not to be published.
    private: bool = False
    #: Its own version, where it is spelt out, and the one that it offers its workspace's members.
    version: Stated | None = None
    shared_version: Stated | None = None
    #: It takes its version from its workspace.
    inherits_version: bool = False
    requires_python: Stated | None = None
    dependencies: tuple[Dependency, ...] = ()
    #: False for a file that is no package's own, such as a tool's settings or a Maven parent.
    governs: bool = True
    #: Glob patterns for the folders of its workspace's members, from the repository's top.
    members: tuple[str, ...] = ()
    #: The same for the folders that it leaves out of its workspace.
    outsiders: tuple[str, ...] = ()
    #: Paths of the files whose dependencies are its own too.
    includes: tuple[str, ...] = ()
    #: Names that code imports the package itself by, where the manifest gives them.
    modules: tuple[str, ...] = ()
    #: Glob patterns for the names that it gets from an index of its own.
    own_index: tuple[str, ...] = ()
    #: The addresses of the indexes and mirrors that it sets, for any of its names.
    indexes: tuple[str, ...] = ()
    hooks: tuple[Hook, ...] = ()
    #: The hash that Poetry's lock would hold of it, in each form that Poetry has used.
    content_hashes: tuple[str, ...] = ()
    #: The package of the platform that runs it, which it therefore need not declare.
    host: str | None = None
    #: It leaves its dependencies to another file in the same folder.
    defers: bool = False
    #: Some of its dependencies are known only by running it.
    computed: bool = False
    #: Where its own code lies, as written: `exports`, `main` and so on, or Cargo's targets.
    layout: Mapping[str, Any] = {}
    #: Why it could not be read. Nothing else about it is then known.
    problem: str | None = None
