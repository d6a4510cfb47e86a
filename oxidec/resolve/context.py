"""What the passes over one crate share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.parser.cfg import Config, configure
from oxidec.parser.macro_rules import TokenBudget
from oxidec.resolve.defs import Crate, Def, DefKind
from oxidec.resolve.files import Files
from oxidec.resolve.lookup import Names
from oxidec.resolve.preludes import CrateSource, Preludes
from oxidec.resolve.scopes import MacroScope, Scope
from oxidec.resolve.traits import TraitCandidates
from oxidec.support.node import Node

Generator = Callable[["CrateContext", Def], Iterable[Any]]
"""Gives the `Deferred` items that a definition's attributes stand for."""


class CrateSpec(Node):
    """How to read one crate. `environment` holds the variables that Cargo would set."""

    name: str
    root_path: str
    edition: int
    config: Config
    files: Files
    crates: dict[str, CrateSource]
    environment: dict[str, str]
    is_library: bool = False
    generated_by: Generator | None = None


class Site(Node):
    """Where a piece of syntax stands: all that resolving a macro call or an item there needs.

    `folder` is where `mod name;` looks, and `path_folder` what `#[path]` is relative to.
    """

    owner: Def
    scope: Scope
    macros: MacroScope
    folder: str
    path_folder: str

    def with_macros(self, macros: MacroScope) -> Site:
        return Site(self.owner, self.scope, macros, self.folder, self.path_folder)


class CrateContext:
    def __init__(self, spec: CrateSpec, crate: Crate) -> None:
        self.spec = spec
        self.crate = crate
        self.sink = crate.sink
        self.emit = crate.sink.emit
        self.preludes = Preludes(crate, spec.crates)
        self.names = Names(self.preludes)
        self.budget = TokenBudget()
        self.checks_privacy = True
        self.macro_depth = 0
        """How many expansions enclose the syntax at hand."""
        self.item_depths: dict[Def, int] = {}
        self.sites: dict[Def, Site] = {}
        self.derived: dict[Def, list[Def]] = {}
        """The impls that each type's derives made."""
        self.unexpanded: list[ast.MacroCall] = []
        """Calls that gave nothing, whose arguments may be what uses an import."""
        self.outside_derives: set[Def] = set()
        """Types with a derive that we cannot run, which may own any attribute inside them."""
        self.trait_candidates: dict[tuple[Scope, Def | None, str], TraitCandidates | None] = {}
        self.generated: set[Def] = set()
        self.unresolved: list[Def] = []
        """Generated items whose names are still to be resolved."""
        self.is_resolved = False
        self._defs: list[Def] = []
        self._blamed_errors = 0
        crate.defs, crate.resolver = self._defs, self

    def define(self, kind: DefKind, name: str, parent: Def | None, node: Any, span: Span) -> Def:
        definition = Def(self.crate, len(self._defs), kind, name, parent)
        definition.set_syntax(node, span)
        if node is not None:
            node.definition = definition
        self._defs.append(definition)
        return definition

    def is_enabled(self, attrs: list[ast.Attribute]) -> bool:
        """Applies `cfg_attr` in place, and says whether `cfg` keeps the node."""
        return not attrs or configure(attrs, self.spec.config, self.sink)

    def enabled(self, nodes: list[Any]) -> list[Any]:
        return [node for node in nodes if not node.attrs or self.is_enabled(node.attrs)]

    def checkpoint(self) -> tuple[int, int]:
        return len(self.sink.diagnostics), self.sink.error_count - self._blamed_errors

    def note_earlier_error(self) -> None:
        """Marks the item at hand as spoilt by something that was reported at its cause."""
        self._blamed_errors -= 1

    def blame(self, item: Def, checkpoint: tuple[int, int]) -> None:
        """Lays on `item` what was reported since `checkpoint`, and is not an inner item's."""
        position, errors_before = checkpoint
        own_errors = self.sink.error_count - self._blamed_errors - errors_before
        if own_errors:
            self._blamed_errors += own_errors
            item.has_errors = True
            for diagnostic in self.sink.diagnostics[position:]:
                self.crate.blame.setdefault(diagnostic, item)

    def emit_for_missing_item(self, diagnostic: Diagnostic, call: ast.Path, owner: Def) -> None:
        """Blames a stand-in for the items that a macro would have made, which nothing reaches."""
        checkpoint = self.checkpoint()
        self.emit(diagnostic)
        stand_in = self.define(DefKind.MACRO, call.text, owner, None, call.span)
        self.blame(stand_in, checkpoint)
