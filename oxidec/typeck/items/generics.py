"""The rules for an item's parameter list and `where` clause."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error, unsupported
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import (
    GenericParam,
    generics_of,
    has_feature,
    param_default,
    predicates_of,
    type_of,
)
from oxidec.typeck.collect.predicates import written_predicates_of
from oxidec.typeck.collect.syntax import declared_generics, plain_res, resolved_def
from oxidec.typeck.items.well_formed import ItemChecker
from oxidec.typeck.printing import show
from oxidec.typeck.traits import Cause, empty_env, normalize
from oxidec.typeck.ty import (
    BOOL,
    CHAR,
    HAS_ERROR,
    HAS_PARAM,
    HAS_REGION,
    I32,
    Array,
    Float,
    Int,
    substitute,
)

_MAY_HAVE_DEFAULTS = (
    DefKind.STRUCT,
    DefKind.ENUM,
    DefKind.UNION,
    DefKind.TRAIT,
    DefKind.TYPE_ALIAS,
)


def check_generics(checker: ItemChecker) -> None:
    definition = checker.definition
    declared = declared_generics(definition)
    if declared is None:
        return
    for diagnostic in (
        *_order_errors(definition, declared),
        *_relaxed_bound_errors(declared),
        *_nested_binder_errors(declared),
    ):
        checker.emit(diagnostic)
    clauses = written_predicates_of(definition)
    for param in generics_of(definition).own:
        if param.kind == "const":
            _check_const_param_type(checker, param)
        if param.has_default:
            _check_default(checker, param)
    if definition.kind is DefKind.TYPE_ALIAS:
        return
    checker.check_clauses(clauses)
    # A bound that mentions no parameter is either useless or false.
    fixed = [c for c in clauses if not c.predicate.flags & (HAS_PARAM | HAS_REGION)]
    if fixed and not has_feature(definition.crate, "trivial_bounds"):
        unconditional = ItemChecker(definition, empty_env(definition.crate))
        for clause in fixed:
            unconditional.require(clause.predicate, Cause(clause.span))
        unconditional.finish()


def _order_errors(definition: Def, declared: ast.Generics) -> Iterator[Diagnostic]:
    seen_other = False
    for param in declared.params:
        if isinstance(param, ast.LifetimeParam):
            if seen_other:
                message = "lifetime parameters must be declared prior to type and const parameters"
                yield error(None, message, param.span)
            continue
        seen_other = True
        if param.default is not None and definition.kind not in _MAY_HAVE_DEFAULTS:
            is_lint = type(param) is ast.TypeParam and definition.kind is not DefKind.ASSOC_TYPE
            code = "invalid_type_param_default" if is_lint else None
            yield error(code, "defaults for generic parameters are not allowed here", param.span)


def _nested_binder_errors(declared: ast.Generics) -> Iterator[Diagnostic]:
    for predicate in declared.predicates:
        if type(predicate) is ast.BoundPredicate and predicate.bound_params:
            for bound in predicate.bounds:
                if type(bound) is ast.TraitBound and bound.bound_params:
                    yield error("E0316", "nested quantification of lifetimes", bound.span)


def _relaxed_bounds(bounds: list[ast.Bound]) -> list[ast.TraitBound]:
    return [bound for bound in bounds if type(bound) is ast.TraitBound and bound.is_maybe]


def _relaxed_bound_errors(declared: ast.Generics) -> Iterator[Diagnostic]:
    relaxed = {
        param.definition: _relaxed_bounds(param.bounds)
        for param in declared.params
        if type(param) is ast.TypeParam
    }
    for predicate in declared.predicates:
        if type(predicate) is ast.BoundPredicate:
            for bound in _relaxed_bounds(predicate.bounds):
                if plain_res(predicate.ty) in relaxed:
                    relaxed[plain_res(predicate.ty)].append(bound)
                else:
                    message = "`?Sized` is only permitted where a type parameter is declared"
                    yield error(None, message, bound.span)
    for bounds in relaxed.values():
        if len(bounds) > 1:
            yield error("E0203", "duplicate relaxed bounds", bounds[0].span)
        for bound in bounds:
            trait = resolved_def(bound.path, DefKind.TRAIT)
            if trait is not None and trait.lang != "sized":
                yield error(None, "bound modifier `?` can only be applied to `Sized`", bound.span)


def _check_const_param_type(checker: ItemChecker, param: GenericParam) -> None:
    assert param.definition is not None
    ty, span = normalize(type_of(param.definition), checker.env), param.definition.node.ty.span
    # The Tile dialect gives shapes as arrays of `i32`.
    is_shape = type(ty) is Array and ty.element is I32 and checker.definition.is_tile_code
    if type(ty) is Int or ty is BOOL or ty is CHAR or is_shape or ty.flags & HAS_ERROR:
        return
    crate = checker.definition.crate
    if not has_feature(crate, "adt_const_params"):
        message = f"`{show(ty)}` is forbidden as the type of a const generic parameter"
        note = "the only supported types are integers, `bool`, and `char`"
        checker.emit(error(None, message, span).note(note))
    elif type(ty) is Float:
        checker.emit(error("E0741", f"`{show(ty)}` can't be a const parameter's type", span))
    elif type(ty) is not Array and not crate.is_library:
        checker.emit(unsupported(f"const parameters of type `{show(ty)}`", span))


def _check_default(checker: ItemChecker, param: GenericParam) -> None:
    """A default that depends on no other parameter must meet the bounds on its own parameter."""
    definition, default = checker.definition, param_default(param)
    if default.flags & (HAS_PARAM | HAS_REGION) or definition.kind is DefKind.TYPE_ALIAS:
        return
    assert param.definition is not None
    checker.check_term(default, param.definition.node.default.span)
    args = list(generics_of(definition).identity)
    args[param.index] = default
    for clause in predicates_of(definition):
        predicate = substitute(clause.predicate, args)
        is_own = predicate.head is definition or predicate is clause.predicate
        if not is_own and not predicate.flags & (HAS_PARAM | HAS_REGION):
            checker.require(predicate, Cause(clause.span, definition, clause.span))
