"""Loads crates from text, for the resolver's tests."""

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.resolve.files import RecordedFiles
from oxidec.resolve.load import CrateOptions, load_crate
from oxidec.support.stack import run_deep


def load(sources, root="main.rs", **options):
    sources = {root: sources} if isinstance(sources, str) else sources
    files = RecordedFiles({name: text.encode() for name, text in sources.items()})
    return run_deep(
        lambda: load_crate(root, CrateOptions(files=files, **options), DiagnosticSink())
    )


def findings(crate):
    """The line and code of each diagnostic, with `ERROR` where it has no code."""
    places = [(d.span.outside_library(), d.code or "ERROR") for d in crate.sink.diagnostics]
    return sorted((span.file.position(span.lo)[0], code) for span, code in places)


def markers(source):
    """What the `//~ CODE` comments of `source` expect of `findings`."""
    lines = enumerate(source.splitlines(), 1)
    return sorted((n, code) for n, line in lines for code in line.partition("//~")[2].split())


def definition(crate, path):
    return next(d for d in crate.defs if d.path == f"{crate.name}::{path}")
