"""The one error of reading a bundle."""

from __future__ import annotations


class BundleError(Exception):
    """A bundle is missing, damaged, mismatched or too new. The message says how to rebuild it."""
