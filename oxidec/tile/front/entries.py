"""Finds a crate's tile entries, and checks the rules of their signatures."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from oxidec.diagnostics.diagnostic import Diagnostic, DiagnosticSink, FatalError
from oxidec.lowering.intrinsics.tile.call import DYNAMIC, MOST_AXES, role_of, spelled, uncomputable
from oxidec.lowering.tile_kernels import is_output, tensor_in
from oxidec.resolve.defs import Def, DefKind, LintLevel
from oxidec.simt.kernels import Kernel
from oxidec.simt.parameters import KernelParameter, parameters_of
from oxidec.tile.front import errors
from oxidec.tile.front.settings import Settings, read_settings
from oxidec.typeck import ty as types
from oxidec.typeck.collect import fn_sig
from oxidec.typeck.printing import show
from oxidec.typeck.traits import normalize, param_env
from oxidec.typeck.ty import Ty

_GRID_AXES = 3
_UNSAFE_LINTS = ("unused_unsafe", "unsafe_op_in_unsafe_fn")
"""Which operations are unsafe has changed between versions, and kernels are written for each."""


class TileKernel(Kernel):
    settings: Settings = Settings()
    unique_name: str = ""

    @property
    def name(self) -> str:
        return self.unique_name

    def grouped(self, generic_args: Sequence[str]) -> list[str]:
        """Gives each shape its braces. Its extents may also come one by one, as in Rust hosts."""
        remaining, grouped = list(generic_args), []
        for generic in self.generics:
            if not remaining:
                break
            if generic.rank is None or not remaining[0].lstrip("-").isdigit():
                text = remaining.pop(0)
            else:
                text = f"[{', '.join(remaining[: generic.rank])}]"
                del remaining[: generic.rank]
            grouped.append(f"{{ {text} }}" if text.startswith("[") else text)
        return grouped + remaining

    def instance_errors(self, parameters: Sequence[KernelParameter]) -> Iterable[Diagnostic]:
        return _parameter_errors(self.definition, parameters)


def collect_entries(
    definitions: Sequence[Def], taken: Sequence[str], sink: DiagnosticSink
) -> list[TileKernel]:
    """An entry whose name is `taken`, or is another's too, is known by its path."""
    functions = [definition for definition in definitions if definition.is_tile_entry]
    names = [*taken, *[function.name for function in functions]]
    kernels = []
    for function in functions:
        kernel = TileKernel(function, parameters_of(function), [])
        path = function.path.partition("::")[2].replace("::", "_")
        kernel.unique_name = function.name if names.count(function.name) == 1 else path
        for problem in (*_read_attribute(kernel), *_signature_errors(kernel)):
            sink.emit(problem)
        kernels.append(kernel)
    for definition in definitions:
        if definition.kind is DefKind.MODULE and definition.attribute("module"):
            allowed = LintLevel(definition.node.span, "allow", _UNSAFE_LINTS)
            definition.crate.lint_levels.insert(0, allowed)
        elif (attribute := definition.attribute("entry")) and not definition.is_tile_entry:
            message = "`#[cutile::entry]` goes on a function in a `#[cutile::module]`"
            sink.emit(errors.bad_attribute(message, attribute.span))
    return kernels


def _read_attribute(kernel: TileKernel) -> Iterator[Diagnostic]:
    attribute = kernel.definition.attribute("entry")
    ranks = {p.name: len(t.args[1].args) for p in kernel.parameters if (t := tensor_in(p.ty))}
    try:
        kernel.settings = read_settings(attribute, ranks)
    except FatalError as failure:
        yield failure.diagnostic
    if kernel.settings.is_unchecked and not kernel.definition.node.sig.is_unsafe:
        yield errors.needs_unsafe("`unchecked_accesses = true`", attribute.span)


def _signature_errors(kernel: TileKernel) -> Iterator[Diagnostic]:
    function = kernel.definition
    output = normalize(fn_sig(function).output, param_env(function))
    if output is not types.UNIT and not output.flags & types.HAS_ERROR:
        message = f"the entry `{function.name}` returns `{show(output)}`, but must return `()`"
        yield errors.bad_entry(message, function.node.sig.output.span)
    for generic in kernel.generics:
        if generic.is_synthetic:
            yield errors.bad_entry("a tile entry cannot take `impl Trait`", generic.span)
    yield from _parameter_errors(function, kernel.parameters)


def _parameter_errors(function: Def, parameters: Sequence[KernelParameter]) -> Iterator[Diagnostic]:
    """Of what is known, so it is asked again of each instance."""
    for parameter in parameters:
        ty, span = parameter.ty, parameter.span
        if ty.flags & types.HAS_ERROR:
            continue
        if tensor := tensor_in(ty):
            if problem := _shape_problem(tensor, is_output(ty)):
                yield errors.bad_entry(f"`{parameter.name}` {problem}", span)
        elif not _is_scalar(ty.pointee if isinstance(ty, types.RawPtr) else ty):
            yield errors.bad_parameter(show(ty), span)
        elif isinstance(ty, types.RawPtr) and not function.node.sig.is_unsafe:
            yield errors.needs_unsafe("a raw pointer", span)


def _is_scalar(ty: Ty) -> bool:
    if isinstance(ty, types.Adt):
        return ty.head.crate.is_library and ty.head.attribute("host_scalar") is not None
    return ty is types.BOOL or isinstance(ty, (types.Int, types.Float, types.Param))


def _shape_problem(tensor: Ty, is_output: bool) -> str | None:
    extents = tensor.args[1].args
    if problem := next(filter(None, map(uncomputable, tensor.args[1:])), None):
        return f"has no shape: {problem}"
    known = [extent.head for extent in extents if type(extent) is types.Value]
    least, most = (1, _GRID_AXES) if is_output else (0, MOST_AXES)
    if not least <= len(extents) <= most:
        kind = "an output" if is_output else "a tensor"
        return f"has rank {len(extents)}, but {kind} has a rank from {least} to {most}"
    if is_output and any(extent < 1 for extent in known):
        return f"is one block's part of the output, whose extents cannot be {min(known)}"
    if any(extent < DYNAMIC for extent in known):
        return f"cannot have an extent of {min(known)}"
    return _map_problem(len(extents), tensor.args[2]) if role_of(tensor) == "mapped" else None


def _map_problem(rank: int, shape: types.Term) -> str | None:
    if len(shape.args) != rank:
        return f"has rank {rank}, but its map has {len(shape.args)} entries"
    if any(type(entry) is not types.Value for entry in shape.args):
        return None
    entries = [entry.head for entry in shape.args]
    if min(entries) < 0 or not any(entries):
        return f"has the map {spelled(entries)}, but needs a positive entry and no negative one"
    if rank != 2 and entries[0] > 1:
        return f"has the map {spelled(entries)}, but in rank {rank} its first entry is 1"
    return None
