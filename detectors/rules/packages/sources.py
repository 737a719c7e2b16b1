"""The fact that packages now come from another place, or are other bytes under the same name."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from detectors.fact_kind import Observation, fact_kind
from detectors.files.text import count, quote
from detectors.model import (
    Absent,
    Change,
    Found,
    Gap,
    Plural,
    Severity,
    Side,
    Unknown,
    Vector,
    value_or,
)
from detectors.packages.addresses import is_public_index, origin_of
from detectors.packages.locks import lock_at
from detectors.packages.locks.records import Entry
from detectors.repo import Repo
from detectors.rule import Example
from detectors.rules.packages.lock_lines import changed_locks, line_in
from detectors.rules.packages.lookups import all_manifests
from detectors.rules.packages.newcomers import changed_manifests

_REHASHED = Plural(
    "{count} packages keep their version but have another hash: {subjects}.",
    "Why do the same releases hold other bytes?",
)
_YARN = 'ms@^2.1.3:\n  version "2.1.3"\n  resolved "https://{}.example.com/ms-2.1.3.tgz"\n'
_SUM = "example.com/kit {} h1:{}=\n"


@fact_kind(
    id="dependency-source",
    vector=Vector.SUPPLY_CHAIN,
    level=Severity.HIGH,
    weight=6,
    summary="A lock entry or an index that points to a new host, or a version with another hash.",
    why="Whoever runs that host decides what is installed, and lock files are seldom read.",
    plural=Plural("Packages come from {count} new places: {subjects}.", "Who runs each of them?"),
    exceptions=(
        "the ecosystem's public index",
        "the host that serves most of a new lock file",
        "a hash that is only made with another algorithm",
    ),
    shows=[
        Example("yarn.lock", _YARN.format("files"), [3], _YARN.format("npm")),
        Example("go.sum", _SUM.format("v1.0.0", "Zm9v"), [1], _SUM.format("v1.0.0", "YmFy")),
        Example(".npmrc", "registry=https://npm.example.com\n", [1]),
    ],
    omits=[Example("go.sum", _SUM.format("v1.0.1", "Zm9v"), (), _SUM.format("v1.0.0", "YmFy"))],
)
def dependency_source(repo: Repo) -> Iterator[Observation | Gap]:
    in_locks = [each for change in changed_locks(repo).values() for each in _in_lock(repo, change)]
    first: dict[str | Gap, Observation | Gap] = {}
    for each in (*_indexes(repo), *in_locks):
        first.setdefault(each if isinstance(each, Gap) else each.subject, each)
    yield from first.values()


def _indexes(repo: Repo) -> Iterator[Observation]:
    old = {origin_of(each) for m in changed_manifests(repo, Side.BASE) for each in m.indexes}
    for manifest in changed_manifests(repo, Side.HEAD):
        own = (origin_of(each) for each in manifest.indexes if not is_public_index(each))
        hosts = [host for host in dict.fromkeys(own) if host and host not in old]
        others = all_manifests(repo, manifest.ecosystem) if hosts else Absent()
        known = {
            origin_of(address)
            for path, other in value_or(others, {}).items()
            if path not in repo.changed_paths
            for address in other.indexes
        }
        added = repo.edited_lines(Side.HEAD, repo.files[manifest.path]) if hosts else {}
        for host in (host for host in hosts if host not in known):
            if line := next((number for number, text in added.items() if host in text.lower()), 0):
                message = f"A new index setting takes packages from {quote(host)}."
                yield Observation(message, _who_runs(host), manifest.path, line, quote(host))


def _in_lock(repo: Repo, change: Change) -> Iterator[Observation | Gap]:
    base, head = lock_at(repo, Side.BASE, change.base_path), lock_at(repo, Side.HEAD, change.path)
    for answer in (head, base):
        if isinstance(answer, Unknown):
            yield Gap(change.path, f"its sources and hashes were not compared: {answer.reason}")
            return
    before, after = (each.value.entries if isinstance(each, Found) else () for each in (base, head))
    yield from _new_hosts(repo, change, before, after)
    yield from _new_hashes(repo, change, before, after)


def _new_hosts(
    repo: Repo, change: Change, before: Sequence[Entry], after: Sequence[Entry]
) -> Iterator[Observation]:
    known = {host for entry in before for host in entry.origins}
    was_hosted = {entry.name for entry in before if entry.origins}
    # Where the lock had nothing to download, what serves most of it now is taken for its registry.
    if not known and not any(entry.hashes for entry in before):
        counts = Counter(entry.origins for entry in after if entry.origins or entry.hashes)
        known = {host for usual, _ in counts.most_common(1) for host in usual}
    served: dict[str, dict[str, None]] = defaultdict(dict)
    for entry in after:
        is_public = any(is_public_index(f"https://{host}") for host in entry.origins[:1])
        # An index may keep its files on a second host. One of the two is enough to tell.
        new = [host for host in entry.origins if host not in known]
        if new and (entry.name in was_hosted or not is_public or new[0] != entry.origins[0]):
            served[new[0]][entry.name] = None
    for host, (name, *others) in served.items():
        more = f" and {count(len(others), 'other package')}" if others else ""
        message = f"The lock now takes {quote(name)}{more} from {quote(host)}."
        line = line_in(repo, change, host.rpartition("/")[2])
        fact = Observation(message, _who_runs(host), change.path, line, quote(host))
        if is_public_index(f"https://{host}"):
            # A private package's name may be anyone's there, so the move is still worth a line.
            question = "Is each of them the same package on the public index?"
            fact = fact._replace(question=question, level=Severity.LOW)
        yield fact


def _new_hashes(
    repo: Repo, change: Change, before: Sequence[Entry], after: Sequence[Entry]
) -> Iterator[Observation]:
    old, new = _digests(before), _digests(after)
    differing = {
        (name, version): min(digests)
        for (name, version, hashed), digests in new.items()
        if version and digests.isdisjoint(old.get((name, version, hashed), digests))
    }
    for (name, version), digest in differing.items():
        subject = quote(f"{name} {version}")
        yield Observation(
            f"{subject} keeps its version in the lock, but has another hash.",
            f"Why does the same release of {quote(name)} hold other bytes?",
            change.path,
            line_in(repo, change, digest),
            subject,
            plural=_REHASHED,
        )


def _digests(entries: Sequence[Entry]) -> dict[tuple[str, str, str], set[str]]:
    found = defaultdict(set)
    for entry in entries:
        for hashed, digest in entry.hashes:
            found[entry.name, entry.version, hashed].add(digest)
    return found


def _who_runs(host: str) -> str:
    return f"Who runs {quote(host)}, and is it meant for everyone who installs this?"
