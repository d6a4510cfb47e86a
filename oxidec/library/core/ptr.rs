//! Raw pointers.
#![incomplete]

use crate::cmp::Ordering;
use crate::marker::Unsize;
use crate::mem::{self, MaybeUninit};
use crate::ops::CoerceUnsized;
use crate::{fmt, intrinsics};

pub use crate::function_pointers::fn_addr_eq;
pub use crate::intrinsics::{copy, copy_nonoverlapping, read, write, write_bytes};

macro_rules! addr_of { ($place:expr) => { &raw const $place }; }
macro_rules! addr_of_mut { ($place:expr) => { &raw mut $place }; }
pub use {addr_of, addr_of_mut};

/// Runs the destructors of `*target`. The compiler writes the body for each type.
#[lang = "drop_in_place"]
#[intrinsic]
pub unsafe fn drop_in_place<T: ?Sized>(target: *mut T);

#[inline] #[promotable] pub const fn null<T>() -> *const T { without_provenance(0) }
#[inline] #[promotable] pub const fn null_mut<T>() -> *mut T { without_provenance_mut(0) }
#[inline] pub const fn dangling<T>() -> *const T { without_provenance(align_of::<T>()) }
#[inline] pub const fn dangling_mut<T>() -> *mut T { without_provenance_mut(align_of::<T>()) }
#[inline] pub const fn without_provenance<T>(address: usize) -> *const T { address as *const T }
#[inline] pub const fn without_provenance_mut<T>(address: usize) -> *mut T { address as *mut T }
#[inline] pub const fn with_exposed_provenance<T>(address: usize) -> *const T { address as *const T }
#[inline] pub const fn with_exposed_provenance_mut<T>(address: usize) -> *mut T { address as *mut T }
#[inline] pub const fn from_ref<T: ?Sized>(value: &T) -> *const T { value }
#[inline] pub const fn from_mut<T: ?Sized>(value: &mut T) -> *mut T { value }
#[inline] pub fn eq<T: ?Sized>(a: *const T, b: *const T) -> bool { a == b }

#[inline]
pub fn addr_eq<T: ?Sized, U: ?Sized>(a: *const T, b: *const U) -> bool {
    a as *const () == b as *const ()
}

#[inline]
pub const fn slice_from_raw_parts<T>(data: *const T, len: usize) -> *const [T] {
    intrinsics::slice_from_raw_parts(data, len)
}

#[inline]
pub const fn slice_from_raw_parts_mut<T>(data: *mut T, len: usize) -> *mut [T] {
    intrinsics::slice_from_raw_parts(data, len) as *mut [T]
}

#[inline]
pub const unsafe fn read_unaligned<T>(source: *const T) -> T {
    let mut value = MaybeUninit::<T>::uninit();
    unsafe {
        copy_nonoverlapping(source as *const u8, value.as_mut_ptr() as *mut u8, size_of::<T>());
        value.assume_init()
    }
}

#[inline]
pub const unsafe fn write_unaligned<T>(target: *mut T, value: T) {
    unsafe { copy_nonoverlapping(&raw const value as *const u8, target as *mut u8, size_of::<T>()) };
    mem::forget(value);
}

#[inline]
pub unsafe fn read_volatile<T>(source: *const T) -> T { unsafe { intrinsics::volatile_load(source) } }

#[inline]
pub unsafe fn write_volatile<T>(target: *mut T, value: T) {
    unsafe { intrinsics::volatile_store(target, value) }
}

#[inline]
pub const unsafe fn replace<T>(target: *mut T, value: T) -> T {
    mem::replace(unsafe { &mut *target }, value)
}

/// The two may overlap.
#[inline]
pub const unsafe fn swap<T>(a: *mut T, b: *mut T) {
    unsafe {
        let (first, second) = (read(a), read(b));
        write(a, second);
        write(b, first);
    }
}

#[inline]
pub const unsafe fn swap_nonoverlapping<T>(a: *mut T, b: *mut T, count: usize) {
    let mut i = 0;
    while i < count {
        unsafe { swap(a.add(i), b.add(i)) };
        i += 1;
    }
}

