//! Formatting of text, pointers, sequences and other built-in types.

use super::*;
use crate::marker::PhantomData;

#[precompiled]
fn write_escaped(f: &mut Formatter<'_>, text: &str, quote: char) -> Result {
    f.write_char(quote)?;
    for c in text.chars() {
        match c {
            '\0' => f.write_str("\\0"),
            '\t' => f.write_str("\\t"),
            '\n' => f.write_str("\\n"),
            '\r' => f.write_str("\\r"),
            _ if c == '\\' || c == quote => write!(f, "\\{}", c),
            _ if !crate::unicode::is_shown_plainly(c) => write!(f, "\\u{{{:x}}}", c as u32),
            _ => f.write_char(c),
        }?;
    }
    f.write_char(quote)
}

#[precompiled]
fn write_address(f: &mut Formatter<'_>, address: usize) -> Result {
    let spec = f.spec;
    if spec.alternate {
        f.spec.zero = true;
        f.spec.width = spec.width.or(Some(18));
    }
    f.spec.alternate = true;
    let result = LowerHex::fmt(&address, f);
    f.spec = spec;
    result
}

macro_rules! formats {
    ($([$($generics:tt)*] $Style:ident for $t:ty, |$value:ident, $f:ident| $body:expr;)*) => { $(
        impl<$($generics)*> $Style for $t {
            fn fmt(&self, $f: &mut Formatter<'_>) -> Result { let $value = self; $body }
        }
    )* };
}
formats! {
    [] Display for str, |text, f| f.pad(text);
    [] Debug for str, |text, f| write_escaped(f, text, '"');
    [] Display for char, |c, f| f.pad(c.encode_utf8(&mut [0; 4]));
    [] Debug for char, |c, f| write_escaped(f, c.encode_utf8(&mut [0; 4]), '\'');
    [] Display for bool, |flag, f| f.pad(if *flag { "true" } else { "false" });
    [] Debug for bool, |flag, f| Display::fmt(flag, f);
    [] Debug for (), |_unit, f| f.pad("()");
    [] Debug for !, |never, _f| *never;
    [] Display for crate::convert::Infallible, |never, _f| match *never {};
    [] Display for Error, |_error, f| f.pad("an error occurred when formatting an argument");
    [T: Debug] Debug for [T], |items, f| f.debug_list().entries(items).finish();
    [T: Debug, const N: usize] Debug for [T; N], |items, f| f.debug_list().entries(items).finish();
    [T: ?Sized] Debug for PhantomData<T>, |_marker, f| write!(f, "PhantomData<{}>", crate::any::type_name::<T>());
    [T: ?Sized] Pointer for *const T, |pointer, f| write_address(f, pointer.addr());
    [T: ?Sized] Pointer for *mut T, |pointer, f| write_address(f, pointer.addr());
    [T: ?Sized] Debug for *const T, |pointer, f| write_address(f, pointer.addr());
    [T: ?Sized] Debug for *mut T, |pointer, f| write_address(f, pointer.addr());
    [T: ?Sized] Pointer for &T, |value, f| write_address(f, (&raw const **value).addr());
    [T: ?Sized] Pointer for &mut T, |value, f| write_address(f, (&raw const **value).addr());
}

macro_rules! through_references {
    ($($Style:ident)*) => { formats! { $(
        [T: $Style + ?Sized] $Style for &T, |value, f| <T as $Style>::fmt(&**value, f);
        [T: $Style + ?Sized] $Style for &mut T, |value, f| <T as $Style>::fmt(&**value, f);
    )* } };
}
through_references!(Display Debug LowerHex UpperHex Octal Binary LowerExp UpperExp);
