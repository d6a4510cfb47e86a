"""The passes that every target needs, in order."""

from __future__ import annotations

from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.dialects import mir
from oxidec.pliron_like.passes.dead_code import remove_dead_code, remove_dead_symbols
from oxidec.pliron_like.passes.fold import fold
from oxidec.pliron_like.passes.inline import Inliner
from oxidec.pliron_like.passes.manager import PassManager
from oxidec.pliron_like.passes.promote_slots import promote_slots
from oxidec.pliron_like.passes.share_values import share_values
from oxidec.pliron_like.passes.simplify_cfg import simplify_cfg
from oxidec.pliron_like.passes.split_slots import split_slots
from oxidec.pliron_like.passes.thread_jumps import thread_jumps

_ROUNDS = 6
"""A round frees the slots whose addresses the last found in other slots, and threads one join."""


def optimize(module: Module, *, verify_each: bool = False) -> None:
    """Inlines, promotes slots to values and drops all that no kernel or export reaches."""
    manager = PassManager(module, verify_each=verify_each)
    graph = CallGraph(symbol for symbol in module.symbols.values() if symbol.is_root())
    inliner = Inliner(graph)
    for function in graph.functions():
        manager.run(function, fold, simplify_cfg, inliner.inline_calls)
        _simplify(manager, function)
        inliner.finished(function)
    remove_dead_symbols(module)


def _simplify(manager: PassManager, function: mir.Function) -> None:
    manager.run(function, simplify_cfg, promote_slots)
    for _ in range(_ROUNDS):
        manager.run(function, fold, simplify_cfg, remove_dead_code)
        is_threaded = manager.run(function, thread_jumps)
        if is_threaded:
            manager.run(function, simplify_cfg)
        if not manager.run(function, split_slots, promote_slots) and not is_threaded:
            break
    if manager.run(function, fold, simplify_cfg):
        manager.run(function, simplify_cfg, remove_dead_code)


def tidy(function: mir.Function) -> None:
    """Clears up after a pass that has made constants, copies or dead branches."""
    simplify_cfg(function)
    is_done = False
    while not is_done:
        while fold(function) | simplify_cfg(function):
            pass
        share_values(function)
        # An arm that has lost its ops may leave a branch that chooses nothing.
        is_done = not (remove_dead_code(function) and simplify_cfg(function))


def unroll_fully(function: mir.Function) -> bool:
    """From the innermost loops out, and then takes apart the arrays that they indexed."""
    from oxidec.pliron_like.passes.unroll import unroll_loops

    changed = False
    while unroll_loops(function):
        changed = True
        _simplify(PassManager(Module()), function)
        tidy(function)
    return changed
