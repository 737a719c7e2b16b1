"""`hunkwise scan`: choose the source and the configuration, scan, and write the report."""

import os
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from bot import config as configuration
from bot.commands.terminal import progress_bar, read_input, wants_colour, write_output
from bot.errors import InputError
from bot.render import render
from bot.scan.fetch import Registry
from bot.scan.pipeline import scan
from bot.scan.pool import Pool
from bot.sources import Source, git
from detectors.files.text import decode
from detectors.model import Config, Found, Proposal, Severity, Side, Unknown
from detectors.needs import File
from scoring.verdict import Conclusion


def run(options: Namespace) -> int:
    if [options.patch, options.description_file, options.config].count("-") > 1:
        raise InputError("only one option can read standard input")
    source = _source(options)
    config, problems = _config(options, source)
    with Pool(one_shot=True) as pool, progress_bar() as progress:
        report = scan(
            source,
            pool,
            config,
            config_problems=problems,
            proposal=_proposal(options),
            registries=_registries(options),
            progress=progress,
        )
    colour = options.output is None and wants_colour(sys.stdout)
    write_output(render(report, options.format, colour=colour), options.output)
    return int(report.verdict.conclusion is Conclusion.FAILURE)


def _source(options: Namespace) -> Source:
    folder: Path = options.repo
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; give the repository to scan")
    if options.head is not None and (options.staged or options.patch is not None):
        raise InputError("--head goes with --base or --all, not with --staged or --patch")
    if options.all:
        return git.everything(folder, options.head)
    if options.patch is not None:
        from bot.sources.patch import from_patch

        return from_patch(read_input(options.patch), folder)
    repository = git.repository(folder)
    if options.staged:
        return git.staged(repository)
    if options.base is None and options.head is None:
        return git.work_in_progress(repository)
    base = git.default_branch(repository) if options.base is None else options.base
    head = options.head
    if head is None and ".." in base:  # A range as git spells it; no branch's name has two dots.
        base, _, head = base.replace("...", "..").partition("..")
        head = head or None
    return git.commit_range(repository, base, "HEAD" if head is None else head)


def _config(options: Namespace, source: Source) -> tuple[Config, tuple[str, ...]]:
    """A file named on the command line must be right. A bad one on the base is passed over."""
    if options.config is not None:
        config, problems = configuration.load([(options.config, read_input(options.config))])
        if problems:
            raise InputError(problems[0])
    else:
        file = File(Side.HEAD if options.all else Side.BASE, configuration.PATH)
        answer = source.read([file])[file]
        found = [(file.path, answer.value)] if isinstance(answer, Found) else []
        config, problems = configuration.load(found)
        if isinstance(answer, Unknown) and options.patch is None:
            problems = (f"{file.path}: {answer.reason}",)
    if options.fail_on is not None:
        threshold = None if options.fail_on == "never" else Severity(options.fail_on.upper())
        config = replace(config, fail_on=threshold)
    return replace(config, package_lookups=True) if options.lookups else config, problems


def _proposal(options: Namespace) -> Proposal:
    if options.description_file is None:
        return Proposal(options.title)
    description = decode(read_input(options.description_file))
    if description is None:
        raise InputError(f"{options.description_file} is not text; give the description as text")
    return Proposal(options.title, description)


def _registries(options: Namespace) -> Registry | None:
    if options.offline or os.environ.get("HUNKWISE_OFFLINE", "").lower() in ("1", "true", "yes"):
        return None
    from bot.registries import Registries

    return Registries(
        python_index=os.environ.get("HUNKWISE_PYTHON_INDEX"),
        npm_registry=os.environ.get("HUNKWISE_NPM_REGISTRY"),
        deps_dev_url=os.environ.get("HUNKWISE_DEPS_DEV_URL"),
    )
