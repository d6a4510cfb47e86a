//! `mma_<shape>_<accumulator>_<inputs>(c, a, b)` gives `a * b + c`, with `a` by rows and `b` by columns.

use super::emulation::*;
use crate::rounding::{BF16, E4M3, E5M2, F16, TF32};
use core::ops::{BitAnd, BitXor};

/// States one instruction. The numbers are how many registers hold C, A and B.
macro_rules! mma {
    ((4 4 2) $($rest:tt)*) => { mma!(@ "{$0, $1, $2, $3}, {$8, $9, $10, $11}, {$12, $13}, {$4, $5, $6, $7}" 4 [u32; 4], [u32; 2], $($rest)*); };
    ((4 2 1) $($rest:tt)*) => { mma!(@ "{$0, $1, $2, $3}, {$8, $9}, {$10}, {$4, $5, $6, $7}" 4 [u32; 2], u32, $($rest)*); };
    ((2 4 2) $($rest:tt)*) => { mma!(@ "{$0, $1}, {$4, $5, $6, $7}, {$8, $9}, {$2, $3}" 2 [u32; 4], [u32; 2], $($rest)*); };
    ((2 2 1) $($rest:tt)*) => { mma!(@ "{$0, $1}, {$4, $5}, {$6}, {$2, $3}" 2 [u32; 2], u32, $($rest)*); };
    ((2 1 1) $($rest:tt)*) => { mma!(@ "{$0, $1}, {$4}, {$5}, {$2, $3}" 2 u32, u32, $($rest)*); };
    (@ $operands:literal $count:literal $A:ty, $B:ty,
        $name:ident $shape:ident ($($types:tt)*) $sum:ident, $sm:literal $isa:literal, $emulation:ident($($detail:expr),*)
    ) => {
        #[instruction(ptx("mma.sync.aligned.", $shape, ".row.col", $(".", $types,)* " ", $operands, ";"), sm = $sm, isa = $isa, pure, convergent)]
        pub unsafe fn $name(c: [$sum; $count], a: $A, b: $B) -> [$sum; $count] { $emulation(c, a, b, $($detail),*) }
    };
}

macro_rules! floats {
    ($($shape:ident $registers:tt $sum:ident in $t:ident: $($input:ident)*;)*) => { $($(paste! {
        mma!($registers [<mma_ $shape _ $sum _ $input>] $shape ($sum $input $input $sum) $t, 80 0,
            [<into_ $sum>]([<$input:upper>], [<$input:upper>]));
    })*)* };
}
floats! {
    m16n8k16 (4 4 2) f32 in f32: f16 bf16;
    m16n8k8 (4 2 1) f32 in f32: f16 bf16;
    m16n8k8 (4 4 2) f32 in f32: tf32;
    m16n8k4 (4 2 1) f32 in f32: tf32;
    m16n8k16 (2 4 2) f16 in u32: f16;
    m16n8k8 (2 2 1) f16 in u32: f16;
}

#[instruction(ptx = "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {$0, $1}, {$4}, {$5}, {$2, $3};", sm = 80, pure, convergent)]
pub unsafe fn mma_m8n8k4_f64(c: [f64; 2], a: f64, b: f64) -> [f64; 2] { into_f64(c, a, b) }

macro_rules! byte_floats {
    ($($shape:ident $registers:tt $sum:ident in $t:ident, isa $isa:literal;)*) => {
        $(byte_floats!(@inputs $shape $registers $sum $t $isa: e4m3 e4m3, e4m3 e5m2, e5m2 e4m3, e5m2 e5m2);)*
    };
    (@inputs $shape:ident $registers:tt $sum:ident $t:ident $isa:literal: $($a:ident $b:ident),*) => { $(paste! {
        mma!($registers [<mma_ $shape _fp8_ $sum _ $a _ $b>] $shape ($sum $a $b $sum) $t, 89 $isa,
            [<into_ $sum>]([<$a:upper>], [<$b:upper>]));
    })* };
}
byte_floats! {
    m16n8k32 (4 4 2) f32 in f32, isa 84;
    m16n8k16 (4 2 1) f32 in f32, isa 87;
    m16n8k32 (2 4 2) f16 in u32, isa 87;
    m16n8k16 (2 2 1) f16 in u32, isa 87;
}

