//! The one way out of a host program: a request, by name, to the Python runtime.
//!
//! The other side is `oxidec/runtime/bridge`. Nothing here is upstream's interface; it is public
//! for generated code and for the other library crates.

use crate::error::DriverError;

const NUMBER: u64 = 0;
const TEXT: u64 = 1;
const BYTES: u64 = 2;
const OBJECT: u64 = 3;
const LIST: u64 = 4;
const SLICE: u64 = 5;

/// One argument of a request. What it points to must live until the request returns.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Word { kind: u64, value: u64, length: u64 }

pub fn number(value: u64) -> Word { Word { kind: NUMBER, value, length: 0 } }
pub fn text(text: &str) -> Word { Word { kind: TEXT, value: text.as_ptr() as u64, length: text.len() as u64 } }
pub fn list(words: &[Word]) -> Word { Word { kind: LIST, value: words.as_ptr() as u64, length: words.len() as u64 } }
pub fn bytes<T: ?Sized>(value: &T) -> Word {
    Word { kind: BYTES, value: value as *const T as *const u8 as u64, length: size_of_val(value) as u64 }
}
/// A kernel's slice: a device address, and a count of elements.
pub fn slice(address: u64, count: usize) -> Word { Word { kind: SLICE, value: address, length: count as u64 } }

/// Words for a later request, with a copy of the bytes that they point to.
pub struct OwnedWords { words: Vec<Word>, copies: Vec<Vec<u8>> }

impl OwnedWords {
    pub fn new(words: &[Word]) -> Self {
        let mut owned = Self { words: words.to_vec(), copies: Vec::new() };
        for word in owned.words.iter_mut().filter(|word| word.kind == BYTES) {
            let copy = unsafe { core::slice::from_raw_parts(word.value as *const u8, word.length as usize) }.to_vec();
            word.value = copy.as_ptr() as u64;
            owned.copies.push(copy);
        }
        owned
    }

    pub fn words(&self) -> &[Word] { &self.words }
}

/// Keeps an object of the runtime's alive.
pub struct Handle(u64);

impl Handle {
    pub fn word(&self) -> Word { Word { kind: OBJECT, value: self.0, length: 0 } }
}

impl Drop for Handle {
    fn drop(&mut self) { let _ = request("release", &[number(self.0)]); }
}

/// The results of a request, in order. A text takes two places, and lasts as long as the program.
pub struct Reply([u64; 16]);

impl Reply {
    pub fn number(&self, place: usize) -> u64 { self.0[place % 16] }
    /// Take each handle once.
    pub fn handle(&self, place: usize) -> Handle { Handle(self.number(place)) }
    pub fn text(&self, place: usize) -> &'static str {
        let (start, length) = (self.number(place) as *const u8, self.number(place + 1) as usize);
        unsafe { core::str::from_utf8_unchecked(core::slice::from_raw_parts(start, length)) }
    }
}

unsafe extern "C" {
    fn oxidec_request(name: *const Word, arguments: *const Word, reply: *mut Reply) -> u32;
}

/// Gives a `CUresult`. After a failure, the reply describes it.
#[precompiled]
pub fn send(name: &str, arguments: &[Word], reply: &mut Reply) -> u32 {
    unsafe { oxidec_request(&text(name), &list(arguments), reply) }
}

pub fn empty_reply() -> Reply { Reply([0; 16]) }

#[precompiled]
pub fn request(name: &str, arguments: &[Word]) -> Result<Reply, DriverError> {
    let mut reply = empty_reply();
    match send(name, arguments, &mut reply) {
        0 => Ok(reply),
        status => Err(DriverError(status)),
    }
}

/// A request that has no results.
#[precompiled]
pub fn command(name: &str, arguments: &[Word]) -> Result<(), DriverError> {
    match send(name, arguments, &mut empty_reply()) {
        0 => Ok(()),
        status => Err(DriverError(status)),
    }
}

/// A request that has one number as its result.
#[precompiled]
pub fn query(name: &str, arguments: &[Word]) -> Result<u64, DriverError> {
    Ok(request(name, arguments)?.number(0))
}
