use core::cell::Cell;

pub struct Guard;
impl Drop for Guard { fn drop(&mut self) {} }
pub struct Meters(u8);
impl core::ops::Add for Meters { type Output = u8; fn add(self, _: Self) -> u8 { 0 } }

fn plain() -> u8 { 0 }
const fn fine(x: u8) -> Option<u8> { Some(x) }

pub const CALL: u8 = plain(); //~ E0015
pub static POINTER: u8 = (plain as fn() -> u8)(); //~ error
pub const OPERATOR: u8 = Meters(1) + Meters(2); //~ E0015
pub const CLOSURE: u8 = (|| 1)(); //~ E0015
pub const LATER: fn() -> u8 = || plain();
pub const fn inline() -> u8 { const { plain() } } //~ E0015
pub const ADDRESS: usize = &1u8 as *const u8 as usize; //~ error
pub const fn same(p: *const u8) -> bool { p == p } //~ error
pub const fn formats(x: u8) { panic!("got {}", x) } //~ E0015
pub const fn explains(why: &str) { panic!("{}", why) }

pub const fn dropped<T>(_value: T) {} //~ E0493
pub const fn kept<T>(value: T) -> Option<T> { let moved = value; Some(moved) }
pub const FIELD: u8 = (1, Guard).0; //~ E0493
pub const NOTHING_TO_DROP: u8 = { let _none: Option<Guard> = None; 1 };
pub const REPLACED: Option<Guard> = { let mut slot = None; slot = Some(Guard); slot };
pub const fn overwritten(slot: &mut Guard) { *slot = Guard; } //~ E0493
pub const EXTENDED: &Guard = &Guard;

pub const SHARED_CELL: &Cell<u8> = &Cell::new(0); //~ E0492
pub const NO_CELL: &Option<Cell<u8>> = &None;
pub const PASSING_CELL: u8 = { let cell = Cell::new(1); let _r = &cell; 1 };
pub const MUTABLE: &mut u8 = &mut 0; //~ E0764
pub static mut BUFFER: &mut [u8] = &mut [0; 4];
pub const PASSING_MUTABLE: u8 = { let mut x = 1; *&mut x = 2; x };
