"""Asks z3, which is loaded for the first question. Its work counts against the proof's effort.

It is called through its C interface, since its Python one takes longer to import than most
proofs take in all.
"""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cache
from typing import Any, Literal

from oxidec.pliron_like.analysis.polynomials import Polynomial
from oxidec.simt.proof.effort import SOLVER_UNITS_A_QUESTION, SOLVER_UNITS_A_STEP, Effort
from oxidec.simt.proof.formula import Formula

Answer = list[int] | Literal["impossible", "unknown"]

_CHECK = "(check-sat-using (then simplify propagate-values solve-eqs smt))"
_LIBRARY_NAMES = ("libz3.so", "libz3.dylib", "libz3.dll")


@cache
def _library() -> Any:
    import ctypes
    from importlib.util import find_spec

    spec = find_spec("z3")
    if spec is None:
        raise ModuleNotFoundError("the race proof needs the package `z3-solver`")
    folders = [os.path.join(each, "lib") for each in spec.submodule_search_locations or ()]
    paths = [os.path.join(folder, name) for folder in folders for name in _LIBRARY_NAMES]
    z3: Any = ctypes.CDLL(next(filter(os.path.exists, paths), _LIBRARY_NAMES[0]))
    handle, text = ctypes.c_void_p, ctypes.c_char_p
    for function, result, arguments in (
        (z3.Z3_mk_context, handle, [handle]),
        (z3.Z3_del_context, None, [handle]),
        (z3.Z3_set_error_handler, None, [handle, handle]),
        (z3.Z3_eval_smtlib2_string, text, [handle, text]),
    ):
        function.restype, function.argtypes = result, arguments
    return z3


class Solver:
    """One for each kernel, so that no verdict depends on what else is in the file."""

    def __init__(self, effort: Effort) -> None:
        self._effort = effort
        self._context: int | None = None
        self._units_used = 0

    def close(self) -> None:
        if self._context is not None:
            _library().Z3_del_context(self._context)
            self._context = None

    def solve(self, formula: Formula, wanted: Sequence[Polynomial]) -> Answer:
        """The values of `wanted` in some solution."""
        shown = " ".join(map(formula.term, wanted))
        self._run("\n".join(["(push)", *formula.lines]))
        limit = min(SOLVER_UNITS_A_QUESTION, (self._effort.left + 1) * SOLVER_UNITS_A_STEP)
        verdict = self._run(f"(set-option :rlimit {limit}) {_CHECK}", may_fail=True).strip()
        self._run("(set-option :rlimit 0)")
        answer: Answer = "impossible" if verdict == "unsat" else "unknown"
        if verdict == "sat":
            answer = [self._value(text) for text in map(formula.term, wanted)] if shown else []
        used = int(re.findall(r"\d+", self._run("(get-info :rlimit) (pop)"))[0])
        spent, self._units_used = used - self._units_used, used
        self._effort.spend(max(spent, 0) // SOLVER_UNITS_A_STEP)
        return answer

    def _value(self, text: str) -> int:
        sign, digits = re.findall(r"(- )?(\d+)\)+\s*$", self._run(f"(get-value ({text}))"))[0]
        return -int(digits) if sign else int(digits)

    def _run(self, commands: str, *, may_fail: bool = False) -> str:
        z3 = _library()
        if self._context is None:
            self._context = z3.Z3_mk_context(None)
            z3.Z3_set_error_handler(self._context, None)
        reply: str = z3.Z3_eval_smtlib2_string(self._context, commands.encode()).decode()
        if "(error" in reply and not may_fail:
            raise RuntimeError(f"z3 refused a formula: {reply}")
        return reply
