struct P { x: u8, y: u8 }
enum E { Unit, Tuple(u8, u8), Named { x: u8 } }
impl E { fn new() -> E { E::Unit } }
union U { a: u8, b: i8 }
const GREETING: &str = "hi";
const ZERO: u8 = 0;

fn binding_modes(p: &mut (P, &Option<u8>), xs: &[u8], a: [u8; 4], s: &str, e: &&E) {
    let (P { x, .. }, inner) = p;
    let _: (&mut u8, &mut &Option<u8>) = (x, inner);
    if let (_, Some(n)) = p { let _: &u8 = n; }
    if let [first, rest @ ..] = xs { let _: (&u8, &[u8]) = (first, rest); }
    let [_, middle @ .., _] = a;
    let _: [u8; 2] = middle;
    match s { "a" | GREETING => {} _ => {} }
    match xs { b"ab" | [] => {} _ => {} }
    match &a[0] { 0 | 1..=9 | 200.. => {} &ZERO => {} n @ ..100 => { let _: &u8 = n; } _ => {} }
    match e { E::Unit | E::Tuple(..) => {} E::Named { x } => { let _: &u8 = x; } }
    let (first, .., last) = (1u8, 2u16, 3u32);
    let _: (u8, u32) = (first, last);
    let closure = |[a, b]: [u8; 2], &c: &u8| a + b + c;
}

fn refused<const N: usize>(p: P, e: E, a: [u8; 2], n: u8, s: &str, g: [u8; N], u: U) {
    let E::Tuple(_) = e; //~ ERROR E0023
    let P { x, x: _, .. } = p; //~ ERROR E0025
    let P { zzz, .. } = p; //~ ERROR E0026
    let P { x } = p; //~ ERROR E0027
    if let "a"..="z" = s {} //~ ERROR E0029
    if let E::new() = e {} //~ ERROR E0164
    if let E::new = e {} //~ ERROR E0533
    let [_] = a; //~ ERROR E0527
    let [_, _, _, ..] = a; //~ ERROR E0528
    let [_] = n; //~ ERROR E0529
    let [_, ..] = g; //~ ERROR E0730
    let E::Tuple { first, second } = e; //~ ERROR E0769
    let U { a, b } = u; //~ ERROR
    let (q, r) = n; //~ ERROR E0308
    let (_, _, _) = (1, 2); //~ ERROR E0308
    let &z = n; //~ ERROR E0308
    if let Some(inner) = n { inner.anything(); } //~ ERROR E0308
    if let ZERO = &n {} //~ ERROR E0308
    if let Ok(v) | Err(v) = Ok::<u8, i8>(1) {} //~ ERROR E0308
}

fn literals(p: P) {
    let _ = P { x: 1, x: 2, y: 3 }; //~ ERROR E0062
    let _ = P { x: 1 }; //~ ERROR E0063
    let _ = P { x: 1, z: 2 }; //~ ERROR E0560
    let _ = E::Named { y: 1 }; //~ ERROR E0559
    let _ = E::Named { ..E::Unit }; //~ ERROR E0436
    let _ = U {}; //~ ERROR E0784
    let _ = P { x: 1, ..1 }; //~ ERROR E0308
    type Number = u8;
    let _ = Number {}; //~ ERROR E0071
    let _ = [E::new(); 2]; //~ ERROR E0277
    let _ = ([E::new(); 1], [const { E::Unit }; 2]);
}
