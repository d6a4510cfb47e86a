//! Arithmetic and bit operators, and their meaning for the primitives.

#[lang = "add"]
#[diagnostic::on_unimplemented(message = "cannot add `{Rhs}` to `{Self}`")]
pub trait Add<Rhs = Self> {
    type Output;
    fn add(self, rhs: Rhs) -> Self::Output;
}

#[lang = "add_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} += {Rhs}`")]
pub trait AddAssign<Rhs = Self> {
    fn add_assign(&mut self, rhs: Rhs);
}

#[lang = "sub"]
#[diagnostic::on_unimplemented(message = "cannot subtract `{Rhs}` from `{Self}`")]
pub trait Sub<Rhs = Self> {
    type Output;
    fn sub(self, rhs: Rhs) -> Self::Output;
}

#[lang = "sub_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} -= {Rhs}`")]
pub trait SubAssign<Rhs = Self> {
    fn sub_assign(&mut self, rhs: Rhs);
}

#[lang = "mul"]
#[diagnostic::on_unimplemented(message = "cannot multiply `{Self}` by `{Rhs}`")]
pub trait Mul<Rhs = Self> {
    type Output;
    fn mul(self, rhs: Rhs) -> Self::Output;
}

#[lang = "mul_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} *= {Rhs}`")]
pub trait MulAssign<Rhs = Self> {
    fn mul_assign(&mut self, rhs: Rhs);
}

#[lang = "div"]
#[diagnostic::on_unimplemented(message = "cannot divide `{Self}` by `{Rhs}`")]
pub trait Div<Rhs = Self> {
    type Output;
    fn div(self, rhs: Rhs) -> Self::Output;
}

#[lang = "div_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} /= {Rhs}`")]
pub trait DivAssign<Rhs = Self> {
    fn div_assign(&mut self, rhs: Rhs);
}

#[lang = "rem"]
#[diagnostic::on_unimplemented(message = "cannot calculate the remainder of `{Self}` divided by `{Rhs}`")]
pub trait Rem<Rhs = Self> {
    type Output;
    fn rem(self, rhs: Rhs) -> Self::Output;
}

#[lang = "rem_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} %= {Rhs}`")]
pub trait RemAssign<Rhs = Self> {
    fn rem_assign(&mut self, rhs: Rhs);
}

#[lang = "bitand"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} & {Rhs}`")]
pub trait BitAnd<Rhs = Self> {
    type Output;
    fn bitand(self, rhs: Rhs) -> Self::Output;
}

#[lang = "bitand_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} &= {Rhs}`")]
pub trait BitAndAssign<Rhs = Self> {
    fn bitand_assign(&mut self, rhs: Rhs);
}

#[lang = "bitor"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} | {Rhs}`")]
pub trait BitOr<Rhs = Self> {
    type Output;
    fn bitor(self, rhs: Rhs) -> Self::Output;
}

#[lang = "bitor_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} |= {Rhs}`")]
pub trait BitOrAssign<Rhs = Self> {
    fn bitor_assign(&mut self, rhs: Rhs);
}

#[lang = "bitxor"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} ^ {Rhs}`")]
pub trait BitXor<Rhs = Self> {
    type Output;
    fn bitxor(self, rhs: Rhs) -> Self::Output;
}

#[lang = "bitxor_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} ^= {Rhs}`")]
pub trait BitXorAssign<Rhs = Self> {
    fn bitxor_assign(&mut self, rhs: Rhs);
}

#[lang = "shl"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} << {Rhs}`")]
pub trait Shl<Rhs = Self> {
    type Output;
    fn shl(self, rhs: Rhs) -> Self::Output;
}

#[lang = "shl_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} <<= {Rhs}`")]
pub trait ShlAssign<Rhs = Self> {
    fn shl_assign(&mut self, rhs: Rhs);
}

#[lang = "shr"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} >> {Rhs}`")]
pub trait Shr<Rhs = Self> {
    type Output;
    fn shr(self, rhs: Rhs) -> Self::Output;
}

