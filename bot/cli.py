"""The `hunkwise` command. Each subcommand imports what it needs, so that `scan` starts quickly."""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from bot import __version__
from bot.commands.terminal import complain
from bot.errors import InputError
from bot.render import FORMATS

_THRESHOLDS = ("never", "low", "medium", "high", "critical")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}; see `{self.prog} --help`")


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit with 0 when done, 1 when `fail_on` is reached, and 2 on bad input or usage."""
    try:
        options = _parser().parse_args(arguments)
        status: int = options.run(options)
        sys.stdout.flush()
    except InputError as error:
        complain(str(error))
        return 2
    except BrokenPipeError:  # The reader, such as `head`, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status


def _parser() -> _Parser:
    parser = _Parser(
        prog="hunkwise",
        description="Read what a change did, and ask its reviewer a few questions worth answering.",
    )
    parser.add_argument("--version", action="version", version=f"hunkwise {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    _add_scan_options(commands.add_parser("scan", help="scan a local change"))

    serve = commands.add_parser("serve", help="receive webhooks and run their jobs")
    serve.add_argument("--no-worker", action="store_true", help="leave the jobs to `worker`")
    serve.set_defaults(run=_serve)
    commands.add_parser("worker", help="run jobs only").set_defaults(run=_work)
    commands.add_parser("doctor", help="check the server's set-up").set_defaults(run=_doctor)

    rules = commands.add_parser("rules", help="list the rules and the kinds of fact")
    rules.add_argument("--format", choices=("text", "json", "markdown"), default="text")
    rules.set_defaults(run=_rules)
    explain = commands.add_parser("explain", help="show one rule's reason and examples")
    explain.add_argument("rule", metavar="RULE", help="the id of a rule or of a kind of fact")
    explain.set_defaults(run=_explain)
    for command in (rules, explain):
        command.add_argument(
            "--config", metavar="FILE", help="take custom rules from it, not from this repository"
        )

    config = commands.add_parser("config", help="work with .github/hunkwise.yml")
    actions = config.add_subparsers(required=True, metavar="ACTION")
    check = actions.add_parser("check", help="name what is wrong with a configuration file")
    check.add_argument(
        "file",
        nargs="?",
        type=Path,
        default=Path(),
        metavar="FILE",
        help="default: .github/hunkwise.yml",
    )
    check.set_defaults(run=_check_config)
    actions.add_parser("schema", help="print its JSON Schema").set_defaults(run=_config_schema)
    return parser


def _add_scan_options(scan: argparse.ArgumentParser) -> None:
    scan.description = "By default, scan all work since the default branch, committed or not."
    scan.set_defaults(run=_scan)
    scan.add_argument(
        "repo",
        nargs="?",
        type=Path,
        default=Path(),
        metavar="REPO",
        help="default: the current folder",
    )
    what = scan.add_mutually_exclusive_group()
    what.add_argument("--base", metavar="REV", help="what --head changed since it forked from REV")
    what.add_argument("--staged", action="store_true", help="what is staged for the next commit")
    what.add_argument("--patch", metavar="FILE", help="a unified diff; - is standard input")
    what.add_argument("--all", action="store_true", help="every line of --head, or of the folder")
    scan.add_argument("--head", metavar="REV", help="the commit to scan (default: HEAD)")
    scan.add_argument("--title", metavar="TEXT", help="the pull request's title")
    scan.add_argument("--description-file", metavar="FILE", help="its description; - is stdin")
    scan.add_argument(
        "--format", type=str.lower, choices=FORMATS, default="text", help="default: text"
    )
    scan.add_argument("--output", type=Path, metavar="FILE", help="write the report there")
    scan.add_argument("--config", metavar="FILE", help="use it in place of .github/hunkwise.yml")
    scan.add_argument(
        "--fail-on", type=str.lower, choices=_THRESHOLDS, help="exit 1 if a prompt is this severe"
    )
    network = scan.add_mutually_exclusive_group()
    network.add_argument(
        "--lookups", action="store_true", help="ask a registry if new packages exist"
    )
    network.add_argument("--offline", action="store_true", help="use no network at all")


def _scan(options: argparse.Namespace) -> int:
    # A scan builds few cycles and the process ends with it, so collecting them is wasted time.
    gc.disable()
    from bot.commands.scan import run

    status = run(options)
    gc.freeze()
    return status


def _serve(options: argparse.Namespace) -> int:
    from bot.server.web import serve

    return serve(with_worker=not options.no_worker)


def _work(_: argparse.Namespace) -> int:
    from bot.server.worker import work

    return work()


def _doctor(_: argparse.Namespace) -> int:
    from bot.doctor import doctor

    return doctor()


def _rules(options: argparse.Namespace) -> int:
    from bot.commands.reference import list_rules

    return list_rules(options.format, options.config)


def _explain(options: argparse.Namespace) -> int:
    from bot.commands.reference import explain

    return explain(options.rule, options.config)


def _check_config(options: argparse.Namespace) -> int:
    from bot.commands.reference import check_config

    return check_config(options.file)


def _config_schema(_: argparse.Namespace) -> int:
    from bot.commands.reference import print_schema

    return print_schema()
