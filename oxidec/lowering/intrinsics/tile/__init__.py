"""The intrinsics of `cutile`, as ops of the tile dialect.

Each checks the shapes and types of its instance. Only the taken branch of a constant `if` need
make sense, so a misfit is not reported here: it becomes a `deferred.Check`, in place of the op.
"""

from __future__ import annotations

from oxidec.lowering.intrinsics.call import Intrinsic, IntrinsicCall
from oxidec.lowering.intrinsics.tile import checks, pointers, printing, shapes, tensors, tiles
from oxidec.lowering.intrinsics.tile.call import Misfit, TileCall, TileIntrinsic
from oxidec.lowering.values import Leaves, undefined_leaves
from oxidec.pliron_like.core.values import FALSE, Value


def _deferring(intrinsic: TileIntrinsic) -> Intrinsic:
    def lower(plain: IntrinsicCall) -> Leaves | Value | None:
        call = TileCall(plain)
        try:
            return intrinsic(call)
        except Misfit as misfit:
            call.check(FALSE, misfit.code, [misfit.message])
            return undefined_leaves(plain.output)

    return lower


INTRINSICS: dict[str, Intrinsic] = {
    name: _deferring(intrinsic)
    for module in (checks, pointers, printing, shapes, tensors, tiles)
    for name, intrinsic in module.INTRINSICS.items()
}
