"""`=`. A destructuring assignment becomes a `let` of fresh variables, then one `=` for each."""

from __future__ import annotations

from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, Local, SelfType
from oxidec.typeck import thir
from oxidec.typeck.body.autoderef import make_mutable
from oxidec.typeck.body.coercion import check_coercible
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.body.control import check_block
from oxidec.typeck.body.errors import exprs as errors
from oxidec.typeck.body.errors.operators import invalid_assignee
from oxidec.typeck.body.expectation import Expectation
from oxidec.typeck.body.paths import names_variant_of_type
from oxidec.typeck.body.places import is_place
from oxidec.typeck.ty import BOOL, UNIT, Ref


def check_assign(fcx: FnCtxt, expr: ast.AssignExpr, expected: Expectation) -> thir.Expr:
    if expected is BOOL:
        fcx.check(expr.left)
        fcx.check(expr.right)
        return fcx.error_expr(expr.span, errors.assignment_as_condition(expr))
    if _destructures(fcx, expr.left):
        return check_block(fcx, _Destructuring(fcx, expr).block(), None)
    place = fcx.check(expr.left)
    make_mutable(fcx, place)
    if is_place(expr.left):
        return thir.Assign(expr.span, UNIT, place, check_coercible(fcx, expr.right, place.ty))
    diagnostic = invalid_assignee("E0070", expr.op_span, expr.left.span)
    value, ty = fcx.check(expr.right, place.ty), fcx.known(place.ty)
    if type(ty) is Ref and ty.is_mutable and fcx.unify(ty.pointee, value.ty):
        diagnostic.suggest("assign to what it refers to", expr.left.span.start(), "*")
    return fcx.error_expr(expr.span, diagnostic)


def _names_constructor(fcx: FnCtxt, expr: ast.Expr) -> bool:
    if type(expr) is not ast.PathExpr:
        return False
    if expr.path.unresolved:
        return names_variant_of_type(fcx, expr.path)
    res = expr.path.res
    is_adt = type(res) is Def and res.kind in (DefKind.STRUCT, DefKind.VARIANT)
    return is_adt or type(res) is SelfType


def _is_rest(expr: ast.Expr) -> bool:
    return type(expr) is ast.RangeExpr and not expr.start and not expr.end


def _destructures(fcx: FnCtxt, left: ast.Expr) -> bool:
    if _is_rest(left):
        return left.span.snippet().startswith("(")
    if isinstance(left, ast.TupleExpr | ast.ArrayExpr | ast.StructExpr | ast.UnderscoreExpr):
        return True
    return _names_constructor(fcx, left.callee if type(left) is ast.CallExpr else left)


class _Destructuring:
    def __init__(self, fcx: FnCtxt, assignment: ast.AssignExpr) -> None:
        self.fcx = fcx
        self.assignment = assignment
        self.stores: list[ast.Stmt] = []

    def block(self) -> ast.Block:
        span, pattern = self.assignment.span, self._pattern(self.assignment.left)
        let = ast.LetStmt(span, [], pattern, None, self.assignment.right)
        return ast.Block(span, [let, *self.stores], [])

    def _elements(self, elements: list[ast.Expr]) -> list[ast.Pat]:
        return [
            ast.RestPat(element.span)
            if _is_rest(element) and not _destructures(self.fcx, element)
            else self._pattern(element)
            for element in elements
        ]

    def _pattern(self, left: ast.Expr) -> ast.Pat:
        span = left.span
        match left:
            case ast.UnderscoreExpr():
                return ast.WildPat(span)
            case ast.RangeExpr() if _destructures(self.fcx, left):
                return ast.TuplePat(span, [ast.RestPat(span)])
            case ast.TupleExpr():
                return ast.TuplePat(span, self._elements(left.elements))
            case ast.ArrayExpr():
                return ast.SlicePat(span, self._elements(left.elements))
            case ast.CallExpr(callee=ast.PathExpr(path=path)) if _destructures(self.fcx, left):
                return ast.TupleStructPat(span, path, self._elements(left.args))
            case ast.PathExpr() if _destructures(self.fcx, left):
                return ast.PathPat(span, left.path)
            case ast.StructExpr():
                if left.base is not None:
                    self.fcx.emit(errors.base_in_assignee(left.base.span))
                fields = [
                    ast.PatField(field.span, [], field.ident, self._pattern(field.value))
                    for field in left.fields
                ]
                return ast.StructPat(span, left.path, fields, bool(left.rest_span or left.base))
        return self._store_into(left)

    def _store_into(self, place: ast.Expr) -> ast.Pat:
        span = place.span
        ident, variable = ast.Ident(span, "lhs"), Local("lhs", span, self.fcx.frame.definition)
        path = ast.Path(span, [ast.PathSegment(span, ident)], res=variable)
        store = ast.AssignExpr(span, self.assignment.op_span, place, ast.PathExpr(span, path))
        self.stores.append(ast.ExprStmt(span, [], store, True))
        return ast.IdentPat(span, ident, res=variable)
