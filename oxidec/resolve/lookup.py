"""Finds what a name or a path means, following imports on demand.

An import is resolved when a lookup first meets it, and is invisible to the lookups that its own
path needs; that is all that cycles take. While item macros are still being expanded, answers are
provisional: nothing is remembered past a round, and no gap excuses a missing name.

This module reports no errors and marks nothing as used.
"""

from __future__ import annotations

from collections.abc import Callable

from oxidec.diagnostics.suggest import closest
from oxidec.parser.ast import Ident
from oxidec.parser.tokens import DOLLAR_CRATE
from oxidec.resolve.defs import UNRESOLVED, Def, DefKind
from oxidec.resolve.preludes import Preludes
from oxidec.resolve.scopes import (
    MACROS,
    NAMESPACES,
    TYPES,
    Binding,
    Bindings,
    Gap,
    Import,
    Outside,
    Scope,
    is_at_least,
    is_trait,
    narrower,
)
from oxidec.support.node import Node

_NOTHING: Bindings = (None, None, None)
_HAS_SCOPE = (DefKind.MODULE, DefKind.ENUM, DefKind.TRAIT)
_ROOT_WORDS = frozenset(("self", "super", "crate", DOLLAR_CRATE))

FirstSegment = Callable[[Ident, int], Binding | None]


class Walk(Node):
    """How far a path leads: `trail` has a binding for each leading segment that was found.

    If it stops short, the next segment is missing from the module that the trail ends in, or is
    relative to the type that it ends in. After a gap, every segment is that gap.
    """

    trail: list[Binding]
    is_complete: bool

    @property
    def binding(self) -> Binding | None:
        return self.trail[-1] if self.is_complete else None


def scope_of(binding: Binding | None) -> Scope | None:
    res = binding.res if binding else None
    return res.scope if type(res) is Def and res.kind in _HAS_SCOPE else None


def dollar_crate_root(ident: Ident) -> Def | None:
    """The root of the crate whose macro first wrote this `$crate`."""
    context = ident.span.context
    while context is not None and context.parent is not None:
        context = context.parent
    macro = context.expansion.definition if context else None
    return macro.crate.root if type(macro) is Def else None


