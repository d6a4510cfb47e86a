"""What an instance is. Instances are interned, and their arguments normalised and erased."""

from __future__ import annotations

from functools import cached_property
from typing import Literal, TypeVar, cast

from oxidec.mir.layout import concrete_env
from oxidec.resolve.defs import Def, DefKind
from oxidec.typeck.collect import associated_item, fn_sig, impl_trait_ref
from oxidec.typeck.printing import show_path
from oxidec.typeck.traits import normalize
from oxidec.typeck.ty import (
    ERASED,
    HAS_ALIAS,
    HAS_PARAM,
    HAS_REGION,
    FnPtr,
    GenericArgs,
    Term,
    erase_regions,
    substitute,
)

T = TypeVar("T", bound=Term)

_LONGEST_NAME_TERMS = 24

Kind = Literal[
    "item",
    "foreign",
    "virtual",
    "constructor",
    "closure_call",
    "fn_call",
    "clone",
    "drop",
    "reify",
    "closure_as_function",
    "self_by_pointer",
]
"""An "item" is a function, closure or constant as written, and "foreign" a function without a
body. A "virtual" one is looked up in a vtable. The rest are generated: see `shims`."""


class BrokenItem(Exception):
    """Work cannot go on because of an error that has been reported, in `definition` if known."""

    def __init__(self, definition: Def | None) -> None:
        super().__init__()
        self.definition = definition


class Instance:
    """For a generated instance, `definition` and `args` name the function that it stands in for."""

    def __init__(self, kind: Kind, definition: Def, args: GenericArgs) -> None:
        self.kind = kind
        self.definition = definition
        self.args = args
        self._terms: dict[Term, Term] = {}

    @staticmethod
    def of(definition: Def, args: GenericArgs = (), kind: Kind = "item") -> Instance:
        """Lifetimes at the end of `args` may be left out."""
        key = (Instance, kind, args)
        instance: Instance | None = definition.memo.get(key)
        if instance is None:
            instance = definition.memo[key] = Instance(kind, definition, args)
        return instance

    def monomorphize(self, term: T) -> T:
        """A term of this instance's body, with the arguments put in."""
        if not term.flags & (HAS_PARAM | HAS_ALIAS | HAS_REGION):
            return term
        known = self._terms.get(term)
        if known is None:
            known = substitute(erase_regions(term), self.args)
            if known.flags & HAS_ALIAS:
                known = normalize(known, concrete_env())
            self._terms[term] = known
        return cast(T, known)

    def monomorphize_args(self, args: GenericArgs) -> GenericArgs:
        return tuple([self.monomorphize(arg) for arg in args])

    def signature(self) -> FnPtr:
        """As declared; not for a closure."""
        return self.monomorphize(fn_sig(self.definition))

    @cached_property
    def name(self) -> str:
        if self.definition.kind is DefKind.CLOSURE:
            return self.definition.path + "::{closure}"
        has_args = any(arg is not ERASED for arg in self.args)
        if has_args and _is_short(self.args):
            return show_path(self.definition, self.args)
        return self.definition.path

    @cached_property
    def tracks_caller(self) -> bool:
        """Whether it takes its caller's location, which a pointer or a vtable cannot pass."""
        if self.kind != "item":
            return False
        declarations = (self.definition, _declaration_in_trait(self.definition))
        return any(item and item.attribute("track_caller") for item in declarations)

    def __repr__(self) -> str:
        return f"<{self.kind} {self.name}>"


def _is_short(args: GenericArgs) -> bool:
    """Terms share their parts, so a small one can be exponentially long when written out."""
    pending = list(args)
    for _ in range(_LONGEST_NAME_TERMS):
        if not pending:
            return True
        pending += pending.pop().args
    return False


def _declaration_in_trait(method: Def) -> Def | None:
    parent = method.parent
    if parent is None or parent.kind is not DefKind.IMPL:
        return None
    trait_ref = impl_trait_ref(parent)
    return associated_item(trait_ref.definition, method.name) if trait_ref else None
