"""The least any scanner with these grammars can do: parse the files. Prints the CPU seconds."""

import sys
import time
from collections.abc import Iterable
from pathlib import Path

from tree_sitter import Parser

from detectors.files.text import decode
from detectors.languages import language_of
from detectors.syntax.parse import grammar_of


def parse_seconds(files: Iterable[tuple[str, bytes]]) -> float:
    """CPU time inside the parser alone: reading files and loading grammars are left out."""
    seconds = 0.0
    for path, data in files:
        text = decode(data) or ""
        language = language_of(path, text)
        if language.grammar is not None:
            parser, source = Parser(grammar_of(language)), text.encode() + b"\n"
            start = time.process_time()
            parser.parse(source)
            seconds += time.process_time() - start
    return seconds


if __name__ == "__main__":
    names = sys.stdin.read().split("\0")
    print(parse_seconds((name, Path(sys.argv[1], name).read_bytes()) for name in names if name))
