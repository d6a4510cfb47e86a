"""Generates a module with `pub fn eval(x: u64) -> u64`, whose result depends on all that it did."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from fuzz.expressions import Expressions
from fuzz.types import BOOL, U64, Type, random_types


def generate_function(seed: int) -> str:
    rng = Random(seed)
    types, items = random_types(rng)
    generator = _Statements(Expressions(rng, types))
    for number in range(2):
        inputs, output = rng.choices(types, k=2), rng.choice(types)
        attribute = rng.choice(("", "#[inline(never)] "))
        items.append(attribute + generator.function(f"f{number}", inputs, output, 2))
        generator.code.functions.append((f"f{number}", inputs, output))
    items.append("pub " + generator.function("eval", [], U64, 7))
    return "use super::*;\n" + "\n".join(items)


class _Statements:
    def __init__(self, code: Expressions) -> None:
        self.code, self.rng = code, code.rng
        self._labels: list[str] = []

    def function(self, name: str, inputs: list[Type], output: Type, length: int) -> str:
        code = self.code
        with code.scope():
            parameters = "".join(f", mut {code.bind(ty)}: {ty.text}" for ty in inputs)
            lines = [self._let() for _ in range(3)] + [self._statement(2) for _ in range(length)]
            lines += [f"log.set(mix(log.get(), {each}.digest()));" for each, _ in code.variables]
            result = (
                "log.get()" if name == "eval" else f"{{ let x = log.get(); {code.of(output)} }}"
            )
        body = "\n    ".join(["let log = core::cell::Cell::new(x);", *lines, result])
        return f"fn {name}(x: u64{parameters}) -> {output.text} {{\n    {body}\n}}"

    def _block(self, depth: int) -> str:
        with self.code.scope():
            lines = [self._statement(depth - 1) for _ in range(self.rng.randint(1, 2))]
        return f"{{ {' '.join(lines)} }}"

    def _let(self) -> str:
        ty = self.rng.choice(self.code.types)
        value = self.code.of(ty, 2)
        return f"let mut {self.code.bind(ty)}: {ty.text} = {value};"

    def _statement(self, depth: int) -> str:
        simple: list[Callable[[], str]] = [
            self._let,
            self._assign,
            self._assign,
            self._through_reference,
            self._guard,
        ]
        nested: list[Callable[[int], str]] = [self._branch, self._loop, self._loop, self._if_let]
        if self._labels:
            simple.append(self._jump)
        if depth > 0 and self.rng.random() < 0.45:
            return self.rng.choice(nested)(depth)
        return self.rng.choice(simple)()

    def _assign(self) -> str:
        place, ty = self.rng.choice(self.code.places())
        compound = {"int": ("+", "-", "*", "^", "|", "<<", ">>"), "float": ("+", "*", "-")}
        return f"{place} {self.rng.choice(('', *compound.get(ty.kind, ())))}= {self.code.of(ty)};"

    def _through_reference(self) -> str:
        place, ty = self.rng.choice(self.code.places())
        write = self.rng.choice(
            (
                f"let r = &mut {place}; *r = new;",
                f"core::mem::swap(&mut {place}, &mut new); log.set(mix(log.get(), new.digest()));",
                f"let mut set = |v| {place} = v; set(new);",
                f"unsafe {{ (&raw mut {place}).write(new) }}",
            )
        )
        return f"{{ let mut new: {ty.text} = {self.code.of(ty, 2)}; {write} }}"

    def _guard(self) -> str:
        """Something whose drop is logged, moved on some paths only."""
        name = self.code.fresh()

        def made() -> str:
            return f"Noisy(&log, {self.code.of(U64, 1)})"

        later = self.rng.choice(
            (f"drop({name}.0);", f"{name}.1 = {made()};", f"let _whole = {name};")
        )
        return f"let mut {name} = ({made()}, {made()}); if {self.code.of(BOOL, 1)} {{ {later} }}"

    def _jump(self) -> str:
        keyword, label = self.rng.choice(("break", "continue")), self.rng.choice(self._labels)
        return f"if {self.code.of(BOOL, 2)} {{ {keyword} {label}; }}"

    def _branch(self, depth: int) -> str:
        return f"if {self.code.of(BOOL)} {self._block(depth)} else {self._block(depth)}"

    def _if_let(self, depth: int) -> str:
        code, ty = self.code, self.rng.choice(self.code.types)
        value = code.of(ty, 2)
        with code.scope():
            return f"if let {code.pattern(ty)} = {value} && {code.of(BOOL, 1)} {self._block(depth)}"

    def _loop(self, depth: int) -> str:
        code, ty = (
            self.code,
            self.rng.choice([each for each in self.code.types if each.kind == "int"]),
        )
        start, label = code.of(ty, 1), f"'{code.fresh()}"
        dots, adapter = (
            self.rng.choice(("..", "..=")),
            self.rng.choice(("", ".rev()", ".step_by(2)", ".skip(1)")),
        )
        counted = f"({start}{dots}{start}.saturating_add({self.rng.randint(0, 4)})){adapter}"
        self._labels.append(label)
        with code.scope():
            text = f"{label}: for mut {code.bind(ty)} in {counted} {self._block(depth)}"
        self._labels.pop()
        return text
