"""The lints about variables: `unused_variables`, `unused_mut` and `unused_assignments`."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.accesses import BORROWS, Access, BodyFacts
from oxidec.borrowck.points import Change, covers
from oxidec.borrowck.variables import Variables
from oxidec.diagnostics.diagnostic import Diagnostic, warning
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, Local
from oxidec.resolve.late import body_of
from oxidec.typeck import thir
from oxidec.typeck.collect.syntax import walk
from oxidec.typeck.traits import needs_drop, param_env


def _is_exempt(variable: Local) -> bool:
    return variable.name.startswith("_")


def unused_variables(root: Def, variables: Variables) -> Iterator[Diagnostic]:
    unused = [
        binding
        for variable, binding in variables.declared.items()
        if variable not in variables.read and not _is_exempt(variable) and variable.name != "self"
    ]
    shorthands = _shorthand_fields(root) if unused else set()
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


def _shorthand_fields(root: Def) -> set[Local]:
    """The variables that are named by a field, as in `Point { x, .. }`, and cannot be renamed."""
    patterns = [param.pat for param in root.node.sig.params] if type(root.node) is ast.Fn else []
    return {
        part.pat.res
        for part in walk(*patterns, body_of(root))
        if type(part) is ast.PatField and part.is_shorthand and type(part.pat) is ast.IdentPat
    }


def unused_mut(variables: Variables, initialized: set[Local]) -> Iterator[Diagnostic]:
    for variable, binding in variables.declared.items():
        is_unneeded = binding.is_mutable and variable not in variables.mutated
        if is_unneeded and variable in initialized and not _is_exempt(variable):
            yield _needless_mut(binding)


def _needless_mut(binding: thir.BindingPat) -> Diagnostic:
    span, name = binding.span, binding.variable.span
    diagnostic = warning("unused_mut", "variable does not need to be mutable", span)
    if span.context is None and span.contains(name):
        diagnostic.suggest("remove this `mut`", Span(span.file, span.lo, name.lo), "")
    return diagnostic


def initialized_variables(facts: BodyFacts) -> Iterator[Local]:
    for local, declaration in enumerate(facts.body.locals):
        if declaration.variable is not None and (
            facts.is_argument(local)
            or any(a.kind == "assign" for a in facts.by_local.get(local, ()))
        ):
            yield declaration.variable


def unused_assignments(facts: BodyFacts) -> Iterator[Diagnostic]:
    """Leaves alone what is ever borrowed, and values whose drop may be what they are kept for."""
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
        if facts.is_argument(local) and not covers(ranges, 0):
            yield _never_read(f"value passed to `{name}`", declaration.span)
        for access in accesses:
            if access.kind == "assign" and access.is_definition:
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
        or any(map(_lends, facts.by_local[local]))
        or needs_drop(declaration.ty, param_env(facts.body.definition))
    )


def _lends(access: Access) -> bool:
    is_borrow = access.kind in BORROWS or access.kind in ("raw", "raw_mut")
    return is_borrow and not access.place.is_indirect


def _never_read(what: str, span: Span) -> Diagnostic:
    diagnostic = warning("unused_assignments", f"{what} is never read", span)
    return diagnostic.help("it is overwritten, or goes out of scope, before anything reads it")
