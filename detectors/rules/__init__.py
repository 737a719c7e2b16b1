"""The catalogue. Each family of rules has a folder, and none imports another."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from detectors.model import Category
from detectors.rule import Rule


@cache
def rules() -> Mapping[str, Rule]:
    """Every rule by id, in the order of the categories."""
    found: dict[str, Rule] = {}
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        for value in vars(import_module(module.name)).values():
            if isinstance(value, Rule) and found.setdefault(value.id, value) is not value:
                raise ValueError(f"two rules have the id {value.id}")
    order = list(Category)
    return dict(sorted(found.items(), key=lambda item: order.index(item[1].category)))
