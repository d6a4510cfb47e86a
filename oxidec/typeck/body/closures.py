"""Closures and inline constants: bodies that are inferred together with the one around them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import count
from typing import TypeVar

from oxidec.diagnostics.diagnostic import unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, Local
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.body.coercion import coerce
from oxidec.typeck.body.context import BodyLowerer, FnCtxt, Frame
from oxidec.typeck.body.control import check_block
from oxidec.typeck.body.errors import calls as errors
from oxidec.typeck.body.expectation import Expectation, hinted_type
from oxidec.typeck.body.patterns import check_pattern
from oxidec.typeck.collect import dynamic_predicates, elaborate, generics_of
from oxidec.typeck.traits import (
    alias_bounds,
    fn_trait_kind,
    impl_args_with_regions,
    projection_rule,
)
from oxidec.typeck.ty import (
    ERASED,
    ERROR,
    FN,
    HAS_ALIAS,
    HAS_INFER,
    HAS_REGION,
    UNIT,
    BoundRegion,
    Closure,
    Dynamic,
    FnPtr,
    GenericArgs,
    Opaque,
    Projection,
    ProjectionEq,
    Term,
    TraitRef,
    Tuple,
    Ty,
    Unevaluated,
    erase_regions,
    fn_ptr,
    fold,
    has_bound_region,
    is_type_var,
    substitute,
)

T = TypeVar("T", bound=Term)


class PendingClosure(Node):
    """A checked closure whose captures, and perhaps whose kind, are still unknown."""

    ty: Closure
    is_move: bool
    mentioned: dict[Local, None]
    calls: list[thir.Call]
    """Those that wait for its kind."""


class _ParameterLowerer(BodyLowerer):
    """In a closure's parameters, each elided lifetime is one that the closure is generic over."""

    def __init__(self, fcx: FnCtxt, closure: Def) -> None:
        super().__init__(fcx.owner, fcx.infcx)
        self._closure = closure
        self._positions = count()

    def elided_region(self, span: Span) -> Term:
        return BoundRegion.make((self._closure, next(self._positions), "'_"))


def _parent_args(fcx: FnCtxt) -> GenericArgs:
    return tuple(map(erase_regions, generics_of(fcx.owner).identity))


def _check_nested(fcx: FnCtxt, frame: Frame, check: Callable[[], thir.Expr]) -> thir.Expr:
    outer, diverges, breakables = fcx.frame, fcx.diverges, fcx.breakables
    fcx.frame, fcx.diverges, fcx.breakables = frame, False, []
    value = check()
    fcx.frame, fcx.diverges, fcx.breakables = outer, diverges, breakables
    outer.nested.append(frame.definition)
    outer.mentioned.update((v, None) for v in frame.mentioned if v.owner is not outer.definition)
    return value


def check_inline_const(fcx: FnCtxt, expr: ast.ConstBlockExpr, expected: Expectation) -> thir.Expr:
    frame = Frame(expr.definition, None, None, expr.block, [], {})
    value = _check_nested(fcx, frame, lambda: check_block(fcx, expr.block, expected))
    fcx.bodies[expr.definition] = thir.Body(
        expr.definition, [], value, value.ty, False, frame.nested, {}
    )
    return thir.InlineConst(expr.span, value.ty, expr.definition, _parent_args(fcx))


def check_closure(fcx: FnCtxt, expr: ast.ClosureExpr, expected: Expectation) -> thir.Expr:
    if expr.is_async:
        return fcx.error_expr(expr.span, unsupported("`async` closures", expr.head_span))
    hint = hinted_type(expected)
    hint = hint and fcx.known(hint)
    expected_sig, kind = _deduce(fcx, hint, expr) if hint else (None, None)
    if expected_sig is not None and len(expected_sig.inputs) != len(expr.params):
        demand = _demand_on(fcx, hint) or expr.head_span
        fcx.emit(errors.wrong_closure_arity(expr, expected_sig.inputs, demand))
        expected_sig = _erroneous_signature(expr)
    declared = _declared_signature(fcx, expr, expected_sig)
    signature = erase_regions(declared)

    params = []
    for param, ty in zip(expr.params, signature.inputs, strict=True):
        pattern = check_pattern(fcx, param.pat, ty)
        fcx.declarations.append(pattern)
        params.append(thir.BodyParam(pattern, param.ty.span if param.ty else None))
    output, definition = signature.output, expr.definition
    frame = Frame(definition, output, expr.output.span if expr.output else None, expr.body, [], {})
    value = _check_nested(fcx, frame, lambda: coerce(fcx, fcx.check(expr.body, output), output))

    # Errors about captures are about the captured values, so these variables have no origin.
    parts: GenericArgs = (kind or fcx.infcx.new_const_var(), signature, fcx.infcx.new_var())
    if not frame.mentioned:
        # A type without variables is solved once, however long the chain that it is part of.
        parts = (kind or FN, fcx.resolve(signature), UNIT)
    ty = Closure.make(definition, _parent_args(fcx) + parts)
    fcx.closures[definition] = PendingClosure(ty, expr.is_move, frame.mentioned, [])
    fcx.bodies[definition] = thir.Body(
        definition, params, value, output, False, frame.nested, {}, ty, (), declared
    )
    closure_ty = ERROR if expected_sig is not None and expected_sig.output is ERROR else ty
    return thir.ClosureExpr(expr.span, closure_ty, definition, expr.is_move)


