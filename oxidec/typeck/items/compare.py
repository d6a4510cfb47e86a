"""Holds an impl's item to the trait's declaration of it.

The trait's item is restated in the impl item's parameters. Its clauses are then all that may be
assumed, and the impl item must need no more and have a type that fits.
"""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import (
    GenericParam,
    fn_sig,
    generics_of,
    impl_trait_ref,
    item_bounds,
    opaques_of,
    own_predicates_of,
    predicates_of,
    type_of,
)
from oxidec.typeck.collect.errors import plural
from oxidec.typeck.collect.syntax import parent_of
from oxidec.typeck.items.impls import unconstrained_params
from oxidec.typeck.items.regions import OutlivesEnv, assumed_well_formed
from oxidec.typeck.items.subtyping import unmet_region_constraint
from oxidec.typeck.items.well_formed import ItemChecker
from oxidec.typeck.printing import show
from oxidec.typeck.traits import Cause, ParamEnv, holds, normalize, trait_ref_of
from oxidec.typeck.traits.queries import build_env
from oxidec.typeck.ty import (
    HAS_ALIAS,
    HAS_ERROR,
    GenericArgs,
    Outlives,
    Projection,
    ProjectionEq,
    RegionParam,
    Term,
    fold,
    replace_term,
    substitute,
)


def compare_with_trait(item: Def) -> None:
    impl = parent_of(item)
    trait_ref = impl_trait_ref(impl) if impl.kind is DefKind.IMPL else None
    declared = None if trait_ref is None else trait_ref.definition.child(item.name, item.kind)
    if trait_ref is None or declared is None or trait_ref.flags & HAS_ERROR:
        return
    if any(unconstrained_params(impl, trait_ref)):
        return
    mismatch = next(_shape_errors(item, declared), None)
    if mismatch is not None:
        item.crate.sink.emit(mismatch)
        return
    args = _declared_args(item, declared, trait_ref.args)
    assumed = [clause.predicate for clause in predicates_of(impl)]
    assumed += [substitute(clause.predicate, args) for clause in own_predicates_of(declared)]
    checker = ItemChecker(item, build_env(item, assumed))
    implied = assumed_well_formed(impl)
    if item.kind is DefKind.ASSOC_FN:
        signature = substitute(fn_sig(declared), args)
        implied += [signature, _with_own_types(signature, impl)]
    consts = [param.term for param in generics_of(item).params if param.kind == "const"]
    checker.outlives = OutlivesEnv(checker.env, implied, consts)

    if item.kind is DefKind.ASSOC_FN:
        _compare_signatures(checker, declared, args)
    elif item.kind is DefKind.ASSOC_CONST:
        _compare_const_types(checker, declared, args)
    else:
        _require_bounds(checker, declared, args, type_of(item), (item.node.ty or item).span)
    _compare_clauses(checker, declared)
    checker.finish()


def _declared_args(item: Def, declared: Def, trait_args: GenericArgs) -> GenericArgs:
    """The declaration's late-bound lifetimes get names of their own, after the impl item's."""
    own, count = generics_of(item).own, len(generics_of(item).params)
    early = iter([param.term for param in own if not param.is_late_bound])
    return trait_args + tuple(
        RegionParam.make((count + param.index, param.name)) if param.is_late_bound else next(early)
        for param in generics_of(declared).own
    )


def _of_kind(item: Def, kind: str) -> list[GenericParam]:
    return [
        param for param in generics_of(item).own if param.kind == kind and not param.is_late_bound
    ]


def _in_trait(diagnostic: Diagnostic, span: Span, label: str) -> Diagnostic:
    return diagnostic if span.file.is_library else diagnostic.label(span, label)


