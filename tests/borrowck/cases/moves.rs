// Uses of moved and unset places, and moves out of places that cannot be left empty.
use std::mem::ManuallyDrop;
use std::ops::Deref;

#[derive(Clone)]
pub struct Own(u32);
pub struct Pair {
    a: Own,
    b: Own,
    c: u32,
}
pub struct Dropped(Own);
impl Drop for Dropped {
    fn drop(&mut self) {}
}
pub struct Wrapper(Pair);
impl Deref for Wrapper {
    type Target = Pair;
    fn deref(&self) -> &Pair { &self.0 }
}
pub enum Choice {
    A(Own),
    B(Own, Own),
    C,
}
pub union Overlay {
    a: ManuallyDrop<Own>,
    b: ManuallyDrop<Own>,
    c: u32,
}
fn take<T>(_: T) {}
fn flip() -> bool { true }
static S: Own = Own(1);

fn moves_1(x: Own) {
    take(x);
    take(x); //~ E0382
    take(x); //~ E0382
}

fn moves_2(x: Pair) {
    take(x);
    take(x.a);
    take(x.b); //~ E0382
}

fn moves_3(x: Pair) {
    take(x);
    take(x.c); //~ E0382
    take(x.c);
}

fn moves_4(x: Pair) {
    take(x.a);
    take(&x); //~ E0382
    take(x.b);
    take(x.c);
}

fn moves_5(mut x: Pair) {
    take(x.a);
    x.a = Own(1);
    take(x);
    x.c = 1; //~ E0382
}

fn moves_6() {
    let x: Pair;
    x.c = 1; //~ E0381
}

fn moves_7() {
    let x: u32;
    take(x); //~ E0381
    take(x);
    let r = &x;
}

fn moves_8() {
    let x: u32;
    if flip() {
        x = 1;
    }
    take(x); //~ E0381
    x = 2; //~ E0384
}

fn moves_9(x: Own) {
    loop {
        if flip() {
            take(x); //~ E0382
        }
    }
}

fn moves_10(x: Own) {
    while flip() {
        take(&x); //~ E0382
        take(x);
    }
}

fn moves_11(x: Choice) {
    match x {
        Choice::A(a) => take(a),
        _ => {}
    }
    take(x); //~ E0382
}

fn moves_12(x: &Choice) {
    match *x { //~ E0507
        Choice::A(a) => take(a),
        Choice::B(a, b) => {}
        _ => {}
    }
}

fn moves_13(x: Dropped) {
    let y = x.0; //~ E0509
    let Dropped(z) = x; //~ E0509
}

fn moves_14(x: [Own; 3], i: usize) {
    take(x[i]); //~ E0508
    take(x[0]); //~ E0508
}

fn moves_15(x: [Own; 3]) {
    let [a, ..] = x;
    let [_, r @ ..] = x;
    let [.., z] = x; //~ E0382
}

fn moves_16(x: &[Own]) {
    let y = x[0]; //~ E0508
    if let [a, ..] = *x {} //~ E0508
}

fn moves_17(x: Wrapper) {
    take(x.a); //~ E0507
    take(*x); //~ E0507
}

fn moves_18(x: *const Own) { unsafe { take(*x) } } //~ E0507

fn moves_19() { let x = S; } //~ E0507

fn moves_20(x: Own) {
    let f = || take(x);
    let g = || take(&x); //~ E0382
}

fn moves_21(x: Own) {
    let f = move || take(&x);
    take(x); //~ E0382
}

fn moves_22(x: Own) {
    fn t(_: impl Fn()) {}
    t(|| take(x)); //~ E0507
}

fn moves_23(x: Own) {
    fn t(_: impl FnMut()) {}
    t(move || {
        let y = x; //~ E0507
    });
}

fn moves_24(x: Option<Own>) {
    match x {
        Some(a)
            if {
                take(a); //~ E0507
                true
            } => {}
        _ => {}
    }
}

fn moves_25(x: Option<Own>) {
    match x {
        Some(_)
            if {
                take(x);
                true
            } => {}
        _ => {}
    }
}

fn moves_26(x: Overlay) {
    unsafe {
        take(x.a);
        take(x.c); //~ E0382
    }
}

fn moves_27(mut x: Overlay) {
    unsafe {
        take(x.a);
        x.c = 1;
        take(x.b);
    }
}

fn moves_28() {
    let mut x: Overlay;
    x.c = 1; //~ E0381
}

fn moves_29(x: &mut u32) {
    let y = x;
    *x = 1; //~ E0382
}

fn moves_30(x: &mut u32) {
    let y: &mut u32 = x;
    *x = 1;
}

fn moves_31(x: Pair) {
    let y = Pair { c: 1, ..x };
    take(x.c);
    take(x.a); //~ E0382
}

fn moves_32(x: Own) { let t = (x, x); } //~ E0382

fn moves_33(x: (Own, Own)) {
    let (a, _) = x;
    let (_, b) = x;
    let (c, _) = x; //~ E0382
}

fn moves_34(x: Option<Own>) { while let Some(y) = x {} } //~ E0382

fn moves_35(mut x: Option<Own>) {
    while let Some(y) = x {
        x = None;
    }
}

fn moves_36(x: Own) {
    let _ = x;
    take(x);
    let _ = x;
    match x {
        _ => {}
    }
}

fn moves_37() {
    let x: Own;
    let _ = x;
    match x {
        _ => {}
    }
}

fn moves_38(x: Own) {
    x;
    x; //~ E0382
}

fn moves_39(mut x: Dropped) {
    take(x);
    x.0 = Own(1); //~ E0382
}

fn moves_40(mut x: [Own; 2]) {
    take(x);
    x[0] = Own(1); //~ E0382
}

fn moves_41(x: Option<Own>) { if let y @ Some(_) = x { take(y) } else { take(x) } }

fn moves_42(x: (Own, u32)) {
    let a @ (ref b, _) = x; //~ E0505 error
    take(b);
}

fn moves_43(x: (Own, Own)) { let a @ (b, _) = x; } //~ E0382

fn moves_44(&x: &Own) {} //~ E0507

fn moves_45(x: &Option<Own>) { x.unwrap(); } //~ E0507

fn moves_46(x: [Own; 2]) {
    for a in x {}
    take(x); //~ E0382
}

fn moves_47(f: impl FnOnce()) {
    f();
    f(); //~ E0382
}

fn moves_48(f: &impl FnOnce()) { f(); } //~ E0507

fn moves_49() {
    let x: &u32;
    take(*x); //~ E0381
    let y: &mut u32;
    *y = 1; //~ E0381
}

fn moves_50() {
    let x: u32;
    let f = || x; //~ E0381
    let y: u32;
    y += 1; //~ E0381
}

fn moves_51() {
    loop {
        let x: Own;
        if flip() {
            x = Own(1);
        }
        take(x); //~ E0381
    }
}

fn moves_52() {
    let mut x: Own;
    loop {
        take(x); //~ E0381
        x = Own(1);
    }
}

fn moves_53(x: &Pair) { let Pair { a, b, c } = *x; } //~ E0507

fn moves_54(x: &[Own; 2]) { let [a, b] = *x; } //~ E0508

fn moves_55(x: &Dropped) { take(x.0) } //~ E0507

fn moves_56(x: Option<Own>) {
    let Some(y) = x else {
        take(x);
        return;
    };
    take(x); //~ E0382
}
