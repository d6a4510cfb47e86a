//! A growable array.
#![incomplete]
#![host_only = "the heap (`Vec`) on a device"]

mod iter;
mod traits;

pub use iter::{Drain, ExtractIf, IntoIter, Splice};

use crate::alloc::{release, resize};
use crate::boxed::Box;
use core::marker::PhantomData;
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::ops::RangeBounds;
use core::ptr::{self, NonNull};
use core::{intrinsics, slice};

/// A vector's memory. It knows no element type, so all vectors share its code.
#[derive(Clone, Copy)]
struct Buffer {
    data: NonNull<u8>,
    /// In elements, and 0 for elements of no size.
    capacity: usize,
}

impl Buffer {
    #[precompiled]
    #[track_caller]
    fn resized(self, capacity: usize, size: usize, align: usize) -> Buffer {
        let bytes = capacity.saturating_mul(size);
        assert!(bytes <= isize::MAX as usize, "capacity overflow");
        let data = unsafe { NonNull::new_unchecked(resize(self.data.as_ptr(), self.capacity * size, bytes, align)) };
        Buffer { data, capacity: if size == 0 { 0 } else { capacity } }
    }

    /// At least doubles, so that pushes take constant time on average.
    #[precompiled]
    #[track_caller]
    fn grown(self, len: usize, additional: usize, size: usize, align: usize) -> Buffer {
        let least = if size == 1 { 8 } else if size <= 1024 { 4 } else { 1 };
        let needed = len.checked_add(additional).expect("capacity overflow");
        self.resized(needed.max(2 * self.capacity).max(least), size, align)
    }
}

pub struct Vec<T> {
    buffer: Buffer,
    len: usize,
    owned: PhantomData<T>,
}

unsafe impl<T: Send> Send for Vec<T> {}
unsafe impl<T: Sync> Sync for Vec<T> {}

unsafe impl<#[may_dangle] T> Drop for Vec<T> {
    fn drop(&mut self) {
        unsafe {
            if intrinsics::needs_drop::<T>() {
                ptr::drop_in_place(self.as_mut_slice());
            }
            release(self.buffer.data.as_ptr(), self.buffer.capacity)
        }
    }
}

#[doc(hidden)]
#[track_caller]
pub fn from_elem<T: Clone>(element: T, count: usize) -> Vec<T> {
    let mut items = Vec::with_capacity(count);
    items.push_copies(element, count);
    items
}

#[doc(hidden)]
pub fn from_array<T, const N: usize>(array: [T; N]) -> Vec<T> {
    let mut items = Vec::<T>::with_capacity(N);
    unsafe { intrinsics::write(items.as_mut_ptr() as *mut [T; N], array) };
    items.len = N;
    items
}

#[lacks(try_reserve, try_reserve_exact)]
impl<T> Vec<T> {
    pub const fn new() -> Self {
        let data = unsafe { NonNull::new_unchecked(align_of::<T>() as *mut u8) };
        Vec { buffer: Buffer { data, capacity: 0 }, len: 0, owned: PhantomData }
    }

    #[track_caller]
    pub fn with_capacity(capacity: usize) -> Self {
        let mut items = Self::new();
        items.set_capacity(capacity);
        items
    }

    pub unsafe fn from_raw_parts(data: *mut T, len: usize, capacity: usize) -> Self {
        let capacity = if size_of::<T>() == 0 { 0 } else { capacity };
        Vec { buffer: Buffer { data: unsafe { NonNull::new_unchecked(data as *mut u8) }, capacity }, len, owned: PhantomData }
    }

    pub fn into_raw_parts(self) -> (*mut T, usize, usize) {
        let mut kept = ManuallyDrop::new(self);
        (kept.as_mut_ptr(), kept.len, kept.capacity())
    }

