"""The methods of a `LoadedModule` that give a launch as an operation, to be run later."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.launchers.simt_kernel import KernelText, Passing

SUFFIXES = ("async", "async_owned", "async_unchecked", "async_owned_unchecked")

_BORROWED = {
    "input": ("&'__launch impl @KernelSliceArg<Elem = {0}>", "@memory({0})"),
    "output": ("&'__launch mut impl @KernelSliceArgMut<Elem = {0}>", "@memory(&*{0})"),
    "rows": ("@RowWidth<'__launch, {0}>", "@rows(&{0}), @width(&{0})"),
    "value": ("{0}", "@bytes(&{0})"),
}
_OWNED = {
    "input": ("{1}", "@memory(&{0})"),
    "output": ("{1}", "@memory(&{0})"),
    "rows": ("@RowWidthOwned<{1}>", "@owned_rows(&{0}), @owned_width(&{0})"),
    "value": _BORROWED["value"],
}
"""The host's type, from the element's and the owner's, and the words that carry it."""


def methods(kernel: KernelText, passed: list[tuple[str, Passing, str]]) -> Iterator[str]:
    for is_owned in (False, True):
        yield from _methods(kernel, passed, is_owned)


def _methods(
    kernel: KernelText, passed: list[tuple[str, Passing, str]], is_owned: bool
) -> Iterator[str]:
    forms, lifetime = (_OWNED, "'static") if is_owned else (_BORROWED, "'__launch")
    types = {name: forms[how][0].format(ty, f"__{name}") for name, how, ty in passed}
    parameters = ", ".join(f"{name}: {ty}" for name, ty in types.items())
    words = f"&[{', '.join(forms[how][1].format(name) for name, how, _ in passed)}]"
    bounds = "".join(f"{ty}: {lifetime}, " for _, how, ty in passed if how == "value")
    method, generics, launch, ending = "async", lifetime, f"@AsyncKernelLaunch<{lifetime}>", ""
    if is_owned:
        buffers = {name: (how, ty) for name, how, ty in passed if how != "value"}
        method, ending = "async_owned", f".__owning(({', '.join(buffers)}))"
        launch = f"@OwnedAsyncKernelLaunch<({', '.join(types[name] for name in buffers)})>"
        generics = ", ".join(
            f"__{name}: @KernelSliceArg{'Mut' * (how != 'input')}<Elem = {ty}>"
            for name, (how, ty) in buffers.items()
        )
    yield (
        f"unsafe fn {kernel.name}_{method}{'_unchecked' * bool(kernel.contract)}<{generics}>"
        f"(&self, config: @LaunchConfig, {parameters}) -> @Result<{launch}, @DriverError>"
        f"where {bounds} {{ @Ok(unsafe {{ @AsyncKernelLaunch::__new("
        f"self.module.entry({kernel.entry}), config, (0, 0, 0), false, {words}) }}{ending}) }}"
    )
    if not kernel.contract:
        return
    body = f"(unsafe {{ @AsyncKernelLaunch::__prepared(prepared, {words}) }}){ending}"
    if kernel.contract.meta().find("requires"):
        launch = f"@Result<{launch}, @LaunchContractError>"
        body = f"prepared.__check({words})?; @Ok({body})"
    yield (
        f"{kernel.safety} fn {kernel.name}_{method}<{generics}>(&self,"
        f"prepared: &@PreparedLaunch<{kernel.marker}>, {parameters})"
        f"-> {launch} where {bounds} {{ {body} }}"
    )
