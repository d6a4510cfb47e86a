"""Properties that a type allows, but that a constant value of it may be seen not to have.

`None::<Cell<u8>>` cannot be changed and `None::<Box<u8>>` needs no drop, whatever their types say.
Promotion and the checks on constants both go by the value where they can.
"""

from __future__ import annotations

from collections.abc import Callable

from oxidec.mir.thir_walk import subexpressions
from oxidec.mir.types import SCALAR_TYPES, has_destructor, is_union
from oxidec.resolve.defs import Def
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.body import thir_body
from oxidec.typeck.collect import trait_of
from oxidec.typeck.query import QueryCycle
from oxidec.typeck.traits import ParamEnv, is_freeze, needs_drop, param_env
from oxidec.typeck.ty import Adt, Ty


class Qualif(Node):
    in_type: Callable[[Ty, ParamEnv], bool]
    """Whether some value of the type has it."""
    in_constructor: Callable[[Ty], bool]
    """Whether a value of the type has it even if none of its fields does."""


def _is_unsafe_cell(ty: Ty) -> bool:
    return type(ty) is Adt and ty.head.lang == "unsafe_cell"


NEEDS_DROP = Qualif(needs_drop, has_destructor)
HAS_INTERIOR_MUTABILITY = Qualif(
    lambda ty, env: not is_freeze(ty, env), lambda ty: _is_unsafe_cell(ty) or is_union(ty)
)

_BUILT_FROM_PARTS = frozenset(
    [thir.TupleExpr, thir.ArrayExpr, thir.Repeat, thir.AdtExpr, thir.Ascribe]
)


def expr_has(qualif: Qualif, expr: thir.Expr, env: ParamEnv) -> bool:
    if type(expr.ty) in SCALAR_TYPES or not qualif.in_type(expr.ty, env):
        return False
    if type(expr) is thir.NamedConst or type(expr) is thir.InlineConst:
        return constant_has(qualif, expr.definition)
    if type(expr) is thir.Block and expr.tail is not None and expr.target is None:
        return expr_has(qualif, expr.tail, env)
    if type(expr) is thir.If and expr.otherwise is not None:
        return expr_has(qualif, expr.then, env) or expr_has(qualif, expr.otherwise, env)
    if type(expr) is thir.AdtExpr and qualif.in_constructor(expr.ty):
        return True
    if type(expr) in _BUILT_FROM_PARTS:
        return any(expr_has(qualif, part, env) for part in subexpressions(expr))
    return True


def constant_has(qualif: Qualif, definition: Def) -> bool:
    """A trait's constant may be overridden, so only its type speaks for it."""
    if trait_of(definition) is not None:
        return True
    if qualif not in definition.memo:
        definition.memo[qualif] = True  # The answer for a constant that is defined by itself.
        try:
            body = thir_body(definition)
        except QueryCycle:
            return True
        has_it = not body.has_errors and expr_has(qualif, body.value, param_env(definition))
        definition.memo[qualif] = has_it
    return bool(definition.memo[qualif])
