"""Checks that a constant, static or `const fn` does only what can be done at compile time."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.dataflow.engine import successors_of
from oxidec.mir.qualifs import HAS_INTERIOR_MUTABILITY, NEEDS_DROP, Qualif, constant_has
from oxidec.mir.visit import rvalue_operands, terminator_operands
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.printing import show, show_path
from oxidec.typeck.traits import param_env
from oxidec.typeck.ty import STR, Adt, Array, FnDef, FnPtr, Int, RawPtr, Ty, Value, ref

_FUNCTIONS = (DefKind.FN, DefKind.ASSOC_FN)
_ADDRESSES = (RawPtr, FnPtr, FnDef)
_CONSTRUCTS = {
    "operator": "cannot call a non-const operator",
    "closure": "cannot call a non-const closure",
    "deref": "cannot perform a non-const deref coercion",
    "index": "cannot call a non-const `index`",
    "for": "cannot use a `for` loop",
    "?": "cannot use `?`",
    "pattern": "cannot match on a `str`",
}


def check_constness(body: mir.Body) -> bool:
    """Returns whether the body is in order, as one that runs only at run time always is."""
    context = _context_of(body.definition)
    if context is None:
        return True
    problems = [
        *_forbidden_calls(body, context),
        *_forbidden_values(body, context),
        *_live_drops(body, context),
    ]
    for problem in problems:
        body.definition.crate.sink.emit(problem)
    return not problems


def _context_of(definition: Def) -> str | None:
    if definition.kind in _FUNCTIONS:
        return "constant functions" if definition.node.sig.is_const else None
    if definition.kind is DefKind.CLOSURE:
        return None
    return "statics" if definition.kind is DefKind.STATIC else "constants"


def _forbidden_calls(body: mir.Body, context: str) -> Iterator[Diagnostic]:
    for block in body.blocks:
        call = block.terminator
        if type(call) is not mir.Call:
            continue
        callee = body.operand_type(call.callee)
        if _needs_formatting(body.type_of(call.destination)):
            yield _formatting(call.span, context)
        elif not _is_const_callee(callee):
            yield _non_const_call(call, callee, context)


def _needs_formatting(result: Ty) -> bool:
    """A panic's message may take in a string as it is, but nothing else."""
    is_argument = type(result) is Adt and result.head.lang == "format_argument"
    return is_argument and result.args[1] is not ref(STR)


def _is_const_callee(callee: Ty) -> bool:
    if type(callee) is not FnDef:
        return False
    function = callee.definition
    return function.kind not in _FUNCTIONS or bool(function.node.sig.is_const)


def _forbidden_values(body: mir.Body, context: str) -> Iterator[Diagnostic]:
    definition = body.definition
    is_static_mut = definition.kind is DefKind.STATIC and definition.node.is_mut
    has_eternal = any(local.role == "eternal" for local in body.locals)
    cells = _QualifiedLocals(body, HAS_INTERIOR_MUTABILITY) if has_eternal else None
    for index, block in enumerate(body.blocks):
        state = cells.on_entry[index] if cells else 0
        for statement in block.statements:
            if type(statement) is not mir.Assign:
                continue
            value = statement.value
            if type(value) is mir.Cast and _exposes_address(body, value):
                yield _pointer_to_integer(statement.span, context)
            elif type(value) is mir.BinaryOp and type(body.operand_type(value.left)) in _ADDRESSES:
                yield _pointer_comparison(statement.span, context)
            if cells is None:
                continue
            if isinstance(value, (mir.Borrow, mir.RawBorrow)) and _is_eternal(body, value.place):
                is_mutable = value.is_mutable if type(value) is mir.RawBorrow else _is_mut(value)
                if is_mutable and not (is_static_mut or _is_empty_array(body, value.place)):
                    yield _escaping_mutable_borrow(statement.span, context)
                elif not is_mutable and cells.place_has(value.place, state):
                    yield _escaping_cell_borrow(statement.span, context)
            state = cells.after_assign(statement, state)


def _is_mut(borrow: mir.Rvalue) -> bool:
    return type(borrow) is mir.Borrow and borrow.kind not in ("shared", "fake")


def _is_eternal(body: mir.Body, place: mir.Place) -> bool:
    return body.locals[place.local].role == "eternal" and not place.is_indirect


def _is_empty_array(body: mir.Body, place: mir.Place) -> bool:
    ty = body.type_of(place)
    return type(ty) is Array and ty.length is Value.make(0)


def _exposes_address(body: mir.Body, cast: mir.Cast) -> bool:
    return type(cast.ty) is Int and type(body.operand_type(cast.operand)) in _ADDRESSES


def _live_drops(body: mir.Body, context: str) -> Iterator[Diagnostic]:
    """As in rustc, only moving all of a local counts as emptying it."""
    if not any(type(block.terminator) is mir.Drop for block in body.blocks):
        return
    owners = _QualifiedLocals(body, NEEDS_DROP)
    for block, state in zip(body.blocks, owners.before_terminator, strict=True):
        drop = block.terminator
        if type(drop) is not mir.Drop:
            continue
        place = drop.place
        if place.projections or state >> place.local & 1:
            span = drop.span if place.projections else body.locals[place.local].span
            yield _live_drop(body.type_of(place), span, drop.span, context)


