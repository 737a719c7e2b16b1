"""Python calls that their callee cannot take."""

from tests.detectors.rules.symbols.python_misfits import check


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
