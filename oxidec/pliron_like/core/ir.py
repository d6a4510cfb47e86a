"""Ops, the blocks that hold them, the edges between blocks, regions and modules.

An op holds its operands and edges only while it stands in a block, so one that is built and then
dropped leaves no trace. A region's first block is its entry; the order of the rest means nothing.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, ClassVar, TypeVar, dataclass_transform

from oxidec.diagnostics.span import NO_SPAN
from oxidec.pliron_like.core import fields
from oxidec.pliron_like.core.fields import CONVERGENT, PURE, READS, REQUIRED, TERMINATOR, Field
from oxidec.pliron_like.core.location import Location
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import BlockArgument, User, Value

OPS_BY_NAME: dict[str, type[Op]] = {}
_LIST_OF_ROLE = {"operand": "operands", "edge": "edges", "result": "results", "region": "regions"}


def _accessor(field: Field, position: int) -> property:
    owner = _LIST_OF_ROLE[field.role]
    index = slice(position, None) if field.is_variadic else position
    return property(lambda op: getattr(op, owner)[index])


@dataclass_transform(
    eq_default=False,
    field_specifiers=(
        fields.operand,
        fields.operands,
        fields.attribute,
        fields.edge,
        fields.edges,
        fields.result,
        fields.results,
        fields.region,
    ),
)
class Op(User):
    """See `fields` for how to declare one. Attributes may be assigned; operands may not."""

    op_name: ClassVar[str] = ""
    traits: ClassVar[int] = 0
    declared: ClassVar[tuple[Field, ...]] = ()
    declared_attributes: ClassVar[tuple[Field, ...]] = ()
    _inputs: ClassVar[tuple[Field, ...]] = ()
    _outputs: ClassVar[tuple[Field, ...]] = ()

    block: Block | None = None
    previous: Op | None = None
    next: Op | None = None
    location: Location = NO_SPAN
    results: Sequence[Value] = ()
    edges: Sequence[Edge] = ()
    regions: Sequence[Region] = ()

    def __init_subclass__(cls, name: str = "", traits: int = 0) -> None:
        cls.traits |= traits
        if name:
            cls.op_name = name
            OPS_BY_NAME[name] = cls
        for field_name, field in list(vars(cls).items()):
            if isinstance(field, Field):
                field.name = field_name
                if field.role == "attribute":
                    delattr(cls, field_name)
                else:
                    position = sum(other.role == field.role for other in cls.declared)
                    setattr(cls, field_name, _accessor(field, position))
                cls.declared += (field,)
        cls.declared_attributes = tuple(f for f in cls.declared if f.role == "attribute")
        cls._outputs = tuple(f for f in cls.declared if f.role in ("result", "region"))
        cls._inputs = tuple(f for f in cls.declared if f not in cls._outputs)

    def __init__(self, *given: Any, **named: Any) -> None:
        if named or len(given) != len(self._inputs):
            given = self._with_defaults(given, named)
        self.operands = operands = []
        for field, part in zip(self._inputs, given, strict=True):
            if field.role == "attribute":
                setattr(self, field.name, part)
            elif field.role == "edge":
                self.edges = [*self.edges, *(part if field.is_variadic else (part,))]
            elif field.is_variadic:
                operands += part
            else:
                operands.append(part)
        for field in self._outputs:
            if field.role == "region":
                self.regions = [*self.regions, Region(self)]
                continue
            source: Any = getattr(self, field.like) if field.like else field.accepts
            if field.is_variadic:
                self.results = [*self.results, *[Value(type, self) for type in source]]
            else:
                value = Value(source if isinstance(source, Type) else source.type, self)
                self.results = [*self.results, value]

    def _with_defaults(self, given: tuple[Any, ...], named: dict[str, Any]) -> tuple[Any, ...]:
        rest = [named.pop(field.name, field.default) for field in self._inputs[len(given) :]]
        if named or REQUIRED in rest:
            raise TypeError(f"{self.op_name} takes {[field.name for field in self._inputs]}")
        return (*given, *rest)

    def is_removable(self) -> bool:
        """Whether nothing is lost by dropping this op, given that its results are unused."""
        return bool(self.traits & (PURE | READS))

    def is_convergent(self) -> bool:
        return bool(self.traits & CONVERGENT)

    def problem(self) -> str | None:
        """What is wrong with this op, beyond what its declaration lets the verifier see."""
        return None

    def copy(self, operands: list[Value], edges: Sequence[Edge] = ()) -> Op:
        """An op like this one, in no block yet, with new results and empty regions."""
        twin = object.__new__(type(self))
        twin.operands = operands
        twin.location = self.location
        for field in self.declared_attributes:
            setattr(twin, field.name, getattr(self, field.name))
        if self.results:
            twin.results = [Value(value.type, twin) for value in self.results]
        if edges:
            twin.edges = edges
        if self.regions:
            twin.regions = [Region(twin) for _ in self.regions]
        return twin

    def erase(self) -> None:
        """Takes this op out of its block. Its results must end up unused."""
        block = self.block
        assert block is not None
        if self.previous is None:
            block.first = self.next
        else:
            self.previous.next = self.next
        if self.next is None:
            block.last = self.previous
        else:
            self.next.previous = self.previous
        self.block = None
        self.release_operands()
        for edge in self.edges:
            edge.release_operands()
            del edge.target.incoming[edge]
        for region in self.regions:
            for inner in region.blocks:
                inner.clear()

    def replace_with(self, values: Sequence[Value]) -> None:
        for old, new in zip(self.results, values, strict=True):
            old.replace_with(new)
        self.erase()

    def __repr__(self) -> str:
        return f"<{self.op_name} at {self.location}>"


class Edge(User):
    """A way from a terminator to a block. Its operands become the block's arguments."""

    __slots__ = ("owner", "target")
    owner: Op

    def __init__(self, target: Block, operands: Iterable[Value] = ()) -> None:
        self.target = target
        self.operands = list(operands)

    @property
    def source(self) -> Block:
        assert self.owner.block is not None
        return self.owner.block

    def redirect(self, target: Block, operands: list[Value]) -> None:
        del self.target.incoming[self]
        self.target = target
        target.incoming[self] = None
        self.set_operands(operands)


