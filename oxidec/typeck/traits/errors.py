"""The wording of unmet obligations."""

from __future__ import annotations

from collections.abc import Iterable

from oxidec.diagnostics.diagnostic import Diagnostic, DiagnosticSink, error
from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import generics_of, impl_trait_ref, supertraits, trait_of
from oxidec.typeck.collect.errors import plural
from oxidec.typeck.collect.impls import impl_keys
from oxidec.typeck.collect.predicates import subject_of
from oxidec.typeck.infer import InferCtxt
from oxidec.typeck.infer.context import free_vars
from oxidec.typeck.printing import show, show_trait
from oxidec.typeck.traits.dyn_compatibility import dyn_violations
from oxidec.typeck.traits.env import ParamEnv
from oxidec.typeck.traits.obligation import Cause, FulfillmentError, Obligation
from oxidec.typeck.ty import (
    HAS_ERROR,
    HAS_PARAM,
    Adt,
    Closure,
    ConstExpr,
    Dynamic,
    Infer,
    Param,
    Projection,
    ProjectionEq,
    Term,
    TraitRef,
    Tuple,
    erase_regions,
    is_type_var,
)

_FN_TRAIT_NAMES = ("Fn", "FnMut", "FnOnce")
_DERIVABLE = frozenset(
    ["Clone", "Copy", "Debug", "Default", "PartialEq", "Eq", "PartialOrd", "Ord", "Hash"]
)
_BINARY_OPERATORS = ("add", "sub", "mul", "div", "rem", "bitand", "bitor", "bitxor", "shl", "shr")
_SHOWN_IMPLS = 4
_SHOWN_PARENTS = 3

_OPERATIONS = {
    "add": "add `{Rhs}` to `{Self}`",
    "sub": "subtract `{Rhs}` from `{Self}`",
    "mul": "multiply `{Self}` by `{Rhs}`",
    "div": "divide `{Self}` by `{Rhs}`",
    "rem": "calculate the remainder of `{Self}` divided by `{Rhs}`",
    "add_assign": "add-assign `{Rhs}` to `{Self}`",
    "sub_assign": "subtract-assign `{Rhs}` from `{Self}`",
    "mul_assign": "multiply-assign `{Self}` by `{Rhs}`",
    "div_assign": "divide-assign `{Self}` by `{Rhs}`",
    "eq": "compare `{Self}` with `{Rhs}`",
    "partial_ord": "compare `{Self}` with `{Rhs}`",
}
_MESSAGES = {
    **{lang: f"cannot {operation}" for lang, operation in _OPERATIONS.items()},
    "sized": "the size for values of type `{Self}` cannot be known at compilation time",
    "send": "`{Self}` cannot be sent between threads safely",
    "sync": "`{Self}` cannot be shared between threads safely",
    "iterator": "`{Self}` is not an iterator",
    "index": "the type `{Self}` cannot be indexed by `{Rhs}`",
    "index_mut": "the type `{Self}` cannot be mutably indexed by `{Rhs}`",
    "try": "the `?` operator cannot be applied to `{Self}`",
    **dict.fromkeys(("fn", "fn_mut", "fn_once"), "expected a `{Trait}` closure, found `{Self}`"),
}
"""By language item, for traits without `#[diagnostic::on_unimplemented]`."""


def report_errors(
    errors: Iterable[FulfillmentError], infcx: InferCtxt, env: ParamEnv, sink: DiagnosticSink
) -> None:
    """Reports each independent failure; an ambiguity only if nothing else went wrong."""
    failures: list[tuple[FulfillmentError, Term]] = []
    ambiguities: list[tuple[FulfillmentError, Term]] = []
    for failure in errors:
        predicate = infcx.resolve(erase_regions(failure.obligation.predicate))
        # A bound that did not resolve may be the very one that is missed here.
        if predicate.flags & HAS_ERROR or (env.has_errors and predicate.flags & HAS_PARAM):
            continue
        (ambiguities if failure.kind == "ambiguous" else failures).append((failure, predicate))
    for position, (failure, predicate) in enumerate(failures):
        if not _is_implied(position, failures):
            sink.emit(_explain(failure, predicate, env))
    if ambiguities and not failures:
        failure, predicate = min(ambiguities, key=lambda each: _is_sized_goal(each[1]))
        diagnostic = _ambiguity(failure.obligation.cause, predicate, infcx)
        if diagnostic.code == "E0283" and any(_awaits(goal, predicate) for _, goal in ambiguities):
            diagnostic.code = "E0284"
        sink.emit(diagnostic)


