"""Calls and drops: direct, through a pointer or a vtable, and out of Rust."""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.lowering import instructions, intrinsics, unsized, values
from oxidec.lowering.frame import Frame
from oxidec.lowering.shapes import Shape, shape_of
from oxidec.lowering.symbols import TRAIT_OBJECTS
from oxidec.lowering.values import Data, Memory, Scalars
from oxidec.mir import body as mir
from oxidec.mir.instance import Instance, drop_glue, resolve_instance, vtables
from oxidec.pliron_like.core.types import PTR
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import gpu
from oxidec.pliron_like.dialects import mir as ops
from oxidec.resolve.defs import Def
from oxidec.typeck import ty as types
from oxidec.typeck.collect import fn_sig
from oxidec.typeck.query import query


def lower_call(frame: Frame, call: mir.Call) -> None:
    builder = frame.builder
    if call.origin in ("method", "index"):
        builder.location = call.name_span
    callee = frame.instance.monomorphize(frame.body.operand_type(call.callee))
    instance = resolve_instance(callee) if isinstance(callee, types.FnDef) else None
    output = shape_of(frame.type_of(call.destination))
    arguments = [frame.operand(argument) for argument in call.args]
    is_unchecked = frame.marks_unchecked and _is_unchecked(callee)
    if is_unchecked:
        _mark_unchecked(frame, arguments)
    result = _built_in(frame, instance, arguments, output) if instance else None
    if result is None:
        result = _ordinary(frame, call, instance, arguments, output)
    if builder.block.is_terminated:
        return
    if call.target is None or output.layout.is_uninhabited:
        builder.unreachable()
        return
    if result is not None:
        if is_unchecked:
            _mark_unchecked(frame, [result])
        frame.write(call.destination, result)
    frame.flow.goto(call.target)


def _is_unchecked(callee: types.Ty) -> bool:
    """The body of a user's own `unsafe fn` speaks for itself."""
    if isinstance(callee, types.FnDef):
        return callee.definition.crate.is_library and fn_sig(callee.definition).is_unsafe
    return isinstance(callee, types.FnPtr) and callee.is_unsafe


def _mark_unchecked(frame: Frame, given: Sequence[Data]) -> None:
    """Looks behind a reference too, since `&mut self` may hold the address that matters."""
    for data in given:
        leaves = () if data.shape.in_memory else [*values.leaves_of(frame.builder, data)]
        if isinstance(ty := data.shape.ty, types.Ref) and len(leaves) == 1:
            inner = shape_of(ty.pointee)
            if not inner.in_memory and PTR in inner.types:
                _mark_unchecked(frame, [values.pointee(inner, leaves)])
        for leaf in leaves:
            if leaf.type is PTR:
                frame.builder.emit(gpu.Unchecked(leaf))


def _built_in(
    frame: Frame, instance: Instance, arguments: list[Data], output: Shape
) -> Data | None:
    """Lowers a call that is no call in the IR. Gives `None` where the function's body serves."""
    if instance.kind not in ("item", "foreign"):
        return None
    definition = instance.definition
    if definition.unsupported:
        raise frame.refusal(definition.unsupported)
    if frame.options.is_device and (feature := _host_only(definition)):
        raise frame.refusal(feature)
    if definition.attribute("intrinsic"):
        return intrinsics.lower(frame, instance, arguments, output)
    if definition.attribute("instruction"):
        return instructions.lower(frame, instance, arguments, output)
    if instance.kind == "foreign":
        return instructions.lower_foreign(frame, instance, arguments, output)
    return None


@query
def _host_only(definition: Def) -> str | None:
    """What the nearest `#[host_only = ".."]` on or around a library item calls it."""
    if not definition.crate.is_library:
        return None
    if attribute := definition.attribute("host_only"):
        return str(attribute.string())
    return _host_only(definition.parent) if definition.parent else None


def _ordinary(
    frame: Frame, call: mir.Call, instance: Instance | None, arguments: list[Data], output: Shape
) -> Data | None:
    """Gives `None` if the result has been written to its destination."""
    passed, scratch = [], None
    if output.in_memory:
        destination = frame.memory(call.destination)
        if destination.align < output.layout.align:
            destination = scratch = values.temporary(frame.builder, output)
        passed.append(destination.address)
    receiver = len(passed)
    for operand, argument in zip(call.args, arguments, strict=True):
        passed += _pass(frame, operand, argument)
    if instance is None:
        results = _call_indirect(frame, frame.leaves(call.callee)[0], passed, output)
    elif instance.kind == "virtual":
        method = _vtable_entry(frame, passed.pop(receiver + 1), vtables.method_slot(instance))
        results = _call_indirect(frame, method, passed, output)
    else:
        results = call_instance(frame, instance, passed)
    return scratch if output.in_memory else Scalars(output, results)


def _pass(frame: Frame, operand: mir.Operand, argument: Data) -> Sequence[Value]:
    """The callee may write to a value in memory, so it gets a copy unless it gets a whole local."""
    if isinstance(argument, Scalars):
        return argument.leaves
    is_whole_local = type(operand) is mir.Move and not operand.place.projections
    if is_whole_local or not argument.shape.layout.is_sized:
        return argument.pointer()
    copy = values.temporary(frame.builder, argument.shape)
    values.store(frame.builder, copy, argument)
    return copy.pointer()


def call_instance(frame: Frame, instance: Instance, passed: Sequence[Value]) -> Sequence[Value]:
    function = frame.symbols.function(instance, frame.span, frame.use)
    return frame.builder.call(
        function, [*passed, frame.here()] if instance.tracks_caller else passed
    )


def _call_indirect(
    frame: Frame, callee: Value, passed: Sequence[Value], output: Shape
) -> Sequence[Value]:
    return frame.builder.emit(ops.CallIndirect(callee, passed, output.types)).results


def _vtable_entry(frame: Frame, vtable: Value, slot: int) -> Value:
    if frame.options.is_device:
        raise frame.refusal(TRAIT_OBJECTS)
    return unsized.vtable_entry(frame.builder, vtable, slot, PTR)


def lower_drop(frame: Frame, drop: mir.Drop) -> None:
    ty = frame.type_of(drop.place)
    glue = drop_glue(ty)
    if isinstance(ty, types.Dynamic):
        _drop_object(frame, frame.memory(drop.place))
    elif glue is not None:
        call_instance(frame, glue, frame.memory(drop.place).pointer())
    frame.flow.goto(drop.target)


def _drop_object(frame: Frame, place: Memory) -> None:
    builder = frame.builder
    address, vtable = place.pointer()
    glue = _vtable_entry(frame, vtable, vtables.DROP_SLOT)
    has_glue, after = builder.new_block(), builder.new_block()
    builder.branch(builder.value(ops.ICmp("ne", glue, constant(PTR, 0))), has_glue, after)
    builder.block = has_glue
    builder.emit(ops.CallIndirect(glue, [address], ()))
    builder.jump(after)
    builder.block = after
