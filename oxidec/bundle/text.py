"""A manifest's records as Rust source, for messages, reports and docstrings."""

from __future__ import annotations

from oxidec.bundle.manifest import (
    Contract,
    Kernel,
    Length,
    Literal64,
    Precondition,
    Relation,
    Term,
    ValueOf,
)


def term_text(term: Term, binding: int = 0) -> str:
    """The term as Rust, inside an operator of the given precedence."""
    match term:
        case Literal64():
            return str(term.value)
        case Length():
            return f"{term.parameter}.len()"
        case ValueOf():
            return term.parameter
    own = 2 if term.operator == "*" else 1
    text = f"{term_text(term.left, own)} {term.operator} {term_text(term.right, own + 1)}"
    return f"({text})" if own < binding else text


def relation_text(relation: Relation) -> str:
    return f"{term_text(relation.left)} {relation.operator} {term_text(relation.right)}"


def precondition_text(precondition: Precondition) -> str:
    left, right = precondition.left, precondition.right
    rest = f"== dim({right.parameter}, {right.axis})" if right else f"% {precondition.divisor} == 0"
    return f"dim({left.parameter}, {left.axis}) {rest}"


def instance_name(kernel: Kernel, generic_args: tuple[str, ...]) -> str:
    return f"{kernel.name}<{', '.join(generic_args)}>" if generic_args else kernel.name


def signature_text(kernel: Kernel) -> str:
    generics = ", ".join(
        f"const {generic.name}: {generic.const_type}" if generic.kind == "const" else generic.name
        for generic in kernel.generics
    )
    name = f"{kernel.name}<{generics}>" if generics else kernel.name
    parameters = ", ".join(f"{parameter.name}: {parameter.rust}" for parameter in kernel.parameters)
    return f"{'unsafe ' * kernel.is_unsafe}fn {name}({parameters})"


def contract_text(contract: Contract) -> str:
    least, most = contract.dynamic_shared
    relations = ", ".join(map(relation_text, contract.requires))
    keys = {
        "domain": contract.domain,
        "block": contract.block,
        "coordinates": contract.has_u32_coordinates and "u32",
        "dynamic_shared": least == most and most,
        "dynamic_shared_range": least != most and contract.dynamic_shared,
        "dynamic_shared_alignment": most and contract.dynamic_shared_alignment,
        "min_compute_capability": any(contract.min_compute_capability)
        and contract.min_compute_capability,
        "requires": relations and f"({relations})",
    }
    return ", ".join(f"{key} = {value}" for key, value in keys.items() if value)
