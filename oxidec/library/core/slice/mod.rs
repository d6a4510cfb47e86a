//! Slices.
#![incomplete]

mod ascii;
mod chunks;
mod cmp;
mod disjoint;
pub(crate) mod index;
mod iter;
mod sort;
mod split;

pub use chunks::*;
pub use index::{SliceIndex, range};
pub use iter::{Iter, IterMut};
pub use disjoint::GetDisjointMutError;
pub use split::{ChunkBy, ChunkByMut, RSplit, RSplitMut, RSplitN, RSplitNMut, Split, SplitMut, SplitN, SplitNMut};

use crate::ops::{Range, RangeBounds};
use crate::{intrinsics, mem, ptr};

#[inline]
pub const unsafe fn from_raw_parts<'a, T>(data: *const T, len: usize) -> &'a [T] {
    unsafe { &*intrinsics::slice_from_raw_parts(data, len) }
}

#[inline]
pub const unsafe fn from_raw_parts_mut<'a, T>(data: *mut T, len: usize) -> &'a mut [T] {
    unsafe { &mut *(intrinsics::slice_from_raw_parts(data, len) as *mut [T]) }
}

#[inline]
pub const fn from_ref<T>(value: &T) -> &[T] { unsafe { from_raw_parts(value, 1) } }

#[inline]
pub const fn from_mut<T>(value: &mut T) -> &mut [T] { unsafe { from_raw_parts_mut(value, 1) } }

