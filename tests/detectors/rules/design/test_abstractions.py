import pytest

from tests.support import facts, scan_change

#: For each ending: an abstraction called `Store`, and an implementation around its name.
FORMS = {
    "py": (
        "class Store(ABC):\n    @abstractmethod\n    def save(self): ...\n",
        "class %s(Store):\n    def save(self):\n        return 1\n",
    ),
    "ts": (
        "export interface Store {\n  save(): void;\n}\n",
        "export class %s implements Store {\n  save() {}\n}\n",
    ),
    "go": (
        "package a\n\ntype Store interface {\n\tSave() error\n}\n",
        "package a\n\nfunc (s *%s) Save() error { return nil }\n",
    ),
    "rs": (
        "pub trait Store {\n    fn save(&self);\n}\n",
        "impl Store for %s {\n    fn save(&self) {}\n}\n",
    ),
    "java": (
        "public abstract class Store {\n  abstract void save();\n}\n",
        "class %s extends Store {\n  void save() {}\n}\n",
    ),
    "kt": (
        "interface Store {\n  fun save()\n}\n",
        "class %s : Store {\n  override fun save() {}\n}\n",
    ),
    "cs": (
        "interface Store\n{\n  void Save();\n}\n",
        "class %s : Store\n{\n  public void Save() {}\n}\n",
    ),
    "rb": (
        "class Store\n  def save\n    raise NotImplementedError\n  end\nend\n",
        "class %s < Store\n  def save\n    1\n  end\nend\n",
    ),
}


def told(head, base=None, **options):
    return [fact.message for fact in facts(scan_change(head, base, **options), "new-abstraction")]


@pytest.mark.parametrize("ending", FORMS)
def test_one_implementation_is_told_and_none_or_two_are_not(ending):
    abstraction, implementation = FORMS[ending]
    alone = {f"a/store.{ending}": abstraction}
    one = alone | {f"a/disk.{ending}": implementation % "Disk"}
    [message] = told(one)
    assert message.endswith("`Store` has one implementation, `Disk`.")
    assert not told(alone)
    assert not told(one | {f"a/cloud.{ending}": implementation % "Cloud"})
    assert not told(one | {f"tests/fake.{ending}": implementation % "Fake"})
    assert not told({f"tests/{path}": text for path, text in one.items()})


def test_an_untouched_go_type_implements_a_new_interface():
    abstraction, implementation = FORMS["go"]
    disk = {"b/disk.go": implementation % "Disk"}
    assert told({"a/store.go": abstraction}, disk)
    assert not told({"a/store.go": abstraction}, disk | {"c/c.go": implementation % "Cloud"})


def test_an_interface_that_moves_is_not_new():
    abstraction, implementation = FORMS["ts"]
    disk = implementation % "Disk"
    assert not told({"store.ts": abstraction, "disk.ts": disk}, {"disk.ts": abstraction + disk})


def test_an_anonymous_class_is_a_second_implementation():
    abstraction, implementation = FORMS["java"]
    use = "class Use {\n  Store s = new Store() {\n    void save() {}\n  };\n}\n"
    assert not told({"Store.java": abstraction, "Disk.java": implementation % "D", "Use.java": use})


def test_a_factory_of_one_class():
    one = "def store_factory(kind):\n    if kind == 'disk':\n        return Disk()\n"
    assert told({"a.py": one}) == ["The new factory `store_factory` builds only `Disk`."]
    assert not told({"a.py": one + "    return Cloud()\n"})


def test_a_registry_of_one_entry():
    assert told({"a.py": 'REGISTRY = {"disk": Disk}\n'}) == [
        "The new registry `REGISTRY` holds only `Disk`."
    ]
    assert not told({"a.py": 'REGISTRY = {"disk": Disk, "cloud": Cloud}\n'})
    empty = "REGISTRY = {}\n\ndef register(cls):\n    REGISTRY[cls.name] = cls\n\n"
    assert told({"a.py": empty + "@register\nclass Disk: ...\n"})
    assert not told({"a.py": empty + "@register\nclass A: ...\n@register\nclass B: ...\n"})


def test_a_protocol_is_not_counted_by_what_inherits_from_it():
    protocol = {"store.py": "class Store(Protocol):\n    def save(self): ...\n"}
    wider = "class Archive(Store, Protocol):\n    def load(self): ...\n"
    assert not told(protocol | {"archive.py": wider})
    heir = {"disk.py": FORMS["py"][1] % "Disk"}
    others = {f"s{n}.py": f"class S{n}:\n    def save(self):\n        return 1\n" for n in range(4)}
    assert told(protocol | heir)
    assert not told(protocol | heir, others)
