"""Collection: what the signatures of items say, as terms.

Results are in terms of the item's own parameters, keep their regions and are not normalised.
Nothing here proves anything, or looks inside a function's body.

Types, bounds and signatures are defined in terms of each other, so these modules refer to one
another by module name.
"""

# The cycle is entered here, because `signatures` needs the class that `lowerer` defines.
from oxidec.typeck.collect.signatures import (  # isort: skip
    fn_sig,
    impl_trait_ref,
    opaque_owner,
    opaques_of,
    param_default,
    type_of,
)
from oxidec.typeck.collect.adt import AdtDef, FieldDef, Repr, VariantDef, adt_def
from oxidec.typeck.collect.bounds import Clause
from oxidec.typeck.collect.generics import GenericParam, Generics, generics_of, typeck_root
from oxidec.typeck.collect.impls import destructor_of, inherent_impls
from oxidec.typeck.collect.lowerer import TypeLowerer
from oxidec.typeck.collect.objects import dynamic_predicates, principal_of
from oxidec.typeck.collect.outlives import implied_outlives
from oxidec.typeck.collect.predicates import (
    elaborate,
    item_bounds,
    opaque_captures,
    own_predicates_of,
    predicates_of,
    super_predicates_of,
    supertraits,
)
from oxidec.typeck.collect.syntax import associated_item, has_feature, trait_of
from oxidec.typeck.collect.variance import (
    BIVARIANT,
    CONTRAVARIANT,
    COVARIANT,
    INVARIANT,
    variances_of,
)

__all__ = [
    "BIVARIANT",
    "CONTRAVARIANT",
    "COVARIANT",
    "INVARIANT",
    "AdtDef",
    "Clause",
    "FieldDef",
    "GenericParam",
    "Generics",
    "Repr",
    "TypeLowerer",
    "VariantDef",
    "adt_def",
    "associated_item",
    "destructor_of",
    "dynamic_predicates",
    "elaborate",
    "fn_sig",
    "generics_of",
    "has_feature",
    "impl_trait_ref",
    "implied_outlives",
    "inherent_impls",
    "item_bounds",
    "opaque_captures",
    "opaque_owner",
    "opaques_of",
    "own_predicates_of",
    "param_default",
    "predicates_of",
    "principal_of",
    "super_predicates_of",
    "supertraits",
    "trait_of",
    "type_of",
    "typeck_root",
    "variances_of",
]
