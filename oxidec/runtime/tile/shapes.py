"""What the shapes of a launch's arguments tell, and must satisfy."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import prod

from oxidec.bundle.manifest import Instance, Kernel
from oxidec.bundle.text import precondition_text
from oxidec.runtime.arguments import Passed, element_strides
from oxidec.runtime.config import Dim3, Extents, LaunchConfig
from oxidec.runtime.contract import refusal
from oxidec.runtime.errors import BorrowError, MisshapenLaunch
from oxidec.runtime.view import View

_ANY = -1
_I32_MAX = 2**31 - 1


def _tensors(passed: Sequence[Passed]) -> Iterator[tuple[Passed, View]]:
    return ((p, p.view) for p in passed if p.view and p.parameter.kind == "tensor")


def check_ranks(kernel: Kernel, passed: Sequence[Passed]) -> None:
    for argument, view in _tensors(passed):
        parameter, cut = argument.parameter, argument.partition
        name, rank = parameter.name, len(parameter.extents)
        found = [("has the shape", view.shape)]
        found += [("is cut into tiles of", cut.tile)] if cut else []
        found += [("has the map", cut.map_shape)] if cut and cut.map_shape else []
        for what, shape in found:
            if len(shape) != rank:
                raise MisshapenLaunch(
                    f"`{name}` of `{kernel.name}` is `{parameter.rust}`, of rank {rank}, but it "
                    f"{what} {shape}, of rank {len(shape)}"
                )
        if bool(parameter.map_extents) != bool(cut and cut.map_shape):
            form = f"partition({name}, tile){'.map(shape, blocks)' * bool(parameter.map_extents)}"
            raise MisshapenLaunch(f"`{name}` is `{parameter.rust}`, and takes `{form}`")


def infer_extents(
    kernel: Kernel, given: Mapping[str, str], passed: Sequence[Passed]
) -> dict[str, str]:
    """`given`, and the const generics that shapes tell. Partitions decide before inputs do."""
    seen: dict[int | str, int] = {}
    for argument, view in sorted(_tensors(passed), key=lambda each: not each[0].partition):
        parameter, cut = argument.parameter, argument.partition
        if cut or not parameter.is_partition:
            actual = (*cut.tile, *cut.map_shape) if cut else view.shape
            for extent, value in zip(
                (*parameter.extents, *parameter.map_extents), actual, strict=True
            ):
                seen.setdefault(extent, value)
    found = dict(given)
    for generic in kernel.generics:
        rank = generic.const_type.removeprefix("[i32; ").removesuffix("]")
        if generic.name in seen:
            found.setdefault(generic.name, str(seen[generic.name]))
        elif rank.isdigit():
            entries = [seen.get(f"{generic.name}[{axis}]") for axis in range(int(rank))]
            if None not in entries:
                found.setdefault(generic.name, f"{{ {entries} }}")
    _expect_partitions(passed, {generic.name for generic in kernel.generics} - found.keys())
    return found


def _expect_partitions(passed: Sequence[Passed], missing: set[str]) -> None:
    """An output needs none if its tile is known in some other way."""
    for argument in passed:
        name, extents = argument.parameter.name, argument.parameter.extents
        is_open = any(str(extent).partition("[")[0] in missing for extent in extents)
        if is_open and argument.parameter.is_partition and not argument.partition:
            raise MisshapenLaunch(f"`{name}` is an output, and takes `partition({name}, tile)`")


def unit_axes(passed: Sequence[Passed]) -> tuple[int, ...]:
    """For each parameter, the axis with a stride of 1; -1 for the last, or if there is none."""
    axes = [-1] * len(passed)
    for position, argument in enumerate(passed):
        view = argument.view
        if view and view.strides and argument.parameter.kind == "tensor":
            strides = element_strides(argument.parameter, view)
            if strides[-1] != 1 and 1 in strides:
                axes[position] = len(strides) - 1 - strides[::-1].index(1)
    return tuple(axes)


def check_extents(kernel: Kernel, instance: Instance, passed: Sequence[Passed]) -> None:
    for given, argument in zip(passed, instance.arguments, strict=True):
        parameter, view, cut = given.parameter, given.view, given.partition
        if view is None or parameter.kind != "tensor":
            continue
        wanted, subject = argument.shape, f"`{parameter.name}` is `{parameter.rust}`"
        if cut and cut.tile != wanted:
            raise refusal(kernel, f"{subject} and takes tiles of {wanted}, not of {cut.tile}")
        if cut and cut.map_shape != argument.map_shape:
            maps = f"{argument.map_shape}, not {cut.map_shape}"
            raise refusal(kernel, f"{subject} and takes the map {maps}")
        pairs = zip(wanted, view.shape, strict=True)
        if not parameter.is_partition and any(w not in (_ANY, extent) for w, extent in pairs):
            raise refusal(kernel, f"{subject} and takes the shape {wanted}, not {view.shape}")
        if argument.may_write and not view.is_read_only and _overlaps_itself(view):
            raise BorrowError(
                f"E0499: `{parameter.name}` is borrowed as mutable, but with the shape "
                f"{view.shape} and strides of {view.strides} bytes its elements may share memory"
            )


def _overlaps_itself(view: View) -> bool:
    """True unless each axis steps over all that the finer ones reach."""
    reach = view.dtype.itemsize
    if view.strides is None or not view.size:
        return False
    for stride, extent in sorted(zip(map(abs, view.strides), view.shape, strict=True)):
        if extent > 1 and stride < reach:
            return True
        reach += stride * (extent - 1)
    return False


def check_preconditions(kernel: Kernel, passed: Sequence[Passed]) -> None:
    shapes = {argument.parameter.name: view.shape for argument, view in _tensors(passed)}
    for precondition in kernel.preconditions:
        left, right = precondition.left, precondition.right
        extent = shapes[left.parameter][left.axis]
        other = shapes[right.parameter][right.axis] if right else extent
        if extent != other or extent % precondition.divisor:
            found = f"those are {extent} and {other}" if right else f"that is {extent}"
            raise refusal(kernel, f"it needs `{precondition_text(precondition)}`, but {found}")


def choose_grid(
    kernel: Kernel, instance: Instance, passed: Sequence[Passed], grid: Extents | None
) -> Dim3:
    exact = [] if grid is None else [("`grid`", LaunchConfig(grid, 1).grid)]
    bounds: list[tuple[str, Dim3]] = []
    for given, argument in zip(passed, instance.arguments, strict=True):
        if given.view and given.parameter.is_partition:
            name, cut = f"`{given.parameter.name}`", given.partition
            counts = [-(-e // t) for e, t in zip(given.view.shape, argument.shape, strict=True)]
            if cut and cut.map_shape:
                counts = [_mapped_blocks(kernel, name, counts, cut.map_shape, cut.blocks)]
            x, y, z = (*counts, 1, 1)[:3]
            (bounds if cut and cut.is_prefix else exact).append((name, (x, y, z)))
    if not exact:
        raise MisshapenLaunch(f"`{kernel.name}` needs `grid=`, since no output fixes its grid")
    (source, chosen), *others = exact
    for name, other in others:
        if other != chosen:
            raise refusal(kernel, f"{source} gives a grid of {chosen}, but {name} gives {other}")
    for name, bound in bounds:
        if any(map(int.__gt__, chosen, bound)):
            raise refusal(kernel, f"the grid is {chosen}, but {name} has only {bound} tiles")
    if grid is not None and min(chosen) < 1:
        raise refusal(kernel, f"the grid is {chosen}, but each extent must be at least 1")
    return chosen


def _mapped_blocks(
    kernel: Kernel, name: str, counts: Sequence[int], shape: Sequence[int], blocks: int
) -> int:
    streamed = prod(count for count, entry in zip(counts, shape, strict=True) if entry)
    if streamed > _I32_MAX:
        raise refusal(kernel, f"{name} has {streamed} tiles, and a map takes at most {_I32_MAX}")
    if streamed and not 1 <= blocks <= streamed:
        raise refusal(kernel, f"{name} has {streamed} tiles, so it cannot take {blocks} blocks")
    return blocks if streamed else 0
