"""The names that every module of a crate sees: other crates, the prelude and primitive types."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from oxidec.resolve.defs import Crate, Def
from oxidec.resolve.scopes import MACROS, PRIMITIVES, TYPES, Binding, Gap, Outside, Scope

CrateSource = Callable[[], Crate | Outside]
"""Loads a crate, which happens only when a path first names it."""

_PRIMITIVE_BINDINGS = {name: Binding(primitive) for name, primitive in PRIMITIVES.items()}
_PRIMITIVE_BINDINGS["f128"] = Binding(Outside("the type `f128`"))


def outside_crate(name: str) -> Outside:
    return Outside(f"the outside crate `{name}`", is_crate=True)


class Preludes:
    def __init__(self, crate: Crate, sources: dict[str, CrateSource]) -> None:
        self.crate = crate
        self.sources = sources
        self.standard: Def | None = None
        """The root of the crate that supplies the prelude."""
        self.macro_use: list[Scope] = []
        self.macro_gap: Gap | None = None
        """Set by `#[macro_use]` on a crate that we cannot see into."""
        self._crates: dict[str, Binding] = {}
        self._prelude: Scope | None = None

    def crate_named(self, name: str) -> Binding | None:
        binding = self._crates.get(name)
        if binding is None and name in self.sources:
            found = self.sources[name]()
            if isinstance(found, Crate):
                self.crate.depend_on(found)
            binding = Binding(found.root if isinstance(found, Crate) else found)
            self._crates[name] = binding
        return binding

    def add_crate(self, name: str, binding: Binding) -> None:
        """An `extern crate` at the root names its crate for every module."""
        self._crates[name] = Binding(binding.res)

    def crate_names(self) -> Iterable[str]:
        return [*self.sources, *self._crates]

    @property
    def prelude(self) -> Scope | None:
        """`prelude::v1`. It is absent only while the crate that defines it is being read."""
        if self._prelude is None:
            scope = self.standard.scope if self.standard else None
            for name in ("prelude", "v1"):
                binding = scope.item(name, TYPES) if scope else None
                scope = binding.res.scope if binding and type(binding.res) is Def else None
            self._prelude = scope
        return self._prelude

    def scopes(self, namespace: int) -> list[Scope]:
        scopes = [self.prelude] if self.prelude else []
        if namespace == MACROS and self.standard is not None:
            return [*self.macro_use, *scopes, self.standard.scope]
        return scopes

    def built_in(self, name: str, namespace: int) -> Binding | None:
        return _PRIMITIVE_BINDINGS.get(name) if namespace == TYPES else None
