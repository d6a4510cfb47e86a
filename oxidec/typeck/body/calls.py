"""Calls of functions, constructors, closures and methods, and their arguments."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.diagnostics.diagnostic import unsupported
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def
from oxidec.typeck import thir
from oxidec.typeck.body.autoderef import apply_derefs, autoderef, autoref, project
from oxidec.typeck.body.blame import register_bounds
from oxidec.typeck.body.coercion import reborrow, rvalue_hint, signature_of, try_coerce
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.errors import calls as errors
from oxidec.typeck.body.errors.exprs import explicit_destructor_call
from oxidec.typeck.body.errors.mismatch import closure_contains_itself
from oxidec.typeck.body.expectation import Expectation, required_type
from oxidec.typeck.body.lookup import lookup_method
from oxidec.typeck.body.paths import ascribe, check_path, lower_args
from oxidec.typeck.body.probe import Pick, container_args
from oxidec.typeck.body.reductions import default_reduced_shape
from oxidec.typeck.collect import adt_def, fn_sig
from oxidec.typeck.traits import Cause
from oxidec.typeck.ty import (
    ERROR,
    HAS_INFER,
    HAS_REGION,
    Adt,
    Closure,
    FnDef,
    FnPtr,
    Ref,
    Term,
    Tuple,
    Ty,
    Value,
    is_type_var,
    raw_ptr,
    ref,
    slice_of,
    substitute,
    tuple_of,
)

_CALL_TRAITS = (("fn", "call"), ("fn_mut", "call_mut"), ("fn_once", "call_once"))
"""In the order of a closure's kinds."""


def expected_inputs(
    fcx: FnCtxt, inputs: Sequence[Ty], output: Ty, expected: Expectation
) -> Sequence[Ty]:
    """What `inputs` would be if `output` were the expected type, without committing to that."""
    required = required_type(expected)
    if required is None or not output.flags & HAS_INFER:
        return inputs
    required = fcx.known(required)
    if is_type_var(required):
        return inputs
    snapshot = fcx.infcx.snapshot()
    if fcx.unify(output, required):
        inputs = [fcx.resolve(ty) for ty in inputs]
    fcx.infcx.rollback(snapshot)
    return inputs


def check_arguments(
    fcx: FnCtxt,
    args: Sequence[ast.Expr],
    inputs: Sequence[Ty],
    output: Ty,
    expected: Expectation,
    name_span: Span,
    callee: Def | None = None,
) -> list[thir.Expr]:
    """Closures come last, so that the other arguments can settle their parameters' types."""
    if len(args) != len(inputs):
        _check_for_errors(fcx, args)
        fcx.emit(errors.wrong_argument_count(fcx, callee, inputs, args, name_span))
        for ty in (*inputs, output):
            fcx.abandon(ty)
        return []
    hints = expected_inputs(fcx, inputs, output, expected)
    checked: dict[int, thir.Expr] = {}
    mismatches = []
    for index in sorted(range(len(args)), key=lambda i: type(args[i]) is ast.ClosureExpr):
        formal = inputs[index]
        expectation = rvalue_hint(fcx, hints[index])
        arg = fcx.check(args[index], expectation)
        target = required_type(expectation) or formal
        coerced = try_coerce(fcx, arg, target, two_phase=True)
        if coerced is None or not (target is formal or fcx.unify(formal, target)):
            coerced = None
            if not fcx.is_erroneous(arg.ty, target):
                mismatches.append((arg, target))
        checked[index] = coerced or fcx.error_expr(arg.span)
    if mismatches:
        fcx.emit(errors.mismatched_arguments(fcx, callee, mismatches, name_span))
    return [checked[index] for index in range(len(args))]


def _check_for_errors(fcx: FnCtxt, args: Sequence[ast.Expr]) -> None:
    """The arguments of a call that has failed can still hold errors of their own."""
    for arg in args:
        fcx.check(arg, ERROR)


