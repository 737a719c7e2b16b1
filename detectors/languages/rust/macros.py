"""What Rust's well-known macros are known not to do. Any other may define or use any name."""

import re

from tree_sitter import Node

from detectors.languages.nodes import field_text, text_of

#: Attributes and derives that add no item.
_INERT = (
    r"(?:cfg|cfg_attr|doc|allow|expect|warn|deny|forbid|deprecated|must_use|inline|cold|repr|path"
    r"|non_exhaustive|test|bench|ignore|should_panic|macro_use|macro_export|no_mangle|link\w*|unsafe"
    r"|track_caller|target_feature|global_allocator|serde\w*|ts|schemars|sqlx|strum|error|command"
    r"|clap|enum_dispatch|async_trait|main|instrument|skip|rustfmt|Debug|Clone|Copy|Default|(?:Partial)?Eq"
    r"|(?:Partial)?Ord|Hash|Serialize|Deserialize|Error|Display|From|Into|Deref(?:Mut)?|Parser|Args"
    r"|Subcommand|ValueEnum|TS|JsonSchema|FromRow|Type|EnumString|AsRefStr|VariantNames|ToSchema"
    r"|group|derive|)$"
)
#: Macros whose items are named in their arguments.
_LITERAL = ("lazy_static", "thread_local", "bitflags", "pin_project", "compile_error")
#: Macros that name what they need by its full path, and keywords that may precede a `!`.
_SELF_CONTAINED = (
    r"(?:e?print(?:ln)?|write(?:ln)?|format(?:_args)?|(?:debug_)?assert\w*|vec|panic|todo|matches"
    r"|unimplemented|unreachable|dbg|cfg|env|option_env|concat|stringify|include_(?:str|bytes)|line"
    r"|file|column|module_path|compile_error|thread_local|lazy_static|bitflags|cfg_if|json|anyhow"
    r"|bail|ensure|trace|debug|info|warn|error|log|\w*span|select|(?:try_)?join|pin"
    r"|macro_rules|if|while|match|return|else|in)$"
)


def may_define_anything(expansion: Node) -> bool:
    """Whether an attribute, or a macro among items, may add items that it does not spell out."""
    if expansion.type == "macro_invocation":
        return field_text(expansion, "macro").rpartition(":")[2] not in _LITERAL
    head, *lists = text_of(expansion)[2:].split("derive(")
    attribute = head.replace("=", "(").replace("]", "(").partition("(")[0]
    derived = (path for listed in lists for path in listed.partition(")")[0].split(","))
    return not all(
        re.match(_INERT, path.rpartition(":")[2].strip()) for path in (attribute, *derived)
    )


def items_named_by(expansion: Node) -> list[str]:
    is_literal = field_text(expansion, "macro").rpartition(":")[2] in _LITERAL
    text = text_of(expansion) if is_literal else ""
    return re.findall(r"\b(?:static(?:\s+ref)?|struct|enum)\s+(\w+)", text)


def may_use_anything(source: bytes, own: set[str]) -> bool:
    """A macro from elsewhere may expand to any name in scope. One may stand within another."""
    called = set(re.findall(r"\b(\w+)!\s*[(\[{]", source.decode(errors="replace")))
    return not all(re.match(_SELF_CONTAINED, name) for name in called - own)
