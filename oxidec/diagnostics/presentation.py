"""Moves a diagnostic's labels to places that its reader wrote. Every renderer starts here."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, Label


def for_user(diagnostic: Diagnostic) -> Diagnostic:
    """A copy in which a library macro's insides give way to its call, and a user's macro is shown
    with its call. Other places in the library are dropped, since the user has no such file."""
    labels = []
    for label in diagnostic.labels:
        span = label.span.outside_library()
        if not span.file.is_library or (label.is_primary and diagnostic.level == "error"):
            labels.append(Label(span, label.text, label.is_primary, label.replacement))
    for label in [label for label in labels if label.is_primary and label.span.context]:
        call = label.span.source_callsite()
        is_covered = any(call.contains(other.span) for other in labels if not other.span.context)
        if not (is_covered or call.contains(label.span) or call.file.is_library):
            labels.append(Label(call, "in this macro invocation", False))
    children = [for_user(child) for child in diagnostic.children]
    return Diagnostic(diagnostic.level, diagnostic.code, diagnostic.message, labels, children)
