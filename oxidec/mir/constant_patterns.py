"""Replaces the constants in a pattern by the patterns that they stand for.

Afterwards each `ConstPat` holds a number's or a string's `Literal`, and each range is of literals
and not empty. Exhaustiveness checking and match lowering both start from there.
"""

from __future__ import annotations

from typing import Any

from oxidec.diagnostics.diagnostic import Diagnostic, FatalError, error, unsupported
from oxidec.diagnostics.span import Span
from oxidec.mir.types import field_types, is_enum, is_union
from oxidec.resolve.defs import Def
from oxidec.typeck import thir
from oxidec.typeck.exhaustiveness.constructors import is_nan, ordinal, type_bounds
from oxidec.typeck.printing import show
from oxidec.typeck.traits import ParamEnv, implements, param_env
from oxidec.typeck.ty import (
    ERROR,
    STR,
    Adt,
    Array,
    Float,
    GenericArgs,
    Int,
    Primitive,
    Ref,
    Slice,
    Tuple,
    Ty,
)


class BrokenConstant(Exception):
    """A constant in a pattern has an error of its own, which has been reported."""


def constant_value(definition: Def, args: GenericArgs, ty: Ty, env: ParamEnv) -> Any:
    """The evaluator's `value_tree`. It runs on MIR, so it can only be imported once needed."""
    from oxidec.mir.consteval import value_tree

    return value_tree(definition, args, ty, env)


def expand_constants(pattern: thir.Pat, owner: Def) -> thir.Pat:
    """Raises `FatalError` or `BrokenConstant` for a constant or range that cannot be matched."""
    span, ty = pattern.span, pattern.ty

    def expand(part: thir.Pat) -> thir.Pat:
        return expand_constants(part, owner)

    if type(pattern) is thir.BindingPat and pattern.subpattern is not None:
        mode = (pattern.variable, pattern.variable_ty, pattern.by_ref, pattern.is_mutable)
        return thir.BindingPat(span, ty, *mode, expand(pattern.subpattern))
    if type(pattern) is thir.FieldsPat:
        fields = [(index, expand(field)) for index, field in pattern.fields]
        return thir.FieldsPat(span, ty, pattern.variant, fields, pattern.annotation)
    if type(pattern) is thir.DerefPat:
        return thir.DerefPat(span, ty, expand(pattern.inner))
    if type(pattern) is thir.SlicePat:
        prefix, suffix = list(map(expand, pattern.prefix)), list(map(expand, pattern.suffix))
        return thir.SlicePat(span, ty, prefix, pattern.rest and expand(pattern.rest), suffix)
    if type(pattern) is thir.OrPat:
        return thir.OrPat(span, ty, list(map(expand, pattern.alternatives)))
    if type(pattern) is thir.ConstPat:
        return _pattern_for(_value_of(pattern.value, owner), ty, span, owner)
    if type(pattern) is thir.RangePat:
        return _checked_range(pattern, owner)
    return pattern


def _value_of(value: thir.Expr, owner: Def) -> Any:
    while type(value) is thir.Ascribe:
        value = value.operand
    if type(value) is thir.Literal:
        return value.value
    tree = None
    if type(value) is thir.NamedConst:
        tree = constant_value(value.definition, value.args, value.ty, param_env(owner))
    if tree is None:
        raise FatalError(_too_generic(value.span))
    if tree is ERROR:
        raise BrokenConstant
    return tree


def _pattern_for(tree: Any, ty: Ty, span: Span, owner: Def) -> thir.Pat:
    if type(ty) is Float and is_nan(tree, ty):
        raise FatalError(_nan_in_pattern(span))
    if type(ty) in (Int, Float, Primitive) or (type(ty) is Ref and ty.pointee is STR):
        return thir.ConstPat(span, ty, thir.Literal(span, ty, tree))
    if type(ty) is Ref:
        return thir.DerefPat(span, ty, _pattern_for(tree, ty.pointee, span, owner))
    if type(ty) is Array or type(ty) is Slice:
        elements = tree if isinstance(tree, bytes) else tree[1]
        patterns = [_pattern_for(each, ty.element, span, owner) for each in elements]
        return thir.SlicePat(span, ty, patterns, None, [])
    if type(ty) is not Adt and type(ty) is not Tuple:
        raise FatalError(unsupported(f"constants of type `{show(ty)}` in patterns", span))
    env = param_env(owner)
    if type(ty) is Adt and not _is_structural(ty, owner, env):
        raise FatalError(_not_structural(ty, span))
    variant, values = tree
    types = field_types(ty, variant, env)
    fields = [_pattern_for(*each, span, owner) for each in zip(values, types, strict=True)]
    return thir.FieldsPat(span, ty, variant if is_enum(ty) else None, list(enumerate(fields)))


def _is_structural(ty: Adt, owner: Def, env: ParamEnv) -> bool:
    return not is_union(ty) and implements(ty, owner.crate.lang("structural_eq"), env)


def _checked_range(pattern: thir.RangePat, owner: Def) -> thir.RangePat:
    span, ty = pattern.span, pattern.ty
    low, high = (
        None if end is None else thir.Literal(end.span, ty, _value_of(end, owner))
        for end in (pattern.low, pattern.high)
    )
    first, last = type_bounds(ty)
    for end in (low, high):
        if end is not None and type(ty) is Float and is_nan(int(end.value), ty):
            raise FatalError(_nan_in_pattern(end.span))
    first = first if low is None else ordinal(int(low.value), ty)
    last = last if high is None else ordinal(int(high.value), ty) - (not pattern.is_inclusive)
    if first > last:
        raise FatalError(_empty_range(pattern))
    return thir.RangePat(span, ty, low, high, pattern.is_inclusive)


def _too_generic(span: Span) -> Diagnostic:
    message = "a constant in a pattern cannot depend on generic parameters"
    return error("E0158", message, span, "its value is not known here").help(
        "compare with it in a guard instead"
    )


def _nan_in_pattern(span: Span) -> Diagnostic:
    return error(None, "cannot use NaN in patterns", span, "NaN equals nothing").help(
        "call `is_nan` in a guard instead"
    )


def _not_structural(ty: Ty, span: Span) -> Diagnostic:
    message = f"constant of non-structural type `{show(ty)}` in a pattern"
    return error(None, message, span, "cannot be compared field by field").note(
        "only a struct or enum with `#[derive(PartialEq)]` can be matched by a constant"
    )


def _empty_range(pattern: thir.RangePat) -> Diagnostic:
    code, relation = ("E0030", "at most") if pattern.is_inclusive else ("E0579", "less than")
    message = f"the lower bound of a range pattern must be {relation} its upper bound"
    return error(code, message, pattern.span, "this range is empty")
