"""Random well-typed expressions that never panic and whose results Rust fully specifies."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from random import Random

from fuzz.types import BOOL, FLOATS, INTS, U32, U64, Type

_SAME_TYPE_METHODS = "wrapping_add wrapping_sub wrapping_mul saturating_add saturating_sub saturating_mul min max midpoint".split()
_CHECKED_METHODS = "add sub mul div rem div_euclid rem_euclid".split()
_BIT_COUNTS = "count_ones count_zeros leading_zeros trailing_zeros leading_ones".split()
_FLOAT_METHODS = "abs floor ceil round trunc sqrt fract round_ties_even recip".split()
_FLOAT_VALUES = "0.0 -0.0 1.0 0.1 -2.5 0.5 1e-40 3e38 16777217.0 255.5 -1e10".split()
_ADAPTERS = ".rev() .skip(1) .take(3) .step_by(2) .filter(|&v|v&1==0) .map(|v|v>>1)".split()


class Expressions:
    def __init__(self, rng: Random, types: list[Type]) -> None:
        self.rng, self.types = rng, types
        self.variables: list[tuple[str, Type]] = []
        self.functions: list[tuple[str, list[Type], Type]] = []
        self._serial = 0

    def fresh(self) -> str:
        self._serial += 1
        return f"v{self._serial}"

    @contextmanager
    def scope(self) -> Iterator[None]:
        count = len(self.variables)
        yield
        del self.variables[count:]

    def bind(self, ty: Type) -> str:
        self.variables.append((self.fresh(), ty))
        return self.variables[-1][0]

    def places(self) -> list[tuple[str, Type]]:
        """The variables, and the fields and elements inside them."""
        found = list(self.variables)
        for text, ty in found:
            if ty.kind in ("tuple", "struct"):
                prefix = "f" * (ty.kind == "struct")
                found += [(f"{text}.{prefix}{i}", part) for i, part in enumerate(ty.parts)]
            elif ty.kind == "array":
                index = f"(x >> {self.rng.randrange(60)}) as usize % {ty.length}"
                found.append((f"{text}[{index}]", ty.parts[0]))
        return found

    def of(self, ty: Type, depth: int = 3) -> str:
        if depth <= 0 or self.rng.random() < 0.15:
            known = [text for text, each in self.places() if each == ty]
            return self.rng.choice(known) if known and self.rng.random() < 0.85 else self._leaf(ty)
        if self.rng.random() < 0.3:
            return self._any_type(ty, depth - 1)
        specific = {"int": self._integer, "float": self._float, "bool": self._condition}
        return specific.get(ty.kind, self._construct)(ty, depth - 1)

    def literal(self, ty: Type) -> int:
        low, high = (
            (-(2 ** (ty.bits - 1)), 2 ** (ty.bits - 1) - 1) if ty.is_signed else (0, 2**ty.bits - 1)
        )
        return self.rng.choice(
            (low, high, 0, 1, self.rng.randint(max(low, -9), 9), self.rng.randint(low, high))
        )

    def pattern(self, ty: Type, depth: int = 2) -> str:
        """May be refutable. Its bindings join the current scope."""
        rng = self.rng
        if depth == 0 or ty.kind == "float" or rng.random() < 0.25:
            return rng.choice((lambda: "_", lambda: f"mut {self.bind(ty)}"))()
        if ty.kind == "int":
            low, high = sorted((self.literal(ty), self.literal(ty)))
            return rng.choice((f"{low}..={high}", f"({low} | {high})", f"({low}..)", f"..={high}"))
        if ty.kind == "bool":
            return rng.choice(("true", "false"))
        if ty.kind == "array":
            return f"[{self.pattern(ty.parts[0], depth - 1)}, .., {self.pattern(ty.parts[0], depth - 1)}]"
        return self._compose(ty, lambda part: self.pattern(part, depth - 1))

    def _compose(self, ty: Type, part_of: Callable[[Type], str]) -> str:
        """A constructor's syntax, which an expression and a pattern share."""
        if ty.kind == "option":
            return "None" if self.rng.random() < 0.3 else f"Some({part_of(ty.parts[0])})"
        if ty.kind == "struct":
            fields = self.rng.sample(list(enumerate(ty.parts)), len(ty.parts))
            return f"({ty.text} {{ {', '.join(f'f{i}: {part_of(part)}' for i, part in fields)} }})"
        index = self.rng.randrange(len(ty.parts))
        name, parts = (
            (f"{ty.text}::V{index}", ty.parts[index].parts) if ty.kind == "enum" else ("", ty.parts)
        )
        return f"{name}({', '.join(map(part_of, parts))})"

    def _leaf(self, ty: Type) -> str:
        if ty.kind == "int":
            return self.rng.choice((f"({self.literal(ty)}{ty.text})", f"(x as {ty.text})"))
        if ty.kind == "float":
            return f"({self.rng.choice(_FLOAT_VALUES)}{ty.text})"
        return f"(x >> {self.rng.randrange(64)} & 1 == 0)" if ty == BOOL else self._construct(ty, 0)

    def _construct(self, ty: Type, depth: int) -> str:
        if ty.kind != "array":
            text = self._compose(ty, lambda part: self.of(part, depth))
            return f"None::<{ty.parts[0].text}>" if text == "None" else text
        (element,) = ty.parts
        match self.rng.randrange(3 if depth else 2):
            case 0:
                return f"[{self.of(element, depth)}; {ty.length}]"
            case 1:
                return f"[{', '.join(self.of(element, depth - 1) for _ in range(ty.length))}]"
        return f"{self.of(ty, depth)}.map({self._closure(element, element, depth)})"

    def _closure(self, parameter: Type, result: Type, depth: int) -> str:
        with self.scope():
            head = f"{self.rng.choice(('', 'move '))}|{self.bind(parameter)}: {parameter.text}|"
            return f"{head} {self.of(result, depth)}"

    def _any_type(self, ty: Type, depth: int) -> str:
        def same() -> str:
            return self.of(ty, depth)

        callable_here = [function for function in self.functions if function[2] == ty]
        match self.rng.randrange(6):
            case 0:
                return f"(if {self.of(BOOL, depth)} {{ {same()} }} else {{ {same()} }})"
            case 1:
                return f"pick({self.of(BOOL, depth)}, {same()}, {same()})"
            case 2:
                return f"twice({same()}, {self._closure(ty, ty, depth)})"
            case 3 | 4 if callable_here:
                name, inputs, _ = self.rng.choice(callable_here)
                return f"{name}(x, {', '.join(self.of(each, depth) for each in inputs)})"
        matched, arms = self.rng.choice(self.types), []
        for _ in range(self.rng.randint(1, 3)):
            with self.scope():
                pattern = self.pattern(matched)
                guard = f" if {self.of(BOOL, 1)}" if self.rng.random() < 0.3 else ""
                arms.append(f"{pattern}{guard} => {same()}")
        return f"(match {self.of(matched, depth)} {{ {', '.join(arms)}, _ => {same()} }})"

    def _integer(self, ty: Type, depth: int) -> str:
        rng = self.rng

        def same() -> str:
            return self.of(ty, depth)

        forms: list[Callable[[], str]] = [
            lambda: f"({same()} {rng.choice('+-*&|^')} {same()} {rng.choice('+-*&|^')} {same()})",
            lambda: f"({same()} {rng.choice(('<<', '>>'))} {self.of(rng.choice(INTS), depth)})",
            lambda: f"({same()} {rng.choice('/%')} ({same()} & 63 | 2))",
            lambda: f"({'-' if ty.is_signed and rng.random() < 0.5 else '!'}{same()})",
            lambda: f"({self.of(rng.choice([*INTS, *FLOATS, *FLOATS, BOOL]), depth)} as {ty.text})",
            lambda: f"{same()}.{rng.choice(_SAME_TYPE_METHODS)}({same()})",
            lambda: (
                f"{same()}.checked_{rng.choice(_CHECKED_METHODS)}({same()}).unwrap_or({same()})"
            ),
            lambda: f"({same()}.{rng.choice(_BIT_COUNTS)}() as {ty.text})",
            lambda: f"{same()}.{rng.choice(('swap_bytes', 'reverse_bits'))}()",
            lambda: (
                f"{same()}.{rng.choice(('rotate_left', 'rotate_right', 'wrapping_pow', 'saturating_pow'))}"
                f"({self.of(U32, depth)})"
            ),
            lambda: f"{ty.text}::try_from({self.of(rng.choice(INTS), depth)}).unwrap_or({same()})",
            lambda: f"({self.of(rng.choice(self.types), depth)}.digest() as {ty.text})",
            lambda: self._chain(ty, depth),
        ]
        return rng.choice(forms)()

    def _chain(self, ty: Type, depth: int) -> str:
        items = ", ".join(self.of(ty, depth - 1) for _ in range(4))
        adapters = sorted(self.rng.sample(_ADAPTERS, 2), key=lambda adapter: "filter" in adapter)
        ends = (
            f".sum::<{ty.text}>()",
            ".max().unwrap_or(1)",
            ".last().unwrap_or(2)",
            ".fold(1, |a, v| a * 3 + v)",
        )
        source = self.rng.choice((".into_iter()", ".iter().copied()"))
        return f"{ty.text}::from([{items}]{source}{''.join(adapters)}{self.rng.choice(ends).replace('(1,', f'(1{ty.text},')})"

    def _float(self, ty: Type, depth: int) -> str:
        rng = self.rng

        def same() -> str:
            return self.of(ty, depth)

        forms: list[Callable[[], str]] = [
            lambda: f"({same()} {rng.choice('+-*/%')} {same()} {rng.choice('+-*/')} {same()})",
            lambda: f"(-{same()})",
            lambda: f"{same()}.{rng.choice(_FLOAT_METHODS)}()",
            lambda: f"{same()}.mul_add({same()}, {same()})",
            # Adding zero settles the sign of a zero, which `min` and `max` leave open.
            lambda: f"({same()}.{rng.choice(('min', 'max'))}({same()}) + 0.0)",
            lambda: f"({self.of(rng.choice([*INTS, *FLOATS, U64]), depth)} as {ty.text})",
        ]
        return rng.choice(forms)()

    def _condition(self, ty: Type, depth: int) -> str:
        rng, compared = self.rng, self.rng.choice(self.types)
        if rng.random() < 0.3:
            return f"(!{self.of(ty, depth)} {rng.choice(('&&', '||', '^'))} {self.of(ty, depth)})"
        operator = rng.choice(("==", "!=", "<", "<=", ">", ">="))
        return f"({self.of(compared, depth)} {operator} {self.of(compared, depth)})"
