//! Explicit duplication.

#[lang = "clone"]
pub trait Clone: Sized {
    fn clone(&self) -> Self;

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        *self = source.clone();
    }
}

mod derive {
    #[builtin_derive(Clone)]
    macro_rules! Clone { () => {} }
    pub use Clone;
}
pub use derive::Clone;
