use core::cell::Cell;

trait Base { fn base(&self) -> u64; }
trait Other<T> { fn other(&self, t: T) -> u64; }
trait Shape: Base + Other<u8> + Other<u32> {
    fn area(&self) -> u64;
    fn grow(&mut self, by: u64);
    fn twice(&self) -> u64 { self.area() * 2 }
    fn generic<T>(&self, _: T) where Self: Sized {}
    fn big(&self, a: [u64; 20]) -> [u64; 20] { let mut a = a; a[3] += self.area(); a }
}

struct Square(u64);
#[repr(align(32))]
struct Rect<'a>(u8, u16, &'a Cell<u64>);

impl Base for Square { fn base(&self) -> u64 { 1 } }
impl Base for Rect<'_> { fn base(&self) -> u64 { self.0 as u64 } }
impl<T: Into<u64>> Other<T> for Square {
    fn other(&self, t: T) -> u64 { t.into() + size_of::<T>() as u64 }
}
impl<T> Other<T> for Rect<'_> { fn other(&self, _: T) -> u64 { size_of::<T>() as u64 } }
impl Shape for Square {
    fn area(&self) -> u64 { self.0 * self.0 }
    fn grow(&mut self, by: u64) { self.0 += by }
}
impl Shape for Rect<'_> {
    fn area(&self) -> u64 { self.0 as u64 * self.1 as u64 }
    fn grow(&mut self, by: u64) { self.1 += by as u16 }
}
impl Drop for Rect<'_> { fn drop(&mut self) { self.2.set(self.2.get() + 7) } }

struct Tagged<T: ?Sized> { tag: u8, tail: T }

static CONSTANT: &(dyn Shape + Sync) = &Square(9);

fn apply(f: &dyn Fn(u64) -> u64, g: &mut dyn FnMut(u64), x: u64) { g(f(x)) }
fn triple(x: u64) -> u64 { x * 3 }

pub fn eval(x: u64) -> u64 {
    let drops = Cell::new(0);
    let mut square = Square(x & 0xff);
    let mut rect = Rect(x as u8, 3, &drops);
    let shape: &mut dyn Shape = if x & 1 == 0 { &mut square } else { &mut rect };
    shape.grow(x >> 60);
    let mut h = shape.twice() + shape.base() + shape.other(1u8) * 5 + shape.other(2u32);
    h = h * 31 + shape.big([x; 20])[3] + (size_of_val(shape) + align_of_val(shape)) as u64;
    let up: &dyn Other<u32> = &*shape;
    let base: &dyn Base = &*shape;
    h = h * 31 + up.other(4) + base.base() + CONSTANT.area();

    let mut held = core::mem::ManuallyDrop::new(Tagged { tag: 5, tail: Rect(2, x as u16, &drops) });
    let tagged: &mut Tagged<dyn Shape> = &mut *held;
    h = h * 31 + tagged.tail.area() + tagged.tag as u64 + size_of_val(tagged) as u64;
    unsafe { core::ptr::drop_in_place(tagged) };

    let mut items = [x, 1, 2].into_iter().map(|v| v ^ 5);
    let erased: &mut dyn Iterator<Item = u64> = &mut items;
    for item in erased { h = h * 31 + item }
    apply(&|v| v + x, &mut |v| h ^= v, 3);
    apply(&triple, &mut |v| h += v, x);
    h + drops.get()
}
