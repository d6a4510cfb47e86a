// Destructors run in rustc's order for temporaries, partial moves, assignments and early exits.

use core::cell::Cell;

struct Note<'a>(&'a Cell<u64>, u64);

impl Drop for Note<'_> {
    fn drop(&mut self) {
        self.0.set(mix(self.0.get(), self.1));
    }
}

impl Note<'_> {
    fn is_odd(&self) -> bool {
        self.0.get() & 1 == 1
    }
}

fn early(log: &Cell<u64>, x: u64) -> Option<u64> {
    let _kept = Note(log, 1);
    let _ = Note(log, 2);
    let built = (Note(log, 3), (x & 1 == 0).then_some(4)?, Note(log, 5));
    let [first, .., last] = [Note(log, 6), Note(log, 7), Note(log, 8)];
    if x & 2 == 0 {
        drop(last);
        drop(built.0);
    }
    let Some(_inner) = (x & 4 == 0).then(|| Note(log, 9)) else {
        return Some(first.1);
    };
    Some(built.1)
}

fn parameters(_: Note, (_, _b): (Note, Note), _c: Note) {}

pub fn eval(x: u64) -> u64 {
    let log = &Cell::new(x);
    let result = early(log, x).unwrap_or(77);
    parameters(Note(log, 10), (Note(log, 11), Note(log, 12)), Note(log, 13));
    let mut slot;
    for round in 0..x % 4 {
        slot = Note(log, 20 + round);
        if slot.is_odd() {
            drop(slot);
            continue;
        }
        let _other = Note(log, 30);
        if Note(log, 31).is_odd() || Note(log, 32).is_odd() {
            break;
        }
    }
    match Note(log, 40).is_odd() {
        true if Note(log, 41).is_odd() => log.set(log.get() ^ 5),
        _ => log.set(!log.get()),
    }
    let pair = (Note(log, 50), Note(log, 51));
    let eat = move || drop(pair.1);
    if x & 8 == 0 {
        eat();
    }
    let mut items = [60, 61, 62, 63].map(|n| Note(log, n)).into_iter();
    items.nth(x as usize % 3);
    items.next_back();
    drop(items);
    let mut both = (Note(log, 70), Note(log, 71));
    (both.1, _) = (Note(log, 72), Note(log, 73));
    both = (both.1, Note(log, 74));
    mix(log.get(), result + both.0.1)
}

fn mix(h: u64, v: u64) -> u64 {
    (h.rotate_left(23) ^ v)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15)
        .wrapping_add(1)
}
