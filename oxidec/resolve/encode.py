"""Writes a resolved library crate in the form that `store` reads."""

from __future__ import annotations

import marshal
import os
import pickle
import zlib
from array import array
from collections.abc import Callable
from io import BytesIO
from itertools import accumulate
from operator import attrgetter
from typing import Any

from oxidec.diagnostics.span import SourceFile, Span
from oxidec.parser import ast, tokens
from oxidec.resolve.defs import Crate, Def, DefKind, PrimitiveType, Unresolved
from oxidec.resolve.lookup import Names
from oxidec.resolve.preludes import Preludes
from oxidec.resolve.scopes import NAMESPACES, Binding, Outside, Scope, is_trait
from oxidec.resolve.store import (
    BROKEN,
    KINDS,
    OUTSIDE,
    PRIMITIVE,
    PackedBinding,
    Reference,
    stored_file,
    stored_reference,
)
from oxidec.resolve.traits import TraitCandidates
from oxidec.support.node import Node

_PARTS_OF_ITEMS = frozenset(
    [
        DefKind.VARIANT,
        DefKind.TYPE_PARAM,
        DefKind.CONST_PARAM,
        DefKind.LIFETIME_PARAM,
        DefKind.OPAQUE,
        DefKind.CLOSURE,
        DefKind.ANON_CONST,
        DefKind.INLINE_CONST,
    ]
)

_SAMPLES, _SAMPLE_BYTES, _COMPRESSION_LEVEL = 16, 1500, 4

Reducers = dict[type, Callable[[Any], Any]]


def encode_crate(crate: Crate, folder: str) -> bytes:
    writer = _Writer()
    groups: dict[Def, list[Def]] = {}
    headers = []
    for definition in crate.defs:
        item = next(d for d in definition.ancestors() if d.kind not in _PARTS_OF_ITEMS)
        groups.setdefault(item, []).append(definition)
        headers.append(_header(definition, item))
    records = {
        item.index: writer.dump(
            [(d.index, d.node, d.span) for d in group], keeps_marks=item.kind is DefKind.MACRO
        )
        for item, group in groups.items()
    }
    diagnostics = writer.dump(crate.sink.diagnostics, keeps_marks=True)
    dictionary = _dictionary(list(records.values()))
    names = Names(Preludes(crate, {}))
    deflated = _deflate([records.get(d.index, b"") for d in crate.defs], dictionary)
    scopes = [_pack_scope(names, d.scope) if d.scope else b"" for d in crate.defs]
    blobs = bytearray()
    tables = {
        "name": crate.name,
        "dependencies": [dependency.name for dependency in crate.dependencies],
        "dictionary": dictionary,
        "headers": _append(blobs, headers),
        "records": _append(blobs, deflated),
        "scopes": _append(blobs, scopes),
        "blob_bytes": len(blobs),
        "files": [(_relative(file.name, folder), file.text) for file in writer.files],
        "lang_items": crate.lang_items,
        "trait_impls": crate.trait_impls,
        "inherent_impls": crate.inherent_impls,
        "inherent_members": crate.inherent_members,
        "traits_by_item": crate.traits_by_item,
        "diagnostics": diagnostics,
    }
    return marshal.dumps(tables) + blobs


def _append(blobs: bytearray, more: list[bytes]) -> bytes:
    """Returns the offsets at which `more` now lie."""
    offsets = array("I", accumulate(map(len, more), initial=len(blobs)))
    blobs += b"".join(more)
    return offsets.tobytes()


def _dictionary(records: list[bytes]) -> bytes:
    samples = records[:: max(1, len(records) // _SAMPLES)]
    return b"".join(sample[:_SAMPLE_BYTES] for sample in samples)


def _deflate(records: list[bytes], dictionary: bytes) -> list[bytes]:
    primed = zlib.compressobj(_COMPRESSION_LEVEL, zdict=dictionary)
    deflated = []
    for record in records:
        if record:
            compressor = primed.copy()
            record = compressor.compress(record) + compressor.flush()
        deflated.append(record)
    return deflated


def _relative(name: str, folder: str) -> str:
    return os.path.relpath(name, folder) if name.startswith(folder) else name


def _index(definition: Def | None) -> int | None:
    return None if definition is None else definition.index


def _header(definition: Def, item: Def) -> bytes:
    return marshal.dumps(
        (
            KINDS.index(definition.kind),
            definition.name,
            _index(definition.parent),
            item.index,
            [child.index for child in definition.children],
            _index(definition.visibility),
            [_index(visibility) for visibility in definition.field_visibilities],
            (
                definition.lang,
                definition.unsupported,
                definition.primitive_type,
                definition.has_errors,
            ),
        )
    )


def _reference(res: object) -> Reference:
    if type(res) is Def:
        return res.crate.name, res.index
    if type(res) is PrimitiveType:
        return PRIMITIVE, res.name
    return (OUTSIDE, res.feature) if type(res) is Outside else (BROKEN, None)


def _pack(binding: Binding) -> PackedBinding:
    return (*_reference(binding.res), binding.visibility is None)


def _pack_scope(names: Names, scope: Scope) -> bytes:
    """A private import is left out: it is no business of other crates."""
    tables = [
        {
            name: _pack(binding)
            for name in names.names_in(scope, namespace)
            if (binding := names.member(scope, name, namespace))
            and (binding.visibility is None or binding.via is None)
        }
        for namespace in NAMESPACES
    ]
    traits = [_pack(b) for b in names.traits_in(scope) if b.visibility is None and is_trait(b)]
    return marshal.dumps((tables, list(dict.fromkeys(traits)), scope.gap is not None))


class _Writer:
    """Only a macro's tokens keep their marks: elsewhere hygiene has done its work."""

    def __init__(self) -> None:
        self.files: dict[SourceFile, int] = {}
        self._with_marks = _node_reducers() | {
            Def: _reduce_reference,
            PrimitiveType: _reduce_reference,
            Unresolved: _reduce_reference,
            SourceFile: self._reduce_file,
            TraitCandidates: lambda candidates: (TraitCandidates, (candidates.traits,)),
        }
        self._without_marks = self._with_marks | {
            Span: lambda span: (Span, (span.file, span.lo, span.hi))
        }

    def _reduce_file(self, file: SourceFile) -> tuple[Any, ...]:
        return stored_file, (self.files.setdefault(file, len(self.files)),)

    def dump(self, value: object, *, keeps_marks: bool) -> bytes:
        output = BytesIO()
        pickler = pickle.Pickler(output, pickle.HIGHEST_PROTOCOL)
        pickler.dispatch_table = self._with_marks if keeps_marks else self._without_marks
        pickler.dump(value)
        return output.getvalue()


def _reduce_reference(res: object) -> tuple[Any, ...]:
    return stored_reference, _reference(res)


def _node_reducers() -> Reducers:
    """The same as `Node.__reduce__`, at a third of its cost."""

    def reducer(kind: type[Node]) -> Callable[[Any], Any]:
        fields = attrgetter(*kind._fields)
        return lambda node: (kind, fields(node))

    return {
        kind: reducer(kind)
        for module in (ast, tokens)
        for kind in vars(module).values()
        if isinstance(kind, type) and issubclass(kind, Node) and len(kind._fields) > 1
    }
