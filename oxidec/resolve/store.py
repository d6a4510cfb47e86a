"""Reads a stored library crate, one definition at a time.

An entry is plain tables, which open in a few milliseconds, and one pickle for each item. An
item's pickle holds its syntax and that of its parameters, closures, constants and variants; it
refers to definitions and files by number. The pickles are small and much alike, so each is
deflated against one shared dictionary. `encode` writes the entries.
"""

from __future__ import annotations

import marshal
import os
import pickle
import zlib
from collections.abc import Callable, Iterable, Sequence
from io import BytesIO
from typing import Any, overload

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.diagnostics.span import SourceFile
from oxidec.resolve.defs import UNRESOLVED, Crate, Def, DefKind
from oxidec.resolve.scopes import PRIMITIVES, Binding, Outside, Scope

KINDS = tuple(DefKind)
PRIMITIVE, OUTSIDE, BROKEN = "<primitive>", "<outside>", "<broken>"
"""In place of a crate's name, these mark a reference to something that is no definition."""

Reference = tuple[str, Any]
PackedBinding = tuple[str, Any, bool]
"""A reference, and whether it is public."""


def stored_reference(crate: str, index: Any) -> Any:
    """Stands in a pickle for `CrateStore.referent`."""
    raise AssertionError("only a CrateStore can read this pickle")


def stored_file(index: int) -> SourceFile:
    """Stands in a pickle for a lookup in `CrateStore.files`."""
    raise AssertionError("only a CrateStore can read this pickle")


class _Blobs:
    """A list of byte strings, one for each definition, that takes no time to open."""

    def __init__(self, data: memoryview, offsets: bytes) -> None:
        self._data = data
        self._offsets = memoryview(offsets).cast("I")

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> memoryview:
        return self._data[self._offsets[index] : self._offsets[index + 1]]


class CrateStore(Sequence[Def]):
    def __init__(self, data: bytes, folder: str, crate_named: Callable[[str], Crate]) -> None:
        tables = marshal.loads(data)
        blobs = memoryview(data)[len(data) - tables["blob_bytes"] :]
        self._dictionary: bytes = tables["dictionary"]
        self._crate_named = crate_named
        self._headers = _Blobs(blobs, tables["headers"])
        self._records = _Blobs(blobs, tables["records"])
        self._scopes = _Blobs(blobs, tables["scopes"])
        self._defs: list[Def | None] = [None] * len(self._headers)
        self.files = [
            SourceFile(os.path.join(folder, name), text, True) for name, text in tables["files"]
        ]
        crate = self.crate = Crate(tables["name"], 2024, DiagnosticSink(), is_library=True)
        crate.store, crate.defs = self, self
        crate.root = self[0]
        crate.dependencies = [crate_named(name) for name in tables["dependencies"]]
        crate.lang_items = tables["lang_items"]
        crate.trait_impls = tables["trait_impls"]
        crate.inherent_impls = tables["inherent_impls"]
        crate.inherent_members = tables["inherent_members"]
        crate.traits_by_item = tables["traits_by_item"]
        for diagnostic in self._unpickle(tables["diagnostics"]):
            crate.sink.emit(diagnostic)

    def __len__(self) -> int:
        return len(self._defs)

    @overload
    def __getitem__(self, index: int) -> Def: ...

    @overload
    def __getitem__(self, index: slice) -> Sequence[Def]: ...

    def __getitem__(self, index: int | slice) -> Def | Sequence[Def]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        return self._defs[index] or self._create(index)

    def _create(self, index: int) -> Def:
        kind, name, parent, _, _, visibility, fields, marks = marshal.loads(self._headers[index])
        owner = None if parent is None else self[parent]
        definition = self._defs[index] = Def(self.crate, index, KINDS[kind], name, owner)
        definition.visibility = None if visibility is None else self[visibility]
        if fields:
            definition.field_visibilities = tuple(None if f is None else self[f] for f in fields)
        definition.lang, definition.unsupported = marks[:2]
        definition.primitive_type, definition.has_errors = marks[2:]
        return definition

    def referent(self, crate: str, index: Any) -> Any:
        if crate == self.crate.name:
            return self[index]
        if crate == PRIMITIVE:
            return PRIMITIVES[index]
        if crate == OUTSIDE:
            return Outside(index)
        return UNRESOLVED if crate == BROKEN else self._crate_named(crate).defs[index]

    def load_syntax(self, definition: Def) -> None:
        record = marshal.loads(self._headers[definition.index])[3]
        data = zlib.decompressobj(zdict=self._dictionary).decompress(self._records[record])
        for index, node, span in self._unpickle(data):
            self[index].set_syntax(node, span)

    def load_children(self, definition: Def) -> list[Def]:
        return [self[index] for index in marshal.loads(self._headers[definition.index])[4]]

    def load_scope(self, definition: Def) -> Scope | None:
        packed = self._scopes[definition.index]
        return _StoredScope(definition, self, packed) if packed else None

    def _unpickle(self, data: bytes) -> Any:
        reader = _Reader(BytesIO(data))
        reader.store = self
        return reader.load()


class _Reader(pickle.Unpickler):
    store: CrateStore

    def find_class(self, module: str, name: str) -> Any:
        if name == "stored_reference":
            return self.store.referent
        if name == "stored_file":
            return self.store.files.__getitem__
        return super().find_class(module, name)


class _StoredScope(Scope):
    """All that the module declared or imported, as if it had declared it."""

    __slots__ = ("_names", "_store", "_traits")

    def __init__(self, owner: Def, store: CrateStore, packed: memoryview) -> None:
        super().__init__(owner)
        self._store = store
        self._names: list[dict[str, PackedBinding]]
        self._traits: list[PackedBinding]
        self._names, self._traits, is_incomplete = marshal.loads(packed)
        if is_incomplete:
            self.gap = Outside(f"all of `{owner.path}`")

    def _unpack(self, packed: PackedBinding) -> Binding:
        crate, index, is_public = packed
        visibility = None if is_public else self.owner.crate.root
        return Binding(self._store.referent(crate, index), visibility)

    def item(self, name: str, namespace: int) -> Binding | None:
        packed = self._names[namespace].get(name)
        return None if packed is None else self._unpack(packed)

    def item_names(self, namespace: int) -> Iterable[str]:
        return self._names[namespace]

    def own_traits(self) -> list[Binding]:
        return [self._unpack(packed) for packed in self._traits]
