"""Instances: functions with all generic arguments chosen, and the code that each stands for."""

from oxidec.mir.instance.model import BrokenItem, Instance, Kind
from oxidec.mir.instance.resolve import (
    closure_as_function,
    drop_glue,
    reify,
    resolve_instance,
    resolve_item,
)
from oxidec.mir.instance.shims import instance_body

__all__ = [
    "BrokenItem",
    "Instance",
    "Kind",
    "closure_as_function",
    "drop_glue",
    "instance_body",
    "reify",
    "resolve_instance",
    "resolve_item",
]
