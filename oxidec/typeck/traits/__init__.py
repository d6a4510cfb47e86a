"""The trait solver: which impl or bound applies, and what an associated type is.

It ignores regions. What it binds or returns is erased, except for the clauses that it reports as
the reason for an answer, from which the borrow checker restores them.
"""

from oxidec.typeck.traits.builtin import callable_signature, fn_trait_kind, unsize
from oxidec.typeck.traits.env import ParamEnv, empty_env, reveal_all_env
from oxidec.typeck.traits.errors import report_errors
from oxidec.typeck.traits.fulfill import FulfillmentContext
from oxidec.typeck.traits.obligation import (
    MAYBE,
    NO,
    YES,
    Cause,
    FulfillmentError,
    Obligation,
    Selection,
)
from oxidec.typeck.traits.projection import ProjectionRule, trait_ref_of
from oxidec.typeck.traits.queries import (
    Resolution,
    evaluate,
    field_type,
    holds,
    impl_args_with_regions,
    implements,
    is_copy,
    is_freeze,
    is_sized,
    may_hold,
    needs_drop,
    normalize,
    param_env,
    projection_rule,
    resolve_associated_item,
    select,
    struct_tail,
)
from oxidec.typeck.traits.selection import alias_bounds

__all__ = [
    "MAYBE",
    "NO",
    "YES",
    "Cause",
    "FulfillmentContext",
    "FulfillmentError",
    "Obligation",
    "ParamEnv",
    "ProjectionRule",
    "Resolution",
    "Selection",
    "alias_bounds",
    "callable_signature",
    "empty_env",
    "evaluate",
    "field_type",
    "fn_trait_kind",
    "holds",
    "impl_args_with_regions",
    "implements",
    "is_copy",
    "is_freeze",
    "is_sized",
    "may_hold",
    "needs_drop",
    "normalize",
    "param_env",
    "projection_rule",
    "report_errors",
    "resolve_associated_item",
    "reveal_all_env",
    "select",
    "struct_tail",
    "trait_ref_of",
    "unsize",
]
