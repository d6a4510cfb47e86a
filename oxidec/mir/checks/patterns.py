"""Checks that matches are exhaustive and that `let`s, parameters and `for` cannot fail."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, FatalError, error, warning
from oxidec.diagnostics.span import Span
from oxidec.mir.constant_patterns import BrokenConstant, expand_constants
from oxidec.mir.thir_walk import bindings_of, walk
from oxidec.mir.types import is_enum, is_union
from oxidec.typeck import thir
from oxidec.typeck.collect import adt_def
from oxidec.typeck.exhaustiveness.splitting import Column
from oxidec.typeck.exhaustiveness.usefulness import Report, analyze_match
from oxidec.typeck.printing import show
from oxidec.typeck.traits import is_copy, param_env
from oxidec.typeck.ty import Ref, Ty


def check_patterns(body: thir.Body) -> bool:
    """Returns whether they are all sound. Closures are left to the caller."""
    checker = _PatternChecker(body)
    for param in body.params:
        checker.require_irrefutable(param.pattern, None, "a parameter")
    for expr in walk(body.value):
        if type(expr) is thir.Block:
            for statement in expr.statements:
                if type(statement) is thir.LetStmt:
                    checker.check_let(statement)
        elif type(expr) is thir.Match:
            checker.check_match(expr)
        elif type(expr) is thir.Let:
            checker.check_condition(expr)
        elif type(expr) is thir.If and type(expr.condition) is thir.Let:
            checker.whole_conditions.add(expr.condition)
    return checker.is_sound


class _PatternChecker:
    def __init__(self, body: thir.Body) -> None:
        self._owner = body.definition
        self._sink = body.definition.crate.sink
        self.is_sound = True
        self.whole_conditions: set[thir.Let] = set()
        """In a chain, an irrefutable `let` is a fair way to name a value."""

    def check_let(self, let: thir.LetStmt) -> None:
        if let.otherwise is None:
            self.require_irrefutable(let.pattern, let.value, "a `let`")
        elif (report := self._analyze([(let.pattern, False)], let.value)) and not report.missing:
            self._sink.emit(_irrefutable(let.pattern.span, "the `else` never runs"))

    def check_condition(self, let: thir.Let) -> None:
        report = self._analyze([(let.pattern, False)], let.scrutinee)
        if report and not report.missing and let in self.whole_conditions:
            self._sink.emit(_irrefutable(let.span, "the condition always holds"))

    def check_match(self, match: thir.Match) -> None:
        if match.origin == "for_next":
            for arm in match.arms:
                if type(arm.pattern) is thir.FieldsPat and arm.pattern.fields:
                    self.require_irrefutable(arm.pattern.fields[0][1], None, "a `for` loop")
        elif match.origin == "match":
            arms = [(arm.pattern, arm.guard is not None) for arm in match.arms]
            report = self._analyze(arms, match.scrutinee)
            if report and report.missing:
                self._fail(_non_exhaustive(match, report.missing))

    def require_irrefutable(self, pattern: thir.Pat, value: thir.Expr | None, where: str) -> None:
        if type(pattern) is thir.BindingPat and pattern.subpattern is None:
            return
        report = self._analyze([(pattern, False)], value)
        if report and report.missing:
            self._fail(_refutable(pattern, report.missing, where))

    def _analyze(self, arms: list[tuple[thir.Pat, bool]], value: thir.Expr | None) -> Report | None:
        expanded = [(pattern, guard) for each, guard in arms if (pattern := self._expand(each))]
        if len(expanded) < len(arms):
            return None
        for pattern, _ in arms:
            for binding in bindings_of(pattern):
                if _names_own_variant(binding):
                    self._sink.emit(_binding_named_as_variant(binding))
                if binding.subpattern is not None:
                    self._check_overlap(binding, binding.subpattern)
        ty = arms[0][0].ty if value is None else value.ty
        column = Column(ty, value is None or _is_known_valid(value))
        report = analyze_match(expanded, column, self._owner)
        for span in report.unreachable:
            self._sink.emit(_unreachable(span))
        return report

    def _check_overlap(self, outer: thir.BindingPat, subpattern: thir.Pat) -> None:
        """In `a @ Some(b)` both hold the same value, even if neither is ever used."""
        env = param_env(self._owner)

        def use_of(binding: thir.BindingPat) -> str:
            if binding.by_ref is None:
                return "copied" if is_copy(binding.ty, env) else "moved"
            return "borrowed mutably" if binding.by_ref else "borrowed"

        for inner in bindings_of(subpattern):
            uses = use_of(outer), use_of(inner)
            if "copied" not in uses and uses not in (("borrowed",) * 2, ("moved",) * 2):
                self._sink.emit(_overlapping_bindings(outer, inner, *uses))
                return

    def _expand(self, pattern: thir.Pat) -> thir.Pat | None:
        try:
            return expand_constants(pattern, self._owner)
        except FatalError as fatal:
            self._fail(fatal.diagnostic)
        except BrokenConstant:
            self.is_sound = False
        return None

    def _fail(self, diagnostic: Diagnostic) -> None:
        self._sink.emit(diagnostic)
        self.is_sound = False


def _is_known_valid(place: thir.Expr) -> bool:
    """Memory behind a pointer, or in a union, may hold what is no value of its type."""
    while type(place) is thir.Field or type(place) is thir.Index:
        place = place.base
        if is_union(place.ty):
            return False
    return type(place) is not thir.Deref


def _peel_references(ty: Ty) -> Ty:
    while type(ty) is Ref:
        ty = ty.pointee
    return ty


def _names_own_variant(binding: thir.BindingPat) -> bool:
    ty = _peel_references(binding.ty)
    if binding.subpattern is not None or binding.is_mutable or not is_enum(ty):
        return False
    variant = ty.head.child(binding.variable.name)
    return variant is not None and adt_def(variant).variant_of(variant).shape == "unit"


def _listed(witnesses: list[str]) -> str:
    quoted = [f"`{witness}`" for witness in witnesses[:3]]
    if len(witnesses) > 3:
        quoted.append(f"{len(witnesses) - 3} more")
    return " and ".join(filter(None, [", ".join(quoted[:-1]), quoted[-1]]))


def _not_covered(witnesses: list[str]) -> str:
    return f"pattern{'s' * (len(witnesses) > 1)} {_listed(witnesses)} not covered"


def _non_exhaustive(match: thir.Match, missing: list[str]) -> Diagnostic:
    scrutinee = match.scrutinee
    message = f"non-exhaustive patterns: {_listed(missing)} not covered"
    diagnostic = error("E0004", message, scrutinee.span, _not_covered(missing))
    diagnostic.note(f"the matched value is of type `{show(scrutinee.ty)}`")
    if any(arm.guard is not None for arm in match.arms):
        diagnostic.note("an arm with a guard covers nothing for certain")
    return diagnostic.help("add an arm for each missing case, or a last arm `_ => ..`")


def _refutable(pattern: thir.Pat, missing: list[str], where: str) -> Diagnostic:
    diagnostic = error(
        "E0005", f"refutable pattern in {where}", pattern.span, _not_covered(missing)
    )
    diagnostic.note(f"the matched value is of type `{show(pattern.ty)}`")
    if type(pattern) is thir.ConstPat and type(pattern.value) is thir.NamedConst:
        return diagnostic.note("this names a constant, so it declares no variable")
    return diagnostic.help("use `if let`, or `let .. else`, to say what happens to the rest")


def _unreachable(span: Span) -> Diagnostic:
    label = "earlier patterns match all that this one does"
    return warning("unreachable_patterns", "unreachable pattern", span, label)


def _irrefutable(span: Span, consequence: str) -> Diagnostic:
    label = f"this cannot fail, so {consequence}"
    return warning("irrefutable_let_patterns", "irrefutable pattern", span, label)


def _overlapping_bindings(
    outer: thir.BindingPat, inner: thir.BindingPat, outer_use: str, inner_use: str
) -> Diagnostic:
    message = f"a value cannot be {inner_use} while it is {outer_use} by the same pattern"
    diagnostic = error(None, message, outer.span, f"{outer_use} by `{outer.variable.name}`")
    return diagnostic.label(inner.span, f"{inner_use} by `{inner.variable.name}`")


def _binding_named_as_variant(binding: thir.BindingPat) -> Diagnostic:
    name, enum = binding.variable.name, _peel_references(binding.ty).head.name
    message = f"`{name}` is a new variable that matches anything, not the variant of `{enum}`"
    return error("bindings_with_variant_name", message, binding.span).suggest(
        "to match the variant, write its path", binding.span, f"{enum}::{name}"
    )
