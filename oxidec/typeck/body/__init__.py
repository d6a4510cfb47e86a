"""Type inference of bodies, from resolved AST to THIR.

Each body is inferred once, against signatures and bounds alone. A closure or inline constant is
inferred with the function or constant around it. Nothing here knows of MIR or of lifetimes.
"""

from __future__ import annotations

from oxidec.resolve.defs import Def
from oxidec.typeck import thir
from oxidec.typeck.body.root import erroneous_body, infer_root
from oxidec.typeck.collect import typeck_root
from oxidec.typeck.query import providers, query
from oxidec.typeck.ty import ERROR, Ty

__all__ = ["hidden_type", "thir_body"]

_bodies_in = query(infer_root)


def thir_body(definition: Def) -> thir.Body:
    """The body of a function, constant, static, anonymous or inline constant, or closure."""
    return _bodies_in(typeck_root(definition)).get(definition) or erroneous_body(definition)


def hidden_type(opaque: Def) -> Ty:
    """The type that an `impl Trait` in a return type stands for."""
    function = next(each for each in opaque.ancestors() if each.kind is not opaque.kind)
    return thir_body(function).hidden_types.get(opaque, ERROR)


providers.hidden_type = hidden_type
