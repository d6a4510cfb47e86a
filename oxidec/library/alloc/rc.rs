//! Shared ownership within a thread.
#![incomplete]
#![host_only = "the heap (`Rc`) on a device"]

crate::counted::counted_pointer!(Rc);

impl<T: ?Sized> !Send for Rc<T> {}
impl<T: ?Sized> !Sync for Rc<T> {}
