fn chains_unwind_in_reverse(t: &Trace) { // 2843124319
    for complete in [true, false] {
        if let Some(a) = Some(t.d(1))
            && t.d(2).id() == 2
            && let Some(b) = t.d(3).some()
            && let c = t.d(4)
            && complete
        {
            t.note(8);
        } else {
            t.note(9);
        }
    }
}

fn chains_in_loops(t: &Trace) { // 91923
    let mut n = 1;
    while let held = t.d(n) && held.id() < 3 {
        n += 1;
        t.note(9);
    }
}

fn guards_may_bind(t: &Trace) { // 39421
    match (t.d(1), 2) {
        (a, _) if let Some(_) = t.d(3).none() => {}
        (a, n) if let b = t.d(n) && let Some(4) = t.d(4).some() => eat(t.note(9)),
        _ => {}
    }
}