def check_call(fcx: FnCtxt, expr: ast.CallExpr, expected: Expectation) -> thir.Expr:
    if type(expr.callee) is ast.PathExpr:
        callee = check_path(fcx, expr.callee, None, expr.args)
    else:
        callee = fcx.check(expr.callee)
    steps: list[Ty] = []
    for ty in autoderef(fcx, callee.ty, callee.span):
        steps.append(ty)
        if type(ty) is FnDef or type(ty) is FnPtr:
            return _call_function(fcx, expr, apply_derefs(fcx, callee, steps[1:]), ty, expected)
        if type(ty) is Closure:
            return _call_closure(fcx, expr, apply_derefs(fcx, callee, steps[1:]), ty, expected)
        kind = _strongest_call_trait(fcx, ty)
        if kind is not None:
            return _call_through_trait(
                fcx, expr, apply_derefs(fcx, callee, steps[1:]), kind, expected
            )
    is_reported = fcx.is_erroneous(fcx.structurally_resolve(steps[-1], callee.span))
    _check_for_errors(fcx, expr.args)
    return fcx.error_expr(
        expr.span, None if is_reported else errors.not_callable(fcx, callee, expr)
    )


def _call_function(
    fcx: FnCtxt, expr: ast.CallExpr, callee: thir.Expr, ty: Ty, expected: Expectation
) -> thir.Expr:
    function: Def | None = ty.head if type(ty) is FnDef else None
    if function and type(function.node) is ast.Fn and function.node.sig.is_variadic:
        return fcx.error_expr(expr.span, unsupported("calls of variadic functions", expr.span))
    signature = signature_of(fcx, ty, callee.span)
    output = signature.output
    given = expr.args
    if function and len(given) > len(signature.inputs) and _passes_context(fcx, function, given):
        given = given[:-1]
    args = check_arguments(fcx, given, signature.inputs, output, expected, callee.span, function)
    if function and type(callee) is thir.FnItem and type(function.node) is not ast.Fn:
        index = adt_def(function).variant_of(function).index
        value = thir.AdtExpr(expr.span, output, index, list(enumerate(args)), is_call=True)
        return ascribe(value, Adt.make(output.head, callee.written_args or output.args))
    call = thir.Call(expr.span, fcx.shallow(output), callee, args, "call", callee.span)
    if function and function.crate.is_library and function.attribute("reduces_axis"):
        fcx.deferred_checks.append(lambda: default_reduced_shape(fcx, call))
    return call


def _passes_context(fcx: FnCtxt, function: Def, args: Sequence[ast.Expr]) -> bool:
    """cuda-oxide has a kernel that calls another pass its launch context last. Ours needs none."""
    if type(args[-1]) is not ast.PathExpr or not function.attribute("kernel"):
        return False
    ty = fcx.shallow(fcx.check(args[-1]).ty)
    pointee = fcx.shallow(ty.pointee) if type(ty) is Ref else None
    return type(pointee) is Adt and bool(pointee.definition.attribute("launch_context"))


def _strongest_call_trait(fcx: FnCtxt, ty: Ty) -> int | None:
    if type(ty) is Ref or ty is ERROR or is_type_var(ty):
        return None
    for kind, (lang, _) in enumerate(_CALL_TRAITS):
        if fcx.may_hold(fcx.trait_ref(lang, ty, fcx.infcx.new_var())):
            return kind
    return None


def _call_through_trait(
    fcx: FnCtxt, expr: ast.CallExpr, callee: thir.Expr, kind: int, expected: Expectation
) -> thir.Expr:
    span = callee.span
    inputs: Ty = fcx.infcx.new_var(span)
    fcx.obligations.register(fcx.trait_ref(_CALL_TRAITS[kind][0], callee.ty, inputs), Cause(span))
    if type(fcx.known(inputs)) is not Tuple:
        fcx.unify(inputs, tuple_of([fcx.infcx.new_var(arg.span) for arg in expr.args]))
    inputs = fcx.shallow(inputs)
    output = project(fcx, fcx.trait_ref("fn_once", callee.ty, inputs), "Output", span)
    call = _tupled_call(fcx, expr, callee, inputs.args, output, expected)
    choose_call_trait(fcx, call, Value.make(kind))
    return call


def _call_closure(
    fcx: FnCtxt, expr: ast.CallExpr, callee: thir.Expr, ty: Closure, expected: Expectation
) -> thir.Expr:
    signature = ty.signature
    call = _tupled_call(fcx, expr, callee, signature.inputs, signature.output, expected)
    kind = fcx.shallow(ty.kind)
    if type(kind) is Value:
        choose_call_trait(fcx, call, kind)
    elif ty.definition in fcx.closures:
        fcx.closures[ty.definition].calls.append(call)
    else:
        return fcx.error_expr(expr.span, closure_contains_itself(expr.span))
    return call


