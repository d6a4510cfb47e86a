"""What happens when a path is really used: privacy and ambiguity are checked, and imports count."""

from __future__ import annotations

from oxidec.parser.ast import Ident
from oxidec.parser.tokens import DOLLAR_CRATE
from oxidec.resolve import errors
from oxidec.resolve.context import CrateContext
from oxidec.resolve.defs import Def
from oxidec.resolve.scopes import Binding

_ALWAYS_LINKED = ("core", "std")


def record_use(cx: CrateContext, path: list[Ident], trail: list[Binding], viewer: Def) -> None:
    """`trail` holds the bindings of the leading segments of `path`."""
    is_checked = cx.checks_privacy and not _is_library_internal(path, trail)
    for position, binding in enumerate(trail):
        if binding.via is not None:
            binding.mark_used()
        if binding.rival is not None:
            cx.emit(errors.ambiguous(path[position], binding, binding.rival))
        if position and is_checked and not viewer.can_see(binding.visibility):
            cx.emit(errors.private(path[position], binding))
            is_checked = False


def outer_rival(cx: CrateContext, name: str, binding: Binding, namespace: int) -> Binding | None:
    """What a glob would hide. In an import or a macro call, a glob may not hide anything.

    Our library's globs are exempt, since it need not share its items as the real one does.
    """
    glob, res = binding.via, binding.res
    if glob is None or glob.name is not None or type(res) is not Def or res.crate.is_library:
        return None
    around = glob.scope.parent
    rival = (
        cx.names.lexical(around, name, namespace) if around else cx.names.prelude(name, namespace)
    )
    other = rival.res if rival else None
    if type(other) is not Def or other is res:
        return None
    is_optional_crate = other.parent is None and other.crate.is_library
    return None if is_optional_crate and name not in _ALWAYS_LINKED else rival


def _is_library_internal(path: list[Ident], trail: list[Binding]) -> bool:
    """The library's macros may name its private items."""
    root = trail[0].res if trail and path[0].name == DOLLAR_CRATE else None
    return type(root) is Def and root.crate.is_library
