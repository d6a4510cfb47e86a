"""What the language asks of impls of `Drop`, `Copy` and the traits that it implements itself."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.resolve.defs import Def
from oxidec.typeck.collect import (
    adt_def,
    destructor_of,
    generics_of,
    predicates_of,
    principal_of,
    supertraits,
)
from oxidec.typeck.items.regions import OutlivesEnv
from oxidec.typeck.printing import show
from oxidec.typeck.traits import ParamEnv, empty_env, fn_trait_kind, holds, is_copy, normalize
from oxidec.typeck.traits.dyn_compatibility import dyn_violations
from oxidec.typeck.traits.queries import build_env
from oxidec.typeck.ty import Adt, Dynamic, Outlives, Param, RegionParam, TraitRef, substitute


def special_trait_errors(impl: Def, trait_ref: TraitRef, env: ParamEnv) -> Iterator[Diagnostic]:
    trait, self_ty = trait_ref.definition, trait_ref.self_ty
    if trait.lang == "drop":
        yield from _drop_errors(impl, trait_ref)
    elif trait.lang == "copy" and not impl.node.is_negative:
        yield from _copy_errors(impl, trait_ref, env)
    elif trait.lang in ("sized", "unsize", "tuple"):
        code = "E0328" if trait.lang == "unsize" else "E0322"
        yield error(
            code, f"explicit impls for the `{trait.name}` trait are not permitted", impl.span
        )
    elif fn_trait_kind(trait) is not None and not impl.crate.is_library:
        yield error(
            "E0183", f"manual implementations of `{trait.name}` are experimental", impl.span
        )
    principal = principal_of(self_ty) if type(self_ty) is Dynamic else None
    if principal is None or dyn_violations(principal.definition):
        return
    if any(above.definition is trait for above in supertraits(principal)):
        message = f"the object type `{show(self_ty)}` automatically implements `{trait.name}`"
        yield error("E0371", message, impl.span)


def _drop_errors(impl: Def, trait_ref: TraitRef) -> Iterator[Diagnostic]:
    """A destructor must exist for every instance of its type."""
    ty = trait_ref.self_ty
    if type(ty) is not Adt or ty.definition.crate is not impl.crate:
        message = "the `Drop` trait may only be implemented for local structs, enums, and unions"
        yield error("E0120", message, impl.node.self_ty.span)
        return
    adt = ty.definition
    if len(set(ty.args)) < len(ty.args) or any(
        type(a) not in (Param, RegionParam) for a in ty.args
    ):
        diagnostic = error("E0366", "`Drop` impls cannot be specialized", impl.span)
        yield diagnostic.note("use the parameters of the type's definition", adt.span)
        return
    env = build_env(impl, [substitute(clause.predicate, ty.args) for clause in predicates_of(adt)])
    consts = [param.term for param in generics_of(impl).params if param.kind == "const"]
    outlives = OutlivesEnv(env, (), consts)
    for clause in predicates_of(impl):
        predicate = clause.predicate
        if type(predicate) is Outlives:
            is_met = outlives.failing_component(*predicate.args) is None
        else:
            is_met = holds(predicate, env)
        if not is_met:
            message = f"`Drop` impl requires `{show(predicate)}` but the {adt.kind.value} does not"
            diagnostic = error("E0367", message, clause.span)
            yield diagnostic.note("the type must have the same requirement", adt.span)


def _copy_errors(impl: Def, trait_ref: TraitRef, env: ParamEnv) -> Iterator[Diagnostic]:
    ty, span = normalize(trait_ref.self_ty, env), impl.node.self_ty.span
    message = "the trait `Copy` cannot be implemented for this type"
    if type(ty) is not Adt:
        if not impl.crate.is_library and not is_copy(ty, empty_env(impl.crate.lang("copy").crate)):
            yield error("E0206", message, span, "type is not a structure or enumeration")
        return
    fields = adt_def(ty.definition).all_fields()
    offending = [field for field in fields if not is_copy(field.ty_with(ty.args), env)]
    if offending and not env.has_errors:
        diagnostic = error("E0204", message, span)
        for field in offending:
            diagnostic.label(field.span, "this field does not implement `Copy`")
        yield diagnostic
    elif destructor_of(ty.definition) is not None:
        yield error("E0184", f"{message}; the type has a destructor", span)
