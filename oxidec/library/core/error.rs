//! The trait of values that describe a failure.

use crate::any::{TypeId, downcasts};
use crate::fmt::{Debug, Display};

pub trait Error: Debug + Display {
    fn source(&self) -> Option<&(dyn Error + 'static)> { None }
    fn description(&self) -> &str { "description() is deprecated; use Display" }
    fn cause(&self) -> Option<&dyn Error> { self.source() }

    #[doc(hidden)]
    fn concrete_type(&self) -> TypeId where Self: 'static { TypeId::of::<Self>() }
}

downcasts!(Error concrete_type: dyn Error, dyn Error + Send, dyn Error + Send + Sync);

impl<E: Error + ?Sized> Error for &E {
    fn source(&self) -> Option<&(dyn Error + 'static)> { E::source(*self) }
}

impl Error for crate::convert::Infallible {}
impl Error for crate::fmt::Error {}

/// An error that is described by a fixed text.
macro_rules! described {
    ($($Error:ty, |$error:pat_param| $text:expr;)*) => { $(
        impl $crate::fmt::Display for $Error {
            fn fmt(&self, f: &mut $crate::fmt::Formatter<'_>) -> $crate::fmt::Result { let $error = self; f.pad($text) }
        }
        impl $crate::error::Error for $Error {}
    )* };
}
pub(crate) use described;
