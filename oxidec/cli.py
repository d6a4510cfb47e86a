"""The commands. Each imports what it needs when it runs, since start-up is part of speed."""

from __future__ import annotations

import sys
from collections.abc import Callable
from typing import Any

import click

from oxidec import __version__

_STAGES = ("mir", "ir", "llvm", "ptx")

_Command = Callable[..., Any]


class _WrongCall(click.ClickException):
    """A wrong call for which the usage text would be no help."""

    exit_code = click.UsageError.exit_code


def _listed(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> Any:
    """Takes `--flag a,b` and `--flag a --flag b` alike."""
    words = (word for value in values for word in value.replace(",", " ").split())
    return tuple(dict.fromkeys(words))


def _among(known: Callable[[], Any]) -> _Command:
    def convert(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
        words = _listed(context, option, values)
        for word in words:
            if word not in known():
                raise click.BadParameter(f"`{word}` is not one of {', '.join(known())}")
        return words

    return convert


def _device_name(_context: click.Context, _option: click.Parameter, name: str | None) -> str | None:
    if name in (None, "cpu", "cuda") or (name and name[:5] == "cuda:" and name[5:].isdecimal()):
        return name
    raise click.BadParameter(f"`{name}` is not `cpu`, `cuda` or `cuda:N`")


def _known_targets() -> list[str]:
    from oxidec.nvptx.requirements import PTX_VERSIONS

    return list(PTX_VERSIONS)


def _compiler_options(command: _Command) -> _Command:
    options = [
        click.option(
            "--arch",
            "targets",
            multiple=True,
            metavar="SM,...",
            callback=_among(_known_targets),
            help="GPU targets. Default: sm_80, and sm_90a for kernels that need it.",
        ),
        click.option(
            "--instance",
            "instances",
            multiple=True,
            metavar="'K<ARGS>'",
            help="Also compile this instance of a generic kernel.",
        ),
        click.option("--cfg", multiple=True, metavar='NAME[="VALUE"]', help="Set a `cfg` option."),
        click.option(
            "--features",
            multiple=True,
            metavar="NAME,...",
            callback=_listed,
            help="Cargo features.",
        ),
        click.option("--overflow-checks", is_flag=True, help="Panic on integer overflow."),
        click.option("--deny-warnings", is_flag=True, help="Treat warnings as errors."),
        click.option(
            "--message-format",
            type=click.Choice(["human", "short", "json", "github"]),
            default="human",
            help="How diagnostics are printed.",
        ),
        click.option("--color", type=click.Choice(["auto", "always", "never"]), default="auto"),
    ]
    for option in reversed(options):
        command = option(command)
    return command


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, "-V", "--version", message="oxidec %(version)s")
def commands() -> None:
    """Compiles GPU kernels written in Rust to PTX, with Python bindings."""


@commands.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(), metavar="PATH...")
@_compiler_options
def check(paths: tuple[str, ...], message_format: str, color: str, **options: Any) -> None:
    """Report everything that `build` would, and write nothing.

    A PATH is a `.rs` file, a Cargo package, or a folder of either.
    """
    from oxidec.driver import commands as run

    reporter = run.Reporter(message_format, color)
    run.check_paths(_sources(paths, search=True), run.Options(**options), reporter)
    sys.exit(reporter.finish())


@commands.command()
@click.argument("path", type=click.Path())
@click.option("-o", "--out-dir", type=click.Path(), help="Default: beside the source.")
@_compiler_options
@click.option("--no-fmad", "fmad", flag_value=False, default=True, help="Never fuse `a * b + c`.")
@click.option("--line-tables", is_flag=True, help="Let profilers and sanitizers show `.rs` lines.")
@click.option("--cubin", is_flag=True, help="Also assemble the PTX, with `ptxas`.")
@click.option(
    "--emit",
    multiple=True,
    metavar="STAGE,...",
    callback=_among(lambda: _STAGES),
    help=f"Also write the text of: {', '.join(_STAGES)}.",
)
@click.option("--watch", is_flag=True, help="Build again whenever a source file changes.")
@click.option("--check", "only_compare", is_flag=True, help="Fail if the outputs are out of date.")
def build(
    path: str,
    out_dir: str | None,
    only_compare: bool,
    watch: bool,
    message_format: str,
    color: str,
    **options: Any,
) -> None:
    """Compile PATH to a bundle, NAME.oxb, and its Python module, NAME.py."""
    from oxidec.driver import commands as run

    (source,) = _sources((path,), search=False)

    def build_once() -> tuple[int, dict[str, bytes]]:
        reporter, chosen = run.Reporter(message_format, color), run.Options(**options)
        read = run.build_path(source, chosen, out_dir, reporter, only_compare=only_compare)
        return reporter.finish(), read

    if watch:
        from oxidec.driver.watch import keep_building

        keep_building(source, lambda: build_once()[1])
    sys.exit(build_once()[0])


@commands.command()
@click.argument("path", type=click.Path())
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED, metavar="[-- ARGS]")
@click.option(
    "--device",
    metavar="cpu|cuda[:N]",
    callback=_device_name,
    help="Where kernels run. Default: OXIDEC_DEVICE, else GPU 0, else the CPU.",
)
@click.option("--sanitize", is_flag=True, help="Check every access of each kernel, on the CPU.")
@_compiler_options
@click.option("--no-fmad", "fmad", flag_value=False, default=True, help="Never fuse `a * b + c`.")
def run(
    path: str,
    arguments: tuple[str, ...],
    device: str | None,
    sanitize: bool,
    message_format: str,
    color: str,
    **options: Any,
) -> None:
    """Compile PATH and run its `fn main`, exiting as it does."""
    from oxidec.driver.run import Options, Reporter, run_path

    reporter = Reporter(message_format, color)
    (source,) = _sources((path,), search=False)
    run_path(source, Options(**options), arguments, reporter, device=device, sanitize=sanitize)
    sys.exit(reporter.finish())


@commands.command()
@click.argument("name", type=click.Path())
@click.option("--tile", is_flag=True, help="Write a tile kernel, not a SIMT one.")
def new(name: str, tile: bool) -> None:
    """Write a working starter in the new folder NAME."""
    from oxidec.driver.starter import StarterError, write_starter

    try:
        click.echo(write_starter(name, "tile" if tile else "simt"))
    except StarterError as failure:
        raise _WrongCall(str(failure)) from None


@commands.command()
@click.argument("bundle", type=click.Path(exists=True, dir_okay=False))
def inspect(bundle: str) -> None:
    """Show a bundle's kernels, contracts and resources."""
    from oxidec.bundle.errors import BundleError
    from oxidec.runtime.report import inspect_bundle

    try:
        click.echo(inspect_bundle(bundle))
    except BundleError as failure:
        raise click.ClickException(str(failure)) from None


@commands.command()
def doctor() -> None:
    """Show what this machine has and lacks."""
    from oxidec.runtime import report

    click.echo(report.doctor())


@commands.command()
@click.argument("code")
def explain(code: str) -> None:
    """Explain an error code, such as E0502 or OX0003, with an example."""
    from oxidec.diagnostics.explain import explanation_of

    text = explanation_of(code)
    if text is None:
        raise click.BadParameter(f"oxidec has no code `{code}`", param_hint="CODE")
    click.echo(text)


def _sources(paths: tuple[str, ...], *, search: bool) -> list[str]:
    from oxidec.driver.inputs import InputError, find_sources

    try:
        return find_sources(paths, search=search)
    except InputError as failure:
        raise _WrongCall(str(failure)) from None
