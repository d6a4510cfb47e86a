"""Expands item and statement macros to a fixed point, and defines the items that result.

One `Collector` reads a whole crate down to its function signatures, and later one more reads
each block that holds items or macro statements. That order is enough, because nothing in a block
can be named from outside it.

A call whose macro is textually in scope is expanded on the spot. Any other waits, since the import
that supplies it may itself come from a later expansion.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from oxidec.diagnostics.diagnostic import unsupported
from oxidec.parser import ast
from oxidec.parser.parse import parse_fragment
from oxidec.parser.validate import Place, validate_item
from oxidec.resolve import attributes, errors, expand, imports, modules
from oxidec.resolve.context import CrateContext, Site
from oxidec.resolve.deferred import defer
from oxidec.resolve.define import define_item, define_macro, define_name
from oxidec.resolve.defs import UNRESOLVED, Def, DefKind
from oxidec.resolve.scopes import NAMESPACES, Binding, Import, MacroScope, Outside
from oxidec.support.node import Node

Statements = list["tuple[ast.Stmt, MacroScope] | Statements"]
"""Each statement with the macros in scope at it. A macro's statements are an inner list."""

_TEST_ATTRIBUTES = ("test", "bench")


class _Call(Node):
    """`statement` and `output` are set for a call among statements."""

    call: ast.MacroCall
    site: Site
    depth: int
    after: MacroScope
    statement: ast.MacroStmt | None = None
    output: Statements | None = None