def _shape_errors(item: Def, declared: Def) -> Iterator[Diagnostic]:
    """Differences in the number or kinds of parameters. Only the first is meaningful."""
    if item.kind is DefKind.ASSOC_CONST:
        return
    is_fn = item.kind is DefKind.ASSOC_FN
    what = f"{'method' if is_fn else 'type'} `{item.name}`"
    if is_fn and item.node.sig.has_self != declared.node.sig.has_self:
        code, has, lacks = (
            ("E0185", "impl", "trait") if item.node.sig.has_self else ("E0186", "trait", "impl")
        )
        message = f"{what} has a `self` declaration in the {has}, but not in the {lacks}"
        yield _in_trait(error(code, message, item.span), declared.span, "declared here")

    ours = [param for param in generics_of(item).own if param.kind != "lifetime"]
    theirs = [param for param in generics_of(declared).own if param.kind != "lifetime"]
    generics_span = item.node.generics.span
    if len(ours) != len(theirs):
        message = (
            f"{what} has {plural(len(ours), 'generic parameter')} "
            f"but its trait declaration has {len(theirs)}"
        )
        span = ours[0].span if ours else generics_span
        yield _in_trait(error("E0049", message, span), declared.span, "declared here")
    for own, other in zip(ours, theirs, strict=True):
        if own.kind != other.kind or _const_type(own) is not _const_type(other):
            message = f"{what} has an incompatible generic parameter for its trait"
            yield _in_trait(error("E0053", message, own.span), other.span, "declared here")
    if is_fn and len(item.node.sig.params) != len(declared.node.sig.params):
        params, expected = item.node.sig.params, len(declared.node.sig.params)
        message = f"{what} has {plural(len(params), 'parameter')} but the trait's has {expected}"
        span = params[0].span.to(params[-1].span) if params else item.span
        yield _in_trait(error("E0050", message, span), declared.span, "declared here")
    for own, other in zip(ours, theirs, strict=True):
        if own.is_synthetic != other.is_synthetic:
            message = f"{what} must use `impl Trait` exactly where its trait does"
            yield _in_trait(error("E0643", message, own.span), other.span, "declared here")
    if len(_of_kind(item, "lifetime")) != len(_of_kind(declared, "lifetime")):
        message = f"lifetime parameters or bounds on {what} do not match the trait declaration"
        diagnostic = error("E0195", message, generics_span, "lifetimes do not match the trait")
        yield _in_trait(diagnostic, declared.span, "declared here")


def _const_type(param: GenericParam) -> Term | None:
    return type_of(param.definition) if param.kind == "const" and param.definition else None


def _differ(checker: ItemChecker, expected: Term, found: Term) -> bool:
    normalized = [
        checker.fulfillment.normalize(ty, checker.definition.span) for ty in (expected, found)
    ]
    return not checker.infcx.can_unify(*normalized)


def _compare_signatures(checker: ItemChecker, declared: Def, args: GenericArgs) -> None:
    item = checker.definition
    sig: ast.FnSig = item.node.sig
    expected, found = substitute(fn_sig(declared), args), fn_sig(item)
    output_span = (sig.output or sig).span
    spans = [(param.ty or param).span for param in sig.params] + [output_span]
    pairs = zip(spans, expected.args, found.args, strict=True)
    differing = [each for each in pairs if _differ(checker, each[1], each[2])]
    if found.head != expected.head:
        differing.append((sig.span, expected, found))
    if differing:
        checker.emit(_incompatible_method(item, declared, differing[0], checker.env))
        return
    for opaque in opaques_of(declared):
        returned = normalize(Projection.make(opaque, args), checker.env)
        if returned.flags & HAS_ERROR and not found.flags & HAS_ERROR:
            checker.emit(
                _incompatible_method(
                    item, declared, (output_span, expected.output, found.output), None
                )
            )
        _require_bounds(checker, opaque, args, returned, output_span)
    late = {param.term for param in generics_of(item).own if param.is_late_bound}
    impl = parent_of(item)
    unmet = unmet_region_constraint(
        _with_own_types(found, impl), _with_own_types(expected, impl), late, checker.outlives
    )
    if unmet is not None:
        checker.emit(_lifetime_mismatch(item, declared, unmet))


