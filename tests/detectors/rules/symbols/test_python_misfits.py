"""Python's calls and members, through the real checker. `<<` ends each line to be reported."""

from textwrap import dedent

import pytest

from detectors.model import Config
from detectors.rules import fact_kinds, rules
from tests.detectors.rules.symbols.scans import messages
from tests.support import places, scan_change, unverified

RULES = {"broken-call", "unawaited-call", "missing-member", "removed-member"}
ONLY = Config(rules_off=frozenset({*rules(), *fact_kinds()} - RULES))
QUOTE = "def quote(weight):\n    return 4 + weight\n"
ZONED = "def quote(weight, zone):\n    return 4 * zone + weight\n"
CHECKOUT = "from shipping import quote\n\nprint(quote(2))\n"


def report_on(head, base=None, **options):
    report = scan_change(head, base, config=ONLY, **options)
    assert not unverified(report)
    return report


def check(text, siblings=None, path="app.py"):
    lines = dedent(text).split("\n")
    expected = [f"{path}:{n}" for n, line in enumerate(lines, 1) if line.endswith("<<")]
    head = "\n".join(line.removesuffix("<<").rstrip() for line in lines)
    report = report_on({path: head}, siblings)
    assert sorted(places(report)) == sorted(expected), messages(report)
    return messages(report)


def test_arguments_that_do_not_fit():
    said = check(
        """
        def ship(box, /, speed, *, fragile=False): ...

        ship(1, 2, fragile=True)
        ship(1)  <<
        ship(1, 2, 3)  <<
        ship(1, 2, speed=3)  <<
        ship(1, 2, colour="red")  <<
        ship(*[1, 2])
        """
    )
    signature = " Its signature is `ship(box, /, speed, *, fragile=…)`."
    assert sorted(said) == [
        f"`ship` {what}.{signature}"
        for what in (
            "has no parameter `colour`",
            "is called without `speed`",
            "is given `speed` twice",
            "is given too many arguments",
        )
    ]


def test_constructors():
    check(
        """
        from abc import ABC, abstractmethod
        from dataclasses import dataclass
        from elsewhere import Model

        @dataclass
        class Point:
            x: int

        @dataclass
        class Row(Model):
            x: int

        class Store(ABC):
            @abstractmethod
            def put(self): ...

        class Shelf(Store): ...

        class Loose:
            @abstractmethod
            def put(self): ...

        Point(x=1, y=2)  <<
        Row(x=1, y=2)
        Shelf()  <<
        Loose()
        """
    )


def test_a_decorator_hides_a_signature_unless_it_is_known_to_keep_it():
    check(
        """
        from functools import cache
        import torch
        from elsewhere import inject

        @cache
        def rate(zone): ...

        @torch.no_grad()
        def score(batch): ...

        @inject
        def save(connection, row): ...

        score(1, 2)  <<
        save(1)
        rate(1)
        """
    )


def test_a_subclass_or_a_host_may_take_the_call():
    check(
        """
        class Job:
            def run(self): ...
            def stop(self): ...
            def start(self):
                self.run(1)
                self.stop(1)  <<

        class Batch(Job):
            def run(self, size): ...

        class Logged:
            def __init__(self, name):
                super().__init__(name)
        """
    )


def test_results():
    check(
        """
        def split(text):
            if not text:
                return None
            return text[0], text[1], text[2]

        def bounds(wide):
            if wide:
                return 1, 2, 3
            return 1, 2

        a, b = split("abc")  <<
        a, b, c = split("abc")
        a, *rest = split("abc")
        a, b = bounds(False)
        """
    )


def test_coroutines():
    check(
        """
        import asyncio

        async def load(): ...
        async def count(): ...
        async def ready(): ...
        async def rows():
            yield 1

        async def main():
            load()  <<
            total = count()  <<
            print(total + 1)
            if ready():  <<
                asyncio.sleep(1)  <<
            later = load()
            await asyncio.gather(later, load())
            rows()
            return load()
        """
    )


def test_members():
    said = check(
        """
        from elsewhere import Widget

        class Cart:
            def __init__(self):
                self.items = []
            def show(self):
                print(self.item)  <<
                print(self.heading, self.owner)
                if hasattr(self, "note"):
                    print(self.note)

        class Gift(Cart):
            heading = "Gift"

        class Panel(Widget):
            def show(self):
                return self.width

        class Bag:
            def __init__(self, **fields):
                self.__dict__.update(fields)
            def show(self):
                return self.size

        def claim(cart):
            cart.owner = "me"
        """
    )
    assert said == ["`Cart` has no `item`. The nearest real name is `items`."]


def test_a_namesake_on_an_unrelated_class_supplies_nothing():
    other = {"bill.py": "class Bill:\n    def __init__(self):\n        self.total = 1\n"}
    check("class Cart:\n    def show(self):\n        return self.total  <<\n", other)


