"""The rules for `#[repr(..)]`."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error, unsupported
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.support.limits import NESTING
from oxidec.typeck.collect import AdtDef, adt_def
from oxidec.typeck.collect.adt import alignment_of, repr_hints
from oxidec.typeck.traits import ParamEnv, normalize
from oxidec.typeck.ty import BOOL, ERROR, INTS, NEVER, Adt, Array, FnDef, Int, Tuple, Ty, Value

_ANY_ADT = (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION)
_TARGETS = {
    **dict.fromkeys(("C", "Rust", "align", "transparent"), _ANY_ADT),
    **dict.fromkeys(INTS, (DefKind.ENUM,)),
    "packed": (DefKind.STRUCT, DefKind.UNION),
    "simd": (DefKind.STRUCT,),
}


def hint_errors(definition: Def) -> Iterator[Diagnostic]:
    """For any definition: hints that are unknown, malformed or misplaced."""
    for hint in repr_hints(definition):
        targets = _TARGETS.get(hint.name)
        if not hint.name:
            yield error("E0565", "a representation hint must be a name", hint.span)
        elif targets is None:
            yield error("E0552", "unrecognized representation hint", hint.span)
        elif definition.kind not in targets:
            allowed = " or ".join(kind.value for kind in targets)
            yield error("E0517", f"`repr({hint.name})` only applies to: {allowed}", hint.span)
        elif hint.name == "simd":
            yield unsupported("`repr(simd)`", hint.span)
        elif hint.name in ("align", "packed"):
            yield from _alignment_errors(hint)
        elif not hint.is_word:
            yield error("E0552", f"`repr({hint.name})` takes no arguments", hint.span)


def _alignment_errors(hint: ast.MetaItem) -> Iterator[Diagnostic]:
    if alignment_of(hint) is not None:
        return
    is_one_literal = hint.items is not None and len(hint.items) == 1 and not hint.items[0].name
    code = (
        "E0589" if is_one_literal or hint.is_word else "E0693" if hint.name == "align" else "E0552"
    )
    message = f"`repr({hint.name})` takes one power of two, of at most 2^29, in parentheses"
    yield error(code, message, hint.span)


def repr_errors(adt: AdtDef, env: ParamEnv) -> Iterator[Diagnostic]:
    """Hints that contradict each other or the type."""
    definition, hints = adt.definition, repr_hints(adt.definition)
    if not hints:
        return
    names = [hint.name for hint in hints]
    if adt.is_enum and not adt.variants and not adt.repr.is_transparent:
        yield error("E0084", "unsupported representation for zero-variant enum", hints[0].span)
    is_c_like = adt.is_enum and all(variant.shape == "unit" for variant in adt.variants)
    ints = [name for name in names if name in INTS]
    is_specified = adt.repr.is_c or bool(ints)
    if (
        len(ints) > 1
        or (ints and adt.repr.is_c and is_c_like)
        or ("Rust" in names and is_specified)
    ):
        yield error("E0566", "conflicting representation hints", hints[0].span)
    if adt.repr.is_transparent:
        if len(hints) > 1:
            message = f"transparent {definition.kind.value} cannot have other repr hints"
            yield error("E0692", message, hints[0].span)
        yield from _transparent_errors(adt, env)
    if adt.repr.pack is not None and not adt.is_enum:
        if len({alignment_of(hint) for hint in hints if hint.name == "packed"}) > 1:
            yield error(
                "E0634", "type has conflicting packed representation hints", definition.span
            )
        if adt.repr.align is not None:
            message = "type has conflicting packed and align representation hints"
            yield error("E0587", message, definition.span)
        elif _contains_aligned(adt):
            message = "packed type cannot transitively contain a `#[repr(align)]` type"
            yield error("E0588", message, definition.span)


def _contains_aligned(adt: AdtDef) -> bool:
    pending = [adt]
    for outer in pending:
        inner = [adt_def(f.ty.head) for f in outer.all_fields() if type(f.ty) is Adt]
        pending += [each for each in inner if not each.is_enum and each not in pending]
    return any(each.repr.align is not None for each in pending[1:])


def _transparent_errors(adt: AdtDef, env: ParamEnv) -> Iterator[Diagnostic]:
    definition = adt.definition
    if adt.is_union and not definition.crate.is_library:
        yield error("E0658", "transparent unions are unstable", definition.span)
    if len(adt.variants) != 1:
        message = f"transparent enum needs exactly one variant, but has {len(adt.variants)}"
        yield error("E0731", message, definition.span)
        return
    significant = [field for field in adt.all_fields() if not _is_trivial(field.ty, env, 0)]
    if len(significant) > 1:
        message = (
            f"transparent {definition.kind.value} needs at most one field with non-trivial "
            f"size or alignment, but has {len(significant)}"
        )
        diagnostic = error("E0690", message, definition.span)
        for field in significant:
            diagnostic.label(field.span, "this field has a size, or an alignment above 1")
        yield diagnostic


def _is_trivial(ty: Ty, env: ParamEnv, depth: int, may_have_size: bool = False) -> bool:
    """Whether a type surely has an alignment of 1 and, unless it may have one, no size."""
    ty = normalize(ty, env)
    if depth > NESTING:
        return True
    if type(ty) is Array:
        return _is_trivial(ty.element, env, depth + 1, may_have_size or ty.length is Value.make(0))
    if type(ty) is Tuple:
        return all(_is_trivial(element, env, depth + 1, may_have_size) for element in ty.args)
    if type(ty) is Adt:
        adt = adt_def(ty.definition)
        has_tag = len(adt.variants) > 1 or adt.repr.int is not None
        if (adt.repr.align or 1) > 1 or (has_tag and not may_have_size):
            return False
        fields = [field.ty_with(ty.args) for field in adt.all_fields()]
        return all(_is_trivial(field, env, depth + 1, may_have_size) for field in fields)
    is_byte = ty is BOOL or (type(ty) is Int and ty.bits == 8)
    return ty is NEVER or ty is ERROR or type(ty) is FnDef or (may_have_size and is_byte)