class Block:
    """Ops in order, the last a terminator. While iterating, the current op may be erased."""

    __slots__ = ("arguments", "first", "incoming", "last", "region")

    def __init__(self, region: Region) -> None:
        self.region = region
        self.arguments: list[BlockArgument] = []
        self.incoming: dict[Edge, None] = {}
        self.first: Op | None = None
        self.last: Op | None = None

    def __iter__(self) -> Iterator[Op]:
        op = self.first
        while op is not None:
            if op.block is not None:
                yield op
            op = op.next

    @property
    def terminator(self) -> Op:
        assert self.last is not None
        return self.last

    @property
    def is_terminated(self) -> bool:
        return self.last is not None and bool(self.last.traits & TERMINATOR)

    def successors(self) -> list[Block]:
        return [edge.target for edge in self.terminator.edges]

    def predecessors(self) -> list[Block]:
        return [edge.source for edge in self.incoming]

    def add_argument(self, type: Type) -> BlockArgument:
        argument = BlockArgument(type, self)
        self.arguments.append(argument)
        return argument

    def keep_arguments(self, positions: Sequence[int]) -> None:
        """Drops the other arguments, and what each incoming edge passes for them."""
        self.arguments = [self.arguments[position] for position in positions]
        for edge in self.incoming:
            edge.set_operands([edge.operands[position] for position in positions])

    def insert(self, op: Op, before: Op | None = None) -> None:
        """Puts `op` ahead of `before`, or else at the end."""
        op.block = self
        op.next = before
        op.previous = previous = self.last if before is None else before.previous
        if previous is None:
            self.first = op
        else:
            previous.next = op
        if before is None:
            self.last = op
        else:
            before.previous = op
        op.hold_operands()
        for edge in op.edges:
            edge.owner = op
            edge.hold_operands()
            edge.target.incoming[edge] = None

    def take_tail(self, start: Op) -> None:
        """Moves `start`, and all that follows it in another block, to the end of this one."""
        source = start.block
        assert source is not None
        last, source.last = source.last, start.previous
        if start.previous is None:
            source.first = None
        else:
            start.previous.next = None
        start.previous = self.last
        if self.last is None:
            self.first = start
        else:
            self.last.next = start
        self.last = last
        op: Op | None = start
        while op is not None:
            op.block = self
            op = op.next

    def clear(self) -> None:
        while self.last is not None:
            self.last.erase()


class Region:
    __slots__ = ("blocks", "owner")

    def __init__(self, owner: Op) -> None:
        self.owner = owner
        self.blocks: list[Block] = []

    @property
    def entry(self) -> Block:
        return self.blocks[0]

    def add_block(self, argument_types: Iterable[Type] = ()) -> Block:
        block = Block(self)
        for type in argument_types:
            block.add_argument(type)
        self.blocks.append(block)
        return block

    def ops(self) -> Iterator[Op]:
        """Every op, those of nested regions included. The current one may be erased."""
        for block in self.blocks:
            for op in block:
                yield op
                for region in op.regions:
                    yield from region.ops()


class Symbol(Op):
    """An op at the top of a module, which others name in their attributes."""

    name: str = fields.attribute()

    def is_root(self) -> bool:
        """Whether the outside can name it, so that it must stay and must keep its name."""
        return False


S = TypeVar("S", bound=Symbol)


class Module:
    def __init__(self) -> None:
        self.symbols: dict[str, Symbol] = {}
        self._clashes = 0

    def add(self, symbol: S) -> S:
        """Any text will do for a name. Of two symbols with one name, a root keeps it."""
        holder = self.symbols.get(symbol.name)
        if holder is not None:
            renamed = holder if symbol.is_root() and not holder.is_root() else symbol
            wanted = renamed.name
            while renamed.name in self.symbols:
                self._clashes += 1
                renamed.name = f"{wanted}_{self._clashes}"
            self.symbols[holder.name] = holder
        self.symbols[symbol.name] = symbol
        return symbol

    def all(self, kind: type[S]) -> list[S]:
        return [symbol for symbol in self.symbols.values() if isinstance(symbol, kind)]
