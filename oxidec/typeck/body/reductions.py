"""The shape of a tile reduction, where nothing else chooses it.

An annotation may give the result any shape with the right number of elements, so the signature
leaves it free. As with an integer literal, the natural one is taken only at the end.
"""

from __future__ import annotations

from oxidec.typeck import thir
from oxidec.typeck.body.context import FnCtxt
from oxidec.typeck.ty import Adt, Infer, ValueArray


def default_reduced_shape(fcx: FnCtxt, call: thir.Call) -> None:
    """For a `#[reduces_axis]` function, whose first arguments are the tile and the axis."""
    if len(call.args) < 2 or not isinstance(axis := call.args[1], thir.Literal):
        return
    source, result = fcx.resolve(call.args[0].ty), fcx.resolve(call.ty)
    if type(source) is not Adt or type(result) is not Adt:
        return
    if type(shape := source.args[-1]) is ValueArray and type(result.args[-1]) is Infer:
        kept = [extent for k, extent in enumerate(shape.args) if k != axis.value]
        fcx.unify(result.args[-1], ValueArray.make(None, tuple(kept)))
