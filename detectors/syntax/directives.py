"""Comments and docstrings that a compiler, a bundler, a framework or a test runner acts on."""

import re

from detectors.languages import Language

_ANYWHERE = rb"#!|.{0,40}\b(?:cython|distutils) *:|# ?(?:SBATCH|PBS)|# /// |#.{0,20}-\*-"
#: Data files are often templates, which are filled in before their comments are dropped.
_TEMPLATED = rb"(?s:.*?)(?:(?<!\$)\{\{|\{%|<%)"
_C = rb"//.*\\$|(?s:.*?)#include "
_BY_FAMILY = {
    "python": rb"#.{0,20}\bcoding[:=]|# +(?:dependencies|requires-python) =|#    +\"|# type:",
    "javascript": rb"///\s*<(?:reference|amd)|// ?@(?:match|include|grant|require|run-at)\b"
    rb"|(?s:.*?)(?:@jsx|@(?:jest|vitest)-environment|__PURE__|__NO_SIDE_EFFECTS__|@vite-ignore"
    rb"|webpack[A-Z]\w+:|@ngInject|@ts-(?:nocheck|ignore|expect-error)|@flow\b)",
    "go": rb"//(?:go:|export |line |extern )|// ?\+\w",
    "java": rb"//(?:DEPS|JAVA|/usr)|(?s:.*?)\\u+000[aAdD]",
    "kotlin": rb"//(?:DEPS|/usr)",
    "scala": rb"//> using",
    "swift": rb"// ?swift-tools-version",
    "c": _C,
    "cpp": _C,
    "ruby": rb"#\s*(?:frozen_string_literal|(?:en)?coding|shareable_constant_value)\s*[:=]",
    "php": rb"(?s:.*?)@(?:[A-Z]\w*[\\(]|(?:test|dataProvider|depends|before|after|group)\b)",
    "sql": rb"/\*[!+]|--\s*(?:\+\w|name:|migrate:|changeset |liquibase |rollback )|" + _TEMPLATED,
    "yaml": rb"#@|# ?(?:@package|cloud-config|syntax ?=)|" + _TEMPLATED,
    "toml": _TEMPLATED,
    "html": rb"<!--\s*(?:\[if|#|/?ko\b|/?wp:)|" + _TEMPLATED,
}
_READS_COMMENTS = {
    # cgo compiles comments, and an example's are its expected output.
    "go": rb'(?m)^(?:import )?\s?"C"|// (?:Unordered )?[Oo]utput:',
    # These derives make help, schemas and messages of them.
    "rust": rb"\bderive\([^()]{0,500}\b(?:Parser|Args|Subcommand|ValueEnum|StructOpt|FromArgs"
    rb"|JsonSchema|ToSchema)\b|\bdisplaydoc\b",
}
#: These show docstrings, or build a command line or a parser from them.
_READS_DOCSTRINGS = (b"__doc__", b"getdoc(", b"docopt(", b"import ply", b"from ply", b"def p_")


def is_directive(language: Language, comment: bytes) -> bool:
    patterns = (_ANYWHERE, _BY_FAMILY.get(language.family))
    return any(pattern and re.match(pattern, comment) for pattern in patterns)


def comments_are_code(language: Language, source: bytes) -> bool:
    reader = _READS_COMMENTS.get(language.family)
    return reader is not None and re.search(reader, source) is not None


def docstrings_are_code(source: bytes) -> bool:
    return any(mark in source for mark in _READS_DOCSTRINGS)
