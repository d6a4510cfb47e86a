// Each case appends digits to a trace, mostly by dropping values that carry them.
#![allow(warnings)]
use core::cell::Cell;

pub struct Trace(Cell<u128>);

pub struct D<'a>(&'a Trace, u8);

impl Trace {
    fn note(&self, digit: u8) -> u8 {
        self.0.set(self.0.get() * 10 + digit as u128);
        digit
    }

    fn d(&self, digit: u8) -> D<'_> {
        D(self, digit)
    }

    fn yes(&self, digit: u8) -> bool {
        self.note(digit) < 10
    }

    fn no(&self, digit: u8) -> bool {
        !self.yes(digit)
    }
}

impl D<'_> {
    fn id(&self) -> u8 {
        self.1
    }

    fn some(&self) -> Option<u8> {
        Some(self.1)
    }

    fn none(&self) -> Option<u8> {
        None
    }
}

impl Drop for D<'_> {
    fn drop(&mut self) {
        self.0.note(self.1);
    }
}

fn eat<T>(_: T) {}

fn opaque<T>(value: T) -> T {
    value
}

fn run(case: fn(&Trace)) -> u128 {
    let trace = Trace(Cell::new(0));
    case(&trace);
    trace.0.get()
}
