"""Ribs: the nested scopes of locals, generic parameters and labels, as a chain to the module.

Locals and labels are hygienic. A name matches only a declaration with the same syntax context;
but where the search passes the definition of the macro that wrote the name, it takes that macro's
mark off and goes on, and so sees what the macro's author saw.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import SyntaxContext
from oxidec.parser import ast
from oxidec.resolve.context import CrateContext, Site
from oxidec.resolve.defs import Def, DefKind, Local, SelfType
from oxidec.resolve.late import errors
from oxidec.resolve.scopes import ERROR_BINDING, TYPES, VALUES, Binding
from oxidec.support.node import Node

PLAIN = "plain"
SCOPE = "block with items"
ITEM = "item"
CLOSURE = "closure"
ASYNC_BLOCK = "`async` block"
CONSTANT = "constant"
REPEAT_COUNT = "constant that may name types, but not constants, that are generic"
CONCRETE_CONSTANT = "constant that may name nothing generic"
CONST_PARAM_TYPE = "type of a const parameter"
PARAM_DEFAULT = "default of a generic parameter"
LOOP = "loop"
LOOP_CONDITION = "loop condition"
LABELED_BLOCK = "labeled block"
ARGUMENT_TYPE = "argument type"
RETURN_TYPE = "return type"
IMPL_BOUNDS = "bounds of an `impl Trait`"
CONSTRAINT = "associated type constraint"
NO_IMPL_TRAIT = "place where `impl Trait` is not allowed"

CONSTANTS = (CONSTANT, REPEAT_COUNT, CONCRETE_CONSTANT)
BODY_EDGES = (ITEM, CLOSURE, ASYNC_BLOCK, *CONSTANTS)

LocalKey = tuple[str, SyntaxContext | None]


class Rib(Node):
    """`owner` is the innermost definition, and `trait` the one being implemented.

    `locals` keeps shadowed variables too, each with its number in order of declaration, and
    `macros` has the count at each `macro_rules!`. `subject` is a loop or labeled block, or for a
    default, the parameters that it may not name.
    """

    cx: CrateContext
    parent: Rib | None
    kind: str
    owner: Def
    site: Site
    trait: Def | None = None
    subject: Any = None
    generics: dict[str, Def | SelfType] | None = None
    locals: dict[LocalKey, list[tuple[int, Local]]] | None = None
    local_count: int = 0
    macros: dict[object, int] | None = None

    def inner(self, kind: str = PLAIN, owner: Def | None = None, subject: Any = None) -> Rib:
        return Rib(self.cx, self, kind, owner or self.owner, self.site, self.trait, subject)

    def outwards(self) -> Iterator[Rib]:
        rib: Rib | None = self
        while rib is not None:
            yield rib
            rib = rib.parent

    def declare_local(self, key: LocalKey, local: Local) -> None:
        if self.locals is None:
            self.locals = {}
        self.locals.setdefault(key, []).append((self.local_count, local))
        self.local_count += 1

    def declare_macro(self, macro: Def) -> None:
        if self.macros is None:
            self.macros = {}
        self.macros[macro] = self.local_count

    def names(self, namespace: int) -> list[str]:
        """The locals and generic parameters in scope, for suggestions."""
        found = []
        for rib in self.outwards():
            found += [n for n, p in (rib.generics or {}).items() if _is_in(p, namespace)]
            if namespace == VALUES:
                found += [name for name, _ in rib.locals or ()]
        return found


def module_rib(cx: CrateContext, site: Site) -> Rib:
    return Rib(cx, None, PLAIN, site.owner, site)


def find(start: Rib, ident: ast.Ident, namespace: int) -> tuple[Binding | None, Rib]:
    """The meaning of a plain name, usable from here or not, and the rib that gives it."""
    name, context = ident.name, ident.span.context
    rib = start
    while rib.parent is not None:
        if namespace == VALUES:
            declared = rib.locals
            if declared is not None and (entries := declared.get((name, context))):
                return Binding(entries[-1][1]), rib
            while context and rib.macros and context.expansion.definition in rib.macros:
                limit, context = rib.macros[context.expansion.definition], context.parent
                for number, local in reversed((declared or {}).get((name, context), [])):
                    if number < limit:
                        return Binding(local), rib
        if rib.generics and (param := rib.generics.get(name)) and _is_in(param, namespace):
            return Binding(param), rib
        if rib.kind is SCOPE and (binding := rib.cx.names.member(rib.site.scope, name, namespace)):
            return binding, rib
        rib = rib.parent
    return rib.cx.names.lexical(rib.site.scope, name, namespace), rib


def find_usable(start: Rib, ident: ast.Ident, namespace: int) -> Binding | None:
    """As `find`, but a local or parameter that is out of reach is reported."""
    binding, home = find(start, ident, namespace)
    if binding is None:
        return None
    res = binding.res
    problem = None
    if type(res) is Local:
        if res.owner is not start.owner:
            problem = _local_out_of_reach(ident, res, start, home)
    elif home.generics and res is home.generics.get(ident.name):
        problem = parameter_out_of_reach(ident, home.generics[ident.name], start, home)
    if problem is None:
        return binding
    start.cx.emit(problem)
    return ERROR_BINDING


def _is_in(param: Def | SelfType, namespace: int) -> bool:
    if isinstance(param, SelfType):
        return namespace == TYPES or param.owner.kind is DefKind.IMPL
    return param.kind is (DefKind.TYPE_PARAM if namespace == TYPES else DefKind.CONST_PARAM)


def _between(start: Rib, home: Rib) -> Iterator[Rib]:
    for rib in start.outwards():
        if rib is home:
            return
        yield rib


def _local_out_of_reach(ident: ast.Ident, local: Local, start: Rib, home: Rib) -> Diagnostic | None:
    kinds = [rib.kind for rib in _between(start, home)]
    if any(kind in CONSTANTS for kind in kinds):
        return errors.local_in_constant(ident, local)
    return errors.local_in_inner_item(ident) if ITEM in kinds else None


def parameter_out_of_reach(
    ident: ast.Ident | ast.Lifetime, param: Def | SelfType, start: Rib, home: Rib
) -> Diagnostic | None:
    is_const = type(param) is Def and param.kind is DefKind.CONST_PARAM
    for rib in _between(start, home):
        kind = rib.kind
        if kind is ITEM:
            return errors.parameter_of_outer_item(ident, param)
        if kind is PARAM_DEFAULT and param in rib.subject:
            return errors.parameter_not_yet_declared(ident)
        if kind is CONST_PARAM_TYPE and _is_generic(param):
            return errors.generic_const_parameter_type(ident)
        if (kind is CONCRETE_CONSTANT or (kind is REPEAT_COUNT and is_const)) and _is_generic(
            param
        ):
            return errors.parameter_in_const_operation(ident)
    return None


def _is_generic(param: Def | SelfType) -> bool:
    if not isinstance(param, SelfType) or param.owner.kind is DefKind.TRAIT:
        return True
    return any(type(p) is not ast.LifetimeParam for p in param.owner.node.generics.params)
