//! Atomic integers and flags, at system scope.
#![incomplete]

use crate::cell::UnsafeCell;
use crate::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Ordering {
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

/// The atomic operations at any scope, turning a run-time ordering into the constant that the
/// instruction needs. The GPU's scoped atomics are built on these too.
#[doc(hidden)]
pub mod scoped {
    use super::Ordering::{self, *};
    use crate::intrinsics::scoped as intrinsics;

    pub const BLOCK: u8 = 0;
    pub const CLUSTER: u8 = 1;
    pub const DEVICE: u8 = 2;
    pub const SYSTEM: u8 = 3;

    pub const EXCHANGE: u8 = 0;
    pub const ADD: u8 = 1;
    pub const SUBTRACT: u8 = 2;
    pub const AND: u8 = 3;
    pub const OR: u8 = 4;
    pub const XOR: u8 = 5;
    pub const MIN: u8 = 6;
    pub const MAX: u8 = 7;
    pub const NAND: u8 = 8;

    #[inline(always)]
    #[track_caller]
    pub unsafe fn load<T: Copy, const SCOPE: u8>(source: *const T, order: Ordering) -> T {
        unsafe {
            match order {
                Relaxed => intrinsics::atomic_load::<T, 0, SCOPE>(source),
                Acquire => intrinsics::atomic_load::<T, 1, SCOPE>(source),
                SeqCst => intrinsics::atomic_load::<T, 4, SCOPE>(source),
                Release => panic!("there is no such thing as a release load"),
                AcqRel => panic!("there is no such thing as an acquire-release load"),
            }
        }
    }

    #[inline(always)]
    #[track_caller]
    pub unsafe fn store<T: Copy, const SCOPE: u8>(target: *mut T, value: T, order: Ordering) {
        unsafe {
            match order {
                Relaxed => intrinsics::atomic_store::<T, 0, SCOPE>(target, value),
                Release => intrinsics::atomic_store::<T, 2, SCOPE>(target, value),
                SeqCst => intrinsics::atomic_store::<T, 4, SCOPE>(target, value),
                Acquire => panic!("there is no such thing as an acquire store"),
                AcqRel => panic!("there is no such thing as an acquire-release store"),
            }
        }
    }

    #[inline(always)]
    pub unsafe fn update<T: Copy, const OP: u8, const SCOPE: u8>(target: *mut T, value: T, order: Ordering) -> T {
        unsafe {
            match order {
                Relaxed => intrinsics::atomic_rmw::<T, OP, 0, SCOPE>(target, value),
                Acquire => intrinsics::atomic_rmw::<T, OP, 1, SCOPE>(target, value),
                Release => intrinsics::atomic_rmw::<T, OP, 2, SCOPE>(target, value),
                AcqRel => intrinsics::atomic_rmw::<T, OP, 3, SCOPE>(target, value),
                SeqCst => intrinsics::atomic_rmw::<T, OP, 4, SCOPE>(target, value),
            }
        }
    }

    /// One instruction serves both outcomes, so it takes an ordering as strong as either.
    #[inline(always)]
    #[track_caller]
    pub unsafe fn compare_exchange<T: Copy, const SCOPE: u8>(
        target: *mut T, current: T, new: T, success: Ordering, failure: Ordering,
    ) -> Result<T, T> {
        let (old, was_replaced) = unsafe {
            match (success, failure) {
                (_, Release) => panic!("there is no such thing as a release failure ordering"),
                (_, AcqRel) => panic!("there is no such thing as an acquire-release failure ordering"),
                (SeqCst, _) | (_, SeqCst) => intrinsics::atomic_compare_exchange::<T, 4, SCOPE>(target, current, new),
                (AcqRel, _) | (Release, Acquire) => intrinsics::atomic_compare_exchange::<T, 3, SCOPE>(target, current, new),
                (Release, _) => intrinsics::atomic_compare_exchange::<T, 2, SCOPE>(target, current, new),
                (Acquire, _) | (_, Acquire) => intrinsics::atomic_compare_exchange::<T, 1, SCOPE>(target, current, new),
                (Relaxed, Relaxed) => intrinsics::atomic_compare_exchange::<T, 0, SCOPE>(target, current, new),
            }
        };
        if was_replaced { Ok(old) } else { Err(old) }
    }

    #[inline(always)]
    #[track_caller]
    pub fn fence<const SCOPE: u8>(order: Ordering) {
        match order {
            Relaxed => panic!("there is no such thing as a relaxed fence"),
            Acquire => intrinsics::atomic_fence::<1, SCOPE>(),
            Release => intrinsics::atomic_fence::<2, SCOPE>(),
            AcqRel => intrinsics::atomic_fence::<3, SCOPE>(),
            SeqCst => intrinsics::atomic_fence::<4, SCOPE>(),
        }
    }
}

use scoped::SYSTEM;

#[inline]
#[track_caller]
pub fn fence(order: Ordering) { scoped::fence::<SYSTEM>(order) }

#[inline]
#[track_caller]
pub fn compiler_fence(order: Ordering) { scoped::fence::<{ scoped::BLOCK }>(order) }

/// `$stored` is the integer that the instructions see, and `$back` turns it into a `$t`.
macro_rules! atomics {
    ($($Atomic:ident $t:ident $stored:ident $back:expr, $updates:tt;)*) => { $(
        #[derive(Default)]
        #[repr(transparent)]
        pub struct $Atomic(UnsafeCell<$t>);

        unsafe impl Sync for $Atomic {}

        #[lacks(compare_and_swap, fetch_nand, fetch_not, try_update, update)]
        impl $Atomic {
            #[inline] pub const fn new(value: $t) -> Self { Self(UnsafeCell::new(value)) }
            #[inline] pub const unsafe fn from_ptr<'a>(pointer: *mut $t) -> &'a Self { unsafe { &*pointer.cast() } }
            #[inline] pub const fn as_ptr(&self) -> *mut $t { self.0.get() }
            #[inline] pub const fn into_inner(self) -> $t { self.0.into_inner() }
            #[inline] pub fn get_mut(&mut self) -> &mut $t { self.0.get_mut() }

            #[inline(always)] #[track_caller]
            pub fn load(&self, order: Ordering) -> $t {
                $back(unsafe { scoped::load::<$stored, SYSTEM>(self.as_ptr().cast(), order) })
            }
            #[inline(always)] #[track_caller]
            pub fn store(&self, value: $t, order: Ordering) {
                unsafe { scoped::store::<$stored, SYSTEM>(self.as_ptr().cast(), value as $stored, order) }
            }
            #[inline(always)] #[track_caller]
            pub fn compare_exchange(&self, current: $t, new: $t, success: Ordering, failure: Ordering) -> Result<$t, $t> {
                let (target, current, new) = (self.as_ptr().cast(), current as $stored, new as $stored);
                match unsafe { scoped::compare_exchange::<$stored, SYSTEM>(target, current, new, success, failure) } {
                    Ok(old) => Ok($back(old)),
                    Err(old) => Err($back(old)),
                }
            }
            #[inline(always)] #[track_caller]
            pub fn compare_exchange_weak(&self, current: $t, new: $t, success: Ordering, failure: Ordering) -> Result<$t, $t> {
                self.compare_exchange(current, new, success, failure)
            }
            #[inline(always)] #[track_caller]
            pub fn fetch_update<F: FnMut($t) -> Option<$t>>(&self, set: Ordering, fetch: Ordering, mut f: F) -> Result<$t, $t> {
                let mut old = self.load(fetch);
                while let Some(new) = f(old) {
                    match self.compare_exchange(old, new, set, fetch) {
                        Ok(_) => return Ok(old),
                        Err(found) => old = found,
                    }
                }
                Err(old)
            }

            atomics!(@updates $t $stored $back, [swap EXCHANGE fetch_and AND fetch_or OR fetch_xor XOR]);
            atomics!(@updates $t $stored $back, $updates);
        }

        impl From<$t> for $Atomic {
            #[inline] fn from(value: $t) -> Self { Self::new(value) }
        }
        impl fmt::Debug for $Atomic {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Debug::fmt(&self.load(Ordering::Relaxed), f) }
        }
    )* };
    (@updates $t:ident $stored:ident $back:expr, [$($method:ident $op:ident)*]) => { $(
        #[inline(always)]
        pub fn $method(&self, value: $t, order: Ordering) -> $t {
            $back(unsafe { scoped::update::<$stored, { scoped::$op }, SYSTEM>(self.as_ptr().cast(), value as $stored, order) })
        }
    )* };
}

macro_rules! atomic_integers {
    ($($Atomic:ident $t:ident;)*) => {
        atomics!($($Atomic $t $t crate::convert::identity,
            [fetch_add ADD fetch_sub SUBTRACT fetch_min MIN fetch_max MAX fetch_nand NAND];)*);
    };
}

#[inline]
fn is_set(byte: u8) -> bool { byte != 0 }

atomics!(AtomicBool bool u8 is_set, [];);
atomic_integers! {
    AtomicU8 u8; AtomicU16 u16; AtomicU32 u32; AtomicU64 u64; AtomicUsize usize;
    AtomicI8 i8; AtomicI16 i16; AtomicI32 i32; AtomicI64 i64; AtomicIsize isize;
}

#[unsupported = "`AtomicPtr`"]
pub struct AtomicPtr;