def _with_own_types(term: Term, impl: Def) -> Term:
    """Replaces the impl's own associated types by their values, keeping regions."""
    trait_ref = impl_trait_ref(impl)
    assert trait_ref is not None
    count = len(trait_ref.args)

    def replace(part: Term) -> Term | None:
        if type(part) is not Projection or part.args[:count] != trait_ref.args:
            return None
        item = impl.child(part.head.name, DefKind.ASSOC_TYPE)
        args = generics_of(impl).identity + part.args[count:]
        if part.head.parent is not trait_ref.head or item is None:
            return None
        return (
            substitute(type_of(item), args) if len(args) == len(generics_of(item).params) else part
        )

    return fold(term, HAS_ALIAS, replace)


def _incompatible_method(
    item: Def, declared: Def, difference: tuple[Span, Term, Term], env: ParamEnv | None
) -> Diagnostic:
    span, *types = difference
    expected, found = (show(ty if env is None else normalize(ty, env)) for ty in types)
    message = f"method `{item.name}` has an incompatible type for trait"
    diagnostic = error("E0053", message, span, f"expected `{expected}`, found `{found}`")
    return _in_trait(diagnostic, declared.span, "type in trait")


def _lifetime_mismatch(item: Def, declared: Def, unmet: tuple[Term, Term, bool]) -> Diagnostic:
    longer, shorter, is_inferred = unmet
    label = f"this needs `{show(longer)}` to outlive `{show(shorter)}`, which the trait does not"
    if is_inferred:
        message = "`impl` item signature doesn't match `trait` item signature"
        diagnostic = error(None, message, item.span, label)
    else:
        diagnostic = error("E0308", "method not compatible with trait", item.span, label)
    return _in_trait(diagnostic, declared.span, "type in trait")


def _compare_const_types(checker: ItemChecker, declared: Def, args: GenericArgs) -> None:
    item = checker.definition
    expected, found = substitute(type_of(declared), args), type_of(item)
    if _differ(checker, expected, found):
        message = f"implemented const `{item.name}` has an incompatible type for trait"
        label = f"expected `{show(expected)}`, found `{show(found)}`"
        diagnostic = error("E0326", message, item.node.ty.span, label)
        checker.emit(_in_trait(diagnostic, declared.node.ty.span, "type in trait"))
    elif unmet_region_constraint(found, expected, set(), checker.outlives) is not None:
        checker.emit(error("E0308", "const not compatible with trait", item.span))


def _require_bounds(
    checker: ItemChecker, declared: Def, args: GenericArgs, value: Term, span: Span
) -> None:
    """The value of an associated type must meet the bounds that the trait puts on it."""
    alias = Projection.make(declared, args)
    for clause in item_bounds(declared):
        predicate = replace_term(substitute(clause.predicate, args), alias, value)
        checker.require(predicate, Cause(span, declared if declared.name else None, clause.span))


def _compare_clauses(checker: ItemChecker, declared: Def) -> None:
    item, env = checker.definition, checker.env
    for clause in own_predicates_of(item) if not env.has_errors else ():
        predicate = clause.predicate
        if type(predicate) is Outlives:
            is_met = checker.outlives.failing_component(*predicate.args) is None
        else:
            is_met = holds(predicate, env)
        if is_met:
            continue
        if type(predicate) is ProjectionEq:
            # If its trait is what fails, that has a clause of its own.
            if holds(trait_ref_of(predicate.args[0]), env):
                checker.require(predicate, Cause(clause.span))
        else:
            label = f"impl has extra requirement `{show(predicate)}`"
            diagnostic = error(
                "E0276", "impl has stricter requirements than trait", clause.span, label
            )
            checker.emit(
                _in_trait(diagnostic, declared.span, f"definition of `{item.name}` from trait")
            )
