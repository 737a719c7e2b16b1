import pytest

from detectors.model import Config
from detectors.rules import fact_kinds, rules
from tests.detectors.rules.references.scans import stale
from tests.support import InProcess, scan, source_of

CART = """\
from dataclasses import dataclass
from elsewhere import Model, wrapped

def total(prices, tax=0): ...
def loose(**options): ...
@wrapped
def hidden(prices): ...
class Base:
    def __init__(self, owner): ...
    def add(self, item): ...
class Cart(Base): ...
class Remote(Model): ...
class Served(metaclass=Model): ...
class Log(Served):
    def __init__(self, name): ...
@dataclass
class Item:
    sku: str
@dataclass
class Book(Item):
    pages: int
"""
SHOP = {
    "pyproject.toml": '[project]\nname = "shop"\n',
    "shop/__init__.py": "",
    "shop/cart.py": CART,
}
IMPORTS = "from shop.cart import Book, Cart, Log, Remote, hidden, loose, total\n"


def page(*blocks, language="python"):
    return {"README.md": "".join(f"```{language}\n{block}```\n" for block in blocks)}


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("total([], vat=1)", "`total` takes no `vat`."),
        ("Cart(owners=1)", "`Cart` takes no `owners`. The nearest real name is `owner`."),
        ("cart = Cart(owner=1); cart.add(sku=1)", "`Cart.add` takes no `sku`."),
        ("Book(sku=1, pages=2, isbn=3)", "`Book` takes no `isbn`."),
        ("total([], 1, 2)", "`total` is given too many arguments."),
        ("Cart(1, 2)", "`Cart` is given too many arguments."),
        ("cart = Cart(1); cart.add(1, 2)", "`Cart.add` is given too many arguments."),
        ("cart = Cart(1); cart.empty()", "`Cart` has no `empty`."),
        (">>> import shop.basket", "This repository has no module `shop.basket`."),
        ("from shop import cart; cart.empty()", "`shop.cart` has no `empty`."),
        ("from shop.cart import empty\n$ not python (", "`shop.cart` has no `empty`."),
    ],
)
def test_an_example_that_cannot_run(code, message):
    assert stale(page(IMPORTS, f"{code}\n"), SHOP) == {"README.md:5": message}


@pytest.mark.parametrize(
    "code",
    [
        "loose(a=1); hidden(a=1); Remote(a=1); Log(a=1)",
        "cart = Cart(); cart = other(); cart.add(sku=1)",
        "def total(vat): ...\ntotal(vat=1)",
        "from shop.my_plugin import run",
        "from other import thing",
        "total([], 1, ...); total([], 1, *rest); total(); Cart.add(cart, 1); hidden(1, 2)",
        "remote = Remote(); remote.save(); log = Log(1); log.save()",
        "# Old way\nfrom shop.cart import empty",
        "# shop/coupons.py\nfrom shop.coupons import redeem",
    ],
)
def test_an_example_that_may_run_or_is_not_meant_to(code):
    assert not stale(page(IMPORTS, f"{code}\n"), SHOP)


@pytest.mark.parametrize(("old", "new"), [("tax=0", "vat=0"), ("def total(", "def amount(")])
def test_an_edit_that_breaks_an_example_names_it(old, new):
    base = SHOP | page("from shop.cart import total\ntotal([], tax=1)\n")
    found = stale({"shop/cart.py": CART.replace(old, new)}, base)
    assert list(found) == ["shop/cart.py:4"]
    assert "This edit breaks `README.md:" in found["shop/cart.py:4"]


@pytest.mark.parametrize(
    "code",
    [
        "from shop.cart import (\n    Cart,\n    total\n)\n",
        "from shop.cart import (\n    total,  # The sum\n)\n",
        "from shop import cart\nprint(cart.total)\n",
    ],
)
def test_each_way_to_spell_a_removed_name_is_found(code):
    assert stale({"shop/cart.py": CART.replace("def total(", "def amount(")}, SHOP | page(code))


