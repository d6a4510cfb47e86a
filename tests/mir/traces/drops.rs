fn locals_drop_in_reverse(t: &Trace) { // 45321
    let a = t.d(1);
    let (b, c) = (t.d(2), t.d(3));
    let late;
    let e = t.d(4);
    late = t.d(5);
}

fn wildcards_do_not_bind(t: &Trace) { // 2356174
    let a = t.d(1);
    let _ = a;
    let _ = t.d(2);
    let (_, b) = (t.d(3), t.d(4));
    _ = t.d(5);
    t.d(6);
    a;
    t.note(7);
}

fn parameters_drop_after_their_bindings(t: &Trace) { // 54312
    fn callee((a, _): (D, D), _: D, (_, b): (D, D)) {}
    callee((t.d(1), t.d(2)), t.d(3), (t.d(4), t.d(5)));
}

fn assignment_drops_the_old_value_last(t: &Trace) { // 21254763
    let mut a = t.d(1);
    a = t.d(t.note(2));
    eat(a);
    a = t.d(3);
    let mut pair = (t.d(4), t.d(5));
    let r = &mut pair;
    r.1 = t.d(6);
    pair.0 = t.d(7);
}

fn flags_follow_conditional_moves(t: &Trace) { // 1929211991
    for round in 0..4u8 {
        let a = t.d(1);
        let b;
        if round & 1 == 0 {
            eat(a);
        }
        if round & 2 == 0 {
            b = t.d(2);
        }
        t.note(9);
    }
}

fn flags_survive_reassignment_in_loops(t: &Trace) { // 91929394
    let mut a;
    let mut i = 1;
    while i < 5 {
        a = t.d(i);
        t.note(9);
        if i == 2 {
            eat(a);
        }
        i += 1;
    }
}

fn partly_moved_structs_keep_field_order(t: &Trace) { // 49123529134
    for take in [false, true] {
        let mut all = (t.d(1), (t.d(2), t.d(3)), t.d(4));
        if take {
            eat(all.1.0);
        } else {
            eat(all.2);
            all.2 = t.d(5);
        }
        t.note(9);
    }
}

fn whole_or_part_may_have_moved(t: &Trace) { // 129342913491234
    for mode in 0..3 {
        let mut pair = (t.d(1), t.d(2));
        match mode {
            0 => eat(pair),
            1 => eat(pair.1),
            _ => {}
        }
        t.note(9);
        pair = (t.d(3), t.d(4));
    }
}

fn partly_moved_enums(t: &Trace) { // 8291939
    enum E<'a> {
        Two(D<'a>, D<'a>),
        One(D<'a>),
        Zero,
    }
    for e in [E::Two(t.d(1), t.d(2)), E::One(t.d(3)), E::Zero] {
        if let E::Two(_, second) = e {
            t.note(8);
        }
        t.note(9);
    }
}

fn partly_moved_arrays(t: &Trace) { // 3569412
    let all = [t.d(1), t.d(2), t.d(3), t.d(4), t.d(5), t.d(6)];
    {
        let [_, _, third, ..] = all;
    }
    if opaque(true) {
        let [_, _, _, _, rest @ ..] = all;
    }
    t.note(9);
}

fn struct_update_leaves_the_rest(t: &Trace) { // 7139271
    struct S<'a> {
        a: D<'a>,
        b: D<'a>,
        c: D<'a>,
    }
    let make = |n| S { c: t.d(t.note(n)), a: t.d(n + 1), b: t.d(n + 2) };
    let s = S { b: t.d(t.note(7)), ..make(1) };
    t.note(9);
}

fn early_exit_drops_pending_operands(t: &Trace) { // 3125
    fn three(_: D, _: u8, _: D, _: ()) {}
    let a = t.d(5);
    three(t.d(1), t.d(2).id(), t.d(3), if opaque(true) { return });
}

fn early_exit_drops_an_assigned_value(t: &Trace) { // 21
    let mut slots = [t.d(1)];
    slots[if opaque(true) { return } else { 0 }] = t.d(2);
}

fn jumps_drop_what_they_leave(t: &Trace) { // 2323212143
    let mut n = 0;
    let kept = 'outer: loop {
        let a = t.d(1);
        loop {
            n += 1;
            let b = t.d(2);
            if n == 1 {
                continue;
            }
            let c = t.d(3);
            if n == 2 {
                continue;
            }
            if n == 3 {
                continue 'outer;
            }
            break 'outer c;
        }
    };
    'block: {
        let e = t.d(4);
        if n > 0 {
            break 'block;
        }
        t.note(8);
    }
}

fn question_mark_drops_what_it_leaves(t: &Trace) { // 231214
    fn inner<'a>(t: &'a Trace, value: Result<D<'a>, D<'a>>) -> Result<(), D<'a>> {
        let a = t.d(1);
        let pair = (t.d(2), value?);
        Ok(())
    }
    inner(t, Ok(t.d(3)));
    inner(t, Err(t.d(4)));
}

fn closures_own_what_they_capture(t: &Trace) { // 24391
    let pair = (t.d(1), t.d(2));
    let other = t.d(3);
    {
        let unused = move || pair.1.id();
    }
    let once = |take: bool| {
        let local = t.d(4);
        if take {
            eat(other);
        }
    };
    once(false);
    t.note(9);
}

fn nested_closures_capture_parts(t: &Trace) { // 1253
    let all = (t.d(1), (t.d(2), t.d(3)));
    let mut count = 4;
    let outer = || {
        let (_, (second, _)) = all;
        let mut inner = || {
            count += 1;
            eat(all.0);
        };
        inner();
    };
    outer();
    t.note(count);
}

fn empty_repeat_drops_its_value(t: &Trace) { // 192
    let none = [t.d(1); 0];
    let one = [t.d(2); 1];
    t.note(9);
}

fn generic_values_drop(t: &Trace) { // 23451
    fn choose<T>(first: bool, a: T, b: T) -> T {
        if first { a } else { b }
    }
    let kept = choose(true, t.d(1), t.d(2));
    choose(false, t.d(3), t.d(4));
    t.note(choose(true, 5, 6));
}
