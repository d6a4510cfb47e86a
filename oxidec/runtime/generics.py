"""Generic arguments, from keywords and from the dtypes and lengths of a launch's arguments.

An argument is Rust source, such as "f32" or "64", spelled as the compiler spells it.
"""

from __future__ import annotations

import operator
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from oxidec.bundle.layout import SCALAR_BYTES, Scalar
from oxidec.bundle.manifest import Generic, Kernel, Manifest, Parameter
from oxidec.bundle.named_types import named_types
from oxidec.runtime import records
from oxidec.runtime.arguments import Passed
from oxidec.runtime.dtypes import EXTENDED_NAMES, DType, as_dtype, describe, dtype_of, scalar_name
from oxidec.runtime.values import encode

_PATHS = {
    **{name: f"half::{name}" for name in ("f16", "bf16")},
    **{name: f"cutile::core::{name}" for name in ("tf32", "f8e4m3fn", "f8e5m2", "f8e8m0fnu")},
}
_SAME_DTYPE = {"usize": "u64", "isize": "i64"}


def from_keywords(kernel: Kernel, keywords: Mapping[str, Any]) -> dict[str, str]:
    """`None` leaves a parameter to be inferred."""
    declared = {generic.name: generic for generic in kernel.generics}
    if unknown := keywords.keys() - declared.keys():
        raise TypeError(f"`{kernel.name}` has no generic parameter `{min(unknown)}`")
    return {
        name: _spell_type(name, value)
        if declared[name].kind == "type"
        else _spell_const(declared[name], value)
        for name, value in keywords.items()
        if value is not None
    }


def _spell_type(name: str, value: Any) -> str:
    if rust := records.rust_type_of(value):
        return rust
    if isinstance(value, str) and (value in SCALAR_BYTES or value not in np.sctypeDict):
        spelled = EXTENDED_NAMES.get(value, value)
        return _PATHS.get(spelled, spelled)
    with suppress(TypeError, ValueError):
        if scalar := scalar_name(as_dtype(value)):
            return _PATHS.get(scalar, scalar)
    raise TypeError(
        f"`{name}` takes a type: a dtype, a generated class or a Rust name, not {value!r}"
    )


def _spell_const(generic: Generic, value: Any) -> str:
    if generic.const_type in SCALAR_BYTES:
        encode(Scalar(generic.const_type), value, generic.name)
    if generic.const_type == "bool":
        return "true" if value else "false"
    if generic.const_type == "char":
        return f"'\\u{{{ord(value):x}}}'"
    try:
        if isinstance(value, tuple | list):
            return f"{{ {[operator.index(item) for item in value]} }}"
        return str(operator.index(value))
    except TypeError:
        raise TypeError(f"`{generic.name}` is `{generic.const_type}`, not {value!r}") from None


def infer(
    manifest: Manifest, kernel: Kernel, given: Mapping[str, str], passed: Sequence[Passed]
) -> tuple[str, ...]:
    """Arrays decide before values do. A later argument that disagrees fails its own check."""
    found = dict(given)
    for argument in sorted(passed, key=lambda argument: argument.view is None):
        if len(found) < len(kernel.generics):
            _infer_from(manifest, argument, found)
    for generic in kernel.generics:
        if generic.name not in found:
            example = "np.float32" if generic.kind == "type" else "..."
            raise TypeError(
                f"`{kernel.name}` needs its generic parameter `{generic.name}`, which the "
                f"arguments do not tell; pass it as a keyword: `{generic.name}={example}`"
            )
    for instance in kernel.instances:
        pairs = zip(kernel.generics, instance.generic_args, strict=True)
        if all(_is_alike(built, found[g.name], g.name in given) for g, built in pairs):
            return instance.generic_args
    return tuple(found[generic.name] for generic in kernel.generics)


def is_settled_by_dtypes(kernel: Kernel, given: Mapping[str, str]) -> bool:
    """Whether any arguments with the same arrays' dtypes choose the same instance."""
    by_arrays = {p.generic for p in kernel.parameters if p.kind.endswith("slice")}
    return all(generic.name in given or generic.name in by_arrays for generic in kernel.generics)


def _is_alike(built: str, wanted: str, is_exact: bool) -> bool:
    built, wanted = _plain(built), _plain(wanted)
    return built == wanted or (not is_exact and _SAME_DTYPE.get(built) == wanted)


def _plain(text: str) -> str:
    return text.replace(" ", "").removeprefix("half::").removeprefix("cutile::core::")


def _infer_from(manifest: Manifest, passed: Passed, found: dict[str, str]) -> None:
    parameter, element = passed.parameter, passed.value
    rank = 0 if parameter.kind == "tensor" else len(parameter.extents)
    shape: list[int] = []
    dtype = None
    if passed.view is not None:
        dtype = passed.view.dtype
        if len(passed.view.shape) > rank > 0:
            shape = list(passed.view.shape[-rank:])
    elif parameter.kind == "value":
        while len(shape) < rank and isinstance(element, Sequence | np.ndarray):
            shape.append(len(element))
            element = element[0] if len(element) else None
        dtype = element.dtype if isinstance(element, np.generic) else None
    for extent, length in zip(parameter.extents, shape, strict=False):
        if isinstance(extent, str):
            found.setdefault(extent, str(length))
    if parameter.generic is None or parameter.generic in found:
        return
    if dtype is not None:
        found[parameter.generic] = _type_of_dtype(manifest, parameter, dtype)
    elif rust := records.rust_type_of(element):
        found[parameter.generic] = rust


def _type_of_dtype(manifest: Manifest, parameter: Parameter, dtype: DType) -> str:
    if scalar := scalar_name(dtype):
        return _PATHS.get(scalar, scalar)
    matching = [name for name, t in named_types(manifest).items() if dtype_of(t) == dtype]
    if len(matching) != 1:
        raise TypeError(
            f"`{parameter.name}` holds {describe(dtype)}, which does not tell which Rust type "
            f"`{parameter.generic}` is; pass that as a keyword"
        )
    return matching[0]
