"""Compiles functions in the subset of Python that `language` describes to the `mir` dialect."""

from __future__ import annotations

import ast
import builtins
import inspect
from collections.abc import Callable, Iterable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

from oxidec.cpu.native import language
from oxidec.cpu.native.language import OFFSETS, WORD
from oxidec.pliron_like.core.ir import Block, Module
from oxidec.pliron_like.core.types import I8, I64, PTR
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import llvm, mir

_OPERATORS: dict[type[ast.operator], type[mir.IntegerBinary]] = {
    ast.Add: mir.Add,
    ast.Sub: mir.Sub,
    ast.Mult: mir.Mul,
    ast.FloorDiv: mir.UDiv,
    ast.Mod: mir.URem,
    ast.BitAnd: mir.And,
    ast.BitOr: mir.Or,
    ast.LShift: mir.Shl,
    ast.RShift: mir.LShr,
}
_PREDICATES: dict[type[ast.cmpop], mir.IntegerPredicate] = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "slt",
    ast.LtE: "sle",
    ast.Gt: "sgt",
    ast.GtE: "sge",
}
_ZERO = constant(I64, 0)
SWITCH_SYMBOL = "native.switch_stacks"


def symbol_of(function: Callable[..., object]) -> str:
    return f"native.{function.__name__}"


def translate(entry_points: Iterable[Callable[..., object]]) -> Module:
    """Every function takes and returns words. Only the entry points are exported."""
    translator = _ModuleTranslator()
    for entry_point in entry_points:
        translator.function(entry_point).is_exported = True
    return translator.module


@cache
def _definitions(source: ModuleType) -> dict[str, ast.FunctionDef]:
    body = ast.parse(inspect.getsource(source)).body
    return {node.name: node for node in body if isinstance(node, ast.FunctionDef)}


class _ModuleTranslator:
    def __init__(self) -> None:
        self.module = Module()
        self._functions: dict[object, mir.Function] = {}

    def function(self, source: Callable[..., object]) -> mir.Function:
        if source not in self._functions:
            home = inspect.getmodule(source)
            assert home is not None
            definition = _definitions(home)[source.__name__]
            function = mir.Function(symbol_of(source), (I64,) * len(definition.args.args), (I64,))
            self._functions[source] = self.module.add(function)
            _FunctionTranslator(self, function, vars(home)).define(definition)
        return self._functions[source]