def _demand_on(fcx: FnCtxt, hint: Ty | None) -> Span | None:
    """Where the bound comes from that the closure's expected type must meet."""
    for obligation in fcx.obligations.pending():
        bound = fcx.resolve(obligation.predicate)
        if type(bound) is TraitRef and bound.self_ty is hint and fn_trait_kind(bound.definition):
            return obligation.cause.span
    return None


def _erroneous_signature(expr: ast.ClosureExpr) -> FnPtr:
    return fn_ptr([ERROR] * len(expr.params), ERROR)


def _deduce(fcx: FnCtxt, hint: Ty, expr: ast.ClosureExpr) -> tuple[FnPtr | None, Term | None]:
    """The signature, with its bound regions, and the kind that the closure is expected to have."""
    if hint is ERROR:
        return _erroneous_signature(expr), None
    if type(hint) is FnPtr:
        return _with_regions(fcx, hint), FN
    predicates: Iterable[Term] = ()
    if is_type_var(hint):
        predicates = fcx.obligations.pending_on(hint)
    elif type(hint) is Dynamic:
        predicates = elaborate(dynamic_predicates(_with_regions(fcx, hint)))
    elif type(hint) is Opaque:
        predicates = alias_bounds(hint, fcx.env)
    signature, kinds = None, []
    for predicate in predicates:
        if type(predicate) is TraitRef and (kind := fn_trait_kind(predicate.definition)):
            kinds.append(kind)
        elif type(predicate) is ProjectionEq and signature is None:
            projection, output = predicate.args
            if projection.head.parent.lang == "fn_once":
                inputs = fcx.shallow(projection.args[1])
                signature = fn_ptr(inputs.args, output) if type(inputs) is Tuple else None
    return signature, min(kinds, key=lambda kind: kind.head, default=None)


def _with_regions(fcx: FnCtxt, ty: T) -> T:
    """A function pointer or trait object as it was last declared, binder and all."""
    regions = sum(part is ERASED for arg in fcx.resolve(ty).args for part in arg.walk())
    if regions > (type(ty) is Dynamic):
        for term in reversed([*fcx.env.clauses, *fcx.erased_terms]):
            for part in _written_parts(fcx, term):
                if type(part) is not type(ty) or erase_regions(part) is part:
                    continue
                if fcx.infcx.can_unify(part, ty):
                    return part
    return ty


def _written_parts(fcx: FnCtxt, term: Term) -> Iterator[Term]:
    """Those of `term`, and of the types that impls give to its projections."""
    for part in term.walk():
        yield part
        if type(part) is Projection and (value := _value_in_impl(fcx, fcx.resolve(part))):
            yield from value.walk()


def _value_in_impl(fcx: FnCtxt, alias: Term) -> Term | None:
    rule = None if alias.flags & HAS_INFER else projection_rule(alias, fcx.env)
    if rule is None or rule.definition is None:
        return None
    return substitute(rule.clause.args[1], impl_args_with_regions(rule, alias))


def _normalize_keeping_regions(fcx: FnCtxt, ty: Ty, span: Span) -> Ty:
    def replace(term: Term) -> Term | None:
        if type(term) is Projection and (value := _project_bound_regions(fcx, term, span)):
            return value
        is_plain = not term.flags & HAS_REGION or isinstance(term, Projection | Unevaluated)
        return fcx.normalize(term, span) if is_plain else None

    return fold(ty, HAS_ALIAS, replace)


def _project_bound_regions(fcx: FnCtxt, alias: Ty, span: Span) -> Ty | None:
    """The closure is generic over the `'a` of an `Item<'a>`, so normalising must not lose it."""
    alias = fcx.resolve(alias)
    if alias.flags & HAS_INFER or not has_bound_region(alias):
        return None
    if value := _value_in_impl(fcx, alias):
        return _normalize_keeping_regions(fcx, value, span)
    return alias if fcx.normalize(alias, span) is erase_regions(alias) else None


def _lower_annotation(fcx: FnCtxt, lowerer: BodyLowerer, node: ast.Type | None) -> Ty | None:
    if node is None:
        return None
    written: Ty = fcx.lower(lowerer.lower_type, node)
    fcx.adopt(written, node.span)
    return _normalize_keeping_regions(fcx, written, node.span)


def _declared_signature(fcx: FnCtxt, expr: ast.ClosureExpr, expected: FnPtr | None) -> FnPtr:
    """The expected signature if the annotations agree with it, and otherwise theirs."""
    lowerer = _ParameterLowerer(fcx, expr.definition)
    supplied = [_lower_annotation(fcx, lowerer, param.ty) for param in expr.params]
    supplied.append(_lower_annotation(fcx, fcx.lowerer, expr.output))
    spans = [param.span for param in expr.params] + [expr.head_span]

    if expected is not None:
        types = [_normalize_keeping_regions(fcx, ty, expr.head_span) for ty in expected.args]
        pairs = [(ty, own) for ty, own in zip(types, supplied, strict=True) if own is not None]
        if fcx.unify(*(Tuple.make(None, tuple(pair[side] for pair in pairs)) for side in (0, 1))):
            return fn_ptr(types[:-1], types[-1])
    types = [own or fcx.infcx.new_var(span) for own, span in zip(supplied, spans, strict=True)]
    return fn_ptr(types[:-1], types[-1])
