"""Finds the slots whose every use is a plain access at a known offset."""

from __future__ import annotations

from oxidec.pliron_like.core.ir import Op
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import Constant, User, Value
from oxidec.pliron_like.dialects import mir
from oxidec.support.node import Node

LARGEST_SPLIT_COPY = 256
"""A slot that takes part in a longer copy or fill stays in memory, for LLVM to judge."""


class Access(Node):
    """`op` touches bytes `start` to `end`. Only loads and stores have a `type`."""

    op: Op
    start: int
    end: int
    type: Type | None
    is_write: bool


class SlotUses(Node):
    slot: mir.Slot
    accesses: list[Access]
    offsets: list[mir.Offset]


def slot_uses(slot: mir.Slot) -> SlotUses | None:
    """`None` if the address escapes, is indexed by a variable or goes out of bounds."""
    uses = SlotUses(slot, [], [])
    pending = [(slot.address, 0)]
    for address, start in pending:
        for user, count in address.users.items():
            if type(user) is mir.Offset and isinstance(user.index, Constant):
                uses.offsets.append(user)
                pending.append((user.address, start + user.index.signed * user.scale))
                continue
            access = _access(user, address, start) if count == 1 else None
            if access is None or start < 0 or access.end > slot.size:
                return None
            uses.accesses.append(access)
    return uses


def _access(user: User, address: Value, start: int) -> Access | None:
    if type(user) is mir.Load and not user.volatile:
        return Access(user, start, start + user.type.size, user.type, False)
    if type(user) is mir.Store and not user.volatile and user.operands[0] is address:
        stored = user.operands[1].type
        return Access(user, start, start + stored.size, stored, True)
    if isinstance(user, (mir.Copy, mir.Fill)):
        size = user.size
        is_known = isinstance(user, mir.Copy) or isinstance(user.byte, Constant)
        if is_known and isinstance(size, Constant) and 0 < size.bits <= LARGEST_SPLIT_COPY:
            return Access(user, start, start + size.bits, None, user.destination is address)
    return None