class _FunctionTranslator:
    def __init__(self, owner: _ModuleTranslator, function: mir.Function, scope: dict[str, Any]):
        self._owner = owner
        self._scope = scope
        self._b = mir.FunctionBuilder(function.define())
        self._locals: dict[str, Value] = {}

    def define(self, definition: ast.FunctionDef) -> None:
        for parameter, value in zip(definition.args.args, self._b.block.arguments, strict=True):
            self._b.store(self._place(ast.Name(parameter.arg)), value)
        self._statements(definition.body[bool(ast.get_docstring(definition)) :])
        self._b.ret([_ZERO])

    def _statements(self, statements: list[ast.stmt], then: Block | None = None) -> None:
        for statement in statements:
            self._statement(statement)
        if then is not None:
            self._b.jump(then)

    def _statement(self, node: ast.stmt) -> None:
        b = self._b
        match node:
            case ast.Assign([ast.Tuple(targets)], ast.Tuple(sources)):
                for target, value in zip(targets, list(map(self._value, sources)), strict=True):
                    b.store(self._place(target), value)
            case ast.Assign([target], source) | ast.AnnAssign(target, _, ast.expr() as source):
                value = self._value(source)
                b.store(self._place(target), value)
            case ast.AugAssign(target, operator, source):
                self._statement(ast.Assign([target], ast.BinOp(target, operator, source)))
            case ast.Expr(source):
                self._value(source)
            case ast.Return(returned):
                b.ret([self._value(returned) if returned else _ZERO])
                b.block = b.new_block()
            case ast.If(test, body, otherwise):
                yes, no, after = b.new_block(), b.new_block(), b.new_block()
                self._branch(test, yes, no)
                for b.block, arm in ((yes, body), (no, otherwise)):
                    self._statements(arm, after)
                b.block = after
            case ast.While(test, body, []):
                head, inside, after = b.new_block(), b.new_block(), b.new_block()
                b.jump(head)
                b.block = head
                self._branch(test, inside, after)
                b.block = inside
                self._statements(body, head)
                b.block = after
            case ast.For(ast.Name() as counter, ast.Call(ast.Name("range"), [count]), body, []):
                limit = ast.Name(f"{counter.id} limit")
                self._statement(ast.Assign([limit], count))
                self._statement(ast.Assign([counter], ast.Constant(0)))
                step = ast.AugAssign(counter, ast.Add(), ast.Constant(1))
                test = ast.Compare(counter, [ast.Lt()], [limit])
                self._statement(ast.While(test, [*body, step], []))
            case _:
                raise SyntaxError(f"not native code: {ast.unparse(node)}")

    def _branch(self, test: ast.expr, yes: Block, no: Block) -> None:
        b = self._b
        match test:
            case ast.UnaryOp(ast.Not(), inner):
                self._branch(inner, no, yes)
            case ast.BoolOp(operator, [*firsts, last]):
                for first in firsts:
                    rest = b.new_block()
                    self._branch(first, *((rest, no) if type(operator) is ast.And else (yes, rest)))
                    b.block = rest
                self._branch(last, yes, no)
            case ast.Compare(left, operators, rights):
                previous = self._value(left)
                for comparison, right in zip(operators, rights, strict=True):
                    value, rest = self._value(right), b.new_block()
                    holds = b.value(mir.ICmp(_PREDICATES[type(comparison)], previous, value))
                    b.branch(holds, rest, no)
                    b.block, previous = rest, value
                b.jump(yes)
            case _:
                b.branch(b.value(mir.ICmp("ne", self._value(test), _ZERO)), yes, no)

    def _place(self, node: ast.expr) -> Value:
        b = self._b
        match node:
            case ast.Name(name):
                return self._locals.get(name) or self._locals.setdefault(name, b.slot(WORD, WORD))
            case ast.Attribute(struct, field):
                return b.offset(b.bitcast(self._value(struct), PTR), OFFSETS[field])
            case ast.Subscript(array, index):
                first = b.bitcast(self._value(array), PTR)
                return b.value(mir.Offset(first, self._value(index), WORD))
        raise SyntaxError(f"not a place: {ast.unparse(node)}")

    def _global(self, node: ast.expr) -> Any:
        """What a name outside the function stands for, or `None`."""
        if isinstance(node, ast.Name) and node.id not in self._locals:
            return self._scope[node.id] if node.id in self._scope else getattr(builtins, node.id)
        if isinstance(node, ast.Attribute) and (owner := self._global(node.value)) is not None:
            return getattr(owner, node.attr)
        return None

    def _value(self, node: ast.expr) -> Value:
        b = self._b
        known = node.value if isinstance(node, ast.Constant) else self._global(node)
        if isinstance(known, int):
            return constant(I64, known)
        if isinstance(known, FunctionType):
            return b.bitcast(b.value(mir.AddressOf(self._owner.function(known))), I64)
        match node:
            case ast.Attribute(struct, "address"):
                return self._value(struct)
            case ast.Name() | ast.Attribute() | ast.Subscript():
                is_flag = isinstance(node, ast.Attribute) and node.attr == "stop"
                return b.value(mir.Load(I64, self._place(node), WORD, is_flag))
            case ast.BinOp(left, operator, right):
                return b.value(_OPERATORS[type(operator)](self._value(left), self._value(right)))
            case ast.UnaryOp(ast.Invert(), inner):
                return b.value(mir.Xor(self._value(inner), constant(I64, -1)))
            case ast.UnaryOp(ast.Not()) | ast.BoolOp() | ast.Compare():
                return self._value(ast.IfExp(node, ast.Constant(1), ast.Constant(0)))
            case ast.IfExp(test, if_true, if_false):
                yes, no, after = b.new_block(), b.new_block(), b.new_block([I64])
                self._branch(test, yes, no)
                for b.block, arm in ((yes, if_true), (no, if_false)):
                    b.jump(after, [self._value(arm)])
                b.block = after
                return after.arguments[0]
            case ast.Call(callee, arguments, []):
                return self._call(self._global(callee), arguments)
        raise SyntaxError(f"not native code: {ast.unparse(node)}")

    def _call(self, callee: Any, arguments: list[ast.expr]) -> Value:
        b = self._b
        if callee is language.element:
            distance = ast.BinOp(arguments[2], ast.Mult(), ast.Attribute(arguments[0], "SIZE"))
            return self._value(ast.BinOp(arguments[1], ast.Add(), distance))
        values = [self._value(argument) for argument in arguments]
        if isinstance(callee, type):
            return values[0]
        if callee in (min, max):
            return b.value((mir.SMin if callee is min else mir.SMax)(*values))
        if callee.__module__ == language.__name__:
            return _primitive(b, callee, b.bitcast(values[0], PTR), values[1:])
        return b.call(self._owner.function(callee), values)[0]


def _primitive(b: mir.FunctionBuilder, callee: object, address: Value, rest: list[Value]) -> Value:
    if callee is language.fetch_add:
        return b.value(mir.AtomicUpdate(address, "relaxed", "system", "add", rest[0]))
    if callee is language.exchange_if_zero:
        exchange = b.emit(mir.CompareExchange(address, "acq_rel", "system", _ZERO, rest[0]))
        return b.resize(exchange.succeeded, I64)
    if callee is language.copy_bytes:
        b.emit(mir.Copy(address, b.bitcast(rest[0], PTR), rest[1], 1))
    elif callee is language.zero_bytes:
        b.emit(mir.Fill(address, constant(I8, 0), rest[0], 1))
    elif callee is language.call_address:
        b.emit(mir.CallIndirect(address, [b.bitcast(rest[0], PTR)]))
    else:
        assert callee is language.switch_stacks
        b.emit(llvm.Call([address, b.bitcast(rest[0], PTR)], (), SWITCH_SYMBOL))
    return _ZERO
