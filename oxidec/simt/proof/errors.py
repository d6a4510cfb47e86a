"""What the proof and the search for hazards tell the user."""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.location import frames, user_span
from oxidec.pliron_like.dialects import gpu, mir
from oxidec.simt.proof.effort import STEPS
from oxidec.simt.proof.subject import Subject

if TYPE_CHECKING:
    from oxidec.simt.proof.paths import Access
    from oxidec.simt.proof.replay import Event, Extents, Launch, Thread, Trace
    from oxidec.simt.proof.witness import Parting, Race

DIVERGENT_BARRIER, DATA_RACE, UNPROVED = "OX0301", "OX0302", "OX0303"

_USE_ATOMICS = "where threads must share an element, use an atomic, such as `&[DeviceAtomicU32]`"


def data_race(subject: Subject, race: Race, panicking: Trace | None = None) -> Diagnostic:
    first, second = race.first, race.second
    size = subject.element_bytes(first.root) or min(first.size, second.size)
    element = f"{subject.name_of(first.root)}[{max(first.offset, second.offset) // size}]"
    threads = _pair(subject, first.thread, second.thread)
    problem = error(DATA_RACE, f"data race: {threads} both reach `{element}`", None)
    if (_span(first.op).lo, first.thread.block, first.thread.position) > (
        _span(second.op).lo,
        second.thread.block,
        second.thread.position,
    ):
        first, second = second, first
    one, other = (_action(subject, each, first, second) for each in (first, second))
    _label_pair(problem, (first.op, one), (second.op, other), ", and ")
    if first.thread.block != second.thread.block:
        problem.note("a barrier orders only the threads of one block")
    else:
        problem.note("no barrier lies between the two, so either may come first")
    problem.note(_example(subject, race.launch, race.depends_on_input))
    if panicking and panicking.panic:
        position, block = (
            _coordinates(subject, each)
            for each in (panicking.thread.position, panicking.thread.block)
        )
        problem.label(_span(panicking.panic), f"thread {position} of block {block} panics here")
        problem.note("that launch also panics, which may end it before the race")
    problem.help(_mend(race))
    return problem.help(_USE_ATOMICS) if race.both_write else problem


def _mend(race: Race) -> str:
    first, second = race.first, race.second
    if first.thread.block != second.thread.block:
        return "give each block its own elements: index by the block, and stride by the whole grid"
    if race.both_write and _line(first.op) == _line(second.op):
        return "give each thread its own element, or let only one write: `if t == 0 { .. }`"
    if _span(first.op).file is _span(second.op).file and _line(first.op) == _line(second.op):
        return "tighten the guard; or read first, and call `thread::sync_threads()` before writing"
    if race.spans_iterations:
        return "they are in different rounds of a loop: end each with `thread::sync_threads()`"
    return "call `thread::sync_threads()` between the two, where every thread reaches it"


def _action(subject: Subject, event: Event, first: Event, second: Event) -> str:
    who = f"thread {_coordinates(subject, event.thread.position)}"
    if first.thread.block != second.thread.block:
        who += f" of block {_coordinates(subject, event.thread.block)}"
    return f"{who} {'writes' if event.writes else 'reads'} it here"


def _label_pair(
    problem: Diagnostic, first: tuple[Op, str], second: tuple[Op, str], joint: str
) -> None:
    one, other = _span(first[0]), _span(second[0])
    if (one.file, one.lo, one.hi) == (other.file, other.lo, other.hi):
        problem.label(other, first[1].removesuffix(" here") + joint + second[1], primary=True)
    else:
        problem.label(one, first[1]).label(other, second[1], primary=True)
    calls = {(s.file, s.lo): s for op, _ in (first, second) for s in frames(op.location)[1:]}
    for call in calls.values():
        if not call.file.is_library:
            problem.label(call, "in this call")


def divergent_barrier(
    subject: Subject, barrier: Op, cause: Op | None, parting: Parting | None
) -> Diagnostic:
    verb = "reach" if parting else "are sure to reach"
    label = "some threads may wait here"
    if parting:
        label = f"thread {_coordinates(subject, parting.waiting.position)} waits here"
    message = f"not all threads of a block {verb} this barrier"
    problem = error(DIVERGENT_BARRIER, message, _span(barrier), label)
    if cause:
        problem.label(_span(cause), "the threads of a block may disagree about this")
    if parting:
        absent = f"thread {_coordinates(subject, parting.absent.position)}"
        if parting.other_barrier:
            problem.label(_span(parting.other_barrier), f"{absent} waits here instead")
        else:
            problem.note(f"{absent} of the same block returns without reaching it")
        problem.note(_example(subject, parting.launch, False))
    return problem.help(
        "let every thread reach the barrier: guard the accesses around it, and do not return early"
    )


def unproved(
    name: str, first: Access, second: Access, is_private: bool, was_too_hard: bool
) -> Diagnostic:
    problem = error(UNPROVED, f"cannot prove that no two threads race on `{name}`", None)
    verbs = ["writes" if access.writes else "reads" for access in (first, second)]
    one, other = f"one thread {verbs[0]} an element here", f"another {verbs[1]} one here"
    _label_pair(problem, (first.op, one), (second.op, other), ", and ")
    problem.note("nothing shows that the elements differ, or that a block barrier lies between")
    if was_too_hard:
        problem.note("the solver gave up on these indexes")
    if is_private:
        problem.note("an index depends on data, or on a loop whose steps the proof cannot follow")
    return problem.help(
        "compute indexes in `usize` from the thread's position, and bound each column by its "
        "stride: a narrower sum or product may wrap"
    ).help(_USE_ATOMICS)


