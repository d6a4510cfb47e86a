"""`python -m benchmarks [--write] [SUITE...]` runs the named suites, or all that this machine can.

With `--write`, each suite that ran replaces its table in docs/performance.md.
"""

from __future__ import annotations

import importlib
import pkgutil
import sys

from benchmarks import page, suites
from benchmarks.report import HEADER, Ratio, Unavailable, row


def main(words: list[str]) -> int:
    known = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    wanted = [word for word in words if word != "--write"]
    if unknown := sorted(set(wanted) - set(known)):
        print(f"no suite {unknown[0]}; there are {', '.join(known)}", file=sys.stderr)
        return 2
    missed = 0
    for name in wanted or known:
        print(f"\n## {name}\n", flush=True)
        ratios: list[Ratio] = []
        try:
            for ratio in importlib.import_module(f"{suites.__name__}.{name}").run():
                print(row(ratio) if ratios else f"{HEADER}\n{row(ratio)}", flush=True)
                ratios.append(ratio)
        except Unavailable as reason:
            print(f"skipped: {reason}")
        missed += sum(not ratio.holds for ratio in ratios)
        if ratios and "--write" in words:
            page.write(name, ratios)
    return 1 if missed else 0


sys.exit(main(sys.argv[1:]))