macro_rules! pointer_methods {
    ($kind:tt) => {
        impl<T: ?Sized> *$kind T {
            #[inline] pub const fn is_null(self) -> bool { intrinsics::is_null(self as *const u8) }
            #[inline] pub const fn cast<U>(self) -> *$kind U { self as *$kind U }
            #[inline] pub fn addr(self) -> usize { self as *const u8 as usize }
            #[inline] pub fn expose_provenance(self) -> usize { self.addr() }

            #[inline]
            pub const unsafe fn as_ref<'a>(self) -> Option<&'a T> {
                if self.is_null() { None } else { Some(unsafe { &*self }) }
            }

            #[inline]
            pub const unsafe fn byte_offset_from<U: ?Sized>(self, origin: *const U) -> isize {
                unsafe { intrinsics::byte_distance(self as *const u8, origin as *const u8) }
            }
            #[inline]
            pub const unsafe fn byte_offset_from_unsigned<U: ?Sized>(self, origin: *const U) -> usize { unsafe { self.byte_offset_from(origin) as usize } }
            #[inline] pub const unsafe fn as_ref_unchecked<'a>(self) -> &'a T { unsafe { &*self } }
        }

        impl<T> *$kind T {
            #[inline]
            pub const unsafe fn offset(self, count: isize) -> Self {
                unsafe { intrinsics::offset(self as *const T, count) as Self }
            }
            #[inline]
            pub const unsafe fn add(self, count: usize) -> Self {
                unsafe { intrinsics::offset(self as *const T, count as isize) as Self }
            }
            #[inline]
            pub const unsafe fn sub(self, count: usize) -> Self {
                unsafe { self.offset((count as isize).wrapping_neg()) }
            }
            #[inline]
            pub const fn wrapping_offset(self, count: isize) -> Self {
                intrinsics::wrapping_offset(self as *const T, count) as Self
            }
            #[inline]
            pub const fn wrapping_add(self, count: usize) -> Self { self.wrapping_offset(count as isize) }
            #[inline]
            pub const fn wrapping_sub(self, count: usize) -> Self {
                self.wrapping_offset((count as isize).wrapping_neg())
            }
            #[inline]
            pub const unsafe fn byte_offset(self, bytes: isize) -> Self {
                unsafe { self.cast::<u8>().offset(bytes).cast() }
            }
            #[inline]
            pub const unsafe fn byte_add(self, bytes: usize) -> Self {
                unsafe { self.cast::<u8>().add(bytes).cast() }
            }
            #[inline]
            pub const unsafe fn byte_sub(self, bytes: usize) -> Self {
                unsafe { self.cast::<u8>().sub(bytes).cast() }
            }
            #[inline]
            pub const fn wrapping_byte_offset(self, bytes: isize) -> Self {
                self.cast::<u8>().wrapping_offset(bytes).cast()
            }
            #[inline]
            pub const fn wrapping_byte_add(self, bytes: usize) -> Self {
                self.cast::<u8>().wrapping_add(bytes).cast()
            }
            #[inline]
            pub const fn wrapping_byte_sub(self, bytes: usize) -> Self {
                self.cast::<u8>().wrapping_sub(bytes).cast()
            }
            #[inline]
            pub fn with_addr(self, address: usize) -> Self {
                self.wrapping_byte_add(address.wrapping_sub(self.addr()))
            }
            #[inline]
            pub fn map_addr<F: FnOnce(usize) -> usize>(self, f: F) -> Self { self.with_addr(f(self.addr())) }

            #[inline]
            #[track_caller]
            pub const unsafe fn offset_from(self, origin: *const T) -> isize {
                unsafe { self.byte_offset_from(origin) / size_of::<T>() as isize }
            }
            #[inline]
            #[track_caller]
            pub const unsafe fn offset_from_unsigned(self, origin: *const T) -> usize {
                unsafe { self.byte_offset_from(origin) as usize / size_of::<T>() }
            }

            #[inline]
            pub fn is_aligned(self) -> bool { self.addr() % align_of::<T>() == 0 }

            /// The fewest elements to step for that alignment, or `usize::MAX` if none reaches it.
            #[track_caller]
            pub fn align_offset(self, align: usize) -> usize {
                assert!(align.is_power_of_two(), "align_offset: align is not a power-of-two");
                // Steps repeat modulo `align`, so each low bit of the address decides one of the count.
                let (mut count, mut address) = (0, self.addr());
                let mut stride = size_of::<T>();
                let mut weight = 1;
                while stride % align != 0 {
                    if address & (1 << stride.trailing_zeros()) != 0 {
                        address = address.wrapping_add(stride);
                        count += weight;
                    }
                    stride <<= 1;
                    weight <<= 1;
                }
                if address % align == 0 { count } else { usize::MAX }
            }

            #[inline] pub const unsafe fn read(self) -> T { unsafe { read(self) } }
            #[inline] pub const unsafe fn read_unaligned(self) -> T { unsafe { read_unaligned(self) } }
            #[inline] pub unsafe fn read_volatile(self) -> T { unsafe { read_volatile(self) } }

            #[inline]
            pub const unsafe fn copy_to(self, target: *mut T, count: usize) {
                unsafe { copy(self, target, count) }
            }
            #[inline]
            pub const unsafe fn copy_to_nonoverlapping(self, target: *mut T, count: usize) {
                unsafe { copy_nonoverlapping(self, target, count) }
            }
        }

        #[lacks(as_array, as_mut_array)]
        impl<T> *$kind [T] {
            #[inline] pub const fn len(self) -> usize { intrinsics::slice_len(self) }
            #[inline] pub const fn is_empty(self) -> bool { intrinsics::slice_len(self) == 0 }
        }

        impl<T> Default for *$kind T {
            fn default() -> Self { null_mut() }
        }
    };
}
pointer_methods!(const);
pointer_methods!(mut);

