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
from oxidec.simt.proof.tactics import TACTICS, Tactic
from oxidec.simt.proof.terms import PRIVATE, Terms
from oxidec.simt.proof.walk import Walk
from oxidec.simt.proof.witness import find_panic, find_parting, find_race, is_admitted

_STEPS_A_THREAD = 10_000
_STEPS_FOR_WITNESSES = 50_000


def prove(subject: Subject) -> list[Diagnostic]:
    """Gives nothing if the kernel is proved. It must be lowered `for_proof`, and is used up."""
    flatten(subject.kernel)
    memory = Memory(subject.kernel)
    shape = Shape(memory)
    if problems := [*blind_spots(subject, memory), *doubled_arrays(memory, shape)]:
        return problems
    effort = Effort()
    for tactic in TACTICS:
        proof = _Proof(subject, memory, shape, effort, tactic)
        found = proof.run()
        problems = problems if problems and effort.left <= 0 else found
        if not proof.is_worth_retrying or effort.left <= STEPS // 4:
            break
    return problems


class _Proof:
    def __init__(
        self, subject: Subject, memory: Memory, shape: Shape, effort: Effort, tactic: Tactic
    ) -> None:
        self._subject = subject
        self._memory = memory
        self._shape = shape
        self._tactic = tactic
        self._terms = Terms(effort)
        self._launch = AnyLaunch(subject, self._terms)
        self._solver = Solver(effort)
        self._questions = Questions(subject, self._terms, self._launch, self._solver)
        self._replay = Replay(subject.kernel)
        self._problems: dict[Root, Diagnostic] = {}
        self._has_witness = False
        self.is_worth_retrying = False

    def run(self) -> list[Diagnostic]:
        walk = Walk(self._terms, self._launch, self._memory, self._shape, self._tactic)
        problems = self._check(walk)
        self.is_worth_retrying = bool(problems and walk.summaries) and not self._has_witness
        return problems

    def _check(self, walk: Walk) -> list[Diagnostic]:
        with closing(self._solver):
            try:
                walk.run()
                if divergence := next(filter(self._questions.may_part, walk.divergences), None):
                    return [self._explain_divergence(divergence, walk.branches)]
                self._judge(self._questions.suspects(walk.accesses))
            except OutOfEffort:
                if not self._problems:
                    current = self._questions.current
                    return [errors.out_of_effort(current.op if current else self._subject.kernel)]
        return list(self._problems.values())

    def _judge(self, suspects: Iterator[Suspect]) -> None:
        """Keeps one problem for each memory, and a race rather than a doubt."""
        tries: dict[Root, int] = {}
        most = self._tactic.most_suspects
        for suspect in suspects:
            root = suspect.root
            if root not in self._problems:
                self._problems[root] = self._explain_doubt(suspect)
            tries[root] = tries.get(root, 0) + 1
            for launch, traces in self._replays(suspect.question):
                if race := find_race(launch, traces, suspect.first.roots.__contains__):
                    self._problems[root] = errors.data_race(
                        self._subject, race, find_panic(self._replay, race)
                    )
                    tries[root], self._has_witness = most, True
                    break
            if tries[root] >= most or suspect.was_too_hard:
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
        self._has_witness = parting is not None
        barrier = parting.barrier if parting else divergence.barrier
        return errors.divergent_barrier(self._subject, barrier, cause, parting)

    def _varying_tests(self, condition: Condition) -> set[int]:
        terms, reached, pending = self._terms, {condition}, [condition]
        for each in pending:
            pending += [c for c in terms.logic.nodes[each][1:] if c not in reached]
            reached.update(terms.logic.nodes[each][1:])
        tests = {terms.logic.nodes[each][0] for each in reached if each > ALWAYS}
        return {test for test in tests if terms.varies(terms.tests[test])}
