// Accesses under a loan: two-phase borrows, drops, guards, temporaries and constants.
use std::cell::Cell;
use std::mem;
use std::mem::ManuallyDrop;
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
pub struct Guard<'a>(&'a mut u32);
impl Drop for Guard<'_> {
    fn drop(&mut self) {}
}
pub struct Reader<'a>(&'a u32);
impl Drop for Reader<'_> {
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
fn need_static<T: 'static>(_: T) {}
fn same<T>(t: T) -> T { t }
static SI: u32 = 1;
static mut SM: u32 = 1;

fn loans_1(mut x: u32) {
    let a = &mut x;
    let b = &mut x; //~ E0499
    take(a);
}

fn loans_2(mut x: u32) {
    let a = &x;
    x = 1; //~ E0506
    x += 1;
    take(a);
}

fn loans_3(mut x: u32) {
    let a = &mut x;
    x += 1; //~ E0503
    take(x);
    take(a);
}

fn loans_4(mut v: Stack) {
    v.push(v.len() as u32);
    v.push(v.pop()); //~ E0499
}

fn loans_5(mut v: Stack) { v.with(v.get()); } //~ E0502

fn loans_6(mut v: Stack) {
    let r = v.get();
    v.push(*r);
}

fn loans_7(mut v: Stack) {
    v[0] = v[1];
    v[v.len()] = 1; //~ E0502
    v[v[0] as usize] += 1; //~ E0502
}

fn loans_8(mut v: Stack) { Stack::push(&mut v, v.len() as u32); } //~ E0502

fn loans_9(v: &mut Stack) { Stack::push(v, v.len() as u32); }

fn loans_10(mut v: Stack) {
    v.push({
        v.n = 1; //~ E0506
        2
    });
}

fn loans_11(mut v: Stack) {
    v.push({
        while flip() {
            v.len();
        }
        2
    });
}

fn loans_12(mut x: u32) {
    let g = Guard(&mut x);
    x = 1; //~ E0506
}

fn loans_13(mut x: u32) {
    let g = Guard(&mut x);
    take(g);
    x = 1;
}

fn loans_14(mut x: u32) {
    let g = Guard(&mut x);
    if flip() {
        take(g);
    }
    x = 1; //~ E0506
}

fn loans_15(mut x: u32) {
    let g = Guard(&mut x);
    x = 1; //~ E0506
    loop {}
}

fn loans_16(mut x: u32) {
    let g = ManuallyDrop::new(Guard(&mut x));
    x = 1;
}

fn loans_17(mut x: u32) {
    let g = (Guard(&mut x), 1);
    take(g.0);
    x = 1; //~ E0506
}

fn loans_18(mut x: u32, mut y: u32) {
    let mut g = Guard(&mut x);
    g = Guard(&mut y);
    x = 1;
}

fn loans_19<'a>(g: Guard<'a>) -> &'a mut u32 { g.0 } //~ E0713

fn loans_20<'a>(g: Reader<'a>) -> &'a u32 { &*g.0 }

fn loans_21() {
    let r;
    {
        let x = 1;
        r = &x; //~ E0597
    }
    take(r);
}

fn loans_22() {
    let r;
    let x = 1;
    r = Reader(&x); //~ E0597
}

fn loans_23() {
    let x = 1;
    need_static(&x); //~ E0597
    loop {}
}

fn loans_24() {
    let x = 1;
    need_static(&x); //~ E0597
    need_static(&x); //~ E0597
}

fn loans_25() -> &'static u32 {
    let x = 1;
    &x //~ E0515
}

fn loans_26() -> &'static u32 { &same(1) } //~ E0515

fn loans_27(x: u32) -> Option<&'static u32> {
    let y = &x;
    Some(y) //~ E0515
}

fn loans_28(v: Stack) -> &'static u32 { v.get() } //~ E0515

fn loans_29() {
    let r = same(&same(1)); //~ E0716
    take(r);
}

