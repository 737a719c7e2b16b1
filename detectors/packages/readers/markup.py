"""XML as a tree whose elements know their lines."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from detectors.packages.readers import Malformed


@dataclass
class Element:
    #: In lower case, as are the attributes' names.
    tag: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "".join(self.pieces).strip()

    def child(self, tag: str) -> "Element":
        """The first child with this tag, or an empty stand-in."""
        return next((each for each in self.children if each.tag == tag), Element(tag, self.line))

    def find(self, *tags: str) -> Iterator["Element"]:
        """The elements with one of these tags, at any depth, in order."""
        waiting = [self]
        while waiting:
            element = waiting.pop()
            if element.tag in tags:
                yield element
            waiting += element.children[::-1]


def read_xml(text: str) -> Element:
    # The text is decoded already, whatever encoding its first line declares.
    parser = expat.ParserCreate("utf-8")
    open_elements = [Element("", 1)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        lowered = {name.lower(): value for name, value in attributes.items()}
        element = Element(tag.lower(), parser.CurrentLineNumber, lowered)
        open_elements[-1].children.append(element)
        open_elements.append(element)

    def refuse_entities(*_: object) -> None:
        raise Malformed("it declares XML entities, which are not expanded")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: open_elements.pop()
    parser.CharacterDataHandler = lambda piece: open_elements[-1].pieces.append(piece)
    parser.EntityDeclHandler = refuse_entities
    try:
        parser.Parse(text.encode(), True)
    except expat.ExpatError as error:
        raise Malformed(f"it is not valid XML (line {error.lineno})") from None
    return open_elements[0].children[0]