def _awaits(goal: Term, other: Term) -> bool:
    """Whether `goal` is the result of an operator, which `other` holds up."""
    if not _is_operator_result(goal) or type(subject_of(goal)) is Infer:
        return False
    return any(var in goal.args[0].args for var in free_vars(other))


def _is_operator_result(goal: Term) -> bool:
    is_projection = type(goal) is ProjectionEq and type(goal.args[0]) is Projection
    trait = trait_of(goal.args[0].head) if is_projection else None
    return trait is not None and trait.lang in _BINARY_OPERATORS


def _is_sized_goal(predicate: Term) -> bool:
    return type(predicate) is TraitRef and predicate.head.lang == "sized"


def _is_implied(position: int, failures: list[tuple[FulfillmentError, Term]]) -> bool:
    """Whether another failure at the same place says as much."""
    failure, predicate = failures[position]
    span = failure.obligation.cause.span
    # Failures at one place are neighbours, which keeps this linear.
    for other_position in range(max(0, position - 8), min(len(failures), position + 8)):
        other, stronger = failures[other_position]
        place = other.obligation.cause.span
        if other_position == position or not (place.contains(span) or span.contains(place)):
            continue
        if stronger is predicate:
            if other_position < position:
                return True
        elif type(stronger) is TraitRef and any(
            erase_regions(above) is predicate for above in supertraits(stronger)
        ):
            return True
    return False


def _explain(failure: FulfillmentError, predicate: Term, env: ParamEnv) -> Diagnostic:
    cause = failure.obligation.cause
    if failure.kind == "overflow":
        return _overflow(failure.obligation, predicate)
    if failure.kind == "not_dyn":
        return not_dyn_compatible(predicate.head[0], cause.span)
    if failure.kind == "mismatch":
        diagnostic = _mismatch(failure, predicate)
    elif failure.kind == "closure_kind":
        diagnostic = _closure_kind(failure, predicate)
    elif failure.kind == "signature" and type(failure.expected) is Tuple:
        diagnostic = _signature(failure, predicate)
    else:
        diagnostic = _unimplemented(failure.obligation, predicate, env)
    _note_parents(diagnostic, failure.obligation)
    if cause.note is not None:
        diagnostic.note(cause.note)
    if cause.item is not None and cause.bound_span is not None:
        item = cause.item
        name = item.name if item.kind is not DefKind.IMPL else "this impl"
        place = None if cause.bound_span.file.is_library else cause.bound_span
        diagnostic.note(f"required by a bound in `{name}`", place)
    return diagnostic


def _note_parents(diagnostic: Diagnostic, obligation: Obligation) -> None:
    parents = []
    while obligation.parent is not None:
        obligation = obligation.parent
        parents.append(obligation.predicate)
    if len(parents) > _SHOWN_PARENTS:
        parents[_SHOWN_PARENTS - 1 : -1] = []
    for parent in parents:
        if type(parent) is TraitRef:
            diagnostic.note(
                f"required for `{show(parent.self_ty)}` to implement `{show_trait(parent)}`"
            )


