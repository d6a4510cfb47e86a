"""Loads the user's crate: a `.rs` file with its modules, or a Cargo package."""

from __future__ import annotations

import os
from functools import partial
from typing import TYPE_CHECKING

from oxidec.diagnostics.diagnostic import DiagnosticSink, FatalError, error
from oxidec.parser.cfg import Config
from oxidec.resolve.context import CrateSpec, Generator
from oxidec.resolve.crates import build_crate
from oxidec.resolve.defs import Crate
from oxidec.resolve.files import Files
from oxidec.resolve.library import TARGET_CONFIG, library_names, library_sources
from oxidec.resolve.preludes import CrateSource, outside_crate
from oxidec.support.node import Node

if TYPE_CHECKING:
    from oxidec.resolve.cargo import Package

_OUTSIDE_NAMES = """
    anyhow approx bytemuck clap futures hashbrown itertools log ndarray num_traits once_cell rand
    rand_distr rayon serde serde_json thiserror tokio tracing
"""
OUTSIDE_CRATES = tuple(_OUTSIDE_NAMES.split())
"""Taken to exist even where no `Cargo.toml` says so. Any other unknown crate is a typo."""

_DIALECT_NAMES = """
    alloc core cuda_async cuda_bindings cuda_core cuda_device cuda_host cuda_intrinsics cuda_macros
    cutile cutile_compiler cutile_macro half libm std
"""
DIALECT_CRATES = tuple(_DIALECT_NAMES.split())
"""These always mean our library. One that it lacks is an outside crate."""


class CrateOptions(Node):
    """`cfg` holds `--cfg` arguments as written: `name` or `name="value"`."""

    cfg: tuple[str, ...] = ()
    features: tuple[str, ...] = ()
    files: Files | None = None
    generated_by: Generator | None = None


def load_crate(path: str, options: CrateOptions, sink: DiagnosticSink) -> Crate:
    """Expands and resolves the crate at `path`, bodies included.

    `path` is a source file, a `Cargo.toml`, or a folder with one. For a package that has both, the
    result is the program, which depends on the library. Raises `FatalError` where nothing can be
    read; every other problem goes to `sink`.
    """
    path = os.fspath(path)
    files = options.files or Files()
    config = TARGET_CONFIG | {_parse_cfg(argument) for argument in options.cfg}
    manifest = path if os.path.basename(path) == "Cargo.toml" else os.path.join(path, "Cargo.toml")
    if files.is_file(manifest):
        loader = _PackageLoader(files, config, sink, options.generated_by)
        return loader.load(os.path.dirname(manifest), options.features)
    name = os.path.splitext(os.path.basename(path))[0].replace("-", "_")
    config |= {("feature", feature) for feature in options.features}
    crates = {each: partial(outside_crate, each) for each in _crates_of_owner(path, files)}
    spec = CrateSpec(name, path, 2024, config, files, crates | _known_crates(), {})
    spec.generated_by = options.generated_by
    return build_crate(spec, sink)


def _parse_cfg(argument: str) -> tuple[str, str | None]:
    name, equals, value = argument.partition("=")
    return name.strip(), value.strip().strip('"') if equals else None


def _crates_of_owner(path: str, files: Files) -> list[str]:
    """A package's example, test or benchmark is compiled alone, yet may name its crates."""
    folder = os.path.dirname(path)
    owner = os.path.normpath(os.path.join(folder, os.pardir))
    is_target = files.may_be_called(folder, ("examples", "tests", "benches"))
    if not is_target or not files.is_file(os.path.join(owner, "Cargo.toml")):
        return []
    from oxidec.resolve.cargo import crates_for_targets

    return crates_for_targets(owner, files)


def _known_crates() -> dict[str, CrateSource]:
    names = (*OUTSIDE_CRATES, *DIALECT_CRATES)
    return {name: partial(outside_crate, name) for name in names} | library_sources()


class _PackageLoader:
    def __init__(
        self, files: Files, config: Config, sink: DiagnosticSink, generated_by: Generator | None
    ) -> None:
        self.files, self.config, self.sink = files, config, sink
        self.generated_by = generated_by
        self.libraries: dict[Package, Crate | None] = {}

    def load(self, folder: str, features: tuple[str, ...]) -> Crate:
        from oxidec.resolve.cargo import PackageGraph, crate_name

        graph = PackageGraph(self.files, {*DIALECT_CRATES, *library_names()})
        package = graph.load_root(folder or os.curdir, features)
        program = package.binary_root()
        if program is None:
            return self._library(package)
        own = {package.library_name: self._library(package)} if package.library_root() else {}
        return self._build(package, crate_name(package.name), program, own)

    def _library(self, package: Package) -> Crate:
        if package not in self.libraries:
            root = package.library_root()
            if root is None:
                message = f"the package `{package.name}` has no `src/main.rs` or `src/lib.rs`"
                raise FatalError(error(None, message, None))
            self.libraries[package] = None
            self.libraries[package] = self._build(package, package.library_name, root, {})
        library = self.libraries[package]
        if library is None:
            raise FatalError(error(None, f"the package `{package.name}` depends on itself", None))
        return library

    def _build(self, package: Package, name: str, root: str, loaded: dict[str, Crate]) -> Crate:
        """Path dependencies are read first, so that no item here is blamed for their errors."""
        from oxidec.resolve.cargo import crate_name

        known = _known_crates()
        crates = dict(known)
        for key, used in package.used.items():
            local_name = crate_name(key)
            real_name = crate_name(package.dependencies[key].package)
            if used is None or used.is_proc_macro:
                crates[local_name] = known.get(real_name) or partial(outside_crate, local_name)
            else:
                local_name = used.library_name if local_name == real_name else local_name
                loaded[local_name] = self._library(used)
        crates |= {each: partial(loaded.__getitem__, each) for each in loaded}
        config = self.config | {("feature", feature) for feature in package.features}
        spec = CrateSpec(
            name, root, package.edition, config, self.files, crates, package.environment()
        )
        spec.generated_by = self.generated_by
        crate = build_crate(spec, self.sink)
        for dependency in loaded.values():
            crate.depend_on(dependency)
        return crate
