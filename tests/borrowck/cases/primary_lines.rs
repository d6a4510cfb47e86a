// In an expression of several lines, which one an error points at.

fn take<T>(_: T) {}
fn flip() -> bool { true }
fn need_static<T: 'static>(_: T) {}
fn two<'a>(a: &'a u32, b: &'static u32) {}
pub struct Holder<'a> { r: &'a u32, n: u32 }
pub struct Own(u32);
fn line_1<'a, 'b>(x: &'a mut u32, y: &'b mut u32) -> &'a mut u32 {
    if flip() { //~ error
        x
    } else {
        y
    }
}

fn line_2<'a, 'b>(x: &'a u32, y: &'b u32) -> &'a u32 {
    match flip() { //~ error
        true => x,
        false => y,
    }
}

fn line_3<'a>(x: &'a mut u32) -> &'a mut u32 {
    let mut y = 1;
    if flip() { //~ E0515
        x
    } else {
        &mut y
    }
}

fn line_4<'a>(x: &'a [u32]) -> &'a [u32] {
    let y = [1, x[0]];
    match flip() { //~ E0515
        true => x,
        false => &y,
    }
}

fn line_5<'a>(x: &u32) -> Holder<'a> {
    Holder { //~ E0621
        r: x,
        n: 1,
    }
}

impl<'a> Holder<'a> {
    fn line_6(x: &u32) -> Self {
        let h = Self {
            r: x, //~ E0621
            n: 1,
        };
        h
    }
    fn line_7(&mut self, x: &u32) {
        *self = Holder { //~ E0621
            r: x,
            n: 1,
        };
    }
}

fn line_8(x: &u32) {
    two( //~ E0521
        x,
        x,
    );
}

fn line_9<T>(x: T, y: T) -> impl Sized + 'static {
    if flip() {
        return x; //~ E0310
    }
    y //~ E0310
}

fn line_10(x: &u32) -> impl Sized + use<> {
    let y = x;
    if flip() {
        return y;
    }
    y //~ E0700
}

fn line_11(x: &u32) -> impl Sized + 'static {
    let y = x;
    take(1);
    y //~ error
}

fn line_12<T>(x: T) {
    need_static( //~ E0310
        x
    );
}

fn line_13(x: Own, a: &[u32]) {
    take(x);
    a.iter()
        .map(
            |_| //~ E0382
                &x
        );
}

fn line_14(mut v: [u32; 2]) {
    let r = &v;
    v //~ E0502
        .iter_mut()
        .count();
    take(r);
}

fn line_15(x: &u32) {
    let f = move || {
        take(1);
        need_static(x); //~ E0521
    };
    f();
}

fn line_16(x: &u32) {
    need_static(move || { //~ E0521
        take(x);
    });
}

fn line_17(x: &u32) -> Option<&'static u32> {
    let y =
        Some(x);
    let z: Option<&'static u32> = //~ error
        y;
    None
}

fn line_18(x: &Option<Own>) {
    match *x { //~ E0507
        Some(n) => {}
        None => {}
    }
    let y =
        *x; //~ E0507
}

fn line_19(x: &mut u32) {
    let r = &*x;
    *x //~ E0506
        =
        1;
    take(r);
}

fn line_20() -> &'static u32 {
    let x = 1;
    let y = {
        &x
    };
    unsafe {
        y //~ E0515
    }
}

fn line_21<'a, T>(x: &'a T) -> &'a (dyn Send + 'static) where T: Send {
    let y = x;
    y //~ E0310
}

fn line_22(x: &u32) -> impl Fn() -> u32 + 'static {
    move || //~ error
        *x
}

fn line_23<'a>(x: &'a mut u32) -> &'static u32 {
    if flip() {
        x //~ error
    } else {
        &1
    }
}

fn line_24<'a, 'b>(x: &'a u32, y: &'b u32) -> (&'a u32, &'a u32) {
    ( //~ error
        x,
        y,
    )
}

fn line_25<'a, 'b>(x: &'a mut u32, y: &'b mut u32) -> &'a mut u32 {
    return
        y; //~ error
}

fn line_26(x: Own) {
    take(x);
    let t = Own {
        0: x.0 //~ E0382
    };
}

fn line_27<'a>(y: &mut u32) -> &'a mut u32 {
    let f = |z: &mut u32| -> &'a mut u32 {
        take(1);
        z //~ error
    };
    loop { //~ E0621
        break y;
    }
}
