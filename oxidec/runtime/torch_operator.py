"""Registers a kernel as a PyTorch operator. PyTorch is imported only when one is registered."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Mapping
from typing import Any, cast

from oxidec.bundle import layout as rust
from oxidec.bundle.manifest import Kernel, Parameter
from oxidec.runtime import recording
from oxidec.runtime.config import partition
from oxidec.runtime.errors import MisshapenLaunch

Arguments = dict[str, Any]
Shape = int | tuple[int, ...]
Grid = Shape | Callable[..., Shape] | None

_GRADIENT = "grad_"


def torch_operator(
    name: str,
    kernel: Callable[..., None],
    *,
    outputs: Mapping[str, str | Callable[..., Any]] | None = None,
    backward: Callable[..., None] | None = None,
    grid: Grid = None,
    backward_grid: Grid = None,
    tiles: Mapping[str, Shape] | None = None,
    **keywords: Any,
) -> Callable[..., Any]:
    """Registers a short form, such as `kernels.vecadd`, as the operator `"library::name"`.

    Without `outputs` the operator takes the kernel's own arguments, and mutates those that the
    kernel may write. With them it allocates and returns those: each is zeros like the input that
    it names, or what a function of the inputs gives.

    `backward` is a kernel whose parameters are found by name: any input or output, `grad_` and an
    output's name to read, and `grad_` and an input's name to write, which starts as zeros.

    A function given for a grid or an output takes, by name, whichever arguments it needs. `tiles`
    gives the tile shape of each partitioned output. `keywords` go to each kernel that takes them.
    """
    forward = _Launcher(kernel, grid, "grid", tiles or {}, keywords)
    reverse = backward and _Launcher(
        backward, backward_grid, "backward_grid", tiles or {}, keywords
    )
    for keyword in keywords:
        if not any(each and keyword in each.keywords for each in (forward, reverse)):
            raise TypeError(f"`{forward.name}` takes no keyword `{keyword}`")
    launchers = [forward, reverse] if reverse else [forward]
    cut = [n for each in launchers for n, known in each.parameters.items() if known.is_partition]
    for output in tiles or ():
        if output not in cut:
            raise ValueError(f"`tiles` names `{output}`, which is no output of a tile kernel here")
    if outputs is None:
        if backward is not None:
            raise ValueError(
                "PyTorch cannot differentiate an operator that mutates; give `outputs`"
            )
        return _mutating(name, forward)
    operator = _functional(name, forward, outputs)
    if reverse:
        _attach_backward(operator, name, forward, list(outputs), reverse)
    return operator


class _Launcher:
    """One kernel's short form, called with arguments by name."""

    def __init__(
        self,
        function: Callable[..., None],
        grid: Grid,
        grid_keyword: str,
        tiles: Mapping[str, Shape],
        keywords: Mapping[str, Any],
    ) -> None:
        declared = _declaration_of(function)
        signature = inspect.signature(function).parameters
        names = [name for name, each in signature.items() if each.kind is not each.KEYWORD_ONLY]
        self.name = declared.name
        self.keywords = {name: value for name, value in keywords.items() if name in signature}
        self.parameters = dict(zip(names, declared.parameters, strict=True))
        self.written = [name for index, name in enumerate(names) if _may_write(declared, index)]
        self._function, self._grid, self._tiles = function, grid, tiles
        self._grid_keyword = grid_keyword

    def schema(self, names: list[str], mutated: list[str], results: int) -> str:
        def declaration(name: str) -> str:
            kind = _schema_type(self.name, self.parameters[name])
            mark = f"(a{names.index(name)}!)" if name in mutated else ""
            return f"{kind}{mark} {_schema_name(name)}"

        returned = "Tensor" if results == 1 else f"({', '.join(['Tensor'] * results)})"
        return f"({', '.join(map(declaration, names))}) -> {returned}"

    def launch(self, arguments: Arguments) -> None:
        """A slice needs contiguous memory, so any other tensor goes through a copy."""
        passed = {
            name: arguments[name].contiguous() if each.kind.endswith("slice") else arguments[name]
            for name, each in self.parameters.items()
        }
        for name in (name for name in passed if passed[name] is not arguments[name]):
            recording.refuse_while_recording(f"the copy of `{name}`", "pass a contiguous tensor")
        keywords = dict(self.keywords)
        if self._grid is not None:
            keywords["grid"] = _call(self._grid, arguments) if callable(self._grid) else self._grid
        tiled = {
            n: partition(passed[n], tile) for n, tile in self._tiles.items() if n in self.written
        }
        try:
            self._function(*(passed | tiled).values(), **keywords)
        except MisshapenLaunch as error:
            wanted = f"`{self._grid_keyword}=` in `torch_operator`"
            raise MisshapenLaunch(str(error).replace("`grid=`", wanted)) from None
        for name in self.written:
            if passed[name] is not arguments[name]:
                arguments[name].copy_(passed[name])


def _declaration_of(function: Callable[..., None]) -> Kernel:
    program = getattr(function, "__globals__", {}).get("_PROGRAM")
    if program is None or "." in function.__qualname__:
        raise TypeError(f"{function!r} is not a kernel's short form, such as `kernels.vecadd`")
    by_name: dict[str, Kernel] = {each.name: each for each in program.bundle.manifest.kernels}
    # Its own name may have been changed to suit Python, but its body spells the kernel's.
    name = next((each for each in function.__code__.co_consts if each in by_name), None)
    if name is None:
        raise TypeError(f"`{function.__name__}` is not a kernel")
    return by_name[name]


