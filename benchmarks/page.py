"""Puts a suite's figures into docs/performance.md, between the comments that bear its name.

If that part of the page shows `SUITE.svg`, the chart is drawn again too.
"""

from __future__ import annotations

import os
import platform
import sys
from collections.abc import Sequence
from html import escape
from math import ceil

from benchmarks.harness import ROOT
from benchmarks.report import Ratio, table

PAGE = ROOT / "docs/performance.md"

_WIDTH, _LABELS, _MARGIN, _ROW = 720, 230, 56, 26


def write(suite: str, ratios: Sequence[Ratio]) -> None:
    text, start, end = PAGE.read_text(encoding="utf-8"), f"<!-- {suite} -->", f"<!-- /{suite} -->"
    if start not in text:
        text += f"\n## {suite.replace('_', ' ').capitalize()}\n\n{start}\n{end}\n"
    before, _, rest = text.partition(start)
    figures = f"{table(ratios)}\n\nMeasured on {_machine()}."
    PAGE.write_text(f"{before}{start}\n{figures}\n{end}{rest.partition(end)[2]}", encoding="utf-8")
    if f"({suite}.svg)" in text:
        same_peer = [ratio for ratio in ratios if ratio.peer_name == ratios[0].peer_name]
        PAGE.with_name(f"{suite}.svg").write_text(chart(same_peer), encoding="utf-8")


def _machine() -> str:
    host = f"{os.cpu_count()} {platform.machine()} cores, with Python {platform.python_version()}"
    torch = sys.modules.get("torch")
    has_gpu = torch is not None and torch.cuda.is_initialized()
    return f"one {torch.cuda.get_device_name()} and {host}" if torch and has_gpu else host


def chart(ratios: Sequence[Ratio]) -> str:
    """A bar for each ratio, and a line where the two sides are level."""
    scale = (_WIDTH - _LABELS - _MARGIN) / (ceil(2 * max(1, *(r.value for r in ratios))) / 2)
    height, level = _ROW * (len(ratios) + 2), _LABELS + scale
    title = escape(f"Speed relative to {ratios[0].peer_name}")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        f'font-family="sans-serif" font-size="13" role="img"><title>{title}</title>',
        f'<rect width="{_WIDTH}" height="{height}" fill="white"/>',
        f'<text x="{_LABELS}" y="18" font-weight="bold">{title}</text>',
    ]
    for number, ratio in enumerate(ratios, 1):
        top, length = number * _ROW + 4, ratio.value * scale
        beyond = max(_LABELS + length, level) + 6
        name, colour = escape(ratio.name.replace("`", "")), "#2f6fab" if ratio.holds else "#b5482a"
        parts += [
            f'<text x="{_LABELS - 8}" y="{top + 14}" text-anchor="end">{name}</text>',
            f'<rect x="{_LABELS}" y="{top}" width="{length:.1f}" height="18" fill="{colour}"/>',
            f'<text x="{beyond:.1f}" y="{top + 14}">{ratio.value:.2f}×</text>',
        ]
    parts += [
        f'<path d="M{level:.1f} {_ROW} V{height - _ROW + 4}" stroke="black" stroke-dasharray="3"/>',
        f'<text x="{level:.1f}" y="{height - 8}" text-anchor="middle">1×</text>',
    ]
    return "\n".join([*parts, "</svg>\n"])