fn loans_30() { let r: &'static u32 = &same(1); } //~ E0716

fn loans_31(mut x: Pair) {
    let a = &mut x.a;
    let b = &mut x.b;
    take(x.c);
    take(a);
    take(b);
}

fn loans_32(mut x: Pair) {
    let a = &x.a;
    x = Pair { a: Own(1), b: Own(1), c: 1 }; //~ E0506
    take(a);
}

fn loans_33(mut x: &mut u32, y: &mut u32) {
    let a = &mut *x;
    x = y; //~ error
    *x = 1;
    take(a);
}

fn loans_34(x: &mut u32) {
    let a = &*x;
    take(x); //~ E0505
    take(a);
}

fn loans_35(mut x: Option<u32>) {
    match x {
        None => {}
        Some(_)
            if {
                x = None; //~ E0510
                false
            } => {}
        _ => {}
    }
}

fn loans_36(mut x: Option<u32>) {
    match x {
        Some(_) if x.take().is_some() => {} //~ E0510
        _ => {}
    }
}

fn loans_37(mut x: &[&[u32]]) {
    x[0][{
        x = &[]; //~ E0510
        0
    }];
}

fn loans_38(mut x: [u32; 4]) {
    let a = &mut x[0];
    x[1]; //~ E0503
    x.len(); //~ E0502
    take(a);
}

fn loans_39(x: &mut [u32]) {
    let a = &mut x[0];
    x[1] = 2; //~ E0506
    take(a);
}

fn loans_40(x: &mut [u32]) {
    if let [a, .., b] = x {
        take((a, b))
    }
    let [a, ..] = x else { return };
    let [.., b] = x else { return }; //~ E0499
    take(a);
}

fn loans_41(mut x: u32) {
    let mut f = || x = 1;
    let g = || x; //~ E0502
    f();
}

fn loans_42(x: &mut u32) {
    let mut f = || *x = 1;
    let g = &*x; //~ E0501
    f();
}

fn loans_43(x: &mut u32) {
    let g = &*x;
    let mut f = || *x = 1; //~ E0500
    take(g);
}

fn loans_44(x: &mut u32) {
    let mut f = || *x = 1;
    let mut g = || *x = 2; //~ E0524
    f();
}

fn loans_45(mut x: u32) {
    let a = &mut x;
    let f = move || x; //~ E0503
    take(a);
}

fn loans_46(x: Own) {
    let a = &x;
    let f = move || take(x); //~ E0505
    take(a);
}

fn loans_47() {
    let f;
    {
        let x = 1;
        f = || x; //~ E0597
    }
    f();
}

fn loans_48(x: u32) -> impl Fn() -> u32 { || x } //~ E0373

fn loans_49(x: u32) { need_static(|| x); } //~ E0373

fn loans_50(x: u32) {
    let f = || x; //~ E0373
    need_static(f);
}

fn loans_51(v: &mut Stack) -> &u32 {
    let r = v.get();
    if flip() {
        return r;
    }
    v.push(1); //~ E0502
    v.get()
}

fn loans_52(v: &mut Stack) -> &mut u32 {
    loop {
        let r = v.gm(); //~ E0499
        if flip() {
            return r;
        }
    }
}

fn loans_53(mut x: Overlay) {
    unsafe {
        let a = &mut x.a;
        let b = &x.c; //~ E0502
        take(a);
    }
}

fn loans_54(mut x: Choice) {
    let r = &mut x;
    match x { //~ E0503
        Choice::C => {}
        _ => {}
    }
    take(r);
}

fn loans_55(mut x: Choice) {
    if let Choice::A(a) = &mut x {
        x = Choice::C; //~ E0506
        take(a);
    }
}

fn loans_56(mut x: Choice) {
    match x {
        Choice::A(ref mut a) => match x { //~ E0503
            Choice::B(ref b, _) => take(a),
            _ => {}
        },
        _ => {}
    }
}

fn loans_57(mut x: u32) {
    let r = &mut x;
    let p = &raw const x; //~ E0502
    take(r);
}

fn loans_58(mut x: u32) {
    let r = &mut x;
    let _ = x;
    match x {
        _ => {}
    }
    take(r);
}

fn loans_59() {
    unsafe {
        let a = &mut *&raw mut SM;
        let b = &mut *&raw mut SM;
        take(a);
    }
}

fn loans_60() {
    let x = 1;
    let c = Cell::new(&x);
    {
        let y = 2;
        c.set(&y); //~ E0597
    }
    take(c);
}

fn loans_61() {
    let mut p = &0;
    for i in 0..3 {
        take(p);
        p = &i; //~ E0597
    }
}

fn loans_62(mut a: [u32; 3]) {
    for x in &a {
        a[0] = 1; //~ E0506
    }
    for x in a.iter_mut() {
        take(a.len()); //~ E0502
    }
}

fn loans_63(mut a: u32) { mem::swap(&mut a, &mut a); } //~ E0499

fn loans_64(mut a: [u32; 3]) {
    a.swap(0, a.len() - 1); //~ E0502
    a.copy_from_slice(&a); //~ E0502
}

fn loans_65(a: &mut [u32]) {
    a.swap(0, a.len() - 1);
    a[a.len() - 1] = a[0];
    a[..1].copy_from_slice(&a[1..]); //~ E0502
}

fn loans_66() -> u32 {
    let x = 1;
    *Reader(&x).0
}

fn loans_67() {
    let x = 1;
    let r = {
        let y = 2;
        Reader(&y) //~ E0597
    };
}

fn loans_68() {
    let mut g = None;
    let d = Dropped(Own(1));
    g = Some(Reader(&d.0.0)); //~ E0713
    flip();
    take(g);
}

fn loans_69(mut d: Dropped) {
    let r = &d.0;
    d = Dropped(Own(1)); //~ E0506
    take(r);
}

fn loans_70(mut g: Guard<'_>, h: Guard<'static>) {
    let r = &mut *g.0;
    g = h; //~ E0506
    take(r);
}

fn loans_71(x: &mut u32) -> (&mut u32, &mut u32) { (x, x) } //~ E0499

fn loans_72(mut x: u32) {
    let r = &x;
    let y = x + {
        x = 1; //~ E0506
        2
    };
    take(r);
}

fn loans_73(mut x: &u32) {
    let r = &mut x;
    let y: &u32 = x; //~ E0502
    take(r);
}

fn loans_74(mut x: &u32) {
    let r = &mut x;
    take(*x); //~ E0503
    take(r);
}

fn loans_75(mut x: &[u32]) {
    let r = &mut x;
    take(x[0]); //~ E0503
    take(r);
}

fn loans_76(mut x: u32) {
    let c = Cell::new(&0);
    c.set(&x);
    x = 1;
}

fn loans_77() {
    let x;
    x = &same(1); //~ E0716
    take(x);
}

fn loans_78() {
    let x = Some(&same(1));
    take(x);
}

fn loans_79(mut x: u32) {
    let mut f = || {
        let r = &mut x;
        let s = &mut x; //~ E0499
        take(r);
    };
}

fn loans_80(mut x: Pair) {
    let mut f = || x.c = 1;
    take(&x.a);
    take(&x); //~ E0502
    f();
}

fn loans_81(mut v: Stack) {
    let r = &v;
    v.push(r.len() as u32); //~ E0502
    v.push(1); //~ E0502
    take(r);
}

fn loans_82(mut x: u32) {
    let p = &mut x;
    let q = &*p;
    *p = 1; //~ E0506
    take(q);
}

fn loans_83<'a>(x: &'a mut &'a mut u32) {
    loans_83(x);
    loans_83(x); //~ E0499
}

fn loans_84(mut x: u32) {
    let mut r = &mut x;
    loans_83(&mut r);
    take(r); //~ E0505
}

const K1: &u32 = {
    let x = 1;
    &x //~ E0597
};

const K2: &u32 = &(1 + 2);

static K3: &[&u32] = &[&SI, &2];

fn inline_constant() -> &'static u32 { const { &1 } }

fn inline_constant_local() -> &'static u32 {
    const {
        let x = 1;
        &x //~ E0597
    }
}