#[lang = "shr_assign"]
#[diagnostic::on_unimplemented(message = "no implementation for `{Self} >>= {Rhs}`")]
pub trait ShrAssign<Rhs = Self> {
    fn shr_assign(&mut self, rhs: Rhs);
}

#[lang = "neg"]
pub trait Neg {
    type Output;
    fn neg(self) -> Self::Output;
}

#[lang = "not"]
pub trait Not {
    type Output;
    fn not(self) -> Self::Output;
}

/// One operator for a pair of primitives, with either side also behind a reference.
macro_rules! binary {
    ($Trait:ident $method:ident $Assign:ident $assign:ident $op:tt, $l:ident, $r:ident) => {
        impl $Trait<$r> for $l {
            type Output = $l;
            #[inline] #[track_caller] #[inherit_overflow_checks]
            fn $method(self, rhs: $r) -> $l { self $op rhs }
        }
        impl $Trait<&$r> for $l {
            type Output = $l;
            #[inline] #[track_caller] #[inherit_overflow_checks]
            fn $method(self, rhs: &$r) -> $l { self $op *rhs }
        }
        impl $Trait<$r> for &$l {
            type Output = $l;
            #[inline] #[track_caller] #[inherit_overflow_checks]
            fn $method(self, rhs: $r) -> $l { *self $op rhs }
        }
        impl $Trait<&$r> for &$l {
            type Output = $l;
            #[inline] #[track_caller] #[inherit_overflow_checks]
            fn $method(self, rhs: &$r) -> $l { *self $op *rhs }
        }
        impl $Assign<$r> for $l {
            #[inline] #[track_caller] #[inherit_overflow_checks]
            fn $assign(&mut self, rhs: $r) { *self = *self $op rhs }
        }
        impl $Assign<&$r> for $l {
            #[inline] #[track_caller] #[inherit_overflow_checks]
            fn $assign(&mut self, rhs: &$r) { *self = *self $op *rhs }
        }
    };
}

macro_rules! unary {
    ($Trait:ident $method:ident $op:tt: $($t:ident)*) => { $(
        impl $Trait for $t {
            type Output = $t;
            #[inline] #[track_caller] #[inherit_overflow_checks]
            fn $method(self) -> $t { $op self }
        }
        impl $Trait for &$t {
            type Output = $t;
            #[inline] #[track_caller] #[inherit_overflow_checks]
            fn $method(self) -> $t { $op *self }
        }
    )* };
}

macro_rules! arithmetic {
    ($($t:ident)*) => { $(
        binary!(Add add AddAssign add_assign +, $t, $t);
        binary!(Sub sub SubAssign sub_assign -, $t, $t);
        binary!(Mul mul MulAssign mul_assign *, $t, $t);
        binary!(Div div DivAssign div_assign /, $t, $t);
        binary!(Rem rem RemAssign rem_assign %, $t, $t);
    )* };
}

macro_rules! bitwise {
    ($($t:ident)*) => { $(
        binary!(BitAnd bitand BitAndAssign bitand_assign &, $t, $t);
        binary!(BitOr bitor BitOrAssign bitor_assign |, $t, $t);
        binary!(BitXor bitxor BitXorAssign bitxor_assign ^, $t, $t);
        unary!(Not not !: $t);
    )* };
}

macro_rules! shifts {
    ($($t:ident)*) => {
        $(shifts!(@by $t: u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);)*
    };
    (@by $t:ident: $($amount:ident)*) => { $(
        binary!(Shl shl ShlAssign shl_assign <<, $t, $amount);
        binary!(Shr shr ShrAssign shr_assign >>, $t, $amount);
    )* };
}

arithmetic!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f16 f32 f64);
bitwise!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize bool);
shifts!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
unary!(Neg neg -: i8 i16 i32 i64 i128 isize f16 f32 f64);
