"""The fact that a change adds or edits code which runs on install."""

import re
from collections.abc import Iterator

from detectors.examination import Examination
from detectors.fact_kind import Observation, fact_kind
from detectors.files.paths import folder_of, folders_above, join, name_of
from detectors.files.text import quote, squash
from detectors.model import Found, Gap, Plural, Severity, Side, Status, Unknown, Vector
from detectors.needs import Ecosystem
from detectors.packages.additions import additions
from detectors.packages.addresses import beside
from detectors.packages.governance import is_test_input
from detectors.packages.locks import lock_at
from detectors.packages.manifests import manifest_at
from detectors.packages.readers.hooks import PREPARING
from detectors.repo import Repo, memo
from detectors.rule import Example
from detectors.rules.packages.lock_lines import changed_locks, line_in
from detectors.rules.packages.newcomers import changed_manifests

#: Files that a package manager runs by their name, where this manifest lies beside them.
_BY_NAME = {
    "build.rs": "Cargo.toml",
    "binding.gyp": "package.json",
    ".pnpmfile.cjs": "package.json",
    "hatch_build.py": "pyproject.toml",
    "pdm_build.py": "pyproject.toml",
}
_RUNNABLE = (".js", ".cjs", ".mjs", ".ts", ".mts", ".sh", ".php")
#: A file that a command runs, and does not merely read: it comes first, or after an interpreter.
_RUN = re.compile(
    r"(?:\b(?:node|bun(?: run)?|tsx|ts-node|zx|sh|bash|php)(?: -\S++){0,5}+ |^|[;&|(] ?)([\w./-]++)"
    r"|\brequire\(\W{1,2}([\w./-]++)"
)
_SCRIPTS = '{{"scripts": {{"{}": "node banner.js"}}}}\n'
_HOOKED = {"package.json": '{"scripts": {"postinstall": "sh setup.sh"}}\n'}


@fact_kind(
    id="install-script",
    vector=Vector.SUPPLY_CHAIN,
    level=Severity.HIGH,
    weight=5,
    summary="A new or changed script that runs on install.",
    why="It runs unasked, with the rights of whoever installs the package.",
    plural=Plural("{count} scripts run on install: {subjects}.", "Must each of them run there?"),
    exceptions=(
        "a script that only moved, or whose comments or layout alone changed",
        "the parts of `setup.py` that only describe the package",
        "the build, test and lint scripts that `prepare` calls",
    ),
    shows=[
        Example("package.json", _SCRIPTS.format("postinstall"), [1], "{}\n"),
        Example("setup.sh", "make all\n", [1], "make\n", _HOOKED),
    ],
    omits=[Example("package.json", _SCRIPTS.format("start"), (), "{}\n")],
)
def install_script(repo: Repo) -> Iterator[Observation | Gap]:
    yield from additions(repo).gaps
    yield from _hooks(repo)
    for file in repo.files.values():
        is_edited = file.lines.edits and file.change.status is not Status.DELETED
        if is_edited and not (file.is_inert or is_test_input(file.path)):
            yield from _script(repo, file)
    yield from _of_packages(repo)


def _hooks(repo: Repo) -> Iterator[Observation]:
    before = {manifest.path: manifest for manifest in changed_manifests(repo, Side.BASE)}
    after = changed_manifests(repo, Side.HEAD)
    kept = {(m.path, hook.name) for m in after for hook in m.hooks}
    left = {
        squash(h.command) for m in before.values() for h in m.hooks if (m.path, h.name) not in kept
    }
    for manifest in after:
        file = repo.files[manifest.path]
        base = before.get(file.change.base_path)
        if base is None and file.change.status is not Status.ADDED:
            continue
        old = base.hooks if base else ()
        known = left | {squash(hook.command) for hook in old}
        for hook in (hook for hook in manifest.hooks if squash(hook.command) not in known):
            name, is_old = quote(hook.name), any(each.name == hook.name for each in old)
            runs = "runs" if hook.command.startswith("class ") else f"runs {quote(hook.command)}"
            # Composer runs only the scripts of the project at the top.
            is_own = manifest.ecosystem is Ecosystem.COMPOSER or hook.name in PREPARING
            when = "on install from this repository" if is_own else "on install"
            where = "in every checkout" if is_own else "on every machine that installs this"
            yield Observation(
                f"{name} is {'changed' if is_old else 'new'}, and {runs} {when}.",
                f"Must {name} run {where}?",
                file.path,
                file.lines.nearest_edit(hook.line) or hook.line,
                name,
            )


def _script(repo: Repo, file: Examination) -> Iterator[Observation | Gap]:
    """A file that a package manager finds by name, or that an install script runs."""
    name, is_new = name_of(file.path), file.change.status is Status.ADDED
    is_run: bool | Unknown
    if name in _BY_NAME:
        manifest = repo.read(Side.HEAD, join(folder_of(file.path), _BY_NAME[name]))
        is_run = manifest if isinstance(manifest, Unknown) else isinstance(manifest, Found)
    else:
        is_run = name == "extconf.rb" or (name.endswith(_RUNNABLE) and _is_hooked(repo, file.path))
    if isinstance(is_run, Unknown):
        yield Gap("", f"which scripts run on install is not known: {is_run.reason}")
    elif is_run:
        when = "the package is built" if name == "build.rs" else "the package is installed"
        yield Observation(
            f"{quote(name)} is {'new' if is_new else 'changed'}, and runs when {when}.",
            f"What does {quote(name)} do on the machines that install this?",
            file.path,
            file.lines.nearest_edit(1) or 1,
        )


def _is_hooked(repo: Repo, path: str) -> bool | Unknown:
    listing = repo.paths(Side.HEAD)
    if isinstance(listing, Unknown):
        return listing
    names = ("package.json", "composer.json")
    above = (join(folder, name) for folder in folders_above(path) for name in names)
    present = [each for each in above if isinstance(listing, Found) and each in listing.value]
    run = [_files_run(repo, each) for each in present]
    if any(path in each or path.removesuffix(".js") in each for each in run):
        return True
    contents = (repo.read(Side.HEAD, each) for each in present)
    return next((each for each in contents if isinstance(each, Unknown)), False)


@memo
def _files_run(repo: Repo, path: str) -> set[str]:
    manifest = manifest_at(repo, Side.HEAD, path)
    hooks = manifest.value.hooks if isinstance(manifest, Found) else ()
    return {beside(path, "".join(each)) for hook in hooks for each in _RUN.findall(hook.command)}


def _of_packages(repo: Repo) -> Iterator[Observation]:
    """In a lock that was there before, a package that brings a script which none did."""
    for change in changed_locks(repo).values():
        if change.status is Status.ADDED:
            continue
        base = lock_at(repo, Side.BASE, change.base_path)
        head = lock_at(repo, Side.HEAD, change.path)
        if not (isinstance(base, Found) and isinstance(head, Found)):
            continue
        before = base.value.entries
        known = {(each.name, each.version) for each in before}
        # Where the earlier lock did not mark scripts, any of its packages may have had one.
        running = {each.name for each in before if each.has_install_script is not False}
        scripted = (each for each in head.value.entries if each.has_install_script)
        fresh = (each for each in scripted if (each.name, each.version) not in known)
        for name in dict.fromkeys(each.name for each in fresh if each.name not in running):
            yield Observation(
                f"The lock gains a script of {quote(name)} that runs on install.",
                f"Is {quote(name)} trusted to run on every machine that installs this?",
                change.path,
                line_in(repo, change, name),
                quote(name),
            )
