//! The heap, which is the C library's.
#![incomplete]

pub use core::alloc::{Layout, LayoutErr, LayoutError};

unsafe extern "C" {
    fn malloc(size: usize) -> *mut u8;
    fn posix_memalign(memory: *mut *mut u8, align: usize, size: usize) -> i32;
    #[link_name = "realloc"]
    fn c_realloc(memory: *mut u8, size: usize) -> *mut u8;
    fn free(memory: *mut u8);
    fn abort() -> !;
}

const MALLOC_ALIGN: usize = 16;

unsafe fn try_allocate(size: usize, align: usize) -> *mut u8 {
    if align <= MALLOC_ALIGN {
        return unsafe { malloc(size) };
    }
    let mut memory = 0 as *mut u8;
    unsafe { posix_memalign(&raw mut memory, align, size) };
    memory
}

pub unsafe fn alloc(layout: Layout) -> *mut u8 { unsafe { try_allocate(layout.size(), layout.align()) } }
pub unsafe fn dealloc(memory: *mut u8, _: Layout) { unsafe { free(memory) } }

pub unsafe fn alloc_zeroed(layout: Layout) -> *mut u8 {
    let memory = unsafe { alloc(layout) };
    if !memory.is_null() {
        unsafe { memory.write_bytes(0, layout.size()) };
    }
    memory
}

pub unsafe fn realloc(memory: *mut u8, layout: Layout, size: usize) -> *mut u8 { unsafe { try_resize(memory, layout.size(), size, layout.align()) } }

unsafe fn try_resize(memory: *mut u8, old_size: usize, size: usize, align: usize) -> *mut u8 {
    unsafe {
        if align <= MALLOC_ALIGN {
            return c_realloc(memory, size);
        }
        let moved = try_allocate(size, align);
        if !moved.is_null() {
            memory.copy_to_nonoverlapping(moved, if size < old_size { size } else { old_size });
            free(memory);
        }
        moved
    }
}

pub fn handle_alloc_error(layout: Layout) -> ! { exhausted(layout.size()) }

fn exhausted(size: usize) -> ! {
    let _ = core::fmt::print(2, format_args!("memory allocation of {size} bytes failed\n"));
    unsafe { abort() }
}

// A container's memory of no size is never allocated: its address is its alignment.

#[precompiled]
pub(crate) unsafe fn resize(memory: *mut u8, old_size: usize, size: usize, align: usize) -> *mut u8 {
    if size == 0 {
        unsafe { release(memory, old_size) };
        return align as *mut u8;
    }
    let moved = unsafe { if old_size == 0 { try_allocate(size, align) } else { try_resize(memory, old_size, size, align) } };
    if moved.is_null() { exhausted(size) } else { moved }
}

pub(crate) fn acquire(size: usize, align: usize) -> *mut u8 { unsafe { resize(0 as *mut u8, 0, size, align) } }

pub(crate) unsafe fn release(memory: *mut u8, size: usize) {
    if size != 0 {
        unsafe { free(memory) }
    }
}
