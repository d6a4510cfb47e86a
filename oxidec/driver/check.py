"""`check`: everything that can find fault with the source."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, FatalError
from oxidec.diagnostics.formats import short
from oxidec.driver import analysis as front_end
from oxidec.driver import verdict
from oxidec.driver.analysis import Analysis
from oxidec.driver.session import InternalError, Session
from oxidec.resolve.defs import Def
from oxidec.support.node import Node

TYPE_CHECKING = False
if TYPE_CHECKING:
    from oxidec.driver.device import DeviceCode


class Checked(Node):
    diagnostics: list[Diagnostic]
    analysis: Analysis | None = None
    code: DeviceCode | None = None

    @property
    def has_errors(self) -> bool:
        return verdict.has_errors(self.diagnostics)


def check(session: Session, *, always_lower: bool = False) -> Checked:
    """Call it through `run_deep`. Without `always_lower`, plain Rust skips the back half."""
    checked = Checked([])
    try:
        checked.analysis = analysis = front_end.load(session)
        front_end.check_all(session, analysis)
        if always_lower or session.options.instances or _has_device_code(analysis):
            checked.code = _lower(session, analysis)
    except FatalError as failure:
        session.sink.emit(failure.diagnostic)
    return conclude(session, checked)


def conclude(session: Session, checked: Checked) -> Checked:
    """Fills in the diagnostics."""
    session.enter("reporting")
    program = checked.code.program if checked.code else None
    used: list[Def] = list(program.reached) if program else []
    checked.diagnostics = verdict.settle(session.sink.diagnostics, checked.analysis, used)
    if not checked.has_errors:
        expect_sound_library(checked.analysis)
        if program and program.module is None:
            broken = ", ".join(definition.path for definition in program.broken)
            raise InternalError(f"lowering stopped at {broken}, yet no error was reported")
    if session.options.deny_warnings:
        checked.diagnostics = verdict.deny_warnings(checked.diagnostics)
    return checked


def _has_device_code(analysis: Analysis) -> bool:
    return bool(analysis.kernels) or any(d.attribute("device") for d in analysis.definitions)


def _lower(session: Session, analysis: Analysis) -> DeviceCode | None:
    from oxidec.driver import device, proving

    proving.check_index_spaces(session, analysis.kernels)
    instances = device.choose_instances(session, analysis)
    # Lowering trusts that bodies agree with their traits and that borrows are sound.
    found = verdict.settle(session.sink.diagnostics, analysis)
    if verdict.has_errors(diagnostic for diagnostic in found if not diagnostic.is_lint):
        return None
    code = device.lower(session, instances, "gpu", device.exports_of(analysis))
    device.assign_targets(session, code, session.options.targets)
    return code


def expect_sound_library(analysis: Analysis | None) -> None:
    for crate in analysis.crate.visible_crates() if analysis else ():
        if crate.is_library and crate.sink.error_count:
            first = next(each for each in crate.sink.diagnostics if each.level == "error")
            raise InternalError(f"the library does not compile: {short(first).strip()}")
