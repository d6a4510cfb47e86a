"""Checks of items apart from their bodies: each signature on its own, then impls together."""

from __future__ import annotations

from collections.abc import Callable

from oxidec.diagnostics.diagnostic import error
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import generics_of, super_predicates_of, type_of
from oxidec.typeck.items import functions
from oxidec.typeck.items.adts import check_adt
from oxidec.typeck.items.associated_types import check_associated_type, check_required_bounds
from oxidec.typeck.items.coherence import check_coherence
from oxidec.typeck.items.compare import compare_with_trait
from oxidec.typeck.items.generics import check_generics
from oxidec.typeck.items.impls import check_impl
from oxidec.typeck.items.opaques import check_opaque
from oxidec.typeck.items.reprs import hint_errors
from oxidec.typeck.items.well_formed import ItemChecker
from oxidec.typeck.ty import HAS_ERROR

__all__ = ["check_coherence", "check_item"]


def check_item(definition: Def) -> None:
    """Checks a definition of any kind. Its children are checked by calls of their own."""
    check = _CHECKS.get(definition.kind)
    if check is None:
        return
    checker = ItemChecker(definition)
    for diagnostic in hint_errors(definition):
        checker.emit(diagnostic)
    _check_attribute_targets(checker)
    check_generics(checker)
    check(checker)
    # An alias is checked where it is used.
    if definition.kind is not DefKind.TYPE_ALIAS:
        checker.check_written_types()
    checker.finish()
    if definition.kind in (DefKind.ASSOC_FN, DefKind.ASSOC_CONST, DefKind.ASSOC_TYPE):
        compare_with_trait(definition)


_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN)
_ATTRIBUTE_TARGETS = {
    "inline": (*_FUNCTIONS, DefKind.ASSOC_CONST),
    "track_caller": _FUNCTIONS,
    "non_exhaustive": (DefKind.STRUCT, DefKind.ENUM),
}


def _check_attribute_targets(checker: ItemChecker) -> None:
    kind = checker.definition.kind
    for attribute in getattr(checker.definition.node, "attrs", ()):
        if kind not in _ATTRIBUTE_TARGETS.get(attribute.name, (kind,)):
            message = f"`#[{attribute.name}]` cannot be used on this {kind.value}"
            checker.emit(error(None, message, attribute.span))


def _check_trait(checker: ItemChecker) -> None:
    checker.check_clauses(super_predicates_of(checker.definition))
    check_required_bounds(checker.definition)


def _check_alias(checker: ItemChecker) -> None:
    ty = type_of(checker.definition)
    for param in generics_of(checker.definition).own if not ty.flags & HAS_ERROR else ():
        if param.kind == "type" and param.term not in ty.walk():
            message = f"type parameter `{param.name}` is never used"
            checker.emit(error("E0091", message, param.span, "unused type parameter"))


_CHECKS: dict[DefKind, Callable[[ItemChecker], None]] = {
    DefKind.STRUCT: check_adt,
    DefKind.ENUM: check_adt,
    DefKind.UNION: check_adt,
    DefKind.TRAIT: _check_trait,
    DefKind.IMPL: check_impl,
    DefKind.TYPE_ALIAS: _check_alias,
    DefKind.FN: functions.check_fn,
    DefKind.ASSOC_FN: functions.check_fn,
    DefKind.CONST: functions.check_const_or_static,
    DefKind.ASSOC_CONST: functions.check_const_or_static,
    DefKind.STATIC: functions.check_const_or_static,
    DefKind.ASSOC_TYPE: check_associated_type,
    DefKind.OPAQUE: check_opaque,
}
