//! Shared ownership. `Rc` and `Arc` are the same code, since a host program has one thread.

use crate::alloc::{acquire, release};
use core::cell::Cell;
use core::intrinsics;

#[repr(C)]
pub(crate) struct Shared<T: ?Sized> {
    pub strong: Cell<usize>,
    /// One more than the `Weak`s while any strong owner is left.
    pub weak: Cell<usize>,
    pub value: T,
}

const HEADER_BYTES: usize = 2 * size_of::<usize>();

pub(crate) fn value_offset(align: usize) -> usize { if align > HEADER_BYTES { align } else { HEADER_BYTES } }

/// Room for a value, with one strong owner. Gives the start of it all.
pub(crate) fn allocate(size: usize, align: usize) -> *mut u8 {
    let memory = acquire(value_offset(align) + size, value_offset(align));
    unsafe { *(memory as *mut [usize; 2]) = [1, 1] };
    memory
}

pub(crate) unsafe fn release_weak(shared: *mut Shared<()>) {
    let weak = unsafe { &(*shared).weak };
    weak.set(weak.get() - 1);
    if weak.get() == 0 {
        unsafe { release(shared as *mut u8, HEADER_BYTES) }
    }
}

/// `pointer`, with its length or vtable kept, at another address.
pub(crate) unsafe fn moved_to<T: ?Sized, U: ?Sized>(mut pointer: *const T, address: *const u8) -> *mut U {
    unsafe {
        *(&raw mut pointer as *mut *const u8) = address;
        intrinsics::transmute_unchecked(pointer)
    }
}

