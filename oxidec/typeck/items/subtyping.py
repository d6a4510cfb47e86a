"""Whether one signature's lifetimes let it stand for another's, given that the types agree."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.typeck.collect import CONTRAVARIANT, COVARIANT, variances_of
from oxidec.typeck.collect.variance import compose, structural_variances
from oxidec.typeck.items.regions import OutlivesEnv
from oxidec.typeck.ty import ALIASES, HAS_REGION, Adt, Region, Term


def unmet_region_constraint(
    subtype: Term, supertype: Term, variables: set[Term], outlives: OutlivesEnv
) -> tuple[Term, Term, bool] | None:
    """A lifetime, one that it must but need not outlive, and whether a variable links them.

    The `variables` are the lifetimes of `subtype` that may be chosen freely.
    """
    shorter_than: dict[Term, list[Term]] = {}
    for longer, shorter in _constraints(subtype, supertype, COVARIANT):
        shorter_than.setdefault(longer, []).append(shorter)
    for longer, direct in shorter_than.items():
        reached = [] if longer in variables else list(direct)
        for region in reached:
            if region in variables:
                reached += [r for r in shorter_than.get(region, ()) if r not in reached]
            elif outlives.failing_component(longer, region) is not None:
                return longer, region, region not in direct
    return None


def _constraints(left: Term, right: Term, variance: int) -> Iterator[tuple[Term, Term]]:
    """The pairs `(a, b)` for which `a: b` is needed."""
    if left is right or not (left.flags | right.flags) & HAS_REGION:
        return
    if isinstance(left, Region):
        if variance & COVARIANT:
            yield left, right
        if variance & CONTRAVARIANT:
            yield right, left
    elif (
        type(left) is type(right)
        and type(left) not in ALIASES
        and len(left.args) == len(right.args)
    ):
        inner = variances_of(left.head) if type(left) is Adt else structural_variances(left)
        for ours, theirs, each in zip(left.args, right.args, inner, strict=True):
            yield from _constraints(ours, theirs, compose(variance, each))