def _tupled_call(
    fcx: FnCtxt,
    expr: ast.CallExpr,
    callee: thir.Expr,
    inputs: Sequence[Ty],
    output: Ty,
    expected: Expectation,
) -> thir.Call:
    """A call that lacks its function until `choose_call_trait` supplies it."""
    span = callee.span
    if len(expr.args) != len(inputs):
        _check_for_errors(fcx, expr.args)
        fcx.emit(errors.wrong_closure_argument_count(len(inputs), len(expr.args), span))
        args = []
    else:
        args = check_arguments(fcx, expr.args, inputs, output, expected, span)
    operands = [callee, thir.TupleExpr(expr.span, tuple_of(inputs), args)]
    unknown = thir.ErrorExpr(span, ERROR)
    return thir.Call(expr.span, fcx.shallow(output), unknown, operands, "closure", span)


def choose_call_trait(fcx: FnCtxt, call: thir.Call, kind: Term) -> None:
    callable_value, args = call.args
    lang, method = _CALL_TRAITS[kind.head]
    trait_ref = fcx.trait_ref(lang, callable_value.ty, args.ty)
    call.callee = fcx.trait_method(trait_ref, method, call.name_span)
    if lang != "fn_once":
        call.args[0] = autoref(fcx, callable_value, lang == "fn_mut")


def check_method_call(fcx: FnCtxt, expr: ast.MethodCallExpr, expected: Expectation) -> thir.Expr:
    receiver, segment = fcx.check(expr.receiver), expr.segment
    span = segment.ident.span
    steps = list(autoderef(fcx, fcx.settled(receiver.ty), span))
    is_known = fcx.structurally_resolve(steps[-1], span) is not ERROR
    pick = lookup_method(fcx, steps, segment) if is_known else None
    if pick is None:
        _check_for_errors(fcx, expr.args)
        return fcx.error_expr(expr.span)
    method = pick.candidates[0].item
    if method.parent is not None and method.parent.lang == "drop":
        fcx.emit(explicit_destructor_call(span))
    receiver = _adjust_receiver(fcx, receiver, steps, pick)

    parent_args = container_args(fcx, pick.candidates[0], span)
    written = lower_args(fcx, method, segment, parent_args, span)
    generic_args = tuple([fcx.adopt(arg, span) for arg in written]) if segment.args else written
    declared = fn_sig(method)
    # The receiver goes first, so that the projections in the rest resolve at once.
    fcx.unify(fcx.normalize(substitute(declared.inputs[0], generic_args), span), receiver.ty)
    generic_args = tuple(map(fcx.resolve, generic_args))
    signature = fcx.normalize(substitute(declared, generic_args), span)
    register_bounds(fcx, method, generic_args, span, segment, (None, *expr.args))

    inputs, output = signature.inputs[1:], signature.output
    args = check_arguments(fcx, expr.args, inputs, output, expected, span, method)
    has_regions = segment.args is not None and any(arg.flags & HAS_REGION for arg in written)
    callee = thir.FnItem(span, FnDef.make(method, generic_args), written if has_regions else None)
    return thir.Call(expr.span, fcx.shallow(output), callee, [receiver, *args], "method", span)


def _adjust_receiver(
    fcx: FnCtxt, receiver: thir.Expr, steps: Sequence[Ty], pick: Pick
) -> thir.Expr:
    receiver = apply_derefs(fcx, receiver, steps[1 : pick.derefs + 1])
    ty, span = steps[pick.derefs], receiver.span
    if pick.to_const_pointer:
        return thir.Coerce(span, raw_ptr(ty.args[0]), "mut_to_const", receiver)
    if pick.autoref is None:
        return reborrow(fcx, receiver, ty, ty.is_mutable, True) if type(ty) is Ref else receiver
    receiver = autoref(fcx, receiver, pick.autoref, two_phase=True)
    if pick.unsizes:
        return thir.Coerce(span, ref(slice_of(ty.args[0]), pick.autoref), "unsize", receiver)
    return receiver
