"""The diagnostics about modules, imports and paths. `late.errors` has those about bodies."""

from __future__ import annotations

from oxidec.diagnostics.diagnostic import Diagnostic, error
from oxidec.diagnostics.span import Span
from oxidec.parser import ast
from oxidec.resolve.defs import Def, DefKind, Local, PrimitiveType, SelfType
from oxidec.resolve.scopes import Binding, Import


def describe(res: object) -> str:
    """What kind of thing it is, such as "tuple variant"."""
    if type(res) is Def:
        if res.kind is DefKind.VARIANT:
            return f"{'struct' if res.node.shape == 'named' else res.node.shape} variant"
        return "crate" if res.parent is None else res.kind.value
    kinds: dict[type, str] = {
        Local: "local variable",
        PrimitiveType: "builtin type",
        SelfType: "self type",
    }
    return kinds.get(type(res), "item")


def _label_in_source(diagnostic: Diagnostic, span: Span | None, text: str) -> Diagnostic:
    return diagnostic.label(span, text) if span and not span.file.is_library else diagnostic


# Paths


def wrong_kind(code: str | None, expected: str, found: str, path: ast.Path) -> Diagnostic:
    message = f"expected {expected}, found {found} `{path.text}`"
    article = "an" if expected[0] in "aeio" else "a"
    return error(code, message, path.span, f"not {article} {expected}")


def missing_name(code: str, expected: str, ident: ast.Ident, container: object) -> Diagnostic:
    place = f"{describe(container)} `{container.name}`" if type(container) is Def else "this scope"
    message = f"cannot find {expected} `{ident.name}` in {place}"
    return error(code, message, ident.span, f"not found in {place}")


def missing_macro(ident: ast.Ident, flavor: str) -> Diagnostic:
    return error(None, f"cannot find {flavor} `{ident.name}` in this scope", ident.span)


def missing_prefix(ident: ast.Ident, container: object) -> Diagnostic:
    if ident.name == "super":
        return error("E0433", "too many leading `super` keywords", ident.span, "no such parent")
    if ident.name in ("self", "crate"):
        return error("E0433", f"`{ident.name}` can only start a path", ident.span)
    expected = "type" if ident.name[0].isupper() else "module"
    return missing_name(
        "E0433", expected if container else f"{expected} or crate", ident, container
    )


def private(ident: ast.Ident, binding: Binding) -> Diagnostic:
    res = binding.res
    kind = f"{describe(res)} import" if binding.via else describe(res)
    has_private_fields = (
        type(res) is Def and not binding.via and binding.visibility is not res.visibility
    )
    if has_private_fields and type(res) is Def and res.kind is DefKind.STRUCT:
        kind = "tuple struct constructor"
    diagnostic = error("E0603", f"{kind} `{ident.name}` is private", ident.span, f"private {kind}")
    if binding.span is not None:
        diagnostic.note(f"the {kind} `{ident.name}` is defined here", binding.span)
    if kind == "tuple struct constructor":
        diagnostic.note("a constructor is private if any of the fields is")
    return diagnostic


def ambiguous(ident: ast.Ident, binding: Binding, rival: Binding) -> Diagnostic:
    diagnostic = error("E0659", f"`{ident.name}` is ambiguous", ident.span, "ambiguous name")
    for each in (binding, rival):
        diagnostic.note(f"it could be the {describe(each.res)} that this glob imports", each.span)
    return diagnostic.help(f"import the `{ident.name}` that you mean by name")


def glob_hides_outer_name(ident: ast.Ident, binding: Binding, rival: Binding) -> Diagnostic:
    diagnostic = error("E0659", f"`{ident.name}` is ambiguous", ident.span, "ambiguous name")
    diagnostic.note(f"it could be the {describe(binding.res)} that this glob imports", binding.span)
    diagnostic.note(f"it could also be the {describe(rival.res)} of an outer scope")
    return diagnostic.help(f"import the `{ident.name}` that you mean by name")


def expansion_hides_macro(ident: ast.Ident, macro: Def, hidden: Def) -> Diagnostic:
    diagnostic = error("E0659", f"`{ident.name}` is ambiguous", ident.span, "ambiguous name")
    diagnostic.note("it could be this macro, which another macro defined", macro.span)
    diagnostic.note("it could also be this earlier one", hidden.span)
    return diagnostic.help("give one of them another name")


# Definitions


