fn branches(c: bool) {
    let _ = if c {
        1
    } else {
        "one" //~ ERROR E0308
    };
    let _ = match c {
        true => 1u8,
        false => {
            let x = 2.0;
            x //~ ERROR E0308
        }
    };
    let _: u8 = if c { 1 }; //~ ERROR E0317
    if c {
        1 //~ ERROR E0308
    }
    if 1 {} //~ ERROR E0308
    let mut n = 0;
    if n = 1 {} //~ ERROR E0308
}

fn no_value() -> u8 { //~ ERROR E0308
    1;
}

fn bare_return() -> u8 {
    return; //~ ERROR E0069
}

fn while_is_unit() -> u8 {
    while true { //~ ERROR E0308
        return 1;
    }
}

fn block_forgets_divergence() {
    return;
    let _: u8 = { //~ ERROR E0308
        ();
    };
}

fn loops(xs: &[u8]) -> u8 {
    for x in xs {
        break *x; //~ ERROR E0571
    }
    for _ in 5 {} //~ ERROR E0277
    let _: u8 = loop {
        break; //~ ERROR E0308
    };
    'outer: loop {
        loop {
            break 'outer;  //~ ERROR E0308
        }
    }
}

const OUTSIDE: u8 = return 1; //~ ERROR E0572

fn question(x: Option<u8>, n: u8) -> u8 {
    let _ = x?; //~ ERROR E0277
    n
}

fn question_on_a_number(n: u8) -> Option<u8> {
    Some(n?) //~ ERROR E0277
}

fn chains(a: Option<u8>, b: Result<u8, ()>) -> Option<u8> {
    if let Some(x) = a && x > 1 && let Ok(y) = b {
        return Some(x + y);
    }
    let Some(z) = a else { return None };
    while let Some(0) | None = a {}
    Some(z + a? + b.ok()?)
}

fn assignments(mut a: u8, mut b: u8, mut xs: [u8; 3]) {
    struct Pair { x: u8, y: u8 }
    struct Two(u8, u8);
    (a, b) = (b, a);
    [a, .., xs[0]] = [1, 2, 3];
    Pair { x: a, .. } = Pair { x: 1, y: 2 };
    Two(_, b) = Two(1, 2);
    _ = a;
    (a, b) = (1, true); //~ ERROR E0308
    1 = a; //~ ERROR E0070
    (a, 2) = (1, 2); //~ ERROR E0070
    a + 1 += 2; //~ ERROR E0067
}
