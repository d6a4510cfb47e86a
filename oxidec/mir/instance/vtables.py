"""What a vtable holds, and what unsizing a pointer adds to it.

A vtable is a row of words: drop glue or null, size, alignment, and then, for the principal trait
and each of its supertraits in turn, that trait's own vtable and its methods. The row's shape
depends on the principal trait alone, so a trait object can index it.
"""

from __future__ import annotations

from oxidec.mir.instance.model import Instance
from oxidec.mir.instance.resolve import reify
from oxidec.mir.layout import concrete_env, layout_of
from oxidec.resolve.defs import Def, DefKind
from oxidec.support.node import Node
from oxidec.typeck import ty as types
from oxidec.typeck.collect import (
    elaborate,
    fn_sig,
    generics_of,
    own_predicates_of,
    principal_of,
    supertraits,
)
from oxidec.typeck.query import query
from oxidec.typeck.traits import holds, normalize
from oxidec.typeck.ty import Dynamic, TraitRef, Ty, erase_regions, substitute

DROP_SLOT, SIZE_SLOT, ALIGN_SLOT = range(3)
HEADER_SLOTS = 3


class Slot(Node):
    """A method of `trait_ref`, or without one, the vtable of `trait_ref`."""

    trait_ref: TraitRef
    method: Def | None


@query
def _generic_slots(trait: Def) -> list[Slot]:
    slots: list[Slot] = []
    for trait_ref in supertraits(TraitRef.make(trait, generics_of(trait).identity)):
        if trait_ref.definition is not trait or slots:
            slots.append(Slot(trait_ref, None))
        methods = [item for item in trait_ref.definition.children if _is_dispatchable(item)]
        slots += [Slot(trait_ref, method) for method in methods]
    return slots


def _is_dispatchable(item: Def) -> bool:
    if item.kind is not DefKind.ASSOC_FN:
        return False
    generics = generics_of(item)
    if any(param.kind != "lifetime" for param in generics.own):
        return False
    sized = TraitRef.make(item.crate.lang("sized"), generics.identity[:1])
    return sized not in elaborate(clause.predicate for clause in own_predicates_of(item))


def slots_of(principal: TraitRef | None) -> list[Slot]:
    """The slots after the header."""
    if principal is None:
        return []
    env = concrete_env()
    return [
        Slot(normalize(substitute(slot.trait_ref, principal.args), env), slot.method)
        for slot in _generic_slots(principal.definition)
    ]


def principal_for(concrete: Ty, object_ty: Dynamic) -> TraitRef | None:
    """The principal trait of `object_ty`, as `concrete` implements it."""
    principal = principal_of(object_ty)
    if principal is None:
        return None
    return erase_regions(principal.with_args((concrete, *principal.args[1:])))


def _slot_index(object_ty: Dynamic, trait_ref: TraitRef | None, method: Def | None) -> int | None:
    for index, slot in enumerate(slots_of(principal_for(object_ty, object_ty)), HEADER_SLOTS):
        if slot.trait_ref is trait_ref and slot.method is method:
            return index
    return None


def method_slot(virtual: Instance) -> int:
    trait, object_ty = virtual.definition.parent, virtual.args[0]
    assert trait is not None and isinstance(object_ty, Dynamic)
    trait_ref = TraitRef.make(trait, virtual.args[: len(generics_of(trait).params)])
    index = _slot_index(object_ty, trait_ref, virtual.definition)
    assert index is not None
    return index


def upcast_slot(source: Dynamic, target: Dynamic) -> int | None:
    """Where `source`'s vtable holds `target`'s; `None` if it can serve as it is."""
    return _slot_index(source, principal_for(source, target), None)


def method_in_slot(trait_ref: TraitRef, method: Def) -> Instance | None:
    """`None` if the method's own `where` clauses rule this type out."""
    args = trait_ref.args + (types.ERASED,) * len(generics_of(method).own)
    for clause in own_predicates_of(method):
        predicate = substitute(clause.predicate, args)
        if type(predicate) is not types.Outlives and not holds(predicate, concrete_env()):
            return None
    if fn_sig(method).inputs[0] is generics_of(method).identity[0]:
        return Instance.of(method, args, "self_by_pointer")
    return reify(types.FnDef.make(method, args))


def unsized_tails(source: Ty, target: Ty) -> tuple[Ty, Ty]:
    """The types in which two pointers differ, such as `[u8; 4]` and `[u8]`.

    The pointers may be wrapped in structs, and may point to structs that end in those types.
    """
    while not isinstance(source, types.Pointer):
        pairs = zip(layout_of(source).fields, layout_of(target).fields, strict=True)
        source, target = next((a.ty, b.ty) for a, b in pairs if a is not b and a.size)
    source, target = source.pointee, target.args[-1]
    while not isinstance(target, (types.Slice, Dynamic)):
        source, target = layout_of(source).fields[-1].ty, layout_of(target).fields[-1].ty
    return source, target
