"""The table of inference variables.

Regions play no part: any two agree, and what a variable is bound to is erased. Aliases are
compared as they stand, so callers normalise first. Variables are joined by size, which keeps
chains short and bounds how often an obligation that waits on one is woken.
"""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.resolve.defs import Def
from oxidec.typeck.collect.generics import GenericParam, generics_of
from oxidec.typeck.ty import (
    ERASED,
    ERROR,
    HAS_ERROR,
    HAS_INFER,
    Float,
    GenericArgs,
    Infer,
    Int,
    Term,
    ValueArray,
    erase_regions,
)

_COUNT_BITS = 32


class InferCtxt:
    __slots__ = ("_sizes", "_values", "_vars", "origins", "trail")

    def __init__(self) -> None:
        self._vars: list[Infer] = []
        self._values: dict[Term, Term] = {}
        self._sizes: dict[Term, int] = {}
        self.origins: dict[Infer, Span] = {}
        self.trail: list[Term] = []
        """The bound variables, in the order of binding."""

    def new_var_of_kind(self, kind: str, span: Span | None = None) -> Infer:
        var = Infer.make((kind, len(self._vars)))
        self._vars.append(var)
        if span is not None:
            self.origins[var] = span
        return var

    def new_var(self, span: Span | None = None) -> Infer:
        return self.new_var_of_kind("type", span)

    def new_int_var(self) -> Infer:
        return self.new_var_of_kind("int")

    def new_float_var(self) -> Infer:
        return self.new_var_of_kind("float")

    def new_const_var(self, span: Span | None = None) -> Infer:
        return self.new_var_of_kind("const", span)

    def fresh_args(
        self, definition: Def, span: Span | None = None, prefix: GenericArgs = ()
    ) -> GenericArgs:
        fresh = [
            ERASED if param.kind == "lifetime" else self._new_argument(param, span)
            for param in generics_of(definition).params[len(prefix) :]
        ]
        return (*prefix, *fresh)

    def _new_argument(self, param: GenericParam, span: Span | None) -> Term:
        if param.rank is None:
            return self.new_var_of_kind(param.kind, span)
        return ValueArray.make(None, tuple([self.new_const_var(span) for _ in range(param.rank)]))

    def unresolved_vars(self) -> list[Infer]:
        return [var for var in self._vars if var not in self._values]

    def shallow(self, term: Term) -> Term:
        values = self._values
        while term in values:
            term = values[term]
        return term

    def resolve(self, term: Term) -> Term:
        """Replaces every bound variable in `term`."""
        if not term.flags & HAS_INFER:
            return term
        return self._resolve(term, {})

    def _resolve(self, term: Term, done: dict[Term, Term]) -> Term:
        values = self._values
        while term in values:
            term = values[term]
        if not term.flags & HAS_INFER or not term.args:
            return term
        # Types are DAGs: without `done`, n nested pairs of one type would take 2^n steps.
        resolved = done.get(term)
        if resolved is None:
            args = tuple([self._resolve(a, done) if a.flags & HAS_INFER else a for a in term.args])
            resolved = done[term] = term if args == term.args else term.make(term.head, args)
        return resolved

    def snapshot(self) -> int:
        return len(self.trail) << _COUNT_BITS | len(self._vars)

    def rollback(self, snapshot: int) -> None:
        """Undoes later bindings and forgets later variables, whose numbers will be used again."""
        bound, created = divmod(snapshot, 1 << _COUNT_BITS)
        self._unbind_after(bound)
        while len(self._vars) > created:
            var = self._vars.pop()
            self.origins.pop(var, None)
            self._sizes.pop(var, None)

    def _unbind_after(self, length: int) -> None:
        trail = self.trail
        while len(trail) > length:
            del self._values[trail.pop()]

    def unify(self, left: Term, right: Term) -> bool:
        """Makes the two equal, or else changes nothing."""
        if left is right:
            return True
        length = len(self.trail)
        if self._unify(erase_regions(left), erase_regions(right)):
            return True
        self._unbind_after(length)
        return False

    def can_unify(self, left: Term, right: Term) -> bool:
        length = len(self.trail)
        result = self.unify(left, right)
        self._unbind_after(length)
        return result

    def _unify(self, left: Term, right: Term) -> bool:
        values = self._values
        while left in values:
            left = values[left]
        while right in values:
            right = values[right]
        if left is right:
            return True
        if type(left) is Infer:
            return self._join(left, right) if type(right) is Infer else self._assign(left, right)
        if type(right) is Infer:
            return self._assign(right, left)
        if left is ERROR or right is ERROR:
            self._poison(right if left is ERROR else left)
            return True
        if (
            type(left) is not type(right)
            or not (left.flags | right.flags) & (HAS_INFER | HAS_ERROR)
            or left.head != right.head
            or len(left.args) != len(right.args)
        ):
            return False
        return all(map(self._unify, left.args, right.args))

    def _poison(self, term: Term) -> None:
        """Settles the variables that an erroneous type would have decided."""
        for part in self.resolve(term).walk():
            if type(part) is Infer and part.head[0] == "type":
                self._bind(part, ERROR)

    def _join(self, left: Infer, right: Infer) -> bool:
        if left.head[0] != right.head[0]:
            if right.head[0] == "type":
                left, right = right, left
            if left.head[0] != "type":
                return False
            self._bind(left, right)
            return True
        left_size, right_size = self._sizes.get(left, 1), self._sizes.get(right, 1)
        if (left_size, right.head[1]) > (right_size, left.head[1]):
            left, right = right, left
        self._sizes[right] = left_size + right_size
        self._bind(left, right)
        return True

    def _assign(self, var: Infer, value: Term) -> bool:
        kind = var.head[0]
        if kind == "int" or kind == "float":
            if type(value) is not (Int if kind == "int" else Float) and value is not ERROR:
                return False
        elif value.flags & HAS_INFER:
            value = self.resolve(value)
            if var in free_vars(value):
                return False
        self._bind(var, value)
        return True

    def _bind(self, var: Term, value: Term) -> None:
        self._values[var] = value
        self.trail.append(var)


def free_vars(term: Term) -> list[Term]:
    """The distinct variables in a resolved term."""
    found: list[Term] = []
    pending, seen = [term], {term}
    while pending:
        part = pending.pop()
        if type(part) is Infer:
            found.append(part)
        for arg in part.args:
            if arg.flags & HAS_INFER and arg not in seen:
                seen.add(arg)
                pending.append(arg)
    return found
