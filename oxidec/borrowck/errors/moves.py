"""Explains uses of missing values, and moves out of places that cannot be left empty."""

from __future__ import annotations

from collections.abc import Iterator

from oxidec.borrowck.accesses import BORROWS, Access, BodyFacts
from oxidec.borrowck.errors.naming import (
    binding_of,
    called_function,
    consuming_call,
    name_of,
    overloaded_source,
    quoted,
)
from oxidec.borrowck.moves import MissingValue
from oxidec.borrowck.places import is_prefix
from oxidec.diagnostics.diagnostic import Diagnostic, error, warning
from oxidec.diagnostics.span import Span
from oxidec.mir import body as mir
from oxidec.mir.dataflow.move_paths import IllegalMove
from oxidec.mir.types import pointee_of
from oxidec.typeck.printing import show
from oxidec.typeck.traits import implements, param_env
from oxidec.typeck.ty import FN, Adt, Array, Closure, Param, RawPtr, Ref, Slice, Ty


def missing_value(facts: BodyFacts, found: MissingValue) -> Diagnostic:
    if found.is_tolerated:
        return _read_after_move(facts, found)
    diagnostic = _use_after_move(facts, found) if found.moves else _use_of_unset(facts, found)
    if use := facts.capturing_use(found.access.point):
        diagnostic.label(use, "the closure uses it here")
    return diagnostic


def _read_after_move(facts: BodyFacts, found: MissingValue) -> Diagnostic:
    name = quoted(facts, found.used)
    message = f"{name} is read after it has been moved"
    diagnostic = warning("OX0004", message, found.access.span, "read here after the move")
    diagnostic.label(found.moves[0].span, "value moved here")
    diagnostic.note("only older versions of cuda-oxide accept this")
    return diagnostic.help("read the number into a variable before the move")


def _use_of_unset(facts: BodyFacts, found: MissingValue) -> Diagnostic:
    access, local = found.access, found.used.local
    name = quoted(facts, mir.Place(local))
    assignments = [
        each for each in facts.by_local[local] if each.is_definition and each.kind == "assign"
    ]
    earlier = [each for each in assignments if each.point < access.point]
    if access.kind == "assign" and not access.place.is_indirect:
        message = f"partially assigned binding {name} isn't fully initialized"
        diagnostic = error("E0381", message, access.span, "this assigns only a part of it")
        diagnostic.help("give it a whole value first")
    else:
        state = "is possibly-uninitialized" if earlier else "isn't initialized"
        label = f"{quoted(facts, found.used)} is used here, but {'may have' if earlier else 'has'}"
        diagnostic = error(
            "E0381", f"used binding {name} {state}", access.span, f"{label} no value"
        )
    diagnostic.label(facts.body.locals[local].span, "declared here without a value")
    for assignment in earlier[:3]:
        diagnostic.label(assignment.span, "it gets a value here, but not on every path")
    return diagnostic


def _use_after_move(facts: BodyFacts, found: MissingValue) -> Diagnostic:
    access, moved = found.access, found.moves[0].place
    is_partial = is_prefix(found.used, moved) and not is_prefix(moved, found.used)
    noun, verb = "use of", "used"
    if access.kind in BORROWS:
        noun, verb = "borrow of", "borrowed"
    elif access.kind == "assign" and not access.place.is_indirect:
        noun, verb = "assign to part of", "partially assigned"
    partially = "partially " * is_partial
    name = name_of(facts, found.used if is_partial else moved)
    message = f"{noun} {partially}moved value" + (f": `{name}`" if name else "")
    label = f"value {verb} here after {'partial ' * is_partial}move"
    when = ", in the previous iteration of the loop" * found.is_from_earlier_iteration
    if access in found.moves:
        label = f"value {_how_moved(facts, access)}{when}"
    diagnostic = error("E0382", message, access.span, label)
    for move in found.moves:
        if move is not access:
            diagnostic.label(move.span, f"value {partially}{_how_moved(facts, move)}{when}")
        if use := facts.capturing_use(move.point):
            diagnostic.label(use, "the closure takes it because of this use")
    reason = _not_copy(facts, moved)
    binding = binding_of(facts, moved)
    if binding is not None and not moved.projections:
        diagnostic.label(binding.span, reason)
    else:
        diagnostic.note(reason)
    _advise_on_move(facts, diagnostic, found.moves[0])
    return diagnostic


def _not_copy(facts: BodyFacts, place: mir.Place) -> str:
    ty = show(facts.body.type_of(place))
    return f"{quoted(facts, place, 'the value')} moves because its type, `{ty}`, is not `Copy`"


def _receiving_call(facts: BodyFacts, point: int, span: Span) -> mir.Call | None:
    """The call whose first argument is what the move at `point` takes."""
    call = consuming_call(facts, point)
    return call if call is not None and call.args and call.args[0].span is span else None


def _how_moved(facts: BodyFacts, move: Access) -> str:
    if facts.capturing_use(move.point):
        return "moved into this closure"
    call = _receiving_call(facts, move.point, move.span)
    return {
        "method": "moved by this method call",
        "operator": "moved by this operator",
        "closure": "moved by this call",
        "for": "moved by this loop's implicit `.into_iter()`",
        "?": "moved by this `?`",
    }.get(call.origin if call else "", "moved here")


