//! Locks. A host program has one thread, so waiting for a lock could only be waiting for ever.
#![incomplete]

pub use core::sync::atomic;
pub use heap::sync::{Arc, Weak};

use core::cell::{Cell, LazyCell, OnceCell, Ref, RefCell, RefMut};
use core::fmt;
use core::ops::Deref;

pub type MutexGuard<'a, T> = RefMut<'a, T>;
pub type RwLockReadGuard<'a, T> = Ref<'a, T>;
pub type RwLockWriteGuard<'a, T> = RefMut<'a, T>;
pub type LockResult<G> = Result<G, PoisonError<G>>;
pub type TryLockResult<G> = Result<G, TryLockError<G>>;

/// No lock makes one, since a panic ends the process.
pub struct PoisonError<G>(G);

impl<G> PoisonError<G> {
    pub fn new(guard: G) -> Self { Self(guard) }
    pub fn into_inner(self) -> G { self.0 }
    pub fn get_ref(&self) -> &G { &self.0 }
    pub fn get_mut(&mut self) -> &mut G { &mut self.0 }
}

pub enum TryLockError<G> {
    Poisoned(PoisonError<G>),
    WouldBlock,
}

macro_rules! lock_errors {
    ($($Error:ident $debug:literal $display:literal;)*) => { $(
        impl<G> fmt::Debug for $Error<G> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.write_str($debug) }
        }
        impl<G> fmt::Display for $Error<G> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { f.pad($display) }
        }
        impl<G> core::error::Error for $Error<G> {}
    )* };
}
lock_errors! {
    PoisonError "PoisonError { .. }" "poisoned lock: another task failed inside";
    TryLockError "\"WouldBlock\"" "try_lock failed because the operation would block";
}

macro_rules! locks {
    ($($Lock:ident [$($Bound:tt)*] $($take:ident $attempt:ident $borrow:ident $Guard:ident),*;)*) => { $(
        #[derive(Default)]
        pub struct $Lock<T: ?Sized>(RefCell<T>);

        unsafe impl<T: ?Sized + $($Bound)*> Sync for $Lock<T> {}

        impl<T> $Lock<T> {
            pub const fn new(value: T) -> Self { Self(RefCell::new(value)) }
            pub fn into_inner(self) -> LockResult<T> { Ok(self.0.into_inner()) }
        }
        impl<T: ?Sized> $Lock<T> {
            pub fn get_mut(&mut self) -> LockResult<&mut T> { Ok(self.0.get_mut()) }
            pub fn is_poisoned(&self) -> bool { false }
            pub fn clear_poison(&self) {}
            $(
                pub fn $attempt(&self) -> TryLockResult<$Guard<'_, T>> { self.0.$borrow().or(Err(TryLockError::WouldBlock)) }
                #[track_caller]
                pub fn $take(&self) -> LockResult<$Guard<'_, T>> { Ok(self.0.$borrow().ok().expect("deadlock: this thread holds the lock already")) }
            )*
        }
        impl<T> From<T> for $Lock<T> {
            fn from(value: T) -> Self { Self::new(value) }
        }
        impl<T: ?Sized + fmt::Debug> fmt::Debug for $Lock<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut shown = f.debug_struct(stringify!($Lock));
                match self.0.try_borrow() {
                    Ok(held) => shown.field("data", &held),
                    Err(_) => shown.field("data", &"<locked>"),
                };
                shown.field("poisoned", &false).finish_non_exhaustive()
            }
        }
    )* };
}
locks! {
    Mutex [Send] lock try_lock try_borrow_mut MutexGuard;
    RwLock [Send + Sync] read try_read try_borrow RwLockReadGuard, write try_write try_borrow_mut RwLockWriteGuard;
}

#[derive(Clone, PartialEq, Eq)]
pub struct OnceLock<T>(OnceCell<T>);

unsafe impl<T: Send + Sync> Sync for OnceLock<T> {}

#[lacks(wait)]
impl<T> OnceLock<T> {
    pub const fn new() -> Self { Self(OnceCell::new()) }
    pub fn get(&self) -> Option<&T> { self.0.get() }
    pub fn get_mut(&mut self) -> Option<&mut T> { self.0.get_mut() }
    pub fn set(&self, value: T) -> Result<(), T> { self.0.set(value) }
    pub fn get_or_init<F: FnOnce() -> T>(&self, make: F) -> &T { self.0.get_or_init(make) }
    pub fn into_inner(self) -> Option<T> { self.0.into_inner() }
    pub fn take(&mut self) -> Option<T> { self.0.take() }
}
impl<T> Default for OnceLock<T> {
    fn default() -> Self { Self::new() }
}
impl<T: fmt::Debug> fmt::Debug for OnceLock<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { self.0.__show("OnceLock", f) }
}
impl<T> From<T> for OnceLock<T> {
    fn from(value: T) -> Self { Self(OnceCell::from(value)) }
}

pub struct LazyLock<T, F = fn() -> T>(LazyCell<T, F>);

unsafe impl<T: Send + Sync, F: Send> Sync for LazyLock<T, F> {}

#[lacks(force_mut, get, get_mut)]
impl<T, F: FnOnce() -> T> LazyLock<T, F> {
    pub const fn new(make: F) -> Self { Self(LazyCell::new(make)) }
    pub fn force(this: &Self) -> &T { &this.0 }
}
impl<T, F: FnOnce() -> T> Deref for LazyLock<T, F> {
    type Target = T;
    fn deref(&self) -> &T { &self.0 }
}
impl<T: fmt::Debug, F> fmt::Debug for LazyLock<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { LazyCell::__value(&self.0).__show("LazyLock", f) }
}

pub struct Once(Cell<bool>);

unsafe impl Sync for Once {}

#[lacks(call_once_force, wait, wait_force)]
impl Once {
    pub const fn new() -> Once { Once(Cell::new(false)) }
    pub fn is_completed(&self) -> bool { self.0.get() }
    pub fn call_once<F: FnOnce()>(&self, work: F) {
        if !self.0.replace(true) {
            work()
        }
    }
}
