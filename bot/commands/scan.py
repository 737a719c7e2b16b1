"""`hunkwise scan`: choose the source and the configuration, scan, and write the report."""

import os
import sys
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from bot import config as configuration
from bot.commands.terminal import complain, progress_bar, read_input, wants_colour, write_output
from bot.errors import InputError
from bot.render import render
from bot.scan.fetch import Registry
from bot.scan.mending import only_mends
from bot.scan.pipeline import scan
from bot.scan.pool import Pool
from bot.scan.report import Report
from bot.sources import NO_REPOSITORY, Comparison, Source, git
from bot.sources.git_command import Git
from detectors.files.text import decode
from detectors.model import Absent, Config, Found, Proposal, Severity, Side, Vector
from detectors.needs import File
from scoring.verdict import Conclusion


def run(options: Namespace) -> int:
    if [options.patch, options.description_file, options.config].count("-") > 1:
        raise InputError("only one option can read standard input")
    sources = _sources(options)
    proposal, registries = _proposal(options), _registries(options)
    with Pool(one_shot=True) as pool, progress_bar() as progress:
        config, problems = _config(options, sources[0], pool)
        report, *others = [
            scan(
                source,
                pool,
                config,
                config_problems=problems,
                proposal=proposal,
                registries=registries,
                progress=progress,
            )
            for source in sources
        ]
    if others:
        report = _new_to_every_parent(report, others, sources[0].compare())
    leaves_work_out = _leaves_work_out(options)
    write_output(_rendered(report, options, sources[0]), options.output)
    if leaves_work_out:
        complain("uncommitted work was not scanned; leave out --base to include it")
    return int(report.verdict.conclusion is Conclusion.FAILURE)


def _rendered(report: Report, options: Namespace, source: Source) -> str:
    if options.format == "html":
        from bot.commands.origin import origin
        from bot.render import html

        return html.render(report, origin(options, source.compare()))
    colour = options.output is None and wants_colour(sys.stdout)
    return render(report, options.format, colour=colour)


def _sources(options: Namespace) -> Sequence[Source]:
    """One, except for a staged merge, which has one for each parent."""
    folder: Path = options.repo
    offline = _is_offline(options)
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; give the repository to scan")
    if options.head is not None and (options.staged or options.patch is not None):
        raise InputError("--head goes with --base or --all, not with --staged or --patch")
    if options.all:
        return [git.everything(folder, options.head, offline)]
    if options.patch is not None:
        from bot.sources.patch import from_patch

        return [from_patch(read_input(options.patch), folder, offline)]
    repository = git.repository(folder, offline)
    if options.staged:
        return git.staged(repository)
    if options.base is None and options.head is None:
        return [git.work_in_progress(repository)]
    return [_range(repository, options.base, options.head)]


def _range(repository: Git, base: str | None, head: str | None) -> Source:
    base = git.default_branch(repository) if base is None else base
    if head is None and ".." in base:  # A range as git spells it; no branch's name has two dots.
        base, _, head = base.replace("...", "..").partition("..")
        head = head or None
    return git.commit_range(repository, base, "HEAD" if head is None else head)


def _leaves_work_out(options: Namespace) -> bool:
    """Somebody who names no head may well mean the files as they are now."""
    if options.base is None or options.head or options.base.partition("..")[2].strip("."):
        return False
    return git.has_uncommitted_work(git.repository(options.repo, _is_offline(options)))


def _new_to_every_parent(report: Report, others: Sequence[Report], change: Comparison) -> Report:
    """A merge is to blame only for what none of its parents has."""
    places = [{(f.rule, f.path, f.line) for f in other.analysis.findings} for other in others]
    shared = set.intersection(*places)
    findings = tuple(f for f in report.analysis.findings if (f.rule, f.path, f.line) in shared)
    told = set.intersection(*({(f.kind, f.path) for f in each.analysis.facts} for each in others))
    facts = tuple(
        fact
        for fact in report.analysis.facts
        if fact.vector is Vector.REVIEW_EFFORT or (fact.kind, fact.path) in told
    )
    analysis = replace(report.analysis, findings=findings, facts=facts)
    return Report.of(analysis, change, report.config, report.config_problems)


def _config(options: Namespace, source: Source, pool: Pool) -> tuple[Config, tuple[str, ...]]:
    """A file named on the command line must be right. The base's must at least give `fail_on`."""
    if options.config is not None:
        loaded = configuration.load([(options.config, read_input(options.config))])
        if loaded.problems:
            raise InputError(loaded.problems[0])
    else:
        file = File(Side.HEAD if options.all else Side.BASE, configuration.PATH)
        answer = source.read([file])[file]
        if isinstance(answer, Absent) or answer is NO_REPOSITORY:
            loaded = configuration.load([])
        else:
            content = answer.value if isinstance(answer, Found) else answer
            loaded = configuration.load([(file.path, content)])
        if loaded.gate_problem and not only_mends(source, source.compare(), pool):
            remedy = "" if options.all else "; mend it in a change of its own, or give --config"
            raise InputError(loaded.gate_problem + remedy)
    config = loaded.config
    if options.fail_on is not None:
        threshold = None if options.fail_on == "never" else Severity(options.fail_on.upper())
        config = replace(config, fail_on=threshold)
    return replace(config, package_lookups=True) if options.lookups else config, loaded.problems


def _proposal(options: Namespace) -> Proposal:
    if options.description_file is None:
        return Proposal(options.title)
    description = decode(read_input(options.description_file))
    if description is None:
        raise InputError(f"{options.description_file} is not text; give the description as text")
    return Proposal(options.title, description)


def _is_offline(options: Namespace) -> bool:
    return options.offline or os.environ.get("HUNKWISE_OFFLINE", "").lower() in ("1", "true", "yes")


def _registries(options: Namespace) -> Registry | None:
    if _is_offline(options):
        return None
    from bot.registries import Registries

    return Registries(
        python_index=os.environ.get("HUNKWISE_PYTHON_INDEX"),
        npm_registry=os.environ.get("HUNKWISE_NPM_REGISTRY"),
        deps_dev_url=os.environ.get("HUNKWISE_DEPS_DEV_URL"),
    )
