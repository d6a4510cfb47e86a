"""Explains lifetimes that a signature does not promise to be long enough."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.errors.naming import body_noun
from oxidec.borrowck.errors.region_names import RegionNames
from oxidec.borrowck.regions.constraints import Cause, Placeholder
from oxidec.borrowck.regions.opaques import UncapturedRegion
from oxidec.borrowck.regions.prove import erase
from oxidec.borrowck.regions.verify import Requirement
from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import DefKind
from oxidec.typeck.collect import impl_trait_ref
from oxidec.typeck.printing import show
from oxidec.typeck.ty import (
    STATIC,
    Param,
    ProjectionEq,
    Ref,
    Term,
    TraitRef,
    replace_term,
)

_DEMANDERS = {
    "return": "returning this value",
    "opaque": "the opaque type",
    "constant": "using this value as a constant",
    "annotation": "this type annotation",
    "generic argument": "this generic argument",
    "cast": "this coercion",
    "argument": "an argument of this call",
    "assignment": "this assignment",
    "field": "this field",
    "capture": "this capture",
    "predicate": "a bound on this",
}


def demander(cause: Cause) -> str:
    return _DEMANDERS.get(cause.category, "this use")


def note_bound(diagnostic: Diagnostic, cause: Cause) -> None:
    is_bound = cause.category not in ("return", "capture")
    if is_bound and cause.detail is not None and not cause.detail.file.is_library:
        diagnostic.note("the requirement comes from this bound", cause.detail)


def unmet_relation(names: RegionNames, unmet: Requirement) -> Diagnostic:
    universal, category = names.universal, unmet.cause.category
    diagnostic = _missing_annotation(names, unmet)
    if diagnostic is None and unmet.shorter not in universal.local:
        if category == "return" and unmet.longer is universal.environment:
            environment = names.signature.inputs[0]
            if type(environment) is Ref and environment.is_mutable:
                diagnostic = _escaping_capture(names, unmet)
        elif category == "argument" or (category == "assignment" and not universal.is_root):
            diagnostic = _escaping_data(names, unmet)
    diagnostic = diagnostic or _too_short(names, unmet)
    note_bound(diagnostic, unmet.cause)
    return diagnostic


def _missing_annotation(names: RegionNames, unmet: Requirement) -> Diagnostic | None:
    """One lifetime has a name and the other is elided in a parameter, which should name it too."""
    function = names.facts.body.definition
    named, elided = unmet.shorter, unmet.longer
    if names.written_name(named) is None:
        named, elided = elided, named
    parameter, carrier = names.parameter(elided), names.carrier(elided)
    if names.parameter(named) is None or parameter is None or carrier is None:
        return None
    if not names.written_name(named) or names.written_name(elided) or not parameter.is_late_bound:
        return None
    container = function.parent
    is_in_impl = container is not None and container.kind is DefKind.IMPL
    is_fixed = is_in_impl and container is not None and impl_trait_ref(container) is not None
    if carrier.argument == 1 and (is_fixed or carrier.name == "self"):
        return None
    where = f"the type of `{carrier.name}`" if carrier.name else "parameter type"
    label = f"lifetime `{show(named)}` is required here"
    diagnostic = error("E0621", f"explicit lifetime required in {where}", unmet.cause.span, label)
    written = names.facts.body.locals[carrier.argument or 0].annotation_span
    if written is not None:
        fixed = show(replace_term(carrier.ty, elided, named))
        diagnostic.suggest(f"give it the lifetime `{show(named)}`", written, fixed)
    return diagnostic


def _escaping_capture(names: RegionNames, unmet: Requirement) -> Diagnostic:
    message = "captured variable cannot escape `FnMut` closure body"
    label = "this returns a borrow of a captured variable"
    diagnostic = error(None, message, unmet.cause.span, label)
    diagnostic.label(names.facts.body.definition.span, "this closure is `FnMut`")
    if unmet.cause.detail is not None:
        diagnostic.label(unmet.cause.detail, "the variable is declared here")
    return diagnostic.note("each call has the captured variables to itself only until it returns")


def _escaping_data(names: RegionNames, unmet: Requirement) -> Diagnostic | None:
    source, target = names.carrier(unmet.longer), names.carrier(unmet.shorter)
    if source is None and target is None:
        return None
    noun = body_noun(names.facts)
    what = f"`{source.name}`" if source and source.name else "the borrow"
    message = f"borrowed data escapes outside of {noun}"
    diagnostic = error("E0521", message, unmet.cause.span, f"{what} escapes the {noun} here")
    if target is not None:
        diagnostic.label(target.span, f"this is declared outside the {noun}")
    if source is not None:
        diagnostic.label(source.span, f"{what} is valid only inside the {noun}")
    if unmet.shorter is STATIC:
        diagnostic.note(f"{demander(unmet.cause)} requires it to be valid for `'static`")
    return diagnostic


def _too_short(names: RegionNames, unmet: Requirement) -> Diagnostic:
    diagnostic = error(None, "lifetime may not live long enough", unmet.cause.span)
    longer = names.introduce(diagnostic, unmet.longer)
    shorter = names.introduce(diagnostic, unmet.shorter)
    diagnostic.labels[0].text = f"{demander(unmet.cause)} requires {longer} to outlive {shorter}"
    written = [names.written_name(region) for region in (unmet.longer, unmet.shorter)]
    if unmet.shorter is STATIC:
        return diagnostic
    if all(written):
        return diagnostic.help(f"add the bound `{written[0]}: {written[1]}`")
    if names.universal.is_root:
        return diagnostic.help("declare a lifetime parameter, and use it in both places")
    return diagnostic


def unmet_type_test(names: RegionNames, unmet: Requirement) -> Diagnostic:
    subject, name = show(unmet.longer), names.written_name(unmet.shorter)
    code = "E0310" if unmet.shorter is STATIC else "E0309" if name else "E0311"
    kind = "parameter" if type(unmet.longer) is Param else "associated"
    message = f"the {kind} type `{subject}` may not live long enough"
    diagnostic = error(code, message, unmet.cause.span)
    region = names.introduce(diagnostic, unmet.shorter)
    diagnostic.labels[0].text = f"this requires `{subject}` to be valid for {region}"
    note_bound(diagnostic, unmet.cause)
    if name is None:
        return diagnostic.help(f"name that lifetime `'a`, and add the bound `{subject}: 'a`")
    return diagnostic.help(f"add the bound `{subject}: {name}`")


def placeholder_errors(failed: list[Placeholder]) -> Iterator[Diagnostic]:
    """Where a trait is not implemented generally enough, its associated types go unmentioned."""
    by_span: dict[Span, Placeholder] = {}
    for each in failed:
        if each.cause.span not in by_span or type(each.origin) is TraitRef:
            by_span[each.cause.span] = each
    return map(_not_general_enough, by_span.values())


def _not_general_enough(placeholder: Placeholder) -> Diagnostic:
    origin, cause = placeholder.origin, placeholder.cause
    if type(origin) is TraitRef:
        message = f"implementation of `{origin.definition.name}` is not general enough"
        code = "E0277" if type(origin.self_ty) is Param else None
        diagnostic = error(code, message, cause.span, "this needs it for every lifetime")
        subject = show(erase(origin.self_ty))
        diagnostic.note(f"`{subject}` implements it only for some particular lifetime")
    else:
        diagnostic = error("E0308", "mismatched types", cause.span, "one type is more general")
        expected = origin.args[1] if type(origin) is ProjectionEq else origin
        diagnostic.note(f"this must be `{show(erase(expected))}` for every lifetime, not just one")
    note_bound(diagnostic, cause)
    return diagnostic


def uncaptured_region(names: RegionNames, found: UncapturedRegion, span: Span) -> Diagnostic:
    message = "the hidden type of this `impl Trait` captures a lifetime that is not in its bounds"
    diagnostic = error("E0700", message, span)
    region: Term = found.region
    name = names.introduce(diagnostic, region)
    diagnostic.labels[0].text = f"this `{show(erase(found.hidden))}` captures {name}"
    diagnostic.label(found.opaque.span, "the opaque type")
    return diagnostic.help(f"list `{show(region)}` in a `use<..>` bound of the opaque type")