macro_rules! counted_pointer {
    ($P:ident) => {
        use crate::boxed::Box;
        use crate::counted::{Shared, allocate, moved_to, release_weak, value_offset};
        use crate::vec::Vec;
        use core::marker::PhantomData;
        use core::mem::ManuallyDrop;
        use core::ptr::{self, NonNull};

        pub struct $P<T: ?Sized>(NonNull<Shared<T>>, PhantomData<T>);
        pub struct Weak<T: ?Sized>(NonNull<Shared<T>>);

        #[lacks(pin, new_cyclic, new_uninit, new_uninit_slice, new_zeroed, new_zeroed_slice, assume_init, downcast)]
        #[lacks(increment_strong_count, decrement_strong_count)]
        impl<T> $P<T> {
            pub fn new(value: T) -> Self {
                let shared = allocate(size_of::<T>(), align_of::<T>()) as *mut Shared<T>;
                unsafe {
                    ptr::write(&raw mut (*shared).value, value);
                    Self::of(shared)
                }
            }
            pub fn try_unwrap(this: Self) -> Result<T, Self> {
                if Self::strong_count(&this) != 1 {
                    return Err(this);
                }
                let this = ManuallyDrop::new(this);
                this.counts().strong.set(0);
                let value = unsafe { ptr::read(Self::as_ptr(&this)) };
                unsafe { release_weak(this.0.as_ptr().cast()) };
                Ok(value)
            }
            pub fn into_inner(this: Self) -> Option<T> { Self::try_unwrap(this).ok() }
            pub fn unwrap_or_clone(this: Self) -> T where T: Clone { Self::try_unwrap(this).unwrap_or_else(|shared| T::clone(&shared)) }
            pub fn make_mut(this: &mut Self) -> &mut T where T: Clone {
                if Self::get_mut(this).is_none() {
                    *this = Self::new(T::clone(this));
                }
                unsafe { &mut *Self::as_ptr(this).cast_mut() }
            }
        }

        impl<T: ?Sized> $P<T> {
            unsafe fn of(shared: *mut Shared<T>) -> Self { Self(unsafe { NonNull::new_unchecked(shared) }, PhantomData) }
            fn counts(&self) -> &Shared<()> { unsafe { &*(self.0.as_ptr() as *const Shared<()>) } }

            pub fn strong_count(this: &Self) -> usize { this.counts().strong.get() }
            pub fn weak_count(this: &Self) -> usize { this.counts().weak.get() - 1 }
            pub fn as_ptr(this: &Self) -> *const T { unsafe { &raw const (*this.0.as_ptr()).value } }
            pub fn into_raw(this: Self) -> *const T { Self::as_ptr(&ManuallyDrop::new(this)) }
            pub unsafe fn from_raw(raw: *const T) -> Self {
                unsafe { Self::of(moved_to(raw, raw.cast::<u8>().sub(value_offset(align_of_val(&*raw))))) }
            }
            pub fn ptr_eq(this: &Self, other: &Self) -> bool { ptr::addr_eq(this.0.as_ptr(), other.0.as_ptr()) }
            pub fn get_mut(this: &mut Self) -> Option<&mut T> {
                let is_unique = Self::strong_count(this) == 1 && Self::weak_count(this) == 0;
                if is_unique { Some(unsafe { &mut *Self::as_ptr(this).cast_mut() }) } else { None }
            }
            pub fn downgrade(this: &Self) -> Weak<T> {
                this.counts().weak.update(|count| count + 1);
                Weak(this.0)
            }
        }

        impl<T: ?Sized> core::ops::Deref for $P<T> {
            type Target = T;
            fn deref(&self) -> &T { unsafe { &(*self.0.as_ptr()).value } }
        }

        impl<T: ?Sized> Clone for $P<T> {
            fn clone(&self) -> Self {
                let strong = &self.counts().strong;
                strong.set(strong.get() + 1);
                Self(self.0, PhantomData)
            }
        }

        unsafe impl<#[may_dangle] T: ?Sized> Drop for $P<T> {
            fn drop(&mut self) {
                let strong = &self.counts().strong;
                strong.set(strong.get() - 1);
                if strong.get() == 0 {
                    unsafe {
                        ptr::drop_in_place(&raw mut (*self.0.as_ptr()).value);
                        release_weak(self.0.as_ptr() as *mut Shared<()>);
                    }
                }
            }
        }

        smart_pointer!($P);

        impl<T: ?Sized> From<Box<T>> for $P<T> {
            fn from(boxed: Box<T>) -> Self {
                let (size, align) = (size_of_val(&*boxed), align_of_val(&*boxed));
                let (source, memory) = (Box::into_raw(boxed), allocate(size, align));
                unsafe {
                    source.cast::<u8>().copy_to_nonoverlapping(memory.add(value_offset(align)), size);
                    crate::alloc::release(source.cast(), size);
                    Self::of(moved_to(source, memory))
                }
            }
        }
        impl<T> From<Vec<T>> for $P<[T]> {
            fn from(items: Vec<T>) -> Self { Self::from(items.into_boxed_slice()) }
        }

        #[lacks(as_ptr, into_raw, from_raw, weak_count)]
        impl<T: ?Sized> Weak<T> {
            /// `None` for one made by `new`, which points nowhere.
            fn counts(&self) -> Option<&Shared<()>> {
                let shared = self.0.as_ptr() as *const Shared<()>;
                if shared.addr() == usize::MAX { None } else { Some(unsafe { &*shared }) }
            }
            pub fn strong_count(&self) -> usize { self.counts().map_or(0, |counts| counts.strong.get()) }
            pub fn ptr_eq(&self, other: &Self) -> bool { ptr::addr_eq(self.0.as_ptr(), other.0.as_ptr()) }
            pub fn upgrade(&self) -> Option<$P<T>> {
                if self.strong_count() == 0 { None } else { Some($P::clone(&ManuallyDrop::new($P(self.0, PhantomData)))) }
            }
        }
        impl<T> Weak<T> {
            pub const fn new() -> Self { Self(unsafe { NonNull::new_unchecked(ptr::without_provenance_mut(usize::MAX)) }) }
        }
        impl<T> Default for Weak<T> {
            fn default() -> Self { Self::new() }
        }
        impl<T: ?Sized> Clone for Weak<T> {
            fn clone(&self) -> Self {
                if let Some(counts) = self.counts() {
                    counts.weak.update(|count| count + 1);
                }
                Self(self.0)
            }
        }
        unsafe impl<#[may_dangle] T: ?Sized> Drop for Weak<T> {
            fn drop(&mut self) {
                if self.counts().is_some() {
                    unsafe { release_weak(self.0.as_ptr() as *mut Shared<()>) }
                }
            }
        }
        impl<T: ?Sized + core::marker::Unsize<U>, U: ?Sized> core::ops::CoerceUnsized<Weak<U>> for Weak<T> {}
        impl<T: ?Sized> core::fmt::Debug for Weak<T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result { f.write_str("(Weak)") }
        }
    };
}
pub(crate) use counted_pointer;
