"""Runs LLVM's optimiser. It is the only module of this package that needs llvmlite."""

from __future__ import annotations

from typing import Any

import llvmlite.binding as binding


def parse(text: str, context: Any = None) -> Any:
    """By default in a context of its own, so that no compilation leaves a mark on the next."""
    module = binding.parse_assembly(text, context or binding.create_context())
    module.verify()
    return module


def optimize(module: Any, machine: Any, *, level: int, vectorizes: bool) -> None:
    tuning = binding.create_pipeline_tuning_options(speed_level=level)
    tuning.loop_vectorization = tuning.loop_interleaving = vectorizes
    tuning.slp_vectorization = vectorizes
    tuning.loop_unrolling = True
    builder = binding.create_pass_builder(machine, tuning)
    builder.getModulePassManager().run(module, builder)
