"""The intrinsic by which host code names a kernel's entry."""

from __future__ import annotations

from oxidec.lowering.entry_names import entry_name, spell_arguments
from oxidec.lowering.intrinsics.call import Intrinsic, IntrinsicCall
from oxidec.lowering.values import Leaves
from oxidec.mir.consteval.memory import Pointer, literal_allocation
from oxidec.pliron_like.core.types import I64
from oxidec.pliron_like.core.values import constant
from oxidec.typeck.ty import FnDef


def _kernel_entry_name(call: IntrinsicCall) -> Leaves:
    item = call.ty
    if type(item) is not FnDef or not item.definition.attribute("kernel"):
        raise call.frame.refusal("launching anything but a `#[kernel]` function, named by its path")
    name = entry_name(item.definition, spell_arguments(item.definition, item.args)).encode()
    return call.frame.address_of(Pointer(literal_allocation(name), 0)), constant(I64, len(name))


INTRINSICS: dict[str, Intrinsic] = {"kernel_entry_name": _kernel_entry_name}
