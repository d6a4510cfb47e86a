// Variables that are never used, need no `mut`, or are given a value that nobody reads.
fn take<T>(_: T) {}
fn flip() -> bool { true }

pub struct Point { x: u32, y: u32 }

#[derive(Clone, PartialEq, PartialOrd, Hash)]
pub struct Derived;

fn parameter(x: u32, _y: u32, mut _z: u32) {} //~ unused_variables
fn field(point: Point) { let Point { x, .. } = point; } //~ unused_variables
fn alternatives(x: Result<u32, u32>) { let (Ok(a) | Err(a)) = x; } //~ unused_variables
fn counter() { for i in 0..3 {} } //~ unused_variables
fn guard(x: Option<u32>) { match x { Some(a) if a > 1 => {} _ => {} } }
fn mentioned(x: u32) { let _ = x; }
fn unreachable() { return; let mut x = 1; }

fn only_assigned() {
    let mut x = 1; //~ unused_variables
    x = 2; //~ unused_assignments
}

fn through_reference(mut x: &mut u32) { *x = 1; } //~ unused_mut
fn captured_reference(mut x: &mut u32) { (|| *x = 1)() } //~ unused_mut
fn captured() { let mut x = 1; let mut f = || x = 2; f(); }
fn assigned_in_loop() { let mut x; loop { x = 1; take(x); } }

fn assigned_once() {
    let mut x; //~ unused_mut
    if flip() { x = 1 } else { x = 2 }
    take(x);
}

fn overwritten(mut x: u32) { //~ unused_assignments
    x = 2;
    take(x);
    x += 1; //~ unused_assignments
}

fn read_by_next_iteration() {
    let mut i = 0;
    while i < 3 { i += 1; }
}