impl<T: ?Sized> *const T {
    #[inline] pub const fn cast_mut(self) -> *mut T { self as *mut T }
}

impl<T: ?Sized> *mut T {
    #[inline] pub const unsafe fn as_mut_unchecked<'a>(self) -> &'a mut T { unsafe { &mut *self } }
    #[inline] pub const fn cast_const(self) -> *const T { self }
    #[inline] pub unsafe fn drop_in_place(self) { unsafe { drop_in_place(self) } }

    #[inline]
    pub const unsafe fn as_mut<'a>(self) -> Option<&'a mut T> {
        if self.is_null() { None } else { Some(unsafe { &mut *self }) }
    }
}

impl<T> *mut T {
    #[inline] pub const unsafe fn write(self, value: T) { unsafe { write(self, value) } }
    #[inline] pub const unsafe fn write_unaligned(self, value: T) { unsafe { write_unaligned(self, value) } }
    #[inline] pub unsafe fn write_volatile(self, value: T) { unsafe { write_volatile(self, value) } }
    #[inline] pub const unsafe fn write_bytes(self, byte: u8, count: usize) { unsafe { write_bytes(self, byte, count) } }
    #[inline] pub const unsafe fn replace(self, value: T) -> T { unsafe { replace(self, value) } }
    #[inline] pub const unsafe fn swap(self, other: *mut T) { unsafe { swap(self, other) } }
    #[inline] pub const unsafe fn copy_from(self, source: *const T, count: usize) { unsafe { copy(source, self, count) } }

    #[inline]
    pub const unsafe fn copy_from_nonoverlapping(self, source: *const T, count: usize) {
        unsafe { copy_nonoverlapping(source, self, count) }
    }
}

/// A pointer that is never null, so that an `Option` of it is no larger.
#[lang = "non_null"]
#[repr(transparent)]
pub struct NonNull<T: ?Sized>(*const T);

impl<T: ?Sized> NonNull<T> {
    #[inline]
    pub const fn new(pointer: *mut T) -> Option<Self> {
        if pointer.is_null() { None } else { Some(Self(pointer)) }
    }
    #[inline] pub const unsafe fn new_unchecked(pointer: *mut T) -> Self { Self(pointer) }
    #[inline] pub const fn from_ref(value: &T) -> Self { Self(value) }
    #[inline] pub const fn from_mut(value: &mut T) -> Self { Self(value) }
    #[inline] pub const fn as_ptr(self) -> *mut T { self.0 as *mut T }
    #[inline] pub const fn cast<U>(self) -> NonNull<U> { NonNull(self.0 as *const U) }
    #[inline] pub const unsafe fn as_ref<'a>(&self) -> &'a T { unsafe { &*self.0 } }
    #[inline] pub const unsafe fn as_mut<'a>(&mut self) -> &'a mut T { unsafe { &mut *self.as_ptr() } }
}

