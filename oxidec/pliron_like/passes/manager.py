"""Runs passes over a function, and can verify the module after each."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.pliron_like.core.ir import Module
from oxidec.pliron_like.dialects import mir

FunctionPass = Callable[[mir.Function], bool]
"""Returns whether it changed anything."""


class PassManager:
    def __init__(self, module: Module, *, verify_each: bool = False) -> None:
        self._module = module
        self._verify_each = verify_each

    def run(self, function: mir.Function, *passes: FunctionPass) -> bool:
        changed = False
        for run_pass in passes:
            changed |= run_pass(function)
            if self._verify_each:
                from oxidec.pliron_like.core.verifier import InvalidIR, verify

                try:
                    verify(self._module)
                except InvalidIR as failure:
                    failure.add_note(f"after {run_pass.__name__} on `{function.name}`")
                    raise
        return changed