class Collector:
    def __init__(self, cx: CrateContext) -> None:
        self.cx = cx
        self.depth = cx.macro_depth
        self.waiting: list[_Call] = []
        self.imports: list[Import] = []
        self.defined: list[Def] = []
        self.depths: dict[ast.Stmt, int] = {}
        """How many expansions enclose each statement that a macro made."""
        self._uses_ahead = 0
        """The `use` statements not yet reached, any of which may supply a macro."""

    # Items

    def items(self, items: list[ast.Item], site: Site) -> MacroScope:
        """Returns the macros that are in scope after the items."""
        for item in items:
            macros = self.item(item, site)
            if macros is not site.macros:
                site = site.with_macros(macros)
        return site.macros

    def item(self, item: ast.Item, site: Site, place: Place | None = None) -> MacroScope:
        cx = self.cx
        if item.attrs:
            if not cx.is_enabled(item.attrs) or any(a.name in _TEST_ATTRIBUTES for a in item.attrs):
                return site.macros
            attributes.record_lint_levels(cx, item.attrs, item.span)
        if type(item) is ast.MacroItem:
            return self._call(_Call(item.call, site, self.depth, MacroScope(site.macros)))
        _strip_parts(cx, item)
        if not cx.crate.is_library:
            validate_item(item, place or _place_in(site.owner), cx.sink)
        return _COLLECTORS.get(type(item), Collector._plain)(self, item, site) or site.macros

    def _define(self, item: ast.Item, site: Site) -> Def:
        definition = define_item(self.cx, item, site)
        self.cx.sites[definition] = site
        self.defined.append(definition)
        if self.depth:
            self.cx.item_depths[definition] = self.depth
        return definition

    def _plain(self, item: ast.Item, site: Site) -> None:
        self._define(item, site)

    def _container(self, item: ast.Trait | ast.Impl, site: Site) -> None:
        definition = self._define(item, site)
        members, item.items = item.items, []
        self.items(
            members, Site(definition, site.scope, site.macros, site.folder, site.path_folder)
        )

    def _module(self, item: ast.Mod, site: Site) -> MacroScope | None:
        contents = modules.read_module(self.cx, item, site)
        if contents is None:
            return None
        module = self._define(item, site)
        if contents.is_broken:
            module.scope.gap = UNRESOLVED
        elif outside := attributes.outside_attribute(self.cx, item.attrs):
            module.scope.gap = outside
            self.cx.crate.has_unread_code = True
            return None
        inside = Site(module, module.scope, site.macros, contents.folder, contents.path_folder)
        macros = self.items(contents.items, inside)
        return macros if module.attribute("macro_use") else None

    def _foreign_module(self, block: ast.ForeignMod, site: Site) -> None:
        pending = block.items[::-1]
        while pending:
            item = pending.pop()
            if type(item) is ast.MacroItem:
                if self.cx.is_enabled(item.attrs):
                    trees = expand.expand_tokens(self.cx, item.call, site, _depth_of(item.call))
                    pending += parse_fragment("items", trees or [], item.span, self.cx.sink)[::-1]
                continue
            self.item(item, site, "foreign")
            item.attrs += block.attrs
            if type(item) is ast.Fn:
                item.sig.abi, item.sig.is_unsafe = block.abi, not item.sig.is_safe

    def _macro_rules(self, item: ast.MacroRules, site: Site) -> MacroScope | None:
        macro = define_macro(self.cx, item, site)
        if expand.flavor_of(macro) != expand.BANG:
            return None
        if not self.cx.crate.is_library:
            expand.compiled(macro)
        return MacroScope(site.macros, macro)

    def _use(self, item: ast.Use, site: Site) -> None:
        self.imports += imports.add_imports(self.cx, item, site)

    def _extern_crate(self, item: ast.ExternCrate, site: Site) -> None:
        imports.add_extern_crate(self.cx, item, site)

    def _broken(self, item: ast.ErrorItem, site: Site) -> None:
        if site.owner.kind in (DefKind.IMPL, DefKind.TRAIT):
            site.owner.has_errors = True
        elif item.ident is None:
            site.scope.gap = UNRESOLVED
        else:
            for namespace in NAMESPACES:
                define_name(self.cx, site.scope, item.ident, namespace, Binding(UNRESOLVED))

    # Statements

    def statements(self, statements: list[ast.Stmt], site: Site, output: Statements) -> MacroScope:
        self._uses_ahead += sum(map(_is_use, statements))
        for statement in statements:
            macros = site.macros
            if type(statement) is not ast.MacroStmt:
                output.append((statement, macros))
                if self.depth:
                    self.depths[statement] = self.depth
                if type(statement) is ast.ItemStmt:
                    self._uses_ahead -= _is_use(statement)
                    macros = self.item(statement.item, site)
            elif self.cx.is_enabled(statement.attrs):
                attributes.record_lint_levels(self.cx, statement.attrs, statement.span)
                inner: Statements = []
                output.append(inner)
                after = MacroScope(macros)
                macros = self._call(
                    _Call(statement.call, site, self.depth, after, statement, inner)
                )
            if macros is not site.macros:
                site = site.with_macros(macros)
        return site.macros

    # Macro calls

    def _call(self, call: _Call) -> MacroScope:
        ident = call.call.path.as_ident
        is_textual = ident is not None and call.site.macros.find(ident.name) is not None
        is_unaffected = call.statement is not None and not (self._uses_ahead or self.waiting)
        if is_textual or (is_unaffected and self._can_resolve(call)):
            return self._expand(call)
        self.waiting.append(call)
        return call.after

    def _can_resolve(self, call: _Call) -> bool:
        walk = expand.walk_macro_path(self.cx, call.call.path, call.site, expand.BANG)
        return walk.is_complete

    def _expand(self, pending: _Call) -> MacroScope:
        cx, call, site = self.cx, pending.call, pending.site
        macro = expand.resolve_macro(cx, call.path, site, expand.BANG)
        trees = (
            expand.run_macro(cx, macro, call, site, pending.depth) if type(macro) is Def else None
        )
        if trees is None:
            self._give_up(pending, macro if type(macro) is Outside else None)
            return site.macros
        outer_depth, self.depth = self.depth, pending.depth + 1
        if pending.statement is None or pending.output is None:
            macros = self.items(parse_fragment("items", trees, call.span, cx.sink), site)
        else:
            statements = parse_fragment("stmts", trees, call.span, cx.sink)
            last = statements[-1] if statements else None
            if isinstance(last, ast.ExprStmt | ast.MacroStmt) and pending.statement.has_semicolon:
                last.has_semicolon = True
            macros = self.statements(statements, site, pending.output)
        self.depth = outer_depth
        return macros if macros is site.macros else MacroScope(macros, start=site.macros)

    def _give_up(self, pending: _Call, outside: Outside | None) -> None:
        """Leaves a trace of a call that made nothing, so that no error follows from its absence."""
        cx, call, site = self.cx, pending.call, pending.site
        cx.unexpanded.append(call)
        diagnostic = outside and unsupported(outside.feature, call.path.span)
        if pending.statement is not None and pending.output is not None:
            if diagnostic:
                cx.emit(diagnostic)
            has_semicolon = pending.statement.has_semicolon
            failed = ast.ExprStmt(call.span, [], ast.ErrorExpr(call.span), has_semicolon)
            pending.output.append((failed, site.macros))
            return
        if diagnostic:
            cx.emit_for_missing_item(diagnostic, call.path, site.owner)
        if site.owner.kind in (DefKind.IMPL, DefKind.TRAIT):
            site.owner.has_errors = True
        else:
            site.scope.gap = site.scope.gap or outside or UNRESOLVED

    # The fixed point

    def begin(self) -> None:
        self.cx.names.is_settled = False

    def finish(self) -> None:
        """Expands what waits, checks the imports, and then runs the derives."""
        names = self.cx.names
        while self.waiting:
            if not self._expand_ready():
                self._expand_stuck()
        names.forget_provisional()
        names.is_settled = True
        if generated_by := self.cx.spec.generated_by:
            for definition in self.defined:
                for deferred in generated_by(self.cx, definition):
                    defer(self.cx, deferred)
        imports.check_imports(self.cx, self.imports)
        for definition in self.defined[:]:
            if definition.kind in (DefKind.STRUCT, DefKind.ENUM, DefKind.UNION):
                self._derive(definition)
            elif attribute := definition.attribute("derive"):
                self.cx.emit(errors.misplaced_derive(attribute))

    def _expand_ready(self) -> bool:
        self.cx.names.forget_provisional()
        calls, self.waiting = self.waiting, []
        has_progressed = False
        for call in calls:
            if self._can_resolve(call):
                call.after.parent = self._expand(call)
                has_progressed = True
            else:
                self.waiting.append(call)
        return has_progressed

    def _expand_stuck(self) -> None:
        """No call can go on, so each names something outside, or is an error."""
        names = self.cx.names
        calls, self.waiting = self.waiting, []
        names.admits_gaps = True
        for call in calls:
            call.after.parent = self._expand(call)
        names.admits_gaps = False

    def _derive(self, definition: Def) -> None:
        site = self.cx.sites[definition]
        first = len(self.defined)
        self.items(attributes.run_derives(self.cx, definition, site), site)
        made = [d for d in self.defined[first:] if d.parent is site.owner]
        if made:
            self.cx.derived[definition] = made


