use core::ops::{Deref, DerefMut};

struct Wrapper([u8; 4]);
impl Deref for Wrapper {
    type Target = [u8; 4];
    fn deref(&self) -> &[u8; 4] { &self.0 }
}
impl DerefMut for Wrapper {
    fn deref_mut(&mut self) -> &mut [u8; 4] { &mut self.0 }
}
struct Tail<T: ?Sized>(u8, T);
trait Shape { fn area(&self) -> u32; }
impl Shape for u32 { fn area(&self) -> u32 { *self } }
fn one(x: u8) -> u8 { x }
fn two(x: u8) -> u8 { x + x }
unsafe fn three(x: u8) -> u8 { x }

fn pointers(m: &mut [u8; 4], w: &mut Wrapper, p: *mut [u8; 4]) {
    let _: &[u8] = m;
    let _: *const [u8] = m;
    let _: *mut [u8; 4] = m;
    let _: *const [u8] = p;
    let _: &mut [u8; 4] = w;
    let _: &[u8; 4] = &&&w;
    let _: &Tail<[u8]> = &Tail(0, [1, 2]);
    let _: &dyn Shape = &7;
    let _: (&[u8], u8) = (&[1], 2);
    let _: [&[u8]; 2] = [&[1], &[1, 2]];
    let _: Option<&[u8]> = Some(&[1, 2]);
    let _: &[&[u8]] = &[&[1], &[]];
    let _: &[u8] = &{ [1, 2] };
    let _: &[u8] = b"ab";
}

fn least_upper_bounds(c: bool, m: &mut u8, s: &u8, xs: &[u8]) {
    let _ = if c { one } else { two };
    let _ = [one, two, |x| x];
    let _ = match 1 { 0 => return, 1 => one, _ => two };
    let _ = if c { &mut *m } else { s };
    let _ = if c { &[1, 2] } else { xs };
    let _: unsafe fn(u8) -> u8 = if c { one } else { three };
}

fn never(c: bool) -> u32 {
    let a: u8 = return 1;
    let b = if c { panic!() } else { 2u16 };
    let _: [u8; 2] = [loop {}, 1];
    let _ = match c { true => return 2, false => return 3 };
    one(return 4);
}

fn refused(s: &u8, p: *const u8, w: &Wrapper, k: u8, c: bool) {
    let _: &mut u8 = s; //~ ERROR E0308
    let _: *mut u8 = s; //~ ERROR E0308
    let _: &u8 = p; //~ ERROR E0308
    let _: &[u8] = w; //~ ERROR E0308
    let _: fn(u8) -> u8 = three; //~ ERROR E0308
    let _: fn() -> u8 = || k; //~ ERROR E0308
    let _: &dyn Shape = &c; //~ ERROR E0277
    let _ = [1u8, 2u16]; //~ ERROR E0308
    let ref _exact: &[u8] = &[1, 2]; //~ ERROR E0308
}
