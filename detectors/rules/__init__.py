"""The catalogue of rules and kinds of fact. Each family has a folder, and none imports another."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from detectors.fact_kind import FactKind
from detectors.model import Category, Vector
from detectors.rule import Rule


@cache
def rules() -> Mapping[str, Rule]:
    """Every rule by id, in the order of the categories."""
    order = list(Category)
    found = (each for each in _declared() if isinstance(each, Rule))
    return {rule.id: rule for rule in sorted(found, key=lambda rule: order.index(rule.category))}


@cache
def fact_kinds() -> Mapping[str, FactKind]:
    """Every kind of fact by id, in the order of the vectors."""
    order = list(Vector)
    found = [each for each in _declared() if isinstance(each, FactKind)]
    found.sort(key=lambda kind: (order.index(kind.vector), -kind.weight, kind.id))
    return {kind.id: kind for kind in found}


@cache
def _declared() -> tuple[Rule | FactKind, ...]:
    """Both are configured under `rules`, so they share one set of ids."""
    found: dict[str, Rule | FactKind] = {}
    for module in pkgutil.walk_packages(__path__, f"{__name__}."):
        for each in vars(import_module(module.name)).values():
            if isinstance(each, Rule | FactKind) and found.setdefault(each.id, each) is not each:
                raise ValueError(f"the id {each.id} is declared twice")
    return tuple(found.values())
