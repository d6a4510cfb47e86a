"""What casts and coercions demand of regions."""

from __future__ import annotations

from functools import partial

from oxidec.borrowck.regions import prove
from oxidec.borrowck.regions.constraints import HAS_UNDECIDED, Cause, Constraints
from oxidec.borrowck.regions.relate import relate, relate_all, renumber, resolve
from oxidec.borrowck.regions.terms import signature_of
from oxidec.typeck.collect import COVARIANT, INVARIANT, dynamic_predicates
from oxidec.typeck.ty import Adt, Array, Dynamic, Pointer, Ref, Slice, Ty


def relate_cast(cx: Constraints, kind: str, source: Ty, target: Ty, cause: Cause) -> None:
    """Any other `as` between pointers may invent whatever regions it likes."""
    if kind in ("reify_fn", "closure_to_fn"):
        relate(cx, signature_of(source), target, COVARIANT, cause)
    elif kind == "unsafe_fn":
        relate(cx, source, target, COVARIANT, cause)
    elif kind == "mut_to_const":
        relate(cx, source.args[-1], target.args[-1], COVARIANT, cause)
    elif kind == "array_to_pointer":
        relate(cx, source.args[-1].args[0], target.args[-1], COVARIANT, cause)
    elif kind == "unsize":
        supertype = renumber(cx, prove.erase(source))
        relate(cx, source, supertype, COVARIANT, Cause("boring", cause.span))
        _unsize(cx, supertype, target, cause)


def _unsize(cx: Constraints, source: Ty, target: Ty, cause: Cause) -> None:
    source, target = resolve(cx, source), resolve(cx, target)
    if isinstance(source, Pointer) and isinstance(target, Pointer):
        if type(source) is Ref and type(target) is Ref:
            cx.outlive(source.region, target.region, cause)
        _unsize_pointee(cx, source.pointee, target.pointee, cause)
    else:
        _unsize_pointee(cx, source, target, cause)


def _unsize_pointee(cx: Constraints, source: Ty, target: Ty, cause: Cause) -> None:
    source, target = resolve(cx, source), resolve(cx, target)
    if type(source) is Array and type(target) is Slice:
        relate(cx, source.element, target.element, INVARIANT, cause)
    elif type(source) is Adt and type(target) is Adt:
        for ours, theirs in zip(source.args, target.args, strict=True):
            if prove.erase(ours) is prove.erase(theirs) and type(ours) is not Dynamic:
                relate(cx, ours, theirs, INVARIANT, cause)
            else:
                _unsize(cx, ours, theirs, cause)
    elif (source.flags | target.flags) & HAS_UNDECIDED:
        cx.deferred.append(partial(_unsize_pointee, cx, source, target, cause))
    elif type(source) is Dynamic and type(target) is Dynamic and source.head == target.head:
        relate(cx, source, target, COVARIANT, cause)
    elif type(target) is Dynamic:
        for predicate in dynamic_predicates(target, source):
            prove.prove(cx, predicate, cause)
        outliving = source.args[0] if type(source) is Dynamic else source
        prove.type_outlives(cx, outliving, target.args[0], cause)
    else:
        relate_all(cx, source.args, target.args, cause)
