//! Cells whose borrows are checked while the program runs.

use super::{Cell, UnsafeCell};
use crate::ops::{Deref, DerefMut};
use crate::{fmt, mem};

const WRITING: isize = -1;

#[derive(Default)]
pub struct RefCell<T: ?Sized> {
    /// The number of readers, or `WRITING`.
    borrows: Cell<isize>,
    value: UnsafeCell<T>,
}

#[derive(Debug)]
pub struct BorrowError;
#[derive(Debug)]
pub struct BorrowMutError;
crate::error::described! {
    BorrowError, |_| "RefCell already mutably borrowed";
    BorrowMutError, |_| "RefCell already borrowed";
}

/// One borrow, which ends when this is dropped.
struct Claim<'a>(&'a Cell<isize>);

impl Drop for Claim<'_> {
    fn drop(&mut self) { self.0.set(if self.0.get() == WRITING { 0 } else { self.0.get() - 1 }) }
}

impl<T> RefCell<T> {
    pub const fn new(value: T) -> Self { Self { borrows: Cell::new(0), value: UnsafeCell::new(value) } }
    pub const fn into_inner(self) -> T { self.value.into_inner() }
    #[track_caller] pub fn replace(&self, value: T) -> T { mem::replace(&mut *self.borrow_mut(), value) }
    #[track_caller] pub fn swap(&self, other: &Self) { mem::swap(&mut *self.borrow_mut(), &mut *other.borrow_mut()) }
    #[track_caller] pub fn take(&self) -> T where T: Default { self.replace(T::default()) }
    #[track_caller]
    pub fn replace_with<F: FnOnce(&mut T) -> T>(&self, make: F) -> T {
        let mut held = self.borrow_mut();
        let value = make(&mut *held);
        mem::replace(&mut *held, value)
    }
}

#[lacks(try_borrow_unguarded)]
impl<T: ?Sized> RefCell<T> {
    pub fn try_borrow(&self) -> Result<Ref<'_, T>, BorrowError> {
        if self.borrows.get() == WRITING {
            return Err(BorrowError);
        }
        self.borrows.set(self.borrows.get() + 1);
        Ok(Ref { value: unsafe { &*self.as_ptr() }, claim: Claim(&self.borrows) })
    }
    pub fn try_borrow_mut(&self) -> Result<RefMut<'_, T>, BorrowMutError> {
        if self.borrows.get() != 0 {
            return Err(BorrowMutError);
        }
        self.borrows.set(WRITING);
        Ok(RefMut { value: unsafe { &mut *self.as_ptr() }, claim: Claim(&self.borrows) })
    }
    #[track_caller]
    pub fn borrow(&self) -> Ref<'_, T> { if let Ok(held) = self.try_borrow() { held } else { panic!("RefCell already mutably borrowed") } }
    #[track_caller]
    pub fn borrow_mut(&self) -> RefMut<'_, T> { if let Ok(held) = self.try_borrow_mut() { held } else { panic!("RefCell already borrowed") } }
    pub const fn as_ptr(&self) -> *mut T { self.value.get() }
    pub const fn get_mut(&mut self) -> &mut T { self.value.get_mut() }
}

macro_rules! guards {
    ($($Guard:ident [$($m:tt)?];)*) => { $(
        pub struct $Guard<'a, T: ?Sized> {
            value: &'a $($m)? T,
            claim: Claim<'a>,
        }

        #[lacks(filter_map, map_split)]
        impl<'a, T: ?Sized> $Guard<'a, T> {
            pub fn map<U: ?Sized, F: FnOnce(&$($m)? T) -> &$($m)? U>(whole: Self, part: F) -> $Guard<'a, U> {
                $Guard { value: part(whole.value), claim: whole.claim }
            }
        }
        impl<T: ?Sized> Deref for $Guard<'_, T> {
            type Target = T;
            fn deref(&self) -> &T { &*self.value }
        }
        impl<T: ?Sized + fmt::Debug> fmt::Debug for $Guard<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { T::fmt(self, f) }
        }
        impl<T: ?Sized + fmt::Display> fmt::Display for $Guard<'_, T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { T::fmt(self, f) }
        }
    )* };
}
guards!(Ref []; RefMut [mut];);

impl<'a, T: ?Sized> Ref<'a, T> {
    pub fn clone(held: &Self) -> Self {
        held.claim.0.update(|readers| readers + 1);
        Ref { value: held.value, claim: Claim(held.claim.0) }
    }
}

