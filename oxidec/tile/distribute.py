"""Replaces each tile op by one thread's share of it. Scalar code stays, and every thread runs it.

Since scalars are the same in all of a team's threads, so is control flow, and a barrier may stand
anywhere.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from oxidec.pliron_like.analysis.loops import LoopForest
from oxidec.pliron_like.core.dominators import Dominators
from oxidec.pliron_like.core.ir import Block, Op
from oxidec.pliron_like.core.values import Value, constant
from oxidec.pliron_like.dialects import cf, gpu, mir, tile
from oxidec.tile import access, combine, views
from oxidec.tile.assign import Homes
from oxidec.tile.assumptions import Assumptions
from oxidec.tile.emit.machine import Machine
from oxidec.tile.emit.ptx import HopperMachine
from oxidec.tile.emit.scalars import word
from oxidec.tile.hazards import Hazards
from oxidec.tile.layout import Fragment, Layout, axis_masks, bits_of, register_mask, subsets
from oxidec.tile.loops import split_edge
from oxidec.tile.mma import warp, warpgroup
from oxidec.tile.mma.operands import Operand, Staged, stage, takes_registers
from oxidec.tile.mma.plan import SIDES, Product, Side
from oxidec.tile.pipeline.roles import Fetch, Finish
from oxidec.tile.pipeline.turns import EndTurn
from oxidec.tile.prologue import Prologue
from oxidec.tile.registers import Registers, call


class Distributor:
    def __init__(
        self,
        m: Machine,
        kernel: gpu.Kernel,
        prologue: Prologue,
        assumptions: Assumptions,
        products: Mapping[tile.Mma, Product],
    ) -> None:
        _add_preheaders(kernel)
        self._m, self._prologue, self._assumptions = m, prologue, assumptions
        self._products, self._turns = products, prologue.turns
        self._rings = prologue.rings
        self._hazards = Hazards(kernel)
        self._homes = Homes(kernel, prologue.team.size, assumptions, lambda op: products[op].layout)
        self._registers = Registers(m, kernel)
        self._staged: dict[Value, Staged] = {}
        self._rules: dict[type[Op], Callable[[Any], Fragment | Value | None]] = {
            tile.BlockId: lambda op: prologue.block_ids[op.axis],
            tile.BlockCount: lambda op: prologue.grid[op.axis],
            tile.MultipleOf: lambda op: None,
            tile.Element: self._element,
            tile.Extract: self._extract,
            tile.Reduce: self._combine,
            tile.Scan: self._combine,
            tile.Map: self._at_home,
            mir.Select: self._at_home,
            tile.Load: self._load,
            tile.Gather: self._gather,
            tile.Store: self._store,
            tile.Scatter: self._store,
            tile.AtomicUpdate: self._update,
            tile.CompareExchange: self._update,
            tile.Mma: self._multiply,
            gpu.Printf: self._print,
            Fetch: self._fetch,
            Finish: self._finish,
            EndTurn: lambda op: self._turns.end() if self._turns else None,
        }

    def run(self) -> None:
        m, made = self._m, self._registers.made
        blocks = {block: list(block) for block in self._registers.dominators.order}
        tiles = {block: [*filter(tile.is_tile, block.arguments)] for block in blocks}
        for block, arguments in tiles.items():
            made.update((value, self._add_arguments(block, value)) for value in arguments)
        needs_barrier = self._hazards.following_conflicts(barriers=True)
        for block, ops in blocks.items():
            self._registers.block, m.team = block, self._prologue.team_in(block)
            for op in ops:
                if op in needs_barrier:
                    m.move_before(op)
                    m.sync()
                self._lower(op)
        for op in (op for ops in blocks.values() for op in ops if _is_replaced(op)):
            op.replace_with([op.source]) if isinstance(op, tile.MultipleOf) else op.erase()
        for block in (block for block in blocks if tiles[block]):
            block.keep_arguments([n for n, v in enumerate(block.arguments) if not tile.is_tile(v)])

    def _add_arguments(self, block: Block, value: Value) -> Fragment:
        type, layout = tile.type_of(value), self._homes.any_for(value)
        offsets = subsets(register_mask(layout, type.count))
        return Fragment(layout, {offset: block.add_argument(type.element) for offset in offsets})

    def _lower(self, op: Op) -> None:
        rule = self._rules.get(type(op)) if _is_replaced(op) else None
        if rule or op.edges:
            self._m.move_before(op)
        result = rule(op) if rule else None
        if isinstance(result, Fragment):
            self._registers.made[op.results[0]] = result
        elif result is not None:
            op.results[0].replace_with(result)
        for edge in op.edges:
            for passed, argument in list(zip(edge.operands, edge.target.arguments, strict=False)):
                if tile.is_tile(passed):
                    wanted = self._registers.made[argument]
                    values = self._registers.of(passed, wanted.layout).values
                    for offset in wanted.values:
                        edge.append_operand(values[offset])
        if isinstance(op, cf.Return):
            self._prologue.before_leaving(op)

    def _anywhere(self, value: Value) -> Fragment:
        return self._registers.of(value, self._homes.any_for(value))

    def _at_home(self, op: Op) -> Fragment | None:
        home = self._homes.of(op.results[0])
        return self._registers.compute(op, home) if home else None

    def _element(self, op: tile.Element) -> Value:
        bits = bits_of(tile.type_of(op.source).count - 1)
        choices = {bit: self._m.has_bit(op.position, bit) for bit in bits}
        return combine.pick(self._m, self._anywhere(op.source), choices).values[0]

    def _extract(self, op: tile.Extract) -> Fragment:
        kept, choices = views.result_bits(op), {}
        for mask, index in zip(axis_masks(tile.type_of(op.source).shape), op.indices, strict=True):
            for n, bit in enumerate(bits_of(mask & ~sum(kept))):
                choices[bit] = self._m.has_bit(index, 1 << n)
        return combine.pick(self._m, self._anywhere(op.source), choices).renamed(kept)

    def _combine(self, op: tile.Reduce | tile.Scan) -> Fragment:
        m, source, axis = self._m, self._anywhere(op.source), views.combined_mask(op)

        def function(earlier: Value, later: Value) -> Value:
            return m.reinterpret(call(m, op.function, [earlier, later, *op.captures]), earlier.type)

        if isinstance(op, tile.Scan):
            return combine.scan(m, source, axis, function, op.is_reversed)
        reduced = combine.reduce(m, source, axis, function, in_order=not op.is_commutative)
        return reduced.renamed(views.result_bits(op))

    def _pieces(self, op: tile.Access, layout: Layout) -> Iterator[access.Piece]:
        if isinstance(op, tile.ViewAccess):
            return access.view_pieces(self._m, op, layout, self._assumptions)
        addresses, mask = (self._registers.of(value, layout) for value in op.operands[:2])
        return access.pointer_pieces(self._m, addresses, mask)

    def _load(self, op: tile.Load) -> Fragment | None:
        if self._rings and (feed := self._rings.pipeline.feeds.get(op.value)):
            self._staged[op.value] = self._rings.take(feed)
            return None
        layout, padding = self._homes.any_for(op.value), constant(op.type.element, op.padding)
        return self._read(op, access.filled(layout, register_mask(layout, op.type.count), padding))

    def _gather(self, op: tile.Gather) -> Fragment:
        return self._read(op, self._registers.of(op.otherwise, self._homes.any_for(op.value)))

    def _read(self, op: tile.Access, padding: Fragment) -> Fragment:
        pieces = self._pieces(op, padding.layout)
        return access.load(self._m, op, pieces, padding, self._hazards.reads_fixed_memory(op))

    def _store(self, op: tile.Store | tile.Scatter) -> None:
        source = self._registers.of(op.value, self._homes.for_store(op))
        access.store(self._m, op, self._pieces(op, source.layout), source)

    def _update(self, op: tile.AtomicUpdate | tile.CompareExchange) -> Fragment:
        layout = self._homes.any_for(op.old)
        operands = [self._registers.of(value, layout) for value in op.operands[2:]]
        return access.update(self._m, op, self._pieces(op, layout), operands)

    def _print(self, op: gpu.Printf) -> Value:
        m = self._m

        def print_it() -> Sequence[Value]:
            m.emit(op.copy(list(op.operands)))
            return []

        m.choose(m.compare("eq", m.team.thread, 0), [], print_it)
        return word(len(op.operands))

    def _fetch(self, op: Fetch) -> None:
        assert self._rings is not None
        self._rings.fill(op, self._assumptions)

    def _operand(self, product: Product, side: Side) -> Operand:
        value = getattr(product.op, side)
        loaded, bits = views.underlying(value)
        if staged := self._staged.get(loaded):
            return Staged(staged.address, staged.element, staged.placement.seen_through(bits))
        if takes_registers(product, side):
            wanted = product.operand_layout(side)
            # A left operand that a loop does not change is brought into registers ahead of it.
            is_kept = side == "lhs" and self._registers.is_invariant(value)
            if self._homes.of(value) in (None, wanted) or is_kept:
                return self._registers.of(value, wanted)
        return self._anywhere(value)

    def _multiply(self, op: tile.Mma) -> Fragment:
        m, product = self._m, self._products[op]
        sums = self._registers.of(op.addend, product.layout)
        operands = stage(m, product, [self._operand(product, side) for side in SIDES])
        is_running = self._rings is not None and product in self._rings.pipeline.overlapped
        is_running &= self._homes.of(op.addend) == product.layout
        if product.unit == "warpgroup":
            assert isinstance(m, HopperMachine)
            if self._turns:
                self._turns.before(product)
            hand_over = self._turns.once_issued if self._turns else None
            sums = warpgroup.by_warpgroups(m, product, operands, sums, not is_running, hand_over)
        else:
            by_unit = warp.by_warps if product.unit == "warp" else warp.by_threads
            sums = by_unit(m, product, operands, sums)
        if self._rings:
            self._rings.after(product, is_running)
        return sums

    def _finish(self, op: Finish) -> Fragment:
        assert isinstance(self._m, HopperMachine) and self._rings
        sums = warpgroup.finish(self._m, self._anywhere(op.sums))
        self._rings.after_finish(op.product)
        return sums


def _is_replaced(op: Op) -> bool:
    is_tile_select = isinstance(op, mir.Select) and tile.is_tile(op.value)
    return is_tile_select or isinstance(op, (tile.TileOp, gpu.Printf))


def _add_preheaders(kernel: gpu.Kernel) -> None:
    """So that what is moved out of a loop runs only on the way into it."""
    for loop in LoopForest(Dominators(kernel.body)).loops:
        for edge in list(loop.header.incoming):
            if edge not in loop.back_edges and len(edge.owner.edges) > 1:
                split_edge(edge)
