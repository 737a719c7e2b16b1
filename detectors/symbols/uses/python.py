"""How a Python file uses its imports."""

import re
import sys
from collections import defaultdict
from collections.abc import Container, Iterator, Sequence

from tree_sitter import Node

from detectors.facts import Facts
from detectors.model import Role
from detectors.symbols.imports import Import
from detectors.symbols.imports.words import (
    Words,
    child_of_type,
    field_text,
    has_line,
    is_field,
    lineage,
    text_of,
)
from detectors.symbols.uses import Member, follows, text_before
from detectors.symbols.uses.chains import (
    chain_at,
    members_through,
    parent_type,
    unambiguous,
    unshadowed,
    within,
)
from detectors.symbols.uses.python_scopes import may_hide, scope_of, surely_hides

#: Files whose imports are there for others to find.
_GATHERS_NAMES = (
    r"(?:^|/)(?:__init__|conftest|_?(?:\w+_)?compat(?:ibility)?|\w*settings|[aw]sgi|_?imports"
    r"|prelude|db/base|settings/\w+|\w*conf)\.pyi?$"
)
_OPTS_OUT = {
    "noqa": r"#\s*(?:ruff|flake8):\s*noqa(?:(?!:)|:.{0,200}F401)",
    "pylint": r"#\s*pylint:\s*skip-file|^#\s*pylint:\s*disable=.{0,200}(?:unused-import|W0611)",
    "pyright": r"#\s*pyright:.{0,200}reportUnusedImport",
    "sys.modules": r"sys\.modules\[__name__\]",
    **{f"{name}()": rf"(?<![\w.]){name}\(\)" for name in ("globals", "locals", "vars")},
}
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
_REGISTERS = r"(?:models|tasks|routes|views|handlers|plugins|patch(?:es)?|hooks|admin|events|ops)"
_COLLECTED = r"[Tt]est|\w*Test(?:s|Case)?$|pytest(?:mark|_)|(?:setUp|tearDown)Module|load_tests"
_READS_STRINGS_AS_NAMES = (
    r"(?:^|\.)(?:cast|TypeVar|NewType|TypeAliasType|NamedTuple|TypedDict|ForwardRef|assert_type"
    r"|usefixtures|getfixturevalue|lazy_fixture|eval|exec|timeit|relationship|ForeignKey)$"
)
_LISTS_EXPORTS = r"(?i)(?<![a-z])all(?![a-z])|export|public"
_DOC_LINK = r"(?:(?:>>>|^\s*\.\.\.) .*|:\w+:`[^`\n]*|\[`?|[LC]\{)\Z"
_MAY_DECLARE = (b"def", b"class", b"import", b"from", b",", b".", b"*", b"\\")
_CHECKS_FIRST = "AttributeError|version_info|PY2|PY3|sys.implementation"


def unused(file: Facts) -> list[Import]:
    words = Words(file)
    by_binding: dict[str, list[Import]] = defaultdict(list)
    for imported in file.all(Import):
        if imported.binding and imported.module != "__future__":
            by_binding[imported.binding].append(imported)
    may_be_global = "global " in file.text
    found = [
        imported
        for binding, group in by_binding.items()
        if len(group) > 1 or not _is_read_at_once(file, words, group[0])
        for imported in _unused_among(file, words, binding, group, may_be_global)
        # Importing one name in several ways is what a shim does for other modules.
        if not (imported.conditional and len(group) > 1) and not _has_other_purpose(file, imported)
    ]
    return [] if found and _exempts_itself(file) else found


def _is_read_at_once(file: Facts, words: Words, imported: Import) -> bool:
    """The usual case: the first code to name a module-level import reads it."""
    if imported.in_function or ("." in imported.module and _binds_its_root(imported)):
        return False
    binding = imported.binding or ""
    for offset, node in words.nodes(binding, outside=imported.statement):
        if node.type not in ("comment", "string_content"):
            is_read = _is_plainly_read(file, node) or surely_hides(node) is None
            return is_read and _is_use(file, offset, node, binding)
    return False


