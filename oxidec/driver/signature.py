"""Finds a kernel's slices and numbers among the parameters of its entry."""

from __future__ import annotations

from oxidec.lowering.shapes import shape_of
from oxidec.mir.layout import layout_of
from oxidec.pliron_like.dialects import gpu
from oxidec.simt.instances import KernelInstance
from oxidec.simt.tuning.promises import Signature


def signature_of(instance: KernelInstance, entry: gpu.Kernel) -> Signature:
    contract, descriptions = instance.kernel.contract, entry.descriptions
    signature = Signature({}, {}, contract.requires if contract else ())
    position = 0
    for parameter in instance.parameters:
        # A length is named after its slice, and so may share its name with a later parameter.
        names = [description.name for description in descriptions[position:]]
        if parameter.name not in names:
            continue
        position += names.index(parameter.name)
        is_slice = parameter.kind.endswith("slice")
        if is_slice:
            signature.element_bytes[position] = layout_of(parameter.payload).size
        signature.sizes[parameter.name] = position + is_slice
        position += len(shape_of(parameter.ty).types) if is_slice else 1
    return signature
