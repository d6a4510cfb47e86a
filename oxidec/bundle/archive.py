"""The bundle as a file: a zip that is written reproducibly and verified when read.

Members are stored, not deflated, because zlib's output differs between its versions. The
manifest holds every other member's hash, and the zip's comment holds the manifest's, which is
the bundle's identity: the bindings name it, and cache keys start from it. The hashes catch
damage and edits; they are no signature.
"""

from __future__ import annotations

import io
import json
import zipfile
from collections.abc import Mapping
from hashlib import sha256

from oxidec import __version__
from oxidec.bundle import codec
from oxidec.bundle.errors import BundleError
from oxidec.bundle.manifest import FORMAT, Kernel, Manifest, SourceFile
from oxidec.bundle.validate import validate
from oxidec.support.node import Node

_MANIFEST = "manifest.json"
_COMMENT_PREFIX = b"oxidec bundle "
_SIGNATURE = b"oxidec"
"""The name of the first member, which is empty: it marks even a truncated bundle as ours."""
_FIRST_NAME_OFFSET = 30
_UNIX = 3


class Bundle(Node):
    """A verified bundle, wholly in memory."""

    manifest: Manifest
    digest: str
    members: dict[str, bytes]
    path: str = ""

    @property
    def sources(self) -> dict[str, bytes]:
        """Every file that the build read, by `SourceFile.path`."""
        return {s.path: self.members[_source_member(s)] for s in self.manifest.sources}

    def ptx(self, target: str) -> str:
        return self.members[_ptx_member(target)].decode()

    def cubin(self, target: str) -> bytes | None:
        return self.members.get(_cubin_member(target))

    def kernel(self, name: str) -> Kernel:
        return {kernel.name: kernel for kernel in self.manifest.kernels}[name]

    def to_bytes(self) -> bytes:
        contents = {_SIGNATURE.decode(): b"", _MANIFEST: codec.dumps(self.manifest)}
        output = io.BytesIO()
        with zipfile.ZipFile(output, "w") as archive:
            for name, data in (contents | dict(sorted(self.members.items()))).items():
                member = zipfile.ZipInfo(name)
                member.create_system = _UNIX
                member.external_attr = 0o100644 << 16
                archive.writestr(member, data)
            archive.comment = _COMMENT_PREFIX + self.digest.encode()
        return output.getvalue()


def pack(
    manifest: Manifest,
    ptx: Mapping[str, str],
    sources: Mapping[str, bytes],
    cubins: Mapping[str, bytes] | None = None,
) -> Bundle:
    """Makes a bundle of code, by target, and files, by path. Fills the manifest's hashes."""
    manifest.sources = tuple(SourceFile(path, _hash(sources[path])) for path in sorted(sources))
    members = {_source_member(source): sources[source.path] for source in manifest.sources}
    members |= {_ptx_member(i.target): ptx[i.target].encode() for i in manifest.images}
    members |= {_cubin_member(target): cubin for target, cubin in (cubins or {}).items()}
    manifest.hashes = {name: _hash(data) for name, data in members.items()}
    text = codec.dumps(manifest)
    validate(codec.loads(Manifest, text))
    return Bundle(manifest, _hash(text), members)


def is_bundle(head: bytes) -> bool:
    """Whether a file that starts with these bytes was written by oxidec."""
    return head.startswith(b"PK\x03\x04") and head[_FIRST_NAME_OFFSET:].startswith(_SIGNATURE)


def read_bundle(path: str, expected_digest: str | None = None) -> Bundle:
    try:
        with open(path, "rb") as file:
            data = file.read()
    except OSError as error:
        raise _unusable(path, f"cannot be read ({error.strerror})") from None
    return parse_bundle(data, path, expected_digest)


def parse_bundle(data: bytes, path: str, expected_digest: str | None = None) -> Bundle:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            comment = archive.comment
            members = {name: archive.read(name) for name in archive.namelist()}
        text = members.pop(_MANIFEST)
        version = int(json.loads(text)["format"])
    except Exception:  # zipfile and its decompressors have no common error for damage
        problem = "is damaged or truncated" if is_bundle(data) else "is not an oxidec bundle"
        raise _unusable(path, problem) from None
    if version > FORMAT:
        raise _too_new(path, version)
    members.pop(_SIGNATURE.decode(), None)
    digest = _hash(text)
    if comment != _COMMENT_PREFIX + digest.encode():
        raise _unusable(path, "was edited or damaged: its manifest does not match its hash")
    try:
        manifest = codec.loads(Manifest, text)
        validate(manifest)
    except codec.SchemaError as error:
        raise _unusable(path, f"has a manifest that oxidec cannot use: {error}") from None
    _verify_members(manifest, members, path)
    if expected_digest not in (None, digest):
        raise _unusable(path, "does not match its bindings: the two come from different builds")
    return Bundle(manifest, digest, members, path)


def _too_new(path: str, version: int) -> BundleError:
    return BundleError(
        f"{path} has format {version}, which is newer than the format {FORMAT} that oxidec "
        f"{__version__} reads; upgrade oxidec, or rebuild it with this one's `oxidec build`"
    )


def _verify_members(manifest: Manifest, members: dict[str, bytes], path: str) -> None:
    hashes = manifest.hashes or {}
    needed = [_ptx_member(image.target) for image in manifest.images]
    needed += [_source_member(source) for source in manifest.sources]
    for name in sorted({*needed, *hashes, *members}):
        if name not in members or hashes.get(name) != _hash(members[name]):
            raise _unusable(path, f"was edited or damaged: {name} does not match its hash")


def _unusable(path: str, problem: str) -> BundleError:
    return BundleError(f"{path} {problem}; rebuild it from its source with `oxidec build`")


def _hash(data: bytes) -> str:
    return sha256(data).hexdigest()


def _ptx_member(target: str) -> str:
    return f"ptx/{target}.ptx"


def _cubin_member(target: str) -> str:
    return f"cubin/{target}.cubin"


def _source_member(source: SourceFile) -> str:
    """A name that cannot climb out of the folder into which someone unzips the bundle."""
    parts = (
        "%2E%2E" if part == ".." else part.replace("%", "%25").replace("\\", "%5C") or "%2F"
        for part in source.path.split("/")
    )
    return "src/" + "/".join(parts)
