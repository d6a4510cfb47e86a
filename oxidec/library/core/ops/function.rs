//! The call operator. Closures, function items and function pointers get it from the compiler.

use crate::marker::Tuple;

#[lang = "fn_once"]
pub trait FnOnce<Args: Tuple> {
    type Output;
    fn call_once(self, args: Args) -> Self::Output;
}

#[lang = "fn_mut"]
pub trait FnMut<Args: Tuple>: FnOnce<Args> {
    fn call_mut(&mut self, args: Args) -> Self::Output;
}

#[lang = "fn"]
pub trait Fn<Args: Tuple>: FnMut<Args> {
    fn call(&self, args: Args) -> Self::Output;
}

impl<A: Tuple, F: Fn<A> + ?Sized> FnOnce<A> for &F {
    type Output = F::Output;
    #[inline]
    fn call_once(self, args: A) -> F::Output { F::call(self, args) }
}

impl<A: Tuple, F: Fn<A> + ?Sized> FnMut<A> for &F {
    #[inline]
    fn call_mut(&mut self, args: A) -> F::Output { F::call(*self, args) }
}

impl<A: Tuple, F: Fn<A> + ?Sized> Fn<A> for &F {
    #[inline]
    fn call(&self, args: A) -> F::Output { F::call(*self, args) }
}

impl<A: Tuple, F: FnMut<A> + ?Sized> FnOnce<A> for &mut F {
    type Output = F::Output;
    #[inline]
    fn call_once(self, args: A) -> F::Output { F::call_mut(self, args) }
}

impl<A: Tuple, F: FnMut<A> + ?Sized> FnMut<A> for &mut F {
    #[inline]
    fn call_mut(&mut self, args: A) -> F::Output { F::call_mut(&mut **self, args) }
}
