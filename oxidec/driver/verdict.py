"""Turns all that the phases emitted into what the user is told.

Unsupported code is an error only where a kernel reaches it. Any other item that has some gets
one warning in place of all its diagnostics, since the rest may be mere consequences.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oxidec.diagnostics.diagnostic import NOT_CHECKED, UNSUPPORTED, Diagnostic, warning
from oxidec.diagnostics.span import SourceFile, Span
from oxidec.driver.analysis import Analysis
from oxidec.resolve.defs import Def, DefKind, LintLevel
from oxidec.simt.kernels import is_device_export, is_kernel

_PARTS_OF_ITEMS = (
    DefKind.MODULE,
    DefKind.VARIANT,
    DefKind.TYPE_PARAM,
    DefKind.CONST_PARAM,
    DefKind.LIFETIME_PARAM,
    DefKind.OPAQUE,
    DefKind.CLOSURE,
    DefKind.ANON_CONST,
    DefKind.INLINE_CONST,
    DefKind.MACRO,
)
_UNUSED = ("unused_", "unreachable_", "dead_code")
_PREFIX = "oxidec does not support "
_LINTS_WITH_CODES = {"bindings_with_variant_name": "E0170"}


def settle(
    diagnostics: list[Diagnostic], analysis: Analysis | None, used: Iterable[Def] = ()
) -> list[Diagnostic]:
    """`used` is what lowering found kernels to reach, beyond what their source names."""
    if analysis is None:
        return diagnostics
    if any(diagnostic.code == UNSUPPORTED for diagnostic in diagnostics):
        diagnostics = list(_excuse_unreached(diagnostics, analysis, used))
    levels = [level for crate in analysis.user_crates for level in crate.lint_levels]
    levelled = (_at_level(each, levels) if each.is_lint else each for each in diagnostics)
    return _in_source_order([diagnostic for diagnostic in levelled if diagnostic])


def deny_warnings(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    note = "`--deny-warnings` makes this an error"
    return [
        _as("error", each).note(note) if each.level == "warning" else each for each in diagnostics
    ]


def has_errors(diagnostics: Iterable[Diagnostic]) -> bool:
    return any(diagnostic.level == "error" for diagnostic in diagnostics)


def _excuse_unreached(
    diagnostics: list[Diagnostic], analysis: Analysis, used: Iterable[Def]
) -> Iterator[Diagnostic]:
    from oxidec.driver.reach import reachable_from

    definitions = analysis.definitions
    roots = [
        each
        for each in definitions
        if is_kernel(each) or each.is_tile_entry or is_device_export(each)
    ]
    reached = reachable_from([*roots, *used])
    finder = _OwnerFinder(analysis)
    owners = [finder.owner_of(diagnostic) for diagnostic in diagnostics]
    excuses: dict[Def, Diagnostic] = {}
    for diagnostic, owner in zip(diagnostics, owners, strict=True):
        if diagnostic.code == UNSUPPORTED and owner and owner not in reached:
            first = excuses.setdefault(owner, diagnostic)
            if _position(diagnostic) < _position(first):
                excuses[owner] = diagnostic
    for diagnostic, owner in zip(diagnostics, owners, strict=True):
        if owner is None or owner not in excuses:
            yield diagnostic
        elif excuses[owner] is diagnostic:
            yield _not_checked(owner, diagnostic)


def _not_checked(item: Def, cause: Diagnostic) -> Diagnostic:
    is_named = item.name and item.kind is not DefKind.MACRO
    what = f"{item.kind.value} `{item.name}`" if is_named else f"this {item.kind.value}"
    needed = cause.message.removeprefix(_PREFIX)
    diagnostic = warning(
        NOT_CHECKED, f"{what} was not checked, because it needs {needed}", item.span
    )
    if cause.span and not item.span.contains(cause.span.outside_library()):
        diagnostic.label(cause.span, "oxidec does not support this")
    return diagnostic.note("no kernel reaches it, so the kernels still build")


class _OwnerFinder:
    """Finds the innermost item that a diagnostic arose in."""

    def __init__(self, analysis: Analysis) -> None:
        self._blamed = {
            d: item for crate in analysis.user_crates for d, item in crate.blame.items()
        }
        self._extents: dict[tuple[SourceFile, object], list[tuple[int, int, Def]]] = {}
        for item in analysis.definitions:
            if item.kind not in _PARTS_OF_ITEMS:
                span = item.node.span
                starts = [a.span.lo for a in item.node.attrs if a.span.file is span.file]
                extent = (min([span.lo, *starts]) if not span.context else span.lo, span.hi, item)
                self._extents.setdefault((span.file, span.context), []).append(extent)

    def owner_of(self, diagnostic: Diagnostic) -> Def | None:
        if blamed := self._blamed.get(diagnostic):
            if blamed.kind is DefKind.MACRO:
                return blamed
            return next((d for d in blamed.ancestors() if d.kind not in _PARTS_OF_ITEMS), None)
        for span in _call_sites(diagnostic.span):
            extents = self._extents.get((span.file, span.context), ())
            around = [
                (hi - lo, item) for lo, hi, item in extents if lo <= span.lo and span.hi <= hi
            ]
            if around:
                return min(around, key=lambda pair: pair[0])[1]
        return None


def _call_sites(span: Span | None) -> Iterator[Span]:
    while span is not None:
        yield span
        span = span.context.expansion.call_site if span.context else None


def _at_level(lint: Diagnostic, levels: list[LintLevel]) -> Diagnostic | None:
    name = lint.code or ""
    if lint.span and lint.span.file.is_library and lint.level == "warning":
        return None
    places = list(_call_sites(lint.span))
    covering = [
        level for level in levels if level.span is None or any(map(level.span.contains, places))
    ]
    names = {name, "unused"} if name.startswith(_UNUSED) else {name}
    default = "deny" if lint.level == "error" else "allow" if name == "unsafe_code" else "warn"
    chosen = _last_level(covering, names) or default
    if chosen == "warn":
        chosen = _last_level(covering, {"warnings"}) or chosen
    if chosen in ("allow", "expect"):
        return None
    result = _as("warning" if chosen == "warn" else "error", lint)
    result.code = _LINTS_WITH_CODES.get(name, name)
    return result.note(f"`#[{chosen}({name})]` on by default") if chosen == default else result


def _last_level(covering: list[LintLevel], names: set[str]) -> str | None:
    return next((each.level for each in reversed(covering) if names & set(each.names)), None)


def _as(level: str, diagnostic: Diagnostic) -> Diagnostic:
    return Diagnostic(
        "error" if level == "error" else "warning",
        diagnostic.code,
        diagnostic.message,
        diagnostic.labels,
        list(diagnostic.children),
    )


def _position(diagnostic: Diagnostic) -> int:
    return diagnostic.span.source_callsite().lo if diagnostic.span else -1


def _in_source_order(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    """Queries run on demand, so the order of emission means nothing to a reader."""
    files: dict[SourceFile | None, int] = {}

    def key(diagnostic: Diagnostic) -> tuple[int, int]:
        file = diagnostic.span.source_callsite().file if diagnostic.span else None
        return files.setdefault(file, len(files)), _position(diagnostic)

    return sorted(diagnostics, key=key)
