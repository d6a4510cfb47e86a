"""Queries: functions of a definition, computed once and remembered on it."""

from __future__ import annotations

from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, TypeVar

from oxidec.resolve.defs import Def

if TYPE_CHECKING:
    from oxidec.typeck.ty import Term

T = TypeVar("T")

_RUNNING = object()


class QueryCycle(Exception):
    """A query needed its own result. Whoever can explain that to the user catches it."""

    def __init__(self, name: str, definition: Def) -> None:
        super().__init__(f"{name} of {definition.path} depends on itself")
        self.name = name
        self.definition = definition


def query(compute: Callable[[Def], T]) -> Callable[[Def], T]:
    name = compute.__name__

    @wraps(compute)
    def lookup(definition: Def) -> T:
        memo = definition.memo
        if name in memo:
            known: T = memo[name]
            if known is _RUNNING:
                raise QueryCycle(name, definition)
            return known
        memo[name] = _RUNNING
        try:
            result = memo[name] = compute(definition)
        except BaseException:
            del memo[name]
            raise
        return result

    return lookup


class Providers:
    """What types need from later phases, each of which fills in its part when imported."""

    hidden_type: Callable[[Def], Term]
    """The type that a function's body gives to its `impl Trait`, with regions erased."""

    eval_const: Callable[[Def, tuple[Term, ...]], Term | None]
    """A constant's value as a term: `ERROR` once reported, `None` while it is too generic."""


providers = Providers()
