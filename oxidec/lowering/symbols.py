"""The functions and globals of the module being built, each declared when it is first named."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import FatalError, unsupported
from oxidec.diagnostics.span import Span
from oxidec.lowering.options import LoweringOptions
from oxidec.lowering.shapes import Shape, shape_of
from oxidec.mir.consteval import evaluate_item
from oxidec.mir.consteval.constants import is_mutable_static, static_type
from oxidec.mir.consteval.memory import Allocation, VTableOf
from oxidec.mir.instance import Instance, instance_body
from oxidec.mir.layout import POINTER_BYTES, layout_of
from oxidec.pliron_like.core.ir import Module, Symbol
from oxidec.pliron_like.core.location import line_and_column
from oxidec.pliron_like.core.types import I32, PTR, Type
from oxidec.pliron_like.dialects import mir as ops
from oxidec.resolve.defs import Def
from oxidec.support.node import Node
from oxidec.typeck import ty as types
from oxidec.typeck.collect import generics_of

TRAIT_OBJECTS = "trait objects (`dyn`) on a device"

Signature = tuple[tuple[Type, ...], tuple[Type, ...]]


class Use(Node):
    """Why something is lowered: the code at `span` names it, and `user` says why that code is."""

    instance: Instance
    span: Span
    user: Use | None

    def chain(self) -> list[Use]:
        uses = [self]
        while uses[-1].user is not None:
            uses.append(uses[-1].user)
        return uses


def refusal(feature: str, span: Span) -> FatalError:
    return FatalError(unsupported(feature, span))


def signature_of(instance: Instance, options: LoweringOptions) -> Signature:
    """A value in memory is passed as its address, and the callee may write to it.

    The address for such a result comes first, and the caller's location last: on a device the
    number of a place, and on the host the address of its text.
    """
    inputs, output = body_shapes(instance)
    parameters = [PTR] if output.in_memory else []
    for shape in inputs:
        parameters += (PTR,) if shape.in_memory else shape.types
    if instance.tracks_caller:
        parameters.append(I32 if options.is_device else PTR)
    return tuple(parameters), output.types


def precompiled_name(function: Def) -> str:
    return f"oxidec_{function.crate.name}_{function.index}"


def body_shapes(instance: Instance) -> tuple[list[Shape], Shape]:
    body = instance_body(instance)
    decls = body.locals[: body.arg_count + 1]
    output, *inputs = [shape_of(instance.monomorphize(decl.ty)) for decl in decls]
    return inputs, output


class Symbols:
    def __init__(self, options: LoweringOptions) -> None:
        self.options = options
        self.module = Module()
        self.pending: list[tuple[Use, ops.Function]] = []
        """Functions that are declared and have no body yet."""
        self.reached: dict[Def, None] = {}
        self.statics: dict[Def, ops.Global] = {}
        self.precompiled: dict[Def, None] = {}
        self.external_uses: dict[str, Span] = {}
        self._places: dict[str, ops.Global] = {}
        self._functions: dict[Instance, ops.Function] = {}
        self._externals: dict[str, ops.Function] = {}
        self._globals: dict[Allocation, ops.Global] = {}
        self._dynamic_shared: dict[int, ops.Global] = {}

    def function(self, instance: Instance, span: Span, user: Use) -> ops.Function:
        function = self._functions.get(instance)
        if function is None:
            self.reached[instance.definition] = None
            if not self.options.is_device and instance.definition.attribute("precompiled"):
                return self._precompiled(instance)
            signature = signature_of(instance, self.options)
            function = ops.Function(instance.name, *signature)
            function.location = instance.definition.span
            _apply_inline_attribute(function, instance)
            self._functions[instance] = self.module.add(function)
            self.pending.append((Use(instance, span, user), function))
        return function

    def _precompiled(self, instance: Instance) -> ops.Function:
        """Only declared: the host links it in from an object of its own."""
        self.precompiled[instance.definition] = None
        name = precompiled_name(instance.definition)
        known = self.module.symbols.get(name)
        if isinstance(known, ops.Function):
            return known
        return self.module.add(ops.Function(name, *signature_of(instance, self.options)))

    def place(self, span: Span) -> ops.Global:
        """`file:line:column` and a zero byte, which is what a `panic::Location` is."""
        text = line_and_column(span.outside_library())
        if text not in self._places:
            data = text.encode(errors="replace")
            self._places[text] = self.module.add(ops.Global("place", len(data) + 1, 1, data))
        return self._places[text]

    def external(self, name: str, signature: Signature, span: Span) -> ops.Function:
        if name not in self._externals:
            self._externals[name] = self.module.add(ops.Function(name, *signature))
            self.external_uses[name] = span
        function = self._externals[name]
        if (function.parameters, function.returns) != signature:
            raise refusal(f"two declarations of `{name}` with different signatures", span)
        return function

    def dynamic_shared(self, align: int) -> ops.Global:
        if align not in self._dynamic_shared:
            symbol = ops.Global("dynamic_shared", 0, align, space="dynamic_shared", is_mutable=True)
            self._dynamic_shared[align] = self.module.add(symbol)
        return self._dynamic_shared[align]

    def of_allocation(self, memory: Allocation, span: Span, user: Use) -> Symbol:
        origin = memory.origin
        if isinstance(origin, Instance):
            return self.function(origin, span, user)
        if isinstance(origin, VTableOf) and self.options.is_device:
            raise refusal(TRAIT_OBJECTS, span)
        if memory not in self._globals:
            if isinstance(origin, Def):
                self._add_static(memory, origin, span, user)
            else:
                symbol = ops.Global("data", len(memory.data), memory.align)
                symbol.is_mutable = memory.is_mutable
                self._globals[memory] = self.module.add(symbol)
                self._initialise(symbol, memory, span, user)
        return self._globals[memory]

    def _add_static(self, memory: Allocation, definition: Def, span: Span, user: Use) -> None:
        self.reached[definition] = None
        if definition.node.value is None:
            raise refusal("statics in `extern` blocks", span)
        ty = static_type(definition)
        symbol = ops.Global(definition.path, layout_of(ty).size, _static_alignment(ty))
        symbol.location = definition.span
        space = _address_space(ty) if self.options.is_device else None
        if space == "shared":
            symbol.space, symbol.is_mutable = "shared", True
        elif space == "constant":
            symbol.name = "__".join(definition.path.split("::")[1:])
            symbol.space, symbol.is_exported = "constant", True
        else:
            symbol.is_mutable = is_mutable_static(definition)
        self.statics[definition] = self._globals[memory] = self.module.add(symbol)
        if space != "shared":
            self._initialise(symbol, evaluate_item(definition), span, user)

    def _initialise(self, symbol: ops.Global, contents: Allocation, span: Span, user: Use) -> None:
        data = bytearray(contents.data)
        relocations = []
        for offset in contents.pointer_offsets():
            word = slice(offset, offset + POINTER_BYTES)
            addend = int.from_bytes(data[word], "little", signed=True)
            data[word] = bytes(POINTER_BYTES)
            target = self.of_allocation(contents.targets[offset], span, user)
            relocations.append(ops.Relocation(offset, target, addend))
        symbol.data, symbol.relocations = bytes(data.rstrip(b"\0")), tuple(relocations)


def _apply_inline_attribute(function: ops.Function, instance: Instance) -> None:
    if instance.kind != "item":
        function.inline = "" if instance.kind == "drop" else "always"
        return
    attribute = instance.definition.attribute("inline")
    for item in attribute.items() if attribute else ():
        if item.name in ("always", "never"):
            function.inline = item.name


def _address_space(ty: types.Ty) -> str | None:
    """An array of barriers is in shared memory, as each of them would be."""
    if type(ty) is types.Array:
        return "shared" if _address_space(ty.args[0]) == "shared" else None
    attribute = ty.definition.attribute("address_space") if isinstance(ty, types.Adt) else None
    return attribute.string() if attribute else None


def _static_alignment(ty: types.Ty) -> int:
    """A type with an address space may ask for more with a parameter named `ALIGN`."""
    align = layout_of(ty).align
    if isinstance(ty, types.Adt) and _address_space(ty):
        for param in generics_of(ty.definition).params:
            if param.name == "ALIGN":
                align = max(align, ty.args[param.index].head)
    return align
