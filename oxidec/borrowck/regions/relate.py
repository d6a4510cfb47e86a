"""Puts regions back into types, and turns subtyping between such types into constraints.

Inference has already shown that related types agree but for their regions, so nothing here can
fail: where two constructors differ, one is a hole in an annotation, and it demands nothing.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from oxidec.borrowck.regions import prove
from oxidec.borrowck.regions.constraints import HAS_UNDECIDED, Cause, Constraints, Undecided
from oxidec.borrowck.regions.terms import binder_keys, has_regions, instantiate, late_bound
from oxidec.typeck.body import thir_body
from oxidec.typeck.collect import CONTRAVARIANT, COVARIANT, INVARIANT, variances_of
from oxidec.typeck.collect.variance import compose, structural_variances
from oxidec.typeck.ty import (
    ERASED,
    HAS_REGION,
    Adt,
    BoundRegion,
    Closure,
    Dynamic,
    FnDef,
    FnPtr,
    Opaque,
    Projection,
    Ref,
    Region,
    Term,
    Ty,
    fold,
)


def renumber(cx: Constraints, ty: Ty) -> Ty:
    """`ty` with a new variable for each erased region."""
    if ty is ERASED:
        return cx.new_region()
    if not ty.args or not (has_regions(ty) or type(ty) is Closure):
        return ty
    kind = type(ty)
    if kind is Closure:
        declared = thir_body(ty.head).declared_signature or ty.args[-2]
        parts = (_renumber_args(cx, declared), renumber(cx, ty.args[-1]))
        return ty.with_args(ty.args[:-2] + parts)
    if kind is FnDef:
        late = late_bound(ty.head)
        args = [arg if index in late else renumber(cx, arg) for index, arg in enumerate(ty.args)]
        return ty.with_args(tuple(args))
    may_bind = kind is FnPtr or (kind is Dynamic and any(map(has_regions, ty.args[1:])))
    if may_bind and not ty.flags & HAS_REGION:
        return Undecided.make(next(cx.numbers), (ty,))
    return _renumber_args(cx, ty)


def _renumber_args(cx: Constraints, ty: Ty) -> Ty:
    return ty.with_args(tuple([renumber(cx, arg) for arg in ty.args]))


def renumber_like(cx: Constraints, erased: Ty, model: Ty) -> Ty:
    """As `renumber`, but with bound regions just where `model` has them."""
    model = cx.shape_of(model)
    if type(model) is BoundRegion:
        return model
    if not _match(erased, model) or type(erased) in (Closure, FnDef) or not has_regions(erased):
        return renumber(cx, erased)
    pairs = zip(erased.args, model.args, strict=True)
    return erased.with_args(tuple([renumber_like(cx, *pair) for pair in pairs]))


def _match(left: Term, right: Term) -> bool:
    """Function pointers and raw pointers may differ in their safety or mutability."""
    return (
        type(left) is type(right)
        and 0 < len(left.args) == len(right.args)
        and (left.head == right.head or type(left) is FnPtr)
    )


def resolve(cx: Constraints, term: Term) -> Term:
    """Fills in the shapes that are known. Once all relations are in, the rest bind nothing."""

    def replace(part: Term) -> Term | None:
        if type(part) is not Undecided:
            return None
        if part not in cx.shapes and cx.is_finishing:
            _decide(cx, part, _renumber_args(cx, part.args[0]))
        return resolve(cx, cx.shapes[part]) if part in cx.shapes else part

    return fold(term, HAS_UNDECIDED, replace)


def _decide(cx: Constraints, undecided: Term, shape: Ty) -> None:
    cx.shapes[undecided] = shape
    for relation in cx.waiting.pop(undecided, ()):
        relation()


def finish(cx: Constraints) -> None:
    """Runs what was waiting for shapes."""
    cx.is_finishing = True
    for work in cx.deferred:
        work()
    cx.deferred.clear()
    while cx.waiting:
        resolve(cx, next(iter(cx.waiting)))


def relate(cx: Constraints, left: Term, right: Term, variance: int, cause: Cause) -> None:
    """With `COVARIANT`, makes `left` a subtype of `right`."""
    if left is right or not (left.flags | right.flags) & HAS_REGION or not variance:
        return
    kind = type(left)
    if isinstance(left, Region):
        if variance & COVARIANT:
            cx.outlive(left, right, cause)
        if variance & CONTRAVARIANT:
            cx.outlive(right, left, cause)
    elif kind is Ref and type(right) is Ref:
        relate(cx, left.args[0], right.args[0], variance, cause)
        relate(cx, left.args[1], right.args[1], INVARIANT if left.head else variance, cause)
    elif kind is Projection or type(right) is Projection:
        left, right = prove.normalize(cx, left, cause), prove.normalize(cx, right, cause)
        if type(left) is not Projection and type(right) is not Projection:
            relate(cx, left, right, variance, cause)
        elif _match(left, right):
            relate_all(cx, left.args, right.args, cause)
    elif (left.flags | right.flags) & HAS_UNDECIDED and Undecided in (kind, type(right)):
        _relate_undecided(cx, left, right, variance, cause)
    elif _match(left, right):
        _relate_args(cx, left, right, variance, cause)


def relate_all(cx: Constraints, left: Sequence[Term], right: Sequence[Term], cause: Cause) -> None:
    for ours, theirs in zip(left, right, strict=False):
        relate(cx, ours, theirs, INVARIANT, cause)


def _relate_undecided(
    cx: Constraints, left: Term, right: Term, variance: int, cause: Cause
) -> None:
    left, right = cx.shape_of(left), cx.shape_of(right)
    again = partial(relate, cx, left, right, variance, cause)
    if type(left) is Undecided and type(right) is Undecided:
        cx.waiting.setdefault(left, []).append(again)
        cx.waiting.setdefault(right, []).append(again)
        return
    for one, other in ((left, right), (right, left)):
        if type(one) is Undecided:
            if not _match(one.args[0], other):
                return
            _decide(cx, one, renumber_like(cx, one.args[0], other))
    again()


def _relate_args(cx: Constraints, left: Term, right: Term, variance: int, cause: Cause) -> None:
    kind = type(left)
    if kind is Closure:
        # Both have the same declaration, and so bind the same regions.
        relate_all(cx, left.args[-2].args, right.args[-2].args, cause)
        relate(cx, left.args[-1], right.args[-1], INVARIANT, cause)
        return
    is_nominal = kind is Adt or kind is Opaque
    inner = variances_of(left.head) if is_nominal else structural_variances(left)
    if (kind is FnPtr or kind is Dynamic) and binder_keys(left.args + right.args):
        if variance & COVARIANT:
            _relate_binders(cx, left, right, inner, cause)
        if variance & CONTRAVARIANT:
            _relate_binders(cx, right, left, inner, cause)
        return
    for ours, theirs, each in zip(left.args, right.args, inner, strict=True):
        relate(cx, ours, theirs, variance if each == COVARIANT else compose(variance, each), cause)


def _relate_binders(
    cx: Constraints, subtype: Term, supertype: Term, inner: Sequence[int], cause: Cause
) -> None:
    """For every choice of the supertype's regions, some choice of the subtype's must do."""
    required = instantiate(supertype.args, cx.placeholder_maker(cause, supertype))
    offered = instantiate(subtype.args, cx.new_region)
    for ours, theirs, each in zip(offered, required, inner, strict=True):
        relate(cx, ours, theirs, each, cause)
