"""Files impls and traits in their crate's indexes, and matches an impl's items to its trait's."""

from __future__ import annotations

from oxidec.parser import ast
from oxidec.resolve.context import CrateContext
from oxidec.resolve.defs import Def, DefKind, ImplKey, PrimitiveType, index_key
from oxidec.resolve.late import errors

_ADTS = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)
_FIXED_KEYS: dict[type, str] = {
    ast.SliceType: "slice",
    ast.ArrayType: "array",
    ast.TupleType: "tuple",
    ast.FnPtrType: "fn",
    ast.NeverType: "!",
}


def impl_key(ty: ast.Type) -> ImplKey:
    if type(ty) is ast.RefType:
        return "&mut" if ty.is_mut else "&"
    if type(ty) is ast.PtrType:
        return "*mut" if ty.is_mut else "*const"
    if type(ty) is ast.TraitObjectType:
        traits = [bound.path.res for bound in ty.bounds if type(bound) is ast.TraitBound]
        return ("dyn", traits[0]) if len(traits) == 1 and type(traits[0]) is Def else None
    if type(ty) is ast.PathType and not ty.path.unresolved:
        res = ty.path.res
        if type(res) is PrimitiveType:
            return res.name
        return res if type(res) is Def and res.kind in _ADTS else None
    return _FIXED_KEYS.get(type(ty))


def index_impl(impl: Def, trait: Def | None) -> None:
    crate = impl.crate
    key = index_key(impl_key(impl.node.self_ty))
    if trait is not None:
        crate.trait_impls.setdefault(index_key(trait), {}).setdefault(key, []).append(impl.index)
    elif impl.node.trait_ref is None:
        crate.inherent_impls.setdefault(key, []).append(impl.index)
        members = crate.inherent_members.setdefault(key, {})
        for member in impl.children:
            members.setdefault(member.name, []).append(member.index)


def index_trait(trait: Def) -> None:
    for name in dict.fromkeys(member.name for member in trait.children):
        trait.crate.traits_by_item.setdefault(name, []).append(trait.index)


def check_members(cx: CrateContext, impl: Def, trait: Def) -> None:
    seen: dict[Def, Def] = {}
    for member in impl.children:
        checkpoint = cx.checkpoint()
        declared = trait.child(member.name, member.kind)
        if declared is not None:
            if seen.setdefault(declared, member) is not member:
                cx.emit(errors.member_twice(member, seen[declared]))
        elif other := trait.child(member.name):
            cx.emit(errors.member_of_wrong_kind(member, other))
        elif not trait.has_errors:
            cx.emit(errors.not_a_trait_member(member, trait))
        cx.blame(member, checkpoint)
