"""Decides which kernels need a race proof, and sees that none gets to a target without one.

The proof reads a lowering of its own, always for the GPU, so its verdict is the same on every
route to code, and its marks never hinder the passes.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import Span
from oxidec.driver.analysis import has_body
from oxidec.driver.session import Session
from oxidec.lowering import Entry, LoweringOptions, Program, lower_program
from oxidec.mir import body as mir
from oxidec.mir.build import mir_built
from oxidec.mir.instance import instance_body
from oxidec.pliron_like.analysis.calls import CallGraph, ops_with_user_spans
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.location import frames, user_span
from oxidec.pliron_like.dialects import gpu
from oxidec.pliron_like.dialects import mir as ops
from oxidec.pliron_like.passes.pipeline import optimize
from oxidec.resolve.defs import Def, DefKind
from oxidec.simt.instances import KernelInstance
from oxidec.simt.kernels import Kernel

if TYPE_CHECKING:
    from oxidec.driver.device import LoweredKernel
    from oxidec.simt.proof.subject import Subject


def functions_with(program: Program, attribute: str) -> set[ops.Function]:
    pairs = program.instances.items()
    return {function for function, each in pairs if each.definition.attribute(attribute)}


def first_use(entry: gpu.Kernel, callees: set[ops.Function]) -> Span | None:
    """Where the kernel reaches one of them. Ask before its calls are inlined."""
    found = ops_with_user_spans(entry) if callees else ()
    return next((span for op, span in found if op.block and op.block.region.owner in callees), None)


def check_index_spaces(session: Session, kernels: list[Kernel]) -> None:
    """Where a kernel may index a slice plainly, the verdict waits for its instances."""
    for kernel in kernels:
        if unsuited := kernel.unsuited_slices:
            from oxidec.driver.reach import reachable_from

            bodies = (
                mir_built(each) for each in reachable_from([kernel.definition]) if _is_code(each)
            )
            calls = (block.terminator for body in bodies for block in body.blocks)
            if not any(isinstance(call, mir.Call) and call.origin == "index" for call in calls):
                for problem in unsuited.values():
                    session.sink.emit(problem)


def _is_code(definition: Def) -> bool:
    return has_body(definition) or definition.kind is DefKind.CLOSURE


def check_kernels(
    session: Session, program: Program, kernels: list[LoweredKernel], *, warns: bool
) -> bool:
    """Says whether all that need a proof have one. The program must have been optimised."""
    assert program.module is not None
    strays: dict[ops.Function, Op] = {}
    if functions_with(program, "needs_proof"):
        from oxidec.simt.proof.arrays import place_arrays

        strays = place_arrays(program.module, partial(_variable_at, program))
    errors_before = session.sink.error_count
    for kernel in kernels:
        if not kernel.instance.kernel.is_tile:
            session.enter("looking for races", kernel.instance.kernel.definition.span)
            problems = list(_problems(session, program, kernel, warns))
            if kernel.entry in strays and not problems:
                from oxidec.simt.proof.errors import array_of_several_calls

                problems = [array_of_several_calls(strays[kernel.entry])]
            for problem in problems:
                session.sink.emit(kernel.instance.noted_in(problem))
    return session.sink.error_count == errors_before


def _problems(
    session: Session, program: Program, kernel: LoweredKernel, warns: bool
) -> Iterator[Diagnostic]:
    declared = kernel.instance.kernel
    problems: list[Diagnostic] = []
    only_indexed: set[str] = set()
    if kernel.needs_proof_at is not None:
        problems, only_indexed = _prove(session, kernel.instance, kernel.needs_proof_at)
    yield from problems
    if not problems:
        yield from (e for name, e in declared.unsuited_slices.items() if name not in only_indexed)
    # Memory that `unsafe` code manages is outside the proof, but a race there is still a race.
    if warns and not problems and _may_have_hazards(kernel):
        from oxidec.simt.proof.hazards import find_hazard

        if hazard := find_hazard(_subject(program, kernel.instance, kernel.entry)):
            hazard.level = "error" if kernel.needs_proof_at else "warning"
            yield hazard


def _prove(
    session: Session, instance: KernelInstance, use: Span
) -> tuple[list[Diagnostic], set[str]]:
    """Also names the slices that the kernel indexes plainly, and reaches in no other way."""
    from oxidec.simt.proof import errors
    from oxidec.simt.proof.prove import prove

    kernel = instance.kernel
    if kernel.contract is None or kernel.contract.block is None:
        return [errors.unfixed_block(kernel.name, kernel.definition.span, use)], set()
    if kernel.has_unchecked_indexing:
        return [errors.unchecked_indexing(kernel.name, kernel.definition.span, use)], set()
    options = LoweringOptions("gpu", session.options.overflow_checks, for_proof=True)
    program = lower_program([Entry(instance.instance, instance.entry_name)], options, session.sink)
    if program.module is None:
        return [], set()
    (entry,) = program.functions
    assert isinstance(entry, gpu.Kernel)
    instance.annotate(entry)
    optimize(program.module)
    problems = prove(_subject(program, instance, entry))
    return problems, _indexed_slices(entry) if kernel.unsuited_slices else set()


def _indexed_slices(entry: gpu.Kernel) -> set[str]:
    from oxidec.simt.proof.memory import Memory

    roots, body = Memory(entry).roots, list(entry.body.ops())
    marks = [op for op in body if isinstance(op, gpu.Proved)]
    places = {user_span(mark.location).lo for mark in marks}
    indexed = {root for mark in marks for root in roots(mark.address)}
    for op in body:
        if isinstance(op, ops.Offset) and user_span(op.location).lo not in places:
            indexed -= set() if op.base.producer else set(roots(op.base))
    return {entry.descriptions[root].name for root in indexed if isinstance(root, int)}


def _may_have_hazards(kernel: LoweredKernel) -> bool:
    graph = CallGraph([kernel.entry])
    if any(array.is_shared for array in graph.globals()):
        return True
    has_raw = any(each.kind == "raw" for each in kernel.entry.descriptions)
    if kernel.entry.block_shape and (has_raw or kernel.picks_any_element):
        return True
    return any(type(op) is gpu.Barrier for f in graph.functions() for op in f.body.ops())


def _subject(program: Program, instance: KernelInstance, entry: gpu.Kernel) -> Subject:
    from oxidec.driver.signature import signature_of
    from oxidec.simt.proof.subject import Subject

    kernel = instance.kernel
    is_safe = not kernel.definition.node.sig.is_unsafe and not any(
        parameter.kind in ("pointer", "mut_slice") for parameter in instance.parameters
    )
    signature = signature_of(instance, entry)
    return Subject(entry, signature, kernel.contract, is_safe, partial(_variable_at, program))


def _variable_at(program: Program, op: Op) -> str | None:
    """The variable that takes the result of the call that `op` came from."""
    own = (each for each in program.instances.values() if not each.definition.crate.is_library)
    named = [
        (call.span, variable.name)
        for body in (instance_body(each) for each in own if each.kind == "item")
        for call in (block.terminator for block in body.blocks)
        if isinstance(call, mir.Call) and (variable := body.locals[call.destination.local].variable)
    ]
    return next(
        (name for at in frames(op.location) for span, name in named if span.contains(at)), None
    )
