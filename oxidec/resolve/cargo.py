"""Reads Cargo packages: their targets, editions, dependencies and features.

Only what selects source code is read. Nothing is fetched, and no build script runs.
"""

from __future__ import annotations

import os
import tomllib
from collections.abc import Collection, Iterable
from typing import Any

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.resolve.files import Files
from oxidec.support.node import Node

MANIFEST = "Cargo.toml"

Table = dict[str, Any]


class Dependency(Node):
    """`key` is what the manifest calls it, and `package` what it calls itself."""

    key: str
    package: str
    folder: str | None
    features: list[str]
    has_default_features: bool
    is_optional: bool


class Package:
    def __init__(self, folder: str, files: Files) -> None:
        self.folder = folder
        self.files = files
        self.manifest = _join(folder, MANIFEST)
        self.document = _read_manifest(self.manifest, files)
        if not self.setting("name"):
            raise _bad_manifest(self.manifest, "it has no `[package]`; name one of its members")
        self.name = self.setting("name")
        self.dependencies = self._dependencies()
        self.features: dict[str, None] = {}
        """The enabled features, in order."""
        self.used: dict[str, Package | None] = {}
        """The enabled dependencies by key, with the package of each that we read."""

    def setting(self, key: str) -> str:
        value = _table(self.document, "package").get(key, "")
        if isinstance(value, dict):
            value = _table(self._workspace()[1], "package").get(key, "")
        return ":".join(map(str, value)) if isinstance(value, list) else str(value)

    @property
    def edition(self) -> int:
        return 2024 if self.setting("edition") == "2024" else 2021

    @property
    def library_name(self) -> str:
        return crate_name(str(_table(self.document, "lib").get("name", self.name)))

    @property
    def is_proc_macro(self) -> bool:
        return bool(_table(self.document, "lib").get("proc-macro"))

    def library_root(self) -> str | None:
        stated = _table(self.document, "lib").get("path")
        path = _join(self.folder, str(stated or "src/lib.rs"))
        return path if stated or self.files.is_file(path) else None

    def binary_root(self) -> str | None:
        """The program that `cargo run` would run, or else the first."""
        listed = self.document.get("bin")
        targets = [t for t in listed if isinstance(t, dict)] if isinstance(listed, list) else []
        wanted = self.setting("default-run") or self.name
        targets.sort(key=lambda target: target.get("name") != wanted)
        paths = [str(t.get("path") or f"src/bin/{t.get('name')}.rs") for t in targets]
        is_named = bool(targets) and targets[0].get("name") == wanted
        paths.insert(1 if is_named else 0, "src/main.rs")
        paths.insert(2, f"src/bin/{wanted}.rs")
        found = (_join(self.folder, path) for path in paths)
        return next((path for path in found if self.files.is_file(path)), None)

    def environment(self) -> dict[str, str]:
        version = self.setting("version") or "0.0.0"
        release, _, pre = version.partition("+")[0].partition("-")
        values = {
            "CARGO_MANIFEST_DIR": os.path.abspath(self.folder),
            "CARGO_MANIFEST_PATH": os.path.abspath(self.manifest),
            "CARGO_CRATE_NAME": crate_name(self.name),
            "CARGO_BIN_NAME": self.name,
            "CARGO_PKG_VERSION": version,
            "CARGO_PKG_VERSION_PRE": pre,
        }
        for part, number in zip(("MAJOR", "MINOR", "PATCH"), release.split("."), strict=False):
            values[f"CARGO_PKG_VERSION_{part}"] = number
        for key in ("name", "authors", "description", "homepage", "repository", "license"):
            values[f"CARGO_PKG_{key.upper()}"] = self.setting(key)
        return values

    def _workspace(self) -> tuple[str, Table]:
        """The folder and the `[workspace]` table that this package inherits from."""
        folder, document = self.folder, self.document
        stated = _table(document, "package").get("workspace")
        while "workspace" not in document:
            if self.files.is_root(folder):
                raise _bad_manifest(self.manifest, "it inherits from a workspace, but is in none")
            folder, stated = _join(folder, str(stated or "..")), None
            if self.files.is_file(path := _join(folder, MANIFEST)):
                document = _read_manifest(path, self.files)
        return folder, _table(document, "workspace")

    def _dependencies(self) -> dict[str, Dependency]:
        targets = _table(self.document, "target")
        holders = [self.document, *(_table(targets, name) for name in targets)]
        return {
            key: self._dependency(key, _table(listed, key))
            for holder in holders
            for listed in [_table(holder, "dependencies")]
            for key in listed
        }

    def _dependency(self, key: str, entry: Table) -> Dependency:
        base, features = self.folder, _strings(entry, "features")
        if entry.get("workspace"):
            base, workspace = self._workspace()
            inherited = _table(_table(workspace, "dependencies"), key)
            entry, features = entry | inherited, features + _strings(inherited, "features")
        return Dependency(
            key,
            str(entry.get("package", key)),
            _join(base, str(entry["path"])) if "path" in entry else None,
            features,
            bool(entry.get("default-features", True)),
            bool(entry.get("optional")),
        )