def _unused_among(
    file: Facts, words: Words, binding: str, group: Sequence[Import], may_be_global: bool
) -> Iterator[Import]:
    """Of the imports that bind one name, those that no use needs."""
    is_global = may_be_global and any(i.in_function for i in group)
    is_global = is_global and f"global {binding}" in file.text
    paths = [tuple(i.module.split(".")[1:]) if _binds_its_root(i) else None for i in group]
    distinct = set(paths)
    needed: dict[tuple[range | None, tuple[str, ...] | None], bool] = {}
    for imported, path in zip(group, paths, strict=True):
        is_local = imported.in_function and not is_global
        reach = scope_of(file.syntax.node_at(imported.span)) if is_local else None
        if (reach, path) not in needed:
            needed[reach, path] = any(
                not path or _needs(chain_at(file, offset + len(binding.encode())), path, distinct)
                for offset, node in _places(file, words, imported, reach)
                if _is_use(file, offset, node, binding)
            )
        if not needed[reach, path]:
            yield imported


def _needs(chain: tuple[str, ...], path: tuple[str, ...], imported: Container[object]) -> bool:
    """`import a.b` also binds `a`, so a use that no other import explains needs it."""
    is_explained = any(chain[:n] in imported for n in range(len(chain) + 1))
    return not is_explained or chain[: len(path)] == path[: len(chain)]


def _binds_its_root(imported: Import) -> bool:
    return imported.name is None and imported.module.partition(".")[0] == imported.binding


def _places(
    file: Facts, words: Words, imported: Import, reach: range | None
) -> Iterator[tuple[int, Node]]:
    """Where an import's name stands and can mean that import."""

    def hidden_by(node: Node) -> range | None:
        scope = None if _is_plainly_read(file, node) else surely_hides(node)
        if not scope and (imported.conditional or imported.type_only):
            return None  # What the other branch declares stands in for it.
        if scope and imported.name and _may_ask_for_fixture(file, node):
            return None
        return range(0) if scope and imported.span.start in scope else scope

    places = words.nodes(imported.binding or "", reach, outside=imported.statement)
    return unshadowed(places, hidden_by)


def _may_ask_for_fixture(file: Facts, name: Node) -> bool:
    """pytest hands a test or a fixture the one that its parameter names."""
    if "parameter" not in parent_type(name):
        return False
    is_decorated = any(each.type == "decorated_definition" for each, _ in lineage(name))
    return file.role is Role.TEST or is_decorated


def _is_use(file: Facts, offset: int, node: Node, name: str) -> bool:
    if follows(file, offset, b"."):
        return False
    if node.type == "comment":
        return (
            re.search(r"#\s*type:|:\w+:`", text_before(file, offset, node.start_byte)) is not None
        )
    if node.type == "string_content":
        return _is_use_in_string(file, offset, node, name)
    if node.type != "identifier" or text_of(node) != name:
        return False
    if _is_plainly_read(file, node) or (parent := node.parent) is None:
        return True
    if parent.type == "keyword_argument":
        return not is_field(parent, "name", node)
    return parent.type != "aliased_import" and not _is_in_import(parent)


def _is_plainly_read(file: Facts, name: Node) -> bool:
    """Whether the text alone shows that a name is read. Asking for its parent walks the tree."""
    start, end = name.byte_range
    if not file.source.startswith((b".", b"(", b"["), end):
        return False
    return not file.source[max(start - 200, 0) : start].rstrip().endswith(_MAY_DECLARE)


def _is_in_import(node: Node) -> bool:
    return node.type == "dotted_name" and "import" in parent_type(node)


def _is_use_in_string(file: Facts, offset: int, content: Node, name: str) -> bool:
    if re.search(_DOC_LINK, text_before(file, offset, content.start_byte).rpartition("\n")[2]):
        return True
    if re.search(r"Literal(?<!\wLiteral)\[[^\[\]]*\Z", text_before(file, offset, 0)):
        return False
    for parent, child in lineage(content):
        kind = parent.type
        if kind == "type" or (kind == "subscript" and _is_generic(parent, child)):
            return True
        if kind == "call":
            callee = field_text(parent, "function")
            if callee.startswith("__all__") or re.search(_READS_STRINGS_AS_NAMES, callee):
                return True
        elif kind in ("assignment", "augmented_assignment"):
            target = field_text(parent, "left")
            is_listed = text_of(content) == name and re.search(_LISTS_EXPORTS, target)
            return bool(is_listed) or "TypeAlias" in field_text(parent, "type")
        elif kind == "block":
            break
    return False


