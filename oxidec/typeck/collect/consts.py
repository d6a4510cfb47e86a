"""Constants in types: lowering them, and asking for their values.

A literal, a parameter, a named constant and an array of those become terms directly. Any other
expression is left `Unevaluated`, unless it is generic: then it is spelled out as a `ConstExpr`,
so that two mentions of `N + 1` are one term.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, Unresolved
from oxidec.typeck.collect import errors, paths, signatures
from oxidec.typeck.collect.generics import generics_of
from oxidec.typeck.collect.syntax import has_feature, plain_res, resolved_def
from oxidec.typeck.query import QueryCycle, providers
from oxidec.typeck.ty import (
    BOOL,
    CHAR,
    ERROR,
    HAS_ALIAS,
    HAS_ERROR,
    HAS_PARAM,
    U8,
    USIZE,
    Array,
    ConstExpr,
    GenericArgs,
    Int,
    Term,
    Ty,
    Unevaluated,
    Value,
    ValueArray,
)

if TYPE_CHECKING:
    from oxidec.typeck.collect.lowerer import TypeLowerer

_VALUES = (DefKind.CONST_PARAM, DefKind.CONST, DefKind.STATIC, DefKind.FN)
_RANK = ("len", None)
"""The library's `S.len()`, of a shape."""
_ARITHMETIC = ("+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>")


def names_value(arg: ast.Type) -> bool:
    """Whether a generic argument that was parsed as a type is the name of a constant."""
    res = plain_res(arg)
    return isinstance(res, Def) and res.kind in _VALUES


def lower_const_arg(lowerer: TypeLowerer, arg: ast.Type | ast.AnonConst, ty: Ty) -> Term:
    if isinstance(arg, ast.AnonConst):
        return lower_anon_const(lowerer, arg, ty)
    if type(arg) is ast.InferType:
        return lowerer.infer_const(arg.span)
    if type(arg) is ast.PathType:
        named = lower_name(lowerer, arg.path, ty)
        if named is not None:
            return named
    if lowerer.lower_type(arg) is ERROR:
        return ERROR
    diagnostic = error("E0747", "type provided when a constant was expected", arg.span)
    return lowerer.fail(diagnostic.help("a constant expression here goes in braces: `{ ... }`"))


def lower_anon_const(lowerer: TypeLowerer, node: ast.AnonConst, ty: Ty) -> Term:
    if type(node.value) is ast.UnderscoreExpr:
        return lowerer.infer_const(node.span)
    definition: Def = node.definition
    if definition is not None:
        # Only its place in a type says what an anonymous constant's own type is.
        definition.memo["type_of"] = ty
    if ty.flags & HAS_ERROR or (definition is not None and definition.has_errors):
        return ERROR
    simple = lower_simple(lowerer, node.value, ty)
    if simple is ERROR and definition is not None:
        # Checking its body would report the same fault again.
        definition.has_errors = True
    if simple is not None:
        return simple
    generics = generics_of(definition)
    if not generics.params:
        return Unevaluated.make(definition, generics.identity)
    if type(ty) is not Array and not has_feature(lowerer.owner.crate, "generic_const_exprs"):
        return lowerer.fail(errors.generic_constant(node.span))
    spelled_out = _lower_expression(lowerer, node.value, ty)
    if spelled_out and spelled_out.head == _RANK:
        definition.memo["is_spelled_out"] = True
    return spelled_out or Unevaluated.make(definition, generics.identity)


def lower_repeat_count(lowerer: TypeLowerer, node: ast.AnonConst) -> Term:
    """It may name generic things, as `Self::WIDTH` does, if its value does not depend on them."""
    definition: Def = node.definition
    if definition is not None and not definition.has_errors and _is_generic_expression(node):
        definition.memo["type_of"] = USIZE
        if not has_feature(lowerer.owner.crate, "generic_const_exprs"):
            value = evaluate_const(definition, generics_of(definition).identity)
            return value or lowerer.fail(errors.generic_constant(node.span))
    return lower_anon_const(lowerer, node, USIZE)


def _is_generic_expression(node: ast.AnonConst) -> bool:
    value = unbraced(node.value)
    is_parameter = type(value) is ast.PathExpr and resolved_def(value.path, DefKind.CONST_PARAM)
    return not is_parameter and bool(generics_of(node.definition).params)


def unbraced(expr: ast.Expr) -> ast.Expr:
    while type(expr) is ast.BlockExpr and len(expr.block.stmts) == 1 and expr.block.tail:
        expr = expr.block.tail
    return expr


def literal_value(expr: ast.Expr | None, ty: Ty) -> Term | None:
    """The value of a literal, perhaps negated, if it is a valid one of type `ty`."""
    sign = 1
    if type(expr) is ast.UnaryExpr and expr.op == "-" and type(ty) is Int and ty.is_signed:
        sign, expr = -1, expr.operand
    if type(expr) is not ast.LitExpr:
        return None
    lit = expr.lit
    if lit.kind == "int" and type(ty) is Int and lit.suffix in (None, ty.head[0]):
        value = sign * lit.value
        return Value.make(value) if ty.min <= value <= ty.max else None
    if (lit.kind == "bool" and ty is BOOL) or (lit.kind == "byte" and ty is U8):
        return Value.make(int(lit.value))
    return Value.make(ord(lit.value)) if lit.kind == "char" and ty is CHAR else None


def lower_simple(lowerer: TypeLowerer, expr: ast.Expr, ty: Ty) -> Term | None:
    expr = unbraced(expr)
    if type(expr) is ast.PathExpr:
        if type(expr.path.res) is Unresolved:
            return ERROR
        return lower_name(lowerer, expr.path, ty)
    if type(expr) is ast.ErrorExpr:
        return ERROR
    if type(expr) is ast.ArrayExpr and type(ty) is Array:
        elements = [lower_simple(lowerer, element, ty.element) for element in expr.elements]
        return _array(elements, ty)
    return literal_value(expr, ty)