def out_of_effort(op: Op) -> Diagnostic:
    message = f"cannot prove this kernel free of races within {STEPS:,} steps"
    return error(UNPROVED, message, _span(op), "the proof had come this far").help(
        "split the kernel, or simplify its indexes and the conditions around them"
    )


def unfixed_block(name: str, span: Span, use: Span) -> Diagnostic:
    message = f"cannot prove `{name}` free of races, because no contract fixes its block"
    return (
        error(UNPROVED, message, use, "this needs a proof")
        .label(span, "in this kernel")
        .help(
            "add `#[launch_contract(domain = 1, block = (256, 1, 1))]`, with the shape you launch"
        )
    )


def unchecked_indexing(name: str, span: Span, use: Span) -> Diagnostic:
    message = f"cannot prove `{name}` free of races, because it has `unchecked_indexing`"
    return (
        error(UNPROVED, message, use, "this needs a proof")
        .label(span, "an index in this kernel may reach any memory")
        .help("remove `unchecked_indexing`: the checks that always pass are dropped anyway")
    )


def unchecked_access(op: Op, name: str) -> Diagnostic:
    message = f"a raw pointer or unchecked index may reach `{name}`, which must be proved"
    return error(UNPROVED, message, _span(op), "the proof cannot vouch for this").help(
        f"index `{name}` plainly everywhere, or only in `unsafe` code"
    )


def lost_address(op: Op, name: str) -> Diagnostic:
    if isinstance(op, (mir.Call, mir.CallIndirect)):
        how = "it is passed to a function that cannot be inlined"
    elif isinstance(op, (gpu.Instruction, gpu.Printf)):
        how = "it is passed to an instruction"
    else:
        how = "it becomes a number" if isinstance(op, mir.Bitcast) else "it is stored in memory"
    message = f"the proof loses track of an address in `{name}`"
    return error(UNPROVED, message, _span(op), how).help(
        "keep references in variables, not in arrays that are written at run time, and out of "
        "recursive calls and function pointers"
    )


def slice_of_unknown_origin(op: Op) -> Diagnostic:
    message = "cannot prove what this slice overlaps"
    return error(UNPROVED, message, _span(op), "indexing it needs a proof").note(
        "only a `DisjointSlice` that is a parameter of the kernel can be indexed plainly"
    )


def opaque_assembly(op: Op) -> Diagnostic:
    message = "this instruction may reach memory that must be proved, or wait at a barrier"
    return error(UNPROVED, message, _span(op), "the proof cannot see what it does")


def opaque_call(op: Op) -> Diagnostic:
    message = "this call may reach a barrier, or memory that must be proved"
    return error(UNPROVED, message, _span(op), "the proof cannot follow it").note(
        "it follows only calls that can be inlined: no recursion, and no function pointers"
    )


def two_live_handles(array: Op) -> Diagnostic:
    message = "this call of `shared::array` could give two live handles to one array"
    return error(UNPROVED, message, _span(array), "its result outlives the loop's iteration").help(
        "call it before the loop, once for each array"
    )


def array_of_several_calls(array: Op) -> Diagnostic:
    message = "this call of `shared::array` could give two live handles to one array"
    return error(UNPROVED, message, _span(array), "its function cannot be inlined").help(
        "call that function by its name, or call `shared::array` in the kernel"
    )


def _span(op: Op) -> Span:
    return user_span(op.location)


def _line(op: Op) -> int:
    return _span(op).file.position(_span(op).lo)[0]


def _coordinates(subject: Subject, extents: Extents) -> str:
    axes = subject.contract.domain if subject.contract else 1
    return str(extents[0]) if axes == 1 else str(extents[:axes])


def _pair(subject: Subject, first: Thread, second: Thread) -> str:
    a, b = sorted((first, second), key=lambda thread: (thread.block[::-1], thread.position[::-1]))
    one, other = _coordinates(subject, a.position), _coordinates(subject, b.position)
    if a.block == b.block:
        block = f"block {_coordinates(subject, a.block)}" if any(a.block) else "one block"
        return f"threads {one} and {other} of {block}"
    blocks = _coordinates(subject, a.block), _coordinates(subject, b.block)
    return f"thread {one} of block {blocks[0]} and thread {other} of block {blocks[1]}"


def _example(subject: Subject, launch: Launch, has_zeroed_inputs: bool) -> str:
    if launch.grid is None or launch.shape is None:
        return "for example, in a block that is at least a warp wide"
    facts = [f"a grid of {_coordinates(subject, launch.grid)}"]
    for name, position in subject.signature.sizes.items():
        value, is_slice = (
            launch.arguments[position],
            position - 1 in subject.signature.element_bytes,
        )
        if value is not None and subject.kernel.parameters[position].kind == "integer":
            facts.append(f"`{name}{'.len()' * is_slice} = {value}`")
    return "for example, with " + ", ".join(facts + ["inputs of zeros"] * has_zeroed_inputs)