def _may_write(kernel: Kernel, index: int) -> bool:
    """With no instance built ahead, the type alone must tell."""
    parameter = kernel.parameters[index]
    if parameter.kind == "value":
        return False
    by_type = parameter.kind == "disjoint_slice" or parameter.is_partition
    by_instance = any(instance.arguments[index].may_write for instance in kernel.instances)
    return by_type or by_instance or "Atomic" in parameter.rust


def _schema_name(name: str) -> str:
    """A schema's names are ASCII."""
    return "".join(c if c.isascii() else f"_u{ord(c):x}_" for c in name)


def _schema_type(kernel: str, parameter: Parameter) -> str:
    if parameter.kind != "value":
        return "Tensor"
    layout, suffix = parameter.layout, "[]" * len(parameter.extents)
    if isinstance(layout, rust.Array):
        layout, suffix = layout.element, "[]"
    if layout is None and parameter.generic and len(parameter.extents) <= 1:
        return f"Scalar{suffix}"
    if isinstance(layout, rust.Scalar) and layout.name != "char":
        is_integer = layout.name[0] in "iu"
        return ("bool" if layout.name == "bool" else "SymInt" if is_integer else "float") + suffix
    raise TypeError(
        f"an operator takes tensors, numbers and lists of numbers, but `{parameter.name}` of "
        f"`{kernel}` is a `{parameter.rust}`; pass its fields as separate parameters"
    )


def _call(function: Callable[..., Any], available: Arguments) -> Any:
    wanted = inspect.signature(function).parameters
    return function(**{name: value for name, value in available.items() if name in wanted})


def _mutating(name: str, launcher: _Launcher) -> Callable[..., Any]:
    import torch

    names = list(launcher.parameters)

    def run(*values: Any) -> None:
        launcher.launch(dict(zip(names, values, strict=True)))

    schema = launcher.schema(names, launcher.written, 0)
    mutated = [_schema_name(each) for each in launcher.written]
    operator = torch.library.custom_op(name, run, mutates_args=mutated, schema=schema)
    operator.register_fake(lambda *values: None)
    return cast(Callable[..., Any], operator)


def _functional(name: str, launcher: _Launcher, outputs: Mapping[str, Any]) -> Callable[..., Any]:
    import torch

    if sorted(outputs) != sorted(launcher.written):
        written = ", ".join(f"`{each}`" for each in launcher.written)
        raise ValueError(f"`outputs` must name just what `{launcher.name}` may write: {written}")
    inputs = [each for each in launcher.parameters if each not in outputs]
    for output, source in outputs.items():
        if isinstance(source, str) and source not in inputs:
            raise ValueError(f"`{output}` is to be like `{source}`, which is not an input")

    def allocate(values: tuple[Any, ...]) -> Arguments:
        arguments = dict(zip(inputs, values, strict=True))
        for output, source in outputs.items():
            if isinstance(source, str):
                arguments[output] = arguments[source].new_zeros(arguments[source].shape)
            else:
                arguments[output] = _call(source, arguments)
        return arguments

    def results(arguments: Arguments) -> Any:
        tensors = tuple(arguments[output] for output in outputs)
        return tensors[0] if len(tensors) == 1 else tensors

    def run(*values: Any) -> Any:
        launcher.launch(arguments := allocate(values))
        return results(arguments)

    schema = launcher.schema(inputs, [], len(outputs))
    operator = torch.library.custom_op(name, run, mutates_args=(), schema=schema)
    operator.register_fake(lambda *values: results(allocate(values)))
    return cast(Callable[..., Any], operator)


def _attach_backward(
    operator: Any, name: str, forward: _Launcher, outputs: list[str], backward: _Launcher
) -> None:
    import torch

    inputs = [each for each in forward.parameters if each not in outputs]
    readable = [*inputs, *outputs, *(_GRADIENT + each for each in outputs)]
    for each in backward.parameters:
        allowed = [_GRADIENT + i for i in inputs] if each in backward.written else readable
        if each not in allowed:
            listed = ", ".join(f"`{option}`" for option in allowed)
            raise ValueError(f"`{each}` of `{backward.name}` must be called one of {listed}")
    kernel_operator = _mutating(f"{name}_backward", backward)
    kept = [each for each in (*inputs, *outputs) if each in backward.parameters]

    def remember(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        values = (*inputs, *(output if isinstance(output, tuple) else (output,)))
        known = dict(zip(readable, values, strict=False))
        ctx.tensor_names = [each for each in kept if isinstance(known[each], torch.Tensor)]
        ctx.scalars = {each: known[each] for each in kept if each not in ctx.tensor_names}
        ctx.save_for_backward(*(known[each] for each in ctx.tensor_names))
        likes = {each: known[each.removeprefix(_GRADIENT)] for each in backward.written}
        ctx.likes = {each: (like.shape, like.dtype, like.device) for each, like in likes.items()}

    def differentiate(ctx: Any, *gradients: Any) -> tuple[Any, ...]:
        if torch.is_grad_enabled():
            raise RuntimeError(
                f"`{name}` has no second derivative, so `create_graph=True` cannot pass through it"
            )
        known = ctx.scalars | dict(zip(ctx.tensor_names, ctx.saved_tensors, strict=True))
        known |= {_GRADIENT + each: grad for each, grad in zip(outputs, gradients, strict=True)}
        for each, (shape, dtype, device) in ctx.likes.items():
            known[each] = torch.zeros(shape, dtype=dtype, device=device)
        kernel_operator(*(known[each] for each in backward.parameters))
        return tuple(known.get(_GRADIENT + each) for each in inputs)

    operator.register_autograd(differentiate, setup_context=remember)