def _array(elements: list[Term | None], ty: Array) -> Term | None:
    known = tuple([element for element in elements if element is not None])
    fits = type(ty.length) is not Value or ty.length.head == len(elements)
    return ValueArray.make(None, known) if fits and len(known) == len(elements) else None


def lower_name(lowerer: TypeLowerer, path: ast.Path, ty: Ty | None) -> Term | None:
    """Lowers a const parameter or a constant item, which must have type `ty` if that is given."""
    definition = resolved_def(path, DefKind.CONST_PARAM, DefKind.CONST)
    if definition is None:
        return None
    term: Term = Unevaluated.make(definition)
    if definition.kind is DefKind.CONST_PARAM:
        param = lowerer.generics.by_source.get(definition)
        term = ERROR if param is None else param.term
    try:
        found = signatures.type_of(definition)
    except QueryCycle:
        return lowerer.fail(errors.cycle(f"computing the type of `{definition.name}`", path.span))
    if ty is None or found is ty or (found.flags | ty.flags) & (HAS_ALIAS | HAS_ERROR | HAS_PARAM):
        return term
    return lowerer.fail(errors.mistyped_constant(definition, ty, found, path.span))


def _lower_expression(lowerer: TypeLowerer, expr: ast.Expr, ty: Ty) -> Term | None:
    expr = unbraced(expr)
    operands: list[Term | None]
    if type(expr) is ast.ArrayExpr and type(ty) is Array:
        return _array([_lower_expression(lowerer, e, ty.element) for e in expr.elements], ty)
    if type(expr) is ast.PathExpr:
        return lower_name(lowerer, expr.path, None) or _lower_associated(lowerer, expr.path)
    if type(expr) is ast.MethodCallExpr and lowerer.owner.crate.is_library:
        shape = _lower_expression(lowerer, expr.receiver, ERROR)
        return shape and ConstExpr.make(_RANK, (shape,))
    if type(expr) is ast.IndexExpr:
        array = _lower_expression(lowerer, expr.base, ERROR)
        index = _lower_expression(lowerer, expr.index, USIZE)
        return array and index and ConstExpr.make(("[]", None), (array, index))
    if (literal := literal_value(expr, ty)) is not None or type(ty) is not Int:
        return literal
    if type(expr) is ast.BinaryExpr and expr.op in _ARITHMETIC:
        operator = expr.op
        operands = [_lower_expression(lowerer, side, ty) for side in (expr.left, expr.right)]
    elif type(expr) is ast.UnaryExpr and expr.op != "*":
        operator = "neg" if expr.op == "-" else "!"
        operands = [_lower_expression(lowerer, expr.operand, ty)]
    elif type(expr) is ast.CastExpr and type(expr.operand) in (ast.PathExpr, ast.IndexExpr):
        # Any other operand would need inference to give its arithmetic a type.
        operator, operands = "as", [_lower_expression(lowerer, expr.operand, ERROR)]
    else:
        return None
    known = tuple([operand for operand in operands if operand is not None])
    return ConstExpr.make((operator, ty), known) if len(known) == len(operands) else None


def _lower_associated(lowerer: TypeLowerer, path: ast.Path) -> Term | None:
    """Lowers `T::N` or `<T as Trait>::N`."""
    found = None
    if path.qself is not None and path.qself.position == len(path.segments) - 1 > 0:
        found = paths.qualified_item(lowerer, path, path.qself, is_type=False)
    elif path.qself is None and path.unresolved == 1:
        ty, name = lowerer.lower_path(path, 1), path.segments[-1].ident.name
        candidates = paths.shorthand_candidates(lowerer, ty, path.res, name, is_type=False)
        found = candidates[0] if candidates and len(candidates) == 1 else None
    if found is None or found[0].kind is not DefKind.ASSOC_CONST:
        return None
    return Unevaluated.make(found[0], found[1].args)


def evaluate_const(definition: Def, args: GenericArgs, span: Span | None = None) -> Term | None:
    """The value of a constant that is not a trait's; `None` while it is too generic."""
    try:
        # Most are plain literals, which need no body to be built and run.
        literal = literal_value(definition.node.value, signatures.type_of(definition))
        return literal or providers.eval_const(definition, args)
    except QueryCycle:
        what = f"evaluating `{definition.name}`" if definition.name else "evaluating a constant"
        definition.crate.sink.emit(errors.cycle(what, span or definition.span))
        return ERROR


def fold_expression(expression: Term) -> Term | None:
    """Computes a `ConstExpr` that is known enough; `None` if that overflows or has no meaning."""
    operator, ty = expression.head
    if operator == "len":
        return Value.make(len(expression.args[0].args))
    if operator == "[]":
        array, index = expression.args
        return array.args[index.head] if index.head < len(array.args) else None
    left, right = expression.args[0].head, expression.args[-1].head
    if operator in ("as", "!"):
        return Value.make(ty.wrap(left if operator == "as" else ~left))
    if operator in ("<<", ">>"):
        if not 0 <= right < ty.bits:
            return None
        return Value.make(ty.wrap(left << right if operator == "<<" else left >> right))
    if operator in ("/", "%"):
        if right == 0:
            return None
        quotient = abs(left) // abs(right) * (-1 if (left < 0) != (right < 0) else 1)
        value = quotient if operator == "/" else left - quotient * right
    else:
        value = {
            "neg": -left,
            "+": left + right,
            "-": left - right,
            "*": left * right,
            "&": left & right,
            "|": left | right,
            "^": left ^ right,
        }[operator]
    return Value.make(value) if ty.min <= value <= ty.max else None
