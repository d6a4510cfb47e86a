//! Explicit duplication.

#[lang = "clone"]
pub trait Clone: Sized {
    fn clone(&self) -> Self;

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        *self = source.clone();
    }
}

/// How `derive(Clone)` requires it of a field that it merely copies.
fn assert_is_clone<T: Clone>(_: &T) {}

mod derive {
    #[builtin_derive(Clone)]
    macro_rules! Clone { () => {} }
}
pub use derive::Clone;
