//! One value on the heap.
#![incomplete]
#![host_only = "the heap (`Box`) on a device"]

use crate::alloc::{acquire, release};
use crate::string::String;
use crate::vec::{self, Vec};
use core::any::Any;
use core::error::Error;
use core::iter::FusedIterator;
use core::marker::{PhantomData, Tuple};
use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;
use core::{fmt, intrinsics, slice};

/// The compiler reaches the contents through the first field, and drops them before `drop` runs.
#[lang = "owned_box"]
pub struct Box<T: ?Sized>(NonNull<T>, PhantomData<T>);

unsafe impl<T: ?Sized + Send> Send for Box<T> {}
unsafe impl<T: ?Sized + Sync> Sync for Box<T> {}

unsafe impl<#[may_dangle] T: ?Sized> Drop for Box<T> {
    fn drop(&mut self) { unsafe { release(self.0.as_ptr() as *mut u8, intrinsics::size_of_val(self.0.as_ptr())) } }
}

#[lacks(pin, into_pin, write)]
impl<T> Box<T> {
    pub fn new(value: T) -> Self {
        let memory = acquire(size_of::<T>(), align_of::<T>()) as *mut T;
        unsafe {
            intrinsics::write(memory, value);
            Self::from_raw(memory)
        }
    }
    pub fn new_uninit() -> Box<MaybeUninit<T>> { Box::new(MaybeUninit::uninit()) }
    pub fn new_zeroed() -> Box<MaybeUninit<T>> { Box::new(MaybeUninit::zeroed()) }
}

impl<T> Box<[T]> {
    pub fn new_uninit_slice(len: usize) -> Box<[MaybeUninit<T>]> { (0..len).map(|_| MaybeUninit::uninit()).collect() }
    pub fn new_zeroed_slice(len: usize) -> Box<[MaybeUninit<T>]> { (0..len).map(|_| MaybeUninit::zeroed()).collect() }
}

impl<T> Box<[MaybeUninit<T>]> {
    pub unsafe fn assume_init(self) -> Box<[T]> { unsafe { Box::from_raw(Box::into_raw(self) as *mut [T]) } }
}

impl<T> Box<MaybeUninit<T>> {
    pub unsafe fn assume_init(self) -> Box<T> { unsafe { Box::from_raw(Box::into_raw(self).cast()) } }
}

impl<T: ?Sized> Box<T> {
    pub unsafe fn from_raw(raw: *mut T) -> Self { Box(unsafe { NonNull::new_unchecked(raw) }, PhantomData) }
    pub fn into_raw(boxed: Self) -> *mut T { unsafe { intrinsics::transmute_unchecked(boxed) } }
    pub fn leak<'a>(boxed: Self) -> &'a mut T where T: 'a { unsafe { &mut *Self::into_raw(boxed) } }
}

impl<T: ?Sized> Deref for Box<T> {
    type Target = T;
    fn deref(&self) -> &T { &**self }
}
impl<T: ?Sized> DerefMut for Box<T> {
    fn deref_mut(&mut self) -> &mut T { &mut **self }
}
impl<T: ?Sized> AsMut<T> for Box<T> {
    fn as_mut(&mut self) -> &mut T { self }
}

smart_pointer!(Box);

impl<T: ?Sized> core::borrow::BorrowMut<T> for Box<T> {
    fn borrow_mut(&mut self) -> &mut T { self }
}
impl<T, const N: usize> TryFrom<Box<[T]>> for Box<[T; N]> {
    type Error = Box<[T]>;
    fn try_from(items: Box<[T]>) -> Result<Self, Box<[T]>> { items.into_vec().try_into().map_err(Vec::into_boxed_slice) }
}
impl<T: Clone> Clone for Box<T> {
    fn clone(&self) -> Self { Box::new(T::clone(self)) }
    fn clone_from(&mut self, source: &Self) { T::clone_from(self, source) }
}
impl<T: Clone> Clone for Box<[T]> {
    fn clone(&self) -> Self { self.to_vec().into_boxed_slice() }
    fn clone_from(&mut self, source: &Self) { if self.len() == source.len() { self.clone_from_slice(source) } else { *self = source.clone() } }
}
impl Clone for Box<str> {
    fn clone(&self) -> Self { Self::from(&**self) }
}
impl From<Box<str>> for Box<[u8]> {
    fn from(text: Box<str>) -> Self { text.into_boxed_bytes() }
}
impl<T> From<Vec<T>> for Box<[T]> {
    fn from(items: Vec<T>) -> Self { items.into_boxed_slice() }
}

