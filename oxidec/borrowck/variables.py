"""What the source says of the variables of a function and its closures, and MIR no longer does."""

from __future__ import annotations

from oxidec.mir.thir_walk import bindings_of, patterns_of, walk
from oxidec.mir.types import field_types, pointee_of
from oxidec.resolve.defs import Def, Local
from oxidec.typeck import thir
from oxidec.typeck.body import thir_body
from oxidec.typeck.traits import param_env
from oxidec.typeck.ty import Ty


class Variables:
    def __init__(self, root: Def) -> None:
        self.declared: dict[Local, thir.BindingPat] = {}
        """Those that the user wrote, unlike the iterator of a `for`."""
        self.without_initializer: set[Local] = set()
        self.patterns: list[thir.Pat] = []
        self.read: set[Local] = set()
        """Named somewhere other than as the target of an assignment."""
        self.assigned: set[Local] = set()
        self.mutated: set[Local] = set()
        """Those that need their `mut`. The check of mutability fills this in."""
        self.bodies = [root]
        for definition in self.bodies:
            body = thir_body(definition)
            self.bodies += body.nested
            self.read.update(each.variable for each in body.captures if each.mode != "value")
            for param in body.params:
                self._declare(param.pattern)
            self._scan(body.value)

    def types_along(self, capture: thir.Capture) -> list[Ty]:
        """The types to which the capture's projections are applied."""
        if not capture.projections:
            return []
        types, env = (
            [self.declared[capture.variable].variable_ty],
            param_env(capture.variable.owner),
        )
        for index in capture.projections[:-1]:
            base = types[-1]
            types.append(pointee_of(base) if index is None else field_types(base, 0, env)[index])
        return types

    def _declare(self, pattern: thir.Pat) -> None:
        self.patterns.append(pattern)
        for binding in bindings_of(pattern):
            self.declared[binding.variable] = binding

    def _scan(self, value: thir.Expr) -> None:
        targets: set[thir.Expr] = set()
        for expr in walk(value):
            if type(expr) is thir.VarRef:
                (self.assigned if expr in targets else self.read).add(expr.variable)
            elif type(expr) is thir.Assign or type(expr) is thir.AssignOp:
                target = expr.place
                while type(target) is thir.Field:
                    target = target.base
                targets.add(target)
            elif type(expr) is thir.Block:
                for statement in expr.statements:
                    if type(statement) is thir.LetStmt:
                        self._let(statement)
            elif type(expr) is thir.Let or (
                type(expr) is thir.Match and expr.origin not in ("for", "?")
            ):
                for pattern in patterns_of(expr):
                    self._declare(pattern)

    def _let(self, let: thir.LetStmt) -> None:
        self._declare(let.pattern)
        if let.value is None:
            self.without_initializer.update(each.variable for each in bindings_of(let.pattern))
