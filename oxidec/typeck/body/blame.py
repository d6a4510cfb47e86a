"""Registers an item's bounds, each with the place that an error about it should point at."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.collect import fn_sig, generics_of
from oxidec.typeck.traits import fn_trait_kind
from oxidec.typeck.ty import GenericArgs, Param, ProjectionEq, Term

SELF = Param.make((0, "Self"))


def register_bounds(
    fcx: FnCtxt,
    definition: Def,
    args: GenericArgs,
    span: Span,
    segment: ast.PathSegment,
    call_args: Sequence[ast.Expr | None] = (),
    self_span: Span | None = None,
) -> None:
    """Blames a written generic argument, else the one call argument that fixes it, else `span`.

    `self_span` is where a path spells out `Self`.
    """

    def blame(predicate: Term) -> Span | None:
        if self_span is not None and predicate.args[0] is SELF:
            return self_span
        params, inputs = _involved(definition, predicate)
        written = _written_argument(definition, params[0], segment) if params else None
        if written is not None:
            return written
        arg = call_args[inputs[0]] if len(inputs) == 1 and inputs[0] < len(call_args) else None
        # An error about a closure's signature labels the closure by itself.
        if arg is None or (type(arg) is ast.ClosureExpr and _is_about_calling(predicate)):
            return None
        return arg.span

    if args:
        fcx.obligations.register_predicates(definition, args, span, blame)


def _is_about_calling(predicate: Term) -> bool:
    return type(predicate) is ProjectionEq or fn_trait_kind(predicate.head) is not None


def _involved(definition: Def, predicate: Term) -> tuple[list[Param], list[int]]:
    """The predicate's parameters, likeliest culprit first, and the inputs that have the culprit."""
    key = ("blame", predicate)
    if key not in definition.memo:
        subject = predicate.args[0] if type(predicate) is ProjectionEq else predicate
        parent_count = generics_of(definition).parent_count
        params = [term for term in subject.walk() if type(term) is Param]
        params.sort(key=lambda param: (param.index < parent_count, param.name == "Self"))
        inputs = list(fn_sig(definition).inputs) if _has_sig(definition) else []
        holders = ([i for i, ty in enumerate(inputs) if param in ty.walk()] for param in params)
        definition.memo[key] = params, next(filter(None, holders), [])
    involved: tuple[list[Param], list[int]] = definition.memo[key]
    return involved


def _has_sig(definition: Def) -> bool:
    return type(definition.node) is ast.Fn or getattr(definition.node, "shape", "") == "tuple"


def _written_argument(definition: Def, param: Param, segment: ast.PathSegment) -> Span | None:
    if segment.args is None:
        return None
    written = [arg for arg in segment.args.args if type(arg) is not ast.Lifetime]
    declared = [each.term for each in generics_of(definition).own if each.kind != "lifetime"]
    return next(
        (arg.span for arg, term in zip(written, declared, strict=False) if term is param), None
    )
