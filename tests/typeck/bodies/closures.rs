struct Point { x: f32 }
fn apply<F: Fn(&Point) -> f32>(f: F, p: &Point) -> f32 { f(p) }
fn later<T, F: FnOnce(T) -> f32>(f: F, value: T) -> f32 { f(value) }
fn only_fn(f: impl Fn()) {}
struct Owned;

fn deduced(p: Point, mut step: impl FnMut(u8) -> u8, object: &dyn Fn(u8) -> u8) {
    apply(|p| p.x, &p);
    let _: &dyn Fn(&Point) -> f32 = &|p| p.x;
    let _: fn(Point) -> f32 = |p| p.x;
    later(|p| p.x, p);
    let _ = step(object(1)).count_ones();
    let by_ref = &mut step;
    by_ref(1);
    let early = |n: u8| { if n == 0 { return 1u64; } 2 };
    let _: u64 = early(1);
}

fn adder(n: u8) -> impl Fn(u8) -> u8 { move |x| x.wrapping_add(n) }
fn nested(n: u8) -> impl Iterator<Item = impl Copy> { (0..n).map(|x| (x, x)) }
fn pair() -> (impl Copy, Option<impl Fn(Point) -> f32>) { (1, Some(|p: Point| p.x)) }
fn recursive(n: u8) -> impl Copy { if n > 0 { let _ = recursive(n - 1); } n }

fn kind_is_inferred(owned: Owned) {
    let consume = || drop(owned); //~ ERROR E0525
    only_fn(consume);
}

fn arity(p: Point) {
    apply( //~ ERROR E0593
        |a, b| 1.0,
        &p,
    );
}

fn annotation(p: Point) {
    apply(|n: u8| 1.0, &p); //~ ERROR E0631
}

fn unmet_bound() -> impl Copy { //~ ERROR E0277
    Owned
}

fn unknown_parameter() {
    let _f = |x| x; //~ ERROR E0282
}

fn unknown_sum(xs: &[u8]) {
    let _total = xs //~ ERROR E0283
        .iter()
        .sum();
}

fn unknown_receiver() {
    let later = Default::default(); //~ ERROR E0282
    later.count_ones();
}

fn unknown_element() {
    let _empty = []; //~ ERROR E0282
}
