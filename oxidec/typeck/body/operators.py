"""Unary, binary and compound-assignment operators.

Two primitives that already agree give a built-in operation directly. Everything else goes through
the operator's trait, and `lower_if_builtin` takes it back if the operands turn out primitive.
"""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.typeck import thir
from oxidec.typeck.body.autoderef import autoref, make_mutable, project
from oxidec.typeck.body.coercion import as_value, check_coercible, coerce, demand_equal
from oxidec.typeck.body.context import FnCtxt, is_floating, is_integral, is_numeric
from oxidec.typeck.body.errors import operators as errors
from oxidec.typeck.body.expectation import Expectation
from oxidec.typeck.body.literals import negated
from oxidec.typeck.body.places import check_deref, is_place
from oxidec.typeck.traits import Cause
from oxidec.typeck.ty import BOOL, CHAR, ERROR, UNIT, USIZE, FnPtr, Int, RawPtr, Ref, TraitRef, Ty

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "%": "rem"}
_BITWISE = {"&": "bitand", "|": "bitor", "^": "bitxor"}
_SHIFTS = {"<<": "shl", ">>": "shr"}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_UNARY = {"-": "neg", "!": "not"}
_METHODS = _ARITHMETIC | _BITWISE | _SHIFTS | _COMPARISONS
_OPERATOR_OF = {method: op for op, method in (*_METHODS.items(), *_UNARY.items())}


def check_unary(fcx: FnCtxt, expr: ast.UnaryExpr, expected: Expectation) -> thir.Expr:
    op, span = expr.op, expr.span
    if op == "*":
        return check_deref(fcx, expr)
    operand = fcx.check(expr.operand, expected)
    ty = fcx.structurally_resolve(operand.ty, span)
    if ty is ERROR:
        return fcx.error_expr(span)
    if _is_builtin_unary(op, ty):
        if op == "-" and type(expr.operand) is ast.LitExpr:
            return negated(operand, span)
        return thir.Unary(span, ty, op, operand)
    trait_ref = fcx.trait_ref(_UNARY[op], ty)
    if not fcx.may_hold(trait_ref):
        return fcx.error_expr(span, errors.no_unary_operator(fcx, op, trait_ref, span))
    fcx.obligations.register(trait_ref, Cause(span))
    callee = fcx.trait_method(trait_ref, _UNARY[op], span)
    output = project(fcx, trait_ref, "Output", span)
    return thir.Call(span, output, callee, [operand], "operator", span)


def _is_builtin_unary(op: str, ty: Ty) -> bool:
    if op == "!":
        return ty is BOOL or is_integral(ty)
    return ty.is_signed if type(ty) is Int else is_numeric(ty)


def _is_scalar(ty: Ty) -> bool:
    return is_numeric(ty) or ty is BOOL or ty is CHAR or type(ty) is RawPtr


def _is_builtin(op: str, left: Ty, right: Ty) -> bool:
    """Whether the operator is one that the language defines, given that the types agree."""
    if is_integral(left) and is_integral(right):
        return True
    if op in _COMPARISONS:
        return _is_scalar(left) and _is_scalar(right)
    if op in _BITWISE:
        return left is BOOL and right is BOOL
    return op in _ARITHMETIC and is_floating(left) and is_floating(right)


def _agree_as_builtin(fcx: FnCtxt, op: str, left: Ty, right: Ty) -> bool:
    if left is right and type(left) is Int:
        return True
    left, right = fcx.shallow(left), fcx.known(right)
    return _is_builtin(op, left, right) and (op in _SHIFTS or fcx.unify(left, right))


def _check_scalar_right(fcx: FnCtxt, op: str, left_ty: Ty, right: ast.Expr) -> thir.Expr:
    """A bare number will take the left side's type anyway, so spare it a variable."""
    is_number = type(right) is ast.LitExpr and op not in _SHIFTS and is_numeric(left_ty)
    return fcx.check(right, left_ty if is_number else None)


def check_binary(fcx: FnCtxt, expr: ast.BinaryExpr, expected: Expectation) -> thir.Expr:
    op = expr.op
    if op == "&&" or op == "||":
        return _check_logical(fcx, expr)
    left = as_value(fcx, fcx.check(expr.left))
    left_ty = fcx.known(left.ty)
    right = None
    if _is_scalar(left_ty):
        right = _check_scalar_right(fcx, op, left_ty, expr.right)
        if _agree_as_builtin(fcx, op, left_ty, right.ty):
            return thir.Binary(expr.span, BOOL if op in _COMPARISONS else left_ty, op, left, right)
    if type(left_ty) is FnPtr and op in _COMPARISONS:
        sides = (left, check_coercible(fcx, expr.right, left_ty))
        return thir.Binary(expr.span, BOOL, op, *(thir.Cast(s.span, USIZE, s) for s in sides))
    return _check_overloaded(fcx, expr, left, right)


