"""The lints about variables: `unused_variables`, `unused_mut` and `unused_assignments`."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.accesses import BodyFacts
from oxidec.borrowck.points import Change, covers
from oxidec.borrowck.variables import Variables
from oxidec.diagnostics.diagnostic import Diagnostic, warning
from oxidec.diagnostics.span import Span
from oxidec.mir.thir_walk import subpatterns
from oxidec.resolve.defs import Def, Local
from oxidec.typeck import thir
from oxidec.typeck.collect import adt_def
from oxidec.typeck.traits import needs_drop, param_env
from oxidec.typeck.ty import Adt


def lint_variables(
    root: Def, variables: Variables, bodies: list[BodyFacts]
) -> Iterator[Diagnostic]:
    """Passes over derived code, and over the variables of code that cannot run."""
    if root.parent is not None and root.parent.attribute("automatically_derived") is not None:
        return
    reached = [
        (variables.declared[variable], facts.is_argument(local), facts.by_local.get(local, []))
        for facts in bodies
        for local, declaration in enumerate(facts.body.locals)
        if (variable := declaration.variable) in variables.declared
        and variable is not None
        and declaration.role is None
        and not _is_exempt(variable)
    ]
    guards = {guard for facts in bodies for guard in _guards(facts)}
    bindings = [b for b, is_given, own in reached if (is_given or own) and b.variable not in guards]
    yield from _unused_variables(variables, bindings)
    for binding, is_given, own in reached:
        is_unneeded = binding.is_mutable and binding.variable not in variables.mutated
        if is_unneeded and (is_given or any(access.kind == "assign" for access in own)):
            yield _needless_mut(binding)
    for facts in bodies:
        yield from _unused_assignments(facts)


def _is_exempt(variable: Local) -> bool:
    return variable.name.startswith("_")


def _guards(facts: BodyFacts) -> Iterator[Local | None]:
    """The variables whose destructor may read the fields that were assigned."""
    for local, accesses in facts.by_local.items():
        declaration = facts.body.locals[local]
        if declaration.variable in facts.variables.assigned:
            is_partial = any(access.place.projections for access in accesses)
            if is_partial and needs_drop(declaration.ty, param_env(facts.body.definition)):
                yield declaration.variable


def _unused_variables(
    variables: Variables, bindings: list[thir.BindingPat]
) -> Iterator[Diagnostic]:
    unused = [
        each
        for each in bindings
        if each.variable not in variables.read and each.variable.name != "self"
    ]
    shorthands = _named_by_fields(variables) if unused else set()
    for binding in unused:
        variable, name = binding.variable, binding.variable.name
        if variable in variables.assigned:
            message = f"variable `{name}` is assigned to, but never used"
            yield warning("unused_variables", message, binding.span).note(
                f"call it `_{name}` instead"
            )
            continue
        diagnostic = warning("unused_variables", f"unused variable: `{name}`", binding.span)
        if variable in shorthands:
            diagnostic.suggest("ignore the field", binding.span, f"{name}: _")
        elif variable.span.context is None:
            diagnostic.suggest("if that is intended, say so", variable.span, f"_{name}")
        yield diagnostic


def _named_by_fields(variables: Variables) -> set[Local]:
    """Those that cannot simply be renamed, as in `Point { x, .. }`."""
    named: set[Local] = set()
    patterns = list(variables.patterns)
    for pattern in patterns:
        patterns += subpatterns(pattern)
        if type(pattern) is thir.FieldsPat and type(pattern.ty) is Adt:
            fields = adt_def(pattern.ty.definition).variants[pattern.variant or 0].fields
            named.update(
                part.variable
                for index, part in pattern.fields
                if type(part) is thir.BindingPat and part.variable.name == fields[index].name
            )
    return named


def _needless_mut(binding: thir.BindingPat) -> Diagnostic:
    span, name = binding.span, binding.variable.span
    diagnostic = warning("unused_mut", "variable does not need to be mutable", span)
    if span.context is None and span.contains(name):
        diagnostic.suggest("remove this `mut`", Span(span.file, span.lo, name.lo), "")
    return diagnostic


def _unused_assignments(facts: BodyFacts) -> Iterator[Diagnostic]:
    """Leaves alone the values whose drop may be what they are kept for."""
    watched = {local: own for local, own in facts.by_local.items() if _may_be_wasted(facts, local)}
    changes: list[Change] = [
        (access.point, access.place.local, not access.is_definition)
        for access in (facts.accesses if watched else ())
        if access.place.local in watched and access.kind != "mention"
    ]
    live = facts.points.until(changes)
    for local, accesses in watched.items():
        declaration, ranges = facts.body.locals[local], live.get(local, [])
        assert declaration.variable is not None
        name = declaration.variable.name
        assignments = [each for each in accesses if each.kind == "assign" and each.is_definition]
        # The first value of a variable that is never used is covered by that warning.
        is_used = declaration.variable in facts.variables.read
        if facts.is_argument(local):
            if is_used and not covers(ranges, 0):
                yield _never_read(f"value passed to `{name}`", declaration.span)
        elif not is_used and declaration.variable not in facts.variables.without_initializer:
            del assignments[:1]
        for access in assignments:
            after = facts.points.after(access.point)
            if after and not any(covers(ranges, point) for point in after):
                yield _never_read(f"value assigned to `{name}`", access.span)


def _may_be_wasted(facts: BodyFacts, local: int) -> bool:
    declaration, variables = facts.body.locals[local], facts.variables
    variable = declaration.variable
    if variable not in variables.assigned or variable not in variables.declared:
        return False
    assert variable is not None
    return not (
        _is_exempt(variable)
        or declaration.role is not None
        or needs_drop(declaration.ty, param_env(facts.body.definition))
    )


def _never_read(what: str, span: Span) -> Diagnostic:
    diagnostic = warning("unused_assignments", f"{what} is never read", span)
    return diagnostic.help("it is overwritten, or goes out of scope, before anything reads it")
