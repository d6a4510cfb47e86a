//! Facts about types.
#![incomplete]

pub const fn type_name<T: ?Sized>() -> &'static str { crate::intrinsics::type_name::<T>() }

pub const fn type_name_of_val<T: ?Sized>(_: &T) -> &'static str { type_name::<T>() }