class _QualifiedLocals:
    """For each point, a bit set of the locals whose value may have the qualif.

    What an assignment generates depends on the state, so this is no gen-and-kill problem.
    """

    def __init__(self, body: mir.Body, qualif: Qualif) -> None:
        self._body = body
        self._qualif = qualif
        self._env = param_env(body.definition)
        self.on_entry = [0] * len(body.blocks)
        self.before_terminator = [0] * len(body.blocks)
        for local in range(1, body.arg_count + 1):
            self.on_entry[0] |= self._in_type(body.locals[local].ty) << local
        successors = successors_of(body)
        has_changed = True
        while has_changed:
            has_changed = False
            for index in range(len(body.blocks)):
                state = self._through_block(index)
                for successor in successors[index]:
                    if state & ~self.on_entry[successor]:
                        self.on_entry[successor] |= state
                        has_changed |= successor <= index

    def _through_block(self, index: int) -> int:
        block, state = self._body.blocks[index], self.on_entry[index]
        for statement in block.statements:
            if type(statement) is mir.Assign:
                state = self.after_assign(statement, state)
            elif type(statement) is mir.StorageDead:
                state &= ~(1 << statement.local)
        self.before_terminator[index] = state
        end = block.terminator
        for operand in terminator_operands(end):
            state = _after_use(operand, state)
        if type(end) is mir.Call:
            state |= self._in_type(self._body.type_of(end.destination)) << end.destination.local
        return state

    def after_assign(self, assign: mir.Assign, state: int) -> int:
        value, place = assign.value, assign.place
        ty = self._body.type_of(place)
        has_it = self._in_type(ty) and (
            (type(value) is mir.Aggregate and self._qualif.in_constructor(ty))
            or any(self._operand_has(operand, state) for operand in rvalue_operands(value))
        )
        for operand in rvalue_operands(value):
            state = _after_use(operand, state)
        if isinstance(value, (mir.Borrow, mir.RawBorrow)) and not value.place.is_indirect:
            may_write = type(value) is mir.RawBorrow or _is_mut(value)
            if may_write and self._in_type(self._body.type_of(value.place)):
                state |= 1 << value.place.local
        if has_it and not place.is_indirect:
            return state | 1 << place.local
        return state if place.projections else state & ~(1 << place.local)

    def place_has(self, place: mir.Place, state: int) -> bool:
        is_possible = place.is_indirect or bool(state >> place.local & 1)
        return is_possible and self._in_type(self._body.type_of(place))

    def _operand_has(self, operand: mir.Operand, state: int) -> bool:
        if not isinstance(operand, mir.Constant):
            return self.place_has(operand.place, state)
        if not self._in_type(operand.ty):
            return False
        return type(operand) is not mir.ConstItem or constant_has(self._qualif, operand.definition)

    def _in_type(self, ty: Ty) -> bool:
        return self._qualif.in_type(ty, self._env)


def _after_use(operand: mir.Operand, state: int) -> int:
    if type(operand) is mir.Move and not operand.place.projections:
        return state & ~(1 << operand.place.local)
    return state


def _non_const_call(call: mir.Call, callee: Ty, context: str) -> Diagnostic:
    if type(callee) is not FnDef:
        return error(None, f"cannot call a function pointer in {context}", call.span)
    name = show_path(callee.definition, callee.args)
    what = _CONSTRUCTS.get(call.origin, f"cannot call non-const function `{name}`")
    span = call.name_span if call.origin == "method" else call.span
    return error("E0015", f"{what} in {context}", span).note(
        f"{context} may call only `const fn`s and the constructors of tuple structs and variants"
    )


def _pointer_to_integer(span: Span, context: str) -> Diagnostic:
    return error(None, f"pointers cannot be cast to integers in {context}", span).note(
        "nothing has an address until the program runs"
    )


def _pointer_comparison(span: Span, context: str) -> Diagnostic:
    return error(None, f"pointers cannot be compared in {context}", span).note(
        "nothing has an address until the program runs"
    )


def _formatting(span: Span, context: str) -> Diagnostic:
    return error("E0015", f"cannot format values in {context}", span).help(
        'give `panic!` a literal message, or `"{}"` and one `&str`'
    )


def _escaping_mutable_borrow(span: Span, context: str) -> Diagnostic:
    message = f"the value of {context} cannot borrow a temporary mutably"
    return error("E0764", message, span, "this temporary would last for the whole program").help(
        "borrow a `static mut` instead"
    )


def _escaping_cell_borrow(span: Span, context: str) -> Diagnostic:
    message = f"the value of {context} cannot borrow a temporary that is interior mutable"
    return error("E0492", message, span, "this temporary would last for the whole program").help(
        "put the value in a `static` of its own, and borrow that"
    )


def _live_drop(ty: Ty, span: Span, dropped_at: Span, context: str) -> Diagnostic:
    message = f"the destructor of `{show(ty)}` cannot be evaluated at compile time"
    diagnostic = error("E0493", message, span, f"{context} cannot run this value's destructor")
    return diagnostic if dropped_at is span else diagnostic.label(dropped_at, "it is dropped here")