_COLLECTORS: dict[type, Callable[[Collector, Any, Site], MacroScope | None]] = {
    ast.Trait: Collector._container,
    ast.Impl: Collector._container,
    ast.Mod: Collector._module,
    ast.ForeignMod: Collector._foreign_module,
    ast.MacroRules: Collector._macro_rules,
    ast.Use: Collector._use,
    ast.ExternCrate: Collector._extern_crate,
    ast.ErrorItem: Collector._broken,
}


def _is_use(statement: ast.Stmt) -> bool:
    return type(statement) is ast.ItemStmt and type(statement.item) is ast.Use


def _depth_of(call: ast.MacroCall) -> int:
    context = call.args.span.context
    return context.expansion.depth if context else 0


def _place_in(owner: Def) -> Place:
    if owner.kind is DefKind.IMPL:
        return "trait_impl" if owner.node.trait_ref else "impl"
    return "trait" if owner.kind is DefKind.TRAIT else "module"


def _strip_parts(cx: CrateContext, item: Any) -> None:
    """Applies `cfg` to the parts of an item that a derive or a validity check reads."""
    generics = getattr(item, "generics", None)
    if generics is not None and generics.params:
        generics.params = cx.enabled(generics.params)
    if type(item) is ast.Fn:
        item.sig.params = cx.enabled(item.sig.params)
    elif type(item) is ast.Enum:
        item.variants = cx.enabled(item.variants)
        for variant in item.variants:
            variant.fields = cx.enabled(variant.fields)
    elif type(item) is ast.Struct or type(item) is ast.Union:
        item.fields = cx.enabled(item.fields)