#[lacks(align_offset, byte_offset, byte_offset_from, byte_offset_from_unsigned, byte_sub, copy_from, copy_from_nonoverlapping)]
#[lacks(copy_to, copy_to_nonoverlapping, drop_in_place, expose_provenance, is_aligned, map_addr, offset_from_unsigned, replace)]
#[lacks(read_unaligned, swap, with_addr, with_exposed_provenance, without_provenance, write_bytes, write_unaligned, addr)]
impl<T> NonNull<T> {
    #[inline] pub const unsafe fn byte_add(self, bytes: usize) -> Self { Self(unsafe { self.0.byte_add(bytes) }) }
    #[inline] pub unsafe fn read_volatile(self) -> T { unsafe { read_volatile(self.0) } }
    #[inline] pub unsafe fn write_volatile(self, value: T) { unsafe { write_volatile(self.as_ptr(), value) } }
    #[inline] pub const fn dangling() -> Self { Self(dangling()) }
    #[inline] pub const unsafe fn offset(self, count: isize) -> Self { Self(unsafe { self.0.offset(count) }) }
    #[inline] pub const unsafe fn add(self, count: usize) -> Self { Self(unsafe { self.0.add(count) }) }
    #[inline] pub const unsafe fn sub(self, count: usize) -> Self { Self(unsafe { self.0.sub(count) }) }
    #[inline] pub const unsafe fn offset_from(self, origin: Self) -> isize { unsafe { self.0.offset_from(origin.0) } }
    #[inline] pub const unsafe fn read(self) -> T { unsafe { read(self.0) } }
    #[inline] pub const unsafe fn write(self, value: T) { unsafe { write(self.as_ptr(), value) } }
}

impl<T> NonNull<[T]> {
    #[inline]
    pub const fn slice_from_raw_parts(data: NonNull<T>, len: usize) -> Self {
        Self(slice_from_raw_parts(data.0, len))
    }
    #[inline] pub const fn len(self) -> usize { self.0.len() }
    #[inline] pub const fn is_empty(self) -> bool { self.0.is_empty() }
}

impl<T: ?Sized> Clone for NonNull<T> {
    #[inline] fn clone(&self) -> Self { *self }
}
impl<T: ?Sized> Copy for NonNull<T> {}
impl<T: ?Sized> PartialEq for NonNull<T> {
    #[inline] fn eq(&self, other: &Self) -> bool { self.0 == other.0 }
}
impl<T: ?Sized> Eq for NonNull<T> {}
impl<T: ?Sized> crate::hash::Hash for NonNull<T> {
    fn hash<H: crate::hash::Hasher>(&self, state: &mut H) { crate::hash::Hash::hash(&self.0, state) }
}
impl<T: ?Sized> PartialOrd for NonNull<T> {
    #[inline] fn partial_cmp(&self, other: &Self) -> Option<Ordering> { PartialOrd::partial_cmp(&self.0, &other.0) }
}
impl<T: ?Sized> Ord for NonNull<T> {
    #[inline] fn cmp(&self, other: &Self) -> Ordering { Ord::cmp(&self.0, &other.0) }
}
impl<T: ?Sized> From<&T> for NonNull<T> {
    #[inline] fn from(value: &T) -> Self { Self(value) }
}
impl<T: ?Sized> From<&mut T> for NonNull<T> {
    #[inline] fn from(value: &mut T) -> Self { Self(value) }
}
impl<T: ?Sized + Unsize<U>, U: ?Sized> CoerceUnsized<NonNull<U>> for NonNull<T> {}
impl<T: ?Sized> fmt::Debug for NonNull<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Pointer::fmt(&self.0, f) }
}
impl<T: ?Sized> fmt::Pointer for NonNull<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { fmt::Debug::fmt(self, f) }
}