def _unimplemented(obligation: Obligation, goal: Term, env: ParamEnv) -> Diagnostic:
    cause, self_ty = obligation.cause, goal.args[0]
    if cause.kind == "return_type" and type(self_ty) is Dynamic:
        message = "return type cannot be a trait object without pointer indirection"
        return error("E0746", message, cause.span, "doesn't have a size known at compile-time")
    plain = f"the trait `{show_trait(goal)}` is not implemented for `{show(self_ty)}`"
    wording = _custom_wording(goal)
    if cause.kind == "question_mark" and goal.head.name == "From":
        wording["message"] = [f"`?` couldn't convert the error to `{show(self_ty)}`"]
    (message, *_) = wording.get("message") or [f"the trait bound `{show(goal)}` is not satisfied"]
    (label, *_) = wording.get("label") or [plain]
    diagnostic = error("E0277", message, cause.span, label)
    if label != plain:
        diagnostic.help(plain)
    for note in wording.get("note", ()):
        diagnostic.note(note)
    _suggest(diagnostic, goal, env)
    return diagnostic


def _custom_wording(goal: Term) -> dict[str, list[str]]:
    """The message, label and notes that the trait asks for, with its parameters filled in."""
    trait = goal.head
    wording: dict[str, list[str]] = {}
    attribute = trait.attribute("on_unimplemented")
    for entry in attribute.items() if attribute is not None else ():
        if entry.string is not None:
            wording.setdefault(entry.name, []).append(entry.string)
    if trait.lang in _MESSAGES:
        wording.setdefault("message", [_MESSAGES[trait.lang]])
    values = {"Rhs": show(goal.args[-1]), "Trait": show_trait(goal)}
    values |= {param.name: show(goal.args[param.index]) for param in generics_of(trait).params}
    return {key: [_fill(text, values) for text in texts] for key, texts in wording.items()}


def _fill(template: str, values: dict[str, str]) -> str:
    first, *rest = template.split("{")
    for piece in rest:
        name, closed, after = piece.partition("}")
        first += values[name] + after if closed and name in values else "{" + piece
    return first.replace("{{", "{").replace("}}", "}")


def _suggest(diagnostic: Diagnostic, goal: Term, env: ParamEnv) -> None:
    trait, self_ty = goal.head, goal.args[0]
    if trait.lang == "sized":
        return
    if type(self_ty) is Param and not self_ty.name.startswith("impl "):
        diagnostic.help(f"consider adding the bound `{show(goal)}`")
    elif (
        type(self_ty) is Adt
        and not self_ty.head.crate.is_library
        and trait.crate.is_library
        and trait.name in _DERIVABLE
    ):
        diagnostic.help(f"consider annotating `{self_ty.head.name}` with `#[derive({trait.name})]`")
    else:
        impls = (
            env.crate.impls_of(trait, *impl_keys(self_ty))
            if len(goal.args) > 1
            else env.crate.all_impls_of(trait)
        )
        headers = [impl_trait_ref(i) for i in impls[: _SHOWN_IMPLS + 1] if not i.node.is_negative]
        shown = [f"`{show(header)}`" for header in headers if header is not None]
        if shown:
            more = ", and others" if len(impls) > _SHOWN_IMPLS else ""
            diagnostic.help(f"there are impls for {', '.join(shown[:_SHOWN_IMPLS])}{more}")


def _mismatch(failure: FulfillmentError, goal: Term) -> Diagnostic:
    span, alias = failure.obligation.cause.span, goal.args[0]
    if failure.expected is None or failure.found is None:
        if type(alias) is ConstExpr:
            return error("E0080", f"evaluation of the constant `{show(alias)}` failed", span)
        return error("E0271", f"type mismatch resolving `{show(goal)}`", span)
    expected, found = show(failure.expected), show(failure.found)
    label = f"expected `{expected}`, found `{found}`"
    trait = None if type(alias) is ConstExpr else trait_of(alias.head)
    if trait is None:
        return error("E0308", "mismatched types", span, label)
    message = f"type mismatch resolving `{show(goal)}`"
    if trait.lang == "fn_once":
        message = (
            f"expected `{show(alias.args[0])}` to return `{expected}`, but it returns `{found}`"
        )
    elif trait.lang == "iterator":
        message = (
            f"expected `{show(alias.args[0])}` to be an iterator that yields `{expected}`, "
            f"but it yields `{found}`"
        )
    return error("E0271", message, span, label)