impl<T: ?Sized> DerefMut for RefMut<'_, T> {
    fn deref_mut(&mut self) -> &mut T { &mut *self.value }
}

impl<T: Clone> Clone for RefCell<T> {
    #[track_caller] fn clone(&self) -> Self { Self::new(T::clone(&self.borrow())) }
}
impl<T> From<T> for RefCell<T> {
    fn from(value: T) -> Self { Self::new(value) }
}
impl<T: ?Sized + PartialOrd> PartialOrd for RefCell<T> {
    fn partial_cmp(&self, other: &Self) -> Option<crate::cmp::Ordering> { T::partial_cmp(&self.borrow(), &other.borrow()) }
}
impl<T: ?Sized + Ord> Ord for RefCell<T> {
    fn cmp(&self, other: &Self) -> crate::cmp::Ordering { T::cmp(&self.borrow(), &other.borrow()) }
}
impl<T: ?Sized + PartialEq> PartialEq for RefCell<T> {
    fn eq(&self, other: &Self) -> bool { *self.borrow() == *other.borrow() }
}
impl<T: ?Sized + Eq> Eq for RefCell<T> {}
impl<T: ?Sized + fmt::Debug> fmt::Debug for RefCell<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.try_borrow() {
            Ok(held) => f.debug_struct("RefCell").field("value", &held).finish(),
            Err(_) => f.debug_struct("RefCell").field("value", &format_args!("<borrowed>")).finish(),
        }
    }
}

/// Written at most once.
pub struct OnceCell<T>(UnsafeCell<Option<T>>);

impl<T> OnceCell<T> {
    pub const fn new() -> Self { Self(UnsafeCell::new(None)) }
    pub fn get(&self) -> Option<&T> { unsafe { &*self.0.get() }.as_ref() }
    pub fn get_mut(&mut self) -> Option<&mut T> { self.0.get_mut().as_mut() }
    pub fn into_inner(self) -> Option<T> { self.0.into_inner() }
    pub fn take(&mut self) -> Option<T> { self.0.get_mut().take() }
    pub fn __show(&self, name: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result where T: fmt::Debug {
        if let Some(value) = self.get() { f.debug_tuple(name).field(value).finish() } else { write!(f, "{name}(<uninit>)") }
    }
    pub fn set(&self, value: T) -> Result<(), T> {
        if self.get().is_some() {
            return Err(value);
        }
        unsafe { *self.0.get() = Some(value) };
        Ok(())
    }
    #[track_caller]
    pub fn get_or_init<F: FnOnce() -> T>(&self, make: F) -> &T {
        if self.get().is_none() {
            assert!(self.set(make()).is_ok(), "reentrant init");
        }
        unsafe { self.get().unwrap_unchecked() }
    }
}

impl<T> Default for OnceCell<T> {
    fn default() -> Self { Self::new() }
}
impl<T> From<T> for OnceCell<T> {
    fn from(value: T) -> Self { Self(UnsafeCell::new(Some(value))) }
}
impl<T: Clone> Clone for OnceCell<T> {
    fn clone(&self) -> Self { Self(UnsafeCell::new(self.get().cloned())) }
}
impl<T: PartialEq> PartialEq for OnceCell<T> {
    fn eq(&self, other: &Self) -> bool { self.get() == other.get() }
}
impl<T: Eq> Eq for OnceCell<T> {}
impl<T: fmt::Debug> fmt::Debug for OnceCell<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { self.__show("OnceCell", f) }
}

pub struct LazyCell<T, F = fn() -> T> {
    value: OnceCell<T>,
    make: Cell<Option<F>>,
}

#[lacks(force_mut, get, get_mut)]
impl<T, F: FnOnce() -> T> LazyCell<T, F> {
    pub const fn new(make: F) -> Self { Self { value: OnceCell::new(), make: Cell::new(Some(make)) } }
    pub fn force(this: &Self) -> &T { this.value.get_or_init(|| this.make.take().expect("reentrant init")()) }
}

impl<T, F: FnOnce() -> T> Deref for LazyCell<T, F> {
    type Target = T;
    fn deref(&self) -> &T { Self::force(self) }
}

impl<T, F> LazyCell<T, F> {
    pub fn __value(this: &Self) -> &OnceCell<T> { &this.value }
}
impl<T: fmt::Debug, F> fmt::Debug for LazyCell<T, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { self.value.__show("LazyCell", f) }
}