def test_code_that_expects_the_error():
    check(
        """
        import pytest

        class Cart:
            def add(self, item): ...

        def test_misuse():
            with pytest.raises(TypeError):
                Cart().add()
            try:
                Cart().remove()
            except AttributeError:
                pass
        """,
        path="tests/test_cart.py",
    )


def test_every_user_left_behind_is_named_at_the_edit():
    base = {"shipping.py": QUOTE, "checkout.py": CHECKOUT, "basket.py": "\n" + CHECKOUT}
    report = report_on({"shipping.py": "import os\n" + ZONED}, base)
    assert places(report) == ["shipping.py:2"]
    assert messages(report)[0].endswith("This edit breaks `basket.py:4`, `checkout.py:3`.")


@pytest.mark.parametrize(
    ("before", "after", "use", "rule"),
    [
        ("def f(): ...", "async def f(): ...", "f()", "unawaited-call"),
        ("def f():\n    return 1, 2", "def f():\n    return 1, 2, 3", "a, b = f()", "broken-call"),
        ("def f(a=1): ...", "def f(a): ...", "f()", "broken-call"),
        ("class f:\n    a = 1", "class f:\n    b = 1", "print(f.a)", "removed-member"),
        (
            "class f:\n    def __init__(self):\n        self.a = 1",
            "class f:\n    def __init__(self):\n        self.b = 1",
            "print(f().a)",
            "removed-member",
        ),
        (
            "class g:\n    a = 1\nclass f(g): ...",
            "class g:\n    a = 1\nclass f: ...",
            "print(f().a)",
            "removed-member",
        ),
    ],
)
def test_ways_to_break_an_untouched_file(before, after, use, rule):
    base = {"lib.py": before + "\n", "app.py": f"from lib import f\n\n{use}\n"}
    (finding,) = report_on({"lib.py": after + "\n"}, base).analysis.findings
    assert (finding.rule, finding.path) == (rule, "lib.py")
    assert "`app.py:3`" in finding.message


def test_an_old_fault_is_not_blamed_on_a_change_that_moves_or_rewrites_it():
    base = {"shipping.py": ZONED, "checkout.py": CHECKOUT}
    assert not places(report_on({"checkout.py": CHECKOUT.replace("2", "3")}, base))
    assert not places(report_on({"till.py": CHECKOUT, "checkout.py": "x = 1\n"}, base))


@pytest.mark.parametrize(
    "comment",
    ["# type: ignore[call-arg]", "# ty: ignore", "# pylint: disable=no-value-for-parameter"],
)
def test_a_suppression_counts_only_where_it_stood_on_the_base(comment):
    waived = CHECKOUT.replace("))\n", f"))  {comment}\n")
    assert not places(report_on({"shipping.py": ZONED}, {"shipping.py": QUOTE, "a.py": waived}))
    assert places(report_on({"a.py": waived}, {"shipping.py": ZONED})) == ["a.py:3"]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("latin-1"),
        lambda text: text.replace("\n", "\r\n").rstrip().encode(),
    ],
)
def test_files_as_people_save_them(save):
    use = 'from shipping import \\\n    quote\n\nprint("é", quote(2))\n'
    base = {"shipping.py": save(QUOTE), "checkout.py": save(use)}
    (said,) = messages(report_on({"shipping.py": save(ZONED)}, base))
    assert said.endswith("This edit breaks `checkout.py:4`.")


@pytest.mark.parametrize("root", ["", "src/", "libs/shop/", "libs/shop/src/"])
def test_layouts(root):
    base = {
        f"{root.removesuffix('src/')}pyproject.toml": "[project]\nname = 'shop'\n",
        f"{root}shop/__init__.py": "from .shipping import quote\n",
        f"{root}shop/shipping.py": QUOTE,
        "tools/report.py": "import shop\n\nprint(shop.quote(2))\n",
    }
    (said,) = messages(report_on({f"{root}shop/shipping.py": ZONED}, base))
    assert said.endswith("`tools/report.py:3`.")


def test_a_script_means_the_module_beside_it():
    base = {"shipping.py": ZONED, "demo/shipping.py": QUOTE}
    assert not places(report_on({"demo/checkout.py": CHECKOUT}, base))


def test_a_decorator_of_the_repository_is_read():
    check(
        """
        from functools import lru_cache, wraps

        def timed(name):
            def decorate(function):
                @wraps(function)
                def wrapper(*args, **kwargs):
                    return function(*args, **kwargs)
                return wrapper
            return decorate

        def listed(function):
            HANDLERS.append(function)
            return function

        def retry(function):
            def wrapper(*args, **kwargs):
                kwargs.pop("attempts", None)
                return function(*args, **kwargs)
            return wrapper

        @timed("load")
        def load(path): ...
        @listed
        def save(path): ...
        @lru_cache(maxsize=2)
        def rate(zone): ...
        @retry
        def send(mail): ...

        load()  <<
        save()  <<
        rate()  <<
        send(1, attempts=2)
        """
    )


