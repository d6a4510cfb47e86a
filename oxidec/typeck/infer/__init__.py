"""Inference variables and unification."""

from oxidec.typeck.infer.context import InferCtxt

__all__ = ["InferCtxt"]
