"""The type that a Python or TypeScript annotation names."""

_EMPTY = ("None", "null", "undefined")
_WRAPPERS = ("Optional", "Final", "ClassVar")


def outermost_name(annotation: str) -> str:
    """`list` for `Optional[list[int]]`, `Array` for `Row[] | null`, and nothing for a union."""
    outside, depth = "", 0
    for letter in annotation.replace("=>", "?"):
        depth -= letter in "])>}"
        outside += "" if depth else letter
        depth += letter in "[(<{"
    arms = [arm.strip(":'\" \n").removeprefix("readonly ") for arm in outside.split("|")]
    arms = [arm for arm in arms if arm and arm not in _EMPTY]
    if len(arms) != 1 or "?" in outside or "&" in outside:
        return ""
    name = arms[0].partition("[")[0].partition("<")[0]
    if name.rpartition(".")[2] in _WRAPPERS:
        return outermost_name(annotation.partition("[")[2].rpartition("]")[0])
    is_array = arms[0].endswith("[]") and "[]" in annotation[annotation.rfind("[") :]
    return "Array" if is_array else name
