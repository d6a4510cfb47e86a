"""Generates well-typed functions that borrow and move at random, one statement a line.

Only the borrow checker can tell which are sound.
"""

from __future__ import annotations

import re
from random import Random

PRELUDE = """
struct Own(i32);
struct Pair { a: Own, b: Own }
struct Holder<'a>(&'a Own);
struct Guard<'a>(&'a mut Own);
impl Drop for Guard<'_> { fn drop(&mut self) {} }
impl Own {
    fn get(&self) -> i32 { self.0 }
    fn set(&mut self, value: i32) { self.0 = value }
    fn itself(&mut self) -> &mut Own { self }
}
fn either<'a>(a: &'a Own, _: &'a Own) -> &'a Own { a }
fn first<'a>(a: &'a Own, _: &Own) -> &'a Own { a }
fn store<'a>(slot: &mut &'a Own, value: &'a Own) { *slot = value }
fn see<T>(_: &T) {}
fn flip() -> bool { true }
"""

# `<kind>` stands for an expression of that kind, `<@kind>` for a place, and `<$kind>` for a variable.
_PLACES = {
    "own": ["<$own>", "<$own>", "<@pair>.a", "<@pair>.b", "(*<$shared>)", "(*<$unique>)",
            "(*<$holder>.0)", "(*<$guard>.0)", "<$array>[0]"],
    "pair": ["<$pair>", "<$pair>", "(*<$pair_ref>)"],
}  # fmt: skip
_VALUES = {
    "own": ["Own(1)", "Own(2)", "Own(<@own>.get())", "<@own>"],
    "pair": ["Pair { a: <own>, b: Own(3) }", "Pair { a: Own(4), ..<$pair> }", "<$pair>"],
    "array": ["[Own(5), <own>]"],
    "option": ["Some(<own>)", "<$option>.take()", "<$option>"],
    "shared": ["&<@own>", "&<@own>", "<$shared>", "either(<shared>, <shared>)", "first(<shared>, <shared>)",
               "(if flip() { <shared> } else { <shared> })", "<$option>.as_ref().unwrap()", "&Own(<@own>.0)",
               "<$array>.iter().next().unwrap()"],
    "unique": ["&mut <@own>", "&mut <@own>", "<$unique>", "<@own>.itself()", "<$option>.as_mut().unwrap()"],
    "pair_ref": ["&mut <@pair>"],
    "holder": ["Holder(<shared>)", "<$holder>"],
    "guard": ["Guard(<unique>)", "<$guard>"],
    "closure": ["|| { <@own>.get(); }", "|| { <@own>.set(6); }", "|| { drop(<@own>); }",
                "move || { see(&<$own>); }", "|| { <@own>.0 += <@own>.0; }"],
}  # fmt: skip
_TYPES = {
    "own": "Own", "pair": "Pair", "array": "[Own; 2]", "option": "Option<Own>", "shared": "&Own",
    "unique": "&mut Own", "pair_ref": "&mut Pair", "holder": "Holder", "guard": "Guard",
}  # fmt: skip
_STATEMENTS = [
    "<@own> = <own>;", "<@own>.0 += 1;", "<@own>.set(<@own>.get());", "see(&<@own>);", "drop(<own>);",
    "<$shared> = <shared>;", "<$unique> = <unique>;", "<$holder>.0 = <shared>;", "<$pair> = <pair>;",
    "store(&mut <$shared>, <shared>);", "core::mem::swap(<unique>, <unique>);", "drop(<$guard>);",
    "<$closure>();", "<$closure>();", "see(&<$shared>);", "see(&<$unique>);", "see(&<$holder>);",
    "see(&<$pair>);", "<$option> = None;", "let _ = <@own>;", "let [_, _last] = <$array>;",
]  # fmt: skip
_BINDERS = [
    ("if let Some(NAME) = <$option> {", "own"),
    ("if let Some(NAME) = &<$option> {", "shared"),
    ("while let Some(ref mut NAME) = <$option> {", "unique"),
    ("for NAME in &mut <$array> {", "unique"),
    ("if let Pair { a: ref NAME, .. } = <@pair> && flip() {", "shared"),
]
_HOLE = re.compile(r"<([@$]?)([a-z_]+)>")


class _NoSuchVariable(Exception):
    pass


def generate_borrows(seed: int) -> str:
    return _Generator(Random(seed)).function(f"f{seed}")


class _Generator:
    def __init__(self, rng: Random) -> None:
        self._rng = rng
        self._variables = [
            ("own", "given"),
            ("shared", "lent"),
            ("unique", "entrusted"),
            ("pair", "both"),
        ]
        self._lines: list[str] = []
        self._loops = 0

    def function(self, name: str) -> str:
        returns = self._rng.random() < 0.25
        parameters = "mut given: Own, mut both: Pair, mut lent: &'a Own, mut entrusted: &'a mut Own"
        self._lines.append(f"fn {name}<'a>({parameters})" + " -> &'a Own" * returns + " {")
        for _ in range(self._rng.randint(2, 7)):
            self._statement(2)
        return "\n".join([*self._lines, self._one_of(["<shared>"]) * returns, "}"])

    def _one_of(self, templates: list[str], depth: int = 0) -> str:
        for template in self._rng.sample(templates, len(templates)) if depth < 4 else ():
            try:
                return _HOLE.sub(lambda hole: self._fill(hole[1], hole[2], depth + 1), template)
            except _NoSuchVariable:
                continue
        raise _NoSuchVariable

    def _fill(self, sigil: str, kind: str, depth: int) -> str:
        if sigil != "$":
            return self._one_of((_PLACES if sigil else _VALUES)[kind], depth)
        names = [name for each, name in self._variables if each == kind]
        if not names:
            raise _NoSuchVariable
        return self._rng.choice([*names, names[-1]])

    def _statement(self, depth: int) -> None:
        roll, name = self._rng.random(), f"v{len(self._lines)}"
        try:
            if roll < 0.42:
                self._declare(name)
            elif roll < 0.6 and depth:
                self._nest(name, depth)
            elif roll < 0.66 and self._loops:
                self._lines.append(
                    self._rng.choice(("if flip() { break; }", "if flip() { continue; }"))
                )
            else:
                self._lines.append(self._one_of(_STATEMENTS))
        except _NoSuchVariable:
            return

    def _declare(self, name: str) -> None:
        kind = self._rng.choice([*_VALUES, "shared", "unique"])
        value, head = (
            self._one_of(_VALUES[kind]),
            f"let {'mut ' * (self._rng.random() < 0.92)}{name}",
        )
        if kind in _TYPES and self._rng.random() < 0.12:
            self._lines += [f"{head}: {_TYPES[kind]};", f"if flip() {{ {name} = {value}; }}"]
        else:
            self._lines.append(f"{head} = {value};")
        self._variables.append((kind, name))

    def _nest(self, name: str, depth: int) -> None:
        plain = [(opening, "") for opening in ("{", "if flip() {", "while flip() {")]
        opening, kind = self._rng.choice(2 * plain + _BINDERS)
        self._lines.append(self._one_of([opening]).replace("NAME", name))
        is_loop, count = opening.startswith(("while", "for")), len(self._variables)
        self._variables += [(kind, name)] * bool(kind)
        self._loops += is_loop
        for _ in range(self._rng.randint(1, 3)):
            self._statement(depth - 1)
        self._loops -= is_loop
        del self._variables[count:]
        self._lines.append("}")
