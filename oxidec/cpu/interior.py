"""A second copy of a kernel for the rows of threads that pass all its bounds checks.

A check that can leave the thread loop early keeps LLVM from vectorising it. Most checks compare a
value that rises with `tid.x` against one that is the same for the whole row, so if the last thread
of a row passes, they all do. Such a row runs a copy in which those comparisons are constants.
"""

from __future__ import annotations

from oxidec.pliron_like.core.dominators import reverse_postorder
from oxidec.pliron_like.core.ir import Block, Module, Op
from oxidec.pliron_like.core.types import I1, I32
from oxidec.pliron_like.core.values import TRUE, Constant, Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir
from oxidec.pliron_like.passes.clone import Cloner
from oxidec.pliron_like.passes.inline import size_of
from oxidec.support.node import Node

_LARGEST_KERNEL = 400
_SAFE_ANYWHERE = (mir.Add, mir.Sub, mir.Mul, mir.And, mir.Or, mir.ICmp, mir.Select, mir.Extend)
_PER_THREAD = ("tid.x", "laneid")
_BELOW: dict[str, mir.IntegerPredicate] = {"ult": "ult", "ule": "ule", "uge": "ult", "ugt": "ule"}

Check = tuple[Value, Value]
"""A condition's value in an interior row, and whether it has that value in this one."""


class Interior(Node):
    test: mir.Function
    """Takes the kernel's parameters, and says whether the thread's row may run `body`."""
    body: mir.Function


def make_interior(kernel: gpu.Kernel, module: Module) -> Interior | None:
    if size_of(kernel) > _LARGEST_KERNEL:
        return None
    test = mir.Function("is_interior", kernel.parameters, (I1,))
    passed = _LastThread(kernel, test).passed_checks()
    if not passed:
        return None
    body = mir.Function("interior", kernel.parameters)
    cloner = Cloner(body.body)
    cloner.clone_region(kernel.body)
    for condition, outcome in passed.items():
        cloner.values[condition].replace_with(outcome)
    return Interior(module.add(test), module.add(body))


class _LastThread:
    """Fills `test` with what the last thread of a row would compute, where that is harmless."""

    def __init__(self, kernel: gpu.Kernel, test: mir.Function) -> None:
        self._kernel = kernel
        self._b = mir.FunctionBuilder(test.define(), kernel.location)
        pairs = zip(kernel.body.entry.arguments, self._b.block.arguments, strict=True)
        self._uniform: dict[Value, Value] = dict(pairs)
        self._rising: dict[Value, tuple[Value, Value]] = {}
        """Each with its value in the last thread, and whether computing that did not wrap."""

    def passed_checks(self) -> dict[Value, Value]:
        """The conditions that are the same throughout an interior row, each with its value."""
        b = self._b
        checks: dict[Value, Value] = {}
        holds: Value = TRUE
        for block in reverse_postorder(self._kernel.body):
            for op in block:
                self._follow(op)
            branch = block.terminator
            if isinstance(branch, cf.Branch) and branch.condition not in checks:
                check = self._bounds_check(branch.condition) or self._early_exit(branch)
                if check is not None:
                    checks[branch.condition], passes = check
                    holds = b.value(mir.And(holds, passes))
        b.ret([holds])
        return checks

    def _same_for_row(self, value: Value) -> Value | None:
        return value if isinstance(value, Constant) else self._uniform.get(value)

    def _bounds_check(self, condition: Value) -> Check | None:
        op = condition.producer
        if not isinstance(op, mir.ICmp) or op.predicate not in _BELOW or op.lhs not in self._rising:
            return None
        if (limit := self._same_for_row(op.rhs)) is None:
            return None
        last, is_exact = self._rising[op.lhs]
        is_below = self._b.value(mir.ICmp(_BELOW[op.predicate], last, limit))
        outcome = constant(I1, _BELOW[op.predicate] == op.predicate)
        return outcome, self._b.value(mir.And(is_exact, is_below))

    def _early_exit(self, branch: cf.Branch) -> Check | None:
        """A test that is the same for the whole row, and on one side does nothing but leave."""
        condition = self._uniform.get(branch.condition)
        leaves = [_only_leaves(edge.target) for edge in branch.edges]
        if condition is None or leaves[0] == leaves[1]:
            return None
        outcome = constant(I1, leaves[1])
        return outcome, self._b.value(mir.ICmp("eq", condition, outcome))

    def _follow(self, op: Op) -> None:
        b = self._b
        given = [value for value in map(self._same_for_row, op.operands) if value is not None]
        rising = [self._rising[value] for value in op.operands if value in self._rising]
        if isinstance(op, gpu.Register) and op.register == "tid.x":
            width = b.value(gpu.Register("ntid.x"))
            self._rising[op.value] = b.value(mir.Sub(width, constant(I32, 1))), TRUE
        elif isinstance(op, gpu.Register) and op.register not in _PER_THREAD:
            self._uniform[op.value] = b.value(op.copy([]))
        elif isinstance(op, _SAFE_ANYWHERE) and len(given) == len(op.operands):
            copy = op.copy(given)
            if isinstance(copy, mir.Wrapping):
                copy.no_wrap = ""
            self._uniform[op.results[0]] = b.value(copy)
        elif isinstance(op, mir.ZeroExtend) and rising:
            self._rising[op.value] = b.resize(rising[0][0], op.type), rising[0][1]
        elif isinstance(op, (mir.Add, mir.Mul)) and len(given) == len(rising) == 1:
            ((last, is_exact),) = rising
            step = mir.WithOverflow("uadd" if isinstance(op, mir.Add) else "umul", last, given[0])
            fits = b.value(mir.Xor(b.emit(step).overflowed, TRUE))
            self._rising[op.value] = step.value, b.value(mir.And(is_exact, fits))


def _only_leaves(block: Block) -> bool:
    return isinstance(block.first, cf.Return) or isinstance(block.last, cf.Unreachable)
