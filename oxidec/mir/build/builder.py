"""The state that the parts of MIR construction share while they lower one body."""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.build.cfg import Cfg
from oxidec.mir.build.scopes import Exit, Scope, Scopes
from oxidec.mir.simplify import simplify_cfg
from oxidec.mir.types import SCALAR_TYPES
from oxidec.resolve.defs import Def, DefKind, Local
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.traits import is_copy, needs_drop, param_env
from oxidec.typeck.ty import UNIT, Ty

CONSTANT_KINDS = frozenset(
    [DefKind.CONST, DefKind.ASSOC_CONST, DefKind.ANON_CONST, DefKind.INLINE_CONST, DefKind.STATIC]
)


class Breakable(Node):
    """A loop or labelled block. `destination` is `None` where its value is `()`."""

    destination: mir.Place | None
    on_break: Exit
    on_continue: Exit | None


class Builder:
    def __init__(self, definition: Def, span: Span, return_ty: Ty) -> None:
        self.definition = definition
        self.span = span
        self.env = param_env(definition)
        self.is_constant = definition.kind in CONSTANT_KINDS
        self.cfg = Cfg(span)
        self.scopes = Scopes(self.cfg, span)
        self.result = self.cfg.new_temp(return_ty, span)
        self.on_return = self.scopes.new_exit()
        self.breakables: dict[thir.Target, Breakable] = {}
        self.variables: dict[Local, mir.Place] = {}
        """Where each variable is now: a guard reaches its arm's through references."""
        self.fixed: set[int] = set()
        """The variables that get their value where they are declared, and keep it."""
        self.captures: dict[tuple[Local, tuple[int | None, ...]], mir.Place] = {}
        self.outer_variables: list[Local] = []
        """Those that a closure names without capturing them whole. See `places`."""
        self.extended: dict[thir.Expr, Scope | None] = {}
        """Temporaries that outlive their statement: to the end of a scope, or for ever."""
        self.promotions: dict[thir.Expr, bool] = {}
        """Values about to be used as places that are to be constants, and if mutable ones."""
        self.promoted: list[mir.Body] = []
        self.is_promoted = False
        """Whether this body is itself a promoted constant, whose temporaries all last for ever."""
        self._unit: mir.Place | None = None

    def is_copy(self, ty: Ty) -> bool:
        return type(ty) in SCALAR_TYPES or is_copy(ty, self.env)

    def needs_drop(self, ty: Ty) -> bool:
        return type(ty) not in SCALAR_TYPES and needs_drop(ty, self.env)

    def consume(self, place: mir.Place, ty: Ty, span: Span) -> mir.Copy | mir.Move:
        return mir.Copy(place, span) if self.is_copy(ty) else mir.Move(place, span)

    def unit_place(self) -> mir.Place:
        """Where to put a `()` that nobody reads."""
        if self._unit is None:
            self._unit = self.cfg.new_temp(UNIT, self.span)
        return self._unit

    def begin_storage(self, local: int, scope: Scope, span: Span) -> None:
        self.cfg.push(mir.StorageLive(span, local))
        scope.releases.append((local, False))

    def schedule_drop(self, local: int, scope: Scope) -> None:
        if self.needs_drop(self.cfg.locals[local].ty):
            scope.releases.append((local, True))

    def leave_through(self, way_out: Exit, span: Span) -> None:
        self.cfg.goto(span, self.scopes.cleanup_for(way_out))

    def finish(self, arg_count: int, captures: tuple[thir.Capture, ...] = ()) -> mir.Body:
        cfg, end = self.cfg, self.span.last_character()
        cfg.goto(end, self.on_return.block, self.on_return.block)
        cfg.terminate(mir.Return(end))
        blocks = simplify_cfg(cfg.blocks)
        return mir.Body(
            self.definition, self.span, cfg.locals, arg_count, blocks, self.promoted, captures
        )

    def has_2024_scopes(self, span: Span) -> bool:
        """Syntax that a macro wrote follows the edition of the macro's crate."""
        owner = span.context.expansion.definition if span.context else None
        return (owner if isinstance(owner, Def) else self.definition).crate.edition >= 2024
