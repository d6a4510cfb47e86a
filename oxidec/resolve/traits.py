"""The traits in scope at a method call or a type-relative path.

Late resolution records them on the segment that names the item, so that type checking needs to
know nothing of scopes.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from oxidec.parser.ast import PathSegment
from oxidec.resolve.defs import Def
from oxidec.support.node import Node

if TYPE_CHECKING:
    from oxidec.resolve.scopes import Binding


class TraitCandidates(Node):
    """`bindings` tell how the traits came into scope. A library keeps none."""

    traits: tuple[Def, ...]
    bindings: tuple[Binding, ...] = ()
    outside: str | None = None


def traits_in_scope(segment: PathSegment) -> tuple[Def, ...]:
    """The traits in scope at `segment` that themselves declare an item of its name."""
    candidates: TraitCandidates | None = segment.traits
    return candidates.traits if candidates else ()


def mark_trait_used(segment: PathSegment, trait: Def) -> None:
    """Tells the `unused_imports` lint that `segment` turned out to mean an item of `trait`."""
    candidates: TraitCandidates | None = segment.traits
    for binding in candidates.bindings if candidates else ():
        if binding.res is trait:
            binding.mark_used()
            return


def unknown_trait_in_scope(segment: PathSegment) -> str | None:
    """A phrase for `unsupported`, if a trait that we cannot see may supply `segment`."""
    candidates: TraitCandidates | None = segment.traits
    return candidates.outside if candidates else None
