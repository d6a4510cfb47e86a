"""The `unused_imports` lint. It runs after type checking, which is what uses traits."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oxidec.diagnostics.diagnostic import warning
from oxidec.diagnostics.span import Span
from oxidec.parser.tokens import Token, TokenTree
from oxidec.resolve.defs import Crate, Def, DefKind
from oxidec.resolve.lookup import Names
from oxidec.resolve.preludes import Preludes
from oxidec.resolve.scopes import TYPES, Import


def check_unused_imports(crate: Crate, *, all_bodies_checked: bool = True) -> None:
    """Unless every body was checked, an import that supplies a trait may have a use unseen."""
    names = Names(Preludes(crate, {}))
    if crate.has_unread_code:
        return
    unread = [call.args for call in crate.resolver.unexpanded]
    mentioned = set(_words_in(unread))
    has_errors = bool(unread) or any(item.has_errors for item in crate.defs)
    knows_traits = all_bodies_checked and not has_errors
    by_item: dict[Span, list[Import]] = {}
    for entry in crate.imports:
        if unread and (entry.name is None or entry.name.name in mentioned):
            continue
        if _is_unused(entry) and (knows_traits or not _supplies_traits(names, entry)):
            by_item.setdefault(entry.item_span, []).append(entry)
    for entries in by_item.values():
        listed = ", ".join(f"`{entry.text}`" for entry in entries)
        message = f"unused import{'s' if len(entries) > 1 else ''}: {listed}"
        diagnostic = warning("unused_imports", message, entries[0].span)
        for entry in entries[1:]:
            diagnostic.label(entry.span, primary=True)
        crate.sink.emit(diagnostic)


def _words_in(trees: Iterable[TokenTree]) -> Iterator[str]:
    """Those inside strings count too, since a format string can name a constant."""
    for tree in trees:
        if isinstance(tree, Token):
            yield from "".join(c if c.isalnum() or c == "_" else " " for c in tree.text).split()
        else:
            yield from _words_in(tree.trees)


def _is_unused(entry: Import) -> bool:
    if entry.is_used or entry.visibility is None or entry.span.file.is_library:
        return False
    return not any(binding and binding.is_gap for binding in entry.bindings or ())


def _supplies_traits(names: Names, entry: Import) -> bool:
    if entry.name is None:
        target = names.glob_target(entry)
        return target is None or bool(names.traits_in(target))
    binding = names.import_bindings(entry)[TYPES]
    return binding is not None and type(binding.res) is Def and binding.res.kind is DefKind.TRAIT
