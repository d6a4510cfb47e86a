"""Resolves expressions, statements and blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any, TypeVar

from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.parse import parse_fragment
from oxidec.resolve import attributes, device, expand
from oxidec.resolve.collect import Collector, Statements
from oxidec.resolve.context import Site
from oxidec.resolve.defs import DefKind
from oxidec.resolve.late import errors, items, jumps, paths, patterns, ribs, types
from oxidec.resolve.late.ribs import Rib
from oxidec.resolve.scopes import MacroScope, Scope

T = TypeVar("T")


def resolve_expr(expr: ast.Expr, rib: Rib) -> ast.Expr:
    """Returns what should stand in place of `expr`."""
    resolver = _RESOLVERS.get(type(expr))
    return (resolver and resolver(expr, rib)) or expr


def expand_and_resolve(
    kind: str, call: ast.MacroCall, rib: Rib, resolve: Callable[[T, Rib], T]
) -> T:
    cx = rib.cx
    expanded: T = expand.expand_fragment(cx, kind, call, rib.site)
    cx.macro_depth += 1
    expanded = resolve(expanded, rib)
    cx.macro_depth -= 1
    return expanded


def resolve_attributes(attrs: list[ast.Attribute], span: Span, rib: Rib) -> None:
    """For attributes on anything but an item."""
    if attrs:
        attributes.record_lint_levels(rib.cx, attrs, span)
        attributes.check_attributes(rib.cx, attrs, rib.site, rib.owner)
        resolve_attribute_constants(attrs, rib)


def resolve_attribute_constants(attrs: list[ast.Attribute], rib: Rib) -> None:
    for attribute in attrs:
        if attribute.name in device.CONSTANT_ATTRIBUTES:
            attribute.consts = []
            for trees in device.constant_arguments(attribute):
                value = parse_fragment("expr", trees, attribute.span, rib.cx.sink)
                attribute.consts.append(ast.AnonConst(value.span, value))
                resolve_anon_const(attribute.consts[-1], rib, ribs.CONSTANT, "u32")


def resolve_anon_const(
    constant: ast.AnonConst, rib: Rib, kind: str, primitive_type: str | None = None
) -> None:
    """`kind` says what generic things it may name. A bare parameter is always allowed."""
    cx = rib.cx
    definition = cx.define(DefKind.ANON_CONST, "", rib.owner, constant, constant.span)
    definition.primitive_type = primitive_type
    if (
        _is_bare_name(constant.value)
        or "generic_const_exprs" in cx.crate.features
        or (_is_array(constant.value) and definition.is_tile_code)
    ):
        kind = ribs.CONSTANT
    constant.value = resolve_expr(constant.value, rib.inner(kind, definition))


def _is_array(expr: ast.Expr) -> bool:
    tail = expr.block.tail if type(expr) is ast.BlockExpr else expr
    return type(tail) in (ast.ArrayExpr, ast.RepeatExpr)


def _is_bare_name(expr: ast.Expr) -> bool:
    """A macro call gets the benefit of the doubt: evaluation finds what is too generic."""
    if type(expr) is ast.BlockExpr and len(expr.block.stmts) == 1:
        if type(expr.block.stmts[0]) is ast.MacroStmt:
            return True
        expr = expr.block.tail or expr
    is_name = type(expr) is ast.PathExpr and expr.path.as_ident is not None
    return is_name or type(expr) is ast.MacroExpr


# Blocks


def resolve_block(block: ast.Block, outer: Rib) -> None:
    rib = outer.inner()
    if block.attrs and rib.cx.is_enabled(block.attrs):
        resolve_attributes(block.attrs, block.span, rib)
    if any(type(s) is ast.ItemStmt or type(s) is ast.MacroStmt for s in block.stmts):
        _resolve_block_with_items(block, rib)
    else:
        block.stmts = [statement for statement in block.stmts if _resolve_statement(statement, rib)]


def _resolve_block_with_items(block: ast.Block, rib: Rib) -> None:
    cx, around = rib.cx, rib.site
    scope = Scope(rib.owner, around.scope)
    collector = Collector(cx)
    expanded: Statements = []
    collector.begin()
    collector.statements(
        block.stmts,
        Site(rib.owner, scope, around.macros, around.folder, around.path_folder),
        expanded,
    )
    collector.finish()
    if not scope.is_empty:
        rib.kind = ribs.SCOPE
        rib.site = Site(rib.owner, scope, around.macros, around.folder, around.path_folder)
    block.stmts = []
    outer_depth = cx.macro_depth
    ends_with_item = False
    for statement, macros in _flatten(expanded):
        if macros is not rib.site.macros:
            rib.site = rib.site.with_macros(macros)
        cx.macro_depth = collector.depths.get(statement, outer_depth)
        if type(statement) is ast.ItemStmt:
            items.resolve_item_statement(statement.item, rib)
            ends_with_item = True
        elif _resolve_statement(statement, rib):
            block.stmts.append(statement)
            ends_with_item = False
    cx.macro_depth = outer_depth
    if ends_with_item and block.stmts and type(last := block.stmts[-1]) is ast.ExprStmt:
        last.has_semicolon = True  # It must not become the block's value once the item is gone.


def _flatten(statements: Statements) -> Iterator[tuple[ast.Stmt, MacroScope]]:
    for entry in statements:
        if isinstance(entry, list):
            yield from _flatten(entry)
        else:
            yield entry


def _resolve_statement(statement: Any, rib: Rib) -> bool:
    """Says whether the statement stays."""
    if statement.attrs:
        if not rib.cx.is_enabled(statement.attrs):
            return False
        resolve_attributes(statement.attrs, statement.span, rib)
    if type(statement) is ast.ExprStmt:
        statement.expr = resolve_expr(statement.expr, rib)
        return True
    if statement.ty is not None:
        statement.ty = types.resolve_type(statement.ty, rib)
    if statement.init is not None:
        statement.init = resolve_expr(statement.init, rib)
    if statement.else_block is not None:
        resolve_block(statement.else_block, rib)
    statement.pat = patterns.resolve_pattern(statement.pat, rib)
    return True


# Expressions


def _resolve_list(elements: list[ast.Expr], rib: Rib) -> list[ast.Expr]:
    return [
        resolve_expr(element, rib)
        for element in elements
        if type(element) is not ast.AttributedExpr or rib.cx.is_enabled(element.attrs)
    ]


def _operands(*fields: str) -> Callable[[Any, Rib], None]:
    def resolve(expr: Any, rib: Rib) -> None:
        for field in fields:
            if (operand := getattr(expr, field)) is not None:
                setattr(expr, field, resolve_expr(operand, rib))

    return resolve


def _binary(expr: ast.BinaryExpr | ast.AssignOpExpr | ast.AssignExpr, rib: Rib) -> None:
    expr.left = resolve_expr(expr.left, rib)
    expr.right = resolve_expr(expr.right, rib)


def _path(expr: ast.PathExpr, rib: Rib) -> None:
    paths.resolve_path(expr.path, paths.VALUE, rib)


def _cast(expr: ast.CastExpr, rib: Rib) -> None:
    expr.operand = resolve_expr(expr.operand, rib)
    expr.ty = types.resolve_type(expr.ty, rib)


def _call(expr: ast.CallExpr, rib: Rib) -> None:
    if type(expr.callee) is ast.PathExpr:
        paths.resolve_path(expr.callee.path, paths.CALLEE, rib)
    else:
        expr.callee = resolve_expr(expr.callee, rib)
    expr.args = _resolve_list(expr.args, rib)


def _method_call(expr: ast.MethodCallExpr, rib: Rib) -> None:
    expr.receiver = resolve_expr(expr.receiver, rib)
    if expr.segment.args is not None:
        types.resolve_generic_args(expr.segment.args, rib)
    paths.record_traits(expr.segment, rib)
    expr.args = _resolve_list(expr.args, rib)


def _elements(expr: ast.TupleExpr | ast.ArrayExpr, rib: Rib) -> None:
    expr.elements = _resolve_list(expr.elements, rib)


def _repeat(expr: ast.RepeatExpr, rib: Rib) -> None:
    expr.element = resolve_expr(expr.element, rib)
    resolve_anon_const(expr.count, rib, ribs.REPEAT_COUNT, "usize")


def _struct(expr: ast.StructExpr, rib: Rib) -> None:
    paths.resolve_path(expr.path, paths.STRUCT, rib)
    expr.fields = rib.cx.enabled(expr.fields)
    for field in expr.fields:
        resolve_attributes(field.attrs, field.span, rib)
        field.value = resolve_expr(field.value, rib)
    expr.base = expr.base and resolve_expr(expr.base, rib)


def _block(expr: ast.BlockExpr, rib: Rib) -> None:
    if expr.is_unsafe:
        attributes.note_unsafe_code(rib.cx, "block", expr.span)
    resolve_block(expr.block, rib.inner(ribs.LABELED_BLOCK, subject=expr) if expr.label else rib)


def _const_block(expr: ast.ConstBlockExpr, rib: Rib) -> None:
    definition = rib.cx.define(DefKind.INLINE_CONST, "", rib.owner, expr, expr.span)
    resolve_block(expr.block, rib.inner(ribs.CONSTANT, definition))


def _async_block(expr: ast.AsyncBlockExpr, rib: Rib) -> None:
    resolve_block(expr.block, rib.inner(ribs.ASYNC_BLOCK))


def _let(expr: ast.LetExpr, rib: Rib) -> None:
    expr.scrutinee = resolve_expr(expr.scrutinee, rib)
    expr.pat = patterns.resolve_pattern(expr.pat, rib)


def _if(expr: ast.IfExpr, rib: Rib) -> None:
    inner = rib.inner()
    expr.condition = resolve_expr(expr.condition, inner)
    resolve_block(expr.then_block, inner)
    expr.else_branch = expr.else_branch and resolve_expr(expr.else_branch, rib)


def _match(expr: ast.MatchExpr, rib: Rib) -> None:
    expr.scrutinee = resolve_expr(expr.scrutinee, rib)
    expr.arms = rib.cx.enabled(expr.arms)
    for arm in expr.arms:
        inner = rib.inner()
        resolve_attributes(arm.attrs, arm.span, rib)
        arm.pat = patterns.resolve_pattern(arm.pat, inner)
        arm.guard = arm.guard and resolve_expr(arm.guard, inner)
        arm.body = resolve_expr(arm.body, inner)


def _loop(expr: ast.LoopExpr, rib: Rib) -> None:
    resolve_block(expr.body, rib.inner(ribs.LOOP, subject=expr))


def _while(expr: ast.WhileExpr, rib: Rib) -> None:
    inner = rib.inner(ribs.LOOP_CONDITION, subject=expr)
    expr.condition = resolve_expr(expr.condition, inner)
    resolve_block(expr.body, inner.inner(ribs.LOOP, subject=expr))


def _for(expr: ast.ForExpr, rib: Rib) -> None:
    expr.iterable = resolve_expr(expr.iterable, rib)
    inner = rib.inner(ribs.LOOP, subject=expr)
    expr.pat = patterns.resolve_pattern(expr.pat, inner)
    resolve_block(expr.body, inner)


def _break(expr: ast.BreakExpr, rib: Rib) -> None:
    jumps.resolve_jump(expr, rib)
    expr.value = expr.value and resolve_expr(expr.value, rib)


def _closure(expr: ast.ClosureExpr, rib: Rib) -> None:
    definition = rib.cx.define(DefKind.CLOSURE, "", rib.owner, expr, expr.head_span)
    inner = rib.inner(ribs.CLOSURE, definition)
    expr.params = rib.cx.enabled(expr.params)
    for param in expr.params:
        resolve_attributes(param.attrs, param.span, rib)
        param.ty = param.ty and types.resolve_type(param.ty, inner)
    expr.output = expr.output and types.resolve_type(expr.output, inner)
    patterns.resolve_parameters(expr.params, inner)
    expr.body = resolve_expr(expr.body, inner)


def _offset_of(expr: ast.OffsetOfExpr, rib: Rib) -> None:
    expr.ty = types.resolve_type(expr.ty, rib)


def _attributed(expr: ast.AttributedExpr, rib: Rib) -> ast.Expr:
    if not rib.cx.is_enabled(expr.attrs):
        rib.cx.emit(errors.required_expression_removed(expr))
        return ast.ErrorExpr(expr.span)
    resolve_attributes(expr.attrs, expr.span, rib)
    return resolve_expr(expr.expr, rib)


def _error(expr: ast.ErrorExpr, rib: Rib) -> None:
    if expr.unreported is None:
        rib.cx.note_earlier_error()
    else:
        rib.cx.emit(expr.unreported)
        expr.unreported = None


def _macro(expr: ast.MacroExpr, rib: Rib) -> ast.Expr:
    return expand_and_resolve("expr", expr.call, rib, resolve_expr)


_RESOLVERS: dict[type, Callable[[Any, Rib], ast.Expr | None]] = {
    ast.PathExpr: _path,
    ast.UnaryExpr: _operands("operand"),
    ast.BorrowExpr: _operands("operand"),
    ast.TryExpr: _operands("operand"),
    ast.AwaitExpr: _operands("operand"),
    ast.FieldExpr: _operands("base"),
    ast.IndexExpr: _operands("base", "index"),
    ast.RangeExpr: _operands("start", "end"),
    ast.ReturnExpr: _operands("value"),
    ast.BinaryExpr: _binary,
    ast.AssignExpr: _binary,
    ast.AssignOpExpr: _binary,
    ast.CastExpr: _cast,
    ast.CallExpr: _call,
    ast.MethodCallExpr: _method_call,
    ast.TupleExpr: _elements,
    ast.ArrayExpr: _elements,
    ast.RepeatExpr: _repeat,
    ast.StructExpr: _struct,
    ast.BlockExpr: _block,
    ast.ConstBlockExpr: _const_block,
    ast.AsyncBlockExpr: _async_block,
    ast.LetExpr: _let,
    ast.IfExpr: _if,
    ast.MatchExpr: _match,
    ast.LoopExpr: _loop,
    ast.WhileExpr: _while,
    ast.ForExpr: _for,
    ast.BreakExpr: _break,
    ast.ContinueExpr: jumps.resolve_jump,
    ast.ClosureExpr: _closure,
    ast.OffsetOfExpr: _offset_of,
    ast.AttributedExpr: _attributed,
    ast.MacroExpr: _macro,
    ast.ErrorExpr: _error,
}
