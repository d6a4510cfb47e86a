//! Bytes as ASCII text.

#[lacks(escape_ascii, utf8_chunks)]
impl [u8] {
    pub const fn is_ascii(mut self: &Self) -> bool {
        while let [0..=0x7F, rest @ ..] = self {
            self = rest;
        }
        self.is_empty()
    }
    pub const fn eq_ignore_ascii_case(mut self: &Self, mut other: &[u8]) -> bool {
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (self, other) && a.eq_ignore_ascii_case(b) {
            (self, other) = (after_a, after_b);
        }
        self.is_empty() && other.is_empty()
    }
    pub const fn make_ascii_lowercase(mut self: &mut Self) {
        while let [first, rest @ ..] = self {
            first.make_ascii_lowercase();
            self = rest;
        }
    }
    pub const fn make_ascii_uppercase(mut self: &mut Self) {
        while let [first, rest @ ..] = self {
            first.make_ascii_uppercase();
            self = rest;
        }
    }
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
