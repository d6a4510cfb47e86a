//! Bytes as ASCII text.

#[lacks(escape_ascii, utf8_chunks)]
impl [u8] {
    pub const fn is_ascii(mut self: &Self) -> bool {
        while let [0..=0x7F, rest @ ..] = self {
            self = rest;
        }
        self.is_empty()
    }
    pub fn eq_ignore_ascii_case(&self, other: &[u8]) -> bool {
        self.len() == other.len() && self.iter().zip(other).all(|(a, b)| a.eq_ignore_ascii_case(b))
    }
    pub fn make_ascii_lowercase(&mut self) { self.iter_mut().for_each(u8::make_ascii_lowercase) }
    pub fn make_ascii_uppercase(&mut self) { self.iter_mut().for_each(u8::make_ascii_uppercase) }
    pub const fn trim_ascii(&self) -> &[u8] { self.trim_ascii_start().trim_ascii_end() }
    pub const fn trim_ascii_start(mut self: &Self) -> &[u8] {
        while let [first, rest @ ..] = self && first.is_ascii_whitespace() {
            self = rest;
        }
        self
    }
    pub const fn trim_ascii_end(mut self: &Self) -> &[u8] {
        while let [rest @ .., last] = self && last.is_ascii_whitespace() {
            self = rest;
        }
        self
    }
}