def defined_twice(name: str, one: Binding, other: Binding) -> Diagnostic:
    first, second = one, other
    if one.span and other.span and one.span.file is other.span.file and one.span.lo > other.span.lo:
        first, second = other, one
    imports = sum(binding.via is not None for binding in (one, other))
    crates = sum(_is_extern_crate(binding) for binding in (one, other))
    codes = {(2, 0): "E0252", (1, 1): "E0254", (1, 0): "E0255", (0, 2): "E0259", (0, 1): "E0260"}
    verb = "reimported" if second.via else "redefined"
    diagnostic = error(
        codes.get((imports, crates), "E0428"),
        f"the name `{name}` is defined multiple times",
        second.span,
        f"`{name}` {verb} here",
    )
    earlier = f"previous {'import' if first.via else 'definition'} of the {describe(first.res)}"
    _label_in_source(diagnostic, first.span, f"{earlier} `{name}` here")
    return diagnostic.help("`as` gives an import another name") if imports else diagnostic


def _is_extern_crate(binding: Binding) -> bool:
    return binding.via is None and type(binding.res) is Def and binding.res.parent is None


def visibility_not_ancestor(path: ast.Path) -> Diagnostic:
    return error("E0742", "a visibility can be restricted only to an enclosing module", path.span)


def unresolved_visibility(path: ast.Path, trail: list[Binding]) -> Diagnostic:
    if trail:
        return missing_prefix(path.segments[len(trail)].ident, trail[-1].res)
    if path.segments[0].ident.name == "super":
        return missing_prefix(path.segments[0].ident, None)
    return error(None, "this path must start with `crate`, `self` or `super`", path.span)


def misplaced_derive(attribute: ast.Attribute) -> Diagnostic:
    return error("E0774", "`derive` applies only to a struct, an enum or a union", attribute.span)


# Modules and crates


def no_module_file(module: ast.Mod, candidates: list[str]) -> Diagnostic:
    diagnostic = error("E0583", f"file not found for module `{module.ident.name}`", module.span)
    return diagnostic.help(f"create `{candidates[0]}` or `{candidates[1]}`")


def two_module_files(module: ast.Mod, candidates: list[str]) -> Diagnostic:
    message = f"module `{module.ident.name}` is in both `{candidates[0]}` and `{candidates[1]}`"
    return error("E0761", message, module.span).help("delete or rename one of them")


def file_module_in_block(module: ast.Mod) -> Diagnostic:
    return error(None, "a module in a block needs a body or a `#[path]`", module.span)


def missing_crate(item: ast.ExternCrate) -> Diagnostic:
    return error("E0463", f"can't find crate for `{item.ident.name}`", item.span, "no such crate")


def macro_use_below_root(item: ast.ExternCrate) -> Diagnostic:
    return error("E0468", "an `extern crate` that loads macros must be at the root", item.span)


# Imports


def unresolved_import(entry: Import, position: int, container: object) -> Diagnostic:
    ident = entry.path[position]
    text = "::".join(each.name for each in entry.path[: position + 1])
    span, label = ident.span, f"no module or crate is called `{ident.name}`"
    if type(container) is Def and container.scope is not None:
        label = f"no `{ident.name}` in `{container.name}`"
        span = entry.span if entry.name and position == len(entry.path) - 1 else span
    elif container is not None:
        outer = entry.path[position - 1]
        text = text.rpartition("::")[0]
        span, label = outer.span, f"`{outer.name}` is a {describe(container)}, not a module"
    return error("E0432", f"unresolved import `{text}`", span, label)


def merge_unresolved_imports(first: Diagnostic, other: Diagnostic) -> None:
    """The failures of one `use` make one error."""
    path = other.message.removeprefix("unresolved import ")
    if path not in first.message:
        first.message = first.message.replace("unresolved import ", "unresolved imports ")
        first.message += f", {path}"
        first.labels += other.labels
        first.children += other.children


def self_import_outside_list(path: list[ast.Ident]) -> Diagnostic:
    diagnostic = error("E0429", "`self` can be imported only inside a `{ }` list", path[-1].span)
    return diagnostic.help(f"import `{path[-2].name}` itself")


def nameless_import(name: ast.Ident) -> Diagnostic:
    diagnostic = error(None, f"an import of `{name.name}` needs a name", name.span)
    return diagnostic.help("add `as name`")


def glob_of_nothing(tree: ast.UseTree) -> Diagnostic:
    return error("E0432", "cannot glob-import all crates", tree.span)


def glob_of_non_module(entry: Import, res: object) -> Diagnostic:
    if type(res) is Def and res.kind is DefKind.TRAIT:
        return error(None, "the items of a trait cannot be imported", entry.span)
    last = entry.path[-1]
    label = f"`{last.name}` is a {describe(res)}, not a module"
    return error("E0432", f"unresolved import `{entry.text}`", last.span, label)


def import_from_trait(entry: Import, member: Def) -> Diagnostic:
    return error("E0658", f"`{member.name}` belongs to a trait, and cannot be imported", entry.span)


def private_reexport(entry: Import, is_type: bool) -> Diagnostic:
    name = entry.path[-1].name
    message = f"`{name}` is too private to be re-exported"
    diagnostic = error("E0365" if is_type else "E0364", message, entry.span)
    return diagnostic.help(f"make `{name}` as visible as this import")
