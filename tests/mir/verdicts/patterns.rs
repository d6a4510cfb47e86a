pub enum Never {}
pub enum Mode { Fast, Slow(u8), Custom { level: u8, strict: bool } }

pub fn missing_variants(m: Mode, o: Option<bool>) {
    match m { Mode::Fast => {} } //~ E0004
    match o { Some(true) | None => {} } //~ E0004
    match o { Some(_) if true => {} None => {} } //~ E0004
    match o {} //~ E0004
}

pub fn integers(a: u8, b: i8, n: usize, c: char) {
    match a { 0..128 => {} 128..=255 => {} }
    match b { ..0 => {} 1.. => {} } //~ E0004
    match n { 0 => {} 1.. => {} }
    match n { 0..=usize::MAX => {} } //~ E0004
    match c { '\0'..='\u{D7FF}' | '\u{E000}'..='\u{10FFFF}' => {} }
}

pub fn floats_and_strings(x: f32, s: &str) {
    match x { ..=0.0 | 0.0.. => {} } //~ E0004
    match s { "a" => {} } //~ E0004
    match s { "a" => {} &_ => {} }
    match s { "a" => {} "a" => {} _ => {} } //~ unreachable_patterns
    match x { f32::NAN => {} _ => {} } //~ error
}

pub fn slices(s: &[bool], a: [bool; 3], big: [u8; 100_000], bytes: &[u8]) {
    match s { [] | [true, ..] | [.., false] => {} } //~ E0004
    match s { [] | [true, ..] | [false, ..] => {} }
    match a { [true, ..] | [.., true] | [false, _, false] => {} }
    match big { [0, ..] | [(1..), ..] => {} }
    match bytes { b"" | [_, ..] => {} }
}

pub fn empty_types(r: Result<u8, Never>, p: (u8, Never), by_ref: &Result<u8, Never>, n: &Never) {
    let Ok(_) = r;
    match p {}
    match *by_ref { Ok(_) => {} } //~ E0004
    match *n {}
    match n {} //~ E0004
}

mod private {
    pub struct Sealed(super::Never);
}

pub fn private_fields_hide_emptiness(r: Option<private::Sealed>) {
    let None = r; //~ E0005
}

pub fn refutable(o: Option<u8>, (1, _): (u8, u8)) { //~ E0005
    let Some(_) = o; //~ E0005
    let _ = |Some(_): Option<u8>| (); //~ E0005
    for 0 in 0..3 {} //~ E0005
    let (Some(_) | None) = o;
}

pub fn empty_ranges(a: u8) {
    match a { 5..=4 => {} _ => {} } //~ E0030
    match a { 5..5 => {} _ => {} } //~ E0579
    match a { ..0 => {} _ => {} } //~ E0579
}

pub trait Width { const LANES: u8; }

pub fn generic_constant<T: Width>(a: u8) {
    match a { T::LANES => {} _ => {} } //~ E0158
}

pub struct Manual(u8);
impl PartialEq for Manual { fn eq(&self, _: &Self) -> bool { true } }
const MANUAL: Manual = Manual(0);
const NO_MANUAL: Option<Manual> = None;

pub fn structural(m: Manual, o: Option<Manual>) {
    match m { MANUAL => {} _ => {} } //~ error
    match o { NO_MANUAL => {} Some(_) => {} }
}

pub fn overlapping(a: Option<Manual>, b: Option<u8>) {
    if let _whole @ Some(ref _part) = a {} //~ error
    if let _whole @ Some(ref _part) = b {}
}

pub fn lints(m: Mode, a: u8, pair: (bool, bool)) {
    match a { _ => {} 1 => {} } //~ unreachable_patterns
    match a { 0..=9 => {} 5 | 20 => {} _ => {} } //~ unreachable_patterns
    match pair { (true, _) | (_, true) => {} (false, false) => {} _ => {} } //~ unreachable_patterns
    match a { 1 if true => {} 1 => {} _ => {} }
    if let (_, _) = pair {} //~ irrefutable_let_patterns
    match m { Fast => {} } //~ bindings_with_variant_name
}
