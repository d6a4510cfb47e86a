"""`run`: checks a program, compiles its `fn main` for this machine, and becomes that program."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from oxidec.diagnostics.diagnostic import Diagnostic, FatalError, error, unsupported
from oxidec.driver import verdict
from oxidec.driver.analysis import Analysis
from oxidec.driver.check import Checked, check, expect_sound_library
from oxidec.driver.commands import Reporter, attempt
from oxidec.driver.session import InternalError, Options, Session
from oxidec.host.compile import compile_objects, lower_main
from oxidec.host.process import Executable, missing_symbol
from oxidec.lowering import Program
from oxidec.resolve.defs import Def, DefKind
from oxidec.resolve.scopes import VALUES
from oxidec.support.node import Node
from oxidec.typeck.items.functions import main_type_error

__all__ = ["Options", "Reporter", "compile_program", "run_path"]


class HostProgram(Node):
    diagnostics: list[Diagnostic]
    checked: Checked
    lowered: Program | None = None
    objects: list[bytes] | None = None
    """`None` if there are errors."""


def run_path(
    path: str,
    options: Options,
    arguments: Sequence[str],
    reporter: Reporter,
    *,
    device: str | None,
    sanitize: bool,
) -> None:
    """Returns only if the program cannot be started."""
    session = Session(path, options)
    program = attempt(compile_program, session, reporter)
    if program is None:
        return
    reporter.report(program.diagnostics)
    if program.objects is None:
        return
    symbols = attempt(
        lambda _: _device_symbols(session, program, device, sanitize), session, reporter
    )
    if symbols is not None:
        Executable(program.objects, symbols).run([path, *arguments])


def _device_symbols(
    session: Session, program: HostProgram, device: str | None, sanitize: bool
) -> dict[str, Any]:
    """A program that has nothing to do with CUDA does not wait for the runtime to load."""
    checked, lowered = program.checked, program.lowered
    assert checked.analysis is not None and lowered is not None
    crates = checked.analysis.crate.visible_crates()
    if not checked.code and all(crate.name != "cuda_core" for crate in crates):
        return {}
    from oxidec.driver.hosting import host_symbols

    return host_symbols(session, checked, lowered, device, sanitize)


def compile_program(session: Session) -> HostProgram:
    """Call it through `run_deep`."""
    checked = check(session)
    program = HostProgram(checked.diagnostics, checked)
    if checked.has_errors or checked.analysis is None:
        return program
    try:
        _compile_main(session, checked.analysis, program)
    except FatalError as failure:
        program.diagnostics = [*program.diagnostics, failure.diagnostic]
    return program


def _compile_main(session: Session, analysis: Analysis, program: HostProgram) -> None:
    main = _main_of(session, analysis)
    # Unsupported code is an error where `main` reaches it, as it is where a kernel does.
    program.diagnostics = verdict.settle(session.sink.diagnostics, analysis, [main])
    if verdict.has_errors(program.diagnostics):
        return
    session.enter("lowering the host code")
    lowered = lower_main(main, session.sink, overflow_checks=session.options.overflow_checks)
    program.lowered = lowered
    used = [main, *lowered.reached]
    program.diagnostics = verdict.settle(session.sink.diagnostics, analysis, used)
    if verdict.has_errors(program.diagnostics):
        return
    expect_sound_library(analysis)
    if lowered.module is None:
        broken = ", ".join(definition.path for definition in lowered.broken)
        raise InternalError(f"lowering stopped at {broken}, yet no error was reported")
    if name := missing_symbol(lowered.externals):
        feature = f"linking to `{name}`, which the C library lacks"
        raise FatalError(unsupported(feature, lowered.externals[name]))
    session.enter("generating host code")
    program.objects = compile_objects(lowered)


def _main_of(session: Session, analysis: Analysis) -> Def:
    binding = analysis.crate.root.scope.item("main", VALUES)
    if binding and type(binding.res) is Def and binding.res.kind is DefKind.FN:
        if wrong_type := main_type_error(binding.res):
            raise FatalError(wrong_type)
        return binding.res
    problem = error("E0601", f"`{session.path}` has no `fn main` to run", None)
    raise FatalError(problem.help("`oxidec build` makes a Python module of a file of kernels"))
