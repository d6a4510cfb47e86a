"""The lints for operations that are certain to panic or overflow.

Integers are followed as rustc follows them, since these lints are errors and must fire no more
often than its do: through locals that are never borrowed, everywhere if they are assigned once and
otherwise within a block, depth first, and only down the branch that a known condition
takes.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.build import mir_built
from oxidec.mir.constant_patterns import constant_value
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.body import thir_body
from oxidec.typeck.printing import show
from oxidec.typeck.traits import param_env
from oxidec.typeck.ty import BOOL, CHAR, HAS_PARAM, Adt, Array, Int, Tuple, Ty

Known = int | list["Known"] | str | None
"""An integer, the parts of a tuple, struct or array, `SOME_CONSTANT`, or nothing."""

SOME_CONSTANT = "some constant"
"""A value that rustc may know and we do not follow. No branch on one is explored."""


def _divide(left: int, right: int) -> int:
    quotient = abs(left) // abs(right)
    return quotient if (left < 0) == (right < 0) else -quotient


_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": _divide,
    "%": lambda left, right: left - right * _divide(left, right),
    "&": operator.and_,
    "|": operator.or_,
    "^": operator.xor,
    "<<": operator.lshift,
    ">>": operator.rshift,
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


def check_known_panics(definition: Def) -> None:
    """Lints a function and its closures. A constant's panics are found by evaluating it."""
    if definition.kind not in (DefKind.FN, DefKind.ASSOC_FN, DefKind.CLOSURE):
        return
    body = mir_built(definition)
    if body.has_errors:
        return
    for each in (body, *body.promoted):
        _Propagation(each).run()
    for nested in thir_body(definition).nested:
        check_known_panics(nested)