def _advise_on_move(facts: BodyFacts, diagnostic: Diagnostic, move: Access) -> None:
    ty, text = facts.body.type_of(move.place), move.span.snippet()
    target = facts.assigned_local(move.point)
    call = _receiving_call(facts, move.point, move.span)
    origin = call.origin if call else None
    if call is not None and origin == "method":
        _note_receiver(facts, diagnostic, call)
    if origin == "closure":
        diagnostic.note("calling an `FnOnce` consumes it, so it can be called only once")
    elif move.span.context is not None or facts.capturing_use(move.point):
        return
    elif target is not None and target.matched_span is not None:
        diagnostic.suggest("borrow it in the pattern instead", move.span.start(), "ref ")
    elif type(ty) is Ref and origin != "method":
        diagnostic.suggest("reborrow it, to keep the reference", move.span, f"&mut *{text}")
    elif origin == "for" and type(ty) is Array:
        diagnostic.suggest("iterate over a borrow of it", move.span.start(), "&")
    elif _is_clone(facts, ty):
        diagnostic.suggest("clone it, if a copy will do", move.span, f"{text}.clone()")
    elif type(ty) is Param:
        diagnostic.help(f"if every `{show(ty)}` can be copied, add the bound `{show(ty)}: Copy`")


def _note_receiver(facts: BodyFacts, diagnostic: Diagnostic, call: mir.Call) -> None:
    if method := called_function(facts, call):
        span = None if method.crate.is_library else method.span
        diagnostic.note(f"`{method.name}` takes `self` by value, which moves the receiver", span)


def _is_clone(facts: BodyFacts, ty: Ty) -> bool:
    definition = facts.body.definition
    return implements(ty, definition.crate.lang("clone"), param_env(definition))


def illegal_moves(facts: BodyFacts, moves: list[IllegalMove]) -> Iterator[Diagnostic]:
    """The bindings of one pattern that move out of the same place share an error."""
    by_pattern: dict[object, Diagnostic] = {}
    for move in moves:
        point = facts.points.starts[move.location[0]] + move.location[1]
        target = facts.assigned_local(point)
        if target is None or target.matched_span is None:
            diagnostic = _illegal_move(facts, move, move.span, move.place)
            diagnostic.labels[0].text = _not_copy(facts, move.place)
            _advise_on_illegal_move(facts, diagnostic, move, point)
            yield diagnostic
            continue
        key = (target.matched_span, move.reason, len(move.container.projections))
        if key not in by_pattern:
            by_pattern[key] = _illegal_move(facts, move, target.matched_span, move.place)
            by_pattern[key].suggest("borrow it in the pattern instead", move.span.start(), "ref ")
        by_pattern[key].label(
            move.span, f"this moves it, because `{show(target.ty)}` is not `Copy`"
        )
    yield from by_pattern.values()


def _illegal_move(facts: BodyFacts, move: IllegalMove, span: Span, place: mir.Place) -> Diagnostic:
    ty = facts.body.type_of(move.container)
    if move.reason == "destructor":
        message = f"cannot move out of type `{show(ty)}`, which implements the `Drop` trait"
        return error("E0509", message, span).note("its destructor will need the whole value")
    declaration = facts.body.locals[place.local]
    capture = facts.capture_in(place)
    if move.reason == "borrowed" and declaration.static is None:
        ty = pointee_of(ty)
    if type(ty) is Array or type(ty) is Slice:
        kind = "array" if type(ty) is Array else "slice"
        return error("E0508", f"cannot move out of type `{show(ty)}`, a non-copy {kind}", span)
    name = quoted(facts, place)
    if declaration.static is not None:
        return error("E0507", f"cannot move out of static item {name}", span)
    if declaration.role == "guard_ref":
        diagnostic = error("E0507", f"cannot move out of {name} in pattern guard", span)
        return diagnostic.note("if the guard fails, the next arm needs the value")
    if capture is not None and type(ty) is Closure and not move.container.projections:
        kind = "Fn" if ty.kind is FN else "FnMut"
        message = f"cannot move out of {name}, a captured variable in an `{kind}` closure"
        diagnostic = error("E0507", message, span)
        diagnostic.label(facts.body.definition.span, "this closure may be called more than once")
        return diagnostic.label(capture[0].variable.span, "the captured variable")
    return error("E0507", f"cannot move out of {_borrowed_content(facts, move)}", span)


def _borrowed_content(facts: BodyFacts, move: IllegalMove) -> str:
    if source := overloaded_source(facts, move.place.local):
        return f"{'index' if source[0] == 'index' else 'dereference'} of `{show(source[1])}`"
    pointer = facts.body.type_of(move.container)
    kind = "mutable reference" if pointer.head else "shared reference"
    kind = "raw pointer" if type(pointer) is RawPtr else kind
    name = name_of(facts, move.place)
    return f"`{name}` which is behind a {kind}" if name else f"a {kind}"


def _advise_on_illegal_move(
    facts: BodyFacts, diagnostic: Diagnostic, move: IllegalMove, point: int
) -> None:
    ty, text = facts.body.type_of(move.place), move.span.snippet()
    call = _receiving_call(facts, point, move.span)
    target = facts.assigned_local(point)
    if use := facts.capturing_use(point):
        diagnostic.label(use, "the closure takes it because of this use")
    elif move.span.context is not None:
        return
    elif call is not None and call.origin == "method":
        _note_receiver(facts, diagnostic, call)
        if type(ty) is Adt and ty.definition.lang == "option":
            diagnostic.help(
                "`.as_ref()` and `.as_mut()` borrow the contents; `.take()` leaves `None`"
            )
    elif target is not None and target.variable is not None:
        borrowed = text[1:] if text.startswith("*") else f"&{text}"
        diagnostic.suggest("borrow it instead", move.span, borrowed)
    elif _is_clone(facts, ty):
        cloned = f"({text}).clone()" if text.startswith("*") else f"{text}.clone()"
        diagnostic.suggest("clone it, if a copy will do", move.span, cloned)


def unsized_move(facts: BodyFacts, move: Access) -> Diagnostic:
    message = f"cannot move a value of type `{show(facts.body.type_of(move.place))}`"
    return error("E0161", message, move.span, "its size is not known at compile time")
