"""Writes a build's outputs: the bundle, its Python module, and any emitted text."""

from oxidec.bindings.outputs import OutputError, stale_outputs, write_outputs

__all__ = ["OutputError", "stale_outputs", "write_outputs"]
