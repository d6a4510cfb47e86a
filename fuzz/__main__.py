"""`python -m fuzz`: compares oxidec with rustc, and its race proof with the sanitizer."""

from __future__ import annotations

import sys
from collections import Counter
from multiprocessing import Pool

import click

from fuzz.borrows import generate_borrows
from fuzz.compare import compare_results, compare_verdicts
from fuzz.functions import generate_function
from fuzz.kernels import generate_kernel
from fuzz.races import compare_proofs

KINDS = {
    "results": (generate_function, compare_results, 20),
    "verdicts": (generate_borrows, compare_verdicts, 250),
    "races": (generate_kernel, compare_proofs, 10),
}


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(list(KINDS)))
@click.option("--first", default=0, help="The first seed.")
@click.option("--count", default=2000, help="How many programs of each kind.")
@click.option("--jobs", type=int, help="Default: one for each core.")
@click.option("--show", type=int, help="Only print the program with this seed.")
def main(
    kinds: tuple[str, ...], first: int, count: int, jobs: int | None, show: int | None
) -> None:
    failures = 0
    for kind in kinds or KINDS:
        generate, compare, size = KINDS[kind]
        if show is not None:
            click.echo(generate(show))
            continue
        seeds = range(first, first + count)
        batches = [seeds[start : start + size] for start in range(0, count, size)]
        differences = 0
        tally: Counter[str] = Counter()
        with Pool(jobs, maxtasksperchild=5) as pool:
            for outcome in pool.imap(compare, batches):
                differences += len(outcome.differences)
                tally += outcome.tally + Counter({"refused by rustc": outcome.rejected})
                for seed in outcome.doubted:
                    click.echo(f"{kind}: seed {seed} has no proof, but ran clean")
                for difference in outcome.differences:
                    click.echo(f"{kind}: {difference}")
        click.echo(f"{kind}: {count} programs, {differences} differ")
        for fate, number in tally.most_common():
            click.echo(f"  {number} {fate}")
        failures += differences
    sys.exit(bool(failures))


if __name__ == "__main__":
    main()
