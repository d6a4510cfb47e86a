// Closures: their signatures, what escapes them, and what they require of their creators.
fn take<T>(_: T) {}
fn need_static<T: 'static>(_: T) {}
pub struct Holder<'a>(&'a u32);
fn need_identity(_: impl Fn(&u32) -> &u32) {}
fn need_visitor(_: impl FnMut(&u32)) {}
fn first(x: &u32) -> &u32 { x }
fn only(x: &'static u32) -> &'static u32 { x }

fn closure_1() {
    need_identity(|x| x);
    need_identity(first);
    need_identity(|_| &1);
}

fn closure_2(y: &u32) { need_identity(|_| y); } //~ error

fn closure_3() {
    let y = 1;
    need_identity(|_| &y); //~ E0597
}

fn closure_4() { let f = |x: &u32| x; } //~ error

fn closure_5() {
    let f = |x| x;
    need_identity(f); //~ error
}

fn closure_6() { need_identity(only); } //~ error

fn closure_7() {
    let mut o = None;
    need_visitor(|x| o = Some(x)); //~ E0521
}

fn closure_8() {
    let mut o = &0;
    let mut f = |x| o = x;
    {
        let y = 1;
        f(&y); //~ E0597
    }
    take(o);
}

fn closure_9() {
    let mut o = &0;
    let mut f = |x: &u32| o = x; //~ E0521
}

fn closure_10() {
    let mut o = &0;
    let mut f = || {
        let y = 1;
        o = &y; //~ E0521
    };
}

fn closure_11(mut x: u32) { let f = || &mut x; } //~ error

fn closure_12(mut x: u32) { let f = || || x = 1; } //~ error

fn closure_13(x: u32) { let f = move || &x; } //~ error

fn closure_14(x: u32) {
    let f = || &x;
    take(f());
}

fn closure_15() { let f = |x: u32| &x; } //~ E0515

fn closure_16() { let f = |x: u32| || x; } //~ E0373

fn closure_17<'a>(x: &'a u32) { let f = || need_static(x); } //~ E0521

fn closure_18<T>(x: T) { let f = || need_static(x); } //~ E0310

fn closure_19<'a, 'b>(x: &mut &'a u32, y: &'b u32) { let mut f = || *x = y; } //~ error

fn closure_20<'a>(x: &'a u32) -> &'a u32 {
    let f = |y: &'a u32| -> &'a u32 { y };
    f(x)
}

fn closure_21() {
    let f = |y: &'static u32| {};
    let x = 1;
    f(&x); //~ E0597
}

fn closure_22() {
    let x = 1;
    let f = || {
        let y: &'static u32 = &x; //~ E0597
    };
}

fn closure_23(mut x: u32) {
    let f = |a| a;
    let r = f(&x);
    x = 1; //~ E0506
    take(r);
}

fn closure_24(mut x: u32) {
    let f = |a: &u32| *a;
    f(&x);
    x = 1;
    f(&x);
}

fn closure_25(mut x: u32) {
    let f = |a| take(a);
    f(&x);
    x = 1; //~ E0506
    f(&x);
}

fn closure_26(a: &[u32]) -> impl Iterator<Item = &u32> { a.iter().filter(|x| **x > 1).map(|x| x) }

fn closure_27(a: &[u32], k: u32) -> impl Iterator<Item = u32> { a.iter().map(|x| x + k) } //~ E0373

fn closure_28<'a>(a: &'a [[u32; 2]]) -> Option<&'a u32> {
    a.iter().flat_map(|r| r.iter()).max_by_key(|x| **x)
}

fn closure_29(a: &[(u32, u32)]) { a.iter().copied().max_by_key(|x| &x.0); } //~ error

fn closure_30(mut a: [u32; 3]) {
    let m = a.iter().map(|x| x).last();
    a[0] = 1; //~ E0506
    take(m);
}

fn closure_31(mut a: [u32; 3]) {
    let m = a.iter().map(|x| *x).last();
    a[0] = 1;
    take(m);
}

fn closure_32(x: Option<u32>) -> Option<&'static u32> { x.map(|v| &v) } //~ E0515

fn closure_33<'a>(x: &'a Option<Holder<'a>>) -> Option<&'a u32> {
    x.as_ref().map(|h| h.0).or_else(|| None)
}

fn closure_34() {
    let f = || {
        let g = |x: &u32| need_static(x); //~ E0521
    };
}

fn closure_35(x: &mut u32) { let mut f = || -> &mut u32 { x }; } //~ error

fn closure_36<'a>(x: &'a u32) -> impl Fn(&u32) -> &'a u32 { move |_| x }

fn closure_37<'a>(x: &'a u32) -> impl Fn(&u32) -> &u32 { move |_| x } //~ error

fn closure_38<T: Copy>(a: &[T], mut f: impl FnMut(&T, &T) -> bool) {
    a.iter().zip(a).for_each(|(x, y)| {
        f(x, y);
    });
}

fn closure_39() {
    let mut o: Option<&u32> = None;
    let mut f = || {
        need_visitor(|x| o = Some(x)); //~ E0521
    };
}

fn closure_40() {
    let x = 1;
    let mut o = &0;
    {
        let y = 2;
        let mut f = || o = &y; //~ E0597
        f();
    }
    take(o);
}
