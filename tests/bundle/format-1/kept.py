# Written by oxidec. Do not edit: `oxidec build` replaces this file.
"""Built once, with `--instance 'affine<f32>' --instance 'double<f32, 64>'`. Never rebuild it."""

from __future__ import annotations

import oxidec.runtime as _rt

_PROGRAM = _rt.Program(
    __file__,
    "kept.oxb",
    "b819f2d0657a7579274714c014ae3b96e7aa82995a567d1da36219d968777c96",
)


@_PROGRAM.type("Edge")
class Edge(_rt.Enum):
    class Keep(_rt.Variant):
        pass

    class Skip(_rt.Variant):
        f0: int


@_PROGRAM.type("Window")
class Window(_rt.Struct):
    """Its fields are not laid out in this order."""

    is_reversed: bool
    start: int
    edge: Edge.Keep | Edge.Skip


class UnsafeModule(_rt.Kernels):
    """Every kernel, for callers who vouch for the launch and for any raw pointers."""

    def affine(
        self,
        stream: _rt.Stream,
        launch: _rt.PreparedLaunch | _rt.LaunchConfig,
        window: Window,
        line: object,
        x: _rt.Array,
        y: _rt.Array,
        *,
        T: object = None,
    ) -> None:
        """`fn affine<T>(window: Window, line: [T; 2], x: &[T], y: DisjointSlice<'_, T>)`"""
        self._kernels["affine"].launch_unsafe(stream, launch, (window, line, x, y), {"T": T})

    def double(
        self,
        stream: _rt.Stream,
        z: _rt.Partition | _rt.Array,
        x: _rt.Array,
        *,
        grid: _rt.Extents | None = None,
        T: object = None,
        B: int | None = None,
    ) -> None:
        """`fn double<T, const B: i32>(z: &mut Tensor<T, [B]>, x: &Tensor<T, [-1]>)`"""
        self._kernels["double"].launch_tiles(stream, (z, x), grid, {"T": T, "B": B})


class Module(_rt.Kernels):
    """The kernels on one device, from `load`."""

    def __init__(self, context: _rt.Context) -> None:
        super().__init__(_PROGRAM, context)
        self.unsafe = UnsafeModule(_PROGRAM, context)

    def prepare_affine(self, config: _rt.LaunchConfig1D, *, T: object = None) -> _rt.PreparedLaunch:
        """Checks a launch of `affine`.

        `domain = 1, block = (64, 1, 1), requires = (x.len() >= y.len())`
        """
        return self._kernels["affine"].prepare(config, {"T": T})

    def affine(
        self,
        stream: _rt.Stream,
        launch: _rt.PreparedLaunch,
        window: Window,
        line: object,
        x: _rt.Array,
        y: _rt.Array,
        *,
        T: object = None,
    ) -> None:
        """`fn affine<T>(window: Window, line: [T; 2], x: &[T], y: DisjointSlice<'_, T>)`"""
        self._kernels["affine"].launch(stream, launch, (window, line, x, y), {"T": T})

    def double(
        self,
        stream: _rt.Stream,
        z: _rt.Partition | _rt.Array,
        x: _rt.Array,
        *,
        grid: _rt.Extents | None = None,
        T: object = None,
        B: int | None = None,
    ) -> None:
        """`fn double<T, const B: i32>(z: &mut Tensor<T, [B]>, x: &Tensor<T, [-1]>)`"""
        self._kernels["double"].launch_tiles(stream, (z, x), grid, {"T": T, "B": B})


def load(context: _rt.Context) -> Module:
    """Loads the kernels on the context's device."""
    return Module(context)


def affine(
    window: Window,
    line: object,
    x: _rt.Array,
    y: _rt.Array,
    *,
    grid: _rt.Extents | None = None,
    block: _rt.Extents | None = None,
    shared_bytes: int | None = None,
    T: object = None,
) -> None:
    """`fn affine<T>(window: Window, line: [T; 2], x: &[T], y: DisjointSlice<'_, T>)`"""
    _PROGRAM.launch("affine", (window, line, x, y), grid, block, shared_bytes, {"T": T})


def double(
    z: _rt.Partition | _rt.Array,
    x: _rt.Array,
    *,
    grid: _rt.Extents | None = None,
    T: object = None,
    B: int | None = None,
) -> None:
    """`fn double<T, const B: i32>(z: &mut Tensor<T, [B]>, x: &Tensor<T, [-1]>)`"""
    _PROGRAM.launch("double", (z, x), grid, None, None, {"T": T, "B": B})
