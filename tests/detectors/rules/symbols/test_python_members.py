"""Python members that their class does not have."""

from tests.detectors.rules.symbols.python_misfits import check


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
