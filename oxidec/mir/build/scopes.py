"""Scopes, and the drops that run when control leaves them.

A scope lists what to release, and releases it in reverse. A drop may be scheduled for a local that
turns out to be moved or never initialised: elaboration sorts that out. A temporary belongs to the
innermost scope that *ends temporaries*, such as a statement, a condition or a match arm.

Early exits to one place share their cleanup: each scope remembers the blocks that it last built for
that exit and adds only what was scheduled since, so `n` returns past `n` variables cost `O(n)`.
"""

from __future__ import annotations

from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.build.cfg import Cfg
from oxidec.support.node import Node


class Exit(Node):
    """A jump to `block`, which lies inside the outermost `depth` scopes and no others."""

    depth: int
    block: int


class Scope(Node):
    span: Span
    outer_temporaries: Scope | None
    releases: list[tuple[int, bool]]
    """A local, and whether to drop its value or else to end its storage."""
    cleanups: dict[int, tuple[int, int]]
    """By the block that a cleanup goes on to: how many releases it covers, and its first block."""


class Scopes:
    def __init__(self, cfg: Cfg, span: Span) -> None:
        self._cfg = cfg
        self.temporaries = Scope(span, None, [], {})
        self._stack = [self.temporaries]

    @property
    def innermost(self) -> Scope:
        return self._stack[-1]

    @property
    def depth(self) -> int:
        return len(self._stack)

    def enter(self, span: Span, ends_temporaries: bool = True) -> Scope:
        scope = Scope(span, self.temporaries, [], {})
        self._stack.append(scope)
        if ends_temporaries:
            self.temporaries = scope
        return scope

    def leave(self) -> None:
        """Leaves the innermost scope at its end."""
        scope = self.discard()
        if scope.releases:
            self._release(scope, 0)

    def discard(self) -> Scope:
        """Forgets the innermost scope, whose contents have gone elsewhere."""
        scope = self._stack.pop()
        self.temporaries = scope.outer_temporaries or scope
        return scope

    def new_exit(self) -> Exit:
        """A way out of every scope that is entered from now on."""
        return Exit(self.depth, self._cfg.new_block())

    def cleanup_for(self, way_out: Exit) -> int:
        """A block that releases all that lies between here and `way_out`, and then goes there."""
        cfg, start = self._cfg, way_out.block
        for scope in self._stack[way_out.depth :]:
            if not scope.releases:
                continue
            covered, first = scope.cleanups.get(start, (0, start))
            if covered < len(scope.releases):
                resume_at, older = cfg.current, first
                first = cfg.current = cfg.new_block()
                self._release(scope, covered)
                cfg.goto(scope.span, older, resume_at)
                scope.cleanups[start] = (len(scope.releases), first)
            start = first
        return start

    def _release(self, scope: Scope, skipped: int) -> None:
        end = scope.span.last_character()
        for local, is_value in reversed(scope.releases[skipped:]):
            if is_value:
                self._cfg.drop(end, mir.Place(local))
            else:
                self._cfg.push(mir.StorageDead(end, local))
