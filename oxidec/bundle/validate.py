"""The rules of a manifest that its types cannot state. The runtime relies on all of them."""

from __future__ import annotations

import re

from oxidec.bundle.codec import SchemaError
from oxidec.bundle.layout import (
    SCALAR_BYTES,
    Array,
    Enum,
    Layout,
    Opaque,
    Scalar,
    Struct,
    fields_of,
    rust_name,
    size_of,
)
from oxidec.bundle.manifest import Arithmetic, Instance, Kernel, Length, Manifest, Term, ValueOf


def validate(manifest: Manifest) -> None:
    """Raises `SchemaError` at the first broken rule."""
    targets = [image.target for image in manifest.images]
    for target in targets:
        _require(re.fullmatch(r"sm_\d{2,3}[af]?", target) is not None, f"{target!r} is no target")
    names = [kernel.name for kernel in manifest.kernels]
    _require(len(set(names)) == len(names), "two kernels have one name")
    for kernel in manifest.kernels:
        _validate_kernel(kernel)
        for instance in kernel.instances:
            validate_instance(kernel, instance)
            for entry in instance.entries:
                _require(entry.target in targets, f"`{entry.name}` is in no image")
    for constant in manifest.constants:
        _validate_layout(constant.layout)


def validate_instance(kernel: Kernel, instance: Instance) -> None:
    _require(
        len(instance.arguments) == len(kernel.parameters)
        and len(instance.generic_args) == len(kernel.generics),
        f"an instance of `{kernel.name}` does not fit its signature",
    )
    for parameter, argument in zip(kernel.parameters, instance.arguments, strict=True):
        if argument.layout is not None:
            _validate_layout(argument.layout)
        else:
            _require(parameter.kind == "pointer", f"`{parameter.name}` has no layout")
    if instance.infers_grid:
        contract = kernel.contract
        _require(
            contract is not None and contract.domain == 1 and contract.block is not None,
            f"`{kernel.name}` cannot infer its grid",
        )


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise SchemaError(complaint)


def _validate_kernel(kernel: Kernel) -> None:
    _require(bool(kernel.generics) or len(kernel.instances) == 1, f"`{kernel.name}` is not built")
    _require(min(kernel.cluster or (1,)) > 0, f"`{kernel.name}` has an empty cluster")
    for parameter in kernel.parameters:
        if parameter.layout is not None:
            _validate_layout(parameter.layout)
    if contract := kernel.contract:
        _require(
            1 <= contract.domain <= 3 and min(contract.block or (1,)) > 0,
            f"`{kernel.name}` has an impossible contract",
        )
        for relation in contract.requires:
            _validate_term(kernel, relation.left)
            _validate_term(kernel, relation.right)


def _validate_term(kernel: Kernel, term: Term) -> None:
    if isinstance(term, Arithmetic):
        _validate_term(kernel, term.left)
        _validate_term(kernel, term.right)
    elif isinstance(term, Length | ValueOf):
        kind = next((p.kind for p in kernel.parameters if p.name == term.parameter), "")
        fits = kind == "value" if isinstance(term, ValueOf) else kind.endswith("slice")
        _require(fits, f"the contract of `{kernel.name}` misuses `{term.parameter}`")


def _validate_layout(layout: Layout) -> None:
    complaint = f"`{rust_name(layout)}` has an impossible layout"
    if isinstance(layout, Scalar):
        _require(layout.name in SCALAR_BYTES and len(layout.valid) in (0, 2), complaint)
    elif isinstance(layout, Array):
        _require(layout.length >= 0, complaint)
        _validate_layout(layout.element)
    elif isinstance(layout, Struct | Enum | Opaque):
        _require(layout.size >= 0 and layout.align > 0 and layout.align.bit_count() == 1, complaint)
        for field in fields_of(layout):
            _validate_layout(field.layout)
            _require(0 <= field.offset <= layout.size - size_of(field.layout), complaint)
    if isinstance(layout, Enum):
        _require(0 <= layout.tag_offset <= layout.size - layout.tag_size, complaint)
        _require(all(0 <= (v.tag or 0) < 256**layout.tag_size for v in layout.variants), complaint)
