"""The intrinsics behind `gpu_printf!` and `ptx_asm!`, whose text must be known when compiling."""

from __future__ import annotations

import re
from collections.abc import Iterator

from oxidec.diagnostics.diagnostic import FatalError, error
from oxidec.lowering import instructions, panics, values
from oxidec.lowering.intrinsics.call import Intrinsic, IntrinsicCall
from oxidec.lowering.values import Data
from oxidec.pliron_like.core.values import Value
from oxidec.pliron_like.dialects import gpu
from oxidec.typeck import ty as types
from oxidec.typeck.printing import show

_REGISTER_BITS = {"h": 16, "r": 32, "l": 64, "q": 128, "f": 32, "d": 64}
_NATURAL_CONVERSIONS = {"i64": "lld", "u64": "llu", "f64": "f"}
_ARCHITECTURES = (
    (r"\btcgen05\.", 100, True),
    (r"\b(wgmma|setmaxnreg)\.", 90, True),
    (r"\b(cp\.(reduce\.)?async\.bulk|mapa|elect|stmatrix|multimem|griddepcontrol)\.", 90, False),
    (r"[%.:]n?cluster|\.(try_wait|expect_tx|proxy\.async)\b", 90, False),
    (r"\b(st\.async|red\.async|getctarank|tensormap|proxy\.tensormap)\b", 90, False),
    (r"\b(add|sub|mul|setp?|ex2|tanh|atom|red)(\.\w+)*\.bf16", 90, False),
    (r"\b(atom|red)(\.\w+)*\.(v[248]|b128)\b|\.[su]16x2\b|\.relu\.s32\b", 90, False),
    (r"\bcvt\.r[nz](\.\w+)*\.tf32|\bmma\.\S*\.m16n8k\S*\.f64", 90, False),
    (r"\.(e4m3|e5m2)", 89, False),
    (r"\.xorsign\b", 86, False),
)
"""Signs that inline PTX needs an architecture, newest first, and whether it needs that very one."""
_ISA_OF_NEWER_INSTRUCTIONS = 87


def _operands(call: IntrinsicCall, data: Data) -> Iterator[Data]:
    """What nested tuples hold, in order."""
    if isinstance(data.shape.ty, types.Tuple):
        for index in range(len(data.shape.ty.args)):
            yield from _operands(call, values.field_of(call.builder, data, index))
    else:
        yield data


def _printf(call: IntrinsicCall) -> Value:
    """The macro has already cast each argument to what C passes to a variadic function."""
    arguments = list(_operands(call, call.arguments[1]))
    remaining = iter(arguments)

    def chosen(conversion: re.Match[str]) -> str:
        taken = [next(remaining) for _ in range(conversion[0].count("*") + (conversion[0] != "%%"))]
        if conversion[0][-1] != "v":
            return conversion[0]
        return conversion[0][:-1] + _NATURAL_CONVERSIONS[show(taken[-1].shape.ty)]

    text = re.sub(
        r"%%|%[^a-zA-Z]*[a-zA-Z]", chosen, panics.known_text(call.frame, call.arguments[0])
    )
    scalars = [values.leaves_of(call.builder, argument)[0] for argument in arguments]
    return call.builder.value(gpu.Printf(text, scalars))


def _mistake(call: IntrinsicCall, message: str) -> FatalError:
    return FatalError(error(None, f"in `ptx_asm!`, {message}", call.frame.span))


def _assembly(call: IntrinsicCall) -> Data:
    """LLVM numbers the outputs, then the inputs, and ties an `inout` to its output by number."""
    frame = call.frame
    template, listed = (panics.known_text(frame, text) for text in call.arguments[:2])
    written = [constraint for constraint in listed.split(",") if constraint]
    clobbers = [constraint for constraint in written if constraint[0] == "~"]
    outputs = [constraint for constraint in written if constraint[0] in "=+"]
    given = _operands(call, call.arguments[2])
    tied = [(str(n), next(given)) for n, constraint in enumerate(outputs) if constraint[0] == "+"]
    names = [f"${{{n}}}" for n in range(len(outputs))]
    inputs: list[tuple[str, Data]] = []
    for constraint in written[len(outputs) : len(written) - len(clobbers)]:
        operand = next(given)
        if constraint == "C":
            names.append(panics.known_text(frame, operand).rstrip("\0").replace("$", "$$"))
        else:
            _check_width(
                call, constraint, [v.type.bits for v in instructions.flattened(frame, operand)]
            )
            names.append(f"${{{len(outputs) + len(inputs)}}}")
            inputs.append((constraint, operand))
    results = instructions.scalar_types(frame, call.output)
    if len(results) != len(outputs):
        raise _mistake(call, "each output must be one number or pointer")
    for constraint, type in zip(outputs, results, strict=True):
        _check_width(call, constraint[1:], [type.bits])
    inputs += tied
    constraints = [*["=" + c[1:] for c in outputs], *[c for c, _ in inputs], *clobbers]
    is_pure, is_convergent = (bool(flag.head) for flag in call.generics[-2:])
    sm, is_specific = _architecture(template)
    spec = gpu.InstructionSpec(
        "ptx_asm!",
        ptx=_llvm_template(call, template, names) or " ",
        constraints=",".join(constraints),
        sm=sm,
        arch_specific=is_specific,
        isa=_ISA_OF_NEWER_INSTRUCTIONS if sm else 0,
        convergent=is_convergent,
        pure=is_pure,
    )
    return instructions.emit(frame, spec, [operand for _, operand in inputs], call.output)


def _architecture(template: str) -> tuple[int, bool]:
    code = re.sub(r"//.*|/\*[\s\S]*?\*/", "", template)
    needs = ((sm, is_specific) for sign, sm, is_specific in _ARCHITECTURES if re.search(sign, code))
    return next(needs, (0, False))


def _check_width(call: IntrinsicCall, constraint: str, widths: list[int]) -> None:
    wanted = _REGISTER_BITS.get(constraint)
    if wanted is None and constraint != "n":
        raise _mistake(call, f"`{constraint}` is not a constraint")
    if len(widths) != 1 or widths[0] > (wanted or widths[0]):
        raise _mistake(call, f"an operand does not fit the constraint `{constraint}`")


def _llvm_template(call: IntrinsicCall, template: str, names: list[str]) -> str:
    parts = []
    for run in template.replace("$", "$$").split("%%"):
        text, *references = run.split("%")
        for reference in references:
            rest = reference.lstrip("0123456789")
            number = reference[: len(reference) - len(rest)]
            if not number:
                raise _mistake(call, "`%` must be followed by an operand's number or another `%`")
            if int(number) >= len(names):
                raise _mistake(call, f"there is no operand `%{number}`")
            text += names[int(number)] + rest
        parts.append(text)
    return "%".join(parts)


INTRINSICS: dict[str, Intrinsic] = {"gpu_printf": _printf, "gpu_asm": _assembly}
