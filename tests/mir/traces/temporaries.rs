fn statement_temporaries_drop_in_reverse(t: &Trace) { // 3219
    let sum = t.d(1).id() + t.d(2).id() + t.note(3);
    t.note(9);
}

fn conditions_drop_their_own(t: &Trace) { // 12345678
    if t.d(1).id() == 1 && t.yes(2) && !(t.d(3).id() == 0 || t.no(4)) {
        t.note(5);
    }
    let value = (t.d(6).id() == 0 || t.d(7).id() == 7, t.note(8));
}

fn scrutinees_last_through_the_match(t: &Trace) { // 24351
    (
        match t.d(1).id() {
            1 if t.d(2).id() == 0 => 0,
            _ => t.d(3).id() + t.note(4),
        },
        t.note(5),
    );
}

fn if_let_scrutinee_and_else(t: &Trace) { // 13546, in 2021 31564
    if let Some(_) = t.d(1).none() {
        t.note(2);
    } else {
        t.note(3);
    }
    (if let Some(_) = t.d(4).some() { t.note(5) } else { 0 }, t.note(6));
}

fn while_let_drops_each_round(t: &Trace) { // 818239
    let mut n = 1;
    while let 1..=2 = t.d(n).id() {
        let inner = t.d(8);
        n += 1;
    }
    t.note(9);
}

fn for_keeps_its_head(t: &Trace) { // 1129
    (
        for _ in 0..t.d(2).id() {
            t.note(1);
        },
        t.note(9),
    );
}

fn tails_and_variables(t: &Trace) { // 213546, in 2021 123465
    fn callee(t: &Trace, parameter: D) -> u8 {
        let local = t.d(1);
        t.d(2).id()
    }
    callee(t, t.d(3));
    ({ let local = t.d(4); t.d(5).id() }, t.note(6));
}

fn let_else_drops_before_the_else(t: &Trace) { // 14392
    let Some(a) = t.d(1).some() else { return };
    let (kept, 2) = (&t.d(2), 2) else { return };
    let (lost, Some(_)) = (&t.d(3), t.d(4).none()) else {
        t.note(9);
        return;
    };
}

fn borrows_in_initialisers_are_extended(t: &Trace) { // 79654321
    struct Holder<'a, 'b>(&'a D<'b>);
    let a = &t.d(1);
    let b = (&t.d(2).1, [&t.d(3)]);
    let c = Holder(&t.d(4));
    let ref e = t.d(5).1;
    let f = { &t.d(6) } as *const D;
    let g = opaque(&t.d(7)).id();
    t.note(9);
}

fn extension_follows_branches(t: &Trace) { // 93192
    for first in [true, false] {
        let a = if first { &t.d(1) } else { &t.d(2) };
        let b = match first {
            true => &t.d(3),
            false => a,
        };
        t.note(9);
    }
}

fn extension_passes_overloaded_derefs(t: &Trace) { // 49321
    struct Smart<'a>(D<'a>);
    impl<'a> core::ops::Deref for Smart<'a> {
        type Target = D<'a>;
        fn deref(&self) -> &D<'a> {
            &self.0
        }
    }
    let a: &D = &Smart(t.d(1));
    let b = &Smart(t.d(2)).1;
    let c = &*Smart(t.d(3));
    let e = Smart(t.d(4)).id();
    t.note(9);
}

fn operands_are_read_in_order(t: &Trace) { // 1234576
    let mut x = 1;
    let pair = (x, { x = 2; x }, x + 1);
    t.note(pair.0);
    t.note(pair.1);
    t.note(pair.2);
    t.note(x + { x = 5; 2 });
    x += { x = 1; 4 };
    t.note(x);
    let mut swapped = (6, 7);
    swapped = (swapped.1, swapped.0);
    t.note(swapped.0);
    t.note(swapped.1);
}

fn values_come_before_places(t: &Trace) { // 3124175
    let mut grid = [[0u8; 3]; 3];
    let mut i = 1;
    grid[t.note(1) as usize][t.note(2) as usize] = t.note(3);
    grid[t.note(1) as usize][2] += t.note(4);
    t.note(grid[i][{ i = 2; i }]);
    let mut value = 5;
    grid[0][{ value = 6; 0 }] = value;
    t.note(grid[0][0]);
}

fn promoted_values_outlive_their_function(t: &Trace) { // 57816
    const TABLE: [u8; 3] = [4, 5, 6];
    const NOTHING: Option<D<'static>> = None;
    fn pick(i: usize) -> (&'static u8, &'static (u8, &'static u8), &'static Option<D<'static>>) {
        (&TABLE[i], &(14 / 2, &(TABLE[0] * 2)), &NOTHING)
    }
    let (element, pair, nothing) = pick(1);
    t.note(*element);
    t.note(pair.0);
    t.note(*pair.1);
    t.note(nothing.is_none() as u8);
    t.note(TABLE[opaque(2)]);
}

fn constants_are_fresh_at_each_use(t: &Trace) { // 123
    const ROW: [u8; 2] = [1, 2];
    const COUNTER: Cell<u8> = Cell::new(3);
    ROW[0] = 9;
    (&mut ROW)[1] = 9;
    COUNTER.set(9);
    t.note(ROW[0]);
    t.note(ROW[1]);
    t.note(COUNTER.get());
}