def _closure_kind(failure: FulfillmentError, goal: Term) -> Diagnostic:
    assert failure.expected is not None and failure.found is not None
    needed, actual = _FN_TRAIT_NAMES[failure.expected.head], _FN_TRAIT_NAMES[failure.found.head]
    message = (
        f"expected a closure that implements the `{needed}` trait, "
        f"but this closure only implements `{actual}`"
    )
    label = f"this closure implements `{actual}`, not `{needed}`"
    diagnostic = error("E0525", message, goal.args[0].head.span, label)
    reason = "moves out of" if actual == "FnOnce" else "mutates"
    diagnostic.label(
        failure.obligation.cause.span, f"the requirement to implement `{needed}` is here"
    )
    return diagnostic.note(f"the closure {reason} a variable that it captures")


def _signature(failure: FulfillmentError, goal: Term) -> Diagnostic:
    assert failure.expected is not None and failure.found is not None
    span, callee = failure.obligation.cause.span, goal.args[0]
    what = "closure" if type(callee) is Closure else "function"
    expected, found = failure.expected.args, failure.found.args
    if len(expected) != len(found):
        wanted, taken = plural(len(expected), "argument"), plural(len(found), "argument")
        message = f"{what} is expected to take {wanted}, but it takes {taken}"
        diagnostic = error("E0593", message, span, f"expected {what} that takes {wanted}")
    else:
        diagnostic = error(
            "E0631", f"type mismatch in {what} arguments", span, "expected due to this"
        )
        for role, inputs in (("expected", expected), ("found", found)):
            diagnostic.note(f"{role} {what} signature `fn({', '.join(map(show, inputs))}) -> _`")
    definition = getattr(callee, "definition", None)
    if (
        definition is not None
        and not definition.crate.is_library
        and not span.contains(definition.span)
    ):
        diagnostic.label(definition.span, f"the {what} is defined here")
    return diagnostic


def not_dyn_compatible(trait: Def, span: Span) -> Diagnostic:
    message = f"the trait `{trait.name}` is not dyn compatible"
    diagnostic = error("E0038", message, span, f"`{trait.name}` is not dyn compatible")
    for reason, place in dyn_violations(trait):
        diagnostic.note(f"...because {reason}", None if place.file.is_library else place)
    return diagnostic


def _overflow(obligation: Obligation, goal: Term) -> Diagnostic:
    shown = obligation.root.predicate if obligation.parent is not None else goal
    message = f"overflow evaluating the requirement `{show(shown)}`"
    return error("E0275", message, obligation.cause.span)


def _ambiguity(cause: Cause, goal: Term, infcx: InferCtxt) -> Diagnostic:
    unknown = free_vars(goal)
    origins = [infcx.origins[var] for var in unknown if var in infcx.origins]
    if _is_sized_goal(goal):
        span: Span = origins[0] if origins else cause.span
        return error("E0282", "type annotations needed", span, "cannot infer type")
    item = cause.item
    is_bare_call = item is not None and trait_of(item) is not None and trait_of(item) is goal.head
    if is_bare_call and item is not None and is_type_var(subject_of(goal)) and _is_static(item):
        message = "cannot use an item of a trait without specifying the corresponding `impl` type"
        diagnostic = error("E0790", message, cause.span, "cannot tell which `impl` is meant")
        return diagnostic.help(f"name the type: `<Type as {goal.head.name}>::{item.name}`")
    # A projection on a known type is held up by the choice of an impl, unless an operator asked.
    is_open = type(subject_of(goal)) is Infer or type(goal.args[0]) is not Projection
    is_value_unknown = type(goal) is ProjectionEq and (is_open or _is_operator_result(goal))
    code = "E0284" if is_value_unknown else "E0283"
    diagnostic = error(code, "type annotations needed", cause.span, "cannot infer type")
    return diagnostic.note(f"cannot satisfy `{show(goal)}`")


def _is_static(item: Def) -> bool:
    """Whether no argument of a call could say what `Self` is."""
    return item.kind is DefKind.ASSOC_CONST or not item.node.sig.has_self
