"""The shapes of the Tile dialect, which are arrays of `i32` as const arguments.

The library takes a shape of any rank as `const S: [i32]`. A user's `const S: [i32; 2]` is always
spelled `[S[0], S[1]]`, and is inferred element by element. So the rank of every shape in a kernel
is known before instantiation, and `S` unifies with `[A, B]` by the ordinary rules.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import error
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, Unresolved
from oxidec.typeck.collect import consts, signatures
from oxidec.typeck.collect.syntax import resolved_def
from oxidec.typeck.ty import (
    ERROR,
    HAS_ERROR,
    I32,
    USIZE,
    Array,
    ConstExpr,
    Param,
    Slice,
    Term,
    Ty,
    Value,
    ValueArray,
    array_of,
    slice_of,
)

if TYPE_CHECKING:
    from oxidec.typeck.collect.lowerer import TypeLowerer

ANY_RANK = slice_of(I32)
_MOST_REPEATS = 64


def lower_shape(lowerer: TypeLowerer, arg: ast.Type | ast.AnonConst, ty: Ty) -> Term:
    """`ty` is the parameter's type: `[i32]`, or `[i32; N]`."""
    if not isinstance(arg, ast.AnonConst):
        named = _lower_named(lowerer, arg.path, ty) if type(arg) is ast.PathType else None
        return named or consts.lower_const_arg(lowerer, arg, ty)
    expr = consts.unbraced(arg.value)
    if type(expr) is ast.ArrayExpr and len(expr.elements) == 1 and _is_array(expr.elements[0]):
        expr = expr.elements[0]  # What `shape![S]` expands to.
    if type(expr) is ast.PathExpr:
        found = _lower_named(lowerer, expr.path, ty)
    else:
        found = _lower_elements(lowerer, _elements(expr), ty)
    if found is not None:
        arg.definition.memo["is_spelled_out"] = True
        return found
    if type(ty) is Slice:
        elements = _elements(expr)
        if elements is None:
            message = "a shape is a list of extents, or the name of one"
            return lowerer.fail(error("E0308", message, arg.span, "write `{ [A, B] }`"))
        ty = array_of(I32, Value.make(len(elements)))
    return consts.lower_anon_const(lowerer, arg, ty)


def is_extent(arg: ast.Type | ast.AnonConst) -> bool:
    """Whether it is written as one number, rather than as a shape."""
    written = consts.unbraced(arg.value) if isinstance(arg, ast.AnonConst) else arg
    if isinstance(written, (ast.PathExpr, ast.PathType)):
        named = resolved_def(written.path, DefKind.CONST_PARAM, DefKind.CONST)
        return isinstance(named, Def) and signatures.type_of(named) is I32
    return isinstance(written, (ast.LitExpr, ast.BinaryExpr, ast.IndexExpr))


def lower_line(lowerer: TypeLowerer, length: ast.Type | ast.AnonConst) -> Term:
    """The shape of rank 1 that has this extent, as in `iota::<i32, 8>`."""
    return ValueArray.make(None, (consts.lower_const_arg(lowerer, length, I32),))


def _is_array(expr: ast.Expr) -> bool:
    named = type(expr) is ast.PathExpr and resolved_def(
        expr.path, DefKind.CONST_PARAM, DefKind.CONST
    )
    return isinstance(named, Def) and type(signatures.type_of(named)) in (Array, Slice)


def _elements(expr: ast.Expr) -> list[ast.Expr] | None:
    if type(expr) is ast.RepeatExpr:
        count = consts.literal_value(expr.count.value, USIZE)
        return [expr.element] * count.head if count and count.head <= _MOST_REPEATS else None
    return expr.elements if type(expr) is ast.ArrayExpr else None


def _lower_named(lowerer: TypeLowerer, path: ast.Path, ty: Ty) -> Term | None:
    if type(path.res) is Unresolved:
        return ERROR
    term = consts.lower_name(lowerer, path, None if type(ty) is Slice else ty)
    if term is None or term is ERROR:
        return term
    declared = signatures.type_of(path.res)
    if declared.flags & HAS_ERROR:
        return ERROR
    if type(declared) not in (Array, Slice) or declared.args[0] is not I32:
        message = f"`{path.text}` is not a shape, which is an array of `i32`"
        return lowerer.fail(error("E0308", message, path.span))
    if type(term) is not Param or type(declared.args[-1]) is not Value:
        return term
    axes = map(Value.make, range(declared.args[-1].head))
    return ValueArray.make(None, tuple([ConstExpr.make(("[]", None), (term, k)) for k in axes]))


def _lower_elements(lowerer: TypeLowerer, elements: list[ast.Expr] | None, ty: Ty) -> Term | None:
    """Only where each is a literal or a name, which leaves nothing for inference to check."""
    if elements is None or (type(ty) is Array and ty.length is not Value.make(len(elements))):
        return None
    terms = [consts.lower_simple(lowerer, element, I32) for element in elements]
    known = tuple([term for term in terms if term is not None])
    return ValueArray.make(None, known) if len(known) == len(terms) else None
