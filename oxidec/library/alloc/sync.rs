//! Shared ownership that the type system lets cross threads.
#![incomplete]
#![host_only = "the heap (`Arc`) on a device"]

use core::error::Error;

crate::counted::counted_pointer!(Arc);

unsafe impl<T: ?Sized + Send + Sync> Send for Arc<T> {}
unsafe impl<T: ?Sized + Send + Sync> Sync for Arc<T> {}
unsafe impl<T: ?Sized + Send + Sync> Send for Weak<T> {}
unsafe impl<T: ?Sized + Send + Sync> Sync for Weak<T> {}

impl<E: Error + ?Sized> Error for Arc<E> {
    fn source(&self) -> Option<&(dyn Error + 'static)> { E::source(self) }
}
