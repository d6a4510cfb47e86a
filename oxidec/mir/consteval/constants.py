"""The values of constants, statics and promoted expressions. Each is computed once.

A constant without a value raises `ConstError`, `BrokenItem` if the cause has been reported, or
`LayoutError` while it depends on a generic parameter. Nothing here emits a diagnostic, since a
constant of the library fails only because of its user, to whose sink the error belongs.
"""

from __future__ import annotations

from functools import cache

from oxidec.diagnostics.diagnostic import limit_passed
from oxidec.mir import body as mir
from oxidec.mir.consteval.errors import (
    ConstError,
    EvalError,
    dangling_in_final_value,
    evaluation_cycle,
    evaluation_failed,
)
from oxidec.mir.consteval.interpreter import METER, Routine
from oxidec.mir.consteval.memory import Allocation, Pointer, finished, literal_allocation
from oxidec.mir.consteval.validity import validate
from oxidec.mir.consteval.values import (
    NOTHING,
    Value,
    aggregate_builder,
    in_memory,
    is_number,
    is_pointer,
    reader,
)
from oxidec.mir.instance import BrokenItem, Instance, instance_body, resolve_item
from oxidec.mir.layout import POINTER_BYTES, LayoutError, concrete_env, layout_of
from oxidec.resolve.defs import Def, DefKind
from oxidec.support.limits import INSTANTIATION_DEPTH
from oxidec.typeck import ty as types
from oxidec.typeck.collect import type_of
from oxidec.typeck.query import QueryCycle
from oxidec.typeck.traits import is_freeze
from oxidec.typeck.ty import HAS_ERROR, GenericArgs, Term, Ty

_Key = tuple[Instance, mir.Body | None]

_results: dict[_Key, Allocation | ConstError] = {}
_running: dict[_Key, Def] = {}


def evaluate_item(definition: Def, args: GenericArgs = ()) -> Allocation:
    """The bytes of a constant, or those with which a static starts."""
    if definition.kind is DefKind.ASSOC_CONST:
        found = resolve_item(definition, args)
        definition, args = found.definition, found.args
        if definition.node.value is None:
            raise BrokenItem(None)
    return _evaluate(Instance.of(definition, args), None)


def operand_value(instance: Instance, body: mir.Body, operand: mir.Constant) -> Value:
    if isinstance(operand, mir.Scalar):
        return operand.value
    if isinstance(operand, mir.ZeroSized):
        return NOTHING
    if isinstance(operand, mir.StaticAddress):
        return Pointer(static_allocation(operand.definition), 0)
    if isinstance(operand, mir.OffsetOf):
        return _offset_of(instance.monomorphize(operand.container), operand.fields)
    ty = instance.monomorphize(operand.ty)
    if isinstance(operand, mir.Bytes):
        length = None if layout_of(ty).size == POINTER_BYTES else len(operand.value)
        return Pointer(literal_allocation(operand.value), 0, length)
    if isinstance(operand, mir.ConstParam):
        return _term_value(instance.monomorphize(operand.param), ty)
    if isinstance(operand, mir.Promoted):
        owner = body if body.promoted else instance_body(instance)
        memory = _evaluate(instance, owner.promoted[operand.index])
    else:
        assert isinstance(operand, mir.ConstItem)
        memory = evaluate_item(operand.definition, instance.monomorphize_args(operand.args))
    return reader(ty)(memory, 0) if is_number(ty) or is_pointer(ty) else memory


def _offset_of(container: Ty, fields: list[int]) -> int:
    layout, offset = layout_of(container), 0
    for index in fields:
        layout, offset = layout.fields[index], offset + layout.offsets[index]
    return offset


def _term_value(term: Term, ty: Ty) -> Value:
    if isinstance(term, types.Value):
        return term.head
    if isinstance(term, types.ValueArray):
        elements = [_term_value(element, ty.args[0]) for element in term.args]
        return finished(aggregate_builder(ty, 0)(elements))
    raise LayoutError(term, "broken" if term.flags & HAS_ERROR else "generic")


