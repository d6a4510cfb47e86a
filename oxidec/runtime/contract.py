"""The checks of a launch's shape, in cuda-oxide's order, and of a contract's `requires`.

Every message gives the value that was asked for and the one that is allowed.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping
from math import prod

from oxidec.bundle.manifest import (
    Arithmetic,
    Contract,
    Instance,
    Kernel,
    Literal64,
    Relation,
    Term,
)
from oxidec.bundle.text import relation_text, term_text
from oxidec.runtime.config import Geometry
from oxidec.runtime.device import Device, Function
from oxidec.runtime.errors import LaunchError

U64_MAX = 2**64 - 1
_AXES = "xyz"
_DIMENSIONS = ("grid", "block")
_OPERATORS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def refusal(kernel: Kernel, reason: str, rule: str = "", *facts: object) -> LaunchError:
    error = LaunchError(f"cannot launch `{kernel.name}`: {reason}")
    error.kernel, error.rule, error.facts = kernel.name, rule, facts
    return error


def check_shape(kernel: Kernel, geometry: Geometry, *, is_proof: bool) -> None:
    """What needs neither a device nor an instance. A raw launch is still held to the block and
    the cluster, since those are compiled into the entry."""
    grid, block = geometry[:3], geometry[3:6]
    for what, extents in (("grid", grid), ("block", block)):
        for axis, extent in zip(_AXES, extents, strict=True):
            if extent < 1:
                least = "zero" if extent == 0 else "negative"
                reason = f"the {what} {extents} is {least} on {axis}; the least is 1"
                raise refusal(kernel, reason, "ZeroDimension", *_place(what, axis))
        if prod(extents) > U64_MAX:
            reason = f"the product of the {what} {extents} overflows u64"
            raise refusal(kernel, reason, "DimensionProductOverflow", _DIMENSIONS.index(what))
    contract = kernel.contract
    if contract and contract.block not in (None, block):
        reason = f"its contract requires the block {contract.block}, but the launch has {block}"
        raise refusal(kernel, reason, "BlockShapeMismatch", contract.block, block)
    if contract and is_proof:
        _check_promises(kernel, contract, geometry)
    for axis, blocks, size in zip(_AXES, grid, kernel.cluster or (1, 1, 1), strict=True):
        if blocks % size:
            reason = f"its cluster of {size} does not divide the grid of {blocks} on {axis}"
            facts = _AXES.index(axis), blocks, size
            raise refusal(kernel, reason, "ClusterDoesNotDivideGrid", *facts)


def _place(what: str, axis: str) -> tuple[int, int]:
    return _DIMENSIONS.index(what), _AXES.index(axis)


def _check_promises(kernel: Kernel, contract: Contract, geometry: Geometry) -> None:
    grid, block, shared_bytes = geometry[:3], geometry[3:6], geometry[6]
    if any(extent != 1 for shape in (grid, block) for extent in shape[contract.domain :]):
        reason = f"it has `domain = {contract.domain}`, but the grid is {grid}, the block {block}"
        raise refusal(kernel, reason)
    for axis, blocks, threads in zip(_AXES, grid, block, strict=True):
        if contract.has_u32_coordinates and blocks * threads > 2**32:
            raise refusal(
                kernel,
                f"`coordinates = u32` allows {2**32} threads on {axis}, but {blocks} blocks of "
                f"{threads} make {blocks * threads}",
                "CoordinateRangeExceedsU32",
                *(_AXES.index(axis), blocks, threads, blocks * threads),
            )
    least, most = contract.dynamic_shared
    if not least <= shared_bytes <= most:
        wanted = f"exactly {least}" if least == most else f"{least} to {most}"
        raise refusal(
            kernel,
            f"its contract requires {wanted} bytes of dynamic shared memory, but the launch has "
            f"{shared_bytes}",
            f"DynamicSharedMemory{'ExactMismatch' if least == most else 'OutsideRange'}",
            *dict.fromkeys((least, most)),
            shared_bytes,
        )


def check_bounds(kernel: Kernel, instance: Instance, geometry: Geometry) -> None:
    threads = prod(geometry[3:6])
    if instance.max_threads is not None and threads > instance.max_threads:
        reason = f"its launch bounds allow {instance.max_threads} threads a block, not {threads}"
        raise refusal(kernel, reason, "BlockThreadsExceedContract", threads, instance.max_threads)


def check_device(kernel: Kernel, geometry: Geometry, device: Device) -> None:
    limits, place = device.limits, device.place
    shapes = (("grid", geometry[:3], limits.grid), ("block", geometry[3:6], limits.block))
    for what, extents, greatest in shapes:
        for axis, extent, limit in zip(_AXES, extents, greatest, strict=True):
            if extent > limit:
                reason = f"the {what} is {extent} on {axis}; {place} allows {limit}"
                facts = *_place(what, axis), extent, limit
                raise refusal(kernel, reason, "DeviceDimensionExceeded", *facts)
    if (threads := prod(geometry[3:6])) > limits.threads:
        reason = f"the block has {threads} threads; {place} allows {limits.threads}"
        raise refusal(kernel, reason, "DeviceThreadsPerBlockExceeded", threads, limits.threads)
    needed = kernel.contract.min_compute_capability if kernel.contract else (0, 0)
    needed = max(needed, (9, 0)) if kernel.cluster else needed
    if device.capability is not None and device.capability < needed:
        wanted, actual = (f"{major}.{minor}" for major, minor in (needed, device.capability))
        reason = f"it needs compute capability {wanted}; {place} has {actual}"
        raise refusal(kernel, reason, "ComputeCapabilityTooLow", needed, device.capability)
    if kernel.cluster and not limits.has_clusters:
        reason = f"it needs clusters of {kernel.cluster}; {place} has no clusters"
        raise refusal(kernel, reason, "ClusterLaunchUnsupported")
    if kernel.is_cooperative and not limits.has_cooperative_launch:
        reason = f"it needs a cooperative launch, which {place} does not have"
        raise refusal(kernel, reason, "CooperativeLaunchUnsupported")


def check_function(
    kernel: Kernel, function: Function, geometry: Geometry, device: Device, *, is_proof: bool
) -> None:
    if (threads := prod(geometry[3:6])) > function.max_threads:
        reason = f"the block has {threads} threads; its compiled code allows {function.max_threads}"
        facts = threads, function.max_threads
        raise refusal(kernel, reason, "FunctionThreadsPerBlockExceeded", *facts)
    dynamic = kernel.contract.dynamic_shared[1] if kernel.contract and is_proof else geometry[6]
    if (total := function.static_shared_bytes + dynamic) > device.limits.shared_bytes:
        raise refusal(
            kernel,
            f"it needs {total} bytes of shared memory ({function.static_shared_bytes} static and "
            f"{dynamic} dynamic); {device.place} allows {device.limits.shared_bytes}",
            "DeviceSharedMemoryExceeded",
            *(total, device.limits.shared_bytes, True),
        )
    function.admit(geometry)


def check_requires(kernel: Kernel, sizes: Mapping[str, int]) -> None:
    """`sizes` has each slice's length and each unsigned scalar's value."""
    for relation in kernel.contract.requires if kernel.contract else ():
        left, right = (
            _evaluate(kernel, relation, t, sizes) for t in (relation.left, relation.right)
        )
        if not _OPERATORS[relation.operator](left, right):
            sides = ((relation.left, left), (relation.right, right))
            found = [f"`{term_text(t)}` is {v}" for t, v in sides if not isinstance(t, Literal64)]
            facts = " and ".join(found) or "that never holds"
            text = relation_text(relation)
            reason = f"its contract requires `{text}`, but {facts}"
            raise refusal(kernel, reason, "SizeRequirementViolated", text, left, right)


def _evaluate(kernel: Kernel, relation: Relation, term: Term, sizes: Mapping[str, int]) -> int:
    value: int
    if isinstance(term, Arithmetic):
        left, right = (_evaluate(kernel, relation, t, sizes) for t in (term.left, term.right))
        value = _OPERATORS[term.operator](left, right)
    else:
        value = term.value if isinstance(term, Literal64) else sizes[term.parameter]
    if not 0 <= value <= U64_MAX:
        raise refusal(
            kernel,
            f"its contract requires `{relation_text(relation)}`, but `{term_text(term)}` is "
            f"{value}, which overflows u64",
            "SizeRequirementOverflow",
            relation_text(relation),
        )
    return value
