"""Checks that IR is well formed. A failure is a bug in the compiler, never the user's."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.fields import TERMINATOR, Role
from oxidec.pliron_like.core.ir import Block, Module, Op, Region, Symbol
from oxidec.pliron_like.core.printer import print_op
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import BlockArgument, Constant, Undefined, User, Value

_PROBLEMS_SHOWN = 5


class InvalidIR(Exception):
    pass


def verify(module: Module) -> None:
    for symbol in module.symbols.values():
        problems = list(_op_problems(symbol, module))
        if problems:
            lines = [f"{op.op_name} at {op.location}: {text}" for op, text in problems]
            listed = "\n".join(lines[:_PROBLEMS_SHOWN])
            raise InvalidIR(f"{listed}\n{print_op(symbol, locations=False)}")


def _op_problems(op: Op, module: Module) -> Iterator[tuple[Op, str]]:
    if problem := _count_problem(op) or _type_problem(op) or op.problem():
        yield op, problem
    for field in op.declared_attributes:
        named = getattr(op, field.name)
        if isinstance(named, Symbol) and module.symbols.get(named.name) is not named:
            yield op, f"`{named.name}` is not in the module"
    for region in op.regions:
        if region.blocks:
            yield from _region_problems(region, module)


def _count_problem(op: Op) -> str | None:
    parts: dict[Role, Sequence[object]] = {
        "operand": op.operands,
        "result": op.results,
        "edge": op.edges,
    }
    for role, given in parts.items():
        declared = [field.is_variadic for field in op.declared if field.role == role]
        fixed = declared.count(False)
        if len(given) < fixed or (len(given) > fixed and not any(declared)):
            return f"has {len(given)} {role}s"
    return None


def _type_problem(op: Op) -> str | None:
    for field in op.declared:
        if field.role not in ("operand", "result"):
            continue
        wanted: Any = getattr(op, field.like) if field.like else field.accepts
        if field.is_variadic:
            types = tuple(value.type for value in getattr(op, field.name))
            if wanted is not None and types != tuple(wanted):
                return f"`{field.name}` are {types}, not {wanted}"
            continue
        wanted = wanted.type if isinstance(wanted, Value) else wanted
        type: Type = getattr(op, field.name).type
        if wanted not in (None, type, type.kind):
            return f"`{field.name}` is {type}, not {wanted}"
    for edge in op.edges:
        if [value.type for value in edge.operands] != [a.type for a in edge.target.arguments]:
            return "an edge does not pass what its target takes"
    return None


def _region_problems(region: Region, module: Module) -> Iterator[tuple[Op, str]]:
    members = set(region.blocks)
    for block in region.blocks:
        if not block.is_terminated:
            yield region.owner, "a block has no terminator"
            return
        if any(target not in members for target in block.successors()):
            yield block.terminator, "leads out of its region"
            return
    if region.entry.incoming:
        yield region.owner, "an edge leads to the entry block"
    dominators = Dominators(region)
    seen: set[Op] = set()
    for block in dominators.order:
        for op in block:
            yield from _op_problems(op, module)
            if op.traits & TERMINATOR and op is not block.last:
                yield op, "a terminator is not the last of its block"
            for user in (op, *op.edges):
                if problem := _use_problem(user, block, seen, dominators):
                    yield op, problem
            seen.add(op)


def _use_problem(user: User, block: Block, seen: set[Op], dominators: Dominators) -> str | None:
    for value in user.operands:
        if isinstance(value, (Constant, Undefined)):
            continue
        if user not in value.users:
            return "is missing from an operand's users"
        producer = value.producer
        home = producer.block if producer else None
        if isinstance(value, BlockArgument):
            home = value.block
        if home is None or (isinstance(value, BlockArgument) and value not in home.arguments):
            return "uses a value that was erased"
        if home.region is not block.region and _encloses(home.region, block.region):
            continue
        is_earlier = home in dominators.number and (producer is None or producer in seen)
        if not is_earlier or not dominators.dominates(home, block):
            return "uses a value that does not dominate it"
    return None


def _encloses(outer: Region, inner: Region) -> bool:
    block = inner.owner.block
    return block is not None and (block.region is outer or _encloses(outer, block.region))
