"""No two impls may apply to the same types, whatever other crates add later."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.resolve.defs import Crate, Def, DefKind
from oxidec.typeck.collect import impl_trait_ref, predicates_of, type_of
from oxidec.typeck.collect.impls import impl_keys
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.items.impls import orphan_errors
from oxidec.typeck.printing import show, show_trait
from oxidec.typeck.query import query
from oxidec.typeck.traits import NO, ParamEnv
from oxidec.typeck.traits.impl_index import relevant_impls
from oxidec.typeck.traits.solver import Overflow, Solver
from oxidec.typeck.ty import (
    ALIASES,
    HAS_ERROR,
    Param,
    Term,
    erase_regions,
    is_type_var,
    substitute,
    tuple_of,
)


def check_coherence(crate: Crate) -> None:
    # The library's crates are one whole, and know of all the impls that they will ever have.
    env = ParamEnv(crate, is_intercrate=not crate.is_library)
    inherent_items: dict[tuple[object, ...], list[Def]] = {}
    for impl in crate.defs:
        if impl.kind is not DefKind.IMPL or _header(impl).flags & HAS_ERROR:
            continue
        if impl.node.trait_ref is None:
            _check_inherent_items(impl, inherent_items, env)
        elif impl_trait_ref(impl) is not None and not any(orphan_errors(impl)):
            _check_trait_impl(impl, env)


@query
def _header(impl: Def) -> Term:
    return erase_regions(impl_trait_ref(impl) or tuple_of([type_of(impl)]))


def _check_trait_impl(impl: Def, env: ParamEnv) -> None:
    header, crate = _header(impl), env.crate
    is_blanket = not impl_keys(header.args[0])
    rivals = crate.all_impls_of(header.head) if is_blanket else relevant_impls(header, env)
    # As in rustc, a derived impl counts as later than all that were written by hand.
    for rival in rivals:
        if rival.crate is not crate or _position(rival) < _position(impl):
            common = _overlap(rival, impl, env)
            if common is not None and not any(orphan_errors(rival)):
                crate.sink.emit(_conflicting_impls(rival, impl, common))
                return


def _position(impl: Def) -> tuple[bool, int]:
    return impl.attribute("automatically_derived") is not None, impl.index


def _check_inherent_items(
    impl: Def, earlier: dict[tuple[object, ...], list[Def]], env: ParamEnv
) -> None:
    keys = impl_keys(type_of(impl))
    for item in impl.children:
        namesakes = earlier.setdefault((keys, item.name, item.kind is DefKind.ASSOC_TYPE), [])
        for other in namesakes if item.name != "_" else ():
            assert other.parent is not None
            if other.parent is impl or _overlap(other.parent, impl, env) is not None:
                primary, secondary = (item, other) if other.parent is impl else (other, item)
                env.crate.sink.emit(_duplicate_definitions(primary, secondary))
                break
        namesakes.append(item)


def _may_unify(left: Term, right: Term) -> bool:
    if left is right or any(type(t) is Param or type(t) in ALIASES for t in (left, right)):
        return True
    return (
        type(left) is type(right)
        and left.head == right.head
        and len(left.args) == len(right.args)
        and all(map(_may_unify, left.args, right.args))
    )


def _overlap(first: Def, second: Def, env: ParamEnv) -> Term | None:
    """The header that both impls could have, if there is one."""
    if _header(first).flags & HAS_ERROR or not _may_unify(_header(first), _header(second)):
        return None
    infcx = InferCtxt()
    solver = Solver(infcx, env)
    goals: list[Term] = []
    headers = []
    try:
        for impl in (first, second):
            args = infcx.fresh_args(impl)
            headers.append(solver.normalize(substitute(_header(impl), args), goals))
            goals += [substitute(clause.predicate, args) for clause in predicates_of(impl)]
        if any(goal.flags & HAS_ERROR for goal in goals):
            return None
        if not infcx.unify(*headers) or solver.solve_all(goals) == NO:
            return None
    except Overflow:
        return _header(second)
    return infcx.resolve(headers[0])


def _conflicting_impls(first: Def, second: Def, common: Term) -> Diagnostic:
    subject = f"trait `{show_trait(common)}`"
    if not is_type_var(common.args[0]):
        subject += f" for type `{show(common.args[0])}`"
    message = f"conflicting implementations of {subject}"
    diagnostic = error("E0119", message, second.span, "conflicting implementation")
    if first.crate is second.crate:
        return diagnostic.label(first.span, "first implementation here")
    return diagnostic.note(f"crate `{first.crate.name}` has an impl for `{show(_header(first))}`")


def _duplicate_definitions(item: Def, other: Def) -> Diagnostic:
    diagnostic = error("E0592", f"duplicate definitions with name `{item.name}`", item.span)
    return diagnostic.label(other.span, f"other definition for `{item.name}`")