impl<A: Tuple, F: FnOnce<A> + ?Sized> FnOnce<A> for Box<F> {
    type Output = F::Output;
    fn call_once(self, args: A) -> F::Output { F::call_once(*self, args) }
}
impl<A: Tuple, F: FnMut<A> + ?Sized> FnMut<A> for Box<F> {
    fn call_mut(&mut self, args: A) -> F::Output { F::call_mut(&mut **self, args) }
}
impl<A: Tuple, F: Fn<A> + ?Sized> Fn<A> for Box<F> {
    fn call(&self, args: A) -> F::Output { F::call(&**self, args) }
}

impl<I: Iterator + ?Sized> Iterator for Box<I> {
    type Item = I::Item;
    fn next(&mut self) -> Option<I::Item> { I::next(&mut **self) }
    fn size_hint(&self) -> (usize, Option<usize>) { I::size_hint(&**self) }
}
impl<I: DoubleEndedIterator + ?Sized> DoubleEndedIterator for Box<I> {
    fn next_back(&mut self) -> Option<I::Item> { I::next_back(&mut **self) }
}
impl<I: ExactSizeIterator + ?Sized> ExactSizeIterator for Box<I> {}
impl<I: FusedIterator + ?Sized> FusedIterator for Box<I> {}

impl<T> IntoIterator for Box<[T]> {
    type Item = T;
    type IntoIter = vec::IntoIter<T>;
    fn into_iter(self) -> vec::IntoIter<T> { self.into_vec().into_iter() }
}
impl<'a, T> IntoIterator for &'a Box<[T]> {
    type Item = &'a T;
    type IntoIter = slice::Iter<'a, T>;
    fn into_iter(self) -> slice::Iter<'a, T> { self.iter() }
}
impl<'a, T> IntoIterator for &'a mut Box<[T]> {
    type Item = &'a mut T;
    type IntoIter = slice::IterMut<'a, T>;
    fn into_iter(self) -> slice::IterMut<'a, T> { self.iter_mut() }
}

impl<E: Error> Error for Box<E> {
    fn source(&self) -> Option<&(dyn Error + 'static)> { E::source(self) }
}

/// An error that is only its text.
struct Message(String);

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.pad(&self.0) }
}
impl fmt::Debug for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Debug::fmt(self.0.as_str(), f) }
}
impl Error for Message {}

macro_rules! boxed_errors {
    ($([$($Marker:ident)*])*) => { $(
        impl<'a, E: Error $(+ $Marker)* + 'a> From<E> for Box<dyn Error $(+ $Marker)* + 'a> {
            fn from(error: E) -> Self { Box::new(error) }
        }
        impl<'a> From<String> for Box<dyn Error $(+ $Marker)* + 'a> {
            fn from(text: String) -> Self { Box::new(Message(text)) }
        }
        impl<'a> From<crate::borrow::Cow<'_, str>> for Box<dyn Error $(+ $Marker)* + 'a> {
            fn from(text: crate::borrow::Cow<'_, str>) -> Self { Box::new(Message(text.into_owned())) }
        }
        impl<'a> From<&str> for Box<dyn Error $(+ $Marker)* + 'a> {
            fn from(text: &str) -> Self { Box::new(Message(String::from(text))) }
        }
    )* };
}
boxed_errors!([] [Send Sync]);

macro_rules! downcasts {
    ($Trait:ident: $($Object:ty),*) => { $(
        impl Box<$Object> {
            pub fn downcast<T: $Trait + 'static>(self) -> Result<Box<T>, Self> {
                if <$Object>::is::<T>(&*self) { Ok(unsafe { Box::from_raw(Box::into_raw(self) as *mut T) }) } else { Err(self) }
            }
        }
    )* };
}
downcasts!(Any: dyn Any, dyn Any + Send, dyn Any + Send + Sync);
downcasts!(Error: dyn Error, dyn Error + Send, dyn Error + Send + Sync);
