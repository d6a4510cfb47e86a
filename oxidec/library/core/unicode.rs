//! The properties and cases of characters. Beyond ASCII they come from Python's tables.
#![host_only = "Unicode's tables on a device"]

use crate::fmt::{self, Write};

unsafe extern "C" {
    safe fn oxidec_has_property(code: u32, property: u32) -> u32;
    safe fn oxidec_changed_case(code: u32, is_upper: u32, position: u32) -> u32;
}

enum Property { Alphabetic, Lowercase, Uppercase, Numeric, ShownPlainly }

fn has(c: char, property: Property) -> bool { oxidec_has_property(c as u32, property as u32) != 0 }

pub(crate) fn is_shown_plainly(c: char) -> bool { if c.is_ascii() { !c.is_ascii_control() } else { has(c, Property::ShownPlainly) } }

impl char {
    pub fn is_alphabetic(self) -> bool { if self.is_ascii() { self.is_ascii_alphabetic() } else { has(self, Property::Alphabetic) } }
    pub fn is_lowercase(self) -> bool { if self.is_ascii() { self.is_ascii_lowercase() } else { has(self, Property::Lowercase) } }
    pub fn is_uppercase(self) -> bool { if self.is_ascii() { self.is_ascii_uppercase() } else { has(self, Property::Uppercase) } }
    pub fn is_numeric(self) -> bool { if self.is_ascii() { self.is_ascii_digit() } else { has(self, Property::Numeric) } }
    pub fn is_alphanumeric(self) -> bool { self.is_alphabetic() || self.is_numeric() }
    pub fn to_lowercase(self) -> ToLowercase { ToLowercase { source: self, position: 0 } }
    pub fn to_uppercase(self) -> ToUppercase { ToUppercase { source: self, position: 0 } }
}

macro_rules! cases {
    ($($Case:ident $ascii:ident $is_upper:literal;)*) => { $(
        #[derive(Clone, Debug)]
        pub struct $Case {
            source: char,
            position: u32,
        }

        impl Iterator for $Case {
            type Item = char;
            fn next(&mut self) -> Option<char> {
                self.position += 1;
                if self.source.is_ascii() {
                    return if self.position == 1 { Some(self.source.$ascii()) } else { None };
                }
                char::from_u32(oxidec_changed_case(self.source as u32, $is_upper, self.position - 1))
            }
        }

        impl fmt::Display for $Case {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result { self.clone().try_for_each(|c| f.write_char(c)) }
        }
    )* };
}
cases!(ToLowercase to_ascii_lowercase 0; ToUppercase to_ascii_uppercase 1;);
