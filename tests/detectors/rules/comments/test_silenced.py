import pytest

from detectors.model import Category, Tier
from tests.detectors.rules.comments.scans import tiers

FOR_ONE_LINE = [
    ("a.py", "run()  # noqa", "run()  # noqa: E501"),
    ("a.py", "run()  # nosec", "run()  # nosec B603"),
    ("a.py", "run()  # type: ignore", "run()  # type: ignore  # the stub is wrong"),
    ("a.py", "# Run it\nrun()  # type: ignore", 'text = "# type: ignore"'),
    ("a.js", "// eslint-disable-next-line", "// eslint-disable-next-line -- a false alarm"),
    ("a.ts", "// @ts-ignore", "// Never use @ts-ignore here."),
    ("a.tsx", "let a = <p>{/* @ts-ignore */}</p>;", "// @ts-ignore TS2339"),
    ("a.go", "package a //nolint", "package a //nolint:revive"),
    ("a.cpp", "int a; // NOLINT", "int a; // NOLINT(runtime/int)"),
    ("a.c", "// NOLINTNEXTLINE", "// NOLINTNEXTLINE(bugprone-branch-clone)"),
    ("a.py", "run()  # nosemgrep", "run()  # nosemgrep: no-eval"),
    ("A.java", "class A {} // NOPMD", "class A {} // NOPMD: the name is fixed by the protocol"),
]
FOR_MORE = [
    ("a.py", "# flake8: noqa", "# flake8: noqa: F401"),
    ("a.py", "# pylint: disable=all", "# pylint: disable=invalid-name"),
    ("a.py", "# mypy: ignore-errors", "# The stubs are years behind.\n# mypy: ignore-errors"),
    ("a.js", "/* eslint-disable */", "/* eslint-disable no-console */"),
    ("a.rs", "#![allow(warnings)]", "#![allow(dead_code)]"),
    (
        "a.rs",
        "#[allow(clippy::all)]\nfn a() {}",
        "#[allow(clippy::all)] // From bindgen\nfn a() {}",
    ),
    (
        "A.java",
        '@SuppressWarnings("all")\nclass A {}',
        '@SuppressWarnings("unchecked")\nclass A {}',
    ),
    ("A.kt", '@file:Suppress("ALL")', '@file:Suppress("unused")'),
    ("A.cs", "#pragma warning disable", "#pragma warning disable CS0618"),
    ("a.rb", "# rubocop:disable all", "# rubocop:disable Metrics/AbcSize"),
    ("a.php", "<?php // phpcs:ignoreFile", "<?php // phpcs:ignore PSR1.Files"),
    ("A.swift", "// swiftlint:disable all", "// swiftlint:disable line_length"),
    ("A.scala", "// scalastyle:off", "// scalastyle:off magic.number"),
    ("a.js", "// jshint ignore:start", "// jshint esversion: 6"),
    (
        "A.java",
        '@SuppressWarnings({"unused", "all"})\nclass A {}',
        '@SuppressWarnings({"unused"})\nclass A {}',
    ),
    ("a.sql", "SELECT 1; -- noqa: disable=all", "SELECT 1; -- noqa: LT01"),
    ("a.php", "<?php // @codingStandardsIgnoreFile", "<?php // @psalm-suppress MixedArgument"),
    ("a.sh", "# shellcheck disable=all", "# shellcheck disable=SC2086"),
    ("a.lua", "---@diagnostic disable", "---@diagnostic disable: undefined-global"),
]
BLANKETS = [(*row, Tier.SIGNAL) for row in FOR_ONE_LINE] + [(*row, Tier.PROMPT) for row in FOR_MORE]


@pytest.mark.parametrize(("path", "blanket", "considered", "tier"), BLANKETS)
def test_a_suppression_needs_a_code_or_a_reason(path, blanket, considered, tier):
    assert tiers(path, blanket, Category.SILENCED_CHECKS) == [tier]
    assert tiers(path, considered, Category.SILENCED_CHECKS) == []


@pytest.mark.parametrize(
    ("path", "line", "rest"),
    [
        ("a.py", "run()  # noqa", "# ruff: noqa"),
        ("a.ts", "// @ts-ignore", "// @ts-nocheck"),
        ("a.js", "// eslint-disable-next-line", "/* eslint-disable */"),
        ("a.cpp", "int a; // NOLINT", "// NOLINTBEGIN"),
    ],
)
def test_only_a_suppression_for_more_than_a_line_is_a_prompt(path, line, rest):
    assert tiers(path, line, Category.SILENCED_CHECKS) == [Tier.SIGNAL]
    assert tiers(path, rest, Category.SILENCED_CHECKS) == [Tier.PROMPT]


def test_an_old_suppression_on_an_edited_line_is_not_new():
    assert tiers("a.py", "run(2)  # noqa", Category.SILENCED_CHECKS, base="run(1)  # noqa") == []