class PackageGraph:
    """A package and its path dependencies, with features unified as Cargo unifies them."""

    def __init__(self, files: Files, library_names: Collection[str]) -> None:
        self.files = files
        self.library_names = library_names
        self._packages: dict[str, Package] = {}
        self._weak: list[tuple[Package, str, str]] = []

    def load_root(self, folder: str, features: Iterable[str]) -> Package:
        root = self._load(folder)
        declared = _table(root.document, "features")
        for feature in features:
            if not ("/" in feature or feature in declared or feature in root.dependencies):
                raise _bad_manifest(root.manifest, f"it has no feature `{feature}`")
            self._enable(root, feature)
        self._enable(root, "default")
        while ready := [weak for weak in self._weak if weak[1] in weak[0].used]:
            self._weak = [weak for weak in self._weak if weak not in ready]
            for package, key, feature in ready:
                self._enable(package.used[key], feature)
        return root

    def _load(self, folder: str) -> Package:
        identity = os.path.abspath(folder)
        package = self._packages.get(identity)
        if package is None:
            package = self._packages[identity] = Package(folder, self.files)
            for dependency in package.dependencies.values():
                if not dependency.is_optional:
                    self._use(package, dependency.key)
        return package

    def _use(self, package: Package, key: str) -> Package | None:
        dependency = package.dependencies.get(key)
        if dependency is None or key in package.used:
            return package.used.get(key)
        package.used[key] = None
        if dependency.folder is None or crate_name(dependency.package) in self.library_names:
            return None
        used = package.used[key] = self._load(dependency.folder)
        for feature in dependency.features + ["default"] * dependency.has_default_features:
            self._enable(used, feature)
        return used

    def _enable(self, package: Package | None, feature: str) -> None:
        if package is None or feature in package.features:
            return
        declared = _table(package.document, "features")
        key, slash, inner = feature.partition("/")
        if key.endswith("?"):
            self._weak.append((package, key[:-1], inner))
        elif slash:
            if key not in package.used and key not in declared:
                package.features[key] = None
            self._enable(self._use(package, key), inner)
        elif feature.startswith("dep:"):
            self._use(package, feature.removeprefix("dep:"))
        elif feature in declared:
            package.features[feature] = None
            for implied in _strings(declared, feature):
                self._enable(package, implied)
        elif feature in package.dependencies:
            package.features[feature] = None
            self._use(package, feature)


def crates_for_targets(folder: str, files: Files) -> list[str]:
    """What the examples and tests of a package can name. A manifest that is of no use has none."""
    try:
        package = Package(folder, files)
    except FatalError:
        return []
    keys = [*package.dependencies, *_table(package.document, "dev-dependencies")]
    return [package.library_name, *map(crate_name, keys)]


def crate_name(package_name: str) -> str:
    return package_name.replace("-", "_")


def _join(folder: str, path: str) -> str:
    return os.path.normpath(os.path.join(folder, path))


def _table(table: Table, key: str) -> Table:
    value = table.get(key)
    return value if isinstance(value, dict) else {}


def _strings(table: Table, key: str) -> list[str]:
    value = table.get(key)
    return [str(entry) for entry in value] if isinstance(value, list) else []


def _read_manifest(path: str, files: Files) -> Table:
    try:
        return tomllib.loads(files.read(path).decode("utf-8-sig"))
    except OSError as failure:
        raise _bad_manifest(path, str(failure.strerror).lower()) from None
    except ValueError as failure:
        raise _bad_manifest(path, f"it is not valid TOML: {failure}") from None


def _bad_manifest(path: str, reason: str) -> FatalError:
    return FatalError(error(None, f"cannot use `{path}`: {reason}", None))
