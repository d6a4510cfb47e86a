//! Operators, mathematics and comparisons, element by element.

use super::element::Element;
use super::intrinsics::*;
use super::real::{narrowed, Real};
use super::{cmp_ordering, ftz, nan, overflow, predicate, rounding, ElementType, Tile};
use core::ops;

macro_rules! operators {
    ($($Trait:ident $method:ident $symbol:literal $class:literal $scalar:ident;)*) => { $(core::paste! {
        impl<E: ElementType, const S: [i32]> ops::$Trait for Tile<E, S> {
            type Output = Self;
            #[inline] fn $method(self, rhs: Self) -> Self { tile_expect::<E>($symbol, $class); tile_map2(E::$scalar, self, rhs) }
        }
        impl<E: ElementType, const S: [i32]> ops::[<$Trait Assign>] for Tile<E, S> {
            #[inline] fn [<$method _assign>](&mut self, rhs: Self) { *self = ops::$Trait::$method(*self, rhs) }
        }
    })* };
}
operators! {
    Add add "+" "numbers" plus;  Sub sub "-" "numbers" minus;  Mul mul "*" "numbers" times;
    Div div "/" "numbers" over;  Rem rem "%" "numbers" modulo;
    BitAnd bitand "&" "bits" both;  BitOr bitor "|" "bits" either;  BitXor bitxor "^" "bits" one_of;
    Shl shl "<<" "integers" shifted_left;  Shr shr ">>" "integers" shifted_right;
}

impl<E: ElementType, const S: [i32]> ops::Neg for Tile<E, S> {
    type Output = Self;
    #[inline] fn neg(self) -> Self { tile_expect::<E>("-", "numbers"); tile_map1(E::negated, self) }
}

impl<E: ElementType, const S: [i32]> ops::Not for Tile<E, S> {
    type Output = Self;
    #[inline] fn not(self) -> Self { tile_expect::<E>("!", "bits"); tile_map1(E::inverted, self) }
}

/// `name(operands; Marker: module ..) -> result, class = the scalar expression;`
macro_rules! functions {
    ($($name:ident($($x:ident)+ $(; $($M:ident: $module:ident),+)?) -> $R:ty, $class:literal = $scalar:expr;)*) => { $(
        #[inline]
        pub fn $name<E: ElementType, const S: [i32] $($(, $M: $module::Mode)+)?>($($x: Tile<E, S>),+ $($(, _: $M)+)?) -> Tile<$R, S> {
            #[inline] fn scalar<E: Element $($(, $M: $module::Mode)+)?>($($x: E),+) -> $R { $scalar }
            tile_expect::<E>(stringify!($name), $class);
            functions!(@map scalar::<E $($(, $M)+)?>, $($x)+)
        }
    )* };
    (@map $f:expr, $a:ident) => { tile_map1($f, $a) };
    (@map $f:expr, $a:ident $b:ident) => { tile_map2($f, $a, $b) };
    (@map $f:expr, $a:ident $b:ident $c:ident) => { tile_map3($f, $a, $b, $c) };
}

#[inline] fn unary<E: Element>(f: fn(E::Wide) -> E::Wide, a: E) -> E { Element::converted(f(E::widened(a))) }
#[inline] fn binary<E: Element>(f: fn(E::Wide, E::Wide) -> E::Wide, a: E, b: E) -> E { Element::converted(f(E::widened(a), E::widened(b))) }
#[inline] fn flush<Z: ftz::Mode, E: Element>(a: E) -> E { if Z::ENABLED { E::flushed(a) } else { a } }
#[inline] fn operand<Z: ftz::Mode, E: Element>(a: E) -> E::Wide { E::widened(flush::<Z, E>(a)) }
#[inline] fn is_nan<E: Element>(a: E) -> bool { !E::is_equal(a, a) }

#[inline]
fn result<R: rounding::Mode, Z: ftz::Mode, E: Element>(wide: E::Wide) -> E {
    let is_narrower = size_of::<E>() < size_of::<E::Wide>();
    let side = if is_narrower { R::side(Element::into_f64(wide).is_sign_negative()) } else { 0 };
    flush::<Z, E>(narrowed(wide, side))
}

#[inline]
fn extreme<N: nan::Mode, Z: ftz::Mode, E: Element>(f: fn(E::Wide, E::Wide) -> E::Wide, a: E, b: E) -> E {
    if N::ENABLED && (is_nan(a) | is_nan(b)) { E::plus(a, b) } else { binary(f, flush::<Z, E>(a), flush::<Z, E>(b)) }
}

#[inline]
fn holds<P: predicate::Mode, E: Element>(a: E, b: E) -> bool {
    (P::LESS & E::is_less(a, b)) | (P::EQUAL & E::is_equal(a, b)) | (P::GREATER & E::is_less(b, a))
}

