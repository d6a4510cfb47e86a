"""Runs MIR. Each block is turned into Python closures when it is first reached.

A step is a statement or a terminator; calls and large copies count for more, so that the limit
on steps is also a limit on time. Overflow is an error in the user's constants and `const fn`s.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.body import Operand, Place
from oxidec.mir.consteval import intrinsics
from oxidec.mir.consteval.errors import EvalError, LimitError
from oxidec.mir.consteval.memory import Allocation, Pointer
from oxidec.mir.consteval.operations import (
    binary_operation,
    cast_operation,
    show_int,
    unary_operation,
)
from oxidec.mir.consteval.places import Frame, Getter, PlaceCompiler
from oxidec.mir.consteval.values import (
    NOTHING,
    Value,
    aggregate_builder,
    in_memory,
    read_variant,
    reader,
)
from oxidec.mir.instance import Instance, drop_glue, instance_body, resolve_instance
from oxidec.mir.instance.usage import usage_of
from oxidec.mir.layout import layout_of
from oxidec.support.limits import CONST_EVAL_STEPS, INSTANTIATION_DEPTH
from oxidec.support.node import Node
from oxidec.typeck.ty import FnDef, Ty

Step = Callable[[Frame], object]
Jump = Callable[[Frame], int]
Function = Callable[[list[Value]], Value]
Constants = Callable[[Instance, mir.Body, mir.Constant], Value]
"""Gives the value of a constant operand in a body of that instance."""

_RETURN = -1
_STEPS_PER_CALL = 4
_STEPS_PER_AGGREGATE = 4
_BYTES_PER_STEP = 1024


class Meter:
    """What the innermost evaluation has used."""

    steps = 0
    depth = 0


METER = Meter()


class _Block(Node):
    steps: list[Step]
    jump: Jump
    cost: int
    spans: dict[object, Span]


class Routine:
    """One body of one instance."""

    def __init__(
        self, instance: Instance, body: mir.Body, constants: Constants, checks_overflow: bool
    ) -> None:
        self.instance = instance
        self.body = body
        self.constants = constants
        self.checks_overflow = checks_overflow
        self.places = PlaceCompiler(instance, body)
        self._blocks: list[_Block | None] = [None] * len(body.blocks)
        usage = usage_of(body)
        self._always_live = sorted(self.places.in_memory - usage.has_storage_markers)
        for constant in usage.constants:
            constants(instance, body, constant)

    def run(self, arguments: list[Value], *, keeps_locals: bool = False) -> Value:
        """`keeps_locals` lets a constant's value point to the temporaries that were extended."""
        if METER.depth > INSTANTIATION_DEPTH:
            raise EvalError("reached the configured maximum number of stack frames")
        frame = [NOTHING, *arguments] + [NOTHING] * (len(self.body.locals) - len(arguments) - 1)
        for local in self._always_live:
            ty = self.places.type_of(Place(local))
            is_argument = 0 < local <= len(arguments)
            frame[local] = in_memory(frame[local], ty) if is_argument else _allocate(ty)
        METER.depth += 1
        self._execute(frame)
        METER.depth -= 1
        result = frame[mir.RETURN_LOCAL]
        if mir.RETURN_LOCAL in self.places.in_memory:
            result = reader(self.places.type_of(Place(mir.RETURN_LOCAL)))(result, 0)
        if not keeps_locals:
            for local in self._always_live:
                frame[local].kill()
        return result

    def _execute(self, frame: Frame) -> None:
        blocks, meter, index = self._blocks, METER, 0
        while index != _RETURN:
            block = blocks[index] or self._compile(index)
            step: Step = block.jump
            try:
                meter.steps += block.cost
                if meter.steps > CONST_EVAL_STEPS:
                    raise LimitError("the number of steps in a constant", CONST_EVAL_STEPS)
                for step in block.steps:
                    step(frame)
                step = block.jump
                index = step(frame)
            except EvalError as failure:
                failure.frames.append((self.instance, block.spans[step]))
                raise

    def _compile(self, index: int) -> _Block:
        source = self.body.blocks[index]
        jump = self._terminator(source.terminator)
        block = _Block([], jump, 1, {jump: source.terminator.span})
        if type(source.terminator) is mir.Call:
            block.cost += _STEPS_PER_CALL
        for statement in source.statements:
            step = self._statement(statement)
            if step is not None:
                block.steps.append(step)
                block.spans[step] = statement.span
                block.cost += self._cost(statement)
        self._blocks[index] = block
        return block

    def _cost(self, statement: mir.Statement) -> int:
        if not isinstance(statement, mir.Assign):
            return 1
        value = statement.value
        is_shared = isinstance(value, mir.Use) and (
            isinstance(value.operand, mir.Constant) or self.places.is_direct(value.operand.place)
        )
        if is_shared and self.places.is_direct(statement.place):
            return 1
        copied = layout_of(self.places.type_of(statement.place)).size // _BYTES_PER_STEP
        return copied + (_STEPS_PER_AGGREGATE if isinstance(value, mir.Aggregate) else 1)

    def _statement(self, statement: mir.Statement) -> Step | None:
        if isinstance(statement, mir.Assign):
            is_fake = isinstance(statement.value, mir.Borrow) and statement.value.kind == "fake"
            return None if is_fake else self._assign(statement.place, statement.value)
        if not isinstance(statement, (mir.StorageLive, mir.StorageDead)):
            return None
        local = statement.local
        if local not in self.places.in_memory:
            return None
        if isinstance(statement, mir.StorageDead):
            return lambda frame: frame[local] is NOTHING or frame[local].kill()
        ty = self.places.type_of(Place(local))
        return lambda frame: frame.__setitem__(local, _allocate(ty))

    def _assign(self, place: Place, value: mir.Rvalue) -> Step:
        compute, local = self._rvalue(value), place.local
        if not self.places.is_direct(place):
            store = self.places.setter(place)
            return lambda frame: store(frame, compute(frame))

        def assign(frame: Frame) -> None:
            frame[local] = compute(frame)

        return assign

    def _type(self, operand: Operand) -> Ty:
        return self.instance.monomorphize(self.body.operand_type(operand))

    def _operand(self, operand: Operand) -> Getter:
        if not isinstance(operand, mir.Constant):
            return self.places.getter(operand.place)
        value = self.constants(self.instance, self.body, operand)
        return lambda frame: value

    def _rvalue(self, value: mir.Rvalue) -> Getter:
        match value:
            case mir.Use():
                return self._operand(value.operand)
            case mir.BinaryOp():
                return self._binary(value)
            case mir.Borrow() | mir.RawBorrow():
                return self.places.locator(value.place)
            case mir.Aggregate():
                build = aggregate_builder(self.instance.monomorphize(value.ty), value.variant)
                fields = [self._operand(operand) for operand in value.operands]
                return lambda frame: build([field(frame) for field in fields])
            case mir.Len() | mir.Discriminant():
                return self._inspect(value)
        assert isinstance(value, (mir.UnaryOp, mir.Cast, mir.Repeat))
        get, apply = self._operand(value.operand), self._unary(value)
        return lambda frame: apply(get(frame))

    def _binary(self, value: mir.BinaryOp) -> Getter:
        types = self._type(value.left), self._type(value.right)
        apply = binary_operation(value.op, *types, self.checks_overflow)
        left, right = self._operand(value.left), self._operand(value.right)
        if isinstance(value.right, mir.Constant):
            known = right([])
            return lambda frame: apply(left(frame), known)
        return lambda frame: apply(left(frame), right(frame))

    def _unary(self, value: mir.UnaryOp | mir.Cast | mir.Repeat) -> Callable[[Value], Value]:
        source = self._type(value.operand)
        if isinstance(value, mir.UnaryOp):
            return unary_operation(value.op, source, self.checks_overflow)
        target = self.instance.monomorphize(value.ty)
        if isinstance(value, mir.Cast):
            return cast_operation(value.kind, source, target)
        count = layout_of(target).count
        return lambda element: in_memory(element, source).repeated(count)

    def _inspect(self, value: mir.Len | mir.Discriminant) -> Getter:
        layout, locate = (
            layout_of(self.places.type_of(value.place)),
            self.places.locator(value.place),
        )
        if isinstance(value, mir.Len):
            count = layout.count
            return (
                (lambda frame: count) if layout.is_sized else lambda frame: locate(frame).metadata
            )

        def discriminant(frame: Frame) -> int:
            place = locate(frame)
            return layout.discriminants[read_variant(layout, place.target, place.offset)]

        return discriminant

    def _terminator(self, terminator: mir.Terminator) -> Jump:
        match terminator:
            case mir.Goto(target=target) | mir.FalseEdge(target=target):
                return lambda frame: target
            case mir.SwitchInt(otherwise=otherwise):
                get, choose = self._operand(terminator.operand), dict(terminator.cases[::-1]).get
                return lambda frame: choose(get(frame), otherwise)
            case mir.Assert():
                return self._assert(terminator)
            case mir.Call():
                return self._call(terminator)
            case mir.Drop():
                return self._drop(terminator)
            case mir.Return():
                return lambda frame: _RETURN
        return lambda frame: _unreachable()

    def _assert(self, check: mir.Assert) -> Jump:
        get, expected, target = self._operand(check.condition), check.expected, check.target

        def jump(frame: Frame) -> int:
            if get(frame) == expected:
                return target
            values = [(self._operand(o)(frame), self._type(o)) for o in check.operands]
            raise EvalError(_assertion_message(check.check, values))

        return jump

    def _call(self, call: mir.Call) -> Jump:
        callee, target = self._type(call.callee), call.target
        get_callee, store = self._operand(call.callee), self.places.setter(call.destination)
        arguments = [self._operand(argument) for argument in call.args]
        known = resolve_instance(callee) if isinstance(callee, FnDef) else None
        constants = self.constants

        def jump(frame: Frame) -> int:
            function = _function(known or _pointee_function(get_callee(frame)), constants)
            store(frame, function([argument(frame) for argument in arguments]))
            return _unreachable() if target is None else target

        return jump

    def _drop(self, drop: mir.Drop) -> Jump:
        glue, locate = drop_glue(self.places.type_of(drop.place)), self.places.locator(drop.place)

        def jump(frame: Frame) -> int:
            if glue is not None:
                _function(glue, self.constants)([locate(frame)])
            return drop.target

        return jump


