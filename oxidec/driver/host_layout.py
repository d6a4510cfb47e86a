"""Describes a type's layout for the host, which has no compiler to ask."""

from __future__ import annotations

from textwrap import dedent

from oxidec.bundle import layout as host
from oxidec.mir.layout import Layout, layout_of
from oxidec.typeck import ty as types
from oxidec.typeck.collect import VariantDef, adt_def
from oxidec.typeck.printing import show
from oxidec.typeck.ty import Ty


def doc_of(node: object) -> str:
    """The doc comments of an item, field or variant."""
    texts = [a.string() or "" for a in getattr(node, "attrs", ()) if a.name == "doc"]
    return dedent("\n".join(texts)).strip()


def host_layout(ty: Ty) -> host.Layout | None:
    """`None` for a type that has no size."""
    layout = layout_of(ty)
    return _describe(layout) if layout.is_sized else None


def source_of(ty: Ty) -> str:
    """`ty` as it can be written at the crate's root."""
    if type(ty) is not types.Adt:
        return show(ty)
    definition = ty.definition
    path = definition.path if definition.crate.is_library else definition.path.partition("::")[2]
    args = [source_of(arg) for arg in ty.args if not isinstance(arg, types.Region)]
    return f"{path}<{', '.join(args)}>" if args else path


def _describe(layout: Layout) -> host.Layout:
    ty = layout.ty
    if show(ty) in host.SCALAR_BYTES and type(ty) is not types.Adt:
        return host.Scalar(show(ty))
    if isinstance(ty, types.Pointer) and layout.size == host.POINTER_BYTES:
        return host.Address(show(ty))
    if type(ty) is types.Array and layout.element:
        return host.Array(_describe(layout.element), layout.count)
    if type(ty) is types.Tuple:
        return host.Struct("", show(ty), layout.size, layout.align, _fields(layout, None))
    if type(ty) is types.Adt and not layout.is_union:
        return _describe_adt(ty, layout)
    return host.Opaque(show(ty), layout.size, layout.align)


def _describe_adt(ty: types.Adt, layout: Layout) -> host.Layout:
    definition, adt = ty.definition, adt_def(ty.definition)
    if scalar := definition.attribute("host_scalar"):
        return host.Scalar(scalar.string())
    if adt.is_enum:
        return _describe_enum(ty, layout)
    if definition.crate.is_library and layout.size:
        sized = [field for field in layout.fields if field.size]
        if len(sized) == 1 and sized[0].size == layout.size and sized[0].align == layout.align:
            return _unwrapped(sized[0], layout)
    if definition.crate.is_library and definition.attribute("host_opaque"):
        return host.Opaque(source_of(ty), layout.size, layout.align)
    fields, doc = _fields(layout, adt.variants[0]), doc_of(definition.node)
    return host.Struct(definition.name, source_of(ty), layout.size, layout.align, fields, doc)


def _unwrapped(contents: Layout, wrapper: Layout) -> host.Layout:
    """A library wrapper, such as an atomic or a `NonZero`, is its contents to the host."""
    described, niche = _describe(contents), wrapper.niche
    if type(described) is host.Scalar and niche and not contents.niche:
        return host.Scalar(described.name, (niche.start, niche.end))
    return described


def _fields(layout: Layout, variant: VariantDef | None) -> tuple[host.Field, ...]:
    described = []
    for index, (field, offset) in enumerate(zip(layout.fields, layout.offsets, strict=True)):
        name = variant.fields[index].name if variant else str(index)
        doc = doc_of(variant.fields[index].node) if variant else ""
        described.append(host.Field(name, offset, _describe(field), doc))
    return tuple(described)


def _describe_enum(ty: types.Adt, layout: Layout) -> host.Enum:
    definition, tag = ty.definition, layout.tag
    variants = tuple(
        host.Variant(
            variant.name,
            layout.discriminants[variant.index],
            tag.values[variant.index] if tag else None,
            _fields(layout.variant(variant.index), variant),
            doc_of(variant.definition.node),
        )
        for variant in adt_def(definition).variants
        if not layout.variant(variant.index).is_uninhabited
    )
    return host.Enum(
        definition.name,
        source_of(ty),
        layout.size,
        layout.align,
        tag.offset if tag else 0,
        tag.size if tag else 0,
        variants,
        definition.lang == "option",
        doc_of(definition.node),
    )
