"""Lowers `match`, and every other use of a pattern.

What the borrow checker accepts must not depend on how well the tests were arranged. So each
candidate, and each failed guard, has a false edge to the next candidate. While a guard runs, the
tested places are held by fake borrows and the arm's variables are seen through shared references:
a guard can neither move them nor change the outcome of a test that has been made.
"""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.build import bindings, control, exprs, places, promotion
from oxidec.mir.build.automaton import Automaton
from oxidec.mir.build.builder import Builder
from oxidec.mir.build.candidates import Candidate, Flattener
from oxidec.mir.build.scopes import Exit, Scope
from oxidec.mir.constant_patterns import expand_constants
from oxidec.support.node import Node
from oxidec.typeck import thir
from oxidec.typeck.ty import ref


class FakeBorrow(Node):
    holder: mir.Place
    place: mir.Place
    span: Span


def lower_scrutinee(b: Builder, value: thir.Expr, *patterns: thir.Pat) -> mir.Place:
    promotion.promote_scrutinee(b, value, patterns)
    place = places.as_place(b, value)
    if type(value) in places.PLACE_EXPRS:
        places.mention(b, "mention", place, value.span)
    return place


def lower_match(b: Builder, destination: mir.Place | None, expr: thir.Match) -> None:
    cfg, span = b.cfg, expr.scrutinee.span
    if expr.origin == "for":
        b.scopes.enter(expr.span)
    scrutinee = lower_scrutinee(b, expr.scrutinee, *[arm.pattern for arm in expr.arms])
    flattener, automaton = Flattener(b), Automaton(b, span)
    candidates = [
        flattener.candidate(_expanded(b, arm.pattern), scrutinee, arm.guard is not None)
        for arm in expr.arms
    ]
    automaton.choose(candidates)
    _end_unmatched(b, scrutinee, span)
    arms = [list(candidate.leaves()) for candidate in candidates]
    leaves = [leaf for arm in arms for leaf in arm]
    following = dict(zip(leaves, [leaf.matched for leaf in leaves[1:]], strict=False))
    is_guarded = any(candidate.has_guard for candidate in candidates)
    fakes = _fake_borrows(b, list(automaton.tested), leaves, span) if is_guarded else []
    join = cfg.new_block()
    for arm, own_leaves in zip(expr.arms, arms, strict=True):
        bindings.declare_all(b, arm.pattern, span, b.scopes.enter(arm.span))
        _enter_arm(b, own_leaves, following, arm.guard, fakes)
        exprs.lower_in_scope(b, destination, arm.body)
        b.scopes.leave()
        cfg.goto(arm.span, join, join)
    cfg.current = join
    if expr.origin == "for":
        b.scopes.leave()


def bind_irrefutable(
    b: Builder, pattern: thir.Pat, place: mir.Place, span: Span, scope: Scope
) -> None:
    candidate = Flattener(b).candidate(_expanded(b, pattern), place, False)
    bindings.declare_all(b, pattern, span, scope)
    if not candidate.tests:
        bindings.bind_all(b, candidate.bindings)
        return
    Automaton(b, span).choose([candidate])
    _end_unmatched(b, place, span)
    _enter_arm(b, list(candidate.leaves()), {})


def bind_refutable(
    b: Builder, pattern: thir.Pat, place: mir.Place, span: Span, scope: Scope, on_mismatch: Exit
) -> None:
    candidate = Flattener(b).candidate(_expanded(b, pattern), place, False)
    Automaton(b, span).choose([candidate])
    mismatch = b.scopes.cleanup_for(on_mismatch)
    b.cfg.goto(span, mismatch)
    bindings.declare_all(b, pattern, span, scope)
    leaves = list(candidate.leaves())
    _enter_arm(b, leaves, {leaves[-1]: mismatch})


def lower_refutable_let(b: Builder, pattern: thir.Pat, value: thir.Expr, on_false: Exit) -> None:
    place = lower_scrutinee(b, value, pattern)
    bind_refutable(b, pattern, place, value.span, b.scopes.innermost, on_false)


