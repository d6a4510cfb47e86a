"""What `check` and `build` do once their arguments are parsed: run, print, and choose a status."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterable
from typing import TypeVar

from oxidec import __version__
from oxidec.diagnostics import formats
from oxidec.diagnostics.diagnostic import Diagnostic, error, warning
from oxidec.driver.check import check
from oxidec.driver.session import Options, Session
from oxidec.support.stack import run_deep

__all__ = ["Options", "Reporter", "build_path", "check_paths"]

T = TypeVar("T")

SOURCE_ERRORS = 1
INTERNAL_ERROR = 101


class Reporter:
    def __init__(self, message_format: str, color: str) -> None:
        self._format = message_format
        self._stream = sys.stdout if message_format in ("json", "github") else sys.stderr
        is_terminal = sys.stderr.isatty() and os.environ.get("TERM") != "dumb"
        wants_color = is_terminal and not os.environ.get("NO_COLOR")
        self._color = color == "always" or (color == "auto" and wants_color)
        self._errors: list[Diagnostic] = []
        self._warning_count = 0
        self._has_crashed = False

    def report(self, diagnostics: Iterable[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            if diagnostic.level == "error":
                self._errors.append(diagnostic)
            else:
                self._warning_count += 1
            self._print(diagnostic)

    def progress(self, text: str) -> None:
        if self._format == "human":
            print(text, file=sys.stderr)

    def crash(self, session: Session, failure: Exception) -> None:
        import traceback

        self._has_crashed = True
        if os.environ.get("OXIDEC_BACKTRACE"):
            traceback.print_exception(failure, limit=-40)
        origin = traceback.extract_tb(failure.__traceback__)[-1]
        where = repr(session.place.source_callsite()) if session.place else session.path
        print(
            f"internal compiler error while {session.phase}, at {where}\n"
            f"  {type(failure).__name__}: {str(failure)[:500]}\n"
            f"  raised in {os.path.basename(origin.filename)}:{origin.lineno}\n"
            f"This is a bug in oxidec {__version__}, not in your code. Please report it with the "
            "source; OXIDEC_BACKTRACE=1 shows more.",
            file=sys.stderr,
        )

    def finish(self) -> int:
        """Prints the summary, and gives the exit status."""
        if self._format == "human" and any(each.span for each in self._errors):
            self._summarize()
        return INTERNAL_ERROR if self._has_crashed else SOURCE_ERRORS if self._errors else 0

    def _summarize(self) -> None:
        warnings = f"; {_count(self._warning_count, 'warning')} emitted" * bool(self._warning_count)
        message = f"aborting due to {_count(len(self._errors), 'previous error')}{warnings}"
        self._print(error(None, message, None))
        if codes := [each.code for each in self._errors if each.code and not each.is_lint]:
            self.progress(f"For more information, try `oxidec explain {codes[0]}`.")

    def _print(self, diagnostic: Diagnostic) -> None:
        if self._format == "human":
            self._stream.write(formats.human(diagnostic, color=self._color))
        else:
            self._stream.write(formats.FORMATS[self._format](diagnostic))


def _count(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"


def attempt(work: Callable[[Session], T], session: Session, reporter: Reporter) -> T | None:
    try:
        return run_deep(lambda: work(session))
    except Exception as failure:
        reporter.crash(session, failure)
        return None


def check_paths(paths: Iterable[str], options: Options, reporter: Reporter) -> None:
    for path in paths:
        if checked := attempt(check, Session(path, options), reporter):
            reporter.report(checked.diagnostics)


def build_path(
    path: str, options: Options, folder: str | None, reporter: Reporter, *, only_compare: bool
) -> dict[str, bytes]:
    """Gives the files that the build read."""
    session = Session(path, options)
    _build(session, folder, reporter, only_compare=only_compare)
    return session.files.contents


def _build(session: Session, folder: str | None, reporter: Reporter, *, only_compare: bool) -> None:
    from oxidec.bindings import OutputError, stale_outputs, write_outputs
    from oxidec.driver.build import build, source_folder

    path, folder = session.path, folder or source_folder(session.path)
    if any("\ud800" <= c <= "\udfff" for c in os.path.basename(path)):
        reporter.report([error(None, f"the name {path!a} is not UTF-8; rename the file", None)])
        return
    built = attempt(build, session, reporter)
    if built is None:
        return
    reporter.report(built.diagnostics)
    if built.bundle is None:
        return
    if not built.bundle.manifest.kernels:
        reporter.report([warning(None, f"`{path}` has no `#[kernel]` function", None)])
    if (name := built.bundle.manifest.name) in sys.stdlib_module_names:
        reporter.report([_hides_python_module(name)])
    try:
        if only_compare:
            stale = stale_outputs(built.bundle, folder, built.emitted)
            reporter.report(_out_of_date(output) for output in stale)
        else:
            written = write_outputs(built.bundle, folder, built.emitted)
            reporter.progress(f"wrote {', '.join(map(os.path.normpath, written))}")
    except OutputError as failure:
        reporter.report([error(None, str(failure), None)])
    except Exception as failure:
        reporter.crash(session, failure)


def _hides_python_module(name: str) -> Diagnostic:
    message = f"`{name}.py` has the name of a module of Python's own, so one will hide the other"
    return warning(None, message, None).help(
        f"rename the source and delete `{name}.py`, or import it from inside a package"
    )


def _out_of_date(output: str) -> Diagnostic:
    return error(None, f"`{output}` is out of date", None).help("run `oxidec build` to renew it")
