"""Helpers for the parser's tests."""

import json
import os
import shutil
import subprocess

import pytest

from oxidec.diagnostics.diagnostic import DiagnosticSink
from oxidec.diagnostics.span import NO_SPAN, SourceFile
from oxidec.parser import ast
from oxidec.parser.lexer import tokenize
from oxidec.parser.parse import parse_file, parse_fragment
from oxidec.parser.validate import validate_item

needs_rustc = pytest.mark.skipif(not shutil.which("rustc"), reason="rustc is not installed")


def trees_of(text):
    return tokenize(SourceFile("test.rs", text), DiagnosticSink())


def parsed(kind, text):
    """The node for `text` or for token trees, which must have no error."""
    sink = DiagnosticSink()
    node = parse_fragment(kind, trees_of(text) if isinstance(text, str) else text, NO_SPAN, sink)
    assert [diagnostic.message for diagnostic in sink.diagnostics] == []
    return node


def diagnostics_of(text):
    sink = DiagnosticSink()
    _validate(parse_file(SourceFile("test.rs", text), sink).items, "module", sink)
    return sink.diagnostics


def _validate(items, place, sink):
    for item in items:
        validate_item(item, place, sink)
        match item:
            case ast.Trait():
                _validate(item.items, "trait", sink)
            case ast.Impl():
                _validate(item.items, "trait_impl" if item.trait_ref else "impl", sink)
            case ast.ForeignMod():
                _validate(item.items, "foreign", sink)


def primary_lines(diagnostic):
    spans = [label.span for label in diagnostic.labels if label.is_primary]
    return [span.file.position(span.lo)[0] for span in spans]


def rustc(text, *flags):
    command = ["rustc", "-", "--edition=2024", "--crate-type=lib", "--error-format=json", *flags]
    environment = {**os.environ, "RUSTC_BOOTSTRAP": "1"}
    return subprocess.run(
        command,
        input=text,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=environment,
    )


def rustc_errors(text):
    """The line and code of each primary span of each error."""
    found = map(json.loads, rustc(text, "--emit=metadata=-").stderr.splitlines())
    return {
        (span["line_start"], (diagnostic["code"] or {}).get("code"))
        for diagnostic in found
        for span in diagnostic["spans"]
        if diagnostic["level"] == "error" and span["is_primary"]
    }


def parenthesized(expr):
    """Source text with every operation in parentheses."""
    show = parenthesized
    match expr:
        case None:
            return ""
        case ast.PathExpr() | ast.PathType():
            return expr.path.text
        case ast.LitExpr():
            return str(expr.lit.value)
        case ast.UnaryExpr():
            return f"({expr.op}{show(expr.operand)})"
        case ast.BorrowExpr():
            return f"(&{'mut ' * expr.is_mut}{show(expr.operand)})"
        case ast.BinaryExpr():
            return f"({show(expr.left)} {expr.op} {show(expr.right)})"
        case ast.AssignExpr():
            return f"({show(expr.left)} = {show(expr.right)})"
        case ast.AssignOpExpr():
            return f"({show(expr.left)} {expr.op}= {show(expr.right)})"
        case ast.CastExpr():
            return f"({show(expr.operand)} as {show(expr.ty)})"
        case ast.RangeExpr():
            return f"({show(expr.start)}..{'=' * expr.is_inclusive}{show(expr.end)})"
        case ast.ReturnExpr():
            return f"(return {show(expr.value)})"
        case ast.ClosureExpr():
            return f"(|| {show(expr.body)})"
        case ast.LetExpr():
            return f"(let _ = {show(expr.scrutinee)})"
        case ast.FieldExpr():
            return f"({show(expr.base)}.{expr.ident.name})"
        case ast.IndexExpr():
            return f"({show(expr.base)}[{show(expr.index)}])"
        case ast.CallExpr():
            return f"({show(expr.callee)}({', '.join(map(show, expr.args))}))"
        case ast.MethodCallExpr():
            return f"({show(expr.receiver)}.{expr.segment.ident.name}())"
    raise AssertionError(expr)
