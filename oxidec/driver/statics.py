"""The mutable statics that a kernel reaches.

Every image has its own copy of a static, so kernels that share one must run from one image.
"""

from __future__ import annotations

from oxidec.bundle.manifest import StaticUse
from oxidec.lowering import Program
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu, mir


def static_uses(program: Program, kernel: gpu.Kernel) -> tuple[StaticUse, ...]:
    mutable = [v for v in program.statics.values() if v.space == "global" and v.is_mutable]
    if not mutable:
        return ()
    graph = CallGraph([kernel])
    written = {each.target for variable in graph.globals() for each in variable.relocations}
    for function in graph.functions():
        addresses = (op for op in function.body.ops() if isinstance(op, mir.AddressOf))
        written.update(op.symbol for op in addresses if not _is_only_read(op.address))
    return tuple(StaticUse(v.name, v in written) for v in mutable if v in graph.references)


def _is_only_read(address: Value) -> bool:
    return all(
        isinstance(user, (mir.Load, mir.AtomicLoad))
        or (isinstance(user, mir.Copy) and user.destination is not address)
        or (isinstance(user, mir.Offset) and _is_only_read(user.address))
        for user in address.users
    )
