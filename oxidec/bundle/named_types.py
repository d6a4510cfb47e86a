"""The structs and enums that a bundle's host can meet."""

from __future__ import annotations

from oxidec.bundle.layout import Array, Enum, Layout, Struct, fields_of
from oxidec.bundle.manifest import Manifest


def is_named(layout: Layout) -> bool:
    """Whether the bindings have a class for it: tuples and `Option` use Python's own forms."""
    if isinstance(layout, Enum):
        return not layout.is_option
    return isinstance(layout, Struct) and bool(layout.name)


def named_types(manifest: Manifest) -> dict[str, Struct | Enum]:
    """By full Rust name, each after the types of its fields."""
    found: dict[str, Struct | Enum] = {}

    def visit(layout: Layout | None) -> None:
        if isinstance(layout, Array):
            visit(layout.element)
        elif isinstance(layout, Struct | Enum) and layout.rust not in found:
            for field in fields_of(layout):
                visit(field.layout)
            if is_named(layout):
                found[layout.rust] = layout

    for kernel in manifest.kernels:
        for parameter in kernel.parameters:
            visit(parameter.layout)
        for instance in kernel.instances:
            for argument in instance.arguments:
                visit(argument.layout)
    for constant in manifest.constants:
        visit(constant.layout)
    return found