def test_a_library_base_may_supply_members_but_not_those_of_the_attributes():
    check(
        """
        from torch import nn

        class Options:
            depth = 1
            def scaled(self, factor): ...

        class Logged:
            def log(self): ...

        class Net(Logged, nn.Module):
            def __init__(self, options: Options):
                super().__init__(device=0)
                self.options = options
            def forward(self):
                self.options.scaled()  <<
                self.log(1)  <<
                print(self.options.width)  <<
                return self.training, super().parameters()

        class Other(nn.Module, Logged):
            def forward(self):
                self.log(1)

        class Plain(nn.Module): ...

        Alias = Plain

        class Aliased(Alias):
            def forward(self):
                return self.training

        Plain(1).to("cpu")
        """
    )


def test_calls_that_name_no_function():
    check(
        """
        class Runner:
            def __init__(self, name): ...
            def __call__(self, code): ...
            def version(): ...
            @classmethod
            def default(cls):
                return cls()  <<

        def use(runner: Runner):
            runner("a")
            runner("a", {})  <<
            print(runner.version())  <<
        """
    )


def test_a_pydantic_model_discards_an_unknown_field():
    said = check(
        """
        from pydantic import BaseModel, ConfigDict

        class Limits(BaseModel):
            size: int = 1

        class Open(BaseModel):
            model_config = ConfigDict(extra="allow")

        Limits(sizes=2)  <<
        Open(sizes=2).sizes
        """
    )
    assert said == ["`Limits` has no field `sizes`."]


def test_members_that_come_from_outside_the_class():
    check(
        """
        import ray
        from typing import TypedDict

        @ray.remote
        class Worker:
            def run(self):
                return self.rank  <<

        class Extension:
            def reload(self):
                self.model.load(self.device)

        class Meta(type):
            def describe(cls):
                return cls.fields

        class Group(TypedDict):
            size: int

        def start(group: Group):
            group.append(Worker.options(cpus=1).remote())
        """
    )


def test_members_that_only_look_defined():
    check(
        """
        class Names:
            first = "a"
            def __init__(self): ...
            def count(self, key):
                self.calls += 1  <<
                self.__reset()  <<
                return self.__dict__[key], self.second  <<
        """
    )


def test_tests_in_a_folder_called_data_are_users_and_fixtures_are_not():
    base = {"shipping.py": QUOTE, "tests/data/test_a.py": CHECKOUT, "tests/data/b.py": CHECKOUT}
    (said,) = messages(report_on({"shipping.py": ZONED}, base))
    assert said.endswith("This edit breaks `tests/data/test_a.py:3`.")


def test_a_namesake_casts_no_doubt_on_a_module_that_is_imported_by_its_full_name():
    base = {"shop/__init__.py": "", "shop/post/service.py": ZONED, "shop/till/tax/service.py": ""}
    use = CHECKOUT.replace("shipping", "shop.post.service") + "import shop.till.tax.service\n"
    assert places(report_on({"shop/till/service.py": use}, base)) == ["shop/till/service.py:3"]


def test_a_registry_does_not_lend_its_annotations_to_what_it_holds():
    check(
        """
        from collections.abc import Callable

        class Plugin:
            def __init__(self, name): ...

        def register(name) -> Callable[[Callable[[int], int]], Callable[[int], int]]:
            def add(function):
                return function
            return add

        def register_class(name) -> Callable[[type[Plugin]], type[Plugin]]: ...

        @register("double")  # type: ignore
        def double(value): ...

        @register(
            "halve"
        )
        def halve(value): ...

        @register_class("csv")
        class Csv:
            def rows(self): ...

        double(value=1), halve(value=1), Csv().rows()
        double(number=1)  <<
        """
    )


def test_a_stand_in_has_members_that_the_real_class_lacks():
    real = (
        "class Queue: ...\n\nclass Shop:\n    def __init__(self):\n        self.queue = Queue()\n"
    )
    check(
        """
        from shop import Shop

        class FakeQueue:
            def __init__(self):
                self.calls = 0

        def test_it(shop: Shop):
            assert shop.queue.calls == 0
            assert shop.open  <<
        """,
        {"shop.py": real},
        path="tests/test_shop.py",
    )


@pytest.mark.parametrize("names", ["quote as rate", "(\n    quote as rate,\n)"])
def test_a_caller_that_renames_its_import_is_found(names):
    base = {"shipping.py": QUOTE, "checkout.py": f"from shipping import {names}\n\nrate(2)\n"}
    assert places(report_on({"shipping.py": ZONED}, base)) == ["shipping.py:1"]


def test_a_truth_test_gives_no_member():
    check(
        """
        class Box:
            size = 1

        def measure(box: Box | None):
            if box:
                print(box.size)
                print(box.length)  <<
        """
    )


def test_an_attribute_hides_a_method_and_new_may_make_anything():
    check(
        """
        class Job:
            def __init__(self, run):
                self.run = run
            def run(self): ...
            def stop(self): ...

        class Factory:
            def __new__(cls):
                return Job(print)

        Job(print).run(1)
        Job(print).stop(1)  <<
        Factory().stop()
        """
    )
