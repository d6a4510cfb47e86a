// Lifetimes that the user wrote in a body, and those of sugar, casts and statics.
use std::mem;

pub struct Holder<'a>(&'a u32);
pub struct O<'a, T>(&'a T);
pub trait Object {
    fn m(&self) -> &u32 { &0 }
}
impl Object for u32 {}
impl Object for &u32 {}
impl Object for Holder<'_> {}
pub trait Lookup<'a> {
    type O;
    fn get(&self) -> Self::O;
}
impl<'a> Lookup<'a> for Holder<'a> {
    type O = &'a u32;
    fn get(&self) -> &'a u32 { self.0 }
}

fn written_1(x: Option<&u32>) -> Option<&'static u32> { Some(x?) } //~ error

fn written_2(x: Result<u32, &u32>) -> Result<u32, &'static u32> { Ok(x?) } //~ error

fn written_3() -> Result<u32, &'static u32> {
    let y = 1;
    let r: Result<u32, &u32> = Err(&y);
    r?; //~ E0515
    Ok(1)
}

fn written_4<'a>(x: &'a [u32], o: &mut &'static u32) {
    for y in x {
        *o = y; //~ error
    }
}

fn written_5(x: *const &u32) -> *const &'static u32 { x } //~ error

fn written_6(x: *const &u32) -> *const &'static u32 { x as *const () as *const &'static u32 }

fn written_7(x: &u32) -> &'static u32 { unsafe { mem::transmute(x) } }

fn written_8(x: &u32) -> &'static u32 { unsafe { &*(x as *const u32) } }

fn written_9(x: &u32) { let (a, b): (&'static u32, u32) = (x, 1); } //~ error

fn written_10(x: &u32) { let _: &'static u32 = x; } //~ error

fn written_11(x: &u32) {
    let mut y: Option<&'static u32> = None; //~ error
    y = Some(x);
}

static mut GL: &u32 = &0;
fn written_12(x: &u32) {
    unsafe {
        GL = x; //~ error
    }
}

fn written_13() {
    let x = 1;
    unsafe {
        GL = &x; //~ E0597
    }
}

fn written_17<'a, T>(x: O<'a, T>, y: T) -> impl Sized + 'a { y }

fn written_19(x: &u32) { <&'static u32 as Object>::m(&x); } //~ E0521

fn written_20(x: &u32) { let y: <Holder<'static> as Lookup<'static>>::O = x; } //~ error

fn written_21(x: &u32) {
    assert!(*x > 1, "{} {:?}", x, x);
    assert_eq!(x, &1);
}
