"""Plain records of what a file defines, imports and refers to. A `Summary` gathers them."""

from enum import StrEnum
from typing import NamedTuple

from detectors.model import Span

#: The `name` of an import that takes everything a module offers.
EVERYTHING = "*"


class Import(NamedTuple):
    """One imported module or name. A statement that lists three names gives three."""

    #: The name within its statement, or else the module.
    span: Span
    statement: Span
    #: As written: "os.path", "..pkg", "./text.js", "net/http", "crate::io", "java.util".
    module: str
    #: What is taken from the module. None where the module itself is imported.
    name: str | None = None
    #: What the file calls it. None for a side effect, a wildcard or an `export ... from`.
    binding: str | None = None
    #: The name under which it is passed on: `export ... from`, `pub use`, `import a as a`.
    exported_as: str | None = None
    #: The code expects that it may fail: it stands in a `try`, or is the fallback of one.
    guarded: bool = False
    #: It runs only on some condition: under an `if`, or a `#[cfg]`.
    conditional: bool = False
    #: `import type`, a type in JSDoc, or under `if TYPE_CHECKING`.
    type_only: bool = False
    in_function: bool = False
    #: A call, such as `require("x")` or `import("x")`.
    is_call: bool = False
    #: Java's `import static`, whose `module` is a class.
    is_static: bool = False
    #: The inline Rust modules around it, outermost first.
    scope: tuple[str, ...] = ()


class Export(NamedTuple):
    """A name in JavaScript's `export` or `exports`, or in Python's `__all__`."""

    span: Span
    #: What the file itself calls it; empty for an expression.
    local: str = ""
    #: Nothing spells it out: what is not an ES module is its own `default`.
    implied: bool = False


class Kind(StrEnum):
    #: A method is a function whose parent is a type.
    FUNCTION = "function"
    #: Also a struct, a record or an object.
    CLASS = "class"
    #: Also a trait.
    INTERFACE = "interface"
    ENUM = "enum"
    VARIANT = "variant"
    #: An alias, or any other named type.
    TYPE = "type"
    #: Also a namespace.
    MODULE = "module"
    MACRO = "macro"
    #: Also a constant, a field or a property.
    VARIABLE = "variable"
    #: Assigned on `self` or `this`, within a method.
    ATTRIBUTE = "attribute"


class Visibility(StrEnum):
    PUBLIC = "public"
    PROTECTED = "protected"
    #: Other files can name it, but only within the package or the project.
    INTERNAL = "internal"
    PRIVATE = "private"


class Passing(StrEnum):
    """How an argument reaches a parameter."""

    POSITION = "position"
    NAME = "name"
    EITHER = "either"
    #: `*args`, `...rest`.
    REST = "rest"
    #: `**options`.
    NAMED_REST = "named rest"
    #: Ruby's `&block`.
    BLOCK = "block"


class Parameter(NamedTuple):
    #: A destructuring pattern stands here as written. Empty where only a type is given.
    name: str
    passing: Passing = Passing.POSITION
    annotation: str = ""
    optional: bool = False


class Signature(NamedTuple):
    parameters: tuple[Parameter, ...]
    returns: str = ""
    is_async: bool = False


class Definition(NamedTuple):
    """A name that a module or a type declares. Those local to a function are left out."""

    kind: Kind
    name: str
    #: The types and inline modules around it, or the type that it is declared for: "Outer.Inner".
    parent: str
    #: The whole declaration.
    span: Span
    #: As declared or by the language's convention, whatever its parent's is.
    visibility: Visibility = Visibility.PUBLIC
    signature: Signature | None = None
    #: What it extends, implements or includes, as written.
    bases: tuple[str, ...] = ()
    #: Its decorators, annotations or attributes, as written.
    decorators: tuple[str, ...] = ()
    #: A checksum of its body or value, without white space. None where it has neither, as
    #: Rust's `mod name;` and an abstract method do not.
    fingerprint: int | None = None

    @property
    def qualified_name(self) -> str:
        return dotted(self.parent, self.name)

    @property
    def short_name(self) -> str:
        """As a message calls it: with its own type, but no namespace or outer type."""
        return dotted(self.parent.removesuffix(".self").rpartition(".")[2], self.name)


class Reference(NamedTuple):
    """One distinct dotted name that a file reads, unless it starts from a local variable."""

    #: Its first use.
    span: Span
    #: `("os", "path", "join")`.
    names: tuple[str, ...]
    #: The import that it starts from, if that is unambiguous. In Rust, where a path needs none,
    #: an import of the path's first name.
    source: Import | None = None
    #: It reaches into a module, so that another file can show whether the member exists, and the
    #: code neither tests for that member, nor supplies it, nor expects it to be missing.
    is_member: bool = False
    #: Every line that uses it.
    lines: tuple[int, ...] = ()

    @property
    def members(self) -> tuple[str, ...]:
        return self.names[1:]


def dotted(*names: str) -> str:
    return ".".join(filter(None, names))
