use core::cell::Cell;

struct Log(Cell<u64>);
#[derive(Clone)]
struct D<'a>(&'a Log, u64);
impl Drop for D<'_> {
    fn drop(&mut self) { self.0.0.set(self.0.0.get() * 1_000_003 + self.1) }
}

enum E<'a> { None, One(D<'a>), Two(u8, D<'a>, D<'a>), Many([D<'a>; 12]) }
#[repr(packed)]
struct Packed<'a>(u8, D<'a>);
struct Outer<'a>(D<'a>, E<'a>);
impl Drop for Outer<'_> { fn drop(&mut self) { self.0.1 += 100 } }

fn once(f: impl FnOnce(u64) -> u64) -> u64 { f(2) }
fn maybe_move<T>(value: Option<(T, T)>, x: u64) {
    let late;
    if x & 64 != 0 {
        late = value;
        if let Some((first, _)) = late { drop(first) }
    }
}

pub fn eval(x: u64) -> u64 {
    let log = Log(Cell::new(0));
    let d = |n| D(&log, n);
    {
        let e = match x % 4 {
            0 => E::None,
            1 => E::One(d(1)),
            2 => E::Two(0, d(2), d(3)),
            _ => E::Many(core::array::from_fn(|i| d(i as u64))),
        };
        let _outer = Outer(d(4), e);
        let _packed = Packed(1, d(5));
        let pair = (d(6), [d(7), d(8)]);
        let _copy = pair.clone();
        let captured = d(9);
        let by_reference = move |n| captured.1 + n;
        once(by_reference.clone());
        enum Only<T> { Pair(T, T) }
        let only = Only::Pair(d(19), d(20));
        drop(|| { let Only::Pair(_, _taken) = only; });
        let [first, ..] = [d(10), d(11), d(12)];
        if x & 8 != 0 { drop(first) }
        let mut slice = core::mem::ManuallyDrop::new([d(13), d(14), d(15)]);
        unsafe { core::ptr::drop_in_place(&mut slice[(x >> 4 & 1) as usize..]) };
        maybe_move(Some((d(16), d(17))), x);
        maybe_move(Some((x, x)), x);
        let dropper: unsafe fn(*mut D<'_>) = |p| unsafe { core::ptr::drop_in_place(p) };
        unsafe { dropper(&mut *core::mem::ManuallyDrop::new(d(18))) };
    }
    log.0.get() ^ x
}
