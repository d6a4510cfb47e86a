//! What a program with one thread can ask about threads.
#![incomplete]

use crate::cell::{Cell, RefCell};
use crate::num::NonZero;
use crate::sync::LazyLock;
use crate::time::Duration;
use crate::{io, sys};

#[unsupported = "threads in host code"] pub fn spawn() {}
#[unsupported = "threads in host code"] pub fn scope() {}

pub fn sleep(span: Duration) { let _ = sys::tell("sleep", &[&sys::word(span.as_nanos() as i128)]); }
pub fn yield_now() {}

/// Nothing runs after a panic.
pub fn panicking() -> bool { false }

pub fn available_parallelism() -> io::Result<NonZero<usize>> {
    Ok(NonZero::new(sys::number(&sys::ask("cores", &[])?[0]) as usize).unwrap_or(NonZero::<usize>::MIN))
}

pub struct LocalKey<T>(LazyLock<T>);

unsafe impl<T> Sync for LocalKey<T> {}

#[lacks(try_with)]
impl<T> LocalKey<T> {
    #[doc(hidden)] pub const fn new(make: fn() -> T) -> Self { Self(LazyLock::new(make)) }
    pub fn with<F: FnOnce(&T) -> R, R>(&'static self, f: F) -> R { f(&self.0) }
}

impl<T> LocalKey<Cell<T>> {
    pub fn get(&'static self) -> T where T: Copy { self.0.get() }
    pub fn set(&'static self, value: T) { self.0.set(value) }
    pub fn take(&'static self) -> T where T: Default { self.0.take() }
    pub fn replace(&'static self, value: T) -> T { self.0.replace(value) }
}

impl<T> LocalKey<RefCell<T>> {
    pub fn with_borrow<F: FnOnce(&T) -> R, R>(&'static self, f: F) -> R { f(&self.0.borrow()) }
    pub fn with_borrow_mut<F: FnOnce(&mut T) -> R, R>(&'static self, f: F) -> R { f(&mut self.0.borrow_mut()) }
    pub fn set(&'static self, value: T) { self.0.replace(value); }
    pub fn take(&'static self) -> T where T: Default { self.0.take() }
    pub fn replace(&'static self, value: T) -> T { self.0.replace(value) }
}