functions! {
    exp(a) -> E, "floats" = unary(Real::exp, a);
    log(a) -> E, "floats" = unary(Real::ln, a);
    log2(a) -> E, "floats" = unary(Real::log2, a);
    sin(a) -> E, "floats" = unary(Real::sin, a);
    cos(a) -> E, "floats" = unary(Real::cos, a);
    tan(a) -> E, "floats" = unary(Real::tan, a);
    sinh(a) -> E, "floats" = unary(Real::sinh, a);
    cosh(a) -> E, "floats" = unary(Real::cosh, a);
    tanh(a) -> E, "floats" = unary(Real::tanh, a);
    floor(a) -> E, "floats" = unary(Real::floor, a);
    ceil(a) -> E, "floats" = unary(Real::ceil, a);
    absf(a) -> E, "floats" = E::magnitude_of(a);
    negf(a) -> E, "floats" = E::negated(a);
    pow(a b) -> E, "floats" = binary(Real::powf, a, b);
    atan2(a b) -> E, "floats" = binary(Real::atan2, a, b);
    remf(a b) -> E, "floats" = E::modulo(a, b);
    true_div(a b) -> E, "floats" = binary(Real::div_approx, a, b);
    exp2(a; Z: ftz) -> E, "floats" = if Z::ENABLED | E::HAS_SHORT_RANGE { unary(Real::exp2_flushing, a) } else { unary(Real::exp2, a) };
    rsqrt(a; Z: ftz) -> E, "floats" = unary(Real::rsqrt, flush::<Z, E>(a));
    maxf(a b; N: nan, Z: ftz) -> E, "floats" = extreme::<N, Z, E>(Real::greater, a, b);
    minf(a b; N: nan, Z: ftz) -> E, "floats" = extreme::<N, Z, E>(Real::lesser, a, b);

    sqrt(a; R: rounding, Z: ftz) -> E, "floats" = result::<R, Z, E>(R::sqrt(operand::<Z, E>(a)));
    addf(a b; R: rounding, Z: ftz) -> E, "floats" = result::<R, Z, E>(R::add(operand::<Z, E>(a), operand::<Z, E>(b)));
    subf(a b; R: rounding, Z: ftz) -> E, "floats" = result::<R, Z, E>(R::add(operand::<Z, E>(a), -operand::<Z, E>(b)));
    mulf(a b; R: rounding, Z: ftz) -> E, "floats" = result::<R, Z, E>(R::mul(operand::<Z, E>(a), operand::<Z, E>(b)));
    divf(a b; R: rounding, Z: ftz) -> E, "floats" = result::<R, Z, E>(R::div(operand::<Z, E>(a), operand::<Z, E>(b)));
    fma(a b c; R: rounding, Z: ftz) -> E, "floats" =
        result::<R, Z, E>(R::fma(operand::<Z, E>(a), operand::<Z, E>(b), operand::<Z, E>(c)));

    addi(a b; O: overflow) -> E, "integers" = E::plus(a, b);
    subi(a b; O: overflow) -> E, "integers" = E::minus(a, b);
    muli(a b; O: overflow) -> E, "integers" = E::times(a, b);
    shli(a b; O: overflow) -> E, "integers" = E::shifted_left(a, b);
    negi(a; O: overflow) -> E, "integers" = E::negated(a);
    divi(a b; R: rounding) -> E, "integers" =
        if R::side(true) == R::side(false) { E::over_towards(a, b, R::side(true)) } else { E::over(a, b) };
    remi(a b) -> E, "integers" = E::modulo(a, b);
    shri(a b) -> E, "integers" = E::shifted_right(a, b);
    maxi(a b) -> E, "bits" = E::larger(a, b);
    mini(a b) -> E, "bits" = E::smaller(a, b);
    mulhii(a b) -> E, "integers" = E::high_product(a, b);
    absi(a) -> E, "integers" = E::magnitude_of(a);
    andi(a b) -> E, "bits" = E::both(a, b);
    ori(a b) -> E, "bits" = E::either(a, b);
    xori(a b) -> E, "bits" = E::one_of(a, b);
    noti(a) -> E, "bits" = E::inverted(a);

    max_tile(a b) -> E, "ordered" = E::larger(a, b);
    min_tile(a b) -> E, "ordered" = E::smaller(a, b);
    lt_tile(a b) -> bool, "ordered" = E::is_less(a, b);
    gt_tile(a b) -> bool, "ordered" = E::is_less(b, a);
    le_tile(a b) -> bool, "ordered" = E::is_at_most(a, b);
    ge_tile(a b) -> bool, "ordered" = E::is_at_most(b, a);
    eq_tile(a b) -> bool, "ordered" = E::is_equal(a, b);
    ne_tile(a b) -> bool, "ordered" = E::is_less(a, b) | E::is_less(b, a);
    cmpi(a b; P: predicate) -> bool, "bits" = holds::<P, E>(a, b);
    cmpf(a b; P: predicate, O: cmp_ordering) -> bool, "floats" = holds::<P, E>(a, b) | (O::IF_NAN & (is_nan(a) | is_nan(b)));
}
pub use pow as fpowf;

#[inline]
pub fn fpowi<E: ElementType, const S: [i32]>(base: Tile<E, S>, exponent: Tile<i32, S>) -> Tile<E, S> {
    tile_expect::<E>("fpowi", "floats");
    tile_map2(|a, n| Element::converted(Real::powi(E::widened(a), n)), base, exponent)
}

#[inline] pub fn max<E: ElementType>(a: E, b: E) -> E { tile_expect::<E>("max", "ordered"); E::larger(a, b) }
#[inline] pub fn min<E: ElementType>(a: E, b: E) -> E { tile_expect::<E>("min", "ordered"); E::smaller(a, b) }

#[inline]
pub fn ceil_div<E: ElementType>(a: E, b: E) -> E {
    tile_expect::<E>("ceil_div", "integers");
    assert!(!E::is_equal(b, E::ZERO), "attempt to divide by zero");
    E::over_towards(a, b, 1)
}