class _Propagation:
    def __init__(self, body: mir.Body) -> None:
        self._body = body
        self._sink = body.definition.crate.sink
        self._values: dict[int, Known] = {}
        self._writes = [int(0 < local <= body.arg_count) for local in range(len(body.locals))]
        self._borrowed: set[int] = set()
        for block in body.blocks:
            for place, value in _assignments(block):
                self._writes[place.local] += not place.is_indirect
                if isinstance(value, (mir.Borrow, mir.RawBorrow)):
                    self._borrowed.add(value.place.local)

    def run(self) -> None:
        pending, visited = [0], set()
        while pending:
            index = pending.pop()
            if index not in visited:
                visited.add(index)
                pending += self._visit(self._body.blocks[index])

    def _visit(self, block: mir.BasicBlock) -> tuple[int, ...]:
        values = self._values
        for statement in block.statements:
            if type(statement) is mir.Assign:
                place, ty = statement.place, self._body.type_of(statement.place)
                known = self._evaluate(statement.value, ty, statement.span)
                is_followed = not place.projections and place.local not in self._borrowed
                values[place.local] = known if is_followed else None
            elif type(statement) is mir.StorageDead:
                values.pop(statement.local, None)
        successors = self._successors(block.terminator)
        for place, _ in _assignments(block):
            if self._writes[place.local] > 1:
                values.pop(place.local, None)
        return successors

    def _successors(self, end: mir.Terminator) -> tuple[int, ...]:
        if type(end) is mir.FalseEdge:
            return (end.target,)
        if type(end) is mir.SwitchInt:
            value = self._read(end.operand)
            if isinstance(value, int):
                return (dict(end.cases).get(value, end.otherwise),)
            if value is not None:
                # rustc goes on from here, and forgets each value whose storage it sees end.
                self._values.clear()
                return ()
        if type(end) is mir.Assert and self._integer(end.condition) == (not end.expected):
            self._sink.emit(_certain_panic(end, [self._integer(each) for each in end.operands]))
        return end.successors()

    def _read(self, operand: mir.Operand) -> Known:
        if type(operand) is mir.Scalar and _is_integral(operand.ty):
            return operand.value
        if type(operand) is mir.ConstItem:
            return self._read_constant(operand)
        if isinstance(operand, mir.Constant):
            return None if type(operand) is mir.ConstParam else SOME_CONSTANT
        return self._read_place(operand.place)

    def _read_constant(self, constant: mir.ConstItem) -> Known:
        if any(arg.flags & HAS_PARAM for arg in constant.args):
            return None
        if not _is_integral(constant.ty):
            return SOME_CONSTANT
        env = param_env(self._body.definition)
        value = constant_value(constant.definition, constant.args, constant.ty, env)
        return value if isinstance(value, int) else None

    def _read_place(self, place: mir.Place) -> Known:
        known = self._values.get(place.local)
        for step in place.projections:
            if type(step) is mir.Deref:
                return None
            if type(known) is list:
                known = self._part(known, step)
        return known

    def _part(self, parts: list[Known], step: mir.Projection) -> Known:
        if type(step) is mir.Field:
            return parts[step.index]
        if type(step) is not mir.Index:
            return SOME_CONSTANT
        index = self._values.get(step.local)
        if isinstance(index, int):
            return parts[index] if index < len(parts) else None
        return index and SOME_CONSTANT

    def _integer(self, operand: mir.Operand) -> int | None:
        known = self._read(operand)
        return known if isinstance(known, int) else None

    def _evaluate(self, value: mir.Rvalue, ty: Ty, span: Span) -> Known:
        if type(value) is mir.Use:
            return self._read(value.operand)
        if type(value) is mir.BinaryOp:
            return self._binary(value, ty, span)
        if type(value) is mir.Aggregate and _is_product(ty):
            return [self._read(operand) for operand in value.operands]
        if type(value) is mir.Aggregate or type(value) is mir.Repeat:
            return SOME_CONSTANT
        if type(value) is mir.Discriminant:
            return None if self._read_place(value.place) is None else SOME_CONSTANT
        if not isinstance(value, (mir.UnaryOp, mir.Cast)):
            return None
        operand = self._read(value.operand)
        if isinstance(operand, int) and ty is BOOL:
            return 1 - operand
        if not isinstance(operand, int) or type(ty) is not Int:
            return None if operand is None else SOME_CONSTANT
        if type(value) is mir.UnaryOp and value.op == "-":
            return self._checked(-operand, ty, f"-({operand})", span)
        return ty.wrap(~operand if type(value) is mir.UnaryOp else operand)

    def _binary(self, value: mir.BinaryOp, ty: Ty, span: Span) -> Known:
        op, left, right = value.op, self._read(value.left), self._read(value.right)
        is_shift = op in ("<<", ">>")
        if is_shift and isinstance(right, int) and type(ty) is Int and not 0 <= right < ty.bits:
            self._sink.emit(_overflow(span, f"a `{show(ty)}` cannot be shifted by {right}"))
            return None
        if left is None or right is None or (op in ("/", "%") and right == 0):
            return None
        if not isinstance(left, int) or not isinstance(right, int):
            return SOME_CONSTANT
        result = _OPERATIONS[op](left, right)
        if type(ty) is not Int:
            return int(result)
        if op in ("+", "-", "*"):
            return self._checked(result, ty, f"{left} {op} {right}", span)
        return ty.wrap(result)

    def _checked(self, result: int, ty: Int, text: str, span: Span) -> Known:
        if ty.min <= result <= ty.max:
            return result
        self._sink.emit(_overflow(span, f"`{text}` does not fit in `{show(ty)}`"))
        return None


def _assignments(block: mir.BasicBlock) -> Iterator[tuple[mir.Place, mir.Rvalue | None]]:
    """A call's result has no rvalue."""
    for statement in block.statements:
        if type(statement) is mir.Assign:
            yield statement.place, statement.value
    if type(block.terminator) is mir.Call:
        yield block.terminator.destination, None


def _is_integral(ty: Ty) -> bool:
    return type(ty) is Int or ty is BOOL or ty is CHAR


def _is_product(ty: Ty) -> bool:
    return type(ty) in (Tuple, Array) or (type(ty) is Adt and ty.head.kind is DefKind.STRUCT)


def _overflow(span: Span, label: str) -> Diagnostic:
    return error("arithmetic_overflow", "this arithmetic operation will overflow", span, label)


def _certain_panic(check: mir.Assert, operands: list[int | None]) -> Diagnostic:
    if check.check == "bounds":
        label = f"index out of bounds: the length is {operands[0]} but the index is {operands[1]}"
    elif check.check.endswith("by_zero"):
        label = "the divisor is zero"
    else:
        label = f"dividing {operands[0]} by -1 overflows"
    return error("unconditional_panic", "this operation will panic at runtime", check.span, label)