/// Has `$state` state each integer form of a shape. Inputs of one type are named once.
macro_rules! integers {
    ($state:ident: $($shape:ident $registers:tt $s:ident $u:ident;)*) => { $(paste! {
        integers!(@inputs $state $shape $registers: $s $s $s, $u $u $u, [<$s _ $u>] $s $u, [<$u _ $s>] $u $s);
    })* };
    (@inputs $state:ident $shape:ident $registers:tt: $($inputs:ident $a:ident $b:ident),*) => { $(paste! {
        $state!($registers [<$shape _s32_ $inputs>] $shape (s32 $a $b s32) ([<$a:upper>], [<$b:upper>], false));
        $state!($registers [<$shape _s32_ $inputs _satfinite>] $shape (satfinite s32 $a $b s32) ([<$a:upper>], [<$b:upper>], true));
    })* };
}

macro_rules! dense {
    ($registers:tt $name:ident $shape:ident $types:tt $details:tt) => {
        paste! { mma!($registers [<mma_ $name>] $shape $types i32, 80 0, into_s32 $details); }
    };
}
integers! {
    dense:
    m8n8k16 (2 1 1) s8 u8; m16n8k16 (4 2 1) s8 u8; m16n8k32 (4 4 2) s8 u8;
    m8n8k32 (2 1 1) s4 u4; m16n8k32 (4 2 1) s4 u4; m16n8k64 (4 4 2) s4 u4;
}

/// A holds two of every four bytes along k. The constant `selector` picks the lanes whose metadata counts.
macro_rules! sparse {
    (2 $($rest:tt)*) => { sparse!(@ 2 4 "{$8, $9}, {$10, $11}, {$4, $5, $6, $7}, $12, $13" "" $($rest)*); };
    (4 $($rest:tt)*) => { sparse!(@ 4 8 "{$8, $9, $10, $11}, {$12, $13, $14, $15}, {$4, $5, $6, $7}, $16, $17" "r,r,r,r," $($rest)*); };
    (@ $count:literal $dense:literal $operands:literal $more:literal $name:ident $($rest:tt)*) => { paste! {
        sparse!(@one [<mma_sp_ $name>] "sp" 0 $count $dense $operands $more $($rest)*);
        sparse!(@one [<mma_sp_ordered_metadata_ $name>] "sp::ordered_metadata" 85 $count $dense $operands $more $($rest)*);
    } };
    (@one $name:ident $variant:literal $isa:literal $count:literal $dense:literal $operands:literal $more:literal
        $shape:ident ($($types:tt)*) ($($detail:expr),*)
    ) => {
        #[instruction(
            ptx("mma.", $variant, ".sync.aligned.", $shape, ".row.col", $(".", $types,)* " {$0, $1, $2, $3}, ", $operands, ";"),
            constraints("=r,=r,=r,=r,r,r,r,r,r,r,r,r,", $more, "r,n"),
            sm = 80, isa = $isa, pure, convergent,
        )]
        pub unsafe fn $name(c: [i32; 4], a: [u32; $count], b: [u32; $count], metadata: u32, selector: u32) -> [i32; 4] {
            into_s32(c, densified::<$count, $dense>(a, metadata, selector), b, $($detail),*)
        }
    };
}
integers! {
    sparse:
    m16n8k32 2 s8 u8; m16n8k64 4 s8 u8; m16n8k64 2 s4 u4; m16n8k128 4 s4 u4;
}

macro_rules! bits {
    ($($shape:ident $registers:tt)*) => { $(paste! {
        mma!($registers [<mma_ $shape _s32_b1_and_popc>] $shape (s32 b1 b1 s32 and popc) i32, 80 0, count_bits(BitAnd::bitand));
        mma!($registers [<mma_ $shape _s32_b1_xor_popc>] $shape (s32 b1 b1 s32 xor popc) i32, 80 0, count_bits(BitXor::bitxor));
    })* };
}
bits!(m8n8k128 (2 1 1) m16n8k128 (4 2 1) m16n8k256 (4 4 2));

macro_rules! blackwell {
    ($formats:tt) => {
        blackwell!(@first f16 $formats $formats);
        blackwell!(@first f32 $formats $formats);
    };
    (@first $sum:ident ($($a:ident)*) $formats:tt) => { $(blackwell!(@second $sum $a $formats);)* };
    (@second $sum:ident $a:ident ($($b:ident)*)) => { $(paste! {
        blackwell!(@names [<mma_m16n8k32_ $sum _ $a _ $b>] [<mma_sp_ordered_metadata_m16n8k64_kind_f8f6f4_ $sum _ $a _ $b _ $sum>]);
    })* };
    (@names $($name:ident)*) => { $(paste! {
        #[unsupported = [<"Blackwell's products of small floats (`" $name "`)">]]
        pub fn $name() {}
    })* };
}
blackwell!((e2m1 e2m3 e3m2 e4m3 e5m2));
