"""Makes an optimised tile kernel one function, and answers the questions that waited for that.

An operation that did not fit left an undefined result, about which nothing more is said.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, DiagnosticSink, error, unsupported
from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.core.values import TRUE, Constant, Undefined, Value
from oxidec.pliron_like.dialects import deferred, gpu, mir, tile
from oxidec.tile.front import errors
from oxidec.tile.front.settings import Settings
from oxidec.tile.prepare import prepare_kernel, simplify


def settle(kernel: gpu.Kernel, settings: Settings, sink: DiagnosticSink) -> list[Diagnostic]:
    """Gives the errors of the instance. What cannot be lowered at all goes to `sink`."""
    # An obstacle may be a mere consequence of an error, so it is reported on the second round.
    prepare_kernel(kernel, DiagnosticSink())
    graph = CallGraph([kernel])
    functions = graph.functions()
    problems = [problem for function in functions for problem in _answer(function, settings)]
    if problems:
        return _each_bad_shape_once(problems)
    for op in list(kernel.body.ops()):
        if isinstance(op, tile.Element) and (scalar := _splatted(op.source)):
            op.replace_with([mir.FunctionBuilder.before(op).bitcast(scalar, op.value.type)])
    simplify(kernel)
    refusals = (found for function in functions for found in _refusals(function, kernel, graph))
    if refusal := next(refusals, None):
        sink.emit(refusal)
    else:
        prepare_kernel(kernel, sink)
    return []


def _each_bad_shape_once(problems: list[Diagnostic]) -> list[Diagnostic]:
    """Every operation on a tile of such a shape meets the same mistake."""
    kept: dict[str | int, Diagnostic] = {}
    for number, problem in enumerate(problems):
        kept.setdefault(problem.message if problem.code == errors.BAD_TILE else number, problem)
    return list(kept.values())


def _refusals(function: mir.Function, kernel: gpu.Kernel, graph: CallGraph) -> Iterator[Diagnostic]:
    for op in function.body.ops():
        feature = None
        if isinstance(op, mir.Call) and op.callee in graph.recursive:
            feature = "recursion in a tile kernel"
        elif _knows_of_threads(op):
            feature = "SIMT operations in a tile kernel, which has no threads"
        elif isinstance(op, tile.TileOp) and not (
            function is kernel or function in graph.recursive
        ):
            feature = "tile operations in a closure that is applied to a tile's elements"
        if feature:
            yield unsupported(feature, user_span(op.location))


def _knows_of_threads(op: Op) -> bool:
    if isinstance(op, mir.AddressOf):
        return isinstance(op.symbol, mir.Global) and op.symbol.is_shared
    if isinstance(op, gpu.Instruction):
        return not op.is_removable() or not op.operands
    return isinstance(op, gpu.Register) or op.is_convergent()


def refuse_tile_ops(function: mir.Function, sink: DiagnosticSink) -> None:
    """For what a SIMT kernel reaches."""
    for op in function.body.ops():
        if isinstance(op, (tile.TileOp, deferred.Deferred)):
            sink.emit(unsupported("tile operations in a SIMT kernel", user_span(op.location)))
            return


def _answer(function: mir.Function, settings: Settings) -> Iterator[Diagnostic]:
    for op in list(function.body.ops()):
        if isinstance(op, deferred.Check):
            yield from _check(op)
        elif isinstance(op, deferred.InRange):
            yield from _in_range(op, settings)
        elif isinstance(op, deferred.Padded):
            yield from _pad(op)


def _check(op: deferred.Check) -> Iterator[Diagnostic]:
    selector, span = op.selector, user_span(op.location)
    if not isinstance(selector, Constant):
        if op.otherwise and not isinstance(selector, Undefined):
            yield errors.not_constant("an axis, or the length of `dims`,", span)
    elif selector.bits >= len(op.messages):
        if op.otherwise:
            yield error(op.code, op.otherwise.format(selector.signed), span)
    elif op.messages[selector.bits]:
        yield error(op.code, op.messages[selector.bits], span)
    op.erase()


def _in_range(op: deferred.InRange, settings: Settings) -> Iterator[Diagnostic]:
    index, count, span = op.index, op.count, user_span(op.location)
    if settings.is_unchecked:
        op.replace_with([TRUE])
        return
    known = _splatted(index.producer.source) if isinstance(index.producer, tile.Element) else index
    if isinstance(known, Constant) and isinstance(count, Constant) and known.bits >= count.bits:
        yield errors.index_out_of_range(op.axis, count.signed, known.signed, span)
    elif isinstance(known, Constant) and known.signed < 0:
        yield errors.negative_index(op.axis, known.signed, span)
    elif settings.denies_checks and _depends_on_data(index):
        yield errors.check_stays_in_kernel(op.axis, span)
    op.replace_with([mir.FunctionBuilder.before(op).value(mir.ICmp("ult", index, count))])


def _depends_on_data(index: Value) -> bool:
    """Whether it comes from a tile, so that nothing about the launch could vouch for it."""
    pending, seen = [index], {index}
    for value in pending:
        if isinstance(value.producer, tile.Element) and not _splatted(value.producer.source):
            return True
        sources = value.producer.operands if isinstance(value.producer, Op) else ()
        pending += [source for source in sources if source not in seen]
        seen.update(sources)
    return False


def _pad(op: deferred.Padded) -> Iterator[Diagnostic]:
    load = op.source.producer
    assert isinstance(load, tile.Load)
    if isinstance(op.bits, Constant):
        load.padding = op.bits.bits
    elif not isinstance(op.bits, Undefined):
        yield errors.not_constant("a partition's padding", user_span(op.location))
    op.replace_with([op.source])


def _splatted(value: Value) -> Value | None:
    while isinstance(value.producer, (tile.Reshape, tile.Broadcast)):
        value = value.producer.source
    return value.producer.scalar if isinstance(value.producer, tile.Splat) else None
