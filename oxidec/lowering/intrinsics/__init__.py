"""The functions that the library marks `#[intrinsic]`, each lowered where it is called."""

from __future__ import annotations

from oxidec.lowering.frame import Frame
from oxidec.lowering.intrinsics import device, general, launch, memory, numbers, text
from oxidec.lowering.intrinsics.call import Intrinsic, IntrinsicCall
from oxidec.lowering.shapes import Shape
from oxidec.lowering.values import Data, Memory, Scalars
from oxidec.mir.instance import Instance
from oxidec.pliron_like.core.values import Value

_INTRINSICS = (
    general.INTRINSICS
    | numbers.INTRINSICS
    | memory.INTRINSICS
    | device.INTRINSICS
    | text.INTRINSICS
    | launch.INTRINSICS
)


def lower(frame: Frame, instance: Instance, arguments: list[Data], output: Shape) -> Data | None:
    """Gives `None` where the intrinsic's Rust body is to be called instead."""
    name = instance.definition.name
    intrinsic = _INTRINSICS.get(name) or _tile_intrinsic(frame, instance)
    if intrinsic is None:
        if instance.kind == "foreign":
            raise frame.refusal(f"the intrinsic `{name}`")
        return None
    if name in device.INTRINSICS and not frame.options.is_device:
        raise frame.refusal("calling a device function from host code")
    result = intrinsic(IntrinsicCall(frame, instance, arguments, output))
    if isinstance(result, (Scalars, Memory)):
        return result
    return Scalars(output, (result,) if isinstance(result, Value) else result or ())


def _tile_intrinsic(frame: Frame, instance: Instance) -> Intrinsic | None:
    """They are loaded only for a program that has tiles."""
    if instance.definition.crate.name != "cutile":
        return None
    from oxidec.lowering.intrinsics import tile

    intrinsic = tile.INTRINSICS.get(instance.definition.name)
    if intrinsic and not frame.options.is_device:
        raise frame.refusal("tile operations in host code")
    return intrinsic