/// The methods that exist once for `&[T]` and once for `&mut [T]`.
macro_rules! views {
    (
        [$($m:tt)?] $raw:ident $as_ptr:ident $get:ident $get_unchecked:ident $first:ident $last:ident
        $split_first:ident $split_last:ident $split_at:ident $split_at_checked:ident $split_at_unchecked:ident
        $first_chunk:ident $last_chunk:ident $split_first_chunk:ident $split_last_chunk:ident
        $as_chunks:ident $as_rchunks:ident $as_array:ident $as_flattened:ident $align_to:ident
    ) => {
        impl<T> [T] {
            #[inline]
            pub fn $get<I: SliceIndex<Self>>(&$($m)? self, index: I) -> Option<&$($m)? I::Output> {
                if index.is_inside(self) { Some(unsafe { self.$get_unchecked(index) }) } else { None }
            }
            #[inline]
            pub unsafe fn $get_unchecked<I: SliceIndex<Self>>(&$($m)? self, index: I) -> &$($m)? I::Output {
                unsafe { &$($m)? *index.locate(self as *const Self as *mut Self) }
            }

            #[inline]
            pub const fn $first(&$($m)? self) -> Option<&$($m)? T> {
                if let [first, ..] = self { Some(first) } else { None }
            }
            #[inline]
            pub const fn $last(&$($m)? self) -> Option<&$($m)? T> {
                if let [.., last] = self { Some(last) } else { None }
            }
            #[inline]
            pub const fn $split_first(&$($m)? self) -> Option<(&$($m)? T, &$($m)? [T])> {
                if let [first, rest @ ..] = self { Some((first, rest)) } else { None }
            }
            #[inline]
            pub const fn $split_last(&$($m)? self) -> Option<(&$($m)? T, &$($m)? [T])> {
                if let [rest @ .., last] = self { Some((last, rest)) } else { None }
            }

            #[inline]
            pub const unsafe fn $split_at_unchecked(&$($m)? self, mid: usize) -> (&$($m)? [T], &$($m)? [T]) {
                let (data, len) = (self.$as_ptr(), self.len());
                unsafe { ($raw(data, mid), $raw(data.add(mid), len - mid)) }
            }
            #[inline]
            pub const fn $split_at_checked(&$($m)? self, mid: usize) -> Option<(&$($m)? [T], &$($m)? [T])> {
                if mid <= self.len() { Some(unsafe { self.$split_at_unchecked(mid) }) } else { None }
            }
            #[inline]
            #[track_caller]
            pub const fn $split_at(&$($m)? self, mid: usize) -> (&$($m)? [T], &$($m)? [T]) {
                assert!(mid <= self.len(), "mid > len");
                unsafe { self.$split_at_unchecked(mid) }
            }

            #[inline]
            pub const fn $as_array<const N: usize>(&$($m)? self) -> Option<&$($m)? [T; N]> {
                if self.len() == N { self.$first_chunk() } else { None }
            }
            #[inline]
            pub const fn $first_chunk<const N: usize>(&$($m)? self) -> Option<&$($m)? [T; N]> {
                if self.len() < N { None } else { Some(unsafe { &$($m)? *self.$as_ptr().cast::<[T; N]>() }) }
            }
            #[inline]
            pub const fn $last_chunk<const N: usize>(&$($m)? self) -> Option<&$($m)? [T; N]> {
                if let Some((_, last)) = self.$split_last_chunk() { Some(last) } else { None }
            }
            #[inline]
            pub const fn $split_first_chunk<const N: usize>(&$($m)? self) -> Option<(&$($m)? [T; N], &$($m)? [T])> {
                let Some((head, tail)) = self.$split_at_checked(N) else { return None };
                Some((unsafe { &$($m)? *head.$as_ptr().cast::<[T; N]>() }, tail))
            }
            #[inline]
            pub const fn $split_last_chunk<const N: usize>(&$($m)? self) -> Option<(&$($m)? [T], &$($m)? [T; N])> {
                let Some(mid) = self.len().checked_sub(N) else { return None };
                let (head, tail) = unsafe { self.$split_at_unchecked(mid) };
                Some((head, unsafe { &$($m)? *tail.$as_ptr().cast::<[T; N]>() }))
            }
            #[inline]
            #[track_caller]
            pub const fn $as_chunks<const N: usize>(&$($m)? self) -> (&$($m)? [[T; N]], &$($m)? [T]) {
                assert!(N != 0, "chunk size must be non-zero");
                let count = self.len() / N;
                let (whole, rest) = unsafe { self.$split_at_unchecked(count * N) };
                (unsafe { $raw(whole.$as_ptr().cast(), count) }, rest)
            }
            #[inline]
            #[track_caller]
            pub const fn $as_rchunks<const N: usize>(&$($m)? self) -> (&$($m)? [T], &$($m)? [[T; N]]) {
                assert!(N != 0, "chunk size must be non-zero");
                let spare = self.len() % N;
                let (rest, whole) = unsafe { self.$split_at_unchecked(spare) };
                (rest, whole.$as_chunks().0)
            }

            pub unsafe fn $align_to<U>(&$($m)? self) -> (&$($m)? [T], &$($m)? [U], &$($m)? [T]) {
                let (narrow, wide) = (size_of::<T>(), size_of::<U>());
                let skipped = self.as_ptr().align_offset(align_of::<U>());
                if narrow == 0 || wide == 0 || skipped > self.len() {
                    return (self, &$($m)? [], &$($m)? []);
                }
                let (head, rest) = self.$split_at(skipped);
                let mut count = rest.len() * narrow / wide;
                while count * wide % narrow != 0 {
                    count -= 1;
                }
                let (middle, tail) = rest.$split_at(count * wide / narrow);
                (head, unsafe { $raw(middle.$as_ptr().cast(), count) }, tail)
            }
        }

        impl<T, const N: usize> [[T; N]] {
            #[inline]
            pub const fn $as_flattened(&$($m)? self) -> &$($m)? [T] {
                unsafe { $raw(self.$as_ptr().cast(), self.len() * N) }
            }
        }
    };
}
views! {
    [] from_raw_parts as_ptr get get_unchecked first last
    split_first split_last split_at split_at_checked split_at_unchecked
    first_chunk last_chunk split_first_chunk split_last_chunk
    as_chunks as_rchunks as_array as_flattened align_to
}
views! {
    [mut] from_raw_parts_mut as_mut_ptr get_mut get_unchecked_mut first_mut last_mut
    split_first_mut split_last_mut split_at_mut split_at_mut_checked split_at_mut_unchecked
    first_chunk_mut last_chunk_mut split_first_chunk_mut split_last_chunk_mut
    as_chunks_mut as_rchunks_mut as_mut_array as_flattened_mut align_to_mut
}

impl<T> [mem::MaybeUninit<T>] {
    #[inline] pub const unsafe fn assume_init_ref(&self) -> &[T] { unsafe { &*(self as *const Self as *const [T]) } }
    #[inline] pub const unsafe fn assume_init_mut(&mut self) -> &mut [T] { unsafe { &mut *(self as *mut Self as *mut [T]) } }
    #[inline] pub unsafe fn assume_init_drop(&mut self) { unsafe { ptr::drop_in_place(self.assume_init_mut()) } }
    #[track_caller] pub fn write_copy_of_slice(&mut self, source: &[T]) -> &mut [T] where T: Copy { self.write_clone_of_slice(source) }

    #[track_caller]
    pub fn write_clone_of_slice(&mut self, source: &[T]) -> &mut [T] where T: Clone {
        assert!(self.len() == source.len(), "destination and source slices have different lengths");
        for (slot, value) in self.iter_mut().zip(source) {
            slot.write(value.clone());
        }
        unsafe { self.assume_init_mut() }
    }
}

#[lacks(assume_init, new_uninit_slice, new_zeroed_slice)]
impl<T> [T] {
    #[inline] pub const unsafe fn as_chunks_unchecked<const N: usize>(&self) -> &[[T; N]] { self.as_chunks().0 }
    #[inline] pub const unsafe fn as_chunks_unchecked_mut<const N: usize>(&mut self) -> &mut [[T; N]] { self.as_chunks_mut().0 }

