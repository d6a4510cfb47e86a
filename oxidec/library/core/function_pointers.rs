//! Comparing and showing function pointers of up to six parameters, by their addresses.

use crate::cmp::Ordering;
use crate::fmt;
use crate::hash::{Hash, Hasher};

pub trait FnPtr: Copy {
    fn address(self) -> *const ();
}

#[inline]
pub fn fn_addr_eq<F: FnPtr, G: FnPtr>(f: F, g: G) -> bool { f.address() == g.address() }

macro_rules! function_pointers {
    () => { function_pointers!(@kinds); };
    ($First:ident $($A:ident)*) => {
        function_pointers!(@kinds $First $($A)*);
        function_pointers!($($A)*);
    };
    (@kinds $($A:ident)*) => {
        function_pointers!(@one [$($A)*] fn($($A),*) -> R);
        function_pointers!(@one [$($A)*] unsafe fn($($A),*) -> R);
        function_pointers!(@one [$($A)*] extern "C" fn($($A),*) -> R);
        function_pointers!(@one [$($A)*] unsafe extern "C" fn($($A),*) -> R);
    };
    (@one [$($A:ident)*] $t:ty) => {
        impl<R $(, $A)*> FnPtr for $t {
            #[inline] fn address(self) -> *const () { self as *const () }
        }
        impl<R $(, $A)*> PartialEq for $t {
            #[inline] fn eq(&self, other: &Self) -> bool { fn_addr_eq(*self, *other) }
        }
        impl<R $(, $A)*> Eq for $t {}
        impl<R $(, $A)*> PartialOrd for $t {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> { Some(Ord::cmp(self, other)) }
        }
        impl<R $(, $A)*> Ord for $t {
            fn cmp(&self, other: &Self) -> Ordering { Ord::cmp(&self.address(), &other.address()) }
        }
        impl<R $(, $A)*> Hash for $t {
            fn hash<S: Hasher>(&self, state: &mut S) { self.address().hash(state) }
        }
        impl<R $(, $A)*> fmt::Debug for $t {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Pointer::fmt(&self.address(), f) }
        }
        impl<R $(, $A)*> fmt::Pointer for $t {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Pointer::fmt(&self.address(), f) }
        }
    };
}
function_pointers!(A B C D E G);
