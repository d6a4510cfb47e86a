"""Which symbols refer to which: reachability, recursion, and an order with callees first."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from oxidec.diagnostics.span import Span
from oxidec.pliron_like.core.ir import Op, Symbol
from oxidec.pliron_like.core.location import user_span
from oxidec.pliron_like.dialects import mir


def references(symbol: Symbol) -> list[Symbol]:
    """What `symbol` calls or takes the address of, once for each time that it does."""
    if isinstance(symbol, mir.Global):
        return [relocation.target for relocation in symbol.relocations]
    found: list[Symbol] = []
    for block in symbol.regions[0].blocks:
        for op in block:
            if type(op) is mir.Call:
                found.append(op.callee)
            elif type(op) is mir.AddressOf:
                found.append(op.symbol)
    return found


class CallGraph:
    """The symbols that `roots` reach. Taking a function's address counts as calling it."""

    def __init__(self, roots: Iterable[Symbol]) -> None:
        self.references: dict[Symbol, list[Symbol]] = {}
        self.bottom_up: list[Symbol] = []
        """Each symbol comes after those it refers to, recursion aside."""
        self.recursive: set[Symbol] = set()
        for root in roots:
            if root not in self.references:
                self._find_components(root)

    def functions(self) -> list[mir.Function]:
        """Those with bodies, callees first."""
        return [s for s in self.bottom_up if isinstance(s, mir.Function) and not s.is_external]

    def globals(self) -> list[mir.Global]:
        return [symbol for symbol in self.bottom_up if isinstance(symbol, mir.Global)]

    def _find_components(self, root: Symbol) -> None:
        """Tarjan's algorithm, without recursion. `lowest` has only the symbols still open."""
        unfinished: list[Symbol] = []
        lowest: dict[Symbol, int] = {}
        path: list[tuple[Symbol, int, Iterator[Symbol]]] = []

        def enter(symbol: Symbol) -> None:
            self.references[symbol] = references(symbol)
            lowest[symbol] = len(unfinished)
            path.append((symbol, len(unfinished), iter(self.references[symbol])))
            unfinished.append(symbol)

        enter(root)
        while path:
            symbol, position, targets = path[-1]
            unseen = next((target for target in targets if target not in self.references), None)
            if unseen is not None:
                enter(unseen)
                continue
            path.pop()
            still_open = [lowest[target] for target in self.references[symbol] if target in lowest]
            lowest[symbol] = min([position, *still_open])
            if still_open:
                self.recursive.add(symbol)
            if lowest[symbol] == position:
                while len(unfinished) > position:
                    self.bottom_up.append(unfinished.pop())
                    del lowest[self.bottom_up[-1]]


def ops_with_user_spans(root: mir.Function) -> Iterator[tuple[Op, Span]]:
    """Each op that `root` reaches, with the user's line for it: in the library, that of a call."""
    seen: set[Symbol] = {root}
    pending: list[tuple[Symbol, Span]] = [(root, user_span(root.location))]
    for symbol, call_site in pending:
        reached: list[tuple[Symbol, Span]] = []
        if isinstance(symbol, mir.Global):
            reached = [(target, call_site) for target in references(symbol)]
        for op in symbol.regions[0].ops() if symbol.regions else ():
            span = user_span(op.location)
            span = call_site if span.file.is_library else span
            yield op, span
            if isinstance(op, (mir.Call, mir.AddressOf)):
                reached.append((op.callee if isinstance(op, mir.Call) else op.symbol, span))
        for target, span in reached:
            if target not in seen:
                seen.add(target)
                pending.append((target, span))
