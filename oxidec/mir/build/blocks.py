"""Lowers blocks and their statements."""

from __future__ import annotations

from oxidec.mir import body as mir
from oxidec.mir.build import bindings, exprs, matches, places
from oxidec.mir.build.builder import Breakable, Builder
from oxidec.mir.build.extension import extended_temporaries
from oxidec.mir.build.scopes import Scope
from oxidec.mir.thir_walk import bindings_of
from oxidec.mir.types import SCALAR_TYPES
from oxidec.typeck import thir


def lower_block(b: Builder, destination: mir.Place | None, block: thir.Block) -> None:
    """Since 2024, the tail's temporaries are dropped before the block's variables."""
    on_break = None
    if block.target is not None:
        on_break = b.scopes.new_exit()
        b.breakables[block.target] = Breakable(destination, on_break, None)
    scope = b.scopes.enter(block.span, ends_temporaries=False)
    for statement in block.statements:
        if type(statement) is thir.LetStmt:
            _lower_let(b, statement, scope)
        else:
            assert isinstance(statement, thir.Expr)
            b.scopes.enter(statement.span)
            exprs.lower_and_drop(b, statement)
            b.scopes.leave()
    if block.tail is not None:
        lower = exprs.lower_in_scope if b.has_2024_scopes(block.span) else exprs.lower_into
        lower(b, destination, block.tail)
    b.scopes.leave()
    if block.tail is None and destination is not None:
        # Only a block that diverges may lack the value that its type promises.
        b.cfg.terminate(mir.Unreachable(block.span))
    if on_break is not None:
        b.cfg.goto(block.span, on_break.block, on_break.block)


def _lower_let(b: Builder, let: thir.LetStmt, scope: Scope) -> None:
    pattern, value = let.pattern, let.value
    if value is None:
        for binding in bindings_of(pattern):
            local = bindings.declare(b, binding, None, is_initialized=False)
            b.begin_storage(local, scope, binding.span)
            b.schedule_drop(local, scope)
        bindings.annotate_variables(b, let)
    elif let.otherwise is not None:
        _lower_let_else(b, let, value, let.otherwise)
    else:
        b.extended.update(dict.fromkeys(extended_temporaries(value, pattern), scope))
        b.scopes.enter(let.span)
        if type(pattern) is thir.BindingPat and bindings.is_simple(pattern):
            _initialize_variable(b, pattern, value, scope)
        else:
            place = matches.lower_scrutinee(b, value, pattern)
            bindings.annotate_place(b, let.annotation, place, let.annotation_span or let.span)
            matches.bind_irrefutable(b, pattern, place, value.span, scope)
        bindings.annotate_variables(b, let)
        b.scopes.leave()


def _initialize_variable(
    b: Builder, binding: thir.BindingPat, value: thir.Expr, scope: Scope
) -> None:
    place = mir.Place(bindings.declare(b, binding, None))
    b.begin_storage(place.local, scope, binding.span)
    exprs.lower_into(b, place, value)
    if type(binding.ty) not in SCALAR_TYPES:
        places.mention(b, "let", place, binding.span)
    b.schedule_drop(place.local, scope)


def _lower_let_else(b: Builder, let: thir.LetStmt, value: thir.Expr, otherwise: thir.Expr) -> None:
    """Every temporary of the initialiser, extended or not, is dropped before the `else` runs."""
    on_mismatch = b.scopes.new_exit()
    remainder = b.scopes.enter(let.span, ends_temporaries=False)
    b.extended.update(dict.fromkeys(extended_temporaries(value, let.pattern), remainder))
    b.scopes.enter(let.span)
    place = matches.lower_scrutinee(b, value, let.pattern)
    bindings.annotate_place(b, let.annotation, place, let.annotation_span or let.span)
    matches.bind_refutable(b, let.pattern, place, value.span, remainder, on_mismatch)
    bindings.annotate_variables(b, let)
    b.scopes.leave()
    b.scopes.discard()
    matched, b.cfg.current = b.cfg.current, on_mismatch.block
    exprs.lower_in_scope(b, None, otherwise)
    b.cfg.terminate(mir.Unreachable(otherwise.span), matched)
    b.scopes.innermost.releases += remainder.releases
