"""The wording of the errors found while lowering types."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck import printing
from oxidec.typeck.ty import TraitRef, Ty


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def cycle(doing: str, span: Span) -> Diagnostic:
    return error("E0391", f"cycle detected when {doing}", span)


def placeholder_in_signature(span: Span) -> Diagnostic:
    message = "the placeholder `_` is not allowed within types on item signatures"
    return error("E0121", message, span, "not allowed in type signatures")


def missing_lifetime(span: Span) -> Diagnostic:
    return error("E0106", "missing lifetime specifier", span, "expected named lifetime parameter")


def missing_output_lifetime(span: Span, sources: list[Span]) -> Diagnostic:
    diagnostic = missing_lifetime(span)
    for source in sources:
        diagnostic.label(source)
    if sources:
        return diagnostic.help(
            "the result is borrowed, but the signature does not say from which parameter; "
            "name the lifetime, as in `fn f<'a>(x: &'a T, y: &T) -> &'a T`"
        )
    return diagnostic.help("the result is borrowed, but there is no parameter to borrow it from")


def elision_not_allowed(is_underscore: bool, span: Span) -> Diagnostic:
    what = "`'_`" if is_underscore else "`&` without an explicit lifetime name"
    return error("E0637", f"{what} cannot be used here", span, "explicit lifetime name needed here")


def elision_in_associated_type(span: Span) -> Diagnostic:
    diagnostic = error(None, "missing lifetime in associated type", span)
    return diagnostic.help("name a lifetime that the impl's trait or self type has")


def misplaced_impl_trait(span: Span) -> Diagnostic:
    diagnostic = error("E0562", "`impl Trait` is not allowed here", span)
    return diagnostic.note("it is only allowed in the arguments and return types of functions")


def parenthesized_args(span: Span) -> Diagnostic:
    message = "parenthesized type parameters may only be used with a `Fn` trait"
    return error("E0214", message, span, "only `Fn` traits may use parentheses")


def wrong_trait_notation(is_parenthesized: bool, span: Span) -> Diagnostic:
    if is_parenthesized:
        return error("E0658", "parenthetical notation is only stable for the `Fn` traits", span)
    return error("E0658", "the `Fn` traits take their arguments in parentheses: `Fn(A) -> B`", span)


def misplaced_constraint(span: Span) -> Diagnostic:
    message = "associated item constraints are not allowed here"
    return error("E0229", message, span, "associated item constraint not allowed here")


def late_bound_lifetime_given(span: Span) -> Diagnostic:
    message = "cannot specify lifetime arguments if late bound lifetime parameters are present"
    return error("E0794", message, span)


def wrong_argument_count(
    definition: Def, kind: str, counts: tuple[int, int, int], span: Span
) -> Diagnostic:
    least, most, given = counts
    limit = "" if least == most else "at least " if given < least else "at most "
    expected = limit + plural(least if given < least else most, f"{kind} argument")
    what = definition.kind.value
    if given == 0:
        message = f"missing generics for {what} `{definition.name}`"
    else:
        supplied = f"{plural(given, f'{kind} argument')} {'was' if given == 1 else 'were'}"
        message = f"{what} takes {expected} but {supplied} supplied"
    diagnostic = error("E0107", message, span, f"expected {expected}")
    return diagnostic.note(f"{what} `{definition.name}` is defined here", definition.span)


def trait_as_type(span: Span) -> Diagnostic:
    diagnostic = error("E0782", "expected a type, found a trait", span)
    return diagnostic.help("write `impl Trait` for some one type, or `dyn Trait` for an object")


def unqualified_associated_type(qualified: str, span: Span) -> Diagnostic:
    diagnostic = error("E0223", "ambiguous associated type", span)
    return diagnostic.help(f"name both the type and the trait: `{qualified}`")


def higher_ranked_shorthand(span: Span) -> Diagnostic:
    message = "cannot use the associated type of a trait with uninferred generic parameters"
    return error("E0212", message, span).help("write `<T as Trait<'a>>::Name`")


def no_associated_type(ident: ast.Ident, owner: str) -> Diagnostic:
    message = f"associated type `{ident.name}` not found for `{owner}`"
    return error("E0220", message, ident.span, f"associated type `{ident.name}` not found")


def ambiguous_associated_type(
    name: str, candidates: list[tuple[Def, TraitRef]], span: Span, code: str
) -> Diagnostic:
    diagnostic = error(code, f"ambiguous associated type `{name}`", span)
    for item, trait_ref in candidates:
        diagnostic.note(f"it could be the one of `{printing.show_trait(trait_ref)}`", item.span)
    return diagnostic


def second_principal(first: Span, second: Span) -> Diagnostic:
    message = "only auto traits can be used as additional traits in a trait object"
    diagnostic = error("E0225", message, second, "additional non-auto trait")
    return diagnostic.label(first, "first non-auto trait")


def missing_associated_types(items: list[Def], span: Span) -> Diagnostic:
    names = ", ".join(f"`{item.name}`" for item in items)
    return error("E0191", f"the value of the associated type {names} must be specified", span)


def generic_constant(span: Span) -> Diagnostic:
    return error(None, "constant expression depends on a generic parameter", span)


def mistyped_constant(definition: Def, expected: Ty, found: Ty, span: Span) -> Diagnostic:
    label = f"expected `{printing.show(expected)}`, found `{printing.show(found)}`"
    if definition.kind is DefKind.CONST:
        return error("E0308", "mismatched types", span, label)
    message = f"the constant `{definition.name}` is not of type `{printing.show(expected)}`"
    return error(None, message, span, label)