def _is_generic(subscript: Node, child: Node) -> bool:
    name = field_text(subscript, "value").rpartition(".")[2]
    is_type = name[:1].isupper() or name in ("list", "dict", "set", "frozenset", "tuple", "type")
    return is_type and name != "Literal" and not is_field(subscript, "value", child)


def _has_other_purpose(file: Facts, imported: Import) -> bool:
    binding = imported.binding or ""
    if imported.guarded or imported.exported_as or binding == "_":
        return True
    is_standard = imported.module.partition(".")[0] in sys.stdlib_module_names
    # No package offers a module of the standard library as its own.
    is_tool = is_standard and not imported.conditional and file.path.endswith("__init__.py")
    is_tool &= imported.name is None or imported.module == "typing"
    if not (imported.in_function or is_tool) and re.search(_GATHERS_NAMES, file.path):
        return True
    dotted = f"{imported.module}.{imported.name}" if imported.name else imported.module
    if re.search(_WORKS_BY_IMPORT, dotted):
        return True
    if not is_standard:
        if re.search(rf"(?:^|\.){_REGISTERS}$", dotted):
            return True
        if file.path.endswith("env.py") and "model" in imported.module:
            return True  # A migration tool finds its tables by their being imported.
        is_fixture = re.search(r"fixture|conftest|steps", dotted) or re.match(_COLLECTED, binding)
        if file.role is Role.TEST and is_fixture and binding not in ("TestClient", "fixture"):
            return True
    return _is_attribute_or_probe(file.syntax.node_at(imported.statement))


def _is_attribute_or_probe(statement: Node) -> bool:
    """An import in a class body defines an attribute; some functions only try importing."""
    for parent, _ in lineage(statement):
        if parent.type == "class_definition":
            return True
        if parent.type == "function_definition":
            name = field_text(parent, "name")
            return re.search(r"(?i)import|regist|available|installed|preload", name) is not None
    return False


def _exempts_itself(file: Facts) -> bool:
    if has_line(file, _OPTS_OUT):
        return True
    if file.path.endswith("__init__.py"):
        return False  # Its re-exports are already left out, one by one.
    code = (node for node in file.syntax.root.named_children if node.type != "comment")
    return all("import" in node.type or text_of(node)[:1] in "\"'" for node in code)


def members(file: Facts) -> list[Member]:
    # `import a` and `import a.b` bind the same thing.
    rooted = (
        i._replace(module=i.binding or "") if i.module != i.binding and _binds_its_root(i) else i
        for i in file.all(Import)
    )
    modules = [i for i in unambiguous(rooted) if not (i.name or "")[:1].isupper()]
    found = list(members_through(file, modules, _is_plain_use, may_hide))
    if not found:
        return []
    probed = set(re.findall(r"attr\([\w. ]{1,80},\s*[\"'](\w+)", file.text))
    is_tentative = within(_tentative_ranges(file))
    return [m for m in found if probed.isdisjoint(m.names) and not is_tentative(m.span.start)]


def _is_plain_use(node: Node) -> bool:
    return node.type == "identifier" and parent_type(node) == "attribute"


def _tentative_ranges(file: Facts) -> list[range]:
    """The code that is ready to fail, or runs only on some versions or platforms."""
    words = file.lexicon.possible(_CHECKS_FIRST.encode().split(b"|"))
    around: set[Node] = set()
    for match in (match for word in words for match in re.finditer(word, file.source)):
        node = file.syntax.root.descendant_for_byte_range(*match.span())
        while node is not None and node not in around:
            around.add(node)
            node = node.parent
    return [range(*node.byte_range) for node in around if _checks_first(node)]


def _checks_first(node: Node) -> bool:
    if node.type == "try_statement":
        tests = [field_text(clause, "value") for clause in node.children]
    elif node.type == "with_statement":
        tests = [text_of(child_of_type(node, "with_clause"))]
    elif node.type in ("conditional_expression", "boolean_operator"):
        tests = [text_of(node)]
    else:
        tests = [field_text(node, "condition")]
    return any(re.search(_CHECKS_FIRST, test) for test in tests if test)
