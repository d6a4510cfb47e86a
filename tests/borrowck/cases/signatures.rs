// What a body may assume of its lifetimes: variance, bounds and projections.
use std::cell::Cell;

fn take<T>(_: T) {}
fn flip() -> bool { true }
fn need_static<T: 'static>(_: T) {}
fn same<T>(t: T) -> T { t }
pub struct Holder<'a>(&'a u32);
pub struct Invariant<'a>(Cell<&'a u32>);
pub struct C<'a>(fn(&'a u32));
pub struct O<'a, T>(&'a T);
pub trait Object {
    fn m(&self) -> &u32 { &0 }
}
impl Object for u32 {}
impl Object for &u32 {}
impl Object for Holder<'_> {}
pub trait OnlyStatic {}
impl OnlyStatic for &'static u32 {}
fn need<T: OnlyStatic>(_: T) {}
pub trait Lookup<'a> {
    type O;
    fn get(&self) -> Self::O;
}
impl<'a> Lookup<'a> for Holder<'a> {
    type O = &'a u32;
    fn get(&self) -> &'a u32 { self.0 }
}
pub trait Lend {
    type It<'a>
    where
        Self: 'a;
    fn next<'a>(&'a mut self) -> Self::It<'a>;
}
impl Lend for u32 {
    type It<'a> = &'a mut u32;
    fn next(&mut self) -> &mut u32 { self }
}

fn regions_1<'a, 'b>(x: &'a u32, y: &'b u32) -> &'a u32 { y } //~ error

fn regions_2<'a, 'b: 'a>(x: &'a u32, y: &'b u32) -> &'a u32 { y }

fn regions_3<'a>(x: &'a u32, y: &u32) -> &'a u32 { if flip() { x } else { y } } //~ E0621

fn regions_4(x: &u32) -> &'static u32 { x } //~ error

fn regions_5(x: &mut &u32, y: &u32) { *x = y; } //~ error

fn regions_6<'a>(x: &mut &'a u32, y: &u32) { *x = y; } //~ E0621

fn regions_7<'a>(x: &mut &u32, y: &'a u32) { *x = y; } //~ E0621

fn regions_9<'a, 'b>(x: &'a &'b u32) -> &'b u32 { *x }

fn regions_10<'a, 'b>(x: &'a mut &'b mut u32) -> &'b mut u32 { *x } //~ error

fn regions_11<'a, 'b>(x: &'a &'b u32, y: &'b u32) -> &'a u32 { y }

fn regions_12<'a>(x: Invariant<'static>) -> Invariant<'a> { x } //~ error

fn regions_13<'a>(x: C<'a>) -> C<'static> { x }

fn regions_14<'a>(x: C<'static>) -> C<'a> { x } //~ error

fn regions_15(x: &u32) { need_static(x) } //~ E0521

fn regions_16<'a>(x: Holder<'a>) { need_static(x) } //~ E0521

fn regions_17(x: &u32) { need(x) } //~ E0521

fn regions_18(x: &u32) { let y: &'static u32 = x; } //~ error

fn regions_20(x: &u32) { same::<&'static u32>(x); } //~ E0521

fn regions_21(x: &u32) { let y = Holder::<'static>(x); } //~ error

fn regions_22(x: &u32) { let y = Holder::<'static> { 0: x }; } //~ error

fn regions_23<'a>(x: &'a u32) {
    let z = 1;
    let y: &'a u32 = &z; //~ E0597
}

fn regions_24<T>(x: T) { need_static(x) } //~ E0310

fn regions_25<'a, T>(a: &'a (), x: T) -> impl Sized + 'a { x } //~ E0309

fn regions_26<'a, T: Object>(x: &'a T) -> &'a dyn Object { x }

fn regions_27<'a, T: Object>(x: &'a T) -> &'a (dyn Object + 'static) { x } //~ E0310

fn regions_28<'a, T>(x: T) {
    fn k<'a, T: 'a>(_: Cell<&'a ()>, _: T) {}
    let c: Cell<&'a ()> = Cell::new(&());
    k(c, x) //~ E0309
}

