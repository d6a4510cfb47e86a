//! Sorting in place, with no recursion and no scratch memory, so that it suits a kernel.

use crate::cmp::Ordering;

/// Up to this length insertion is fastest, and leaves equal elements as rustc's library does.
const SHORT: usize = 20;

fn insertion_sort<T>(items: &mut [T], is_less: &mut impl FnMut(&T, &T) -> bool) {
    for sorted in 1..items.len() {
        let mut at = sorted;
        while at > 0 && is_less(&items[at], &items[at - 1]) {
            items.swap(at, at - 1);
            at -= 1;
        }
    }
}

fn sift_down<T>(heap: &mut [T], mut parent: usize, is_less: &mut impl FnMut(&T, &T) -> bool) {
    while 2 * parent + 1 < heap.len() {
        let left = 2 * parent + 1;
        let child = if left + 1 < heap.len() && is_less(&heap[left], &heap[left + 1]) { left + 1 } else { left };
        if !is_less(&heap[parent], &heap[child]) {
            return;
        }
        heap.swap(parent, child);
        parent = child;
    }
}

fn sort<T>(items: &mut [T], mut is_less: impl FnMut(&T, &T) -> bool) {
    if items.len() <= SHORT {
        return insertion_sort(items, &mut is_less);
    }
    for parent in (0..items.len() / 2).rev() {
        sift_down(items, parent, &mut is_less);
    }
    for last in (1..items.len()).rev() {
        items.swap(0, last);
        sift_down(&mut items[..last], 0, &mut is_less);
    }
}

impl<T> [T] {
    #[inline]
    pub fn sort_unstable(&mut self) where T: Ord { sort(self, |a, b| *a < *b) }

    #[inline]
    pub fn sort_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, mut compare: F) {
        sort(self, |a, b| compare(a, b).is_lt())
    }

    #[inline]
    pub fn sort_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, mut key: F) {
        sort(self, |a, b| key(a) < key(b))
    }

    #[track_caller]
    pub fn select_nth_unstable(&mut self, index: usize) -> (&mut [T], &mut T, &mut [T]) where T: Ord {
        self.select_nth_unstable_by(index, |a, b| T::cmp(a, b))
    }

    #[track_caller]
    pub fn select_nth_unstable_by_key<K: Ord, F: FnMut(&T) -> K>(&mut self, index: usize, mut key: F) -> (&mut [T], &mut T, &mut [T]) {
        self.select_nth_unstable_by(index, |a, b| K::cmp(&key(a), &key(b)))
    }

    #[track_caller]
    pub fn select_nth_unstable_by<F: FnMut(&T, &T) -> Ordering>(&mut self, index: usize, compare: F) -> (&mut [T], &mut T, &mut [T]) {
        assert!(index < self.len(), "partition_at_index index {} greater than length of slice {}", index, self.len());
        self.sort_unstable_by(compare);
        let (before, rest) = self.split_at_mut(index);
        let (nth, after) = rest.split_at_mut(1);
        (before, &mut nth[0], after)
    }
}