def _expanded(b: Builder, pattern: thir.Pat) -> thir.Pat:
    return expand_constants(pattern, b.definition)


def _end_unmatched(b: Builder, scrutinee: mir.Place, span: Span) -> None:
    """The read makes a match on an empty type require an initialised value."""
    places.mention(b, "match", scrutinee, span)
    b.cfg.terminate(mir.Unreachable(span))


def _enter_arm(
    b: Builder,
    leaves: list[Candidate],
    following: dict[Candidate, int],
    guard: thir.Expr | None = None,
    fakes: list[FakeBorrow] | None = None,
) -> None:
    """Binds each of an arm's leaves, tries its guard, and leaves the cursor where they meet."""
    cfg, span = b.cfg, b.scopes.innermost.span
    body = cfg.new_block()
    # Leaves that share their list of bindings, and have no guard, share the code too.
    binders: dict[int, int] = {}
    for leaf in leaves:
        is_new = guard is not None or id(leaf.bindings) not in binders
        if is_new:
            binders[id(leaf.bindings)] = cfg.new_block()
        binder = binders[id(leaf.bindings)]
        cfg.current = leaf.matched
        cfg.terminate(_edge(span, binder, following.get(leaf)), binder)
        if not is_new:
            continue
        if guard is None:
            bindings.bind_all(b, leaf.bindings)
        else:
            on_false = Exit(b.scopes.depth - 1, cfg.new_block())
            cfg.blocks[on_false.block].terminator = _edge(span, leaf.resume, following.get(leaf))
            _bind_guarded(b, leaf, guard, fakes or [], on_false)
        cfg.goto(span, body, body)
    cfg.current = body


def _edge(span: Span, target: int, imaginary: int | None) -> mir.Terminator:
    return mir.Goto(span, target) if imaginary is None else mir.FalseEdge(span, target, imaginary)


def _bind_guarded(
    b: Builder, leaf: Candidate, guard: thir.Expr, fakes: list[FakeBorrow], on_false: Exit
) -> None:
    cfg = b.cfg
    own_places = {
        each.pattern.variable: b.variables[each.pattern.variable] for each in leaf.bindings
    }
    by_value: list[tuple[bindings.Binding, mir.Place]] = []
    for binding in leaf.bindings:
        pattern = binding.pattern
        source = binding.source if pattern.by_ref is None else bindings.bind(b, binding)
        ty = pattern.variable_ty
        declaration = mir.LocalDecl(ref(ty), pattern.span, False, pattern.variable, "guard_ref")
        reference = mir.Place(cfg.new_local(declaration))
        cfg.assign(pattern.span, reference, mir.Borrow("shared", source))
        b.variables[pattern.variable] = reference.project(mir.Deref(ty))
        if pattern.by_ref is None:
            by_value.append((binding, reference))
    for fake in fakes:
        cfg.assign(fake.span, fake.holder, mir.Borrow("fake", fake.place))
    control.require(b, guard, on_false)
    b.variables.update(own_places)
    end = guard.span.last_character()
    for holder in [fake.holder for fake in fakes] + [reference for _, reference in by_value]:
        cfg.push(mir.FakeRead(end, "guard", holder))
    bindings.bind_all(b, [binding for binding, _ in by_value])


def _fake_borrows(
    b: Builder, tested: list[mir.Place], leaves: list[Candidate], span: Span
) -> list[FakeBorrow]:
    """The tested places, and the pointers through which they or the bindings are reached."""
    sources = dict.fromkeys(binding.source for leaf in leaves for binding in leaf.bindings)
    held = {(place.local, place.projections): None for place in tested}
    for place in [*tested, *sources]:
        for depth, projection in enumerate(place.projections):
            if type(projection) is mir.Deref:
                held[place.local, place.projections[:depth]] = None
    borrowed = [mir.Place(*key) for key in held]
    return [
        FakeBorrow(b.cfg.new_temp(ref(b.cfg.type_of(place)), span, "fake_guard"), place, span)
        for place in borrowed
    ]
