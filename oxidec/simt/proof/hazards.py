"""Looks for races and divergent barriers in kernels that need no proof, by running a few threads.

It reports only what a launch that the kernel admits would do. Without a contract that means little
more than a warp's threads in shared memory; and an `unsafe` kernel's caller may know more about
its numbers and its grid than the contract says.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.simt.proof import errors
from oxidec.simt.proof.replay import Launch, Replay, Thread
from oxidec.simt.proof.subject import Root, Subject, is_shared
from oxidec.simt.proof.witness import LONG, find_parting, find_race, sample_launch, sample_threads

_STEPS_A_THREAD = 400


def find_hazard(subject: Subject) -> Diagnostic | None:
    kernel, replay = subject.kernel, Replay(subject.kernel)
    is_known = kernel.block_shape is not None

    def matters(root: Root) -> bool:
        if isinstance(root, int):
            return is_known and kernel.descriptions[root].kind != "aggregate"
        return is_shared(root) or (is_known and isinstance(root, mir.Global))

    if not is_known and not _is_for_a_warp_or_more(kernel):
        return None
    for launch in _launches(subject):
        threads = list(sample_threads(launch))
        if is_known and subject.is_safe:
            threads.append(Thread((0, 0, 0), (1, 0, 0)))
        traces = [replay.trace(launch, thread, _STEPS_A_THREAD) for thread in threads]
        if parting := find_parting(launch, traces):
            return errors.divergent_barrier(subject, parting.barrier, None, parting)
        if race := find_race(launch, traces, matters):
            return errors.data_race(subject, race)
    return None


def _is_for_a_warp_or_more(kernel: gpu.Kernel) -> bool:
    """A kernel that never asks which thread it is may be meant for only one."""
    ops = (op for function in CallGraph([kernel]).functions() for op in function.body.ops())
    asks = any(isinstance(op, gpu.Register) and op.register in ("tid.x", "laneid") for op in ops)
    return asks and not 0 < kernel.max_threads < gpu.WARP_SIZE


def _launches(subject: Subject) -> Iterator[Launch]:
    shape = subject.kernel.block_shape
    sizes: list[tuple[int, int | None]] = [(LONG, None)]
    if shape and subject.is_safe:
        sizes = [(LONG, 2 * prod(shape)), (prod(shape) - 1, prod(shape) - 1)]
    for length, scalar in sizes:
        if launch := sample_launch(subject, length, scalar, has_zeroed_inputs=False):
            yield launch
