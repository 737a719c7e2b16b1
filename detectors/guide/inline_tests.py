"""Tests that stand in the same file as the code, as Rust's do."""

from detectors.facts import ChangedFile, Facts


def inline_test_lines(file: Facts) -> set[int]:
    """The lines of each item that an attribute marks as a test, or as built only for tests."""
    if "inline_test" not in file.language.captures:
        return set()
    syntax = file.syntax
    lead_ins = {*syntax.nodes("decorator"), *syntax.nodes("comment")}
    lines: set[int] = set()
    for mark in syntax.nodes("inline_test"):
        if mark.start_point[0] + 1 in lines:
            continue
        item = mark
        while item in lead_ins and item.next_named_sibling:
            item = item.next_named_sibling
        lines.update(range(mark.start_point[0] + 1, item.end_point[0] + 2))
    return lines


def edits_only_inline_tests(file: ChangedFile) -> bool:
    if file.base is None or "inline_test" not in file.head.language.captures:
        return False
    sides = ((file.head, file.lines.added_numbers()), (file.base, file.lines.removed_numbers()))
    return all(
        inline_test_lines(side).issuperset(n for n in numbers if side.lines[n - 1].strip())
        for side, numbers in sides
    )
