// The lifetimes that an `impl Trait` hides, and those that its users must respect.
fn take<T>(_: T) {}
fn flip() -> bool { true }
fn need_static<T: 'static>(_: T) {}
pub struct Holder<'a>(&'a u32);

fn opaque_1(x: &u32) -> impl Sized { x }

fn opaque_2(x: &u32) -> impl Sized + use<> { x } //~ E0700

fn opaque_3(x: &u32) -> impl Sized + 'static { x } //~ error

fn opaque_4() -> impl Sized {
    let x = 1;
    &x //~ E0597
}

fn opaque_5<'a>(y: &'a u32) -> impl Sized + 'a {
    let x = 1;
    Holder(&x) //~ E0515
}

fn opaque_6(mut x: u32) {
    let r = opaque_1(&x);
    x = 1; //~ E0506
}

fn opaque_7(x: &u32) -> impl Sized + use<> { *x }
fn opaque_8(mut x: u32) {
    let r = opaque_7(&x);
    x = 1;
    take(r);
}

fn opaque_9(x: &u32) -> impl Sized + 'static { *x }
fn opaque_10(mut x: u32) {
    let r = opaque_9(&x);
    x = 1;
    need_static(r);
}

fn opaque_11<'a, 'b>(x: &'a u32, y: &'b u32) -> impl Sized + use<'a, 'b> { (x, y) }

fn opaque_12<'a, 'b>(x: &'a u32, y: &'b u32) -> impl Sized { if flip() { x } else { y } } //~ E0700

fn opaque_13<'a, 'b>(x: &'a u32, y: &'b u32) -> impl Sized + use<'a> { (x, y) } //~ E0700

fn opaque_14<'a, 'b: 'a>(x: &'a u32, y: &'b u32) -> impl Sized + use<'a> { (x, y) }

fn opaque_15(x: &u32) { need_static(opaque_1(x)) } //~ E0521

fn opaque_16<'a>(x: &'a [u32]) -> impl Iterator<Item = impl Sized> { x.iter().map(|y| Holder(y)) }

fn opaque_17<'a>(x: &'a [u32]) -> impl Iterator<Item = &'static u32> { x.iter() } //~ error

fn opaque_18(x: &u32) -> impl Copy { x }
fn opaque_19(mut x: u32) {
    let r = opaque_18(&x);
    x = 1;
}

fn opaque_20(x: &mut u32) -> impl FnMut() -> u32 {
    move || {
        *x += 1;
        *x
    }
}

fn opaque_21(x: &mut u32) -> impl FnMut() { || *x += 1 }

fn opaque_22(x: &u32) -> impl Fn() -> u32 { || *x }

fn opaque_23(x: &u32, n: u32) -> impl Copy {
    if n > 0 {
        opaque_23(x, n - 1);
    }
    x
}

fn opaque_24(mut a: [u32; 2]) {
    let i = a.it();
    a[0] = 1; //~ E0506
}

fn opaque_25<T: Rows>(a: T) {
    let i = a.it().next();
    take(a); //~ E0505
    take(i);
}

pub trait Rows {
    fn it(&self) -> impl Iterator<Item = &u32>;
    fn d(&self) -> impl Sized { self }
}
impl Rows for [u32; 2] {
    fn it(&self) -> impl Iterator<Item = &u32> { self.iter() }
}