    #[inline]
    #[track_caller]
    pub fn array_windows<const N: usize>(&self) -> impl DoubleEndedIterator<Item = &[T; N]> + ExactSizeIterator + Clone {
        self.windows(N).map(|window| unsafe { &*window.as_ptr().cast() })
    }

    #[track_caller]
    pub fn element_offset(&self, element: &T) -> Option<usize> {
        assert!(size_of::<T>() != 0, "elements are zero-sized");
        let bytes = ptr::from_ref(element).addr().wrapping_sub(self.as_ptr().addr());
        (bytes % size_of::<T>() == 0 && bytes < size_of_val(self)).then_some(bytes / size_of::<T>())
    }

    #[inline] pub const fn len(&self) -> usize { intrinsics::slice_len(self) }
    #[inline] pub const fn is_empty(&self) -> bool { intrinsics::slice_len(self) == 0 }
    #[inline] pub const fn as_ptr(&self) -> *const T { self as *const [T] as *const T }
    #[inline] pub const fn as_mut_ptr(&mut self) -> *mut T { self as *mut [T] as *mut T }

    #[inline]
    pub const fn as_ptr_range(&self) -> Range<*const T> { self.as_ptr()..unsafe { self.as_ptr().add(self.len()) } }
    #[inline]
    pub const fn as_mut_ptr_range(&mut self) -> Range<*mut T> {
        let start = self.as_mut_ptr();
        start..unsafe { start.add(self.len()) }
    }

    #[inline]
    #[track_caller]
    pub const fn swap(&mut self, a: usize, b: usize) { unsafe { ptr::swap(&raw mut self[a], &raw mut self[b]) } }

    #[inline]
    pub const fn reverse(&mut self) {
        let (data, len) = (self.as_mut_ptr(), self.len());
        let mut i = 0;
        while i < len / 2 {
            unsafe { ptr::swap(data.add(i), data.add(len - 1 - i)) };
            i += 1;
        }
    }

    #[track_caller]
    pub const fn rotate_left(&mut self, mid: usize) {
        assert!(mid <= self.len());
        let (head, tail) = self.split_at_mut(mid);
        head.reverse();
        tail.reverse();
        self.reverse();
    }

    #[track_caller]
    pub const fn rotate_right(&mut self, k: usize) {
        assert!(k <= self.len());
        self.rotate_left(self.len() - k);
    }

    /// The last element gets `value` itself.
    #[inline]
    pub fn fill(&mut self, value: T) where T: Clone {
        let [rest @ .., last] = self else { return };
        for element in rest {
            element.clone_from(&value);
        }
        *last = value;
    }

    #[inline]
    pub fn fill_with<F: FnMut() -> T>(&mut self, mut make: F) {
        for element in self {
            *element = make();
        }
    }

    #[inline]
    #[track_caller]
    pub const fn copy_from_slice(&mut self, source: &[T]) where T: Copy {
        assert!(
            self.len() == source.len(),
            "copy_from_slice: source slice length ({}) does not match destination slice length ({})",
            source.len(),
            self.len(),
        );
        unsafe { ptr::copy_nonoverlapping(source.as_ptr(), self.as_mut_ptr(), source.len()) }
    }

    #[inline]
    #[track_caller]
    pub fn clone_from_slice(&mut self, source: &[T]) where T: Clone {
        assert!(self.len() == source.len(), "destination and source slices have different lengths");
        for (target, value) in self.iter_mut().zip(source) {
            target.clone_from(value);
        }
    }

    #[inline]
    #[track_caller]
    pub fn swap_with_slice(&mut self, other: &mut [T]) {
        assert!(self.len() == other.len(), "destination and source slices have different lengths");
        for (a, b) in self.iter_mut().zip(other) {
            mem::swap(a, b);
        }
    }

    #[inline]
    #[track_caller]
    pub fn copy_within<R: RangeBounds<usize>>(&mut self, source: R, target: usize) where T: Copy {
        let Range { start, end } = range(source, ..self.len());
        assert!(target <= self.len() - (end - start), "dest is out of bounds");
        let data = self.as_mut_ptr();
        unsafe { ptr::copy(data.add(start), data.add(target), end - start) }
    }
}

impl<T> Default for &[T] {
    fn default() -> Self { &[] }
}
impl<T> Default for &mut [T] {
    fn default() -> Self { &mut [] }
}
impl<T> AsRef<[T]> for [T] {
    #[inline] fn as_ref(&self) -> &[T] { self }
}
impl<T> AsMut<[T]> for [T] {
    #[inline] fn as_mut(&mut self) -> &mut [T] { self }
}
