"""The graph of a body under construction, with a cursor at the block being filled.

A block ends in `Unreachable` until it is terminated. Code that follows a jump goes into a block
that nothing leads to, and simplification removes it, as rustc does before checking borrows.
"""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.typeck.ty import Ty


class Cfg:
    def __init__(self, span: Span) -> None:
        self._unterminated = mir.Unreachable(span)
        self.locals: list[mir.LocalDecl] = []
        self.blocks: list[mir.BasicBlock] = []
        self.current = self.new_block()

    def new_block(self) -> int:
        self.blocks.append(mir.BasicBlock([], self._unterminated))
        return len(self.blocks) - 1

    def new_local(self, declaration: mir.LocalDecl) -> int:
        self.locals.append(declaration)
        return len(self.locals) - 1

    def new_temp(self, ty: Ty, span: Span, role: str | None = None) -> mir.Place:
        self.locals.append(mir.LocalDecl(ty, span, True, None, role))
        return mir.Place(len(self.locals) - 1)

    def type_of(self, place: mir.Place) -> Ty:
        return place.projections[-1].ty if place.projections else self.locals[place.local].ty

    def push(self, statement: mir.Statement) -> None:
        self.blocks[self.current].statements.append(statement)

    def assign(self, span: Span, place: mir.Place, value: mir.Rvalue) -> None:
        self.blocks[self.current].statements.append(mir.Assign(span, place, value))

    def compute(self, ty: Ty, span: Span, value: mir.Rvalue) -> mir.Copy:
        """Puts a value that needs no drop in a new temporary."""
        place = self.new_temp(ty, span)
        self.assign(span, place, value)
        return mir.Copy(place, span)

    def terminate(self, terminator: mir.Terminator, resume_at: int | None = None) -> None:
        """Ends the current block, and goes on in `resume_at`, or else in unreachable code."""
        self.blocks[self.current].terminator = terminator
        self.current = self.new_block() if resume_at is None else resume_at

    def goto(self, span: Span, target: int, resume_at: int | None = None) -> None:
        self.terminate(mir.Goto(span, target), resume_at)

    def continue_if(self, span: Span, condition: mir.Operand, otherwise: int) -> None:
        then = self.new_block()
        self.terminate(mir.SwitchInt(span, condition, [(0, otherwise)], then), then)

    def drop(self, span: Span, place: mir.Place, is_replace: bool = False) -> None:
        following = self.new_block()
        self.terminate(mir.Drop(span, place, following, is_replace), following)

    def check(
        self,
        span: Span,
        condition: mir.Operand,
        expected: bool,
        check: str,
        *operands: mir.Operand,
    ) -> None:
        passed = self.new_block()
        self.terminate(mir.Assert(span, condition, expected, check, list(operands), passed), passed)
