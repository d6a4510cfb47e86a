//! Dot products of small integers packed in words, added to an accumulator.

/// `$factor` and `$byte` are the types of the parts of the first operand and of the second.
macro_rules! dot_products {
    ($($name:ident $text:literal $sum:ident $factor:ident $byte:ident;)*) => { $(
        #[instruction(ptx($text, " $0, $1, $2, $3;"), pure)]
        pub fn $name(a: u32, b: u32, mut sum: $sum) -> $sum {
            for part in 0..32 / $factor::BITS {
                sum = sum.wrapping_add((a >> part * $factor::BITS) as $factor as $sum * (b >> part * 8) as $byte as $sum);
            }
            sum
        }
    )* };
}
dot_products! {
    dp4a_s32 "dp4a.s32.s32" i32 i8 i8;
    dp4a_u32 "dp4a.u32.u32" u32 u8 u8;
    dp2a_s32 "dp2a.lo.s32.s32" i32 i16 i8;
    dp2a_u32 "dp2a.lo.u32.u32" u32 u16 u8;
}
