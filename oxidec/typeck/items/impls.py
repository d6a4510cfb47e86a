"""The rules that one impl must meet on its own: who may write it, and what it must contain."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import (
    generics_of,
    impl_trait_ref,
    predicates_of,
    super_predicates_of,
    type_of,
)
from oxidec.typeck.collect.lowerer import determined_by
from oxidec.typeck.collect.predicates import requires_sized_self, written_predicates_of
from oxidec.typeck.collect.syntax import is_auto_trait
from oxidec.typeck.items.special_traits import special_trait_errors
from oxidec.typeck.items.well_formed import ItemChecker
from oxidec.typeck.printing import show
from oxidec.typeck.traits import Cause, ParamEnv, normalize, param_env, report_errors, struct_tail
from oxidec.typeck.traits.orphans import first_local_input, uncovered_param
from oxidec.typeck.ty import (
    ALIASES,
    HAS_ERROR,
    STR,
    Adt,
    Dynamic,
    Param,
    ProjectionEq,
    RegionParam,
    Slice,
    Term,
    TraitRef,
    substitute,
)


def check_impl(checker: ItemChecker) -> None:
    impl = checker.definition
    trait_ref = impl_trait_ref(impl)
    header = type_of(impl) if trait_ref is None else trait_ref
    if header.flags & HAS_ERROR or (trait_ref is None and impl.node.trait_ref is not None):
        return
    diagnostics = list(unconstrained_params(impl, header))
    if trait_ref is None:
        diagnostics += _inherent_impl_errors(impl, header)
    else:
        diagnostics += _qualifier_errors(impl, trait_ref.definition)
        refusals = [*orphan_errors(impl), *special_trait_errors(impl, trait_ref, checker.env)]
        diagnostics += refusals
        if not impl.node.is_negative and not refusals:
            diagnostics += _missing_items(impl, trait_ref, checker.env)
            _require_trait_clauses(checker, trait_ref)
            _refuse_endless_clauses(checker, trait_ref)
    for diagnostic in diagnostics:
        checker.emit(diagnostic)


def _refuse_endless_clauses(checker: ItemChecker, trait_ref: TraitRef) -> None:
    """In `impl<T> Flat for T where Boxed<T>: Flat`, the clause leads to an ever larger one."""
    impl, env = checker.definition, checker.env
    for clause in written_predicates_of(impl):
        goal = clause.predicate
        if goal.head is trait_ref.head and goal.args[0].args and not impl.crate.is_library:
            trial = ItemChecker(
                impl, ParamEnv(env.crate, [c for c in env.clauses if c is not goal])
            )
            trial.require(goal, Cause(clause.span))
            endless = [f for f in trial.failures() if f.kind == "overflow" and f.obligation.parent]
            report_errors(endless, trial.infcx, env, impl.crate.sink)


def _require_trait_clauses(checker: ItemChecker, trait_ref: TraitRef) -> None:
    node, trait = checker.definition.node, trait_ref.definition
    checker.check_written_types()
    for clause in (*super_predicates_of(trait), *written_predicates_of(trait)):
        predicate = substitute(clause.predicate, trait_ref.args)
        is_about_self = type(predicate) is TraitRef and predicate.self_ty is trait_ref.self_ty
        span = node.self_ty.span if is_about_self else node.trait_ref.span
        checker.require(predicate, Cause(span, trait, clause.span), region_code="E0478")


def constrained_params(known: set[Term], predicates: Iterable[Term]) -> set[Term]:
    """Adds those that follow through bounds such as `I: Iterator<Item = T>`."""
    equalities = [predicate for predicate in predicates if type(predicate) is ProjectionEq]
    known = set(known)
    for _ in equalities:
        for equality in equalities:
            projection, value = equality.args
            if all(
                part in known for part in projection.walk() if type(part) in (Param, RegionParam)
            ):
                known |= determined_by(value)
    return known


def unconstrained_params(impl: Def, header: Term) -> Iterator[Diagnostic]:
    predicates = [clause.predicate for clause in predicates_of(impl)]
    if any(predicate.flags & HAS_ERROR for predicate in predicates):
        return
    constrained = constrained_params(determined_by(header), predicates)
    associated = [type_of(item) for item in impl.children if item.kind is DefKind.ASSOC_TYPE]
    for param in generics_of(impl).own:
        matters = param.kind != "lifetime" or any(param.term in ty.walk() for ty in associated)
        if matters and param.term not in constrained:
            message = (
                f"the {param.kind} parameter `{param.name}` is not constrained by the impl trait, "
                "self type, or predicates"
            )
            yield error("E0207", message, param.span, f"unconstrained {param.kind} parameter")


def _inherent_impl_errors(impl: Def, ty: Term) -> Iterator[Diagnostic]:
    if impl.crate.is_library:
        return
    advice = "define a trait and implement it instead"
    if type(ty) is Param or type(ty) in ALIASES:
        message = "no nominal type found for inherent implementation"
        yield error("E0118", message, impl.span, "impl requires a nominal type").help(advice)
    elif type(ty) is Dynamic and ty.head[0] is None:
        yield error("E0785", "cannot define inherent `impl` for a dyn auto trait", impl.span)
    elif type(ty) is not Adt and type(ty) is not Dynamic:
        message = "cannot define inherent `impl` for primitive types"
        yield error("E0390", message, impl.span).help(advice)
    elif (ty.head if type(ty) is Adt else ty.head[0]).crate is not impl.crate:
        message = "cannot define inherent `impl` for a type outside of the crate that defines it"
        yield error("E0116", message, impl.span, "impl for a type of another crate").help(advice)


def _qualifier_errors(impl: Def, trait: Def) -> Iterator[Diagnostic]:
    node = impl.node
    if node.is_negative:
        return
    # In the library, `#[may_dangle]` makes an impl of `Drop` unsafe.
    may_dangle = impl.crate.is_library and trait.lang == "drop"
    if node.is_unsafe and not (trait.node.is_unsafe or may_dangle):
        yield error("E0199", f"implementing the trait `{trait.name}` is not unsafe", impl.span)
    elif trait.node.is_unsafe and not node.is_unsafe:
        message = f"the trait `{trait.name}` requires an `unsafe impl` declaration"
        yield error("E0200", message, impl.span)


def orphan_errors(impl: Def) -> Iterator[Diagnostic]:
    """The library's crates are one whole, so the rule does not apply between them."""
    trait_ref, crate = impl_trait_ref(impl), impl.crate
    if trait_ref is None or trait_ref.definition.crate is crate or crate.is_library:
        return
    trait_ref = normalize(trait_ref, param_env(impl))
    param = uncovered_param(trait_ref, crate)
    if type(param) is Param:
        message = f"type parameter `{param.name}` must be covered by a local type"
        diagnostic = error("E0210", message, generics_of(impl).params[param.index].span)
        yield diagnostic.note("a foreign trait needs a local type before any bare type parameter")
    elif first_local_input(trait_ref, crate) is None:
        message = "only traits defined in the current crate can be implemented for foreign types"
        label = f"`{show(trait_ref.self_ty)}` is not defined in the current crate"
        diagnostic = error("E0117", message, impl.span).label(impl.node.self_ty.span, label)
        yield diagnostic.note("define and implement a trait or a new type instead")
    elif is_auto_trait(trait_ref.definition) and type(trait_ref.self_ty) is not Adt:
        message = f"`{trait_ref.definition.name}` can only be implemented for a struct or an enum"
        yield error("E0321", message, impl.span)


def _is_required(item: Def) -> bool:
    if item.kind is DefKind.ASSOC_FN:
        return item.unsupported is None and item.node.body is None
    if item.kind is DefKind.ASSOC_CONST:
        return item.node.value is None
    return item.kind is DefKind.ASSOC_TYPE and item.node.ty is None


def _missing_items(impl: Def, trait_ref: TraitRef, env: ParamEnv) -> Iterator[Diagnostic]:
    missing = [
        item
        for item in trait_ref.definition.children
        if impl.child(item.name, item.kind) is None and _is_required(item)
    ]
    tail = struct_tail(trait_ref.self_ty, env) if missing else None
    if tail is STR or type(tail) in (Slice, Dynamic):
        missing = [item for item in missing if not requires_sized_self(item)]
    if not missing:
        return
    names = ", ".join(f"`{item.name}`" for item in missing)
    message = f"not all trait items implemented, missing: {names}"
    diagnostic = error("E0046", message, impl.span, f"missing {names} in implementation")
    for item in missing:
        if item.crate.is_library:
            diagnostic.help(f"implement the missing item: `{item.span.snippet()}`")
        else:
            diagnostic.label(item.span, f"`{item.name}` from trait")
    yield diagnostic
