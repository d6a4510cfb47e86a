"""Spans, diagnostics as data, and their renderers."""
