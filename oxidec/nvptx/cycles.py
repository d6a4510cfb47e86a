"""Statics that point at each other. PTX lets an initialiser name only earlier variables.

Where such a static is never written, its pointers are left out of its initialiser, and each kernel
that reaches it stores them first. All threads store the same values, so none need wait.
"""

from __future__ import annotations

from collections.abc import Iterable

from oxidec.pliron_like.analysis.calls import CallGraph
from oxidec.pliron_like.core.ir import Module, Symbol
from oxidec.pliron_like.dialects import gpu, mir


def tangled(variables: Iterable[mir.Global]) -> list[mir.Global]:
    """Those from which pointers that stay among `variables` lead into a cycle."""
    left = list(variables)
    while True:
        members: set[Symbol] = set(left)
        kept = [v for v in left if any(r.target in members for r in v.relocations)]
        if len(kept) == len(left):
            return kept
        left = kept


def break_cycles(module: Module) -> None:
    variables = tangled(module.all(mir.Global))
    late = {variable: variable.relocations for variable in variables if variable.never_changes}
    for kernel in module.all(gpu.Kernel) if late else ():
        b = mir.FunctionBuilder.before(next(iter(kernel.body.entry)))
        for variable in CallGraph([kernel]).globals():
            for relocation in late.get(variable, ()):
                field = b.offset(b.value(mir.AddressOf(variable)), relocation.offset)
                target = b.offset(b.value(mir.AddressOf(relocation.target)), relocation.addend)
                b.store(field, target, min(variable.align, 8) if relocation.offset % 8 == 0 else 1)
    for variable in late:
        variable.relocations, variable.is_mutable = (), True
