"""The forms that built-in attributes take, and what each may stand on."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.parser import ast

LINT_LEVELS = ("allow", "expect", "warn", "deny", "forbid")

_ONLY_ON: dict[str, tuple[str, tuple[type, ...]]] = {
    "inline": ("a function", (ast.Fn,)),
    "track_caller": ("a function", (ast.Fn,)),
    "non_exhaustive": ("a struct, an enum or a variant", (ast.Struct, ast.Enum)),
}


def form_errors(attribute: ast.Attribute) -> Iterator[Diagnostic]:
    name = attribute.name
    if name == "inline" and (hints := attribute.meta().items) is not None:
        if len(hints) != 1 or not hints[0].is_word or hints[0].name not in ("always", "never"):
            code = "E0539" if len(hints) == 1 else "E0805"
            yield _malformed(code, attribute, "`always` or `never`, or nothing")
    elif name == "repr" and attribute.meta().items is None:
        yield _malformed("E0539", attribute, "a list of hints, such as `repr(C)`")
    elif name == "deprecated":
        if any(entry.string is None for entry in attribute.items()):
            yield _malformed("E0539", attribute, '`since = "..."` and `note = "..."`')
    elif name in LINT_LEVELS:
        for entry in attribute.items():
            if not (entry.is_word or (entry.name == "reason" and entry.string is not None)):
                yield error("E0452", f"`{name}` takes the names of lints", entry.span)


def placement_errors(item: ast.Item) -> Iterator[Diagnostic]:
    for attribute in item.attrs:
        what, kinds = _ONLY_ON.get(attribute.path.text, ("", (ast.Item,)))
        # The attributes of an `extern` block are copied to its items.
        is_foreign = type(item) is ast.Static and item.value is None
        if not (isinstance(item, kinds) or is_foreign):
            yield error(None, f"`#[{attribute.name}]` belongs on {what}", attribute.span)


def _malformed(code: str, attribute: ast.Attribute, form: str) -> Diagnostic:
    return error(code, f"`{attribute.name}` takes {form}", attribute.span)
