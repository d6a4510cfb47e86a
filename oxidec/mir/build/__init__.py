"""MIR construction: from a body's THIR to the graph that the borrow checker reads.

The lowering modules are mutually recursive, as expressions are. They import each other as modules,
starting from `exprs`, and share a `Builder`.
"""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import FatalError
from oxidec.mir import body as mir

from oxidec.mir.build import exprs  # isort: skip
from oxidec.mir.build import bindings, closures, matches
from oxidec.mir.build.builder import Builder
from oxidec.mir.build.extension import extended_temporaries
from oxidec.mir.checks import check_source
from oxidec.mir.checks.constness import check_constness
from oxidec.mir.constant_patterns import BrokenConstant
from oxidec.resolve.defs import Def
from oxidec.typeck import thir
from oxidec.typeck.body import thir_body
from oxidec.typeck.collect import typeck_root
from oxidec.typeck.query import query

__all__ = ["mir_built"]


@query
def mir_built(definition: Def) -> mir.Body:
    """The MIR of a function, closure or constant, checked for all but its borrows.

    A body that `has_errors` is not to be borrow-checked or run. The library is checked by its own
    tests, not here.
    """
    source = thir_body(definition)
    is_checked = not definition.crate.is_library
    if source.has_errors or (is_checked and not check_source(typeck_root(definition))):
        return _erroneous(source)
    try:
        body = _build(source)
    except BrokenConstant:
        return _erroneous(source)
    except FatalError as fatal:
        definition.crate.sink.emit(fatal.diagnostic)
        return _erroneous(source)
    if is_checked and not check_constness(body):
        body.has_errors = True
    return body


def _erroneous(source: thir.Body) -> mir.Body:
    span = source.value.span
    block = mir.BasicBlock([], mir.Unreachable(span))
    result = mir.LocalDecl(source.return_ty, span)
    return mir.Body(source.definition, span, [result], 0, [block], [], has_errors=True)


def _build(source: thir.Body) -> mir.Body:
    b = Builder(source.definition, source.value.span, source.return_ty)
    parameters = b.scopes.enter(source.value.span)
    if source.closure_ty is not None:
        closures.declare_environment(b, source)
    arguments = [_declare_argument(b, param) for param in source.params]
    arg_count = len(b.cfg.locals) - 1
    for param, argument in zip(source.params, arguments, strict=True):
        b.schedule_drop(argument.local, parameters)
        if b.cfg.locals[argument.local].variable is None:
            matches.bind_irrefutable(b, param.pattern, argument, param.pattern.span, parameters)
    if b.is_constant:
        b.extended.update(dict.fromkeys(extended_temporaries(source.value, None)))
    exprs.lower_in_scope(b, b.result, source.value)
    b.scopes.leave()
    return b.finish(arg_count, source.captures)


def _declare_argument(b: Builder, param: thir.BodyParam) -> mir.Place:
    pattern = param.pattern
    if type(pattern) is thir.BindingPat and bindings.is_simple(pattern):
        place = mir.Place(bindings.declare(b, pattern, None))
    else:
        place = b.cfg.new_temp(pattern.ty, pattern.span)
    b.cfg.locals[place.local].annotation_span = param.ty_span
    return place