    pub const fn len(&self) -> usize { self.len }
    pub const fn is_empty(&self) -> bool { self.len == 0 }
    pub const fn capacity(&self) -> usize { if size_of::<T>() == 0 { usize::MAX } else { self.buffer.capacity } }
    pub const fn as_ptr(&self) -> *const T { self.buffer.data.as_ptr() as *const T }
    pub const fn as_mut_ptr(&mut self) -> *mut T { self.buffer.data.as_ptr() as *mut T }
    pub const fn as_slice(&self) -> &[T] { unsafe { &*intrinsics::slice_from_raw_parts(self.buffer.data.as_ptr() as *const T, self.len) } }
    pub const fn as_mut_slice(&mut self) -> &mut [T] { unsafe { &mut *(self.as_slice() as *const [T] as *mut [T]) } }
    pub unsafe fn set_len(&mut self, len: usize) { self.len = len }

    pub fn spare_capacity_mut(&mut self) -> &mut [MaybeUninit<T>] {
        unsafe { slice::from_raw_parts_mut(self.at(self.len).cast(), self.capacity() - self.len) }
    }

    fn at(&self, index: usize) -> *mut T { intrinsics::wrapping_offset(self.buffer.data.as_ptr() as *const T, index as isize) as *mut T }

    #[track_caller]
    fn set_capacity(&mut self, capacity: usize) { self.buffer = self.buffer.resized(capacity, size_of::<T>(), align_of::<T>()) }

    #[track_caller]
    pub fn reserve(&mut self, additional: usize) {
        if additional > self.capacity() - self.len {
            self.buffer = self.buffer.grown(self.len, additional, size_of::<T>(), align_of::<T>());
        }
    }

    #[track_caller]
    pub fn reserve_exact(&mut self, additional: usize) {
        if additional > self.capacity() - self.len {
            self.set_capacity(self.len.checked_add(additional).expect("capacity overflow"));
        }
    }

    pub fn shrink_to_fit(&mut self) { self.shrink_to(0) }
    pub fn shrink_to(&mut self, capacity: usize) { self.set_capacity(capacity.clamp(self.len, self.capacity())) }

    pub fn into_boxed_slice(mut self) -> Box<[T]> {
        self.shrink_to_fit();
        unsafe { Box::from_raw(self.leak()) }
    }

    pub fn leak<'a>(self) -> &'a mut [T] {
        let (data, len, _) = self.into_raw_parts();
        unsafe { slice::from_raw_parts_mut(data, len) }
    }

    /// There must be room.
    unsafe fn push_within(&mut self, value: T) {
        unsafe { intrinsics::write(self.at(self.len), value) };
        self.len += 1;
    }

    #[track_caller]
    pub fn push(&mut self, value: T) {
        self.reserve(1);
        unsafe { self.push_within(value) }
    }

    #[track_caller] pub fn push_mut(&mut self, value: T) -> &mut T { self.insert_mut(self.len, value) }
    #[track_caller] pub fn insert(&mut self, index: usize, value: T) { self.insert_mut(index, value); }

    #[track_caller]
    pub fn insert_mut(&mut self, index: usize, value: T) -> &mut T {
        assert!(index <= self.len, "insertion index (is {}) should be <= len (is {})", index, self.len);
        self.reserve(1);
        unsafe {
            ptr::copy(self.at(index), self.at(index + 1), self.len - index);
            ptr::write(self.at(index), value);
            self.len += 1;
            &mut *self.at(index)
        }
    }

    pub fn pop(&mut self) -> Option<T> {
        if self.len == 0 {
            return None;
        }
        self.len -= 1;
        Some(unsafe { ptr::read(self.at(self.len)) })
    }

    pub fn pop_if(&mut self, wanted: impl FnOnce(&mut T) -> bool) -> Option<T> { if wanted(self.last_mut()?) { self.pop() } else { None } }

    #[track_caller]
    pub fn remove(&mut self, index: usize) -> T {
        assert!(index < self.len, "removal index (is {}) should be < len (is {})", index, self.len);
        self.len -= 1;
        unsafe {
            let value = ptr::read(self.at(index));
            ptr::copy(self.at(index + 1), self.at(index), self.len - index);
            value
        }
    }

    #[track_caller]
    pub fn swap_remove(&mut self, index: usize) -> T {
        assert!(index < self.len, "swap_remove index (is {}) should be < len (is {})", index, self.len);
        self.len -= 1;
        unsafe { ptr::replace(self.at(index), ptr::read(self.at(self.len))) }
    }

