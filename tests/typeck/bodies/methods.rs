mod inner {
    pub struct Sealed { pub open: u8, hidden: u8 }
    impl Sealed {
        fn secret(&self) {}
        pub fn make() -> Self { Sealed { open: 0, hidden: 0 } }
        const LIMIT: u8 = 1;
    }
    pub trait Elsewhere { fn far(&self) {} }
    impl Elsewhere for u8 {}
}
use inner::Sealed;

struct S;
impl S { fn which(&self) -> u8 { 0 } fn by_mut(&mut self) -> u8 { 0 } }
trait ByValue: Sized { fn which(self) -> u16 { 0 } }
impl ByValue for S {}
trait ByRef { fn by_mut(&self) -> u32 { 0 } }
impl ByRef for S {}
trait Left { fn side(&self) {} fn origin() -> u8 { 0 } }
trait Right { fn side(&self) {} }
impl Left for S {}
impl Right for S {}
trait Base { fn base(&self) -> u8; }
trait Derived: Base {}
struct Holder<T>(T);
impl<T: Copy> Holder<T> { fn get(&self) -> T { self.0 } }
impl Holder<u8> { fn narrow() {} }
impl Holder<u16> { fn narrow() {} }
enum E { Unit, Tuple(u8), Named { x: u8 } }
type Alias = E;

fn order(mut s: S, d: &dyn Derived, p: *mut u8, xs: [u8; 2]) {
    let _: u8 = (&s).which();
    let _: u32 = s.by_mut();
    let _: u8 = (&mut s).by_mut();
    let _: u16 = s.which();
    let _: u8 = d.base();
    let _: *mut u8 = p.wrapping_add(1);
    let _: Option<&u8> = (&&xs).first();
    let _: Option<u8> = xs.into_iter().next();
    let _: i64 = 1.max(2);
    let _ = (Alias::Unit, Alias::Tuple(1), Alias::Named { x: 1 }, <E>::Unit, Option::<u8>::None);
    let _: u8 = <_>::default();
    let _ = (S::origin(), <S as Left>::origin(), <[u8]>::len(&xs), u8::MAX, Holder::<u8>::narrow());
}

fn refused<T>(s: S, sealed: Sealed, t: T) {
    s.side(); //~ ERROR E0034
    Holder::narrow(); //~ ERROR E0034
    sealed.secret(); //~ ERROR E0624
    let _ = Sealed::LIMIT; //~ ERROR E0624
    let _ = sealed.hidden; //~ ERROR E0616
    let _ = sealed.opne; //~ ERROR E0609
    let _ = s.by_mut; //~ ERROR E0615
    sealed.open(); //~ ERROR E0599
    sealed.make(); //~ ERROR E0599
    1u8.far(); //~ ERROR E0599
    t.clone(); //~ ERROR E0599
    Holder(S).get(); //~ ERROR E0599
    let _ = E::Missing; //~ ERROR E0599
    let _ = Alias::Named; //~ ERROR E0533
    let _ = 2.0.sqrt(); //~ ERROR E0689
    let _ = 2.pow(2); //~ ERROR E0689
    E::Unit(); //~ ERROR E0618
}

fn no_impl_named() {
    Left::origin(); //~ ERROR E0790
}

fn takes(a: u8, b: bool) {}
fn arguments() {
    takes(1); //~ ERROR E0061
    takes( //~ ERROR E0308
        true,
        1,
    );
    takes(
        1,
        1, //~ ERROR E0308
    );
    let f = |x: u8| x;
    f(1, 2); //~ ERROR E0057
}

fn bounded<A: Copy, B>(a: A, b: B) {}
fn blame() {
    bounded(
        S, //~ ERROR E0277
        S,
    );
    bounded::<
        S, //~ ERROR E0277
        _,
    >(S, S);
}
