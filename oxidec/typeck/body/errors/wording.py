"""Small pieces of English that several diagnostics need."""

from __future__ import annotations

from collections.abc import Sequence


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def listed(names: Sequence[str], limit: int = 4) -> str:
    """Such as "`a`, `b` and `c`"."""
    parts = [f"`{name}`" for name in names[:limit]]
    if len(names) > limit:
        parts.append(f"{len(names) - limit} more")
    return parts[0] if len(parts) == 1 else f"{', '.join(parts[:-1])} and {parts[-1]}"


def fields_named(names: Sequence[str]) -> str:
    return f"{'field' if len(names) == 1 else 'fields'} {listed(names)}"
