fn first_matching_arm_wins(t: &Trace) { // 1324567
    for pair in [(0, 0), (0, 5), (3, 5), (3, 7), (-4, 1), (9, 9), (100, 0)] {
        t.note(match pair {
            (0, 0) => 1,
            (_, 5) if pair.0 > 0 => 2,
            (0, _) => 3,
            (1..=3, 6..) => 4,
            (..0, _) => 5,
            (8 | 9, 8 | 9) => 6,
            _ => 7,
        });
    }
}

fn guards_run_for_each_alternative(t: &Trace) { // 123333121
    match (1, 2) {
        (a, _) | (_, a) if t.no(a) => {}
        (1 | _, 2 | 3 | _) if t.no(3) => {}
        (a @ (0 | 1), b) | (b, a) if t.note(a) == 2 => eat(t.note(b)),
        _ => eat(t.note(9)),
    }
}

fn failed_guards_move_nothing(t: &Trace) { // 345219
    match (Some(t.d(1)), t.d(2)) {
        (Some(a), b) if t.no(a.id() + b.id()) => {}
        (_, b) if t.yes(4) => eat(t.note(5)),
        _ => {}
    }
    t.note(9);
}

fn bindings_drop_as_declared(t: &Trace) { // 92193456
    for value in [Ok((t.d(1), t.d(2))), Err((t.d(3), t.d(4)))] {
        match value {
            Ok((a, b)) | Err((b, a)) => t.note(9),
        };
    }
    let (Ok((a, b)) | Err((b, a))) = Err((t.d(5), t.d(6)));
}

fn slices_match_by_length(t: &Trace) { // 9173598
    let all = [1u8, 2, 3, 4, 5];
    for n in 0..6 {
        t.note(match &all[..n] {
            [] => 9,
            [only] => *only,
            [.., 2] => 7,
            [1, middle @ .., 4] => middle[1] + middle.len() as u8,
            [_, _, _] => 3,
            [.., before, last] => last + before,
        });
    }
    let [first, rest @ .., last] = all;
    t.note(first + rest[2] + last - 2);
}

fn strings_and_bytes(t: &Trace) { // 14236578
    const NAME: &str = "warp";
    for text in ["", "war", "warp", "lane"] {
        t.note(match text {
            "" => 1,
            NAME => 2,
            "lane" | "x" => 3,
            _ => 4,
        });
    }
    for bytes in [&b"ab"[..], b"abc", b"b"] {
        t.note(match bytes {
            b"abc" => 5,
            [b'a', ..] => 6,
            _ => 7,
        });
    }
    t.note(if let b"ok" = opaque(b"ok") { 8 } else { 9 });
}

fn structural_constants(t: &Trace) { // 2134
    #[derive(PartialEq, Clone, Copy)]
    enum Shape {
        Dot,
        Line { length: u8, ends: [bool; 2] },
    }
    const SHORT: Shape = Shape::Line { length: 1, ends: [true, false] };
    const SOME_DOT: Option<&Shape> = Some(&Shape::Dot);
    let long = Shape::Line { length: 1, ends: [true, true] };
    for shape in [Some(&SHORT), Some(&Shape::Dot), Some(&long), None] {
        t.note(match shape {
            SOME_DOT => 1,
            Some(&SHORT) => 2,
            Some(_) => 3,
            None => 4,
        });
    }
}

fn floats_chars_and_wide_integers(t: &Trace) { // 123456
    for x in [-0.0f32, -1.5, 2.0, f32::NAN] {
        t.note(match x {
            0.0 => 1,
            ..0.0 => 2,
            1.0..=2.0 => 3,
            _ => 4,
        });
    }
    t.note(match opaque('q') {
        'a'..='p' => 9,
        'q' => 5,
        _ => 9,
    });
    t.note(match opaque(i128::MIN) {
        i128::MAX => 9,
        i128::MIN => 6,
        _ => 9,
    });
}

fn discriminants_are_declared_ones(t: &Trace) { // 3322173
    #[derive(Clone, Copy)]
    #[repr(i8)]
    enum Level {
        Low = -3,
        Mid,
        High = 7,
    }
    for level in [Level::Low, Level::Mid, Level::High] {
        t.note(match level {
            Level::High => 1,
            Level::Mid => 2,
            Level::Low => 3,
        });
        t.note((level as i32).unsigned_abs() as u8);
    }
    t.note(Level::Low as u8 - 250);
}

fn references_bind_in_place(t: &Trace) { // 65
    let mut state = (Some(1u8), 5u8);
    match &mut state {
        (Some(n), limit) if *n > *limit => *n = 9,
        (Some(n), limit) => *n += *limit,
        _ => {}
    }
    let whole @ (Some(n), _) = state else { return };
    t.note(n);
    t.note(whole.1);
}

fn empty_variants_need_no_arm(t: &Trace) { // 321
    enum Never {}
    let Ok(value) = opaque(Ok::<D, Never>(t.d(1)));
    match opaque(Err::<Never, D>(t.d(2))) {
        Err(other) => t.note(3),
    };
}
