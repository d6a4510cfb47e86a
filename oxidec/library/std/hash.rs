//! Hashing, with the function that hash maps use.
#![incomplete]

pub use core::hash::*;

/// SipHash-1-3 with a key of zero.
#[derive(Clone, Debug)]
pub struct DefaultHasher {
    state: [u64; 4],
    /// The bytes after the last whole word.
    tail: u64,
    len: u64,
}

impl DefaultHasher {
    pub const fn new() -> DefaultHasher {
        let state = [0x736f6d6570736575, 0x646f72616e646f6d, 0x6c7967656e657261, 0x7465646279746573];
        DefaultHasher { state, tail: 0, len: 0 }
    }

    fn round(&mut self) {
        let [mut a, mut b, mut c, mut d] = self.state;
        (a, c) = (a.wrapping_add(b), c.wrapping_add(d));
        (b, d) = (b.rotate_left(13) ^ a, d.rotate_left(16) ^ c);
        (a, c) = (a.rotate_left(32).wrapping_add(d), c.wrapping_add(b));
        self.state = [a, b.rotate_left(17) ^ c, c.rotate_left(32), d.rotate_left(21) ^ a];
    }

    fn absorb(&mut self, word: u64) {
        self.state[3] ^= word;
        self.round();
        self.state[0] ^= word;
    }
}

impl Default for DefaultHasher {
    fn default() -> DefaultHasher { Self::new() }
}

impl Hasher for DefaultHasher {
    #[precompiled]
    fn write(&mut self, bytes: &[u8]) {
        for byte in bytes {
            self.tail |= (*byte as u64) << (self.len % 8 * 8);
            self.len += 1;
            if self.len % 8 == 0 {
                self.absorb(self.tail);
                self.tail = 0;
            }
        }
    }

    #[precompiled]
    fn finish(&self) -> u64 {
        let mut last = DefaultHasher { ..*self };
        last.absorb(self.tail | self.len << 56);
        last.state[2] ^= 0xFF;
        for _ in 0..3 {
            last.round();
        }
        last.state[0] ^ last.state[1] ^ last.state[2] ^ last.state[3]
    }
}

/// Each has a key of its own, but the keys are counted out, so that a program's output repeats.
#[derive(Clone, Debug)]
pub struct RandomState(u64);

impl RandomState {
    pub fn new() -> RandomState {
        static mut MADE: u64 = 0;
        // A host program has one thread.
        unsafe { MADE += 1; RandomState(MADE) }
    }
}

impl Default for RandomState {
    fn default() -> RandomState { RandomState::new() }
}

impl BuildHasher for RandomState {
    type Hasher = DefaultHasher;
    fn build_hasher(&self) -> DefaultHasher {
        let mut hasher = DefaultHasher::new();
        hasher.write_u64(self.0);
        hasher
    }
}
