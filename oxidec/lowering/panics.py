"""Panics: a template and a few scalars, from which the host writes Rust's own message.

Host code formats its own, by calling the library.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from oxidec.lowering import values
from oxidec.lowering.frame import Frame
from oxidec.lowering.shapes import is_signed, shape_of
from oxidec.lowering.values import Data, Leaves
from oxidec.mir import body as mir
from oxidec.mir.consteval.memory import Pointer, literal_allocation
from oxidec.mir.consteval.values import vtable_for
from oxidec.mir.instance import Instance, vtables
from oxidec.mir.instance.templates import pieces
from oxidec.mir.layout import concrete_env
from oxidec.pliron_like.core.types import I64
from oxidec.pliron_like.core.values import Constant, Value, constant
from oxidec.pliron_like.dialects import gpu
from oxidec.typeck import ty as types

Shown = tuple[gpu.PanicValueKind, Leaves]

_ASSERT_MESSAGES = {
    "bounds": "index out of bounds: the len is {} but the index is {}",
    "division_by_zero": "attempt to divide by zero",
    "remainder_by_zero": "attempt to calculate the remainder with a divisor of zero",
    "division_overflow": "attempt to divide with overflow",
    "remainder_overflow": "attempt to calculate the remainder with overflow",
}


def panic(frame: Frame, template: str, shown: Sequence[Shown] = ()) -> None:
    leaves = [leaf for _, scalars in shown for leaf in scalars]
    if frame.options.is_device:
        kinds = tuple(kind for kind, _ in shown)
        frame.builder.emit(gpu.Panic(template, frame.here(), leaves, kinds))
    elif template == _ASSERT_MESSAGES["bounds"]:
        _call_library(frame, "panic_bounds", leaves)
    else:
        text = template.encode()
        address = frame.address_of(Pointer(literal_allocation(text), 0))
        _call_library(frame, "panic_text", [address, constant(I64, len(text))])


def _call_library(frame: Frame, lang: str, passed: Leaves) -> None:
    instance = Instance.of(concrete_env().crate.lang(lang))
    function = frame.symbols.function(instance, frame.span, frame.use)
    frame.builder.call(function, [*passed, frame.here()])
    frame.builder.unreachable()


def _panic_on_host(frame: Frame, template: Data, arguments: Data) -> None:
    """The list is passed as the trait object that `fmt::Arguments` holds."""
    wanted = Instance.of(concrete_env().crate.lang("panic_list")).signature().inputs[1].args[-1]
    assert isinstance(wanted, types.Dynamic)
    listed = arguments.shape.ty
    vtable = frame.address_of(vtable_for(listed, vtables.principal_for(listed, wanted)))
    text = values.leaves_of(frame.builder, template)
    _call_library(
        frame, "panic_list", [*text, values.spill(frame.builder, arguments).address, vtable]
    )


def panic_if(
    frame: Frame, condition: Value, template: str, shown: Sequence[Shown] = (), when: bool = True
) -> None:
    builder = frame.builder
    if isinstance(condition, Constant) and condition.bits != when:
        return
    failed, passed = builder.new_block(), builder.new_block()
    builder.branch(condition, *((failed, passed) if when else (passed, failed)))
    builder.block = failed
    panic(frame, template, shown)
    builder.block = passed


def lower_assert(frame: Frame, check: mir.Assert) -> None:
    operands = check.operands if check.check == "bounds" else ()
    shown: list[Shown] = [("unsigned", frame.leaves(operand)) for operand in operands]
    (condition,) = frame.leaves(check.condition)
    panic_if(frame, condition, _ASSERT_MESSAGES[check.check], shown, not check.expected)


def known_text(frame: Frame, text: Data) -> str:
    """The value of a string or byte string that has to be a constant."""
    ty = text.shape.ty
    if isinstance(ty, types.Ref):
        address, *rest = values.leaves_of(frame.builder, text)
        length = rest[0] if rest else constant(I64, shape_of(ty.pointee).layout.size)
        pointer = frame.known_pointers.get(address)
        if pointer is not None and pointer.target.origin is None and isinstance(length, Constant):
            return pointer.target.read_bytes(pointer.offset, length.bits).decode(errors="replace")
    raise frame.refusal("text that is not a constant here")


def lower_panic(frame: Frame, template: Data, arguments: Data) -> None:
    """A placeholder whose value is no scalar becomes `..`, since a device formats nothing."""
    if not frame.options.is_device:
        _panic_on_host(frame, template, arguments)
        return
    remaining = _list_elements(frame, arguments)
    kept, shown = [], []
    for text, count in pieces(known_text(frame, template)):
        taken = [_shown(frame, next(remaining)) for _ in range(count)]
        scalars = [value for value in taken if value is not None]
        kept.append(text if len(scalars) == count else "..")
        shown += scalars if len(scalars) == count else []
    panic(frame, "".join(kept), shown)


def _behind_references(frame: Frame, data: Data) -> Data:
    while isinstance(data.shape.ty, types.Ref):
        pointer = values.leaves_of(frame.builder, data)
        data = values.pointee(shape_of(data.shape.ty.pointee), pointer)
    return data


def _list_elements(frame: Frame, data: Data) -> Iterator[Data]:
    """Of a list `(first, (second, ()))`, or of a reference to one."""
    data = _behind_references(frame, data)
    while data.shape.layout.fields:
        yield values.field_of(frame.builder, data, 0)
        data = values.field_of(frame.builder, data, 1)


def _shown(frame: Frame, argument: Data) -> Shown | None:
    held = next(i for i, field in enumerate(argument.shape.layout.fields) if field.size)
    value = _behind_references(frame, values.field_of(frame.builder, argument, held))
    ty = value.shape.ty
    if ty is types.STR:
        assert isinstance(value, values.Memory)
        return "str", value.pointer()
    kind = _scalar_kind(ty)
    return None if kind is None else (kind, values.leaves_of(frame.builder, value)[:1])


def _scalar_kind(ty: types.Ty) -> gpu.PanicValueKind | None:
    if isinstance(ty, types.Int):
        return "signed" if is_signed(ty) else "unsigned"
    if isinstance(ty, types.Float):
        return "float"
    if isinstance(ty, (types.RawPtr, types.FnPtr)):
        return "pointer"
    return "bool" if ty is types.BOOL else "char" if ty is types.CHAR else None
