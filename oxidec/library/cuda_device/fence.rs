//! Fences, which order one thread's accesses as the threads of a block, device or system see them.

use core::sync::atomic::{scoped, Ordering::SeqCst};

#[inline(always)] pub fn threadfence_block() { scoped::fence::<{ scoped::BLOCK }>(SeqCst) }
#[inline(always)] pub fn threadfence() { scoped::fence::<{ scoped::DEVICE }>(SeqCst) }
#[inline(always)] pub fn threadfence_system() { scoped::fence::<{ scoped::SYSTEM }>(SeqCst) }
