"""Checks that a body is well typed and keeps the promises of `oxidec.mir.body`."""

from oxidec.mir import body as mir
from oxidec.mir.dataflow.engine import predecessors_of
from oxidec.mir.pretty import show_body
from oxidec.mir.types import field_types, is_enum, is_union, pointee_of
from oxidec.mir.visit import rvalue_operands, rvalue_place, terminator_operands
from oxidec.typeck.collect import adt_def
from oxidec.typeck.traits import callable_signature, is_copy, normalize, param_env
from oxidec.typeck.ty import (
    BOOL,
    CHAR,
    HAS_ERROR,
    HAS_INFER,
    HAS_REGION,
    USIZE,
    Array,
    Int,
    Slice,
    raw_ptr,
    ref,
)

COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


def validate(body, is_elaborated):
    text = show_body(body)
    try:
        Validator(body, is_elaborated).run()
    except AssertionError as failure:
        failure.add_note(text)
        raise
    for promoted in body.promoted:
        validate(promoted, is_elaborated)


class Validator:
    def __init__(self, body, is_elaborated):
        self.body = body
        self.is_elaborated = is_elaborated
        self.env = param_env(body.definition)

    def run(self):
        for local in self.body.locals:
            assert not local.ty.flags & (HAS_INFER | HAS_ERROR | HAS_REGION), local
        entry, *others = predecessors_of(self.body)
        assert not entry, "the entry block has a predecessor"
        for index, predecessors in enumerate(others, 1):
            assert min(predecessors, default=index) < index, f"bb{index} is out of order"
        for block in self.body.blocks:
            for statement in block.statements:
                self.statement(statement)
            self.terminator(block.terminator)

    def agree(self, found, expected, where):
        """A body may use an `impl Trait` as the type that it stands for."""
        if found is not expected:
            revealed = self.env.with_reveal_all()
            found, expected = normalize(found, revealed), normalize(expected, revealed)
            assert found is expected, f"{where.span}: {found} is not {expected}"

    def statement(self, statement):
        if isinstance(statement, mir.Assign):
            ty = self.place(statement.place, statement)
            self.agree(self.rvalue(statement.value, ty, statement), ty, statement)
        elif isinstance(statement, (mir.FakeRead, mir.AscribeType)):
            assert not self.is_elaborated
            self.place(statement.place, statement)

    def terminator(self, end):
        types = [self.operand(operand) for operand in terminator_operands(end)]
        if isinstance(end, mir.Call):
            signature = normalize(callable_signature(types[0]), self.env)
            found = [*types[1:], self.place(end.destination, end)]
            for pair in zip(found, signature.args, strict=True):
                self.agree(*pair, end)
        elif isinstance(end, mir.SwitchInt):
            assert isinstance(types[0], Int) or types[0] in (BOOL, CHAR)
            assert len(dict(end.cases)) == len(end.cases)
        elif isinstance(end, mir.Assert):
            assert types[0] is BOOL
        elif isinstance(end, mir.Drop):
            self.place(end.place, end)
        assert not (self.is_elaborated and isinstance(end, mir.FalseEdge))

    def rvalue(self, value, expected, where):
        types = [self.operand(operand) for operand in rvalue_operands(value)]
        place = rvalue_place(value)
        target = place and self.place(place, where)
        match value:
            case mir.Use() | mir.UnaryOp():
                return types[0]
            case mir.Borrow(kind=kind):
                assert not (self.is_elaborated and kind == "fake")
                return ref(target, kind not in ("shared", "fake"))
            case mir.RawBorrow():
                return raw_ptr(target, value.is_mutable)
            case mir.Len():
                assert isinstance(target, (Array, Slice))
                return USIZE
            case mir.Discriminant():
                return adt_def(target.head).discriminant_type
            case mir.BinaryOp(op=op):
                if op not in ("<<", ">>"):
                    self.agree(*types, where)
                return BOOL if op in COMPARISONS else types[0]
            case mir.Aggregate() | mir.Repeat():
                for pair in zip(types, self.parts_of(value, len(types)), strict=True):
                    self.agree(*pair, where)
        return value.ty

    def parts_of(self, value, count):
        if isinstance(value.ty, Array):
            return [value.ty.element] * count
        if is_union(value.ty):
            return [field_types(value.ty, 0, self.env)[value.variant]]
        return field_types(value.ty, value.variant, self.env)

    def operand(self, operand):
        if isinstance(operand, mir.Constant):
            return operand.ty
        ty = self.place(operand.place, operand)
        assert isinstance(operand, mir.Move) or is_copy(ty, self.env), operand.span
        return ty

    def place(self, place, where):
        assert 0 <= place.local < len(self.body.locals), where.span
        ty = self.body.locals[place.local].ty
        for step in place.projections:
            if isinstance(step, mir.Deref):
                self.agree(step.ty, pointee_of(ty), where)
            elif isinstance(step, mir.Field):
                assert (step.variant is not None) == is_enum(ty), where.span
                self.agree(step.ty, field_types(ty, step.variant, self.env)[step.index], where)
            elif isinstance(step, mir.Subslice):
                assert type(step.ty) is type(ty), where.span
            else:
                self.agree(step.ty, ty.element, where)
            if isinstance(step, mir.Index):
                assert self.body.locals[step.local].ty is USIZE
            ty = step.ty
        return ty
