"""Checks that the types in THIR fit together exactly, as MIR construction assumes."""

from oxidec.typeck import thir
from oxidec.typeck.body.children import CHILD_FIELDS
from oxidec.typeck.collect import adt_def
from oxidec.typeck.traits import callable_signature, field_type, normalize, param_env
from oxidec.typeck.ty import (
    BOOL,
    HAS_ERROR,
    HAS_INFER,
    HAS_REGION,
    NEVER,
    UNIT,
    USIZE,
    Adt,
    Pointer,
    Tuple,
    raw_ptr,
    ref,
    tuple_of,
)


def nodes_in(node):
    """`node` and all below it, parents first."""
    yield node
    for field in CHILD_FIELDS.get(type(node), ()):
        value = getattr(node, field)
        for child in value if type(value) is list else [value]:
            if child is not None:
                yield from nodes_in(child[1] if type(child) is tuple else child)


def verify(body):
    env = param_env(body.definition)
    assert body.value.ty is body.return_ty, body.definition
    for root in [*(param.pattern for param in body.params), body.value]:
        for node in nodes_in(root):
            if hasattr(node, "ty"):
                assert not node.ty.flags & (HAS_INFER | HAS_ERROR | HAS_REGION), (
                    node.span,
                    node.ty,
                )
            for found, wanted in _equations(node, body, env):
                assert found is wanted, (node.span, type(node).__name__, found, wanted)


def _field(ty, variant, index, env):
    if type(ty) is Tuple:
        return ty.args[index]
    return field_type(adt_def(ty.head).variants[variant or 0].fields[index], ty.args, env)


def _equations(node, body, env):
    match node:
        case thir.Call():
            signature = normalize(callable_signature(node.callee.ty), env)
            yield tuple_of([*(arg.ty for arg in node.args), node.ty]), tuple_of(signature.args)
        case thir.Field():
            yield node.ty, _field(node.base.ty, 0, node.index, env)
        case thir.AdtExpr() | thir.FieldsPat():
            for index, part in node.fields:
                yield part.ty, _field(node.ty, node.variant, index, env)
        case thir.TupleExpr():
            yield node.ty, tuple_of([field.ty for field in node.fields])
        case thir.ArrayExpr():
            yield from ((element.ty, node.ty.element) for element in node.elements)
        case thir.Index():
            yield from [(node.ty, node.base.ty.element), (node.index.ty, USIZE)]
        case thir.Deref():
            base = node.base.ty
            assert isinstance(base, Pointer | Adt)
            yield node.ty, base.pointee if isinstance(base, Pointer) else base.args[0]
        case thir.DerefPat():
            yield node.inner.ty, node.ty.pointee
        case thir.ConstPat():
            yield node.ty, node.value.ty
        case thir.Borrow():
            yield node.ty, ref(node.place.ty, node.is_mutable)
        case thir.RawBorrow():
            yield node.ty, raw_ptr(node.place.ty, node.is_mutable)
        case thir.Binary() if node.op not in ("<<", ">>"):
            yield node.left.ty, node.right.ty
        case thir.Assign():
            yield node.place.ty, node.value.ty
        case thir.Coerce(kind="never"):
            yield node.operand.ty, NEVER
        case thir.If():
            yield from [(node.condition.ty, BOOL), (node.then.ty, node.ty)]
            yield node.otherwise.ty if node.otherwise else UNIT, node.ty
        case thir.Match():
            for arm in node.arms:
                yield from [(arm.pattern.ty, node.scrutinee.ty), (arm.body.ty, node.ty)]
        case thir.Let():
            yield node.pattern.ty, node.scrutinee.ty
        case thir.LetStmt() if node.value:
            yield node.pattern.ty, node.value.ty
        case thir.Block() if node.tail:
            yield node.tail.ty, node.ty
        case thir.Return():
            yield node.value.ty if node.value else UNIT, body.return_ty