def test_a_deleted_module_is_reported_at_its_example_and_its_entry_point():
    manifest = SHOP["pyproject.toml"] + '[project.scripts]\nshop = "shop.cart:total"\n'
    base = SHOP | page("from shop.cart import total\n") | {"pyproject.toml": manifest}
    assert list(stale({}, base, delete=["shop/cart.py"])) == ["README.md:2", "pyproject.toml:4"]


def test_an_entry_point_in_a_setup_script():
    script = 'setup(entry_points={"console_scripts": ["shop=shop.cart:main"]})\n'
    assert stale({"setup.py": script}, SHOP) == {"setup.py:1": "`shop.cart` has no `main`."}


def test_a_lazy_package_has_only_the_names_of_its_table():
    lazy = (
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n"
        "    from .cart import Book, Cart, Item\n"
        "_NAMES = ['Book', 'Cart', 'Item']\ndef __getattr__(name): ...\n"
    )
    head = page("from shop import Cart, cart\nfrom shop import Log\n")
    assert list(stale(head, SHOP | {"shop/__init__.py": lazy})) == ["README.md:3"]
    assert not stale(head, SHOP | {"shop/__init__.py": "def __getattr__(name): ...\n"})


def test_javascript_is_followed_from_the_built_file_to_its_source():
    base = {
        "package.json": '{"name": "kit", "exports": {".": "./dist/index.js"}}\n',
        "src/index.ts": "export const slug = 1;\nexport type Slug = string;\n",
    }
    code = (
        'import kit, { slug, type Slug } from "kit";\nimport { title } from "kit";\n'
        'import { a } from "kit/text";\nimport { b } from "./mine";\nimport "kit/polyfill";\n'
    )
    assert list(stale(page(code, language="ts"), base)) == ["README.md:3", "README.md:4"]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("run.sh", "set -e\ntorchrun --nproc 2 -m {} --all\n"),
        ("README.md", "```sh\nuv run python -m {}\n```\n"),
        ("Makefile", "run:\n\t$(PYTHON) -m {}\n"),
    ],
)
def test_a_module_that_a_command_runs(path, text):
    assert list(stale({path: text.format("shop.basket")}, SHOP)) == [f"{path}:2"]
    assert not stale({path: text.format("http.server")}, SHOP)
    assert not stale({path: text.format("shop.cart")}, SHOP)
    base = SHOP | {path: text.format("shop.cart")}
    assert list(stale({}, base, delete=["shop/cart.py"])) == [f"{path}:2"]


def test_a_second_use_of_a_name_that_was_already_missing_is_new():
    old = page("from shop.cart import empty\n")
    new = page("from shop.cart import empty\n", "from shop.cart import empty, total\n")
    assert list(stale(new, SHOP | old)) == ["README.md:5"]


def test_examples_that_an_edit_cannot_concern_are_not_followed():
    base = SHOP | page("from shop.duty import rate\nfrom shop.cart import total\ntotal(tax=1)\n")
    source = source_of(
        {"shop/cart.py": CART.replace("tax=0", "vat=0")}, base | {"shop/duty.py": ""}
    )
    read, asked = source.read, []
    source.read = lambda files: asked.extend(file.path for file in files) or read(files)
    scan(
        source,
        InProcess(),
        Config(rules_off=frozenset({*rules(), *fact_kinds()} - {"stale-example"})),
    )
    assert "README.md" in asked
    assert "shop/duty.py" not in asked


def test_an_example_that_calls_a_removed_method_is_named():
    base = SHOP | page("from shop.cart import Base\ncart = Base(1)\ncart.add(2)\n")
    found = stale({"shop/cart.py": CART.replace("def add(", "def put(")}, base)
    assert list(found) == ["shop/cart.py:10"]
    assert "`README.md:4`" in found["shop/cart.py:10"]


def test_a_variable_of_an_earlier_block_may_be_something_else():
    assert not stale(page(f"{IMPORTS}cart = Cart(1)\n", "cart.empty()\n"), SHOP)


@pytest.mark.parametrize("more", ["Cart.empty = total", "setattr(Cart, 'empty', total)"])
def test_a_method_may_be_attached_later(more):
    base = SHOP | {"shop/cart.py": f"{CART}{more}\n"}
    assert not stale(page(f"{IMPORTS}cart = Cart(1)\ncart.empty()\n"), base)
