"""Calls of `#[instruction]` functions and of functions declared in `extern` blocks.

Both take and give scalars only, so arrays, tuples and structs are passed field by field.
"""

from __future__ import annotations

from collections.abc import Sequence

from oxidec.lowering import values
from oxidec.lowering.frame import Frame
from oxidec.lowering.shapes import Shape, flat_scalars
from oxidec.lowering.values import Data, Scalars
from oxidec.mir.instance import Instance
from oxidec.parser.ast import MetaItem
from oxidec.parser.literals import single_literal
from oxidec.parser.tokens import Token, TokenTree, unwrapped
from oxidec.pliron_like.core.types import Type
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu
from oxidec.resolve.defs import Def
from oxidec.typeck.query import query

_TEXT_KEYS = ("llvm", "libdevice", "ptx", "constraints", "host")
_LIBDEVICE_PREFIX = "__nv_"


@query
def instruction_spec(definition: Def) -> gpu.InstructionSpec:
    stated: dict[str, object] = {}
    for item in definition.attribute("instruction").items():
        if item.name in _TEXT_KEYS:
            stated[item.name] = _glued(item)
        else:
            stated[item.name] = True if item.is_word else int(_glued(item))
    return gpu.InstructionSpec(definition.name, **stated)  # type: ignore[arg-type]


def _glued(item: MetaItem) -> str:
    """Macros write a family of instructions as pieces: `ptx("fma.", rn, ".f32")`."""
    return "".join(_text(tree) for tree in unwrapped(item.tokens) if tree.kind != ",")


def _text(tree: TokenTree) -> str:
    assert isinstance(tree, Token)
    literal = single_literal([tree])
    return literal.value if literal is not None and literal.kind == "str" else tree.text


def lower(frame: Frame, instance: Instance, arguments: list[Data], output: Shape) -> Data | None:
    """Gives `None` where the function's Rust body is to be called instead."""
    spec = instruction_spec(instance.definition)
    has_form = frame.options.target == "gpu" and (spec.llvm or spec.libdevice or spec.ptx)
    if instance.kind == "item" and not has_form:
        return None
    return emit(frame, spec, arguments, output)


def emit(frame: Frame, spec: gpu.InstructionSpec, arguments: Sequence[Data], output: Shape) -> Data:
    operands = [leaf for argument in arguments for leaf in flattened(frame, argument)]
    instruction = frame.builder.emit(gpu.Instruction(spec, operands, scalar_types(frame, output)))
    return _assembled(frame, output, instruction.results)


def lower_foreign(frame: Frame, instance: Instance, arguments: list[Data], output: Shape) -> Data:
    definition = instance.definition
    link_name = definition.attribute("link_name")
    name = (link_name and link_name.string()) or definition.name
    if name.startswith("llvm.nvvm."):
        return emit(frame, gpu.InstructionSpec(name, name, convergent=True), arguments, output)
    if frame.options.is_device and not name.startswith(_LIBDEVICE_PREFIX):
        raise frame.refusal(f"calling the external function `{name}` on a device")
    for shape in (*[argument.shape for argument in arguments], output):
        if shape.in_memory or len(shape.types) > 1 or shape.offsets is None:
            raise frame.refusal(f"passing an aggregate by value to the C function `{name}`")
    operands = [leaf for argument in arguments for leaf in flattened(frame, argument)]
    signature = tuple(operand.type for operand in operands), output.types
    function = frame.symbols.external(name, signature, frame.span)
    return Scalars(output, frame.builder.call(function, operands))


def _scalars(frame: Frame, shape: Shape) -> list[tuple[int, Type]]:
    scalars = flat_scalars(shape.layout)
    if scalars is None:
        raise frame.refusal("an enum or a union inside a large operand of an instruction")
    return scalars


def scalar_types(frame: Frame, shape: Shape) -> tuple[Type, ...]:
    return tuple(type for _, type in _scalars(frame, shape)) if shape.in_memory else shape.types


def flattened(frame: Frame, data: Data) -> Sequence[Value]:
    if isinstance(data, Scalars):
        return data.leaves
    scalars = _scalars(frame, data.shape)
    return [values.load_scalar(frame.builder, data, type, offset) for offset, type in scalars]


def _assembled(frame: Frame, shape: Shape, results: Sequence[Value]) -> Data:
    if not shape.in_memory:
        return Scalars(shape, results)
    memory = values.temporary(frame.builder, shape)
    for (offset, _), value in zip(_scalars(frame, shape), results, strict=True):
        values.store_scalar(frame.builder, memory, value, offset)
    return memory
