"""The proof of one kernel, from its IR to a verdict."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import closing, suppress

from oxidec.diagnostics.diagnostic import Diagnostic
from oxidec.pliron_like.core.ir import Op
from oxidec.simt.proof import errors
from oxidec.simt.proof.arrays import doubled_arrays, flatten
from oxidec.simt.proof.conditions import ALWAYS, Condition
from oxidec.simt.proof.effort import STEPS, Effort, OutOfEffort
from oxidec.simt.proof.launch import AnyLaunch
from oxidec.simt.proof.memory import Memory, blind_spots
from oxidec.simt.proof.paths import Divergence
from oxidec.simt.proof.races import Question, Questions, Suspect
from oxidec.simt.proof.replay import Launch, Replay, Trace
from oxidec.simt.proof.shape import Shape
from oxidec.simt.proof.solver import Solver
from oxidec.simt.proof.subject import Root, Subject
from oxidec.simt.proof.terms import PRIVATE, Terms
from oxidec.simt.proof.walk import Walk
from oxidec.simt.proof.witness import find_parting, find_race, is_admitted

_STEPS_A_THREAD = 10_000
_STEPS_FOR_WITNESSES = 50_000
_MOST_SUSPECTS = 4
"""How many pairs in one memory are searched for a witness before the verdict is doubt."""


def prove(subject: Subject) -> list[Diagnostic]:
    """Gives nothing if the kernel is proved. It must be lowered `for_proof`, and is used up."""
    flatten(subject.kernel)
    memory = Memory(subject.kernel)
    shape = Shape(memory)
    if problems := [*blind_spots(subject, memory), *doubled_arrays(memory, shape)]:
        return problems
    effort = Effort()
    problems = _Proof(subject, memory, shape, effort).run(is_thorough=False)
    is_in_doubt = any(each.code == errors.UNPROVED for each in problems)
    if is_in_doubt and shape.loops and effort.left > STEPS // 4:
        again = _Proof(subject, memory, shape, effort).run(is_thorough=True)
        return again if effort.left > 0 else problems
    return problems


class _Proof:
    def __init__(self, subject: Subject, memory: Memory, shape: Shape, effort: Effort) -> None:
        self._subject = subject
        self._memory = memory
        self._shape = shape
        self._terms = Terms(effort)
        self._launch = AnyLaunch(subject, self._terms)
        self._solver = Solver(effort)
        self._questions = Questions(subject, self._terms, self._launch, self._solver)
        self._replay = Replay(subject.kernel)
        self._problems: dict[Root, Diagnostic] = {}

    def run(self, *, is_thorough: bool) -> list[Diagnostic]:
        walk = Walk(self._terms, self._launch, self._memory, self._shape, is_thorough)
        with closing(self._solver):
            try:
                walk.run()
                if walk.divergences:
                    return [self._explain_divergence(walk.divergences[0], walk.branches)]
                self._judge(self._questions.suspects(walk.accesses))
            except OutOfEffort:
                if not self._problems:
                    current = self._questions.current
                    return [errors.out_of_effort(current.op if current else self._subject.kernel)]
        return list(self._problems.values())

    def _judge(self, suspects: Iterator[Suspect]) -> None:
        """Keeps one problem for each memory, and a race rather than a doubt."""
        tries: dict[Root, int] = {}
        for suspect in suspects:
            root = suspect.root
            if root not in self._problems:
                self._problems[root] = self._explain_doubt(suspect)
            tries[root] = tries.get(root, 0) + 1
            for launch, traces in self._replays(suspect.question):
                if race := find_race(launch, traces, suspect.first.roots.__contains__):
                    self._problems[root] = errors.data_race(self._subject, race)
                    tries[root] = _MOST_SUSPECTS
                    break
            if tries[root] >= _MOST_SUSPECTS or suspect.was_too_hard:
                self._questions.settled.append(root)

    def _replays(self, question: Question) -> Iterator[tuple[Launch, list[Trace]]]:
        examples = self._questions.examples(question)
        while self._replay.steps_taken < _STEPS_FOR_WITNESSES and (example := next(examples, None)):
            launch, threads = example
            if is_admitted(self._subject, launch):
                yield launch, [self._replay.trace(launch, t, _STEPS_A_THREAD) for t in threads]

    def _explain_doubt(self, suspect: Suspect) -> Diagnostic:
        first, second = suspect.first, suspect.second
        is_private = bool(self._terms.scope(first.address, second.address)[0] & PRIVATE)
        name = self._subject.name_of(suspect.root)
        return errors.unproved(name, first, second, is_private, suspect.was_too_hard)

    def _explain_divergence(
        self, divergence: Divergence, branches: list[tuple[Condition, Op]]
    ) -> Diagnostic:
        tests = self._varying_tests(divergence.deciding)
        causes = (op for c, op in branches if not tests.isdisjoint(self._varying_tests(c)))
        cause, parting = next(causes, None), None
        with suppress(OutOfEffort):
            question = self._questions.about_parting(divergence.deciding, self._launch.facts)
            found = (find_parting(*replay) for replay in self._replays(question))
            parting = next(filter(None, found), None)
        barrier = parting.barrier if parting else divergence.barrier
        return errors.divergent_barrier(self._subject, barrier, cause, parting)

    def _varying_tests(self, condition: Condition) -> set[int]:
        terms, reached, pending = self._terms, {condition}, [condition]
        for each in pending:
            pending += [c for c in terms.logic.nodes[each][1:] if c not in reached]
            reached.update(terms.logic.nodes[each][1:])
        tests = {terms.logic.nodes[each][0] for each in reached if each > ALWAYS}
        return {test for test in tests if terms.varies(terms.tests[test])}
