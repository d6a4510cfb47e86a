"""Compiles Rust text as far as MIR, for the tests beside this file."""

import shutil

import pytest
from mir.validator import validate

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.mir import consteval  # noqa: F401  (it provides the values of constants in types)
from oxidec.mir.build import mir_built
from oxidec.mir.drops import mir_elaborated
from oxidec.resolve.defs import DefKind
from oxidec.resolve.load import CrateOptions, load_crate
from oxidec.typeck.body import thir_body

needs_rustc = pytest.mark.skipif(not shutil.which("rustc"), reason="rustc is not installed")


def load(folder, source, edition=2024):
    (folder / "src").mkdir(exist_ok=True)
    (folder / "src" / "lib.rs").write_text(source)
    manifest = f'[package]\nname = "case"\nversion = "0.1.0"\nedition = "{edition}"\n'
    (folder / "Cargo.toml").write_text(manifest)
    return load_crate(str(folder), CrateOptions(), DiagnosticSink())


def item(crate, name):
    return next(each for each in crate.defs if each.name == name)


def roots(crate):
    """The definitions that have a body of their own."""
    for definition in crate.defs:
        if definition.kind in (DefKind.FN, DefKind.ASSOC_FN):
            has_body = definition.node.body is not None
        elif definition.kind in (DefKind.CONST, DefKind.ASSOC_CONST, DefKind.STATIC):
            has_body = definition.node.value is not None
        else:
            has_body = False
        if has_body:
            yield definition


def build_and_validate(definition):
    built = mir_built(definition)
    if not built.has_errors:
        validate(built, is_elaborated=False)
        validate(mir_elaborated(definition), is_elaborated=True)
    for nested in thir_body(definition).nested:
        build_and_validate(nested)
