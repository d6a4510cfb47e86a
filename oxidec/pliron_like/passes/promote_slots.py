"""Turns scalar slots into SSA values, with block arguments where their stores meet.

Arguments go on the iterated dominance frontier of the stores, wherever the slot is live. Every
block must be reachable.
"""

from __future__ import annotations

from collections.abc import Container

from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Edge, Op
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import User, Value, undefined
from oxidec.pliron_like.dialects import mir


class _Variable:
    def __init__(self, slot: mir.Slot, type: Type) -> None:
        self.slot = slot
        self.type = type
        self.current: Value = undefined(type)
        self.stored_in: dict[Block, None] = {}
        self.read_first_in: dict[Block, None] = {}

    def has_one_value(self, dominators: Dominators) -> bool:
        """Whether one block stores, and comes before every read."""
        if len(self.stored_in) != 1:
            return not self.stored_in
        (home,) = self.stored_in
        return all(b is not home and dominators.dominates(home, b) for b in self.read_first_in)

    def live_blocks(self) -> set[Block]:
        """Those at whose start the value may yet be read."""
        pending = list(self.read_first_in)
        live = set(pending)
        for block in pending:
            for source in block.predecessors():
                if source not in live and source not in self.stored_in:
                    live.add(source)
                    pending.append(source)
        return live


def promote_slots(function: mir.Function) -> bool:
    variables: dict[Value, _Variable] = {}
    for op in function.body.entry:
        if type(op) is mir.Slot and (held := _scalar_held(op)) is not None:
            variables[op.address] = _Variable(op, held)
    if not variables:
        return False
    dominators = Dominators(function.body)
    accesses = _gather_accesses(dominators, variables)
    arguments = _place_arguments(dominators, list(variables.values()))
    _rename(dominators, accesses, arguments)
    for variable in variables.values():
        variable.slot.erase()
    return True


def _scalar_held(slot: mir.Slot) -> Type | None:
    """The one type as which the slot is loaded and stored, if that is all that is done with it."""
    held = None
    for user in slot.address.users:
        if type(user) is mir.Load and not user.volatile:
            accessed = user.type
        elif type(user) is mir.Store and not user.volatile and user.operands[1] is not slot.address:
            accessed = user.operands[1].type
        else:
            return None
        if held is not None and accessed is not held:
            return None
        held = accessed
    return held


Accesses = dict[Block, list[tuple[Op, _Variable]]]


def _gather_accesses(dominators: Dominators, variables: dict[Value, _Variable]) -> Accesses:
    accesses: Accesses = {}
    for block in dominators.order:
        found = accesses[block] = []
        for op in block:
            if type(op) in (mir.Load, mir.Store) and (variable := variables.get(op.operands[0])):
                found.append((op, variable))
                if type(op) is mir.Store:
                    variable.stored_in[block] = None
                elif block not in variable.stored_in:
                    variable.read_first_in[block] = None
    return accesses


def _place_arguments(
    dominators: Dominators, variables: list[_Variable]
) -> dict[Block, list[tuple[_Variable, Value]]]:
    needy = [v for v in variables if v.read_first_in and not v.has_one_value(dominators)]
    frontiers = dominators.frontiers() if needy else {}
    arguments: dict[Block, list[tuple[_Variable, Value]]] = {}
    for variable in needy:
        pending = list(variable.stored_in)
        unplaced = variable.live_blocks()
        for block in pending:
            for join in frontiers[block]:
                if join in unplaced:
                    unplaced.remove(join)
                    pending.append(join)
                    argument = join.add_argument(variable.type)
                    arguments.setdefault(join, []).append((variable, argument))
    return arguments


def _rename(
    dominators: Dominators,
    accesses: Accesses,
    arguments: dict[Block, list[tuple[_Variable, Value]]],
) -> None:
    undo: list[tuple[_Variable, Value]] = []
    open_blocks: list[tuple[Block, int]] = []
    for block in dominators.preorder():
        parent = dominators.parent(block)
        while open_blocks and open_blocks[-1][0] is not parent:
            _, height = open_blocks.pop()
            while len(undo) > height:
                variable, earlier = undo.pop()
                variable.current = earlier
        open_blocks.append((block, len(undo)))
        for variable, argument in arguments.get(block, ()):
            undo.append((variable, variable.current))
            variable.current = argument
        for op, variable in accesses[block]:
            if type(op) is mir.Load:
                op.results[0].replace_with(variable.current)
            else:
                undo.append((variable, variable.current))
                variable.current = op.operands[1]
            op.erase()
        for edge in block.terminator.edges:
            for variable, _ in arguments.get(edge.target, ()):
                edge.append_operand(variable.current)


def op_of(user: User) -> Op:
    op = user.owner if isinstance(user, Edge) else user
    assert isinstance(op, Op)
    return op


def demote(value: Value, home: Block, inside: Container[Block | None]) -> Value | None:
    """Makes the users that are not `inside` read `value` from a slot, if there are any.

    A pass may then copy or bypass `home`, the block that defines it, and promote the slot again.
    """
    outside = [user for user in value.users if op_of(user).block not in inside]
    if not outside:
        return None
    builder = mir.FunctionBuilder.before(home.terminator)
    slot = builder.slot(value.type.size, value.type.size)
    builder.store(slot, value)
    for user in outside:
        loaded = mir.FunctionBuilder.before(op_of(user)).load(value.type, slot)
        user.set_operands([loaded if operand is value else operand for operand in user.operands])
    return slot
