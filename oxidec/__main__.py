"""Starts the process for `oxidec` and `python -m oxidec`, and ends it, both in little time."""

from __future__ import annotations

import gc
import os
import sys

from oxidec.support.bytecode import BytecodeCache


def main() -> None:
    # Trees hold no garbage worth finding, and the process is about to end anyway.
    gc.disable()
    for stream in (sys.stdout, sys.stderr):
        getattr(stream, "reconfigure", lambda **_: None)(errors="backslashreplace")
    bytecode = BytecodeCache()
    sys.meta_path.insert(0, bytecode)
    try:
        _run_plain_command(sys.argv[1:])
        from oxidec.cli import commands

        commands(prog_name="oxidec")
    except SystemExit as ending:
        if not isinstance(ending.code, int):
            raise
        bytecode.save()
        # Tearing the trees down one object at a time would take longer than some checks.
        for stream in (sys.stdout, sys.stderr):
            try:
                stream.flush()
            except OSError:
                break
        os._exit(ending.code)


def _run_plain_command(words: list[str]) -> None:
    """Exits if `words` are `check FILE` or `build FILE [-o DIR]`, for which loading click would
    be a sixth of the work. Every other call, a wrong one included, is click's.
    """
    match words:
        case ["check" | "build" as command, path]:
            folder = None
        case ["build" as command, path, "-o", folder] if os.path.isdir(folder):
            pass
        case _:
            return
    is_source = path.endswith(".rs") and os.path.isfile(path) and os.access(path, os.R_OK)
    if not is_source or path.startswith("-"):
        return
    try:
        from oxidec.driver import commands

        reporter = commands.Reporter("human", "auto")
        if command == "check":
            commands.check_paths([path], commands.Options(), reporter)
        else:
            commands.build_path(path, commands.Options(), folder, reporter, only_compare=False)
        sys.exit(reporter.finish())
    except (KeyboardInterrupt, BrokenPipeError):
        sys.exit(1)


if __name__ == "__main__":
    main()