def _evaluate(instance: Instance, promoted: mir.Body | None) -> Allocation:
    key = instance, promoted
    result = _results.get(key)
    if result is None:
        _refuse_recursion(key)
        _running[key] = instance.definition
        outer = METER.steps, METER.depth
        METER.steps = METER.depth = 0
        try:
            result = _compute(instance, promoted)
        except ConstError as failure:
            result = failure
        finally:
            del _running[key]
            METER.steps, METER.depth = outer
        _results[key] = result
    if isinstance(result, ConstError):
        raise ConstError(result.diagnostic)
    return result


def _refuse_recursion(key: _Key) -> None:
    if key in _running:
        cycle = list(_running.values())[list(_running).index(key) :]
        raise ConstError(evaluation_cycle(cycle))
    definition = key[0].definition
    if key[0].args and sum(d is definition for d in _running.values()) > INSTANTIATION_DEPTH:
        what = f"the depth to which `{definition.path}` is instantiated"
        raise ConstError(limit_passed(what, INSTANTIATION_DEPTH, definition.span))


def _compute(instance: Instance, promoted: mir.Body | None) -> Allocation:
    definition = instance.definition
    try:
        body = promoted or instance_body(instance)
        ty = instance.monomorphize(body.locals[mir.RETURN_LOCAL].ty)
        routine = Routine(instance, body, operand_value, checks_overflow=promoted is None)
        memory = in_memory(routine.run([], keeps_locals=True), ty)
        if promoted is None:
            validate(memory, layout_of(ty))
    except EvalError as failure:
        raise ConstError(evaluation_failed(instance, failure)) from None
    except QueryCycle as cycle:
        raise ConstError(
            evaluation_cycle([*dict.fromkeys([cycle.definition, definition])])
        ) from None
    except LayoutError as failure:
        if failure.reason != "too_big":
            raise
        raise ConstError(failure.describe(definition.span, "E0080")) from None
    is_static = definition.kind is DefKind.STATIC and promoted is None
    _finish(memory, definition, is_static and is_mutable_static(definition))
    return memory


def _finish(root: Allocation, definition: Def, is_mutable: bool) -> None:
    """Makes all that the value points to a part of the constant."""
    pending = [root]
    while pending:
        memory = pending.pop()
        if memory.is_dead:
            raise ConstError(dangling_in_final_value(definition))
        if not memory.is_final:
            memory.is_final, memory.is_mutable = True, is_mutable
            pending += [memory.targets[offset] for offset in memory.pointer_offsets()]


def static_type(definition: Def) -> Ty:
    return Instance.of(definition).monomorphize(type_of(definition))


def is_mutable_static(definition: Def) -> bool:
    return bool(definition.node.is_mut) or not is_freeze(static_type(definition), concrete_env())


@cache
def static_allocation(definition: Def) -> Allocation:
    """Stands for a static, and gets its contents when read: statics may point to each other."""
    layout = layout_of(static_type(definition))
    memory = finished(Allocation(layout.size, layout.align), definition)
    memory.limit, memory.guard = -1, _fill_static
    return memory


def _fill_static(memory: Allocation) -> None:
    definition = memory.origin
    assert isinstance(definition, Def)
    if definition.node.value is None:
        raise EvalError(f"cannot access extern static `{definition.name}`")
    reader_of_it = next(reversed(_running.values()), None)
    if reader_of_it is definition:
        raise EvalError("encountered static that tried to access itself during initialization")
    is_mutable = is_mutable_static(definition)
    if is_mutable and (reader_of_it is None or reader_of_it.kind is not DefKind.STATIC):
        raise EvalError("constant accesses mutable global memory")
    contents = evaluate_item(definition)
    memory.data, memory.states, memory.targets = contents.data, contents.states, contents.targets
    if not is_mutable:
        memory.limit = len(memory.data)
