"""What may follow each kind of fragment in a matcher, so that Rust's syntax can still grow."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import DiagnosticSink, error
from oxidec.parser.macro_rules.automaton import CLOSE, Automaton, Step
from oxidec.parser.tokens import IDENT, LIFETIME, RAW_IDENT

_AFTER_EXPRESSION = ("=>", ",", ";")
_AFTER_TYPE = ("=>", ",", ";", "=", ":", "|", ">", ">>", "{", "[", "as", "where", "$block")
_FOLLOWERS = {
    "expr": _AFTER_EXPRESSION,
    "expr_2021": _AFTER_EXPRESSION,
    "stmt": _AFTER_EXPRESSION,
    "pat": ("=>", ",", "=", "if", "in"),
    "pat_param": ("=>", ",", "=", "|", "if", "in"),
    "path": _AFTER_TYPE,
    "ty": _AFTER_TYPE,
    "vis": (",", "(", "[", "!", "*", "&", "&&", "?", "<", "<<", "::", "$ident", "$ty", "$path"),
}


def check_follow_sets(matcher: Automaton, sink: DiagnosticSink) -> None:
    for step in reversed(matcher.steps):
        variable = step.variable
        if variable is None or variable.fragment not in _FOLLOWERS:
            continue
        for target, _ in step.exits:
            follower = matcher.steps[target]
            if not _may_follow(variable.fragment, follower):
                declared = f"${variable.name}:{variable.fragment.removesuffix('_2021')}"
                allowed = " ".join(f"`{text}`" for text in _FOLLOWERS[variable.fragment])
                diagnostic = error(None, f"this cannot follow `{declared}`", follower.span)
                sink.emit(diagnostic.note(f"what can follow it: {allowed}"))


def _may_follow(fragment: str, follower: Step) -> bool:
    if follower.kind == CLOSE:
        return True
    if fragment == "vis" and follower.kind in (IDENT, RAW_IDENT, LIFETIME):
        return follower.text != "priv"
    if follower.variable is not None:
        return f"${follower.variable.fragment}" in _FOLLOWERS[fragment]
    return (follower.text or follower.kind) in _FOLLOWERS[fragment]
