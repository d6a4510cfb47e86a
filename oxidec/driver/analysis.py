"""The front end: from a path to crates whose every item has been checked."""

from __future__ import annotations

import oxidec.mir.consteval as consteval
from oxidec import borrowck
from oxidec.driver.session import Session
from oxidec.launchers import generated_by
from oxidec.mir.build import mir_built
from oxidec.mir.checks.known_panics import check_known_panics
from oxidec.resolve.defs import Crate, Def, DefKind
from oxidec.resolve.lints import check_unused_imports
from oxidec.resolve.load import CrateOptions, load_crate
from oxidec.simt.kernels import Kernel, collect_kernels
from oxidec.support.node import Node
from oxidec.typeck.body import thir_body
from oxidec.typeck.items import check_coherence, check_item

TYPE_CHECKING = False
if TYPE_CHECKING:
    from oxidec.simt.instances import KernelInstance

_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN)
_VALUES = (DefKind.CONST, DefKind.ASSOC_CONST, DefKind.STATIC)


class Analysis(Node):
    crate: Crate
    kernels: list[Kernel]
    launched: dict[tuple[str, tuple[str, ...]], KernelInstance]
    """Instances that a running program names, by kernel and spelled arguments."""

    @property
    def user_crates(self) -> list[Crate]:
        return [crate for crate in self.crate.visible_crates() if not crate.is_library]

    @property
    def definitions(self) -> list[Def]:
        return [definition for crate in self.user_crates for definition in crate.defs]


def uses_tiles(crate: Crate) -> bool:
    return any(each.name == "cutile" and each.is_library for each in crate.visible_crates())


def has_body(definition: Def) -> bool:
    """Whether it is inferred by itself; closures and inline constants go with their parents."""
    if definition.kind in _FUNCTIONS:
        return definition.node.body is not None
    if definition.kind in _VALUES:
        return definition.node.value is not None
    return definition.kind is DefKind.ANON_CONST and "is_spelled_out" not in definition.memo


def load(session: Session) -> Analysis:
    """Resolves the source and finds its kernels. Bodies are inferred as they are needed."""
    session.enter("parsing and resolving names")
    options = CrateOptions(
        session.options.cfg, session.options.features, session.files, generated_by
    )
    analysis = Analysis(load_crate(session.path, options, session.sink), [], {})
    session.enter("reading kernels")
    analysis.kernels = collect_kernels(analysis.definitions, session.sink)
    if uses_tiles(analysis.crate):
        from oxidec.tile.front.entries import collect_entries

        taken = [kernel.name for kernel in analysis.kernels]
        analysis.kernels += collect_entries(analysis.definitions, taken, session.sink)
    return analysis


def check_all(session: Session, analysis: Analysis) -> None:
    for crate in analysis.user_crates:
        for definition in list(crate.defs):
            session.enter("checking items", definition.span)
            check_item(definition)
        session.enter("checking coherence")
        check_coherence(crate)
        sound = [check_body(session, each) for each in list(crate.defs) if has_body(each)]
        session.enter("looking for unused imports")
        check_unused_imports(crate, all_bodies_checked=all(sound))


def check_body(session: Session, definition: Def) -> bool:
    """Says whether its types were all inferred."""
    session.enter("inferring types", definition.span)
    if thir_body(definition).has_errors:
        return False
    session.enter("building MIR", definition.span)
    if mir_built(definition).has_errors:
        return True
    errors_before = session.sink.error_count
    session.enter("checking borrows", definition.span)
    borrowck.check_body(definition)
    if session.sink.error_count == errors_before:
        session.enter("evaluating constants", definition.span)
        if definition.kind in _FUNCTIONS:
            check_known_panics(definition)
        consteval.check_const(definition)
    return True
