"""`python -m benchmarks [SUITE...]` runs the named suites, or all that this machine can."""

from __future__ import annotations

import importlib
import pkgutil
import sys

from benchmarks import suites
from benchmarks.report import HEADER, Unavailable, row


def main(wanted: list[str]) -> int:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    if unknown := sorted(set(wanted) - set(known)):
        print(f"no suite {unknown[0]}; there are {', '.join(known)}", file=sys.stderr)
        return 2
    missed = 0
    for name in wanted or known:
        print(f"\n## {name}\n", flush=True)
        try:
            for position, ratio in enumerate(
                importlib.import_module(f"{suites.__name__}.{name}").run()
            ):
                print(row(ratio) if position else f"{HEADER}\n{row(ratio)}", flush=True)
                missed += not ratio.holds
        except Unavailable as reason:
            print(f"skipped: {reason}")
    return 1 if missed else 0


sys.exit(main(sys.argv[1:]))