    pub fn clear(&mut self) { self.truncate(0) }

    pub fn truncate(&mut self, len: usize) {
        if len < self.len {
            let count = mem::replace(&mut self.len, len) - len;
            unsafe { ptr::drop_in_place(ptr::slice_from_raw_parts_mut(self.at(len), count)) }
        }
    }

    /// Copies the bits, so the caller must forget the originals unless they are `Copy`.
    #[track_caller]
    pub(crate) unsafe fn append_raw(&mut self, source: *const T, count: usize) {
        self.reserve(count);
        unsafe { ptr::copy_nonoverlapping(source, self.at(self.len), count) };
        self.len += count;
    }

    #[track_caller]
    pub fn append(&mut self, other: &mut Self) { unsafe { self.append_raw(other.as_ptr(), mem::replace(&mut other.len, 0)) } }

    #[track_caller]
    pub fn split_off(&mut self, at: usize) -> Self {
        assert!(at <= self.len, "`at` split index (is {}) should be <= len (is {})", at, self.len);
        let count = mem::replace(&mut self.len, at) - at;
        let mut rest = Self::with_capacity(count);
        unsafe { rest.append_raw(self.at(at), count) };
        rest
    }

    /// Asks of each element, given the last one that was kept, whether to keep it.
    fn sift(&mut self, mut keep: impl FnMut(&mut T, Option<&mut T>) -> bool) {
        for index in 0..mem::replace(&mut self.len, 0) {
            let element = self.at(index);
            unsafe {
                if keep(&mut *element, self.last_mut()) { self.push_within(ptr::read(element)) } else { ptr::drop_in_place(element) }
            }
        }
    }

    pub fn retain<F: FnMut(&T) -> bool>(&mut self, mut keep: F) { self.sift(|element, _| keep(element)) }
    pub fn retain_mut<F: FnMut(&mut T) -> bool>(&mut self, mut keep: F) { self.sift(|element, _| keep(element)) }
    pub fn dedup(&mut self) where T: PartialEq { self.dedup_by(|a, b| *a == *b) }
    pub fn dedup_by_key<F: FnMut(&mut T) -> K, K: PartialEq>(&mut self, mut key: F) { self.dedup_by(|a, b| key(a) == key(b)) }
    pub fn dedup_by<F: FnMut(&mut T, &mut T) -> bool>(&mut self, mut same: F) {
        self.sift(|element, previous| if let Some(previous) = previous { !same(element, previous) } else { true })
    }

    #[track_caller]
    pub fn resize_with<F: FnMut() -> T>(&mut self, len: usize, mut make: F) {
        self.truncate(len);
        self.reserve(len - self.len);
        while self.len < len {
            unsafe { self.push_within(make()) }
        }
    }
}

impl<T: Clone> Vec<T> {
    /// There must be room. The last copy is `value` itself.
    fn push_copies(&mut self, value: T, mut count: usize) {
        while count > 1 {
            unsafe { self.push_within(value.clone()) };
            count -= 1;
        }
        if count > 0 {
            unsafe { self.push_within(value) }
        }
    }

    #[track_caller]
    pub fn resize(&mut self, len: usize, value: T) {
        self.truncate(len);
        self.reserve(len - self.len);
        self.push_copies(value, len - self.len);
    }

    #[track_caller]
    pub fn extend_from_slice(&mut self, items: &[T]) {
        self.reserve(items.len());
        let mut index = 0;
        while index < items.len() {
            unsafe { self.push_within(items[index].clone()) };
            index += 1;
        }
    }

    #[track_caller]
    pub fn extend_from_within<R: RangeBounds<usize>>(&mut self, source: R) {
        let source = slice::range(source, ..self.len);
        self.reserve(source.len());
        for index in source {
            self.push(self[index].clone());
        }
    }
}

impl<T, const N: usize> Vec<[T; N]> {
    pub fn into_flattened(self) -> Vec<T> {
        let (data, len, capacity) = self.into_raw_parts();
        unsafe { Vec::from_raw_parts(data.cast(), len.checked_mul(N).expect("vec len overflow"), capacity.wrapping_mul(N)) }
    }
}
