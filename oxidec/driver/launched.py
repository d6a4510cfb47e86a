"""The instances of generic kernels that host code names.

It follows the user's own functions with their generic arguments put in, and lowers nothing. So it
also finds the launches of a `main` that cannot be compiled.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from oxidec.driver.analysis import Analysis, has_body
from oxidec.mir.build import mir_built
from oxidec.mir.instance import BrokenItem, Instance, resolve_instance
from oxidec.mir.layout import LayoutError
from oxidec.mir.thir_walk import subexpressions
from oxidec.resolve.defs import Def, DefKind
from oxidec.simt.kernels import is_kernel
from oxidec.support.limits import INSTANTIATION_DEPTH
from oxidec.typeck import thir
from oxidec.typeck import ty as types
from oxidec.typeck.body import thir_body
from oxidec.typeck.collect import generics_of, typeck_root

_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN)
_UNSETTLED = types.HAS_ERROR | types.HAS_PARAM | types.HAS_INFER


def launched_instances(analysis: Analysis) -> list[Instance]:
    found: dict[Instance, None] = {}
    pending = [(_only_instance(each), 0) for each in analysis.definitions if _is_root(each)][::-1]
    while pending:
        caller, depth = pending.pop()
        if depth > INSTANTIATION_DEPTH:
            break
        for callee in _generic_callees(caller):
            if callee not in found:
                found[callee] = None
                pending += [] if is_kernel(callee.definition) else [(callee, depth + 1)]
    kernels = [instance for instance in found if is_kernel(instance.definition)]
    return [kernel for kernel in kernels if not any(map(_has_broken_closure, kernel.args))]


def _has_broken_closure(term: types.Term) -> bool:
    """A closure is inferred with its function, so it cannot be compiled unless that can."""
    if type(term) is types.Closure:
        root = typeck_root(term.definition)
        if root.has_errors or thir_body(root).has_errors or mir_built(root).has_errors:
            return True
    return any(map(_has_broken_closure, term.args))


def _is_root(definition: Def) -> bool:
    return (
        definition.kind in _FUNCTIONS
        and has_body(definition)
        and not is_kernel(definition)
        and not generics_of(definition).requires_monomorphization
    )


def _only_instance(function: Def) -> Instance:
    return Instance.of(function, (types.ERASED,) * len(generics_of(function).params))


def _generic_callees(caller: Instance) -> Iterator[Instance]:
    for named in _functions_in(caller.definition):
        is_plain = named.definition.crate.is_library and named.definition.kind is DefKind.FN
        if is_plain or not named.args or named.flags & (types.HAS_ERROR | types.HAS_INFER):
            continue
        with suppress(BrokenItem, LayoutError):
            function = caller.monomorphize(named)
            callee = None if function.flags & _UNSETTLED else resolve_instance(function)
            if callee and callee.kind == "item" and _is_users_generic(callee.definition):
                yield callee


def _is_users_generic(function: Def) -> bool:
    return not function.crate.is_library and generics_of(function).requires_monomorphization


def _functions_in(owner: Def) -> Iterator[types.FnDef]:
    pending = [thir_body(owner).value]
    while pending:
        expr = pending.pop()
        if type(expr) is thir.FnItem and type(expr.ty) is types.FnDef:
            yield expr.ty
        elif type(expr) is thir.ClosureExpr:
            pending.append(thir_body(expr.definition).value)
        pending += subexpressions(expr)