class Names:
    def __init__(self, preludes: Preludes) -> None:
        self.preludes = preludes
        self.is_settled = True
        self.admits_gaps = False
        """Lets gaps count before everything is settled, for calls that nothing else can serve."""
        self._provisional: list[Import] = []
        self._absences: list[tuple[dict[str, Binding | None], str]] = []
        self._active: set[Import] = set()
        self._failing: set[Import] = set()
        """Imports that failed while another was active, perhaps only for that reason."""

    def forget_provisional(self) -> None:
        for entry in self._provisional:
            entry.bindings = None
        self._provisional.clear()

    def forget_answers(self) -> None:
        """Drops remembered absences, after failed imports have been given placeholders."""
        for memo, name in self._absences:
            memo.pop(name, None)
        self._absences.clear()

    # One name

    def member(self, scope: Scope, name: str, namespace: int) -> Binding | None:
        """What `scope` itself declares or imports as `name`, however private."""
        memo = scope.memo[namespace]
        if name in memo:
            return memo[name]
        is_final = self.is_settled and not self._active
        for glob in scope.globs if is_final else ():
            # Many modules share `use super::*`, so the parent's answer is worth remembering.
            if (target := self.glob_target(glob)) and target.owner is scope.module.parent:
                self.member(target, name, namespace)
        binding = self._member(scope, name, namespace, {})
        if is_final:
            memo[name] = binding
            if binding is None and (scope.imports or scope.globs):
                self._absences.append((memo, name))
        return binding

    def _member(
        self, scope: Scope, name: str, namespace: int, seen: dict[Scope, Binding | None]
    ) -> Binding | None:
        if binding := scope.item(name, namespace):
            return binding
        if name in scope.memo[namespace]:
            return scope.memo[namespace][name]
        guess = None
        for entry in scope.imports.get(name, ()):
            if binding := self.import_bindings(entry)[namespace]:
                if not binding.is_gap:
                    return binding
                guess = binding
        if guess or not scope.globs:
            return guess
        if scope not in seen:
            seen[scope] = None
            seen[scope] = self._through_globs(scope, name, namespace, seen)
        return seen[scope]

    def _through_globs(
        self, scope: Scope, name: str, namespace: int, seen: dict[Scope, Binding | None]
    ) -> Binding | None:
        best = None
        for glob in scope.globs:
            target = self.glob_target(glob)
            source = self._member(target, name, namespace, seen) if target else None
            if source is None or not scope.module.can_see(source.visibility):
                continue
            offer = _imported(source, glob)
            if best is None or best.is_gap:
                best = offer
            elif offer.res is best.res:
                best = best if is_at_least(best.visibility, offer.visibility) else offer
            elif not offer.is_gap:
                best.rival = offer
        return best

    def lexical(self, scope: Scope, name: str, namespace: int) -> Binding | None:
        """Looks through the enclosing blocks, the module and the preludes."""
        current: Scope | None = scope
        while current is not None:
            if binding := self.member(current, name, namespace):
                return binding
            current = current.parent
        return self.prelude(name, namespace)

    def prelude(self, name: str, namespace: int) -> Binding | None:
        preludes = self.preludes
        if namespace == TYPES and (binding := preludes.crate_named(name)):
            return binding
        for scope in preludes.scopes(namespace):
            binding = self.member(scope, name, namespace)
            if binding and binding.visibility is None:
                return binding
        return preludes.built_in(name, namespace)

    # Missing names

    def gap(self, scope: Scope, name: str | None = None) -> Gap | None:
        """Why `scope` may lack a name that is really there.

        A library module that is marked incomplete excuses only `name`, when a path asks for it
        directly and it is no near miss.
        """
        if not (self.is_settled or self.admits_gaps):
            return None
        if scope.gap is not None and scope.owner.crate.is_library:
            if name is None or closest(name, self.names_in(scope, *NAMESPACES)):
                return None
            return Outside(f"`{scope.owner.path}::{name}`")
        for reached in self._glob_closure(scope):
            if reached.gap is not None and not reached.owner.crate.is_library:
                return reached.gap
            for glob in reached.globs:
                target = self.import_bindings(glob)[TYPES]
                if target and target.is_gap and scope.module.can_see(glob.visibility):
                    return target.res if type(target.res) is Outside else UNRESOLVED
        return None

    def lexical_gap(self, scope: Scope) -> Binding | None:
        current: Scope | None = scope
        while current is not None:
            if gap := self.gap(current):
                return Binding(gap)
            current = current.parent
        return None

    # All names

    def _glob_closure(self, scope: Scope) -> list[Scope]:
        reached, seen = [scope], {scope}
        for current in reached:
            for glob in current.globs:
                target = self.glob_target(glob)
                if target is not None and target not in seen:
                    seen.add(target)
                    reached.append(target)
        return reached

    def names_in(self, scope: Scope, *namespaces: int) -> list[str]:
        """Every name that `member` might find in those namespaces, and perhaps a few more."""
        names: dict[str, None] = {}
        for reached in self._glob_closure(scope):
            for namespace in namespaces:
                names.update(dict.fromkeys(reached.item_names(namespace)))
            names.update(dict.fromkeys(reached.imports))
        names.pop("_", None)
        return list(names)

    def traits_in(self, scope: Scope) -> list[Binding]:
        """The traits that `scope` declares or imports, and the gaps that may be traits."""
        if scope.traits is None:
            scope.traits = self._gather_traits(scope, {scope})
        return scope.traits

    def _gather_traits(self, scope: Scope, seen: set[Scope]) -> list[Binding]:
        found = scope.own_traits()
        for name, entries in scope.imports.items():
            for entry in entries:
                binding = self.import_bindings(entry)[TYPES]
                if binding and (is_trait(binding) or _may_be_trait(binding, name)):
                    found.append(binding)
        for glob in scope.globs:
            target = self.glob_target(glob)
            if target is None:
                binding = self.import_bindings(glob)[TYPES]
                found += (
                    [_imported(binding, glob)] if binding and _may_be_trait(binding, "*") else []
                )
            elif target not in seen:
                seen.add(target)
                found += [
                    _imported(source, glob)
                    for source in self._gather_traits(target, seen)
                    if scope.module.can_see(source.visibility) and not self._hidden(source, scope)
                ]
        return found

    def _hidden(self, source: Binding, scope: Scope) -> bool:
        """Whether `scope` gives another meaning to the name by which a glob offers a trait."""
        while source.via is not None and source.via.name is None and source.source is not None:
            source = source.source
        if type(source.res) is not Def:
            return False
        name = source.via.name.name if source.via and source.via.name else source.res.name
        if name == "_" or not (name in scope.imports or scope.item(name, TYPES)):
            return False
        winner = self.member(scope, name, TYPES)
        return winner is not None and winner.res is not source.res

    # Paths

    def walk(
        self, path: list[Ident], is_global: bool, namespace: int, scope: Scope, first: FirstSegment
    ) -> Walk:
        """Follows `path`, whose last segment is in `namespace`. `first` looks up a plain name."""
        trail: list[Binding] = []
        last = len(path) - 1
        for position, ident in enumerate(path):
            wanted = namespace if position == last else TYPES
            if ident.name in _ROOT_WORDS and wanted == TYPES:
                binding = self._root_word(path, position, trail, scope)
            elif trail:
                binding = self._step(trail[-1], ident.name, wanted)
            elif is_global:
                binding = self.preludes.crate_named(ident.name) if wanted == TYPES else None
            else:
                binding = first(ident, wanted)
            if binding is None:
                return Walk(trail, False)
            trail.append(binding)
        return Walk(trail, True)

    def _root_word(
        self, path: list[Ident], position: int, trail: list[Binding], scope: Scope
    ) -> Binding | None:
        word = path[position].name
        module: Def | None = None
        if word == "super":
            if all(earlier.name in ("self", "super") for earlier in path[:position]):
                inner = trail[-1].res if trail else scope.module
                module = inner.parent.module if type(inner) is Def and inner.parent else None
        elif position == 0:
            module = scope.module if word == "self" else scope.module.crate.root
            if word == DOLLAR_CRATE:
                module = dollar_crate_root(path[0]) or module
                self.preludes.crate.depend_on(module.crate)
        return Binding(module) if module else None

    def _step(self, container: Binding, name: str, namespace: int) -> Binding | None:
        res = container.res
        if type(res) is not Def:
            return Binding(res) if container.is_gap else None
        if res.unsupported is not None:
            return Binding(Outside(res.unsupported))
        if res.kind not in _HAS_SCOPE:
            return None
        if binding := self.member(res.scope, name, namespace):
            return binding
        if res.kind is not DefKind.MODULE or any(
            self.member(res.scope, name, n) for n in NAMESPACES
        ):
            return None
        gap = self.gap(res.scope, name)
        return Binding(gap) if gap else None

    # Imports

    def glob_target(self, glob: Import) -> Scope | None:
        target = self.import_bindings(glob)[TYPES]
        scope = scope_of(target)
        return None if scope is None or scope.owner.kind is DefKind.TRAIT else scope

    def import_bindings(self, entry: Import) -> Bindings:
        if entry.bindings is not None:
            return entry.bindings
        if entry in self._active or entry in self._failing:
            return _NOTHING
        bindings = _bind(entry, self.import_walks(entry))
        if any(bindings):
            entry.bindings = bindings
            self._failing.clear()
            if not self.is_settled:
                self._provisional.append(entry)
        elif self._active:
            self._failing.add(entry)
        else:
            self._failing.clear()
            entry.bindings = _NOTHING if self.is_settled else None
        return bindings

    def import_walks(self, entry: Import) -> list[Walk]:
        """Follows an import's path in each namespace that it can bind, as if it were absent."""
        scope = entry.scope

        def first(ident: Ident, namespace: int) -> Binding | None:
            if namespace == MACROS and (macro := entry.macros.find(ident.name)):
                return Binding(macro, macro.visibility)
            if binding := self.lexical(scope, ident.name, namespace):
                return binding
            return self.lexical_gap(scope) if namespace == TYPES and len(entry.path) > 1 else None

        known, entry.bindings = entry.bindings, None
        self._active.add(entry)
        namespaces = (TYPES,) if entry.is_type_only else NAMESPACES
        walks = [self.walk(entry.path, entry.is_global, n, scope, first) for n in namespaces]
        self._active.remove(entry)
        entry.bindings = known
        return walks


