"""The types of a generated program, and the code that folds a value of each into a hash."""

from __future__ import annotations

from dataclasses import dataclass
from random import Random


@dataclass(frozen=True)
class Type:
    """`kind` is "int", "float", "bool", "tuple", "array", "option", "struct" or "enum".

    An enum's parts are tuples, one for each variant.
    """

    kind: str
    text: str
    parts: tuple[Type, ...] = ()
    length: int = 0

    @property
    def is_signed(self) -> bool:
        return self.text[0] == "i"

    @property
    def bits(self) -> int:
        return 64 if self.text.endswith("size") else int(self.text[1:])


INTS = [
    Type("int", sign + width) for sign in "iu" for width in ("8", "16", "32", "64", "128", "size")
]
FLOATS = [Type("float", "f32"), Type("float", "f64")]
BOOL = Type("bool", "bool")
U32, U64, USIZE = (Type("int", name) for name in ("u32", "u64", "usize"))

PRELUDE = """
pub trait Digest { fn digest(&self) -> u64; }
pub fn mix(a: u64, b: u64) -> u64 { (a.rotate_left(23) ^ b).wrapping_mul(0x9E37_79B9_7F4A_7C15) }
macro_rules! digests {
    ($($t:ty)*; $($f:ty)*) => {
        $(impl Digest for $t { fn digest(&self) -> u64 { mix(*self as u64, (*self as u128 >> 64) as u64) } })*
        $(impl Digest for $f { fn digest(&self) -> u64 { if self.is_nan() { 1 } else { self.to_bits() as u64 } } })*
    };
}
digests!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool; f32 f64);
impl<A: Digest, B: Digest> Digest for (A, B) { fn digest(&self) -> u64 { mix(self.0.digest(), self.1.digest()) } }
impl<A: Digest, B: Digest, C: Digest> Digest for (A, B, C) {
    fn digest(&self) -> u64 { mix(mix(self.0.digest(), self.1.digest()), self.2.digest()) }
}
impl<T: Digest, const N: usize> Digest for [T; N] {
    fn digest(&self) -> u64 { self.iter().fold(7, |hash, item| mix(hash, item.digest())) }
}
impl<T: Digest> Digest for Option<T> { fn digest(&self) -> u64 { self.as_ref().map_or(3, T::digest) } }
pub struct Noisy<'a>(pub &'a core::cell::Cell<u64>, pub u64);
impl Drop for Noisy<'_> { fn drop(&mut self) { self.0.set(mix(self.0.get(), self.1)) } }
pub fn pick<T>(first: bool, a: T, b: T) -> T { if first { a } else { b } }
pub fn twice<T>(value: T, mut f: impl FnMut(T) -> T) -> T { let once = f(value); f(once) }
"""


def tuple_of(parts: tuple[Type, ...]) -> Type:
    return Type("tuple", f"({', '.join(part.text for part in parts)})", parts)


def array_of(element: Type, length: int) -> Type:
    return Type("array", f"[{element.text}; {length}]", (element,), length)


def option_of(inner: Type) -> Type:
    return Type("option", f"Option<{inner.text}>", (inner,))


def random_types(rng: Random) -> tuple[list[Type], list[str]]:
    """A few types for one program, so that values of each meet often; and their definitions."""
    types = [U64, BOOL, *rng.sample(INTS, 3), rng.choice(FLOATS)]
    items = []
    for number in range(5):
        parts = tuple(rng.choices(types, k=rng.randint(2, 3)))
        match rng.choice(("tuple", "array", "option", "struct", "enum")):
            case "tuple":
                types.append(tuple_of(parts))
            case "array":
                types.append(array_of(rng.choice(types[:6]), rng.randint(2, 6)))
            case "option":
                types.append(option_of(parts[0]))
            case "struct":
                types.append(Type("struct", f"S{number}", parts))
                items.append(_define_struct(rng, types[-1]))
            case _:
                variants = [tuple(rng.choices(types, k=rng.randint(0, 2))) for _ in parts]
                types.append(Type("enum", f"E{number}", tuple(map(tuple_of, variants))))
                items.append(_define_enum(rng, types[-1]))
    return types, items


def _hash_of(values: list[str], seed: int) -> str:
    text = str(seed)
    for value in values:
        text = f"mix({text}, {value}.digest())"
    return text


def _define_struct(rng: Random, ty: Type) -> str:
    fields = ", ".join(f"f{index}: {part.text}" for index, part in enumerate(ty.parts))
    size = f"size_of::<{ty.text}>() as u64"
    digest = _hash_of([f"self.f{index}" for index in range(len(ty.parts))], 5)
    representation = rng.choice(("", "", "#[repr(C)]", "#[repr(align(32))]"))
    return (
        f"#[derive(Clone, Copy, PartialEq, PartialOrd)] {representation} struct {ty.text} {{ {fields} }}\n"
        f"impl Digest for {ty.text} {{ fn digest(&self) -> u64 {{ {digest} ^ {size} }} }}"
    )


def _define_enum(rng: Random, ty: Type) -> str:
    variants, arms = [], []
    for index, payload in enumerate(ty.parts):
        names = [f"p{position}" for position in range(len(payload.parts))]
        variants.append(f"V{index}{payload.text}")
        arms.append(f"Self::V{index}({', '.join(names)}) => {_hash_of(names, index)}")
    representation = rng.choice(("", "", "#[repr(u8)]", "#[repr(C)]"))
    return (
        f"#[derive(Clone, Copy, PartialEq, PartialOrd)] {representation} enum {ty.text} {{ {', '.join(variants)} }}\n"
        f"impl Digest for {ty.text} {{ fn digest(&self) -> u64 {{ match self {{ {', '.join(arms)} }} }} }}"
    )
