// Writes and mutable borrows, through variables, pointers, captures and guards.
use std::ops::Deref;
use std::ops::Index;
use std::ops::IndexMut;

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
pub struct Stack {
    n: usize,
    d: [u32; 8],
}
impl Stack {
    fn push(&mut self, x: u32) {}
    fn len(&self) -> usize { 0 }
    fn get(&self) -> &u32 { &self.d[0] }
    fn gm(&mut self) -> &mut u32 { &mut self.d[0] }
    fn pop(&mut self) -> u32 { 0 }
    fn with(&mut self, x: &u32) {}
}
impl Index<usize> for Stack {
    type Output = u32;
    fn index(&self, i: usize) -> &u32 { &self.d[i] }
}
impl IndexMut<usize> for Stack {
    fn index_mut(&mut self, i: usize) -> &mut u32 { &mut self.d[i] }
}
pub struct Wrapper(Pair);
impl Deref for Wrapper {
    type Target = Pair;
    fn deref(&self) -> &Pair { &self.0 }
}
fn take<T>(_: T) {}
fn flip() -> bool { true }
static SI: u32 = 1;

fn writes_1() {
    let x = 1;
    x = 2; //~ E0384
    x += 1; //~ E0384
}

fn writes_2(x: u32) { x = 2; } //~ E0384

fn writes_3(x: Pair) {
    x.c = 2; //~ E0594
    x.a = Own(1); //~ E0594
}

fn writes_4(x: Stack) { x.push(1); } //~ E0596

fn writes_5(x: Stack) { //~ E0596
    x.push(1);
    x.push(2);
}

fn writes_6(x: &Stack) {
    x.push(1); //~ E0596
    x.n = 1; //~ E0594
    x[0] = 1; //~ E0596
}

fn writes_7(x: &&mut u32) {
    **x = 1; //~ E0594
    let y = &mut **x; //~ E0596
}

fn writes_8(x: &mut &u32) { **x = 1; } //~ E0594

fn writes_9(x: *const u32) {
    unsafe {
        *x = 1; //~ E0594
    }
}

fn writes_10() {
    SI = 2; //~ E0594
    let x = &mut SI; //~ E0596
}

fn writes_11(mut x: Wrapper) {
    x.c = 1; //~ E0594
    take(&mut x.c); //~ E0596
}

fn writes_12() {
    let x = 1;
    let mut f = || x = 2; //~ E0594
}

fn writes_13() {
    let x = 1;
    let mut f = move || x = 2; //~ E0594
}

fn writes_14() {
    let mut x = 1;
    let f = || x = 2;
    f(); //~ E0596
}

fn writes_15() {
    let mut x = 1;
    fn t(_: impl Fn()) {}
    t(|| x = 2); //~ E0594
    t(|| take(&mut x)); //~ E0596
}

fn writes_16(x: &mut u32) {
    fn t(_: impl Fn()) {}
    t(|| *x = 2); //~ E0594
}

fn writes_17(x: &u32) { let mut f = || *x = 2; } //~ E0596

fn writes_18(mut x: Option<u32>) {
    match x {
        Some(mut a)
            if {
                a = 1; //~ E0594
                true
            } => {}
        _ => {}
    }
}

fn writes_19(mut x: Option<u32>) {
    match x {
        Some(ref mut a)
            if {
                *a = 1; //~ E0594
                true
            } => {}
        _ => {}
    }
}

fn writes_20(x: Option<u32>) { if let Some(ref mut a) = x {} } //~ E0596

fn writes_21(x: &[u32]) {
    for a in x {
        *a = 1; //~ E0594
    }
    for a in x.iter() {
        a = &1; //~ E0384
    }
}

fn writes_22(f: impl FnMut()) { f() } //~ E0596

fn writes_23() {
    let x;
    loop {
        x = 1; //~ E0384
    }
}

fn writes_24() {
    let x = 1;
    let f = || {
        let mut g = || x = 1; //~ E0594
    };
}

fn writes_25(x: &mut u32) { let y = &mut x; } //~ E0596

fn writes_26(x: u32) { let p = &raw mut x; } //~ E0596

fn writes_27() {
    let x = Dropped(Own(1));
    x = Dropped(Own(2)); //~ E0384
}

fn writes_28(x: Pair) {
    take(x);
    x.c = 1; //~ E0382 E0594
}

fn writes_29(x: &Pair) {
    let mut f = || x.c = 2; //~ E0596
    let mut g = move || x.c = 2; //~ E0594
}

fn writes_30() {
    for i in 0..3 {
        i += 1; //~ E0384
    }
    let (a, b);
    (a, b) = (1, 2);
    (a, b) = (2, 3); //~ E0384
}
