"""Why Python code may import a name that it never reads."""

import re
import sys

from tree_sitter import Node

from detectors.languages.nodes import field_text, is_field, lineage, parts_of, text_of
from detectors.names import Import

#: Files whose imports are there for others to find.
_GATHERS_NAMES = (
    r"(?:^|/)(?:__init__|conftest|_?(?:\w+_)?compat(?:ibility)?|\w*settings|[aw]sgi|_?imports"
    r"|prelude|db/base|settings/\w+|\w*conf)\.pyi?$"
)
#: Modules that do their work by being imported.
_WORKS_BY_IMPORT = (
    r"(?:^|\.)(?:this|antigravity|readline|gnureadline|rlcompleter|site|sitecustomize|__main__"
    r"|pkg_resources|setuptools|torch_(?:npu|mlu|musa|xla)|intel_extension_for_pytorch|unsloth"
    r"|tensorflow_(?:text|io)|hdf5plugin|pillow_\w+|rioxarray|cf_xarray|scienceplots|ale_py|isaacgym"
    r"|swifter|janitor|pyximport|mplot3d|Axes3D|hvplot\.\w+|pretty_errors|megatron_adaptor"
    r"|\w+_rc|enable_\w+|\w*(?:signals|receivers|side_effects?|registrations?|monkey_?patch\w*)"
    r"|_?(?:init_paths?|bootstrap))$"
)
#: First-party modules with these names fill a registry as they load.
_REGISTERS = (
    *("models", "tasks", "routes", "views", "handlers", "plugins", "patch", "patches", "hooks"),
    *("admin", "events", "ops"),
)
_COLLECTED = (
    "Test",
    "test",
    "pytestmark",
    "pytest_",
    "setUpModule",
    "tearDownModule",
    "load_tests",
)
_TRIES_IMPORTS = ("import", "regist", "available", "installed", "preload")
_READS_STRINGS_AS_NAMES = (
    *("cast", "TypeVar", "NewType", "TypeAliasType", "NamedTuple", "TypedDict", "ForwardRef"),
    *("assert_type", "usefixtures", "getfixturevalue", "lazy_fixture", "eval", "exec", "timeit"),
    *("relationship", "ForeignKey"),
)
_DOC_LINK = r"(?:(?:>>>|^\s*\.\.\.) .*|:\w+:`[^`\n]*|\[`?|[LC]\{)\Z"


def has_purpose(imported: Import, statement: Node, path: str, is_test: bool) -> bool:
    binding = imported.binding or ""
    if imported.guarded or imported.exported_as or binding == "_":
        return True
    is_standard = imported.module.partition(".")[0] in sys.stdlib_module_names
    # No package offers a module of the standard library as its own.
    is_tool = is_standard and not imported.conditional and path.endswith("__init__.py")
    is_tool &= imported.name is None or imported.module == "typing"
    if not (imported.in_function or is_tool) and re.search(_GATHERS_NAMES, path):
        return True
    dotted = f"{imported.module}.{imported.name}" if imported.name else imported.module
    if re.search(_WORKS_BY_IMPORT, dotted):
        return True
    if not is_standard:
        if dotted.rpartition(".")[2] in _REGISTERS:
            return True
        if path.endswith("env.py") and "model" in imported.module:
            return True  # A migration tool finds its tables by their being imported.
        if is_test and _is_collected(dotted, binding):
            return True
    return _is_attribute_or_probe(statement)


def only_imports(root: Node) -> bool:
    """Whether a module does nothing but pass names on."""
    return all("import" in node.type or text_of(node)[:1] in "\"'" for node in parts_of(root))


def _is_collected(dotted: str, binding: str) -> bool:
    """Whether a test runner finds the name in the file: a fixture, a hook or a test."""
    is_fixture = any(word in dotted for word in ("fixture", "conftest", "steps"))
    is_test = binding.startswith(_COLLECTED) or binding.endswith(("Test", "Tests", "TestCase"))
    return (is_fixture or is_test) and binding not in ("TestClient", "fixture")


def _is_attribute_or_probe(statement: Node) -> bool:
    """An import in a class body defines an attribute; some functions only try importing."""
    for parent, _ in lineage(statement):
        if parent.type == "class_definition":
            return True
        if parent.type == "function_definition":
            return any(word in field_text(parent, "name").lower() for word in _TRIES_IMPORTS)
    return False


def string_uses(name: str, content: Node, line: str) -> bool:
    """Whether a string's word is a type, a link, an export or code. `line` leads up to it."""
    if re.search(_DOC_LINK, line):
        return True
    for parent, child in lineage(content):
        kind = parent.type
        if kind in ("subscript", "generic_type", "member_type"):
            if verdict := _in_brackets(parent, child):
                return verdict == "type"
        elif kind == "type" and _holds_a_type(parent):
            return True
        elif kind == "call":
            callee = field_text(parent, "function")
            if callee.startswith("__all__") or callee.rpartition(".")[2] in _READS_STRINGS_AS_NAMES:
                return True
        elif kind in ("assignment", "augmented_assignment"):
            is_listed = text_of(content) == name and _lists_exports(field_text(parent, "left"))
            return is_listed or "TypeAlias" in field_text(parent, "type")
        elif kind == "block":
            break
    return False


def _holds_a_type(annotation: Node) -> bool:
    """What stands between a generic type's brackets is for that type to say."""
    holder = annotation.parent
    return holder is None or holder.parent is None or holder.parent.type != "generic_type"


def _in_brackets(subscript: Node, child: Node) -> str:
    """ "type" or "value" for what a generic type takes, and nothing for any other subscript."""
    name = text_of(subscript.named_children[0]).rpartition(".")[2]
    if name == "Literal":
        return "value"
    is_type = name[:1].isupper() or name in ("list", "dict", "set", "frozenset", "tuple", "type")
    is_type |= subscript.type != "subscript"
    return "type" if is_type and not is_field(subscript, "value", child) else ""


def _lists_exports(target: str) -> bool:
    words = target.lower()
    return "all" in words.split("_") or "export" in words or "public" in words
