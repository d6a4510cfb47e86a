"""How values lie in memory. Sizes, offsets and niches are those that rustc chooses."""

from oxidec.mir.layout.model import POINTER_BYTES, Layout, Niche, Tag, align_up
from oxidec.mir.layout.of_types import LayoutError, concrete_env, is_wide_pointee, layout_of

__all__ = [
    "POINTER_BYTES",
    "Layout",
    "LayoutError",
    "Niche",
    "Tag",
    "align_up",
    "concrete_env",
    "is_wide_pointee",
    "layout_of",
]
