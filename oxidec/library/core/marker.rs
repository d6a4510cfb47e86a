//! Traits that state a property of a type and have no methods.
#![incomplete]

use crate::cell::UnsafeCell;
use crate::cmp::Ordering;

#[lang = "sized"]
#[diagnostic::on_unimplemented(
    message = "the size for values of type `{Self}` cannot be known at compilation time",
    label = "doesn't have a size known at compile-time"
)]
pub trait Sized {}

#[lang = "copy"]
pub trait Copy: Clone {}

mod derive {
    #[builtin_derive(Copy)]
    macro_rules! Copy { () => {} }
}
pub use derive::Copy;

#[lang = "send"]
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be sent between threads safely")]
pub unsafe auto trait Send {}

#[lang = "sync"]
#[diagnostic::on_unimplemented(message = "`{Self}` cannot be shared between threads safely")]
pub unsafe auto trait Sync {}

pub auto trait Unpin {}

#[lang = "unsize"]
pub trait Unsize<T: ?Sized> {}

#[lang = "tuple"]
pub trait Tuple {}

/// Marks a derived `PartialEq`, so that a constant of the type may be a pattern.
#[lang = "structural_eq"]
pub trait StructuralPartialEq {}

impl<T: ?Sized> !Send for *const T {}
impl<T: ?Sized> !Send for *mut T {}
impl<T: ?Sized> !Sync for *const T {}
impl<T: ?Sized> !Sync for *mut T {}
impl<T: ?Sized> !Sync for UnsafeCell<T> {}
unsafe impl<T: Sync + ?Sized> Send for &T {}

macro_rules! copy_by_bits {
    ($([$($generics:tt)*] $t:ty),*) => { $(
        impl<$($generics)*> Copy for $t {}
        impl<$($generics)*> Clone for $t {
            #[inline]
            fn clone(&self) -> Self { *self }
        }
    )* };
}
copy_by_bits! {
    [] u8, [] u16, [] u32, [] u64, [] u128, [] usize, [] i8, [] i16, [] i32, [] i64, [] i128,
    [] isize, [] f16, [] f32, [] f64, [] bool, [] char, [] !,
    [T: ?Sized] &T, [T: ?Sized] *const T, [T: ?Sized] *mut T, [T: ?Sized] PhantomData<T>
}

/// Takes no space, and acts as a `T` for variance, auto traits and drop checking.
#[lang = "phantom_data"]
pub struct PhantomData<T: ?Sized>;

impl<T: ?Sized> Default for PhantomData<T> {
    fn default() -> Self { PhantomData }
}
impl<T: ?Sized> StructuralPartialEq for PhantomData<T> {}
impl<T: ?Sized> PartialEq for PhantomData<T> {
    fn eq(&self, _: &Self) -> bool { true }
}
impl<T: ?Sized> Eq for PhantomData<T> {}
impl<T: ?Sized> PartialOrd for PhantomData<T> {
    fn partial_cmp(&self, _: &Self) -> Option<Ordering> { Some(Ordering::Equal) }
}
impl<T: ?Sized> Ord for PhantomData<T> {
    fn cmp(&self, _: &Self) -> Ordering { Ordering::Equal }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct PhantomPinned;
impl !Unpin for PhantomPinned {}
