//! Unit structs that choose how an operation behaves. `#[tile_name]` is a marker's name in the IR.

macro_rules! markers {
    ($($name:ident $(= $text:literal)? : $($class:path),*;)*) => { $(
        $(#[tile_name = $text])?
        #[derive(Clone, Copy)]
        pub struct $name;
        $(impl $class for $name {})*
    )* };
}

/// A marker whose trait has constants.
macro_rules! choices {
    ($($name:ident { $($item:item)* })*) => { $(
        #[derive(Clone, Copy)]
        pub struct $name;
        impl Mode for $name { $($item)* }
    )* };
}

pub mod rounding {
    use crate::core::real::Real;

    pub trait Mode: Copy {
        /// The side towards which an inexact result of this sign goes: -1, 1, or 0 for the nearer.
        #[inline] fn side(is_negative: bool) -> i32 { 0 }
        #[inline] fn add<F: Real>(a: F, b: F) -> F { a + b }
        #[inline] fn mul<F: Real>(a: F, b: F) -> F { a * b }
        #[inline] fn div<F: Real>(a: F, b: F) -> F { a / b }
        #[inline] fn sqrt<F: Real>(a: F) -> F { F::sqrt(a) }
        #[inline] fn fma<F: Real>(a: F, b: F, c: F) -> F { F::mul_add(a, b, c) }
    }

    macro_rules! directed {
        ($($name:ident $suffix:ident |$is_negative:ident| $side:expr;)*) => { $(core::paste! { choices! {
            $name {
                #[inline] fn side($is_negative: bool) -> i32 { $side }
                #[inline] fn add<F: Real>(a: F, b: F) -> F { F::[<add_ $suffix>](a, b) }
                #[inline] fn mul<F: Real>(a: F, b: F) -> F { F::[<mul_ $suffix>](a, b) }
                #[inline] fn div<F: Real>(a: F, b: F) -> F { F::[<div_ $suffix>](a, b) }
                #[inline] fn sqrt<F: Real>(a: F) -> F { F::[<sqrt_ $suffix>](a) }
                #[inline] fn fma<F: Real>(a: F, b: F, c: F) -> F { F::[<fma_ $suffix>](a, b, c) }
            }
        } })* };
    }
    directed! {
        Zero rz |is_negative| if is_negative { 1 } else { -1 };
        NegativeInf rm |is_negative| -1;
        PositiveInf rp |is_negative| 1;
    }
    choices! {
        NearestEven {}
        Full {}
        Approx { #[inline] fn div<F: Real>(a: F, b: F) -> F { F::div_approx(a, b) } }
    }

    #[unsupported = "rounding ties away from zero"]
    pub struct NearestAway;
}

macro_rules! switches {
    ($($module:ident)*) => { $(
        pub mod $module {
            pub trait Mode: Copy { const ENABLED: bool; }
            choices! { Enabled { const ENABLED: bool = true; } Disabled { const ENABLED: bool = false; } }
        }
    )* };
}
switches!(ftz nan tma);

pub mod ordering {
    pub trait LoadMode: Copy {}
    pub trait StoreMode: Copy {}
    pub trait AtomicMode: Copy {}
    markers! {
        Weak = "weak": LoadMode, StoreMode;
        Relaxed = "relaxed": LoadMode, StoreMode, AtomicMode;
        Acquire = "acquire": LoadMode, AtomicMode;
        Release = "release": StoreMode, AtomicMode;
        AcqRel = "acq_rel": AtomicMode;
    }
}

pub mod scope {
    pub trait Mode: Copy {}
    markers! { TileBlock = "block": Mode; Device = "device": Mode; System = "system": Mode; }
}

pub mod padding {
    pub trait Mode: Copy { const VALUE: f32 = 0.0; const NEEDS_FLOATS: bool = true; }
    choices! {
        None { const NEEDS_FLOATS: bool = false; }
        Zero { const NEEDS_FLOATS: bool = false; }
        NegZero { const VALUE: f32 = -0.0; }
        Nan { const VALUE: f32 = f32::NAN; }
        PosInf { const VALUE: f32 = f32::INFINITY; }
        NegInf { const VALUE: f32 = f32::NEG_INFINITY; }
    }
}

/// Promises that nothing overflows. Integers wrap whichever is given.
pub mod overflow {
    pub trait Mode: Copy {}
    markers! { None: Mode; NoSignedWrap: Mode; NoUnsignedWrap: Mode; NoWrap: Mode; }
}

pub mod predicate {
    pub trait Mode: Copy { const LESS: bool = false; const EQUAL: bool = false; const GREATER: bool = false; }
    choices! {
        Equal { const EQUAL: bool = true; }
        NotEqual { const LESS: bool = true; const GREATER: bool = true; }
        LessThan { const LESS: bool = true; }
        LessThanOrEqual { const LESS: bool = true; const EQUAL: bool = true; }
        GreaterThan { const GREATER: bool = true; }
        GreaterThanOrEqual { const GREATER: bool = true; const EQUAL: bool = true; }
    }
}

pub mod cmp_ordering {
    pub trait Mode: Copy { const IF_NAN: bool; }
    choices! { Ordered { const IF_NAN: bool = false; } Unordered { const IF_NAN: bool = true; } }
}

pub mod atomic {
    pub trait Mode: Copy {}
    markers! {
        Add = "add": Mode; AddF = "fadd": Mode; And = "and": Mode; Or = "or": Mode; Xor = "xor": Mode;
        Max = "smax": Mode; Min = "smin": Mode; Umax = "umax": Mode; Umin = "umin": Mode; Xchg = "swap": Mode;
    }
}

pub mod signedness {
    pub trait Mode: Copy {}
    markers! { Signed = "i8": Mode; Unsigned = "u8": Mode; }
}

pub mod reverse {
    pub trait Mode: Copy {}
    markers! { Forward = "forward": Mode; Reverse = "reverse": Mode; }
}

pub mod dim_map {
    use crate::core::intrinsics::{tile_permute_view, tile_window};
    use crate::core::partition::Window;
    use crate::core::tensor::View;
    use crate::core::Array;

    pub trait Mode: Copy {
        /// Cuts a tensor of shape `S` into tiles of shape `R`, with its axes in this order.
        #[inline]
        fn cut<const S: [i32], const R: [i32]>(view: View, is_slab: bool, padding: u64) -> (View, Window) {
            (view, tile_window::<S, { [] }, R>(view, is_slab, padding))
        }
    }
    markers! { Identity: Mode; }

    impl<const I: [i32]> Mode for Array<'_, I> {
        #[inline]
        fn cut<const S: [i32], const R: [i32]>(view: View, is_slab: bool, padding: u64) -> (View, Window) {
            let view = tile_permute_view::<S, I>(view);
            (view, tile_window::<S, I, R>(view, is_slab, padding))
        }
    }
}

/// A hint, which changes no result.
#[derive(Clone, Copy)]
pub struct Latency<const CYCLES: i32>;

/// Accesses take effect in program order, which satisfies every token. Being `()`, it also suits
/// both the code that takes a token from `store` and the older code that ends a block with it.
pub type Token = ();

#[inline] pub fn new_token_unordered() -> Token {}
#[inline] pub fn join_tokens(tokens: &[Token]) -> Token {}
