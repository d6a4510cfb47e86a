//! Formatting. It writes through trait objects, so it runs on the host and never in a kernel.
#![incomplete]

mod builders;
mod float;
mod formatter;
mod impls;
mod integer;
mod iterators;
mod print;
pub mod rt;

pub use builders::{DebugList, DebugMap, DebugSet, DebugStruct, DebugTuple};
pub use formatter::{Alignment, Formatter};
pub use print::print;
pub use rt::{Arguments, write};

pub(crate) mod derive {
    #[builtin_derive(Debug)]
    macro_rules! Debug { () => {} }
}
pub use derive::Debug;

pub type Result = crate::result::Result<(), Error>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Error;

pub trait Write {
    fn write_str(&mut self, text: &str) -> Result;

    fn write_char(&mut self, c: char) -> Result { self.write_str(c.encode_utf8(&mut [0; 4])) }

    fn write_fmt(mut self: &mut Self, arguments: Arguments<'_>) -> Result { write(&mut self, arguments) }
}

impl<W: Write + ?Sized> Write for &mut W {
    fn write_str(&mut self, text: &str) -> Result { W::write_str(&mut **self, text) }
    fn write_char(&mut self, c: char) -> Result { W::write_char(&mut **self, c) }
    fn write_fmt(&mut self, arguments: Arguments<'_>) -> Result { W::write_fmt(&mut **self, arguments) }
}

#[diagnostic::on_unimplemented(message = "`{Self}` doesn't implement `Debug`", note = "add `#[derive(Debug)]` to `{Self}`")]
pub trait Debug {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result;
}

#[diagnostic::on_unimplemented(message = "`{Self}` doesn't implement `std::fmt::Display`", note = "`{{:?}}` may work instead")]
pub trait Display {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result;
}

macro_rules! styles {
    ($($Style:ident)*) => { $(
        pub trait $Style {
            fn fmt(&self, f: &mut Formatter<'_>) -> Result;
        }
    )* };
}
styles!(LowerHex UpperHex Octal Binary LowerExp UpperExp Pointer);
