// Function pointers, trait objects and bounds that hold for every lifetime.
fn take<T>(_: T) {}
fn need_static<T: 'static>(_: T) {}
fn same<T>(t: T) -> T { t }
pub struct Holder<'a>(&'a u32);
pub struct O<'a, T>(&'a T);
pub trait Lookup<'a> {
    type O;
    fn get(&self) -> Self::O;
}
impl<'a> Lookup<'a> for Holder<'a> {
    type O = &'a u32;
    fn get(&self) -> &'a u32 { self.0 }
}
fn need_identity(_: impl Fn(&u32) -> &u32) {}
fn need_visitor(_: impl FnMut(&u32)) {}
fn first(x: &u32) -> &u32 { x }
fn only(x: &'static u32) -> &'static u32 { x }

fn binder_1() {
    let f: fn(&u32) -> &u32 = first;
    let mut x = 1;
    let r = f(&x);
    x = 2; //~ E0506
    take(r);
}

fn binder_2() {
    let f: fn(&u32) -> &u32 = first;
    let mut x = 1;
    f(&x);
    x = 2;
    f(&x);
    let g = f;
    g(&x);
    x = 3;
    g(&x);
}

fn binder_3() { let f: fn(&u32) -> &u32 = only; } //~ E0308

fn binder_4<'a>(f: fn(&'a u32)) -> fn(&u32) { f } //~ E0308

fn binder_5<'a>(f: fn(&u32)) -> fn(&'a u32) { f }

fn binder_6<'a>(f: fn(&'a u32)) {
    let x = 1;
    f(&x); //~ E0597
}

fn binder_7(f: &dyn Fn(&u32) -> &u32) {
    let mut x = 1;
    f(&x);
    x = 2;
    let r = f(&x);
    x = 3; //~ E0506
    take(r);
}

fn binder_8() {
    let f: &dyn Fn(&u32) -> &u32 = &|x| x;
    let g = f;
    let mut x = 1;
    g(&x);
    x = 2;
    g(&x);
}

fn binder_9() {
    let fs: [fn(&u32) -> &u32; 2] = [first, |x| x];
    let mut x = 1;
    for f in fs {
        f(&x);
        x = 2;
    }
    for f in fs.iter() {
        f(&x);
        x = 2;
    }
}

fn binder_10(f: Option<fn(&mut u32)>) {
    let mut x = 1;
    if let Some(g) = f {
        g(&mut x);
        g(&mut x);
    }
    f.unwrap()(&mut x);
    f.map(|g| {
        g(&mut x);
        g(&mut x)
    });
}

fn binder_11() {
    let f = first;
    let mut x = 1;
    f(&x);
    x = 2;
    f(&x);
}

fn binder_12(f: &mut dyn FnMut(&u32)) {
    let x = 1;
    f(&x);
    need_visitor(f);
}

fn binder_14(f: fn(&u32) -> &u32) {
    need_identity(f);
    need_identity(&f);
    let t = (f, 1);
    need_identity(t.0);
    need_identity(same(f));
}

fn binder_15<F>(f: F)
where
    F: for<'a> Fn(&'a u32, &'a u32) -> &'a u32,
{
    let a = 1;
    let r;
    {
        let b = 2;
        r = f(&a, &b); //~ E0597
    }
    take(r);
}

fn binder_16<'a, F: Fn(&'a u32)>(f: F) {
    let x = 1;
    f(&x); //~ E0597
}

fn binder_18<T>(x: T)
where
    for<'a> &'a T: IntoIterator,
{
    for _ in &x {}
    for _ in &x {}
    take(x);
}

fn binder_19<T: Copy>(x: T) -> T
where
    for<'a> &'a T: std::ops::Add<&'a T, Output = T>,
{
    let y = &x + &x;
    &y + &x
}

fn binder_20(it: &mut dyn Iterator<Item = &u32>) {
    while let Some(x) = it.next() {
        take(x)
    }
}

fn binder_21<'a>(it: &mut dyn Iterator<Item = &'a u32>) -> &'static u32 { it.next().unwrap() } //~ error

fn binder_22() {
    fn a<T: for<'a> Lookup<'a>>(_: T) {}
    a(Holder(&1)); //~ error
}

fn binder_23() { let f: fn(&u32) = |x| need_static(x); } //~ E0521

pub struct Ops {
    f: fn(&u32) -> &u32,
}
fn binder_24() -> Ops {
    let o = Ops { f: first };
    let x = 1;
    (o.f)(&x);
    Ops { f: |x| x }
}

fn binder_25() {
    let mut n = 0;
    let mut k = |x: &u32| n += *x;
    binder_12(&mut k);
    binder_12(&mut |x| take(x));
    take(n);
}