fn regions_29<T>(c: Cell<&()>, x: T) {
    fn k<'a, T: 'a>(_: Cell<&'a ()>, _: T) {}
    k(c, x) //~ E0311
}

fn regions_30<T: Iterator>(mut x: T) { need_static(x.next()) } //~ E0310

fn regions_31<T: Iterator + 'static>(mut x: T) { need_static(x.next()) }

fn regions_32<T: Iterator>(mut x: T)
where
    T::Item: 'static,
{
    need_static(x.next())
}

fn regions_33<'a>(x: &'a &u32) -> &'a (dyn Object + 'static) { x } //~ error

fn regions_34<'a, 'b>(x: &'a mut (dyn Object + 'b)) -> &'a mut (dyn Object + 'a) { x }

fn regions_35<'a, 'b>(x: &'a (dyn Object + 'a)) -> &'a (dyn Object + 'static) { x } //~ error

fn regions_36(x: &mut dyn Object) {
    fn g(x: &mut dyn Object) {}
    g(x);
    g(x);
    x.m();
}

fn regions_37() {
    let d: &dyn Object;
    {
        let x = 1u32;
        d = &x; //~ E0597
    }
    d.m();
}

fn regions_38(mut x: u32) {
    let h = Holder(&x);
    let d: &dyn Object = &h;
    x = 1; //~ E0506
    d.m();
}

fn regions_39(mut x: u32) {
    let r = Holder(&x).get();
    x = 1; //~ E0506
    take(r);
}

fn regions_40<'a>(h: &Holder<'a>) -> &'a u32 { h.get() }

fn regions_41<'a, T: Lookup<'a, O = &'a u32>>(h: T) -> &'static u32 { h.get() } //~ error

fn regions_42(mut x: u32) {
    let a = x.next();
    let b = x.next(); //~ E0499
    take(a);
}

fn regions_43<T: Lend>(mut x: T) {
    let a = x.next();
    let b = x.next(); //~ E0499
}

fn regions_44<T: Lend>(mut x: T) {
    take(x.next());
    take(x.next());
}

fn regions_46<'a, 'b>(x: &'a u32, y: &'b u32) {
    fn k<'a, 'b: 'a>(_: Cell<&'a u32>, _: &'b u32) {}
    k(Cell::<&'a u32>::new(x), y) //~ error
}

fn regions_47<'a, 'b>(a: Cell<&'a ()>, b: Cell<&'b ()>) {
    fn k<'a, 'b>(_: Cell<&'a ()>, _: Cell<&'b ()>, _: Option<&'a &'b ()>) {}
    k(a, b, None) //~ error
}

fn regions_48<const Own: usize>(x: [u8; Own]) { need_static(x) }

fn regions_49<T>(x: &T) { need_static(x as *const T) } //~ E0310

impl<'a> Holder<'a> {
    fn new(x: &'a u32) -> Self { Holder(x) }
    fn a(&self, x: &u32) -> &u32 { x } //~ error
}

impl<'a> Holder<'a> {
    fn b(&self) -> &'a u32 { self.0 }
    fn flip(&mut self, x: &u32) { self.0 = x } //~ E0621
}

impl<'a> Holder<'a> {
    fn d(x: &u32) -> Holder<'_> { Self::new(x) } //~ E0621
}

impl<'a> Holder<'a> {
    fn e(x: &u32) { Self(x); } //~ E0621
}

impl<'a> Holder<'a> {
    fn f(&self) -> &'a Self { self } //~ error
}

impl<'a> Holder<'a> {
    fn g<'b>(&'b self, x: &u32) -> &'b u32 { x } //~ E0621
}

pub struct It<'a>(&'a mut [u32]);
impl<'a> Iterator for It<'a> {
    type Item = &'a mut u32;
    fn next(&mut self) -> Option<&'a mut u32> { Some(&mut self.0[0]) } //~ error
}
