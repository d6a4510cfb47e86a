"""Builds the tests that choose among a match's candidates.

The result is a backtracking automaton: the first candidate's first test is made, the run of
candidates after it that ask the same question is split by the answer, and whatever fails goes on
to the candidates after the run. No test is ever duplicated, so size and time are linear, except
that or-patterns that bind or are guarded multiply out, as their semantics require.
"""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.build.builder import Builder
from oxidec.mir.build.candidates import SWITCHES, Candidate, Test
from oxidec.mir.types import trait_method
from oxidec.typeck import thir
from oxidec.typeck.collect import adt_def
from oxidec.typeck.ty import BOOL, STR, USIZE, Ref


class Automaton:
    def __init__(self, b: Builder, scrutinee_span: Span) -> None:
        self._b = b
        self._cfg = b.cfg
        self._scrutinee_span = scrutinee_span
        self.tested: dict[mir.Place, None] = {}
        """The places whose values steer the match, in order."""

    def choose(self, candidates: list[Candidate]) -> None:
        """Gives each leaf its blocks, and leaves the cursor where none has matched."""
        pending = [leaf for each in reversed(candidates) for leaf in reversed(_split(each))]
        cfg = self._cfg
        while pending:
            first = pending[-1]
            test = next((each for each in first.tests if each.kind != "or"), None)
            if test is not None:
                self._test_run(test, pending)
            elif not first.tests:
                pending.pop()
                first.matched = cfg.current
                first.resume = cfg.current = cfg.new_block()
            elif first.has_guard or _binds(first.tests[0]):
                pending.pop()
                pending += [leaf for c in reversed(_expand(first)) for leaf in reversed(_split(c))]
            else:
                self._test_alternatives(pending.pop())

    def _test_alternatives(self, candidate: Candidate) -> None:
        """For an or-pattern where it does not matter which alternative matched."""
        cfg, test = self._cfg, candidate.tests[0]
        alternatives = [Candidate(each.tests, [], False, []) for each in test.expected]
        self.choose(alternatives)
        failed, passed = cfg.current, cfg.new_block()
        for leaf in [leaf for each in alternatives for leaf in each.leaves()]:
            cfg.current = leaf.matched
            cfg.goto(test.span, passed, passed)
        candidate.tests = candidate.tests[1:]
        self.choose([candidate])
        cfg.goto(test.span, failed, failed)

    def _test_run(self, test: Test, pending: list[Candidate]) -> None:
        cfg = self._cfg
        self.tested[test.place] = None
        groups: dict[object, list[Candidate]] = {}
        while pending and (same := _same_question(test, pending[-1])):
            candidate = pending.pop()
            position = candidate.tests.index(same)
            tests = candidate.tests
            candidate.tests = tests[:position] + tests[position + 1 :] + same.inner
            groups.setdefault(same.expected, []).append(candidate)
        targets = {outcome: cfg.new_block() for outcome in groups}
        failed = cfg.new_block()
        if test.kind in SWITCHES:
            self._switch(test, targets, failed)
        else:
            self._compare(test, failed)
            cfg.goto(test.span, targets[test.expected], failed)
        for outcome, group in groups.items():
            cfg.current = targets[outcome]
            self.choose(group)
            cfg.goto(test.span, failed, failed)

    def _switch(self, test: Test, targets: dict[object, int], failed: int) -> None:
        cfg, span, place = self._cfg, self._scrutinee_span, test.place
        cases = [(value, block) for value, block in targets.items() if isinstance(value, int)]
        operand = mir.Copy(place, span)
        is_complete = False
        if test.kind == "variant":
            adt = adt_def(cfg.type_of(place).head)
            values = adt.discriminants()
            cases = [(values[variant], block) for variant, block in sorted(cases)]
            operand = cfg.compute(adt.discriminant_type, span, mir.Discriminant(place))
            is_complete = len(cases) == len(values)
        elif test.kind == "length":
            operand = cfg.compute(USIZE, test.span, mir.Len(place))
        else:
            is_complete = cfg.type_of(place) is BOOL and len(cases) == 2
        otherwise = cases.pop()[1] if is_complete else failed
        cfg.terminate(mir.SwitchInt(span, operand, cases, otherwise), failed)

    def _compare(self, test: Test, failed: int) -> None:
        cfg, span = self._cfg, test.span
        value, ty = mir.Copy(test.place, span), cfg.type_of(test.place)

        def require(op: str, left: mir.Operand, right: mir.Operand) -> None:
            cfg.continue_if(span, cfg.compute(BOOL, span, mir.BinaryOp(op, left, right)), failed)

        def scalar(literal: thir.Expr) -> mir.Scalar:
            assert type(literal) is thir.Literal and isinstance(literal.value, int)
            return mir.Scalar(ty, span, literal.value)

        if test.kind == "min_length":
            length = cfg.compute(USIZE, span, mir.Len(test.place))
            require(">=", length, mir.Scalar(USIZE, span, test.expected))
        elif test.kind == "range":
            bounds: thir.RangePat = test.expected
            if bounds.low is not None:
                require("<=", scalar(bounds.low), value)
            if bounds.high is not None:
                require("<=" if bounds.is_inclusive else "<", value, scalar(bounds.high))
        elif type(ty) is Ref:
            self._compare_strings(value, mir.Bytes(ty, span, test.expected.value), failed)
        else:
            require("==", value, scalar(test.expected))

    def _compare_strings(self, value: mir.Copy, text: mir.Bytes, failed: int) -> None:
        cfg, span = self._cfg, value.span
        method = trait_method(self._b.definition.crate.lang("eq"), "eq", STR, STR)
        is_equal, returned = cfg.new_temp(BOOL, span), cfg.new_block()
        callee = mir.ZeroSized(method, span)
        call = mir.Call(span, callee, [value, text], is_equal, returned, "pattern", span)
        cfg.terminate(call, returned)
        cfg.continue_if(span, mir.Copy(is_equal, span), failed)


def _same_question(test: Test, candidate: Candidate) -> Test | None:
    for other in candidate.tests:
        is_alike = other.place is test.place and other.kind == test.kind
        if is_alike and (test.kind in SWITCHES or other.expected == test.expected):
            return other
    return None


def _split(candidate: Candidate) -> list[Candidate]:
    """Opens a lone or-pattern, so that its alternatives can share their neighbours' switch."""
    if len(candidate.tests) == 1 and candidate.tests[0].kind == "or":
        return [leaf for child in _expand(candidate) for leaf in _split(child)]
    return [candidate]


def _expand(candidate: Candidate) -> list[Candidate]:
    """Replaces a candidate by one for each alternative of its first test."""
    first, *rest = candidate.tests
    candidate.children = [
        Candidate(
            each.tests + rest,
            each.bindings + candidate.bindings if each.bindings else candidate.bindings,
            candidate.has_guard,
            [],
        )
        for each in first.expected
    ]
    return candidate.children


def _binds(test: Test) -> bool:
    if test.kind != "or":
        return any(map(_binds, test.inner))
    return any(each.bindings or any(map(_binds, each.tests)) for each in test.expected)
