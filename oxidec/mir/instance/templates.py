"""Reading what `panic!` hands to its intrinsic: a template, and a list of references."""

from __future__ import annotations

from collections.abc import Iterator

_ALIGNMENTS = ("<", "^", ">")


def pieces(template: str) -> Iterator[tuple[str, int]]:
    """Each run of text or placeholder as written, with the number of arguments that it takes."""
    start = position = 0
    while (position := template.find("{", position)) >= 0:
        if template.startswith("{{", position):
            position += 2
            continue
        has_fill = template[position + 1] == ":" and template[position + 3 :].startswith(
            _ALIGNMENTS
        )
        spec = position + (3 if has_fill else 1)
        end = template.index("}", spec) + 1
        yield template[start:position], 0
        yield template[position:end], 1 + template.count("*", spec, end)
        start = position = end
    yield template[start:], 0
