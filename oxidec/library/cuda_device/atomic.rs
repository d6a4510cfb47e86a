//! Atomic numbers, each atomic among the threads of a block, of a device or of the whole system.

use core::cell::UnsafeCell;
use core::sync::atomic::{scoped, Ordering};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum AtomicOrdering {
    Relaxed,
    Acquire,
    Release,
    AcqRel,
    SeqCst,
}

// An access keeps the half of an ordering that can apply to it, so none of them panics.
impl AtomicOrdering {
    #[inline(always)]
    fn of_update(self) -> Ordering {
        match self {
            Self::Relaxed => Ordering::Relaxed,
            Self::Acquire => Ordering::Acquire,
            Self::Release => Ordering::Release,
            Self::AcqRel => Ordering::AcqRel,
            Self::SeqCst => Ordering::SeqCst,
        }
    }

    #[inline(always)]
    fn of_load(self) -> Ordering {
        match self {
            Self::Relaxed | Self::Release => Ordering::Relaxed,
            Self::Acquire | Self::AcqRel => Ordering::Acquire,
            Self::SeqCst => Ordering::SeqCst,
        }
    }

    #[inline(always)]
    fn of_store(self) -> Ordering {
        match self {
            Self::Relaxed | Self::Acquire => Ordering::Relaxed,
            Self::Release | Self::AcqRel => Ordering::Release,
            Self::SeqCst => Ordering::SeqCst,
        }
    }
}

macro_rules! atomics {
    ($($Scope:ident)*) => { $(
        atomics!(@integers $Scope: u32 i32 u64 i64);
        atomics!(@numbers $Scope: u32 i32 u64 i64 f16 f32 f64);
    )* };
    (@numbers $Scope:ident: $($t:ident)*) => { $(paste! {
        #[repr(transparent)]
        pub struct [<$Scope Atomic $t:upper>](UnsafeCell<$t>);

        unsafe impl Sync for [<$Scope Atomic $t:upper>] {}

        impl [<$Scope Atomic $t:upper>] {
            #[inline(always)] pub const fn new(value: $t) -> Self { Self(UnsafeCell::new(value)) }
            #[inline(always)] pub const unsafe fn from_ptr<'a>(pointer: *mut $t) -> &'a Self { unsafe { &*(pointer as *const Self) } }

            #[inline(always)]
            pub fn load(&self, order: AtomicOrdering) -> $t {
                unsafe { scoped::load::<$t, { scoped::[<$Scope:upper>] }>(self.0.get(), order.of_load()) }
            }
            #[inline(always)]
            pub fn store(&self, value: $t, order: AtomicOrdering) {
                unsafe { scoped::store::<$t, { scoped::[<$Scope:upper>] }>(self.0.get(), value, order.of_store()) }
            }
            atomics!(@updates [<$Scope:upper>] $t: swap EXCHANGE fetch_add ADD fetch_sub SUBTRACT);
        }
    })* };
    (@integers $Scope:ident: $($t:ident)*) => { $(paste! {
        impl [<$Scope Atomic $t:upper>] {
            #[inline(always)]
            pub fn compare_exchange(&self, current: $t, new: $t, success: AtomicOrdering, failure: AtomicOrdering) -> Result<$t, $t> {
                let (success, failure) = (success.of_update(), failure.of_load());
                unsafe { scoped::compare_exchange::<$t, { scoped::[<$Scope:upper>] }>(self.0.get(), current, new, success, failure) }
            }
            atomics!(@updates [<$Scope:upper>] $t: fetch_and AND fetch_or OR fetch_xor XOR fetch_min MIN fetch_max MAX);
        }
    })* };
    (@updates $scope:ident $t:ident: $($method:ident $operation:ident)*) => { $(
        #[inline(always)]
        pub fn $method(&self, value: $t, order: AtomicOrdering) -> $t {
            unsafe { scoped::update::<$t, { scoped::$operation }, { scoped::$scope }>(self.0.get(), value, order.of_update()) }
        }
    )* };
}
atomics!(Block Device System);

/// On the CPU device: replaces the word by what `update` makes of it, and gives the old one.
unsafe fn update_word(target: *mut u32, update: impl Fn(u32) -> u32) -> u32 {
    let word = unsafe { DeviceAtomicU32::from_ptr(target) };
    let mut old = word.load(AtomicOrdering::Relaxed);
    while let Err(found) = word.compare_exchange(old, update(old), AtomicOrdering::Relaxed, AtomicOrdering::Relaxed) {
        old = found;
    }
    old
}

macro_rules! packed_additions {
    ($($kind:ident $sm:literal)*) => { $(paste! {
        /// Adds each half on its own, with relaxed ordering on the device.
        #[instruction(ptx("atom.add.noftz.", $kind, " $0, [$1], $2;"), sm = $sm)]
        pub unsafe fn [<atom_add_ $kind>](target: *mut u32, value: u32) -> u32 {
            unsafe { update_word(target, |old| crate::$kind::[<add_ $kind>](old, value)) }
        }
    })* };
}
packed_additions!(f16x2 70 bf16x2 90);