def _check_logical(fcx: FnCtxt, expr: ast.BinaryExpr) -> thir.Expr:
    left = check_coercible(fcx, expr.left, BOOL)
    left_diverges = fcx.diverges
    right = check_coercible(fcx, expr.right, BOOL)
    fcx.diverges = left_diverges
    return thir.Logical(expr.span, BOOL, expr.op, left, right)


def check_assign_op(fcx: FnCtxt, expr: ast.AssignOpExpr, expected: Expectation) -> thir.Expr:
    place = fcx.check(expr.left)
    place_ty = fcx.known(place.ty)
    # A `&mut` that lacks its `*` is one error, that of the operator.
    if not is_place(expr.left) and not (type(place_ty) is Ref and place_ty.is_mutable):
        fcx.emit(errors.invalid_assignee("E0067", expr.op_span, expr.left.span))
    value = None
    if _is_scalar(place_ty):
        value = _check_scalar_right(fcx, expr.op, place_ty, expr.right)
        if _agree_as_builtin(fcx, expr.op, place_ty, value.ty):
            make_mutable(fcx, place)
            return thir.AssignOp(expr.span, UNIT, expr.op, place, value)
    return _check_overloaded(fcx, expr, place, value)


def _check_overloaded(
    fcx: FnCtxt, expr: ast.BinaryExpr | ast.AssignOpExpr, left: thir.Expr, right: thir.Expr | None
) -> thir.Expr:
    """`right` is the right side, if that has been checked already."""
    op, is_assign = expr.op, type(expr) is ast.AssignOpExpr
    method = f"{_METHODS[op]}_assign" if is_assign else _METHODS[op]
    lang = method if op not in _COMPARISONS else "eq" if op in ("==", "!=") else "partial_ord"
    right_ty = fcx.infcx.new_var(expr.right.span)
    trait_ref = fcx.trait_ref(lang, fcx.resolve(left.ty), right_ty)
    is_defined = not fcx.is_erroneous(left.ty) and fcx.may_hold(trait_ref)
    cause = Cause(expr.op_span, kind="binary_op")
    if is_defined:
        fcx.obligations.register(trait_ref, cause)
        fcx.select()
    right = coerce(fcx, right or fcx.check(expr.right, right_ty), right_ty)
    if fcx.is_erroneous(left.ty, right.ty):
        fcx.unify(right_ty, ERROR)
        return fcx.error_expr(expr.span)
    if not is_defined:
        return fcx.error_expr(expr.span, errors.no_binary_operator(fcx, expr, trait_ref))

    builtin_output = _enforce_builtin_types(fcx, op, left, right)
    output: Ty
    if is_assign:
        args, output = [autoref(fcx, left, True, two_phase=True), right], UNIT
    elif op in _COMPARISONS:
        args, output = [autoref(fcx, left, False), autoref(fcx, right, False)], BOOL
    else:
        args, output = [left, right], _output(fcx, trait_ref, builtin_output, expr.op_span)
    callee = fcx.trait_method(trait_ref, method, expr.op_span)
    return thir.Call(expr.span, output, callee, args, "operator", expr.op_span)


def _output(fcx: FnCtxt, trait_ref: TraitRef, builtin_output: Ty | None, span: Span) -> Ty:
    fcx.select()
    if not fcx.may_hold(trait_ref):
        return builtin_output or ERROR
    return builtin_output or project(fcx, trait_ref, "Output", span)


def _enforce_builtin_types(fcx: FnCtxt, op: str, left: thir.Expr, right: thir.Expr) -> Ty | None:
    """Numbers behind one shared reference must agree too. Returns the type of the result."""
    left_ty, right_ty = (_behind_shared_ref(fcx, side.ty) for side in (left, right))
    if not _is_builtin(op, left_ty, right_ty):
        return None
    if op not in _SHIFTS:
        demand_equal(fcx, left_ty, right_ty, right.span)
    return left_ty


def _behind_shared_ref(fcx: FnCtxt, ty: Ty) -> Ty:
    ty = fcx.known(ty)
    return fcx.shallow(ty.pointee) if type(ty) is Ref and not ty.is_mutable else ty


def lower_if_builtin(call: thir.Call) -> thir.Expr:
    """The built-in form of an operator's call whose types are final, if it has one."""
    method: str = call.callee.ty.head.name
    op = _OPERATOR_OF[method.removesuffix("_assign")]
    if len(call.args) == 1:
        (operand,) = call.args
        is_builtin = _is_builtin_unary(op, operand.ty)
        return thir.Unary(call.span, call.ty, op, operand) if is_builtin else call
    left_ty, right_ty = call.callee.ty.args[:2]
    if not _is_builtin(op, left_ty, right_ty) or (left_ty is not right_ty and op not in _SHIFTS):
        return call
    left, right = call.args
    if method.endswith("_assign"):
        return thir.AssignOp(call.span, UNIT, op, _borrowed(left), right)
    if op in _COMPARISONS:
        left, right = _borrowed(left), _borrowed(right)
    return thir.Binary(call.span, call.ty, op, left, right)


def _borrowed(borrow: thir.Expr) -> thir.Expr:
    assert type(borrow) is thir.Borrow
    return borrow.place