@cache
def _function(instance: Instance, constants: Constants) -> Function:
    definition = instance.definition
    if instance.kind in ("item", "foreign") and definition.attribute("intrinsic"):
        built_in = intrinsics.implementation(instance)
        if built_in is not None:
            return built_in
    if instance.kind in ("foreign", "virtual"):
        raise EvalError(f"`{instance.name}` cannot be called during constant evaluation")
    body = instance_body(instance)
    checks = not definition.crate.is_library or bool(
        definition.attribute("inherit_overflow_checks")
    )
    return Routine(instance, body, constants, checks).run


def _pointee_function(pointer: Pointer) -> Instance:
    if not isinstance(pointer.target.origin, Instance):
        raise EvalError("calling a pointer that does not point to a function")
    return pointer.target.origin


def _allocate(ty: Ty) -> Allocation:
    layout = layout_of(ty)
    return Allocation(layout.size, layout.align)


def _unreachable() -> int:
    raise EvalError("entering unreachable code")


def _assertion_message(check: str, operands: list[tuple[int, Ty]]) -> str:
    if check == "bounds":
        (length, _), (index, _) = operands
        return f"index out of bounds: the length is {length} but the index is {index}"
    dividend = f"`{show_int(*operands[0])}`" if operands else "a number"
    return {
        "division_by_zero": f"attempt to divide {dividend} by zero",
        "remainder_by_zero": (
            f"attempt to calculate the remainder of {dividend} with a divisor of zero"
        ),
        "division_overflow": f"attempt to divide {dividend} by -1, which would overflow",
        "remainder_overflow": (
            f"attempt to calculate the remainder of {dividend} by -1, which would overflow"
        ),
    }[check]