def _may_be_trait(binding: Binding, name: str) -> bool:
    """What the library lacks counts only if it is named as a trait is, lest it excuse typos."""
    if type(binding.res) is not Outside:
        return False
    if binding.res.is_crate:
        return not name.islower() and name not in ("Result", "Error")
    if name == "*":
        return binding.res.feature.endswith("prelude`")
    return name == "_" or name.endswith("Ext") or name.startswith(("AsRaw", "AsFd", "IntoRaw"))


def _imported(source: Binding, entry: Import) -> Binding:
    visibility = narrower(entry.visibility, source.visibility)
    return Binding(source.res, visibility, entry.span, entry, source, source.rival)


def _bind(entry: Import, walks: list[Walk]) -> Bindings:
    """A private meaning is left out, unless it is the only one: then it is reported."""
    sources = [walk.binding for walk in walks] + [None] * (len(NAMESPACES) - len(walks))
    if entry.name is None:
        target = sources[TYPES]
        if target and type(target.res) is Def and target.res.unsupported is not None:
            target = Binding(Outside(target.res.unsupported))
        return (target, None, None)
    viewer = entry.scope.module
    visible = [
        source if source and viewer.can_see(source.visibility) else None for source in sources
    ]
    if any(visible):
        return tuple(source and _imported(source, entry) for source in visible)
    return tuple(
        source and Binding(source.res, entry.visibility, entry.span, entry) for source in sources
    )
